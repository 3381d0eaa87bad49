//! A record of what a game told an animator. Playing is deterministic, so that is enough to see it all again.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Animator, Snapshot};
use crate::animation::Graph;
use crate::{Diagnostic, text};

/// A recording of an animator's inputs, which the animation editor can open and step through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    /// Their names, by which the inputs are played on an edited graph.
    parameters: Vec<String>,
    start: Snapshot,
    /// Each tick's length, with the parameters that were set before it.
    ticks: Vec<(f32, Vec<(usize, f32)>)>,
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
        Self { parameters, start: animator.state.clone(), ticks: Vec::new(), last_inputs: inputs(animator).collect() }
    }

    /// Records the parameters that were set since the last tick, and ticks. Call this in place of [`Animator::tick`].
    pub fn tick(&mut self, animator: &mut Animator, seconds: f32) {
        self.before_tick(animator, seconds);
        animator.tick(seconds);
        self.after_tick(animator);
    }

    /// The first half of [`Self::tick`], for an animator that something else ticks, as a game does.
    pub fn before_tick(&mut self, animator: &Animator, seconds: f32) {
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
        for (seconds, changes) in &self.ticks {
            for &(number, value) in changes {
                if let Some(name) = self.parameters.get(number) {
                    animator.set(name, value);
                }
            }
            visit(&animator, *seconds);
            animator.tick(*seconds);
        }
        has_same_shape
    }

    /// A new animator, with the parameters as they were when the recording began.
    fn start_from_entry(&self, graph: &Arc<Graph>) -> Animator {
        let mut animator = Animator::new(graph.clone());
        for (name, value) in self.parameters.iter().zip(&self.start.values) {
            animator.set(name, *value);
        }
        animator
    }
}
