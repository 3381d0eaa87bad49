//! From clocks to a pose.

use std::cell::RefCell;
use std::ops::Range;

use glam::Vec4;

use super::Animator;
use super::blending::aim::{AimPoses, add_aim};
use super::blending::inertia::Progress;
use super::clocks::{Clocks, PickerClock};
use super::modifying::run::{Role, Run};
use super::snapshot::{Fade, Playing, Snapshot};
use crate::animation::graph::{AimPlan, Graph, LayerPlan, MixMode, Node};

impl Animator {
    /// Works the pose out without a tick.
    pub(super) fn evaluate(&mut self) {
        self.evaluate_after(None);
    }

    /// As [`Self::evaluate`], and leaves the snapshot as it is. Parameters that were set since the last tick can change
    /// a layer's pose, but the next tick must go on from the pose that the last one left.
    pub(super) fn evaluate_in_place(&mut self) {
        let layers = self.state.layers.clone();
        self.evaluate();
        self.state.layers = layers;
    }

    /// Lays every layer over those before it, and places the joints. `tick` is the length of the tick that has just been
    /// played, if one has.
    pub(super) fn evaluate_after(&mut self, tick: Option<f32>) {
        self.evaluate_curves();
        let graph = &*self.graph;
        let layout = &graph.layout;
        let Snapshot { clocks, leaving, layers, values, modifying, .. } = &mut self.state;
        let run =
            Run { graph, state: modifying, values, curves: &self.curves, seconds: tick, joints: &mut self.joints };
        let run = RefCell::new(run);
        let modify = |modifier, role, pose: &mut [Vec4]| run.borrow_mut().in_tree(modifier, role, pose);
        let (old_state_pose, spare) = self.spare.split_at_mut(layout.rows);
        self.pose.copy_from_slice(&graph.rest);
        for ((layer, playing), is_muted) in graph.layers.iter().zip(layers).zip(&self.muted) {
            let current = Evaluator {
                graph,
                clocks,
                below: &self.pose,
                at_first_frame: false,
                at_centre: false,
                modify: &modify,
                role: Role::Current,
            };
            let fading_out = Evaluator { clocks: leaving, role: Role::Leaving, ..current };
            let inertia_tick = if layer.has_inertia { tick } else { None };
            if inertia_tick.is_some() {
                self.pose_before.copy_from_slice(&playing.visible);
            }
            current.state_pose(layer, playing.state, &mut playing.visible, spare);
            if let Some(fade) = playing.fade {
                let settings = &graph.transitions[fade.transition].settings;
                if settings.inertial && layer.has_inertia {
                    let progress = Progress { elapsed: fade.elapsed as f32, duration: settings.fade };
                    if let Some(seconds) = tick {
                        playing.inertia.measure(graph, progress, seconds, [&self.pose_before, &playing.visible], spare);
                    }
                    playing.inertia.apply(graph, progress, &mut playing.visible, spare);
                } else {
                    fading_out.cross_fade(layer, fade, playing, old_state_pose, spare);
                }
            }
            if let Some(seconds) = inertia_tick {
                playing.inertia.follow(graph, &mut self.pose_before, &playing.visible, seconds);
            }
            let weight = layer.weight.value(values).min(1.0);
            if weight != 0.0 && !is_muted {
                layer.lay_pose(graph, &mut self.pose, &playing.visible, weight);
            }
        }
        run.borrow_mut().after_layers(&mut self.pose);
    }
}

impl LayerPlan {
    /// Lays this layer's `own` pose over that of the layers before.
    #[inline]
    fn lay_pose(&self, graph: &Graph, pose: &mut [Vec4], own: &[Vec4], weight: f32) {
        let mask = self.mask.as_deref();
        if self.is_additive {
            graph.layout.add(pose, own, weight, mask);
        } else if weight == 1.0 && mask.is_none() {
            pose.copy_from_slice(own);
        } else {
            graph.layout.blend(pose, own, weight, mask);
        }
    }
}

/// Evaluates blend trees. Each method writes its result to `pose`, and uses `spare` as room for more poses.
#[derive(Clone, Copy)]
struct Evaluator<'a> {
    graph: &'a Graph,
    clocks: &'a Clocks,
    /// Samples every clip at its first frame, and not at its clock's time. That is the reference of an additive pose.
    at_first_frame: bool,
    /// Samples every blendspace at its origin and its first frame. That is the reference of an aim offset.
    at_centre: bool,
    /// The pose of the layers before.
    below: &'a [Vec4],
    /// Runs a modifier, by its number, on a pose.
    modify: &'a dyn Fn(usize, Role, &mut [Vec4]),
    role: Role,
}

