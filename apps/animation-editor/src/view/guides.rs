//! What IK, look-at and springs are doing: lines to their targets, and the selected node's limits and colliders.

use egui::Color32;
use engine_core::animation::Guide;
use engine_core::animation::components::{LookAt, TwoBoneIk};
use engine_core::document::RecordId;
use glam::{Quat, Vec3};
use shell::Workspace;

use super::actor::Actor;
use super::overlay::{GUIDE, LIT, Overlay};
use crate::player::Player;

/// How far from the eye a look-at's limits are drawn, as a share of the character's size.
const LIMITS_REACH: f32 = 0.4;

pub fn paint(overlay: Overlay, workspace: &Workspace, player: &Player, actor: &Actor, size: f32) {
    let animator = player.shown();
    let Some(document) = animator.graph().document() else { return };
    let has_target = |id: RecordId| document.record(id).is_some_and(|it| it.has::<TwoBoneIk>() || it.has::<LookAt>());
    let in_world = |point: Vec3| actor.world_from_model.transform_point3(point);
    for Guide { record, from, to, radius, .. } in animator.guides() {
        let is_selected = workspace.tab.selection.contains(record);
        let stroke = if is_selected { (1.5, LIT) } else { (1.0, GUIDE.gamma_multiply(0.7)) };
        if radius > 0.0 && is_selected {
            capsule(overlay, in_world(from), in_world(to), radius, (1.2, GUIDE));
        } else if radius == 0.0 && (is_selected || has_target(record)) {
            overlay.line(in_world(from), in_world(to), stroke);
        }
    }
    for id in workspace.tab.selection.ids() {
        if let Some(look) = document.component::<LookAt>(id)
            && let Some(gaze) = animator.gaze_frame(id)
        {
            let reach = |yaw: f32, up: f32| {
                let turn = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-up.to_radians());
                in_world(gaze.transform_point3(turn * Vec3::Z * size * LIMITS_REACH))
            };
            limits(overlay, &look, in_world(gaze.translation.into()), reach);
        }
    }
}

/// `reach` gives the point that is seen at a yaw and a pitch, in degrees.
fn limits(overlay: Overlay, look: &LookAt, eye: Vec3, reach: impl Fn(f32, f32) -> Vec3) {
    let yaw_at = |share: f32| look.max_yaw * (2.0 * share - 1.0);
    let pitch_at = |share: f32| -look.max_down + (look.max_down + look.max_up) * share;
    let edge = (1.5, GUIDE);
    let faint = (1.0, GUIDE.gamma_multiply(0.4));
    for (pitch, stroke) in [(look.max_up, edge), (0.0, faint), (-look.max_down, edge)] {
        overlay.curve(|share| reach(yaw_at(share), pitch), stroke);
    }
    for (yaw, stroke) in [(look.max_yaw, edge), (0.0, faint), (-look.max_yaw, edge)] {
        overlay.curve(|share| reach(yaw, pitch_at(share)), stroke);
    }
    for yaw in [look.max_yaw, -look.max_yaw] {
        for pitch in [look.max_up, -look.max_down] {
            overlay.line(eye, reach(yaw, pitch), faint);
        }
    }
}

/// With both ends at one place, it is a sphere.
fn capsule(overlay: Overlay, from: Vec3, to: Vec3, radius: f32, stroke: (f32, Color32)) {
    let along = (to - from).normalize_or(Vec3::Y);
    let (first, second) = along.any_orthonormal_pair();
    for (end, outwards) in [(from, -along), (to, along)] {
        overlay.circle(end, [first * radius, second * radius], stroke);
        for side in [first, second] {
            let dome = |share: f32| {
                let (sine, cosine) = (share * std::f32::consts::PI).sin_cos();
                end + (side * cosine + outwards * sine) * radius
            };
            overlay.curve(dome, stroke);
        }
    }
    for side in [first, second, -first, -second] {
        overlay.line(from + side * radius, to + side * radius, stroke);
    }
}
