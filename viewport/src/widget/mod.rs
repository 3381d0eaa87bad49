//! A 3D view for egui: it moves its camera, and shows a scene.

mod axes;
mod navigation;
mod picture;

use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Response, Sense, Ui};
use glam::{UVec2, Vec2};
pub use navigation::wheel_notches;
pub use picture::Picture;

use self::navigation::Navigation;
use crate::{CameraView, OrbitCamera};

#[derive(Default)]
pub struct View {
    pub camera: OrbitCamera,
    pub picture: Picture,
    navigation: Navigation,
}

/// Where a view is this frame, and what it sees.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub rect: Rect,
    pub eye: CameraView,
    pub pixels: UVec2,
}

impl Placement {
    /// `rect` is moved onto whole pixels, so that the picture is sharp and picks are exact.
    pub fn new(ui: &Ui, rect: Rect, eye: impl FnOnce(Vec2) -> CameraView) -> Self {
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
        Self { rect, eye: eye(size), pixels: (size * ui.pixels_per_point()).round().as_uvec2() }
    }

    pub fn to_view(&self, position: Pos2) -> Vec2 {
        Vec2::new(position.x - self.rect.left(), position.y - self.rect.top())
    }

    pub fn to_window(&self, position: Vec2) -> Pos2 {
        self.rect.min + egui::vec2(position.x, position.y)
    }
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
