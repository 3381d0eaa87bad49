//! Sizes a box, a sphere or a capsule to geometry.

use glam::{DVec3, Vec3};

use crate::Bounds;
use crate::model::{BoxSize, CapsuleSize, ColliderShape, SphereSize};

/// A flat mesh gets a box this thick.
const MIN_SIZE: f32 = 0.002;

/// To a hundredth of a millimetre, so that files hold no rounding noise.
fn tidy(vector: Vec3) -> Vec3 {
    ((vector.as_dvec3() * 1e5).round() / 1e5 + DVec3::ZERO).as_vec3()
}

/// A primitive with a size of its own that spans `bounds`, or a metre if they are empty. Other shapes stay as they are.
///
/// A sphere spans the longest side. A capsule lies along that, and is as wide as the next.
pub fn fit(shape: &ColliderShape, bounds: Bounds) -> ColliderShape {
    let is_usable = !bounds.is_empty() && bounds.size().is_finite() && bounds.center().is_finite();
    let offset = tidy(bounds.center());
    let size = tidy(bounds.size()).max(Vec3::splat(MIN_SIZE));
    match shape {
        ColliderShape::Box { .. } => {
            let fitted = is_usable.then_some(BoxSize { offset, rotation: Vec3::ZERO, size });
            ColliderShape::Box { custom: Some(fitted.unwrap_or_default()) }
        }
        ColliderShape::Sphere { .. } => {
            let fitted = is_usable.then_some(SphereSize { offset, radius: size.max_element() / 2.0 });
            ColliderShape::Sphere { custom: Some(fitted.unwrap_or_default()) }
        }
        ColliderShape::Capsule { .. } => {
            let fitted = is_usable.then_some(capsule_in(offset, size));
            ColliderShape::Capsule { custom: Some(fitted.unwrap_or_default()) }
        }
        other => *other,
    }
}

/// The shape to go on with when `new` is chosen in the place of `old`. A size of its own is carried over.
pub fn reshaped(old: &ColliderShape, new: &ColliderShape) -> ColliderShape {
    if std::mem::discriminant(old) == std::mem::discriminant(new) {
        return *old;
    }
    let (half_size, place) = match *old {
        ColliderShape::Box { custom: Some(own) } => (own.size / 2.0, own.local_from_shape()),
        ColliderShape::Sphere { custom: Some(own) } => (Vec3::splat(own.radius), own.local_from_shape()),
        ColliderShape::Capsule { custom: Some(own) } => {
            (Vec3::splat(own.radius).with_y(own.radius.max(own.height / 2.0)), own.local_from_shape())
        }
        _ => return *new,
    };
    fit(new, Bounds::around(Vec3::ZERO, half_size).transformed(&place))
}

fn capsule_in(offset: Vec3, size: Vec3) -> CapsuleSize {
    let (rotation, width) = if size.y >= size.x.max(size.z) {
        (Vec3::ZERO, size.x.max(size.z))
    } else if size.x >= size.z {
        (Vec3::Z * 90.0, size.y.max(size.z))
    } else {
        (Vec3::X * 90.0, size.x.max(size.y))
    };
    CapsuleSize { offset, rotation, radius: width / 2.0, height: size.max_element() }
}
