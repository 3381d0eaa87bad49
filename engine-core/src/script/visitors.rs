//! When a script's `on_enter` and `on_leave` are due.

use std::collections::BTreeSet;

use crate::runtime::{Entity, Game};

/// What is inside the triggers at and below a script's entity. Those count as one, as the brushes of a map's trigger do.
#[derive(Default)]
pub(super) struct Visitors {
    /// Each visitor, with each trigger that it is in.
    visits: BTreeSet<(Entity, Entity)>,
}

impl Visitors {
    /// Takes in the events of the last tick. Returns the functions to call, each with its argument.
    pub fn update(&mut self, game: &Game, owner: Entity) -> Vec<(&'static str, Entity)> {
        let mut calls = Vec::new();
        for event in game.trigger_events() {
            let was_inside = self.holds(event.other);
            if !event.entered {
                self.visits.remove(&(event.other, event.trigger));
            } else if game.is_within(event.trigger, owner) && game.is_alive(event.other) {
                self.visits.insert((event.other, event.trigger));
            }
            if self.holds(event.other) != was_inside {
                calls.push((if was_inside { "on_leave" } else { "on_enter" }, event.other));
            }
        }
        calls
    }

    fn holds(&self, visitor: Entity) -> bool {
        self.visits.iter().any(|(other, _)| *other == visitor)
    }
}
