//! Small sums on directions and turns.

use glam::{Mat3, Quat, Vec3};

/// The least turn from one direction to another. It is none if either has no length.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => Quat::from_rotation_arc(from, to),
        _ => Quat::IDENTITY,
    }
}

/// The angle about `axis`, which is of unit length, from one direction to another.
pub fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    from.cross(to).dot(axis).atan2(from.reject_from_normalized(axis).dot(to))
}

/// A turn about the same axis, by no more than `limit` radians.
pub fn limited(turn: Quat, limit: f32) -> Quat {
    Quat::from_scaled_axis(turn.to_scaled_axis().clamp_length_max(limit))
}

/// 1 up to `start` and 0 from `end`, and smooth between.
pub fn fade_out(value: f32, start: f32, end: f32) -> f32 {
    let share = ((end - value) / (end - start).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Turns the bones of a chain a little, so that its tip moves by about `miss`. Their lengths stay.
///
/// It is one step of damped least squares, which does not make a straight knee pop as an exact solution does.
pub fn bend_towards(bones: &mut [Vec3], miss: Vec3) {
    let damping = 0.08 * bones.iter().map(|bone| bone.length()).sum::<f32>();
    let mut mobility = Mat3::from_diagonal(Vec3::splat(damping * damping));
    for &bone in bones.iter() {
        let along = Mat3::from_cols(bone * bone.x, bone * bone.y, bone * bone.z);
        mobility += Mat3::from_diagonal(Vec3::splat(bone.length_squared())) - along;
    }
    let pull = mobility.inverse() * miss;
    if !pull.is_finite() {
        return;
    }
    for bone in bones {
        *bone = Quat::from_scaled_axis(bone.cross(pull).clamp_length_max(0.3)) * *bone;
    }
}
