//! The built-in meshes and blockouts, which need no triangles.

use glam::{Affine3A, Vec3};
use physics::{Geometry, Part};

use super::{convex, triangles};
use crate::Bounds;
use crate::level::{Blockout, BlockoutShape};
use crate::model::Shape;

pub fn mesh_parts(shape: Shape) -> Vec<Part> {
    match shape {
        Shape::Cube => vec![Geometry::Box { half_extents: Vec3::splat(0.5) }.into()],
        Shape::Sphere => vec![Geometry::Sphere { radius: 0.5 }.into()],
        Shape::Plane => triangles::parts_of(shape.figure()),
        Shape::Cylinder | Shape::Ramp => Vec::from_iter(convex::hull_of(&shape.figure().parts[0].geometry.positions)),
    }
}

/// Stairs have a box for each step.
pub fn blockout_parts(blockout: &Blockout) -> Vec<Part> {
    let size = blockout.size;
    if !size.is_finite() || size.cmpeq(Vec3::ZERO).any() {
        return Vec::new();
    }
    let local_from_unit = Affine3A::from_scale(size) * Affine3A::from_translation(Vec3::new(-0.5, 0.0, -0.5));
    let place = |point: Vec3| local_from_unit.transform_point3(point);
    if blockout.shape == BlockoutShape::Ramp {
        let side = [Vec3::ZERO, Vec3::Y, Vec3::Z];
        return vec![convex::of_corners(
            side.into_iter().flat_map(|corner| [corner, corner + Vec3::X]).map(place).collect(),
        )];
    }
    let steps = blockout.steps();
    let share = |step: usize| step as f32 / steps as f32;
    let step_box = |step: usize| {
        let low = Vec3::new(0.0, 0.0, 1.0 - share(step + 1));
        let high = Vec3::new(1.0, share(step + 1), 1.0 - share(step));
        convex::box_around(Bounds::from_iter([place(low), place(high)]))
    };
    (0..steps).map(step_box).collect()
}
