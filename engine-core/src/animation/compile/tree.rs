//! Compiles a state's blend tree.

use std::sync::Arc;

use super::modifiers::Shared;
use super::pickers::is_picker;
use super::timelines::Cues;
use super::{Compiler, MAX_DEPTH};
use crate::Severity;
use crate::animation::clips::baked::{BakedClip, RootJoint};
use crate::animation::components::{
    Additive, AimOffset, Axis, Blend, Blendspace, Clip, MaskedBlend, Sample, SpaceKind, Speed,
};
use crate::animation::graph::{AimPlan, AxisPlan, MixMode, Node, Source};
use crate::animation::space::Space;
use crate::assets::AssetRef;
use crate::document::{Record, RecordId};
use crate::model::Model;

/// A node that feeds several others is compiled once for each, which could multiply without end. Each record can make
/// one node and one clip; this many more are allowed.
const MAX_REPEATS: usize = 20_000;
/// Triangulating, and weighing polar samples, can take time in the square of their number.
const MAX_SAMPLES: usize = 1024;

/// What [`Blend`], [`Additive`], [`MaskedBlend`] and [`AimOffset`] have in common.
struct Mixer {
    base: RecordId,
    other: RecordId,
    weight: f32,
    parameter: RecordId,
    mode: MixMode,
}

