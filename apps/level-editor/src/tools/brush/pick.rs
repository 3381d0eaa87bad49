//! Finding the face, edge or vertex that the pointer means.

use engine_core::solids::{Edge, Hit as FaceHit};
use glam::{DVec3, Vec2};
use viewport::{CameraView, Hit};

use crate::ops::brushes::WorldSolid;
use crate::tools::faces::pick_past_volumes;
use crate::tools::support::work_plane::{WorkPlane, flat_axis};
use crate::tools::tool::{Context, Pointer};

/// How near the pointer has to be to a vertex or an edge, in points.
pub const REACH: f32 = 9.0;

/// What is seen at the pointer. The see-through boxes of cuts and triggers are not surfaces to work on.
pub fn surface_hit(cx: &mut Context, pointer: Pointer) -> Option<Hit> {
    pick_past_volumes(cx.host, pointer.screen, &|_| false)
}

/// The plane of the brush face that was hit, with its anchor where the pointer is.
pub fn plane_of_face(cx: &Context, camera: &CameraView, pointer: Pointer, hit: Hit) -> Option<WorkPlane> {
    let brushes = cx.world.level.brushes();
    let (origin, direction) = exact_ray(camera, pointer);
    let face = brushes.face_at(hit.id, origin, direction)?;
    // Behind the cap of a section there may be a face too.
    if is_on_section(camera, hit) {
        return None;
    }
    let outline = brushes.shown_triangles(face.entity, face.face).concat();
    Some(WorkPlane::on_surface(face.point, face.normal, &outline))
}

pub fn is_on_section(camera: &CameraView, hit: Hit) -> bool {
    camera.section.is_some_and(|height| (hit.position.y - height).abs() < 0.01)
}

/// The pointer's ray, from where it passes below the section.
fn exact_ray(camera: &CameraView, pointer: Pointer) -> (DVec3, DVec3) {
    let origin = pointer.ray.origin.as_dvec3();
    let direction = pointer.ray.direction.as_dvec3();
    let above = camera.section.map_or(0.0, |height| origin.y - f64::from(height));
    let skipped = if above > 0.0 && direction.y < 0.0 { above / -direction.y } else { 0.0 };
    (origin + direction * skipped, direction)
}

/// Where a line enters a solid and where it leaves. Either may lie behind `origin`.
pub fn span(solid: &WorldSolid, origin: DVec3, direction: DVec3) -> Option<[FaceHit; 2]> {
    let mut entry = FaceHit { distance: f64::NEG_INFINITY, face: 0 };
    let mut exit = FaceHit { distance: f64::INFINITY, face: 0 };
    for (face, plane) in solid.planes().enumerate() {
        let slope = plane.normal.dot(direction);
        let distance = -plane.height(origin) / slope;
        if slope.abs() < 1e-12 {
            if plane.height(origin) > 0.0 {
                return None;
            }
        } else if slope < 0.0 && distance > entry.distance {
            entry = FaceHit { distance, face };
        } else if slope > 0.0 && distance < exit.distance {
            exit = FaceHit { distance, face };
        }
    }
    (entry.distance < exit.distance).then_some([entry, exit])
}

/// A point on a face of one of several solids.
#[derive(Clone, Copy, Debug)]
pub struct FacePoint {
    pub solid: usize,
    pub face: usize,
    pub point: DVec3,
}

/// The face that the pointer's ray meets first, through anything else. From within a solid it is the one ahead.
pub fn face_on_ray(solids: &[&WorldSolid], camera: &CameraView, pointer: Pointer) -> Option<FacePoint> {
    let (origin, direction) = exact_ray(camera, pointer);
    let hits = solids.iter().enumerate().filter_map(|(index, solid)| {
        let hit = span(solid, origin, direction)?.into_iter().find(|hit| hit.distance >= 0.0)?;
        Some((index, hit))
    });
    let (solid, hit) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    Some(FacePoint { solid, face: hit.face, point: origin + direction * hit.distance })
}

/// The face to drag: the one under the pointer, or one that is hidden or seen edge on, by its edge in the outline.
pub fn face_to_drag(solids: &[&WorldSolid], camera: &CameraView, pointer: Pointer) -> Option<FacePoint> {
    let by_edge = || face_behind_outline(solids, camera, pointer);
    let on_ray = face_on_ray(solids, camera, pointer);
    match flat_axis(camera) {
        Some(axis) => {
            let can_be_followed = |at: &FacePoint| solids[at.solid].faces()[at.face].plane.normal[axis].abs() < 0.97;
            by_edge().or(on_ray.filter(can_be_followed))
        }
        None => on_ray.or_else(by_edge),
    }
}

fn face_behind_outline(solids: &[&WorldSolid], camera: &CameraView, pointer: Pointer) -> Option<FacePoint> {
    let hidden_face = |solid: &WorldSolid, edge: &Edge| {
        let corner = solid.vertices()[edge.vertices[0]].as_vec3();
        let sight = if camera.is_orthographic() { camera.forward() } else { (corner - camera.position).normalize() };
        match edge.faces.map(|face| solid.faces()[face].plane.normal.dot(sight.as_dvec3()) < -1e-4) {
            [true, false] => Some(edge.faces[1]),
            [false, true] => Some(edge.faces[0]),
            _ => None,
        }
    };
    let at = edge_near(solids, camera, pointer, |solid, edge| hidden_face(solid, edge).is_some())?;
    Some(FacePoint { solid: at.solid, face: hidden_face(solids[at.solid], &at.edge)?, point: at.point })
}

/// A point on an edge of one of several solids.
#[derive(Clone, Copy, Debug)]
pub struct EdgePoint {
    pub solid: usize,
    pub edge: Edge,
    pub ends: [DVec3; 2],
    pub point: DVec3,
}

pub fn edge_near(
    solids: &[&WorldSolid],
    camera: &CameraView,
    pointer: Pointer,
    accepts: impl Fn(&WorldSolid, &Edge) -> bool,
) -> Option<EdgePoint> {
    let mut near = Vec::new();
    for (index, solid) in solids.iter().enumerate() {
        for edge in solid.edges().into_iter().filter(|edge| accepts(solid, edge)) {
            let ends = edge.vertices.map(|end| solid.vertices()[end]);
            let point = nearest_on_edge(ends, pointer);
            let found = EdgePoint { solid: index, edge, ends, point };
            near.extend(nearness(camera, pointer.screen, point).map(|cost| (cost, found)));
        }
    }
    near.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

fn nearest_on_edge([from, to]: [DVec3; 2], pointer: Pointer) -> DVec3 {
    let sight = pointer.ray.direction.as_dvec3();
    let across = (to - from).reject_from(sight);
    let share = (pointer.ray.origin.as_dvec3() - from).dot(across) / across.length_squared().max(1e-18);
    from.lerp(to, share.clamp(0.0, 1.0))
}

/// Lower for a place that is nearer to the pointer, and of two that look alike for the one in front.
/// `None` if it is out of reach.
pub fn nearness(camera: &CameraView, screen: Vec2, place: DVec3) -> Option<f32> {
    let away = camera.project(place.as_vec3())?.distance(screen);
    (away <= REACH).then(|| away + camera.depth_of(place.as_vec3()) / camera.focus)
}

pub fn place_near(places: impl IntoIterator<Item = DVec3>, camera: &CameraView, screen: Vec2) -> Option<DVec3> {
    let near = places.into_iter().filter_map(|place| Some((nearness(camera, screen, place)?, place)));
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, place)| place)
}
