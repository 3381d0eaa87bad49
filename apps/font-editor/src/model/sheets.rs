//! The pixels of a font's pages.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use authoring::font::slice::{self, Ink};
use egui::TextureHandle;
use engine_core::assets::{Asset, Load, Sources};
use engine_core::font::{Area, Field, Font, Page};
use engine_core::image::Image;
use engine_core::{Diagnostic, text};
use image::RgbaImage;
use shell::Workspace;
use shell::widgets::ImageCanvas;

/// Baked pages that are ready this soon are waited for, so that a small font does not flicker.
const WAIT_FOR_PAGES: Duration = Duration::from_millis(25);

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

enum Source {
    Decoded(Arc<Image>),
    /// The file of a page that has been baked, and may not have been saved.
    Png(Arc<[u8]>),
}

impl Sheet {
    fn new(ctx: &egui::Context, source: Source, page: &Page, font: &Font) -> Option<Self> {
        let image = match source {
            Source::Decoded(image) => image,
            Source::Png(bytes) => Image::decode(&bytes).ok()?.into(),
        };
        let cleaned = page.cleaned(&image, font);
        let mut inked = cleaned.clone();
        if font.field.has_channels() {
            // The distance is the median of the three channels.
            for pixel in inked.pixels_mut() {
                let [red, green, blue, _] = pixel.0;
                pixel[3] = red.min(green).max(red.max(green).min(blue));
            }
        }
        Some(Self {
            ink: Ink::of(&inked),
            texture: ImageCanvas::texture(ctx, &image.to_srgb()),
            cleaned: cleaned.into(),
            image,
            loose: OnceCell::new(),
            made_with: (page.clone(), font.field, font.notes.packed),
        })
    }

    fn is_for(&self, page: &Page, font: &Font) -> bool {
        self.made_with == (page.clone(), font.field, font.notes.packed)
    }

    /// The glyph whose ink is at a pixel.
    pub fn box_at(&self, pixel: glam::IVec2) -> Option<Area> {
        let around =
            self.loose.get_or_init(|| slice::loose_boxes(&self.ink)).iter().filter(|area| area.contains(pixel));
        around.min_by_key(|area| area.size().element_product()).copied()
    }
}

/// Sheets with their pages' numbers.
type NumberedSheets = Vec<(usize, Option<Sheet>)>;

/// Keeps a sheet for each page. Baked pages can be many, so theirs are made on another thread.
#[derive(Default)]
pub struct SheetLoader {
    held: Vec<Asset<Untouched>>,
    making: Option<Receiver<NumberedSheets>>,
    /// The font or its images have changed since those were asked for.
    is_stale: bool,
}

impl SheetLoader {
    pub fn is_busy(&self) -> bool {
        self.making.is_some()
    }

    /// `file` is the font's own.
    pub fn update(&mut self, sheets: &mut Vec<Option<Sheet>>, font: &Font, file: &Path, workspace: &mut Workspace) {
        sheets.resize_with(font.pages.len(), || None);
        self.is_stale = self.is_busy();
        if self.is_stale {
            return;
        }
        // Keeps the images loaded until the new sheets hold them.
        let _held_meanwhile = std::mem::take(&mut self.held);
        let mut orders = Vec::new();
        for (number, (sheet, page)) in sheets.iter_mut().zip(&font.pages).enumerate() {
            let old = sheet.take();
            let Some(source) = self.source(page, old.as_ref(), file, workspace) else { continue };
            let has_same_image = |old: &Sheet| matches!(&source, Source::Decoded(new) if Arc::ptr_eq(new, &old.image));
            if old.as_ref().is_some_and(|old| has_same_image(old) && old.is_for(page, font)) {
                *sheet = old;
            } else if page.generated.is_empty() {
                *sheet = Sheet::new(&workspace.window.ctx, source, page, font);
            } else {
                orders.push((number, source));
            }
        }
        if !orders.is_empty() {
            self.start(orders, font.clone(), workspace);
            self.receive(sheets, font, WAIT_FOR_PAGES);
        }
    }

    /// Takes in the sheets that have been made. Returns whether there were any.
    pub fn poll(
        &mut self,
        sheets: &mut Vec<Option<Sheet>>,
        font: &Font,
        file: &Path,
        workspace: &mut Workspace,
    ) -> bool {
        let has_ended = self.receive(sheets, font, Duration::ZERO);
        if has_ended && self.is_stale {
            self.update(sheets, font, file, workspace);
        }
        has_ended
    }

    fn start(&mut self, orders: Vec<(usize, Source)>, font: Font, workspace: &mut Workspace) {
        let (sender, receiver) = mpsc::channel();
        let ctx = workspace.window.ctx.clone();
        let make = move |_: &shell::Progress| {
            let sheet =
                |(number, source): (usize, Source)| (number, Sheet::new(&ctx, source, &font.pages[number], &font));
            _ = sender.send(orders.into_iter().map(sheet).collect::<Vec<_>>());
        };
        workspace.spawn("Reading the pages", make, |_, ()| ());
        self.making = Some(receiver);
    }

    fn receive(&mut self, sheets: &mut [Option<Sheet>], font: &Font, wait: Duration) -> bool {
        let Some(making) = &self.making else { return false };
        let made = match making.recv_timeout(wait).or_else(|_| making.try_recv()) {
            Ok(made) => made,
            Err(TryRecvError::Empty) => return false,
            Err(TryRecvError::Disconnected) => Vec::new(),
        };
        self.making = None;
        for (number, sheet) in made {
            if let Some(sheet) = sheet
                && font.pages.get(number).is_some_and(|page| sheet.is_for(page, font))
            {
                sheets[number] = Some(sheet);
            }
        }
        true
    }

    /// Where a page's pixels come from, which is `old` if that still holds.
    fn source(&mut self, page: &Page, old: Option<&Sheet>, file: &Path, workspace: &mut Workspace) -> Option<Source> {
        let same =
            old.filter(|old| (&old.made_with.0.file, &old.made_with.0.generated) == (&page.file, &page.generated));
        let unsaved = workspace.tab.document.generated.of(page, &workspace.project.index()).cloned();
        let image = match (unsaved, same) {
            (None, _) if page.image.is_set() => {
                self.held.push_mut(workspace.project.assets.load(page.image.id)).get()?.0.clone()
            }
            (_, Some(same)) if same.made_with.0.image == page.image => same.image.clone(),
            (Some(bytes), _) => return Some(Source::Png(bytes)),
            (None, _) => Untouched::load(&page.find(file, workspace.catalog())?, &Sources::default()).ok()?.0,
        };
        Some(Source::Decoded(image))
    }
}