impl Compiler<'_> {
    pub(super) fn tree(&mut self, state: usize, root: RecordId) {
        let first_node = self.graph.nodes.len();
        let first_source = self.graph.sources.len();
        let first_picker = self.graph.pickers.len();
        let first_modifier = self.graph.modifiers.len();
        let root = self.node(root, 0, &mut Vec::new());
        let plan = &mut self.graph.states[state];
        plan.root = root;
        plan.modifiers = first_modifier..self.graph.modifiers.len();
        plan.nodes = first_node..self.graph.nodes.len();
        plan.sources = first_source..self.graph.sources.len();
        plan.pickers = first_picker..self.graph.pickers.len();
    }

    /// Compiles a node after its inputs, and returns its index. `above` is the way to it from the root.
    fn node(&mut self, id: RecordId, branch: usize, above: &mut Vec<RecordId>) -> Option<usize> {
        let record = self.document.record(id)?;
        let compiled = self.graph.nodes.len() + self.graph.sources.len();
        if above.contains(&id) || above.len() > MAX_DEPTH || compiled > self.document.len() * 2 + MAX_REPEATS {
            self.report(Severity::Error, id, "its tree feeds into itself, or is too large");
            return None;
        }
        above.push(id);
        self.graph.depth = self.graph.depth.max(above.len() * 2);
        let node = if let Some(Mixer { base, other, weight, parameter, mode }) = self.mixer(id, record) {
            let base = self.node(base, branch, above);
            let other_branch = if matches!(mode, MixMode::Blend) { branch } else { self.graph.nodes.len() + 1 };
            let other = self.node(other, other_branch, above);
            Node::Mix { inputs: [base, other], weight: self.amount(id, weight, parameter), mode }
        } else if let Some(Speed { base, speed, parameter }) = record.component() {
            Node::Speed { input: self.node(base, branch, above), speed: self.amount(id, speed, parameter) }
        } else if let Some(shared) = Shared::of(record) {
            Node::Modify { input: self.node(shared.base, branch, above), modifier: self.modifier(id, record, &shared) }
        } else if is_picker(record)
            && let Some(picker) = self.picker(id, record, branch)
        {
            Node::Pick(picker)
        } else {
            self.space(id, record.component(), branch)
        };
        above.pop();
        self.graph.nodes.push(node);
        Some(self.graph.nodes.len() - 1)
    }

    fn mixer(&mut self, id: RecordId, record: &Record) -> Option<Mixer> {
        if let Some(Blend { base, other, weight, parameter }) = record.component() {
            return Some(Mixer { base, other, weight, parameter, mode: MixMode::Blend });
        }
        if let Some(Additive { base, other, weight, parameter }) = record.component() {
            return Some(Mixer { base, other, weight, parameter, mode: MixMode::Add });
        }
        if let Some(AimOffset { base, other, weight, parameter, centre, mask }) = record.component() {
            if self.document.record(other).is_none() {
                self.report(Severity::Warning, id, "its aim offset has no poses to aim by");
            }
            let centre = if centre.is_set() { self.baked(id, &centre) } else { None };
            let mode = MixMode::Aim(AimPlan { centre, mask: self.mask(id, &mask) });
            return Some(Mixer { base, other, weight, parameter, mode });
        }
        let MaskedBlend { base, other, weight, parameter, mask } = record.component()?;
        Some(Mixer { base, other, weight, parameter, mode: MixMode::Masked(self.mask(id, &mask)) })
    }

    /// Without `settings`, the record is a lone clip, and is its own only sample.
    fn space(&mut self, id: RecordId, settings: Option<Blendspace>, branch: usize) -> Node {
        let samples = if settings.is_some() { self.samples(id) } else { vec![(id, Sample::default())] };
        let settings = settings.unwrap_or_default();
        let first = self.graph.sources.len();
        let mut positions = Vec::new();
        for (sample_id, sample) in samples {
            if let Some(source) = self.source(sample_id, branch) {
                self.graph.sources.push(source);
                positions.push(sample.at);
            }
        }
        let space = Space::new(&settings, &positions);
        space.weigh(glam::Vec2::ZERO, |sample, weight| self.graph.sources[first + sample].centre_weight = weight);
        for duplicate in space.duplicates() {
            let sample_id = self.graph.sources[first + duplicate].id;
            self.report(Severity::Warning, sample_id, "two samples lie at one place, so they share its weight");
        }
        let x = self.axis(id, &settings.x);
        let y = match settings.kind {
            SpaceKind::Line => AxisPlan { parameter: None, smoothing: settings.y.smoothing },
            _ => self.axis(id, &settings.y),
        };
        if positions.len() > 1 && x.parameter.is_none() && y.parameter.is_none() {
            self.report(Severity::Warning, id, "no parameter moves this blendspace");
        }
        Node::Space { id, space, axes: [x, y], sources: first..self.graph.sources.len() }
    }

    fn samples(&mut self, space: RecordId) -> Vec<(RecordId, Sample)> {
        let mut samples = self.children(Some(space));
        if samples.len() > MAX_SAMPLES {
            let cause = format!("its blendspace has {} samples, over the limit of {MAX_SAMPLES}", samples.len());
            self.report(Severity::Error, space, cause);
            samples.truncate(MAX_SAMPLES);
        }
        samples
    }

    fn axis(&mut self, user: RecordId, axis: &Axis) -> AxisPlan {
        AxisPlan { parameter: self.parameter(user, axis.parameter), smoothing: axis.smoothing }
    }

    pub(super) fn source(&mut self, id: RecordId, branch: usize) -> Option<Source> {
        let settings: Clip = self.document.component(id)?;
        let clip = self.baked(id, &settings.clip)?;
        let loops = settings.loops && clip.duration > 1e-3;
        let Cues { events_of_loop, events, timing, curves } = self.cues_of(&settings.clip, clip.duration);
        let keeps_in_phase = loops && settings.synced && branch == 0;
        let speed = settings.speed.clamp(0.0, 1e6);
        Some(Source {
            id,
            clip,
            speed,
            loops,
            timing: keeps_in_phase.then_some(timing),
            branch,
            has_spans: events.iter().any(|event| event.duration > 0.0),
            events: if loops { events_of_loop } else { events },
            curves,
            centre_weight: 0.0,
            pass_share: 1.0,
            recurs: loops,
        })
    }

    /// Bakes a clip, unless this graph or the previous one has done so from the same model.
    fn baked(&mut self, user: RecordId, reference: &AssetRef) -> Option<Arc<BakedClip>> {
        if !reference.is_set() {
            self.report(Severity::Error, user, "no clip is chosen");
            return None;
        }
        if !self.graph.character.model.is_set() {
            self.report(Severity::Error, user, "the graph has no character to play its clip on");
            return None;
        }
        let owner = self.model(user, reference.id)?;
        let known = self.graph.baked.get(reference).or(self.previous.and_then(|old| old.baked.get(reference)));
        let baked = match known {
            Some((model, baked)) if Arc::ptr_eq(model, &owner) => baked.clone(),
            _ => Arc::new(self.bake(user, reference, &owner)?),
        };
        self.graph.baked.insert(reference.clone(), (owner, baked.clone()));
        Some(baked)
    }

    /// `owner` is the model whose file holds the clip.
    fn bake(&mut self, user: RecordId, reference: &AssetRef, owner: &Model) -> Option<BakedClip> {
        let name = reference.split_part().map_or("", |(_, name)| name);
        let Some(clip) = owner.clip(reference) else {
            self.report(Severity::Error, user, format!("the clip \"{name}\" is missing from its model"));
            return None;
        };
        let model = &self.graph.model;
        let character = &self.graph.character;
        let is_own = reference.id == character.model.id && self.skeleton.is_none();
        let ready = if is_own { Some(clip) } else { self.built_clips.get(reference) };
        let clip = match ready.cloned().map_or_else(|| super::borrowing::retargeted(clip, owner, model), Ok) {
            Ok(clip) => clip,
            Err(cause) => {
                self.report(Severity::Error, user, format!("the clip \"{name}\" {cause}"));
                return None;
            }
        };
        if clip.is_empty() && !model.nodes.is_empty() {
            self.report(Severity::Error, user, format!("the clip \"{name}\" moves none of the character's joints"));
            return None;
        }
        let root_node = model.nodes.iter().position(|node| node.name == character.root_joint.0);
        let root = root_node.map(|node| RootJoint { node, turns: character.root_turns });
        Some(BakedClip::new(&clip, model, &self.graph.layout, root))
    }
}
