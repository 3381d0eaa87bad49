use glam::{Vec2, Vec3};
use viewport::{Eye, Hit};

use super::{Steps, snapped};

/// A surface this near a grid plane counts as lying in it, as the floor tiles of kits are meant to.
const FLUSH: f32 = 0.11;

/// Where something dropped at `screen` goes: on the surface there, else on the ground, else in front of the eye.
pub fn landing_point(eye: &Eye, screen: Vec2, hit: Option<Hit>, steps: Option<Steps>) -> Vec3 {
    let (ray, facing) = (eye.ray(screen), -eye.forward());
    let is_from_side = eye.is_orthographic() && facing.y.abs() < 0.01;
    let plane = if is_from_side { facing } else { Vec3::Y };
    let on_plane = ray.distance_to_plane(Vec3::ZERO, plane).map(|distance| ray.at(distance));
    let on_plane =
        on_plane.filter(|point| eye.depth_of(*point) < eye.focus * 12.0).map(|point| (point.reject_from(plane), plane));
    let (point, normal) = hit
        .map(|hit| (hit.position, hit.normal))
        .or(on_plane)
        .unwrap_or((eye.unproject(screen, eye.focus), Vec3::ZERO));
    let Some(Steps { grid, .. }) = steps else { return point.map(|metres| snapped(metres, 0.001)) };
    let across = normal.abs().max_position();
    Vec3::from_array(std::array::from_fn(|axis| {
        let on_grid = snapped(point[axis], grid);
        let would_leave_surface =
            axis == across && normal != Vec3::ZERO && (on_grid - point[axis]).abs() > FLUSH.min(grid * 0.25);
        if would_leave_surface { snapped(point[axis], 0.001) } else { on_grid }
    }))
}
