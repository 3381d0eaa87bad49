//! A record of what a game told an animator. Playing is deterministic, so that is enough to see it all again.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Animator, Snapshot};
use crate::animation::Graph;
use crate::{Diagnostic, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    parameters: Vec<String>,
    start: Snapshot,
    /// Each tick's length, with the parameters that were set before it.
    ticks: Vec<(f32, Vec<(usize, f32)>)>,
    #[serde(skip)]
    known: Vec<(f32, f32)>,
}

fn inputs(animator: &Animator) -> impl Iterator<Item = (f32, f32)> {
    animator.state.values.iter().copied().zip(animator.state.lives.iter().copied())
}

impl Trace {
    pub fn starting_at(animator: &Animator) -> Self {
        let parameters = animator.graph.parameters().map(|(_, name, _)| name.to_owned()).collect();
        Self { parameters, start: animator.state.clone(), ticks: Vec::new(), known: inputs(animator).collect() }
    }

    /// Call this in place of [`Animator::tick`].
    pub fn tick(&mut self, animator: &mut Animator, seconds: f32) {
        let changed = inputs(animator).enumerate().filter(|(number, input)| self.known.get(*number) != Some(input));
        self.ticks.push((seconds, changed.map(|(number, (value, _))| (number, value)).collect()));
        animator.tick(seconds);
        self.known = inputs(animator).collect();
    }

    /// The contents of a `.trace.ron` file.
    pub fn to_ron(&self) -> String {
        ron::to_string(self).unwrap_or_default()
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        text::read_ron(path)
    }

    /// Shows `visit` the animator as it is just before each tick, and that tick's length. Returns whether the graph has
    /// the shape it had; if not, the inputs are played from its entry states.
    pub fn replay(&self, graph: &Arc<Graph>, mut visit: impl FnMut(&Animator, f32)) -> bool {
        let restored = Animator::restored(graph.clone(), &self.start);
        let (is_same, mut animator) = (restored.is_some(), restored.unwrap_or_else(|| Animator::new(graph.clone())));
        self.parameters
            .iter()
            .zip(&self.start.values)
            .filter(|_| !is_same)
            .for_each(|(name, value)| _ = animator.set(name, *value));
        for (seconds, changes) in &self.ticks {
            changes
                .iter()
                .filter_map(|(number, value)| Some((self.parameters.get(*number)?, *value)))
                .for_each(|(name, value)| _ = animator.set(name, value));
            visit(&animator, *seconds);
            animator.tick(*seconds);
        }
        is_same
    }
}
