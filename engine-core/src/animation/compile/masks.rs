//! Turns masks into a weight for each joint.

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::Compiler;
use crate::Severity;
use crate::animation::components::Mask;
use crate::document::RecordId;
use crate::model::Model;

impl Compiler<'_> {
    pub(super) fn check_joint(&mut self, user: RecordId, name: &str) {
        let nodes = &self.graph.model.nodes;
        if !nodes.is_empty() && nodes.iter().all(|node| node.name != name) {
            self.report(Severity::Error, user, format!("the model has no joint named \"{name}\""));
        }
    }

    /// `None` for a mask with no entries, which holds nothing back.
    pub(super) fn mask(&mut self, user: RecordId, mask: &Mask) -> Option<Vec<Vec4>> {
        if mask.0.is_empty() {
            return None;
        }
        for entry in &mask.0 {
            self.check_joint(user, &entry.joint);
        }
        Some(self.graph.layout.mask(&mask.weights(&self.graph.model)))
    }
}

impl Mask {
    /// The weight of each of the model's nodes.
    #[doc(hidden)]
    pub fn weights(&self, model: &Model) -> Vec<f32> {
        let mut weights = vec![f32::from(self.0.is_empty()); model.nodes.len()];
        // Reversed, so that the first entry for a joint counts.
        let entries: FxHashMap<&str, f32> =
            self.0.iter().rev().map(|entry| (entry.joint.as_str(), entry.weight)).collect();
        for &index in &model.node_order {
            let node = &model.nodes[index];
            let inherited = weights[node.parent.unwrap_or(index)];
            weights[index] = entries.get(node.name.as_str()).map_or(inherited, |weight| weight.clamp(0.0, 1.0));
        }
        weights
    }
}
