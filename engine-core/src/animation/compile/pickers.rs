//! Compiles random and sequence pickers.

use std::ops::Range;

use super::Compiler;
use crate::Severity;
use crate::animation::components::{PickerClip, RandomPicker, SequencePicker, Transition};
use crate::animation::graph::{PickOrder, PickerPlan, Source};
use crate::document::{Record, RecordId};

/// Each choice has a clock, which every tick of its state moves on.
const MAX_CHOICES: usize = 1024;

pub fn is_picker(record: &Record) -> bool {
    record.has::<RandomPicker>() || record.has::<SequencePicker>()
}

impl Compiler<'_> {
    /// Returns its index among the pickers, or `None` if it has no clip to play.
    pub(super) fn picker(&mut self, id: RecordId, record: &Record, branch: usize) -> Option<usize> {
        let first = self.graph.sources.len();
        let weights = self.choices(id, branch);
        let sources = first..self.graph.sources.len();
        if sources.is_empty() {
            return None;
        }
        let (order, continues, fade) = if let Some(RandomPicker { continues, fade, repeats, seed }) = record.component()
        {
            let weights = self.usable_weights(id, weights);
            // With its record in the seed, two pickers of one character do not pick alike.
            (PickOrder::Random { weights, repeats, seed: id.as_seed().wrapping_add(seed.into()) }, continues, fade)
        } else {
            let SequencePicker { continues, fade, wraps } = record.component()?;
            (PickOrder::Sequence { wraps }, continues, fade)
        };
        if continues {
            self.chain(id, &order, sources.clone());
        }
        let fading = Transition { fade: if fade.is_finite() { fade } else { 0.0 }, ..Transition::default() };
        self.graph.pickers.push(PickerPlan { id, order, continues, fading, sources });
        Some(self.graph.pickers.len() - 1)
    }

    /// Compiles a picker's clips, and returns their weights.
    fn choices(&mut self, picker: RecordId, branch: usize) -> Vec<f32> {
        let mut choices = self.children::<PickerClip>(Some(picker));
        if choices.is_empty() {
            self.report(Severity::Warning, picker, "its picker has no clips to pick from");
        }
        if choices.len() > MAX_CHOICES {
            let cause = format!("its picker has {} clips, over the limit of {MAX_CHOICES}", choices.len());
            self.report(Severity::Error, picker, cause);
            choices.truncate(MAX_CHOICES);
        }
        let mut weights = Vec::new();
        for (id, PickerClip { weight }) in choices {
            if let Some(source) = self.source(id, branch) {
                self.graph.sources.push(source);
                weights.push(if weight > 0.0 { weight.min(1e9) } else { 0.0 });
            }
        }
        weights
    }

    fn usable_weights(&mut self, picker: RecordId, mut weights: Vec<f32>) -> Vec<f32> {
        if weights.iter().all(|weight| *weight == 0.0) {
            self.report(Severity::Warning, picker, "all of its picker's weights are zero, so they count as equal");
            weights.fill(1.0);
        }
        weights
    }

    /// Sets how clips that play one after another count towards their state's progress.
    fn chain(&mut self, picker: RecordId, order: &PickOrder, sources: Range<usize>) {
        if self.graph.sources[sources.clone()].iter().any(|source| source.clip.duration == 0.0) {
            self.report(Severity::Warning, picker, "one of its picker's clips is a single pose, which ends at once");
        }
        let sources = &mut self.graph.sources[sources];
        let seconds = |source: &Source| source.pass_length() / f64::from(source.speed).max(1e-3);
        let total: f64 = sources.iter().map(seconds).sum();
        for source in sources {
            source.recurs = true;
            if let PickOrder::Sequence { wraps } = order {
                source.recurs = *wraps;
                source.pass_share = seconds(source) / total;
            }
        }
    }
}
