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

pub struct Sheet {
    pub image: Arc<Image>,
    pub cleaned: Arc<RgbaImage>,
    pub ink: Ink,
    pub texture: TextureHandle,
    loose: OnceCell<Vec<Area>>,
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
    /// One for each page that could be read.
    pub sheets: Vec<Option<Sheet>>,
    /// The one that the atlas shows.
    pub page: u16,
    pub problems: Vec<Diagnostic>,
    /// Goes up when anything above changes.
    pub revision: u64,
    /// A slicing of that page that has not been applied.
    pub proposal: Option<Sliced>,
    held: Vec<Asset<Untouched>>,
    checked: u64,
}

pub fn file_of(workspace: &Workspace) -> PathBuf {
    workspace.tab.document.path().unwrap_or("Untitled".as_ref()).to_owned()
}

impl Model {
    pub fn sync(&mut self, workspace: &mut Workspace) {
        let (is_changed, has_arrivals) =
            (!workspace.take_changes().is_empty(), !workspace.project.take_arrivals().is_empty());
        if is_changed {
            self.data = FontData::of(&workspace.tab.document);
            self.page = self.page.min(self.data.font.pages.len().saturating_sub(1) as u16);
        }
        if is_changed || has_arrivals {
            let (mut old, _held_meanwhile) =
                (std::mem::take(&mut self.sheets).into_iter(), std::mem::take(&mut self.held));
            self.sheets = self
                .data
                .font
                .pages
                .clone()
                .iter()
                .map(|page| self.sheet(workspace, page, old.next().flatten()))
                .collect();
            self.revision += 1;
            workspace.window.ctx.request_repaint();
        }
        if self.checked != self.revision
            && !workspace.tab.document.has_gesture()
            && workspace.project.assets.pending() == 0
        {
            let file = file_of(workspace);
            let lost = self.sheets.iter().enumerate().filter(|(_, sheet)| sheet.is_none());
            let lost = lost.map(|(number, _)| {
                Diagnostic::warning(
                    &file,
                    format!("the image of page {number} is missing; choose one in the inspector"),
                )
            });
            self.problems = lost
                .chain(self.data.warnings(&file).into_iter().filter(|_| !self.data.glyphs.is_empty()))
                .chain(check::glyphs(&self.data, &self.inks(), &file))
                .chain(check::coverage(&self.data, workspace.catalog().root(), &file))
                .collect();
            self.checked = self.revision;
        }
    }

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
        old.filter(|old| Arc::ptr_eq(&old.image, &image) && old.made_with == made_with).or_else(|| {
            let (cleaned, texture) =
                (page.cleaned(&image, &self.data.font), ImageCanvas::texture(&workspace.window.ctx, &image.to_srgb()));
            let mut inked = cleaned.clone();
            if let Field::Msdf { .. } = made_with.1 {
                inked.pixels_mut().for_each(|it| it[3] = it[0].min(it[1]).max(it[0].max(it[1]).min(it[2])));
            }
            Some(Sheet {
                ink: Ink::of(&inked),
                cleaned: cleaned.into(),
                image,
                texture,
                loose: OnceCell::new(),
                made_with,
            })
        })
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
        self.data.glyphs.iter().filter(|(_, it)| it.page == self.page && !it.area().is_empty())
    }

    pub fn bake(&self, workspace: &Workspace) -> Option<Bake> {
        workspace.tab.document.component(self.data.id)
    }

    pub fn propose(&mut self, proposal: Option<Sliced>) {
        (self.proposal, self.revision) = (proposal, self.revision + 1);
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
