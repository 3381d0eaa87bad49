//! How a body on several legs leans with the ground.

use glam::{Affine3A, Mat2, Quat, Vec2, Vec3, Vec3Swizzles};

/// Added to the spread of the feet in each direction, as a share of all of it. So a long body pitches, and hardly rolls.
const STEADINESS: f32 = 0.05;

/// The normal of ground that has these slopes along X and Z.
pub fn normal_of(slope: Vec2) -> Vec3 {
    Vec3::new(-slope.x, 1.0, -slope.y).normalize()
}

/// The shortest turn from level ground to ground with this normal.
pub fn tilt_to(normal: Vec3) -> Quat {
    Quat::from_xyzw(normal.z, 0.0, -normal.x, 1.0 + normal.y).normalize()
}

/// Tilts a body about the middle of its footholds, by `share` of the slope that fits them best.
pub fn lean(footholds: impl Iterator<Item = Vec3> + Clone, share: f32, max_slope: f32) -> Affine3A {
    let middle = footholds.clone().sum::<Vec3>() / footholds.clone().count() as f32;
    let mut spread = Mat2::ZERO;
    let mut rise = Vec2::ZERO;
    for foothold in footholds {
        let offset = (foothold - middle).xz();
        spread += Mat2::from_cols(offset * offset.x, offset * offset.y);
        rise += offset * (foothold.y - middle.y);
    }
    let steadiness = (spread.x_axis.x + spread.y_axis.y) * STEADINESS + 1e-9;
    let slope = (spread + Mat2::IDENTITY * steadiness).inverse() * rise;
    let tilt = tilt_to(normal_of((slope * share).clamp_length_max(max_slope)));
    Affine3A::from_rotation_translation(tilt, middle - tilt * middle)
}
