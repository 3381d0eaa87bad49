//! Compiles a state's blend tree.

use std::sync::Arc;

use super::{Compiler, DEEPEST};
use crate::Severity;
use crate::animation::clips::baked::Baked;
use crate::animation::clips::timing::Timing;
use crate::animation::components::{Additive, Blend, Blendspace, Clip, MaskedBlend, Sample, SpaceKind, Speed};
use crate::animation::graph::{Node, Source, Way};
use crate::animation::space::Space;
use crate::assets::AssetRef;
use crate::document::RecordId;

/// A node that feeds several others is compiled for each, which could multiply without end. This many nodes and clips
/// may be compiled beyond the one of each that every record can make.
const MAX_REPEATS: usize = 20_000;
/// Triangulating, and weighing polar samples, can take a time that goes by the square of their number.
const MAX_SAMPLES: usize = 1024;

/// A clip's timeline, shared by all the nodes that play the clip.
#[derive(Clone)]
pub struct Cues {
    events: Arc<[(f64, usize)]>,
    timing: Arc<Timing>,
}

impl Compiler<'_> {
    pub fn tree(&mut self, state: usize, root: RecordId) {
        let (nodes, sources) = (self.graph.nodes.len(), self.graph.sources.len());
        let root = self.node(root, 0, &mut Vec::new());
        let plan = &mut self.graph.states[state];
        (plan.root, plan.nodes, plan.sources) =
            (root, nodes..self.graph.nodes.len(), sources..self.graph.sources.len());
    }

    fn node(&mut self, id: RecordId, branch: usize, above: &mut Vec<RecordId>) -> Option<usize> {
        let record = self.document.record(id)?;
        let compiled = self.graph.nodes.len() + self.graph.sources.len();
        if above.contains(&id) || above.len() > DEEPEST || compiled > self.document.len() * 2 + MAX_REPEATS {
            self.report(Severity::Error, id, "its tree feeds into itself, or is too large");
            return None;
        }
        above.push(id);
        self.graph.depth = self.graph.depth.max(above.len() * 2);
        let mixed = None
            .or_else(|| record.component().map(|it: Blend| (it.base, it.other, it.weight, it.parameter, Way::Blend)))
            .or_else(|| record.component().map(|it: Additive| (it.base, it.other, it.weight, it.parameter, Way::Add)))
            .or_else(|| {
                record.component().map(|it: MaskedBlend| {
                    (it.base, it.other, it.weight, it.parameter, Way::Masked(self.mask(id, &it.mask)))
                })
            });
        let node = if let Some((base, other, weight, parameter, way)) = mixed {
            let base = self.node(base, branch, above);
            let overlay = if matches!(way, Way::Blend) { branch } else { self.graph.nodes.len() + 1 };
            Node::Mix {
                inputs: [base, self.node(other, overlay, above)],
                weight: self.amount(id, weight, parameter),
                way,
            }
        } else if let Some(Speed { base, speed, parameter }) = record.component() {
            Node::Speed { input: self.node(base, branch, above), speed: self.amount(id, speed, parameter) }
        } else {
            self.space(id, record.component(), branch)
        };
        above.pop();
        self.graph.nodes.push(node);
        Some(self.graph.nodes.len() - 1)
    }

    fn space(&mut self, id: RecordId, settings: Option<Blendspace>, branch: usize) -> Node {
        let mut samples = if settings.is_some() { self.children(Some(id)) } else { vec![(id, Sample::default())] };
        if samples.len() > MAX_SAMPLES {
            let cause = format!("its blendspace has {} samples, over the limit of {MAX_SAMPLES}", samples.len());
            self.report(Severity::Error, id, cause);
            samples.truncate(MAX_SAMPLES);
        }
        let (first, settings) = (self.graph.sources.len(), settings.unwrap_or_default());
        let places: Vec<_> =
            samples.into_iter().filter_map(|(id, sample)| self.source(id, branch).map(|()| sample.at)).collect();
        let space = Space::new(&settings, &places);
        for twin in space.duplicates() {
            self.report(
                Severity::Warning,
                self.graph.sources[first + twin].id,
                "two samples lie at one place, so they share its weight",
            );
        }
        let upward = if settings.kind == SpaceKind::Line { RecordId::default() } else { settings.y.parameter };
        let axes = [(settings.x.parameter, settings.x.smoothing), (upward, settings.y.smoothing)]
            .map(|(parameter, smoothing)| (self.parameter(id, parameter), smoothing));
        if places.len() > 1 && axes.iter().all(|(parameter, _)| parameter.is_none()) {
            self.report(Severity::Warning, id, "no parameter moves this blendspace");
        }
        Node::Space { id, space, axes, sources: first..self.graph.sources.len() }
    }

    fn source(&mut self, id: RecordId, branch: usize) -> Option<()> {
        let settings: Clip = self.document.component(id)?;
        let clip = self.baked(id, &settings.clip)?;
        let loops = settings.loops && clip.duration > 1e-3;
        let Cues { events, timing } = self.cues_of(&settings.clip, clip.duration);
        let timing = (loops && settings.synced && branch == 0).then_some(timing);
        self.graph.sources.push(Source {
            id,
            clip,
            speed: settings.speed.clamp(0.0, 1e6),
            loops,
            timing,
            branch,
            events,
        });
        Some(())
    }

    fn cues_of(&mut self, clip: &AssetRef, duration: f64) -> Cues {
        if let Some(known) = self.cues.get(clip) {
            return known.clone();
        }
        let timeline = self.timelines.remove(clip).unwrap_or_default();
        let mut events = Vec::new();
        for cue in timeline.events {
            let number = self.event_numbers.entry(cue.name).or_insert_with_key(|name| {
                self.graph.event_names.push(name.clone());
                self.graph.event_names.len() - 1
            });
            events.push((f64::from(cue.time).max(0.0).min(duration), *number));
        }
        let cues = Cues { events: events.into(), timing: Timing::new(&timeline.markers, duration).into() };
        self.cues.insert(clip.clone(), cues.clone());
        cues
    }

    fn baked(&mut self, user: RecordId, reference: &AssetRef) -> Option<Arc<Baked>> {
        if !reference.is_set() || !self.graph.character.model.is_set() {
            self.report(
                Severity::Error,
                user,
                if reference.is_set() { "the graph has no character to play its clip on" } else { "no clip is chosen" },
            );
            return None;
        }
        let source = self.model(user, reference.id)?;
        let known = self.graph.baked.get(reference).or(self.previous.and_then(|old| old.baked.get(reference)));
        let baked = match known.filter(|(model, _)| Arc::ptr_eq(model, &source)) {
            Some((_, baked)) => baked.clone(),
            None => {
                let (model, character) = (&self.graph.model, &self.graph.character);
                let name = reference.split_part().map_or("", |(_, name)| name);
                let Some(clip) = source.clip(reference) else {
                    self.report(Severity::Error, user, format!("the clip \"{name}\" is missing from its model"));
                    return None;
                };
                let clip =
                    if reference.id == character.model.id { clip.clone() } else { clip.retargeted(&source, model) };
                if clip.is_empty() && !model.nodes.is_empty() {
                    self.report(
                        Severity::Error,
                        user,
                        format!("the clip \"{name}\" moves none of the character's joints"),
                    );
                    return None;
                }
                let root = model
                    .nodes
                    .iter()
                    .position(|node| node.name == character.root_joint.0)
                    .map(|root| (root, character.root_turns));
                Arc::new(Baked::new(&clip, model, &self.graph.layout, root))
            }
        };
        self.graph.baked.insert(reference.clone(), (source, baked.clone()));
        Some(baked)
    }
}
