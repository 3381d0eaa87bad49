//! From clocks to a pose.

use std::ops::Range;

use glam::Vec4;

use super::Animator;
use super::clocks::Clocks;
use super::snapshot::Snapshot;
use crate::animation::graph::{Graph, LayerPlan, MixMode, Node};

impl Animator {
    /// Lays every layer over those before it, and places the joints.
    pub(super) fn evaluate(&mut self) {
        let graph = &*self.graph;
        let layout = &graph.layout;
        let Snapshot { clocks, leaving, layers, values, .. } = &mut self.state;
        let current = Evaluator { graph, clocks, at_first_frame: false };
        let fading_out = Evaluator { clocks: leaving, ..current };
        let (old_state_pose, spare) = self.spare.split_at_mut(layout.rows);
        self.pose.copy_from_slice(&graph.rest);
        for (layer, playing) in graph.layers.iter().zip(layers) {
            current.state_pose(layer, playing.state, &self.pose, &mut playing.visible, spare);
            if let Some(fade) = playing.fade {
                let old_pose: &[Vec4] = match fade.from {
                    Some(from) => {
                        fading_out.state_pose(layer, from, &self.pose, old_state_pose, spare);
                        old_state_pose
                    }
                    None => &playing.frozen,
                };
                let weight = graph.transitions[fade.transition].settings.weight_at(fade.elapsed);
                layout.blend(&mut playing.visible, old_pose, 1.0 - weight, None);
            }
            let weight = layer.weight.value(values).min(1.0);
            if weight == 0.0 {
                continue;
            }
            let mask = layer.mask.as_deref();
            if layer.is_additive {
                layout.add(&mut self.pose, &playing.visible, weight, mask);
            } else if weight == 1.0 && mask.is_none() {
                self.pose.copy_from_slice(&playing.visible);
            } else {
                layout.blend(&mut self.pose, &playing.visible, weight, mask);
            }
        }
        layout.to_model_space(&self.pose, &graph.model, &mut self.joints);
    }
}

/// Evaluates blend trees. Each method writes its result to `pose`, and uses `spare` as room for more poses.
#[derive(Clone, Copy)]
struct Evaluator<'a> {
    graph: &'a Graph,
    clocks: &'a Clocks,
    /// Samples every clip at its first frame, and not at its clock's time. That is the reference of an additive pose.
    at_first_frame: bool,
}

impl Evaluator<'_> {
    /// A state with no tree shows `below`, the pose of the layers before.
    fn state_pose(self, layer: &LayerPlan, state: usize, below: &[Vec4], pose: &mut [Vec4], spare: &mut [Vec4]) {
        let root = self.graph.states[state].root;
        if layer.is_additive {
            self.difference(root, pose, spare);
        } else if root.is_none() {
            pose.copy_from_slice(below);
        } else {
            self.pose(root, pose, spare);
        }
    }

    /// A missing node, or one with no clips, gives the rest pose.
    fn pose(self, node: Option<usize>, pose: &mut [Vec4], spare: &mut [Vec4]) {
        let Some(node) = node else {
            pose.copy_from_slice(&self.graph.rest);
            return;
        };
        match &self.graph.nodes[node] {
            Node::Speed { input, .. } => self.pose(*input, pose, spare),
            Node::Mix { inputs, mode, .. } => self.mix(*inputs, mode, self.clocks.nodes[node].x, pose, spare),
            Node::Space { sources, .. } if sources.is_empty() => pose.copy_from_slice(&self.graph.rest),
            Node::Space { sources, .. } => self.blend_clips(sources.clone(), pose),
        }
    }

    fn mix(
        self,
        [base, other]: [Option<usize>; 2],
        mode: &MixMode,
        weight: f32,
        pose: &mut [Vec4],
        spare: &mut [Vec4],
    ) {
        if weight == 1.0 && matches!(mode, MixMode::Blend) {
            self.pose(other, pose, spare);
            return;
        }
        self.pose(base, pose, spare);
        if weight == 0.0 {
            return;
        }
        let layout = &self.graph.layout;
        let (other_pose, spare) = spare.split_at_mut(layout.rows);
        match mode {
            MixMode::Add => {
                self.difference(other, other_pose, spare);
                layout.add(pose, other_pose, weight, None);
            }
            MixMode::Blend => {
                self.pose(other, other_pose, spare);
                layout.blend(pose, other_pose, weight, None);
            }
            MixMode::Masked(mask) => {
                self.pose(other, other_pose, spare);
                layout.blend(pose, other_pose, weight, mask.as_deref());
            }
        }
    }

    /// The weighted sum of a blendspace's clips.
    fn blend_clips(self, sources: Range<usize>, pose: &mut [Vec4]) {
        let Graph { layout, rest, .. } = self.graph;
        let all = self.graph.sources[sources.clone()].iter().zip(&self.clocks.sources[sources]);
        pose.fill(Vec4::ZERO);
        for (source, clock) in all.filter(|(_, clock)| clock.weight > 0.0) {
            let clip = &source.clip;
            if !self.at_first_frame {
                let time = if source.loops { clock.time.rem_euclid(clip.duration) } else { clock.time };
                clip.accumulate(layout, time, clock.weight, pose);
            } else if clip.duration == 0.0 {
                // A single pose never differs from its first frame, so its reference is the rest pose.
                layout.accumulate(pose, [rest; 2], 0.0, clock.weight);
            } else {
                clip.accumulate(layout, 0.0, clock.weight, pose);
            }
        }
        layout.normalize(pose);
    }

    /// How a tree differs from its first frame.
    fn difference(self, node: Option<usize>, pose: &mut [Vec4], spare: &mut [Vec4]) {
        self.pose(node, pose, spare);
        let (reference, spare) = spare.split_at_mut(self.graph.layout.rows);
        Self { at_first_frame: true, ..self }.pose(node, reference, spare);
        self.graph.layout.subtract(pose, reference);
    }
}
