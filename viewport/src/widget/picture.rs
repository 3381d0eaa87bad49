use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use glam::ivec2;

use super::Placement;
use crate::{Quality, RenderTarget, Renderer, Scene, Settings};

/// Below high quality, a rough picture is drawn while things move, and a fine one after this long at rest.
const REST: Duration = Duration::from_millis(180);
/// Above this, a software renderer would stall the window for the fine picture, or for shadows.
const MAX_TRIANGLES_IN_SOFTWARE: usize = 400_000;

const MAX_PIXELS_IN_MOTION: f32 = 300_000.0;

/// A scene shown in a rectangle of the window.
#[derive(Default)]
pub struct Picture {
    canvas: RenderTarget,
    changed_at: f64,
    is_fine: bool,
    /// It has changed twice without a rest between.
    is_in_motion: bool,
}

impl Picture {
    pub fn paint(&mut self, ui: &Ui, renderer: &mut Renderer, at: &Placement, scene: &Scene, mut settings: Settings) {
        let quality = match renderer.quality {
            Quality::Automatic if !renderer.is_software() => Quality::High,
            Quality::Automatic if scene.triangles() > MAX_TRIANGLES_IN_SOFTWARE => Quality::Low,
            Quality::Automatic => Quality::Medium,
            chosen => chosen,
        };
        let is_fine = quality == Quality::High || self.has_rested(ui, scene, at);
        settings.shadows &= quality != Quality::Low;
        settings.full_detail &= quality != Quality::Low;
        settings.antialiasing &= quality != Quality::Low && is_fine;
        let shrink = match quality {
            _ if is_fine || !self.is_in_motion => 1.0,
            Quality::Low => 0.5,
            _ => (MAX_PIXELS_IN_MOTION / at.pixels.element_product() as f32).sqrt().min(1.0),
        };
        if let Err(error) =
            renderer.draw(&mut self.canvas, scene, &at.eye, (at.pixels.as_vec2() * shrink).as_uvec2(), &settings)
        {
            let (font, color) = (egui::FontId::proportional(14.0), ui.visuals().error_fg_color);
            ui.painter().text(at.rect.center(), egui::Align2::CENTER_CENTER, error, font, color);
        } else if let Some(shown) = self.canvas.finished().map(crate::gl::Target::shown) {
            let callback = egui_glow::CallbackFn::new(move |info, painter| {
                let area = info.viewport_in_pixels();
                shown.blit(
                    painter.gl(),
                    ivec2(area.left_px, area.from_bottom_px),
                    ivec2(area.width_px, area.height_px),
                );
            });
            ui.painter().add(egui::PaintCallback { rect: at.rect, callback: Arc::new(callback) });
        }
    }

    fn has_rested(&mut self, ui: &Ui, scene: &Scene, at: &Placement) -> bool {
        let (now, is_pressed) = ui.input(|input| (input.time, input.pointer.any_down()));
        if !self.canvas.shows(scene, &at.eye) {
            (self.is_in_motion, self.changed_at, self.is_fine) = (!self.is_fine && self.changed_at > 0.0, now, false);
        }
        self.is_fine |= now - self.changed_at >= REST.as_secs_f64() && !is_pressed;
        if !self.is_fine && !is_pressed {
            ui.request_repaint_after(REST);
        }
        self.is_fine
    }
}
