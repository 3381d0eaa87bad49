//! Moves a camera by the pointer, the wheel and the keys.

use egui::{Id, PointerButton, Response, Ui};
use glam::{Vec2, Vec3};

use super::{Placement, View};
use crate::camera::OrbitCamera;

const RADIANS_PER_POINT: f32 = 0.006;

/// What the flight keys ask for.
#[derive(Clone, Default)]
struct Steering {
    direction: Vec3,
    /// Their names, for the hint.
    keys: String,
}

impl View {
    /// Says where the flight keys lead in this frame, in the camera's space, and what they are called.
    ///
    /// It holds for whichever view the right button is down on.
    pub fn steer(ctx: &egui::Context, direction: Vec3, keys: String) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Steering { direction, keys }));
    }
}

pub struct Navigation {
    /// Metres a second.
    flight_speed: f32,
    /// The left button went down with Alt held, so this press is the camera's even if Alt is let go.
    is_alt_drag: bool,
    /// The press under way, or the last one, moved the camera.
    pub has_moved: bool,
    pub left_button_orbits: bool,
}

impl Default for Navigation {
    fn default() -> Self {
        Self { flight_speed: 8.0, is_alt_drag: false, has_moved: false, left_button_orbits: false }
    }
}

impl Navigation {
    pub fn update(&mut self, ui: &Ui, response: &Response, placement: &Placement, camera: &mut OrbitCamera) {
        let pointer = ui.input(|input| input.pointer.clone());
        let modifiers = ui.input(|input| input.modifiers);
        if pointer.any_pressed() {
            self.is_alt_drag = (modifiers.alt || self.left_button_orbits) && pointer.primary_pressed();
            self.has_moved = self.is_alt_drag;
        }
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        let wheel = if response.contains_pointer() { ui.input(wheel_notches) } else { 0.0 };
        let before = *camera;
        if response.is_pointer_button_down_on() && pointer.secondary_down() {
            self.fly(ui, placement, camera, drag, wheel);
        } else if response.dragged_by(PointerButton::Middle) || (self.is_alt_drag && response.dragged()) {
            if modifiers.shift {
                camera.pan(drag, placement.rect.height());
            } else {
                camera.orbit(-drag * RADIANS_PER_POINT);
            }
        } else if wheel != 0.0
            && !response.dragged()
            && let Some(position) = pointer.latest_pos()
        {
            let anchor = placement.eye.unproject(placement.to_view(position), camera.distance);
            camera.zoom(0.85_f32.powf(wheel), anchor);
            // Zooming is no part of a press.
            return;
        }
        self.has_moved |= *camera != before;
    }

    fn fly(&mut self, ui: &Ui, placement: &Placement, camera: &mut OrbitCamera, drag: Vec2, wheel: f32) {
        if camera.is_orthographic {
            camera.pan(drag, placement.rect.height());
            return;
        }
        if drag != Vec2::ZERO {
            camera.look(-drag * RADIANS_PER_POINT * 0.6);
        }
        self.has_moved |= wheel != 0.0;
        self.flight_speed = (self.flight_speed * 1.25_f32.powf(wheel)).clamp(0.05, 2000.0);
        let steering: Steering = ui.data(|data| data.get_temp(Id::NULL)).unwrap_or_default();
        let step = ui.input(|input| flight_step(input, steering.direction));
        if step != Vec3::ZERO {
            camera.fly(step * self.flight_speed);
            ui.request_repaint();
        }
        if self.has_moved {
            self.show_flight_hint(ui, placement, &steering.keys);
        }
    }

    fn show_flight_hint(&self, ui: &Ui, placement: &Placement, keys: &str) {
        let text = format!("{keys} to fly · {:.1} m/s, set by the wheel", self.flight_speed);
        let painter = ui.layer_painter(egui::LayerId::new(egui::Order::Foreground, ui.id()));
        let position = placement.rect.center_bottom() - egui::vec2(0.0, 12.0);
        let font = egui::FontId::proportional(12.0);
        painter.text(position, egui::Align2::CENTER_BOTTOM, text, font, egui::Color32::WHITE);
    }
}

/// How far the keys move the camera in this frame, at one metre a second.
fn flight_step(input: &egui::InputState, direction: Vec3) -> Vec3 {
    let boost = if input.modifiers.shift { 3.0 } else { 1.0 };
    direction.normalize_or_zero() * boost * input.stable_dt.min(0.25)
}

/// How far the wheel turned in this frame. It is not smoothed, so that one notch costs one picture on a slow renderer.
pub fn wheel_notches(input: &egui::InputState) -> f32 {
    let notches = input.events.iter().map(|event| match event {
        egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / 50.0,
        egui::Event::MouseWheel { delta, .. } => delta.y,
        egui::Event::Zoom(factor) => factor.ln() * 6.0,
        _ => 0.0,
    });
    notches.sum()
}
