//! A record of what a game told an animator. Playing is deterministic, so that is enough to see it all again.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::modifying::changes::{Change, each_change};
use super::{Animator, Snapshot};
use crate::animation::Graph;
use crate::animation::modifiers::surroundings::Surroundings;
use crate::{Diagnostic, text};

/// A recording of an animator's inputs, which the animation editor can open and step through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    /// Their names, by which the inputs are played on an edited graph.
    parameters: Vec<String>,
    start: Snapshot,
    /// Each tick's length, with the parameters that were set before it.
    ticks: Vec<(f32, Vec<(usize, f32)>)>,
    /// Each change of the seed, with the number of the tick that came next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seeds: Vec<(usize, u64)>,
    /// Each change of a vector, the place or the ground, with the number of the tick that came next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    surroundings: Vec<(usize, Change)>,
    /// As the last tick had them.
    #[serde(skip)]
    last_surroundings: Surroundings,
    /// The [`inputs`] after the last tick.
    #[serde(skip)]
    last_inputs: Vec<(f32, f32)>,
}

/// Each parameter's value, with how much longer it stays set if it is a trigger.
fn inputs(animator: &Animator) -> impl Iterator<Item = (f32, f32)> {
    animator.state.values.iter().copied().zip(animator.state.lives.iter().copied())
}

impl Trace {
    /// Begins a recording from the animator's present state.
    pub fn starting_at(animator: &Animator) -> Self {
        let parameters = animator.graph.parameters().map(|(_, name, _)| name.to_owned()).collect();
        Self {
            parameters,
            start: animator.state.clone(),
            ticks: Vec::new(),
            seeds: Vec::new(),
            surroundings: Vec::new(),
            last_surroundings: animator.state.modifying.surroundings.clone(),
            last_inputs: inputs(animator).collect(),
        }
    }

    /// Records the parameters that were set since the last tick, and ticks. Call this in place of [`Animator::tick`].
    pub fn tick(&mut self, animator: &mut Animator, seconds: f32) {
        self.before_tick(animator, seconds);
        animator.tick(seconds);
        self.after_tick(animator);
    }

    /// The first half of [`Self::tick`], for an animator that something else ticks, as a game does.
    pub fn before_tick(&mut self, animator: &Animator, seconds: f32) {
        if animator.seed() != self.seeds.last().map_or(self.start.seed, |(_, seed)| *seed) {
            self.seeds.push((self.ticks.len(), animator.seed()));
        }
        let mut changes = Vec::new();
        for (number, (value, life)) in inputs(animator).enumerate() {
            if self.last_inputs.get(number) != Some(&(value, life)) {
                changes.push((number, value));
            }
        }
        self.ticks.push((seconds, changes));
    }

    /// The second half.
    pub fn after_tick(&mut self, animator: &Animator) {
        self.last_inputs = inputs(animator).collect();
        // A game gives the place and the ground within its own tick, so they are known only now.
        let now = &animator.state.modifying.surroundings;
        let tick = self.ticks.len().saturating_sub(1);
        each_change(&self.last_surroundings, now, |change| self.surroundings.push((tick, change)));
        self.last_surroundings.clone_from(now);
    }

    /// The contents of a `.trace.ron` file.
    pub fn to_ron(&self) -> String {
        ron::to_string(self).unwrap_or_default()
    }

    /// Reads a `.trace.ron` file.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        text::read_ron(path)
    }

    /// Plays it again. `visit` gets the animator as it is just before each tick, and that tick's length.
    ///
    /// Returns whether the graph still has the shape that it had. If not, the inputs are played from its entry states.
    pub fn replay(&self, graph: &Arc<Graph>, mut visit: impl FnMut(&Animator, f32)) -> bool {
        let restored = Animator::restored(graph.clone(), &self.start);
        let has_same_shape = restored.is_some();
        let mut animator = restored.unwrap_or_else(|| self.start_from_entry(graph));
        let mut seeds = self.seeds.iter().peekable();
        let mut surroundings = self.surroundings.iter().peekable();
        for (tick, (seconds, changes)) in self.ticks.iter().enumerate() {
            if let Some((_, seed)) = seeds.next_if(|(next_tick, _)| *next_tick <= tick) {
                animator.set_seed(*seed);
            }
            for &(number, value) in changes {
                if let Some(name) = self.parameters.get(number) {
                    animator.set(name, value);
                }
            }
            while let Some((_, change)) = surroundings.next_if(|(next_tick, _)| *next_tick <= tick) {
                self.make(*change, &mut animator);
            }
            visit(&animator, *seconds);
            animator.tick(*seconds);
        }
        has_same_shape
    }

    /// A new animator, with the parameters as they were when the recording began.
    fn start_from_entry(&self, graph: &Arc<Graph>) -> Animator {
        let mut animator = Animator::seeded(graph.clone(), self.start.seed);
        for (name, value) in self.parameters.iter().zip(&self.start.values) {
            animator.set(name, *value);
        }
        let surroundings = &self.start.modifying.surroundings;
        each_change(&Surroundings::default(), surroundings, |change| self.make(change, &mut animator));
        animator
    }

    fn make(&self, change: Change, animator: &mut Animator) {
        match change {
            Change::Vector(number, vector) => {
                if let Some(name) = self.parameters.get(number) {
                    animator.set_vector(name, vector);
                }
            }
            Change::Place(place) => animator.set_place(place),
            Change::Ground(number, hit) => animator.set_ground(number, hit),
        }
    }
}
