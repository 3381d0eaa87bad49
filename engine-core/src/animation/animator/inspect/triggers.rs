//! What became of each trigger that was set in a tick.

use crate::animation::animator::Animator;
use crate::animation::components::ParameterKind;
use crate::document::RecordId;

/// A trigger that was set during the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriggerUse<'a> {
    /// Its record in the graph's document.
    pub parameter: RecordId,
    /// The parameter's name.
    pub name: &'a str,
    /// Whether it was set just before this tick, and did not wait in its buffer.
    pub is_new: bool,
    /// What became of it.
    pub fate: TriggerFate,
}

/// What a tick did with a trigger that was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerFate {
    /// This transition used it up.
    Taken(RecordId),
    /// It waits in its buffer, and may still be taken.
    Waiting,
    /// It has run out, and no transition took it.
    Dropped,
}

/// A trigger that was set when the tick began.
#[derive(Clone, Copy, Debug)]
pub struct SetTrigger {
    parameter: usize,
    is_new: bool,
    fate: TriggerFate,
}

impl Animator {
    /// The triggers that were set during the last tick.
    pub fn triggers(&self) -> impl Iterator<Item = TriggerUse<'_>> {
        self.triggers.iter().map(|&SetTrigger { parameter, is_new, fate }| {
            let plan = &self.graph.parameters[parameter];
            TriggerUse { parameter: plan.id, name: &plan.name, is_new, fate }
        })
    }

    /// Lists the triggers that are set, before a tick.
    pub(in crate::animation::animator) fn note_triggers(&mut self) {
        self.triggers.clear();
        for (parameter, plan) in self.graph.parameters.iter().enumerate() {
            if let ParameterKind::Trigger { buffer } = plan.kind
                && self.state.values[parameter] != 0.0
            {
                let is_new = self.state.lives[parameter] >= buffer;
                self.triggers.push(SetTrigger { parameter, is_new, fate: TriggerFate::Waiting });
            }
        }
    }

    /// Uses a trigger up. It stays set until the end of the tick, for the other layers to see.
    pub(in crate::animation::animator) fn use_trigger(&mut self, parameter: usize, transition: RecordId) {
        self.state.lives[parameter] = -1.0;
        for trigger in &mut self.triggers {
            if trigger.parameter == parameter && trigger.fate == TriggerFate::Waiting {
                trigger.fate = TriggerFate::Taken(transition);
            }
        }
    }

    /// Clears the triggers that have been used up or have run out, after a tick.
    pub(in crate::animation::animator) fn expire_triggers(&mut self, seconds: f32) {
        for (number, parameter) in self.graph.parameters.iter().enumerate() {
            if matches!(parameter.kind, ParameterKind::Trigger { .. }) {
                let life = (self.state.lives[number] - seconds).max(0.0);
                self.state.lives[number] = life;
                self.state.values[number] *= f32::from(life > 1e-6);
            }
        }
        for trigger in &mut self.triggers {
            if trigger.fate == TriggerFate::Waiting && self.state.values[trigger.parameter] == 0.0 {
                trigger.fate = TriggerFate::Dropped;
            }
        }
    }
}
