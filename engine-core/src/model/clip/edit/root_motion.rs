//! Takes a clip's travel out, adds some, or hands it from the hips to the root.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{Affine3A, Quat, Vec3};

use super::body::{Body, Carrier};
use super::footing;
use super::settings::RootMotionEdit;
use super::travel::{MAX_TWIST, Pace, Travel};
use crate::model::rig::Rig;
use crate::model::{Clip, Joint, Model};

/// In metres and in degrees a second.
const MAX_SPEED: f32 = 10_000.0;
/// In seconds. The hips twist with each step, so their heading is the mean over this long.
const FACING_TIME: f32 = 1.0;
/// As a share of the hips' height, how far they must go in that time to show a direction.
const MIN_TRAVEL: f32 = 0.3;

pub fn edited(model: &Model, rig: &Rig, clip: &Clip, edit: &RootMotionEdit) -> Result<Clip, String> {
    let body = || Body::of(model, rig, clip).ok_or("the model has no joints");
    match edit {
        RootMotionEdit::Keep => Ok(clip.clone()),
        RootMotionEdit::InPlace { turn } => Ok(in_place(&body()?, clip, *turn)),
        RootMotionEdit::Add { velocity, turn_rate, joint } => {
            let is_in_range = velocity.length() <= MAX_SPEED && turn_rate.abs() <= MAX_SPEED;
            if !is_in_range {
                return Err(format!("a velocity or a turn rate may be no more than {MAX_SPEED}"));
            }
            let pace = Pace { velocity: *velocity, turn_rate: turn_rate.to_radians() };
            let body = body()?;
            with_paces(&body, clip, joint, |_| Ok(vec![pace; body.times.len()]))
        }
        RootMotionEdit::FromFeet { steady, turn, joint } => {
            let body = body()?;
            with_paces(&body, clip, joint, |pivot| footing::paces(&body, clip, pivot, *steady, *turn))
        }
        RootMotionEdit::HipsToRoot { turn, joint } => on_root(&body()?, clip, joint, *turn),
    }
}

fn in_place(body: &Body, clip: &Clip, turns: bool) -> Clip {
    let carrier = body.carrier(clip);
    let mut travel = Travel::of(&carrier.track, turns);
    if !carrier.is_root {
        travel = travel.without_sway(body);
    }
    body.moved(clip, &body.with_companions(clip, carrier.node), &travel.moves_back())
}

/// `paces` is given the point that the body turns about.
fn with_paces(
    body: &Body,
    clip: &Clip,
    joint: &Joint,
    paces: impl FnOnce(Vec3) -> Result<Vec<Pace>, String>,
) -> Result<Clip, String> {
    let root = body.root(joint)?;
    let start = body.track(clip, root).positions[0];
    let travel = Travel::at_paces(start, paces(start)?.into_iter(), &body.times);
    Ok(body.moved(clip, &body.with_companions(clip, root), &travel.moves()))
}

fn on_root(body: &Body, clip: &Clip, joint: &Joint, turns: bool) -> Result<Clip, String> {
    let nodes = &body.model.nodes;
    let mut root = body.root(joint)?;
    if root == body.hips {
        // A skeleton that starts at its hips may still hang from an armature.
        let above = if joint.0.is_empty() { nodes[root].parent } else { None };
        root = above.ok_or_else(|| format!("there is no joint above \"{}\" to take it", nodes[root].name))?;
    }
    let wanted = Travel::of(&body.track(clip, body.hips), turns).without_sway(body).moves();
    let undone = Travel::of(&body.track(clip, root), turns).moves_back();
    let moves: Vec<_> = wanted.iter().zip(undone).map(|(wanted, undone)| *wanted * undone).collect();
    let moves_back: Vec<_> = moves.iter().map(Affine3A::inverse).collect();
    let is_held_back = |node: &usize| nodes[*node].parent == Some(root) && body.model.skin_of(&nodes[*node]).is_empty();
    let children: Vec<_> = (0..nodes.len()).filter(is_held_back).collect();
    Ok(body.moved(&body.moved(clip, &[root], &moves), &children, &moves_back))
}

/// The clip moved over the ground and turned, so that it starts over the origin and faces as the model does.
pub fn started_at_origin(model: &Model, rig: &Rig, clip: &Clip) -> Clip {
    let Some(body) = Body::of(model, rig, clip) else { return clip.clone() };
    let carrier = body.carrier(clip);
    let heading = if carrier.is_root { body.first_heading(clip, carrier.node) } else { facing(&body, clip, &carrier) };
    let from = carrier.track.positions[0].with_y(0.0);
    let to = body.home(carrier.node);
    let step =
        Affine3A::from_rotation_translation(Quat::from_rotation_y(-heading), to) * Affine3A::from_translation(-from);
    body.moved(clip, &body.with_companions(clip, carrier.node), &vec![step; body.times.len()])
}

/// Which way a body that its hips carry starts out, from how it rests.
fn facing(body: &Body, clip: &Clip, hips: &Carrier) -> f32 {
    let travel = Travel::of(&hips.track, true);
    let steady = travel.without_sway(body);
    let early = body.times.partition_point(|time| *time <= FACING_TIME);
    let twists = travel.frames.iter().zip(&steady.frames).take(early).map(|(own, steady)| own.w - steady.w);
    let of_hips = body.first_heading(clip, hips.node) + twists.sum::<f32>() / early as f32;
    // Hips are often held a little askew. A way that is about straight ahead, back or sideways tells more.
    let reached = steady.frames[early - 1];
    let travels = reached.truncate().length() > body.height * MIN_TRAVEL;
    let likely = if travels { reached.x.atan2(reached.z) - reached.w / 2.0 } else { 0.0 };
    let askew = (of_hips - likely + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4;
    if askew.abs() < MAX_TWIST { of_hips - askew } else { of_hips }
}
