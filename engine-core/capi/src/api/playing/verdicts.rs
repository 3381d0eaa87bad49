//! Why a transition does not fire

use std::ffi::c_char;

use engine_core::animation::Outcome;

use self::quintet_outcome::*;
use crate::api::basics::quintet_animator;
use crate::boundary::calls::list;
use crate::boundary::checks;
use crate::boundary::names::interned;
use crate::boundary::pointers::Out;
use crate::objects::animators::with_animator;
use crate::status::quintet_status;

/// That a transition fires, or the reason why it does not.
#[repr(C)]
pub enum quintet_outcome {
    QUINTET_OUTCOME_TAKEN = 0,
    /// It would fire, but an earlier one does.
    QUINTET_OUTCOME_OUTRANKED = 1,
    /// A condition fails.
    QUINTET_OUTCOME_CONDITIONS = 2,
    /// Its exit time is not reached.
    QUINTET_OUTCOME_EXIT_TIME = 3,
    /// Its exit time counts only in the last state of the machine that it leaves.
    QUINTET_OUTCOME_MACHINE_NOT_ENDED = 4,
    /// A fade that cannot be interrupted is still running.
    QUINTET_OUTCOME_FADE_IS_LOCKED = 5,
    /// It comes from any state, and leads to the one that is playing.
    QUINTET_OUTCOME_ALREADY_THERE = 6,
    /// A reason that this header has no name for.
    QUINTET_OUTCOME_OTHER = 7,
}

/// What the next tick would do with one transition.
#[repr(C)]
pub struct quintet_verdict {
    /// The name of the state that it leaves. It is empty for any state.
    pub from: *const c_char,
    pub to: *const c_char,
    /// The parameter of the first condition that fails. It is empty for other outcomes.
    pub parameter: *const c_char,
    pub outcome: quintet_outcome,
    /// What that parameter is compared with, or the exit time.
    pub wanted: f32,
    /// That parameter's value, or how far the state has played.
    pub actual: f32,
}

/// Lists what a tick of `seconds` would do with each transition out of the current states, layer by layer and in order.
/// It is for debugging, and allocates.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_explain(
    animator: quintet_animator,
    seconds: f32,
    out: Out<quintet_verdict>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let seconds = checks::not_negative(seconds, "seconds")?;
        with_animator(animator, |animator| {
            let graph = animator.graph();
            for verdict in animator.explain(seconds) {
                let [from, to] = graph.transition_ends(verdict.transition).unwrap_or_default().map(interned);
                let outcome = code_of(&verdict.outcome);
                let mut own = quintet_verdict { from, to, parameter: interned(""), outcome, wanted: 0.0, actual: 0.0 };
                if let Outcome::ExitTime(wanted, actual) = verdict.outcome {
                    own = quintet_verdict { wanted, actual, ..own };
                } else if let Outcome::Conditions(failing) = &verdict.outcome
                    && let Some(&(parameter, _, wanted, actual)) = failing.first()
                {
                    let name = graph.parameters().find(|(id, ..)| *id == parameter).map_or("", |(_, name, _)| name);
                    own = quintet_verdict { parameter: interned(name), wanted, actual, ..own };
                }
                out.push(own);
            }
            Ok(())
        })
    })
}

fn code_of(outcome: &Outcome) -> quintet_outcome {
    match outcome {
        Outcome::Taken => QUINTET_OUTCOME_TAKEN,
        Outcome::Outranked => QUINTET_OUTCOME_OUTRANKED,
        Outcome::Conditions(_) => QUINTET_OUTCOME_CONDITIONS,
        Outcome::ExitTime(..) => QUINTET_OUTCOME_EXIT_TIME,
        Outcome::MachineNotEnded => QUINTET_OUTCOME_MACHINE_NOT_ENDED,
        Outcome::FadeIsLocked => QUINTET_OUTCOME_FADE_IS_LOCKED,
        Outcome::AlreadyThere => QUINTET_OUTCOME_ALREADY_THERE,
        _ => QUINTET_OUTCOME_OTHER,
    }
}
