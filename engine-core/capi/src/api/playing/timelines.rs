//! Curves, events that last, and random picks
//!
//! A clip's timeline can have curves, which are numbers that change as it plays, and events with a duration and a
//! payload. Each event that begins also ends, once, whatever happens to its state.

use std::ffi::c_char;

use engine_core::animation::{ActiveEvent, Animator, Event, EventPhase};

use self::quintet_event_phase::*;
use crate::api::basics::quintet_animator;
use crate::boundary::calls::{act, answer, list};
use crate::boundary::failure::Failure;
use crate::boundary::names::interned;
use crate::boundary::pointers::{Out, Text};
use crate::objects::animators::with_animator;
use crate::status::quintet_status;

/// A curve, with its present value.
#[repr(C)]
pub struct quintet_curve {
    pub name: *const c_char,
    pub value: f32,
}

/// What has happened to an event.
#[repr(C)]
pub enum quintet_event_phase {
    /// An event with no duration has been passed.
    QUINTET_EVENT_MOMENT = 0,
    QUINTET_EVENT_BEGIN = 1,
    /// It has played to its end.
    QUINTET_EVENT_END = 2,
    /// It has ended early: its state was left, its clip or its layer lost all weight, or an edit took it away.
    QUINTET_EVENT_INTERRUPTED = 3,
    /// It has begun, and not yet ended.
    QUINTET_EVENT_ACTIVE = 4,
}

/// An event, with its payload.
#[repr(C)]
pub struct quintet_event_details {
    pub name: *const c_char,
    /// As in quintet_event.
    pub number: u32,
    pub phase: quintet_event_phase,
    /// Seconds into the tick. It is 0 for an active event.
    pub delay: f32,
    /// In seconds of its clip.
    pub duration: f32,
    /// The share of an active event that has played. It is 0 for the others.
    pub progress: f32,
    /// How many of `numbers` are its own. The rest are 0.
    pub number_count: u32,
    pub numbers: [f32; 16],
    /// Never NULL. It lasts as long as the process, as names do.
    pub text: *const c_char,
    pub reserved: [u64; 2],
}

/// An active event that has made no progress.
fn details(name: &str, number: usize, duration: f32, text: &str, own_numbers: &[f32]) -> quintet_event_details {
    let mut numbers = [0.0; 16];
    let count = own_numbers.len().min(numbers.len());
    numbers[..count].copy_from_slice(&own_numbers[..count]);
    quintet_event_details {
        name: interned(name),
        number: number as u32,
        phase: QUINTET_EVENT_ACTIVE,
        delay: 0.0,
        duration,
        progress: 0.0,
        number_count: count as u32,
        numbers,
        text: interned(text),
        reserved: [0; 2],
    }
}

fn passed(event: Event) -> quintet_event_details {
    let Event { name, number, delay, duration, text, numbers, .. } = event;
    let phase = match event.phase {
        EventPhase::Moment => QUINTET_EVENT_MOMENT,
        EventPhase::Begin => QUINTET_EVENT_BEGIN,
        EventPhase::End => QUINTET_EVENT_END,
        EventPhase::Interrupted => QUINTET_EVENT_INTERRUPTED,
    };
    quintet_event_details { phase, delay, ..details(name, number, duration, text, numbers) }
}

fn active(event: ActiveEvent) -> quintet_event_details {
    let ActiveEvent { name, number, progress, duration, text, numbers, .. } = event;
    quintet_event_details { progress, ..details(name, number, duration, text, numbers) }
}

#[cold]
fn no_curve(animator: &Animator, name: &str) -> Failure {
    let names = animator.graph().curve_names().join(", ");
    Failure::not_found(format!("the graph has no curve {name}; it has: {names}"))
}

/// Gives a curve's value, blended as the poses are. A clip that lacks the curve counts as 0.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_curve(animator: quintet_animator, name: Text, out: Out<f32>) -> quintet_status {
    answer(out, || {
        let name = name.read("name")?;
        with_animator(animator, |animator| {
            animator.curve(name).ok_or_else(|| no_curve(animator, &format!("\"{name}\"")))
        })
    })
}

/// Gives a curve's value by its place in quintet_animator_curves.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_curve_by_number(
    animator: quintet_animator,
    number: u32,
    out: Out<f32>,
) -> quintet_status {
    answer(out, || {
        with_animator(animator, |animator| {
            animator.curve_by_number(number as usize).ok_or_else(|| no_curve(animator, &number.to_string()))
        })
    })
}

/// Lists the curves, by their numbers.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_curves(
    animator: quintet_animator,
    out: Out<quintet_curve>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            out.extend(animator.curves().map(|(name, value)| quintet_curve { name: interned(name), value }));
            Ok(())
        })
    })
}

/// As quintet_animator_events, with the payloads, and with the ends of events that have a duration. There are at most
/// 384.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_events_and_ends(
    animator: quintet_animator,
    out: Out<quintet_event_details>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            out.extend(animator.events_and_ends().map(passed));
            Ok(())
        })
    })
}

/// Lists the events that have begun and not yet ended, the oldest first. There are at most 64.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_active_events(
    animator: quintet_animator,
    out: Out<quintet_event_details>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            out.extend(animator.active_events().map(active));
            Ok(())
        })
    })
}

/// Sets the seed of an animator's random pickers. Before its first tick, that also picks its first clips anew. An
/// entity's animator has a seed of its own already. One that you create has 0, so give each of a crowd another.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_seed(animator: quintet_animator, seed: u64) -> quintet_status {
    act(|| {
        with_animator(animator, |animator| {
            animator.set_seed(seed);
            Ok(())
        })
    })
}
