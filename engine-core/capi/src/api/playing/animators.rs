//! Animators
//!
//! These work on an entity's animator and on one that you created. Parameters, states and events have both names and
//! numbers. A number is quicker, but an edit of the graph may change it.

use std::ffi::c_char;

use engine_core::animation::components::ParameterKind;
use engine_core::animation::{Animator, Snapshot};

use self::quintet_parameter_kind::*;
use crate::api::basics::{quintet_animator, quintet_entity, quintet_game};
use crate::boundary::calls::{act, answer, list, text};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::names::interned;
use crate::boundary::pointers::{Out, Text};
use crate::math::quintet_vec3;
use crate::objects::animators::{entity_animator, with_animator, with_trace};
use crate::status::quintet_status;

/// What a parameter holds. For a bool or a trigger, any number but zero is true.
#[repr(C)]
pub enum quintet_parameter_kind {
    QUINTET_PARAMETER_FLOAT = 0,
    QUINTET_PARAMETER_INT = 1,
    QUINTET_PARAMETER_BOOL = 2,
    /// It stays set for one tick, or for its buffer time, unless a transition uses it up.
    QUINTET_PARAMETER_TRIGGER = 3,
    /// A point or a direction, which quintet_animator_set_vector sets. As a number it is 0.
    QUINTET_PARAMETER_VECTOR = 4,
}

/// A parameter, with its present value.
#[repr(C)]
pub struct quintet_parameter {
    pub name: *const c_char,
    pub kind: quintet_parameter_kind,
    pub value: f32,
}

/// A state of a graph.
#[repr(C)]
pub struct quintet_state {
    pub name: *const c_char,
    pub number: u32,
}

/// A transition that fired in the last tick.
#[repr(C)]
pub struct quintet_transition {
    pub from: quintet_state,
    pub to: quintet_state,
    /// Seconds into the tick.
    pub delay: f32,
}

/// An event of a clip's timeline that the last tick passed.
#[repr(C)]
pub struct quintet_event {
    pub name: *const c_char,
    pub number: u32,
    /// Seconds into the tick.
    pub delay: f32,
}

/// A move over the ground, in the character's own axes as they were before it.
#[repr(C)]
pub struct quintet_root_motion {
    pub translation: quintet_vec3,
    /// Radians about Y.
    pub turn: f32,
}

fn state(name: &str, number: usize) -> quintet_state {
    quintet_state { name: interned(name), number: number as u32 }
}

#[cold]
pub(super) fn no_parameter(animator: &Animator, name: &str) -> Failure {
    let names: Vec<_> = animator.graph().parameters().map(|(_, name, _)| name).collect();
    Failure::not_found(format!("the graph has no parameter {name}; it has: {}", names.join(", ")))
}

pub(super) fn number_of(animator: &Animator, name: &str) -> Outcome<usize> {
    animator.graph().parameter_number(name).ok_or_else(|| no_parameter(animator, &format!("\"{name}\"")))
}

#[inline]
fn set_number(animator: &mut Animator, number: usize, value: f32) -> Outcome<()> {
    if animator.vector(number).is_some() {
        return Err(Failure::bad_argument("the parameter is a vector, which quintet_animator_set_vector sets"));
    }
    animator.set_by_number(number, value);
    Ok(())
}

/// Gives an entity's animator, or QUINTET_NONE if it has none that plays. The game owns it and ticks it. The handle lasts
/// as long as the entity does, through reloads of the graph. A call on it is a call on the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_animator(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_animator>,
) -> quintet_status {
    answer(out, || entity_animator(game, entity))
}

/// Sets a parameter.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set(animator: quintet_animator, name: Text, value: f32) -> quintet_status {
    act(|| {
        let name = name.read("name")?;
        let value = checks::finite(value, "value")?;
        with_animator(animator, |animator| set_number(animator, number_of(animator, name)?, value))
    })
}

/// Sets a parameter by its place in quintet_animator_parameters.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_by_number(
    animator: quintet_animator,
    number: u32,
    value: f32,
) -> quintet_status {
    act(|| {
        let value = checks::finite(value, "value")?;
        with_animator(animator, |animator| {
            if number as usize >= animator.values().len() {
                return Err(no_parameter(animator, &number.to_string()));
            }
            set_number(animator, number as usize, value)
        })
    })
}

