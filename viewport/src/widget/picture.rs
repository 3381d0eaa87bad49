//! Shows a renderer's picture in an egui window, at a quality that keeps the window quick.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use glam::ivec2;

use super::Placement;
use crate::gl::{Framebuffer, GlError};
use crate::render::{Quality, RenderTarget, Renderer, Settings};
use crate::scene::Scene;

/// Below high quality, a rough picture is drawn while things move, and a fine one after this long at rest.
const REST: Duration = Duration::from_millis(180);
/// Above this, a software renderer would stall the window for the fine picture, or for shadows.
const MAX_TRIANGLES_IN_SOFTWARE: usize = 400_000;
/// At medium quality, a picture that keeps changing is shrunk to this.
const MAX_PIXELS_IN_MOTION: f32 = 300_000.0;

/// A scene shown in a rectangle of the window.
#[derive(Default)]
pub struct Picture {
    target: RenderTarget,
    /// In egui's seconds.
    changed_at: f64,
    /// It has been at rest since it last changed.
    has_rested: bool,
    /// It has changed twice without a rest between.
    is_in_motion: bool,
    /// The last picture could not be drawn, and that has been logged.
    has_failed: bool,
}

impl Picture {
    /// Draws the scene if it has changed, and shows it. The renderer's quality may turn some of `settings` off.
    pub fn paint(&mut self, ui: &Ui, renderer: &mut Renderer, at: &Placement, scene: &Scene, mut settings: Settings) {
        let is_dragging = ui.input(|input| input.pointer.any_down());
        if settings.shows_light() && !is_dragging && renderer.capture_probes_gradually(scene) {
            ui.request_repaint();
        }
        let quality = resolve_quality(renderer, scene);
        if quality != Quality::High {
            self.track_motion(ui, scene, at);
        }
        let is_fine = quality == Quality::High || self.has_rested;
        if quality == Quality::Low {
            settings.shadows = false;
            settings.full_detail = false;
        }
        if quality == Quality::Low || !is_fine {
            settings.antialiasing = false;
            settings.ambient_occlusion = false;
        }
        let scale = if self.is_in_motion && !is_fine { scale_in_motion(quality, at) } else { 1.0 };
        let pixels = (at.pixels.as_vec2() * scale).as_uvec2();
        match renderer.draw(&mut self.target, scene, &at.eye, pixels, &settings) {
            Ok(()) => self.show_picture(ui, at),
            Err(error) => self.show_error(ui, at, &error),
        }
    }

    fn track_motion(&mut self, ui: &Ui, scene: &Scene, at: &Placement) {
        let now = ui.input(|input| input.time);
        if !self.target.shows(scene, &at.eye) {
            self.is_in_motion = !self.has_rested && self.changed_at > 0.0;
            self.changed_at = now;
            self.has_rested = false;
        }
        if self.has_rested || ui.input(|input| input.pointer.any_down()) {
            return;
        }
        if now - self.changed_at >= REST.as_secs_f64() {
            self.has_rested = true;
        } else {
            ui.request_repaint_after(REST);
        }
    }

    fn show_picture(&mut self, ui: &Ui, at: &Placement) {
        self.has_failed = false;
        let Some(source) = self.target.finished().map(Framebuffer::blit_source) else { return };
        let callback = egui_glow::CallbackFn::new(move |info, painter| {
            let area = info.viewport_in_pixels();
            source.blit(painter.gl(), ivec2(area.left_px, area.from_bottom_px), ivec2(area.width_px, area.height_px));
        });
        ui.painter().add(egui::PaintCallback { rect: at.rect, callback: Arc::new(callback) });
    }

    fn show_error(&mut self, ui: &Ui, at: &Placement, error: &GlError) {
        if !self.has_failed {
            self.has_failed = true;
            log::error!("{error}");
        }
        let font = egui::FontId::proportional(14.0);
        ui.painter().text(at.rect.center(), egui::Align2::CENTER_CENTER, error, font, ui.visuals().error_fg_color);
    }
}

/// Never `Automatic`.
fn resolve_quality(renderer: &Renderer, scene: &Scene) -> Quality {
    match renderer.quality {
        Quality::Automatic if !renderer.is_software() => Quality::High,
        Quality::Automatic if scene.triangles() > MAX_TRIANGLES_IN_SOFTWARE => Quality::Low,
        Quality::Automatic => Quality::Medium,
        chosen => chosen,
    }
}

/// The share of its width and height that a picture is drawn at while it keeps changing.
fn scale_in_motion(quality: Quality, at: &Placement) -> f32 {
    match quality {
        Quality::Low => 0.5,
        _ => (MAX_PIXELS_IN_MOTION / at.pixels.element_product() as f32).sqrt().min(1.0),
    }
}
