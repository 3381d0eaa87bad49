//! How far a root joint has turned about the vertical.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

/// The cosine of the most that a body leans and still counts as upright.
const UPRIGHT: f32 = 0.5;
/// An axis whose length along the ground is less than this shows no direction.
const MIN_REACH: f32 = 0.2;

/// The heading in radians for each of a joint's rotations, which are relative to its first frame. It keeps counting
/// past a whole turn.
pub fn headings(rotations: &[Quat]) -> Vec<f32> {
    let is_upright = rotations.iter().all(|rotation| (*rotation * Vec3::Y).y > UPRIGHT);
    // A twist is undefined upside down, so a roll or a cartwheel is followed by the axis that it turns about.
    let axis = if is_upright { None } else { Some(most_level_axis(rotations)) };
    let mut heading = 0.0;
    let mut headings = Vec::with_capacity(rotations.len());
    for rotation in rotations {
        let remainder = Quat::from_rotation_y(-heading) * *rotation;
        heading += match axis {
            None => 2.0 * (remainder.y / remainder.w).atan(),
            Some(axis) => turn_of(axis, remainder),
        };
        headings.push(heading);
    }
    headings
}

/// How far `rotation` turns a level axis, seen from above.
fn turn_of(axis: Vec3, rotation: Quat) -> f32 {
    let turned = (rotation * axis).zx();
    if turned.length() < MIN_REACH { 0.0 } else { axis.zx().angle_to(turned) }
}

/// The level direction that the rotations tilt least, by least squares.
fn most_level_axis(rotations: &[Quat]) -> Vec3 {
    let mut doubled = Vec2::ZERO;
    for rotation in rotations {
        let rise = Vec2::new((*rotation * Vec3::X).y, (*rotation * Vec3::Z).y);
        // Doubling its angle makes a direction and its opposite add up.
        doubled += rise.rotate(rise);
    }
    let least = Vec2::from_angle(doubled.to_angle() / 2.0).perp();
    Vec3::new(least.x, 0.0, least.y)
}
