//! The font as typed values, with its pages' pixels and its problems, kept in step with the document.

mod places;
mod sheets;

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;

use authoring::font::slice::{Ink, Sliced};
use authoring::font::{check, forms};
use engine_core::Diagnostic;
use engine_core::document::{Document, RecordId};
use engine_core::font::{Area, Bake, FontData, Glyph, Kerning};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use shell::Workspace;

use self::places::Places;
pub use self::sheets::Sheet;
use self::sheets::SheetLoader;

/// Up to this many changed records are looked for one by one, before the whole font is read again.
const MAX_PATCHED: usize = 16;

#[derive(Default)]
pub struct Model {
    pub data: FontData,
    /// One for each page, or `None` where its image could not be read or is still being read.
    pub sheets: Vec<Option<Sheet>>,
    /// The page that the atlas shows.
    pub page: u16,
    pub problems: Vec<Diagnostic>,
    /// Goes up when anything above changes.
    pub revision: u64,
    /// A slicing of that page that has not been applied.
    pub proposal: Option<Sliced>,
    /// How many glyphs and pairs have been read, searched or drawn.
    pub visits: Cell<usize>,
    places: Places,
    /// The names of the glyphs that have no character.
    form_names: FxHashMap<RecordId, String>,
    loader: SheetLoader,
    /// The revision that `problems` was found for.
    checked: u64,
}

pub fn file_of(workspace: &Workspace) -> PathBuf {
    workspace.tab.document.path().unwrap_or("Untitled".as_ref()).to_owned()
}

impl Model {
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let changed = workspace.take_changes();
        let has_arrivals = !workspace.project.take_arrivals().is_empty();
        let document = &workspace.tab.document;
        if changed.len() > MAX_PATCHED || !changed.iter().all(|id| self.patch(document, *id)) {
            self.read(document);
        }
        self.page = self.page.min(self.data.font.pages.len().saturating_sub(1) as u16);
        let file = file_of(workspace);
        let is_changed = !changed.is_empty() || has_arrivals;
        if is_changed {
            self.loader.update(&mut self.sheets, &self.data.font, &file, workspace);
        }
        let has_new_sheets = self.loader.poll(&mut self.sheets, &self.data.font, &file, workspace);
        if is_changed || has_new_sheets {
            self.revision += 1;
            workspace.window.ctx.request_repaint();
        }
        let is_at_rest = !workspace.tab.document.has_gesture() && workspace.project.assets.pending() == 0;
        if self.checked != self.revision && is_at_rest && !self.is_loading() {
            self.problems = self.find_problems(workspace);
            self.checked = self.revision;
        }
    }

    fn read(&mut self, document: &Document) {
        self.data = FontData::of(document);
        self.places = Places::of(&self.data);
        self.form_names = forms::names(&self.data);
        self.count_visits(self.data.glyphs.len() + self.data.pairs.len());
    }

    /// Takes in a record that has changed in nothing that glyphs and pairs are sorted or found by, as in most drags.
    fn patch(&mut self, document: &Document, id: RecordId) -> bool {
        let Some(record) = document.record(id) else { return false };
        if let Some(new) = record.component::<Glyph>() {
            let Some((_, old)) = self.data.glyphs.iter_mut().find(|(known, _)| *known == id) else { return false };
            old.offset = new.offset;
            old.advance = new.advance;
            return *old == new;
        }
        if let Some(new) = record.component::<Kerning>() {
            let Some((_, old)) = self.data.pairs.iter_mut().find(|(known, _)| *known == id) else { return false };
            old.amount = new.amount;
            return *old == new;
        }
        if id != self.data.id || self.revision == 0 {
            return false;
        }
        let Some(font) = record.component() else { return false };
        self.data.font = font;
        record.name().clone_into(&mut self.data.name);
        true
    }

    /// Whether baked pages are still being read.
    pub fn is_loading(&self) -> bool {
        self.loader.is_busy()
    }

    pub fn count_visits(&self, count: usize) {
        self.visits.set(self.visits.get() + count);
    }

    fn find_problems(&self, workspace: &Workspace) -> Vec<Diagnostic> {
        let file = file_of(workspace);
        let mut problems = Vec::new();
        for (number, sheet) in self.sheets.iter().enumerate() {
            if sheet.is_none() {
                let message = format!("the image of page {number} is missing; choose one in the inspector");
                problems.push(Diagnostic::warning(&file, message));
            }
        }
        if !self.data.glyphs.is_empty() {
            problems.extend(self.data.warnings(&file));
        }
        problems.extend(check::glyphs(&self.data, &self.inks(), &file));
        problems.extend(check::baking(&self.data, &file));
        problems.extend(check::coverage(&self.data, workspace.catalog().root(), &file));
        problems
    }

    pub fn shown(&self) -> Option<&Sheet> {
        self.sheets.get(usize::from(self.page))?.as_ref()
    }

    pub fn inks(&self) -> Vec<Option<&Ink>> {
        self.sheets.iter().map(|sheet| sheet.as_ref().map(|sheet| &sheet.ink)).collect()
    }

    pub fn cleaned(&self) -> Vec<Option<Arc<RgbaImage>>> {
        self.sheets.iter().map(|sheet| sheet.as_ref().map(|sheet| sheet.cleaned.clone())).collect()
    }

    pub fn on_page(&self) -> impl DoubleEndedIterator<Item = &(RecordId, Glyph)> {
        self.places.on(self.page).map(|number| &self.data.glyphs[number])
    }

    /// The glyphs that reach into a part of the page.
    pub fn within(&self, area: Area) -> impl Iterator<Item = &(RecordId, Glyph)> {
        let near = self.places.level_with(self.page, area).map(|number| &self.data.glyphs[number]);
        near.filter(move |(_, glyph)| !glyph.area().intersection(area).is_empty())
    }

    /// What a glyph is called: its character, or for a ligature or a joining form those that it stands for.
    pub fn label(&self, id: RecordId, glyph: &Glyph) -> String {
        match self.form_names.get(&id) {
            Some(name) if glyph.style.is_empty() => name.clone(),
            Some(name) => format!("{name} ({})", glyph.style),
            None => glyph.label(),
        }
    }

    /// The characters that a glyph stands for, as far as is known.
    pub fn characters_of<'a>(&'a self, id: RecordId, glyph: &'a Glyph) -> &'a str {
        let of_form = self.form_names.get(&id).and_then(|name| name.split(' ').next());
        of_form.unwrap_or(&glyph.character.0)
    }

    pub fn bake(&self, workspace: &Workspace) -> Option<Bake> {
        workspace.tab.document.component(self.data.id)
    }

    pub fn propose(&mut self, proposal: Option<Sliced>) {
        self.proposal = proposal;
        self.revision += 1;
    }
}

/// Whether a text can reach it, by its character or by shaping.
pub fn is_assigned(glyph: &Glyph) -> bool {
    glyph.character.code().is_some() || glyph.index.is_some()
}

pub fn active_glyph(workspace: &Workspace) -> Option<(RecordId, Glyph)> {
    workspace.tab.selection.active().and_then(|id| Some((id, workspace.tab.document.component(id)?)))
}

/// Changes each selected glyph.
pub fn each_selected<F: Fn(&mut Glyph)>(
    workspace: &Workspace,
    change: F,
) -> impl FnOnce(&mut authoring::Transaction) -> Result<(), authoring::EditError> + use<F> {
    let ids: Vec<_> =
        workspace.tab.selection.ids().filter(|id| workspace.tab.document.component::<Glyph>(*id).is_some()).collect();
    move |tx| ids.into_iter().try_for_each(|id| tx.update(id, &change))
}
