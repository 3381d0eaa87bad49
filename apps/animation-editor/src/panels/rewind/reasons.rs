//! Why a transition fired or did not, and what became of a trigger, in words.

use engine_core::animation::components::{Test, Transition};
use engine_core::animation::{Outcome, TriggerFate, Verdict};
use engine_core::document::Document;
use shell::widgets::number_text;

use crate::player::{Player, TriggerMark};
use crate::rig;

pub fn of_verdict(document: &Document, outcome: &Outcome) -> String {
    let number = |value: &f32| number_text((*value).into());
    match outcome {
        Outcome::Taken => "fires".to_owned(),
        Outcome::Outranked => "would fire, but an earlier one does".to_owned(),
        Outcome::Conditions(failing) => {
            let each =
                failing.iter().map(|(parameter, test, wanted, actual)| match (rig::name(document, *parameter), test) {
                    (name, Test::IsSet) => format!("{name} is not set"),
                    (name, Test::IsNotSet) => format!("{name} is set"),
                    (name, test) => {
                        format!("needs {name} {} {}, and it is {}", test.sign(), number(wanted), number(actual))
                    }
                });
            each.collect::<Vec<_>>().join("; or ")
        }
        Outcome::ExitTime(exit, played) => format!(
            "waits for its exit time of {}; the state is at {:.2}",
            number(exit),
            if *exit <= 1.0 { played.fract() } else { *played }
        ),
        Outcome::MachineNotEnded => "its machine has not come to its last state".to_owned(),
        Outcome::FadeIsLocked => "the fade under way is locked".to_owned(),
        _ => "its target is playing already".to_owned(),
    }
}

/// `tick` is the one that holds the mark.
pub fn of_trigger(document: &Document, player: &Player, tick: usize, mark: &TriggerMark) -> String {
    let name = &mark.name;
    let fate = match mark.fate {
        TriggerFate::Taken(transition) => return format!("{name} was taken by {}", rig::name(document, transition)),
        TriggerFate::Waiting => "waits in its buffer",
        TriggerFate::Dropped if mark.is_new => "was blocked",
        TriggerFate::Dropped => "ran out of its buffer",
    };
    let tests_it = |verdict: &&Verdict| {
        let transition = document.component::<Transition>(verdict.transition).unwrap_or_default();
        transition.conditions.0.iter().any(|condition| condition.parameter == mark.parameter)
    };
    let explained = |verdict: &Verdict| {
        format!("{}: {}", rig::name(document, verdict.transition), of_verdict(document, &verdict.outcome))
    };
    let causes: Vec<_> = player.verdicts_at(tick).iter().filter(tests_it).map(explained).collect();
    if causes.is_empty() {
        let states = &player.past[tick.saturating_sub(1)].states;
        return format!("{name} {fate}. No transition out of {} tests it", states.join(" or "));
    }
    format!("{name} {fate}. {}", causes.join(". "))
}
