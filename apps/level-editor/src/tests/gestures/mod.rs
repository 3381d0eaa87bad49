//! What a designer's hands do in the viewport.

mod grid;
mod habits;
mod indoors;
mod kits;

use egui::{Event, Key, Modifiers};
use engine_core::document::RecordId;
use glam::Vec3;

use super::Desk;

fn rounded(point: Vec3) -> Vec3 {
    (point * 1e3).round() / 1e3 + 0.0
}

impl Desk {
    /// As a keyboard sends them: each key with its text.
    fn type_keys(&mut self, text: &str) {
        for letter in text.chars() {
            let key = Key::from_name(&letter.to_string()).unwrap();
            let event =
                |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
            self.send([event(true), Event::Text(letter.into()), event(false)]);
        }
    }

    fn point_at(&mut self, world: Vec3) {
        let place = self.on_screen(world);
        self.move_to(place);
    }

    fn click_world(&mut self, world: Vec3) {
        let place = self.on_screen(world);
        self.click_at(place);
    }

    /// Drags the arrow of the gizmo at `origin` by `offset`, and leaves the button down.
    fn drag_arrow(&mut self, origin: Vec3, offset: Vec3) {
        let eye = self.editor().view.camera_view();
        let metres_per_point = eye.half_extent(eye.depth_of(origin)).y * 2.0 / eye.size.y;
        let grip = origin + offset.abs().normalize() * 63.0 * metres_per_point;
        let [from, to] = [grip, grip + offset].map(|point| self.on_screen(point));
        self.drag(from, to);
    }

    fn zoom_out(&mut self, distance: f32) {
        self.editor().view.camera_mut().distance = distance;
        self.settle();
    }

    fn top_level(&mut self) -> Vec<RecordId> {
        let world = &self.editor().world;
        world.hierarchy.children(None).filter(|id| !world.ghosts.contains(id)).collect()
    }

    fn origins(&mut self) -> Vec<Vec3> {
        self.top_level().into_iter().map(|id| rounded(self.editor().world.origin(id))).collect()
    }
}
