//! The faces under the pointer.

use engine_core::document::RecordId;
use engine_core::level::Brush;
use glam::Vec2;
use viewport::{CameraView, Hit};

use crate::ops::faces::FaceId;
use crate::tools::tool::{Context, Host};

/// A stroke looks for a face every so many points, so that a quick one skips none.
const STROKE_SPACING: f32 = 10.0;
const MAX_LOOKS_A_FRAME: usize = 24;

/// Of the volumes behind each other.
const MAX_PASSED: usize = 16;

/// Looks through cuts, triggers and undrawn brushes, which have no use for a material on their outside.
pub fn pick_past_volumes(host: &mut dyn Host, screen: Vec2, skips: &dyn Fn(RecordId) -> bool) -> Option<Hit> {
    let mut passed = Vec::new();
    while passed.len() < MAX_PASSED {
        let hit = host.pick(screen, &|id| skips(id) || passed.contains(&id))?;
        if host.document().component::<Brush>(hit.id).is_none_or(|brush| brush.role.is_drawn()) {
            return Some(hit);
        }
        passed.push(hit.id);
    }
    None
}

/// Locked entities are seen through.
pub fn face_under(cx: &mut Context, camera: &CameraView, screen: Vec2) -> Option<FaceId> {
    let hit = pick_past_volumes(cx.host, screen, &|id| cx.world.is_locked(id))?;
    cx.world.face_at(hit.id, camera.ray(screen))
}

/// The faces that the pointer crosses on its way, in order.
pub fn faces_along(cx: &mut Context, camera: &CameraView, from: Vec2, to: Vec2) -> Vec<FaceId> {
    let looks = ((from.distance(to) / STROKE_SPACING).ceil() as usize).min(MAX_LOOKS_A_FRAME);
    let places = (1..=looks).map(|look| from.lerp(to, look as f32 / looks as f32));
    let mut faces: Vec<_> = places.filter_map(|screen| face_under(cx, camera, screen)).collect();
    faces.dedup();
    faces
}
