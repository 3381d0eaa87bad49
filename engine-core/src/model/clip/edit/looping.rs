//! Closes a loop: makes a clip end in the pose that it starts in, wherever its travel has taken it.

use glam::{Quat, Vec3, Vec4};

use super::body::{Body, Carrier};
use super::keys;
use super::travel::{MAX_TWIST, Travel};
use crate::model::Model;
use crate::model::clip::{Channel, Clip, Interpolation, Property};
use crate::model::rig::Rig;

/// Hips that end nearer to their start than this share of their height have only drifted.
const MAX_DRIFT: f32 = 0.1;

pub fn closed(model: &Model, rig: &Rig, clip: &Clip) -> Clip {
    if clip.duration <= 0.0 {
        return clip.clone();
    }
    let Some(body) = Body::of(model, rig, clip) else { return closed_in_place(clip) };
    let carrier = body.carrier(clip);
    let end = way_travelled(&body, clip, &carrier);
    if end == Vec4::ZERO {
        return closed_in_place(clip);
    }
    let travel = Travel::steady(carrier.track.positions[0], end, &body.times);
    let nodes = body.with_companions(clip, carrier.node);
    let in_place = body.moved(clip, &nodes, &travel.moves_back());
    body.moved(&closed_in_place(&in_place), &nodes, &travel.moves())
}

/// The part of the difference between the first frame and the last that is travel, and so is kept.
fn way_travelled(body: &Body, clip: &Clip, carrier: &Carrier) -> Vec4 {
    let last = body.times.len() - 1;
    let shift = carrier.track.positions[last] - carrier.track.positions[0];
    let turn = carrier.track.headings[last];
    if carrier.is_root {
        return shift.extend(turn);
    }
    let is_far = |distance: f32| distance.abs() > body.height * MAX_DRIFT;
    let mut end = Vec4::ZERO;
    if is_far(shift.with_y(0.0).length()) {
        end = shift.with_y(0.0).extend(0.0);
    }
    // On stairs the feet rise with the hips. In a crouch they do not.
    let feet: Vec<Vec<Vec3>> = body.feet().into_iter().map(|foot| body.track(clip, foot).positions).collect();
    if is_far(shift.y) && feet.iter().all(|foot| (foot[last].y - foot[0].y) / shift.y > 0.5) {
        end.y = shift.y;
    }
    if turn.abs() > MAX_TWIST {
        end.w = turn;
    }
    end
}

fn closed_in_place(clip: &Clip) -> Clip {
    let frame_times = clip.frame_times();
    let close = |channel: Channel| match channel.interpolation {
        // It jumps anyway, as a switch does.
        Interpolation::Step => channel,
        Interpolation::Cubic => closed_channel(&channel, frame_times.clone()),
        Interpolation::Linear => {
            let mut times = [&[0.0][..], &channel.times].concat();
            times.dedup();
            closed_channel(&channel, times)
        }
    };
    keys::with_channels(clip, clip.trimmed_channels().map(close).collect())
}

/// `times` run from the clip's start to its end.
fn closed_channel(channel: &Channel, times: Vec<f32>) -> Channel {
    let duration = times[times.len() - 1];
    let mut closed = channel.resampled(0.0, times, Interpolation::Linear);
    let width = closed.width;
    let first = closed.values[..width].to_vec();
    let last = closed.values[closed.values.len() - width..].to_vec();
    for (key, time) in closed.values.chunks_exact_mut(width).zip(&closed.times) {
        let share = time / duration;
        if channel.property == Property::Rotation {
            let gap = Quat::from_slice(&last).inverse() * Quat::from_slice(&first);
            (Quat::from_slice(key) * Quat::IDENTITY.slerp(gap, share)).normalize().write_to_slice(key);
        } else {
            for (number, (first, last)) in key.iter_mut().zip(first.iter().zip(&last)) {
                *number += (first - last) * share;
            }
        }
    }
    closed
}
