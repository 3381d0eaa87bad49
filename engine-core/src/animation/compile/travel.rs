//! Finds loops that travel in the pose, so that the character snaps back after each pass.

use std::sync::Arc;

use glam::Vec3;

use super::Compiler;
use crate::animation::carriers::Carriers;
use crate::animation::components::{Character, Clip};
use crate::animation::graph::{Graph, Source};
use crate::model::Model;
use crate::text::listed;
use crate::{Bounds, Diagnostic, Severity};

/// A body that drifts by less than this share of its size in a pass only fails to close its loop.
const MIN_TRAVEL: f32 = 0.15;

impl Graph {
    /// The warning that some of its loops travel in the pose, with the root joint that would take that out.
    #[doc(hidden)]
    pub fn travel_fault(&self) -> Option<(&Diagnostic, &str)> {
        self.travel_fault.as_ref().map(|(problem, joint)| (problem, joint.as_str()))
    }

    /// The clips that come round again and move the whole body. Only the first layer gives root motion.
    fn base_loops(&self) -> Vec<&Source> {
        if self.layers.first().is_none_or(|layer| layer.is_additive || layer.mask.is_some()) {
            return Vec::new();
        }
        let end = self.layers.get(1).map_or(self.states.len(), |layer| layer.machine);
        let sources = self.states[..end].iter().flat_map(|state| &self.sources[state.sources.clone()]);
        sources
            .filter(|source| (source.loops || source.recurs) && source.branch == 0 && !source.clip.is_additive)
            .collect()
    }
}

impl Compiler<'_> {
    pub(super) fn check_travel(&mut self) {
        let model = self.graph.model.clone();
        let least = size_of_rest_pose(&model) * MIN_TRAVEL;
        let mut suspects = Vec::new();
        for source in self.graph.base_loops() {
            if source.clip.drifts.iter().any(|drift| drift.length() > least) {
                suspects.push((source.id, Arc::clone(&source.clip)));
            }
        }
        // Recognising the rig takes longer than all the rest.
        if suspects.is_empty() {
            return;
        }
        let Some(Carriers { root, body }) = Carriers::of(&self.rig()) else { return };
        let joints = branch_of(&model, body);
        let mut names = Vec::new();
        let mut carrier = root.unwrap_or(body);
        for (id, clip) in suspects {
            let travel = clip.drifts[body];
            let goes_along = |node: usize| clip.drifts[node].dot(travel) > travel.length_squared() / 2.0;
            // In a fall or a lunge, a foot stays behind.
            if travel.length() <= least || !joints.iter().copied().all(goes_along) {
                continue;
            }
            if !goes_along(carrier) {
                carrier = body;
            }
            let reference = self.document.component::<Clip>(id).unwrap_or_default().clip;
            names.push(format!("\"{}\"", reference.split_part().map_or("", |(_, name)| name)));
        }
        names.sort();
        names.dedup();
        if !names.is_empty() {
            self.report_travel(&names, &model.nodes[carrier].name);
        }
    }

    fn report_travel(&mut self, clips: &[String], joint: &str) {
        let loops = listed(clips);
        let cause = format!("it travels in {loops} and snaps back after each pass; take root motion from \"{joint}\"");
        let (id, _) = self.children::<Character>(None).into_iter().next().unwrap_or_default();
        self.report(Severity::Warning, id, cause);
        self.graph.travel_fault = self.graph.problems.last().map(|problem| (problem.clone(), joint.to_owned()));
    }
}

/// The longest side of the box around its nodes.
fn size_of_rest_pose(model: &Model) -> f32 {
    let placed = model.model_from_nodes(&model.rest_pose());
    let bounds: Bounds = placed.iter().map(|node| Vec3::from(node.translation)).collect();
    bounds.size().max_element()
}

/// `top` and all the nodes below it.
fn branch_of(model: &Model, top: usize) -> Vec<usize> {
    let mut is_inside = vec![false; model.nodes.len()];
    for &node in &model.node_order {
        is_inside[node] = node == top || model.nodes[node].parent.is_some_and(|parent| is_inside[parent]);
    }
    (0..model.nodes.len()).filter(|node| is_inside[*node]).collect()
}
