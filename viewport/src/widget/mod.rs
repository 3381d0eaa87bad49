//! A 3D view for egui: it moves its camera, and shows a scene.

mod axes;
mod navigation;
mod picture;
mod placement;

use egui::{Response, Sense, Ui};
pub use navigation::wheel_notches;
pub use picture::Picture;
pub use placement::Placement;

use self::navigation::Navigation;
use crate::camera::OrbitCamera;

/// A picture of a scene, with a camera that the user moves.
#[derive(Default)]
pub struct View {
    /// Moved by [`Self::interact`].
    pub camera: OrbitCamera,
    /// Paint it after [`Self::interact`], with the placement that returns.
    pub picture: Picture,
    navigation: Navigation,
}

impl View {
    /// Takes the rest of `ui`, and lets the pointer and keys move the camera.
    pub fn interact(&mut self, ui: &mut Ui) -> (Response, Placement) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "3D view"));
        if response.is_pointer_button_down_on() && ui.input(|input| input.pointer.any_pressed()) {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        let before = Placement::new(ui, rect, |size| self.camera.camera_view(size));
        self.navigation.update(ui, &response, &before, &mut self.camera);
        (response, Placement::new(ui, rect, |size| self.camera.camera_view(size)))
    }

    /// As [`Self::interact`], for a view with nothing to select: the left button orbits too.
    pub fn interact_freely(&mut self, ui: &mut Ui) -> (Response, Placement) {
        self.navigation.left_button_orbits = true;
        self.interact(ui)
    }

    /// Whether the press under way, or the one just released, moved the camera.
    pub fn is_navigating(&self) -> bool {
        self.navigation.has_moved
    }

    /// The axis widget, in the top right corner. A click on an axis looks from that side.
    pub fn show_axes(&mut self, ui: &mut Ui, placement: &Placement) {
        axes::show(ui, placement.rect, &mut self.camera);
    }
}
