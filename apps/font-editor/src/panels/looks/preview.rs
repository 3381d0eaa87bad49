//! A few words in a look. Their outlines are read once, so that each change of an effect is painted in the same frame.

use std::sync::{Arc, Mutex};

use authoring::font::bake::{self, Specimen};
use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, pos2};
use engine_core::Diagnostic;
use engine_core::font::Bake;
use shell::Workspace;

use crate::model::file_of;

/// Both dark outlines and glows show on it.
const GROUND: Color32 = Color32::from_rgb(58, 62, 74);

type Loaded = Result<Arc<Specimen>, Diagnostic>;

/// All that a specimen depends on.
#[derive(Clone, PartialEq)]
struct Request {
    settings: Bake,
    text: String,
    hashes: Vec<Option<u64>>,
}

/// Keeps a specimen in step with a font's typefaces. The last one shows until the next has been read.
#[derive(Default)]
pub struct Outlines {
    requested: Option<Request>,
    /// Where the job that is running will leave its result.
    awaited: Option<Arc<Mutex<Option<Loaded>>>>,
    loaded: Option<Loaded>,
}

impl Outlines {
    /// `em` is in pixels.
    pub fn get(&mut self, workspace: &mut Workspace, settings: &Bake, text: &str, em: f32) -> Option<Loaded> {
        if let Some(arrived) = self.awaited.as_ref().and_then(|slot| slot.lock().ok()?.take()) {
            self.loaded = Some(arrived);
            self.awaited = None;
        }
        let index = workspace.project.index();
        let hashes = bake::inputs(settings, &index.catalog).iter().map(|path| index.hash_of(path)).collect();
        let request = Request { settings: Specimen::settings(settings, em), text: text.into(), hashes };
        if self.awaited.is_none() && self.requested.as_ref() != Some(&request) {
            self.requested = Some(request.clone());
            let slot = self.awaited.insert(Arc::default()).clone();
            let font = file_of(workspace);
            workspace.spawn(
                "Reading the typeface",
                move |_| Specimen::read(&request.settings, &request.text, &index.catalog, &font).map(Arc::new),
                move |workspace, loaded| {
                    if let Ok(mut slot) = slot.lock() {
                        *slot = Some(loaded);
                    }
                    workspace.window.ctx.request_repaint();
                },
            );
        }
        self.loaded.clone()
    }
}

/// A specimen in one look. It is painted again when either changes.
#[derive(Default)]
pub struct Swatch {
    painted: Option<(Arc<Specimen>, Bake, Result<TextureHandle, Diagnostic>)>,
}

impl Swatch {
    /// Returns why it cannot be painted, if it cannot.
    pub fn show(
        &mut self,
        ui: &Ui,
        workspace: &Workspace,
        rect: Rect,
        specimen: Option<&Arc<Specimen>>,
        settings: &Bake,
    ) -> Option<Diagnostic> {
        ui.painter().rect_filled(rect, 4.0, GROUND);
        let specimen = specimen?;
        if !ui.is_rect_visible(rect) {
            return None;
        }
        let kept = self.painted.take().filter(|(of, with, _)| Arc::ptr_eq(of, specimen) && with == settings);
        let (.., texture) = self.painted.insert(kept.unwrap_or_else(|| {
            let texture = specimen.paint(settings, workspace.catalog()).map(|image| {
                let size = [image.width() as usize, image.height() as usize];
                let pixels = ColorImage::from_rgba_unmultiplied(size, &image);
                ui.ctx().load_texture("look", pixels, TextureOptions::LINEAR)
            });
            (specimen.clone(), settings.clone(), texture)
        }));
        match texture {
            Ok(texture) => paint_centred(ui, rect, texture),
            Err(problem) => return Some(problem.clone()),
        }
        None
    }
}

/// Pixel for pixel, and cut off by `rect`.
fn paint_centred(ui: &Ui, rect: Rect, texture: &TextureHandle) {
    let scale = ui.pixels_per_point();
    let size = texture.size_vec2() / scale;
    let corner = ((rect.center() - size / 2.0) * scale).round() / scale;
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter_at(rect).image(texture.id(), Rect::from_min_size(corner, size), whole, Color32::WHITE);
}
