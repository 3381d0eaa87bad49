//! Primitives and hulls.

use glam::{Affine3A, Vec3};
use physics::{Geometry, Part, Shape};

use crate::Bounds;
use crate::model::ColliderShape;

/// The corners that a mesh's hull keeps. Some engines take no more than 255 corners or faces.
const HULL_CORNERS: usize = 128;

pub fn placed(geometry: Geometry, transform: Affine3A) -> Part {
    Part { shape: Shape::new(geometry), transform }
}

fn is_length(number: f32) -> bool {
    number > 0.0 && number.is_finite()
}

/// `None` unless it is a primitive with a size of its own, above zero.
pub fn primitive(shape: &ColliderShape) -> Option<Part> {
    match *shape {
        ColliderShape::Box { custom: Some(own) } if own.size.to_array().into_iter().all(is_length) => {
            Some(placed(Geometry::Box { half_extents: own.size / 2.0 }, own.local_from_shape()))
        }
        ColliderShape::Sphere { custom: Some(own) } if is_length(own.radius) => {
            Some(placed(Geometry::Sphere { radius: own.radius }, own.local_from_shape()))
        }
        ColliderShape::Capsule { custom: Some(own) } if is_length(own.radius) && is_length(own.height) => {
            let height = own.height.max(own.radius * 2.0);
            Some(placed(Geometry::Capsule { radius: own.radius, height }, own.local_from_shape()))
        }
        _ => None,
    }
}

pub fn box_around(bounds: Bounds) -> Part {
    placed(Geometry::Box { half_extents: bounds.size() / 2.0 }, Affine3A::from_translation(bounds.center()))
}

/// The convex solid with these corners. A box is given as one, since every engine is quicker and steadier with those.
pub fn of_corners(corners: Vec<Vec3>) -> Part {
    let bounds: Bounds = corners.iter().copied().collect();
    let tolerance = bounds.size().min_element() * 1e-5;
    let is_there = |wanted: &Vec3| corners.iter().any(|corner| corner.abs_diff_eq(*wanted, tolerance));
    if corners.len() == 8 && bounds.corners().iter().all(is_there) {
        return box_around(bounds);
    }
    Geometry::Hull(corners).into()
}

pub fn hull_of(points: &[Vec3]) -> Option<Part> {
    Some(of_corners(physics::convex_hull(points, HULL_CORNERS)?.vertices))
}

/// A triangle mesh becomes its hull. Other shapes have an inside already.
pub fn filled(part: Part) -> Option<Part> {
    let Geometry::Mesh(mesh) = part.shape.geometry() else { return Some(part) };
    let hull = hull_of(&mesh.vertices)?;
    Some(Part { transform: part.transform * hull.transform, ..hull })
}
