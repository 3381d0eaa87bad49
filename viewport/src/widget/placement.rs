//! Ties a camera's picture to a rectangle of the window.

use egui::emath::GuiRounding;
use egui::{Pos2, Rect, Ui};
use glam::{UVec2, Vec2};

use crate::camera::CameraView;

/// Where a view is this frame, and what it sees.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// In the window, in points.
    pub rect: Rect,
    /// What the camera sees. Its screen positions are in points, from the rectangle's top left.
    pub eye: CameraView,
    /// The rectangle's size in physical pixels.
    pub pixels: UVec2,
}

impl Placement {
    /// `rect` is moved onto whole pixels, so that the picture is sharp and picks are exact.
    pub fn new(ui: &Ui, rect: Rect, eye: impl FnOnce(Vec2) -> CameraView) -> Self {
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
        Self { rect, eye: eye(size), pixels: (size * ui.pixels_per_point()).round().as_uvec2() }
    }

    /// From a position in the window to one in the camera's picture.
    pub fn to_view(&self, position: Pos2) -> Vec2 {
        Vec2::new(position.x - self.rect.left(), position.y - self.rect.top())
    }

    /// From a position in the camera's picture to one in the window.
    pub fn to_window(&self, position: Vec2) -> Pos2 {
        self.rect.min + egui::vec2(position.x, position.y)
    }
}
