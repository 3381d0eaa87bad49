//! The font as typed values, with its pages' pixels and its problems, kept in step with the document.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::font::check;
use authoring::font::slice::{self, Ink, Sliced};
use egui::TextureHandle;
use engine_core::assets::{Asset, Load, Sources};
use engine_core::document::RecordId;
use engine_core::font::{Area, Bake, Field, FontData, Glyph, Page};
use engine_core::image::Image;
use engine_core::{Diagnostic, text};
use image::RgbaImage;
use shell::Workspace;
use shell::widgets::ImageCanvas;

/// An image as its file holds it, whatever its import settings say.
struct Untouched(Arc<Image>);

impl Load for Untouched {
    fn load(path: &Path, _: &Sources) -> Result<Self, Diagnostic> {
        Image::decode(&text::read_file(path)?)
            .map(|image| Self(image.into()))
            .map_err(|cause| Diagnostic::error(path, cause))
    }
}

/// The pixels of one page.
pub struct Sheet {
    pub image: Arc<Image>,
    pub cleaned: Arc<RgbaImage>,
    pub ink: Ink,
    pub texture: TextureHandle,
    /// The boxes around the page's ink, found when first asked for.
    loose: OnceCell<Vec<Area>>,
    /// The page's settings, the font's field and whether it is packed. If one changes, the sheet is made again.
    made_with: (Page, Field, bool),
}

impl Sheet {
    /// The glyph whose ink is at a pixel.
    pub fn box_at(&self, pixel: glam::IVec2) -> Option<Area> {
        let around =
            self.loose.get_or_init(|| slice::loose_boxes(&self.ink)).iter().filter(|area| area.contains(pixel));
        around.min_by_key(|area| area.size().element_product()).copied()
    }
}

#[derive(Default)]
pub struct Model {
    pub data: FontData,
    /// One for each page, or `None` where its image could not be read.
    pub sheets: Vec<Option<Sheet>>,
    /// The page that the atlas shows.
    pub page: u16,
    pub problems: Vec<Diagnostic>,
    /// Goes up when anything above changes.
    pub revision: u64,
    /// A slicing of that page that has not been applied.
    pub proposal: Option<Sliced>,
    held: Vec<Asset<Untouched>>,
    /// The revision that `problems` was found for.
    checked: u64,
}

pub fn file_of(workspace: &Workspace) -> PathBuf {
    workspace.tab.document.path().unwrap_or("Untitled".as_ref()).to_owned()
}

impl Model {
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let is_changed = !workspace.take_changes().is_empty();
        let has_arrivals = !workspace.project.take_arrivals().is_empty();
        if is_changed {
            self.data = FontData::of(&workspace.tab.document);
            self.page = self.page.min(self.data.font.pages.len().saturating_sub(1) as u16);
        }
        if is_changed || has_arrivals {
            self.load_sheets(workspace);
            self.revision += 1;
            workspace.window.ctx.request_repaint();
        }
        if self.checked != self.revision
            && !workspace.tab.document.has_gesture()
            && workspace.project.assets.pending() == 0
        {
            self.problems = self.find_problems(workspace);
            self.checked = self.revision;
        }
    }

    fn load_sheets(&mut self, workspace: &mut Workspace) {
        let mut old = std::mem::take(&mut self.sheets).into_iter();
        // Keeps the images loaded until the new sheets hold them.
        let _held_meanwhile = std::mem::take(&mut self.held);
        let pages = self.data.font.pages.clone();
        self.sheets = pages.iter().map(|page| self.sheet(workspace, page, old.next().flatten())).collect();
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
        problems.extend(check::coverage(&self.data, workspace.catalog().root(), &file));
        problems
    }

    /// Reads a page, reusing as much of `old` as still holds.
    fn sheet(&mut self, workspace: &mut Workspace, page: &Page, old: Option<Sheet>) -> Option<Sheet> {
        let made_with = (page.clone(), self.data.font.field, self.data.font.notes.packed);
        let same = old
            .as_ref()
            .filter(|old| (&old.made_with.0.file, &old.made_with.0.generated) == (&page.file, &page.generated));
        let unsaved = workspace.tab.document.generated.of(page, &workspace.project.index()).cloned();
        let image = match (unsaved, same) {
            (None, _) if page.image.is_set() => {
                self.held.push_mut(workspace.project.assets.load(page.image.id)).get()?.0.clone()
            }
            (_, Some(same)) if same.made_with.0.image == page.image => same.image.clone(),
            (Some(bytes), _) => Image::decode(&bytes).ok()?.into(),
            (None, _) => {
                Untouched::load(&page.find(&file_of(workspace), workspace.catalog())?, &Sources::default()).ok()?.0
            }
        };
        if let Some(old) = old
            && Arc::ptr_eq(&old.image, &image)
            && old.made_with == made_with
        {
            return Some(old);
        }
        let cleaned = page.cleaned(&image, &self.data.font);
        let texture = ImageCanvas::texture(&workspace.window.ctx, &image.to_srgb());
        let mut inked = cleaned.clone();
        if let Field::Msdf { .. } = self.data.font.field {
            // The distance is the median of the three channels.
            for pixel in inked.pixels_mut() {
                let [red, green, blue, _] = pixel.0;
                pixel[3] = red.min(green).max(red.max(green).min(blue));
            }
        }
        Some(Sheet { ink: Ink::of(&inked), cleaned: cleaned.into(), image, texture, loose: OnceCell::new(), made_with })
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
        self.data.glyphs.iter().filter(|(_, glyph)| glyph.page == self.page && !glyph.area().is_empty())
    }

    pub fn bake(&self, workspace: &Workspace) -> Option<Bake> {
        workspace.tab.document.component(self.data.id)
    }

    pub fn propose(&mut self, proposal: Option<Sliced>) {
        self.proposal = proposal;
        self.revision += 1;
    }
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
