//! The handles of a box, a sphere or a capsule: one on each side, and one in the middle for the offset.

use authoring::{EditError, Transaction};
use engine_core::level::{BoxSize, CapsuleSize, Collider, ColliderShape, SphereSize};
use glam::{Affine3A, Vec3};
use shell::widgets::number_text;

use crate::components::handle::{Handle, HandleEdit, sides};
use crate::ops::{exact, rounded_to};

/// In metres.
const MIN_SIZE: f32 = 0.01;

/// None unless it has a size of its own.
pub fn handles_of(shape: ColliderShape) -> Vec<Handle> {
    let Some((local_from_shape, half_size)) = box_around(shape) else { return Vec::new() };
    let on_side = |side: Vec3| {
        let axis = local_from_shape.transform_vector3(side);
        Handle::new(local_from_shape.transform_point3(side * half_size), Some(axis), MoveSide { shape, side })
    };
    let middle = Handle::new(local_from_shape.translation.into(), None, MoveMiddle { shape });
    sides().map(on_side).chain([middle]).collect()
}

/// Its place, and half its size.
fn box_around(shape: ColliderShape) -> Option<(Affine3A, Vec3)> {
    match shape {
        ColliderShape::Box { custom } => custom.map(|own| (own.local_from_shape(), own.size / 2.0)),
        ColliderShape::Sphere { custom } => custom.map(|own| (own.local_from_shape(), Vec3::splat(own.radius))),
        ColliderShape::Capsule { custom } => {
            custom.map(|own| (own.local_from_shape(), Vec3::splat(own.radius).with_y(whole_height(own) / 2.0)))
        }
        _ => None,
    }
}

fn whole_height(capsule: CapsuleSize) -> f32 {
    capsule.height.max(capsule.radius * 2.0)
}

/// To a tenth of a millimetre, which holds half of any size in millimetres.
fn tidy(metres: f32) -> f32 {
    rounded_to(exact(metres), 1e-4) as f32
}

fn set_shape(tx: &mut Transaction, handle: &Handle, shape: ColliderShape) -> Result<(), EditError> {
    tx.update(handle.id, |collider: &mut Collider| collider.shape = shape)
}

/// The opposite face of a box stays where it is, as does the other end of a capsule. A radius grows about the middle.
struct MoveSide {
    /// As it was when the drag began, with the size that it was fitted to.
    shape: ColliderShape,
    /// In the shape's own space.
    side: Vec3,
}

impl MoveSide {
    fn dragged(&self, handle: &Handle, to: Vec3) -> ColliderShape {
        let outward = handle.axis.unwrap_or_default();
        let distance = (to - handle.local).dot(outward);
        let grown = |length: f32, least: f32| tidy((length + distance).max(least));
        let shifted = |offset: Vec3, growth: f32| (offset + outward * growth / 2.0).map(tidy);
        let axis = self.side.abs().max_position();
        match self.shape {
            ColliderShape::Box { custom: Some(old) } => {
                let mut size = old.size;
                size[axis] = grown(old.size[axis], MIN_SIZE);
                let offset = shifted(old.offset, size[axis] - old.size[axis]);
                ColliderShape::Box { custom: Some(BoxSize { offset, size, ..old }) }
            }
            ColliderShape::Sphere { custom: Some(old) } => {
                ColliderShape::Sphere { custom: Some(SphereSize { radius: grown(old.radius, MIN_SIZE), ..old }) }
            }
            ColliderShape::Capsule { custom: Some(old) } if axis == 1 => {
                let height = grown(whole_height(old), old.radius * 2.0);
                let offset = shifted(old.offset, height - whole_height(old));
                ColliderShape::Capsule { custom: Some(CapsuleSize { offset, height, ..old }) }
            }
            ColliderShape::Capsule { custom: Some(old) } => {
                let radius = grown(old.radius, MIN_SIZE);
                let height = old.height.max(radius * 2.0);
                ColliderShape::Capsule { custom: Some(CapsuleSize { radius, height, ..old }) }
            }
            other => other,
        }
    }
}

impl HandleEdit for MoveSide {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        set_shape(tx, handle, self.dragged(handle, to))
    }

    fn lands_on_grid(&self) -> bool {
        matches!(self.shape, ColliderShape::Box { .. })
    }

    fn yields_to_gizmo(&self) -> bool {
        true
    }

    fn readout(&self, handle: &Handle, to: Vec3) -> Option<String> {
        let axis = self.side.abs().max_position();
        let (name, metres) = match self.dragged(handle, to) {
            ColliderShape::Box { custom } => (["Width", "Height", "Depth"][axis], custom?.size[axis]),
            ColliderShape::Capsule { custom } if axis == 1 => ("Height", custom?.height),
            ColliderShape::Capsule { custom } => ("Radius", custom?.radius),
            ColliderShape::Sphere { custom } => ("Radius", custom?.radius),
            _ => return None,
        };
        Some(format!("{name} {} m", number_text(metres.into())))
    }
}

struct MoveMiddle {
    shape: ColliderShape,
}

impl HandleEdit for MoveMiddle {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let mut shape = self.shape;
        match &mut shape {
            ColliderShape::Box { custom: Some(BoxSize { offset, .. }) }
            | ColliderShape::Sphere { custom: Some(SphereSize { offset, .. }) }
            | ColliderShape::Capsule { custom: Some(CapsuleSize { offset, .. }) } => *offset = to,
            _ => {}
        }
        set_shape(tx, handle, shape)
    }

    fn yields_to_gizmo(&self) -> bool {
        true
    }
}
