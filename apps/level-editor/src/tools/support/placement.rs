//! Finding the point or the vertex that the pointer means.

use engine_core::document::RecordId;
use glam::{Vec2, Vec3};
use viewport::{AreaPick, CameraView, Hit};

use crate::ops::snapped;
use crate::scene::World;
use crate::tools::settings::Steps;
use crate::tools::tool::{Context, Input};

const MAX_VERTICES: usize = 500_000;

/// A vertex within this many points takes the place of the point under the pointer.
const VERTEX_REACH: f32 = 10.0;

/// A surface this near a grid plane counts as lying in it, as the floor tiles of kits are meant to.
const FLUSH: f32 = 0.11;

/// Where something dropped at `screen` goes: on the surface there, else on the ground, else in front of the eye.
pub fn landing_point(eye: &CameraView, screen: Vec2, hit: Option<Hit>, steps: Option<Steps>) -> Vec3 {
    let (point, normal) = match hit {
        Some(hit) => (hit.position, hit.normal),
        None => on_ground(eye, screen).unwrap_or((eye.unproject(screen, eye.focus), Vec3::ZERO)),
    };
    let Some(Steps { grid, .. }) = steps else { return point.map(|metres| snapped(metres, 0.001)) };
    let across = normal.abs().max_position();
    Vec3::from_array(std::array::from_fn(|axis| {
        let on_grid = snapped(point[axis], grid);
        let would_leave_surface =
            axis == across && normal != Vec3::ZERO && (on_grid - point[axis]).abs() > FLUSH.min(grid * 0.25);
        if would_leave_surface { snapped(point[axis], 0.001) } else { on_grid }
    }))
}

/// The vertex at the pointer, or else where something dropped there would go.
pub fn vertex_or_landing(cx: &mut Context, input: &Input) -> Option<Vec3> {
    let screen = input.free_pointer()?.screen;
    // A corner is as often missed by a little as hit.
    let near = cx.host.pick_area([screen - VERTEX_REACH, screen + VERTEX_REACH], AreaPick::Touched, &|_| false);
    if let Some((vertex, distance)) = nearest_vertex(cx.world, near, &input.camera, screen)
        && distance < VERTEX_REACH
    {
        return Some(vertex);
    }
    let hit = cx.host.pick(screen, &|_| false);
    Some(landing_point(&input.camera, screen, hit, cx.snapping(input)))
}

/// The size in the world of a point on the screen, at `position`.
pub fn metres_per_point(camera: &CameraView, position: Vec3) -> f32 {
    (camera.half_extent(camera.depth_of(position)).y * 2.0 / camera.size.y).max(1e-6)
}

/// The point and normal on the grid's plane, unless that is far off. In a side view the plane faces the camera.
fn on_ground(eye: &CameraView, screen: Vec2) -> Option<(Vec3, Vec3)> {
    let ray = eye.ray(screen);
    let facing = -eye.forward();
    let is_from_side = eye.is_orthographic() && facing.y.abs() < 0.01;
    let normal = if is_from_side { facing } else { Vec3::Y };
    let point = ray.at(ray.distance_to_plane(Vec3::ZERO, normal)?);
    (eye.depth_of(point) < eye.focus * 12.0).then_some((point.reject_from(normal), normal))
}

/// The vertex of `ids` that is nearest to `screen`, and how far off it is. Of two that look alike, the one in front.
pub fn nearest_vertex(
    world: &World,
    ids: impl IntoIterator<Item = RecordId>,
    eye: &CameraView,
    screen: Vec2,
) -> Option<(Vec3, f32)> {
    let vertices_of = |id: RecordId| {
        let parts = world
            .level
            .scene
            .look(id)
            .into_iter()
            .flat_map(|look| &look.figure().parts)
            .filter(|part| part.deform.is_none());
        parts.flat_map(move |part| {
            let world_from_part = world.world_from_object(id) * part.figure_from_part;
            part.geometry.positions.iter().map(move |at| world_from_part.transform_point3(*at))
        })
    };
    let seen = ids
        .into_iter()
        .filter(|id| !world.is_decal(*id))
        .flat_map(vertices_of)
        .take(MAX_VERTICES)
        .filter(|at| eye.section.is_none_or(|height| at.y <= height))
        .filter_map(|at| Some((at, eye.project(at)?.distance(screen))));
    let cost = |(at, away): &(Vec3, f32)| away + eye.depth_of(*at) / eye.focus * 12.0;
    seen.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}