/// Gives a parameter's value.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_get(animator: quintet_animator, name: Text, out: Out<f32>) -> quintet_status {
    answer(out, || {
        let name = name.read("name")?;
        with_animator(animator, |animator| Ok(animator.values()[number_of(animator, name)?]))
    })
}

/// Lists the parameters, by their numbers.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_parameters(
    animator: quintet_animator,
    out: Out<quintet_parameter>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            for ((_, name, kind), &value) in animator.graph().parameters().zip(animator.values()) {
                let kind = match kind {
                    ParameterKind::Float { .. } => QUINTET_PARAMETER_FLOAT,
                    ParameterKind::Int { .. } => QUINTET_PARAMETER_INT,
                    ParameterKind::Bool { .. } => QUINTET_PARAMETER_BOOL,
                    ParameterKind::Trigger { .. } => QUINTET_PARAMETER_TRIGGER,
                    ParameterKind::Vector { .. } => QUINTET_PARAMETER_VECTOR,
                };
                out.push(quintet_parameter { name: interned(name), kind, value });
            }
            Ok(())
        })
    })
}

/// Lists the state that each layer is in.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_states(
    animator: quintet_animator,
    out: Out<quintet_state>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            out.extend(animator.states().zip(animator.state_numbers()).map(|(name, number)| state(name, number)));
            Ok(())
        })
    })
}

/// Lists the transitions of the last tick, layer by layer.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_transitions(
    animator: quintet_animator,
    out: Out<quintet_transition>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            for taken in animator.transitions() {
                let from = state(taken.from, taken.from_number);
                out.push(quintet_transition { from, to: state(taken.to, taken.to_number), delay: taken.delay });
            }
            Ok(())
        })
    })
}

/// Lists the events that the last tick passed or began, in order of time. There are at most 256.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_events(
    animator: quintet_animator,
    out: Out<quintet_event>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            for event in animator.events() {
                out.push(quintet_event { name: interned(event.name), number: event.number as u32, delay: event.delay });
            }
            Ok(())
        })
    })
}

/// Gives how far the first layer moved the character in the last tick. Moving it is up to you.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_root_motion(
    animator: quintet_animator,
    out: Out<quintet_root_motion>,
) -> quintet_status {
    answer(out, || {
        let motion = with_animator(animator, |animator| Ok(animator.root_motion()))?;
        Ok(quintet_root_motion { translation: motion.translation.into(), turn: motion.turn })
    })
}

/// Gives all that an animator remembers, as text, for a saved game or for rewinding.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_snapshot(
    animator: quintet_animator,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        write(&with_animator(animator, |animator| Ok(ron::to_string(animator.snapshot()).unwrap_or_default()))?);
        Ok(())
    })
}

/// Carries on from a snapshot. It fails if that was taken with a graph of another shape. An entity shows the pose after
/// the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_restore(animator: quintet_animator, snapshot: Text) -> quintet_status {
    act(|| {
        let snapshot: Snapshot = ron::from_str(snapshot.read("snapshot")?)
            .map_err(|error| Failure::bad_argument(format!("`snapshot` cannot be read: {error}")))?;
        with_animator(animator, |animator| {
            let restored = Animator::restored(animator.graph().clone(), &snapshot);
            *animator = restored.ok_or_else(|| Failure::bad_argument("`snapshot` does not fit this graph"))?;
            Ok(())
        })
    })
}

/// Starts to record what an animator is told, in place of any earlier recording, or with `false` drops the recording.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_tracing(animator: quintet_animator, is_on: bool) -> quintet_status {
    act(|| {
        with_trace(animator, |animator, trace| {
            *trace = is_on.then(|| Box::new(engine_core::animation::Trace::starting_at(animator)));
            Ok(())
        })
    })
}

/// Gives the recording so far. Save it as NAME.trace.ron, and the animation editor can rewind it and tell why each
/// transition did or did not fire.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_trace(
    animator: quintet_animator,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        with_trace(animator, |_, trace| {
            write(&trace.as_ref().ok_or_else(|| Failure::bad_argument("the animator is not being traced"))?.to_ron());
            Ok(())
        })
    })
}