impl Evaluator<'_> {
    /// Blends the pose that fades out into a layer's own. `room` is for that pose.
    fn cross_fade(self, layer: &LayerPlan, fade: Fade, playing: &mut Playing, room: &mut [Vec4], spare: &mut [Vec4]) {
        let old_pose: &[Vec4] = match fade.from {
            Some(from) => {
                self.state_pose(layer, from, room, spare);
                room
            }
            None => &playing.frozen,
        };
        let weight = self.graph.transitions[fade.transition].settings.weight_at(fade.elapsed);
        self.graph.layout.blend(&mut playing.visible, old_pose, 1.0 - weight, None);
    }

    /// A state with no tree shows the pose of the layers before.
    fn state_pose(self, layer: &LayerPlan, state: usize, pose: &mut [Vec4], spare: &mut [Vec4]) {
        let root = self.graph.states[state].root;
        if layer.is_additive {
            self.difference(root, pose, spare);
        } else if root.is_none() {
            pose.copy_from_slice(self.below);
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
            Node::Modify { input, modifier } => self.modified(*input, *modifier, pose, spare),
            Node::Mix { inputs, mode, .. } => self.mix(*inputs, mode, self.clocks.nodes[node].x, pose, spare),
            Node::Space { sources, .. } if sources.is_empty() => pose.copy_from_slice(&self.graph.rest),
            Node::Space { sources, .. } if self.at_centre => {
                let central = self.graph.sources[sources.clone()].iter().filter(|source| source.centre_weight > 0.0);
                self.graph.layout.sum(central.map(|source| source.clip.sample(0.0, source.centre_weight)), pose);
            }
            Node::Space { sources, .. } => self.blend_clips(sources.clone(), pose),
            Node::Pick(picker) => self.pick(*picker, pose),
        }
    }

    /// With no input, it changes the pose of the layers before.
    fn modified(self, input: Option<usize>, modifier: Option<usize>, pose: &mut [Vec4], spare: &mut [Vec4]) {
        match input {
            Some(_) => self.pose(input, pose, spare),
            None => pose.copy_from_slice(self.below),
        }
        // A reference pose is left as it is, or the change would cancel out.
        if let Some(modifier) = modifier
            && !self.at_first_frame
            && !self.at_centre
        {
            (self.modify)(modifier, self.role, pose);
        }
    }

    fn pick(self, picker: usize, pose: &mut [Vec4]) {
        let Graph { layout, pickers, sources, .. } = self.graph;
        let plan = &pickers[picker];
        let PickerClock { current, previous, faded, .. } = self.clocks.pickers[picker];
        let index = plan.sources.start + current;
        let clip = &sources[index].clip;
        if self.at_centre {
            layout.sum([clip.sample(0.0, 1.0)], pose);
        } else if previous == Some(current) && !self.at_first_frame {
            // A clip that follows itself fades in over its own last frame.
            let weight = plan.fading.weight_at(faded);
            let time = self.clocks.sources[index].time;
            layout.sum([clip.sample(time, weight), clip.sample(clip.duration, 1.0 - weight)], pose);
        } else {
            self.blend_clips(plan.sources.clone(), pose);
        }
    }

    /// Aims `pose` by the tree at `poses`.
    fn aim(self, plan: &AimPlan, poses: Option<usize>, weight: f32, pose: &mut [Vec4], spare: &mut [Vec4]) {
        // The reference of an additive pose is not aimed, or the aim would cancel out.
        if poses.is_none() || self.at_first_frame {
            return;
        }
        let layout = &self.graph.layout;
        let (aimed, spare) = spare.split_at_mut(layout.rows);
        self.pose(poses, aimed, spare);
        let (centre, spare) = spare.split_at_mut(layout.rows);
        match &plan.centre {
            Some(clip) => layout.sum([clip.sample(0.0, 1.0)], centre),
            None => Self { at_centre: true, ..self }.pose(poses, centre, spare),
        }
        add_aim(self.graph, pose, AimPoses { aimed, centre }, weight, plan.mask.as_deref(), spare);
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
        if base.is_none() && matches!(mode, MixMode::Aim(_)) {
            pose.copy_from_slice(self.below);
        } else {
            self.pose(base, pose, spare);
        }
        if weight == 0.0 {
            return;
        }
        let layout = &self.graph.layout;
        match mode {
            MixMode::Aim(plan) => self.aim(plan, other, weight, pose, spare),
            MixMode::Add => {
                let (other_pose, spare) = spare.split_at_mut(layout.rows);
                self.difference(other, other_pose, spare);
                layout.add(pose, other_pose, weight, None);
            }
            MixMode::Blend => {
                let (other_pose, spare) = spare.split_at_mut(layout.rows);
                self.pose(other, other_pose, spare);
                layout.blend(pose, other_pose, weight, None);
            }
            MixMode::Masked(mask) => {
                let (other_pose, spare) = spare.split_at_mut(layout.rows);
                self.pose(other, other_pose, spare);
                layout.blend(pose, other_pose, weight, mask.as_deref());
            }
        }
    }

    /// The weighted sum of a blendspace's clips.
    fn blend_clips(self, sources: Range<usize>, pose: &mut [Vec4]) {
        let all = self.graph.sources[sources.clone()].iter().zip(&self.clocks.sources[sources]);
        let samples = all.filter(|(_, clock)| clock.weight > 0.0).map(|(source, clock)| {
            let clip = &source.clip;
            if self.at_first_frame {
                return clip.reference(clock.weight);
            }
            clip.sample(source.clip_time(clock.time), clock.weight)
        });
        self.graph.layout.sum(samples, pose);
    }

    /// How a tree differs from its first frame.
    fn difference(self, node: Option<usize>, pose: &mut [Vec4], spare: &mut [Vec4]) {
        self.pose(node, pose, spare);
        let (reference, spare) = spare.split_at_mut(self.graph.layout.rows);
        Self { at_first_frame: true, ..self }.pose(node, reference, spare);
        self.graph.layout.subtract(pose, reference);
    }
}
