//! Moves a camera so that a whole scene fills its picture.

use engine_core::level::Facing;
use glam::{Vec2, Vec3};

use super::Scene;
use crate::camera::OrbitCamera;

/// Above this, a scene is framed by its box and not by its vertices.
const MAX_TRIANGLES: usize = 200_000;
/// The share of the picture's width or height that the scene takes.
const FILL: f32 = 0.92;

impl OrbitCamera {
    /// Fills a picture of `size` with a whole scene. The target may end up a little off the scene's centre.
    pub fn fit(&mut self, scene: &Scene, size: Vec2) {
        let bounds = scene.bounds();
        self.frame(&bounds, size);
        if self.is_orthographic || bounds.is_empty() {
            return;
        }
        let slope = self.slope(size) * FILL;
        let view_from_world = self.orientation().inverse();
        // How far the picture's right and top edges, and its left and bottom ones, must move out to clear every point.
        let mut high = Vec2::NEG_INFINITY;
        let mut low = Vec2::NEG_INFINITY;
        visit_hull_points(scene, |point| {
            let local = view_from_world * (point - self.target);
            high = high.max(slope * local.z + local.truncate());
            low = low.max(slope * local.z - local.truncate());
        });
        let distance = ((high + low) / slope * 0.5).max_element();
        if distance.is_finite() && distance > bounds.radius() * 0.5 {
            self.target += self.orientation() * ((high - low) * 0.5).extend(0.0);
            self.distance = Self::clamp_distance(distance);
        }
    }
}

/// Visits points whose convex hull holds everything.
fn visit_hull_points(scene: &Scene, mut visit: impl FnMut(Vec3)) {
    if scene.triangles() > MAX_TRIANGLES {
        for corner in scene.bounds().corners() {
            visit(corner);
        }
        return;
    }
    for object in &scene.objects {
        for part in &object.look.figure().parts {
            let is_moved_when_drawn = part.deform.is_some() || part.facing != Facing::Fixed;
            if is_moved_when_drawn {
                for corner in object.bounds.corners() {
                    visit(corner);
                }
            } else {
                let world_from_part = object.world_from_figure * part.figure_from_part;
                for position in part.geometry.used_positions() {
                    visit(world_from_part.transform_point3(position));
                }
            }
        }
    }
}
