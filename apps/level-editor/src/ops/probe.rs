//! New reflection probes, fitted to a box or to a room.

use std::f32::consts::FRAC_PI_2;

use engine_core::Bounds;
use engine_core::document::Record;
use engine_core::level::{ReflectionProbe, Transform};
use glam::{Quat, Vec2, Vec3};
use viewport::{Hit, Ray};

use super::to_millimetres;

/// In metres. A box is never made thinner than this.
const MIN_SIZE: f32 = 1.0;
/// Each side of a room is looked for with this many rays, by as many.
const RAYS_ACROSS: u8 = 5;
/// The tangent of the widest angle between such a ray and the way to its side.
const SPREAD: f32 = 0.6;
/// In metres. Hits that are this near along an axis are on one wall.
const SAME_WALL: f32 = 0.05;
/// A surface faces a way if its normal has at least this cosine with it.
const FACING: f32 = 0.9;

/// `bounds` is in a space that is turned by `yaw` radians about the world's Y axis.
fn probe(bounds: Bounds, yaw: f32, capture_point: Vec3) -> Record {
    let tidy = |vector: Vec3| vector.map(to_millimetres) + 0.0;
    let position = tidy(Quat::from_rotation_y(yaw) * bounds.center());
    let rotation = Vec3::Y * ((yaw.to_degrees() * 10.0).round() / 10.0) + 0.0;
    let size = tidy(bounds.size().max(Vec3::splat(MIN_SIZE)));
    Record::default()
        .with_name("Reflection probe")
        .with_component(&Transform { rotation, ..Transform::at(position) })
        .with_component(&ReflectionProbe { size, capture_point: tidy(capture_point), ..ReflectionProbe::default() })
}

pub fn around(bounds: Bounds) -> Record {
    probe(bounds, 0.0, Vec3::ZERO)
}

/// Fitted to the walls, floor and ceiling around `inside`, and turned as the walls are. `cast` gives what a ray meets.
///
/// A side that is open is as far away as in a probe of the default size.
pub fn in_room(inside: Vec3, mut cast: impl FnMut(Ray) -> Option<Hit>) -> Record {
    let yaw = yaw_of_walls(inside, &mut cast);
    let turn = Quat::from_rotation_y(yaw);
    let mut reach = |side: Vec3| {
        let default = (ReflectionProbe::default().size * 0.5).dot(side.abs());
        distance_to_wall(inside, turn * side, &mut cast).unwrap_or(default)
    };
    let start = turn.inverse() * inside;
    let min = start - Vec3::from(Vec3::AXES.map(|axis| reach(-axis)));
    let max = start + Vec3::from(Vec3::AXES.map(&mut reach));
    let bounds = Bounds { min, max };
    // The middle of a room may hold a pillar or a table.
    let to_middle = turn * bounds.center() - inside;
    let obstacle = to_middle.try_normalize().and_then(|direction| cast(Ray { origin: inside, direction }));
    let is_blocked = obstacle.is_some_and(|hit| hit.position.distance(inside) < to_middle.length());
    probe(bounds, yaw, if is_blocked { start - bounds.center() } else { Vec3::ZERO })
}

/// The turn that most of the walls around a point share, within an eighth of a circle.
fn yaw_of_walls(inside: Vec3, cast: &mut impl FnMut(Ray) -> Option<Hit>) -> f32 {
    let mut yaws = Vec::new();
    for step in 0..16_u8 {
        let direction = Quat::from_rotation_y(f32::from(step) * FRAC_PI_2 / 4.0) * Vec3::Z;
        if let Some(Hit { normal, .. }) = cast(Ray { origin: inside, direction })
            && normal.y.abs() < 0.1
        {
            let yaw = normal.x.atan2(normal.z);
            // The bias keeps walls at 45° on one side of the wrap.
            yaws.push(yaw - (yaw / FRAC_PI_2 - 0.02).round() * FRAC_PI_2);
        }
    }
    // A pick gives normals to about a tenth of a degree.
    most_common(&yaws, 0.01).map_or(0.0, |yaw| (yaw.to_degrees() * 2.0).round().to_radians() / 2.0)
}

/// It goes by most of a fan of rays, so that neither a doorway nor a chair is taken for the wall.
fn distance_to_wall(inside: Vec3, way: Vec3, cast: &mut impl FnMut(Ray) -> Option<Hit>) -> Option<f32> {
    let (across, up) = way.any_orthonormal_pair();
    let mut facing = Vec::new();
    let mut straight_ahead = None;
    for index in 0..RAYS_ACROSS * RAYS_ACROSS {
        let cell = Vec2::new(f32::from(index % RAYS_ACROSS), f32::from(index / RAYS_ACROSS));
        let slope = (cell / f32::from(RAYS_ACROSS - 1) * 2.0 - 1.0) * SPREAD;
        let direction = (way + across * slope.x + up * slope.y).normalize();
        let Some(hit) = cast(Ray { origin: inside, direction }) else { continue };
        let distance = (hit.position - inside).dot(way);
        if hit.normal.dot(way) < -FACING {
            facing.push(distance);
        }
        if slope == Vec2::ZERO {
            straight_ahead = Some(distance);
        }
    }
    most_common(&facing, SAME_WALL).or(straight_ahead)
}

/// The value with the most others within `tolerance` of it. Of several, the greatest.
fn most_common(values: &[f32], tolerance: f32) -> Option<f32> {
    let support = |value: f32| values.iter().filter(|other| (*other - value).abs() <= tolerance).count();
    values.iter().copied().max_by(|a, b| support(*a).cmp(&support(*b)).then(a.total_cmp(b)))
}
