//! The hero's animation graph.

use authoring::order;
use engine_core::animation::{self, components::*};
use engine_core::assets::{AssetId, AssetRef};
use engine_core::document::{Component, Document, Record, RecordId};
use glam::{Vec2, vec2};

use crate::hero::{GAITS, Gait};

pub const MODEL: &str = "characters/hero.glb";
pub const GRAPH: &str = "characters/hero.anim.ron";

fn id(name: &str) -> RecordId {
    RecordId(crate::id_of(&format!("{GRAPH}/{name}")))
}

fn with<T: Component>(component: T) -> Record {
    Record::default().with_component(&component)
}

fn cue(name: &str, time: f32) -> Cue {
    Cue { name: name.to_owned(), time }
}

fn state(motion: Option<&str>, at: Vec2) -> Record {
    with(State { motion: motion.map(id).unwrap_or_default(), ..State::default() }).with_component(&Place { at })
}

/// Puts the graph together. Records refer to each other by the names that their ids come from.
struct GraphBuilder {
    model: AssetId,
    document: Document,
    /// Unused sort keys, so that siblings keep the order in which they were added.
    keys: std::vec::IntoIter<String>,
}

impl GraphBuilder {
    fn add(&mut self, name: &str, parent: Option<&str>, record: Record) {
        let is_named = record.has::<State>() || (parent.is_none() && !record.has::<Timeline>());
        let shown_name = if is_named { name } else { "" };
        let key = self.keys.next().unwrap_or_default();
        self.document.replace(id(name), Some(record.with_name(shown_name).with_place(parent.map(id), &key)));
    }

    fn clip(&self, name: &str) -> Clip {
        Clip { clip: AssetRef::part_of(self.model, "clip", name), ..Clip::default() }
    }

    fn parameters(&mut self) {
        for name in ["forward", "right"] {
            self.add(name, None, with(Parameter::default()));
        }
        for name in ["jump", "wave"] {
            self.add(name, None, with(Parameter { kind: ParameterKind::Trigger { buffer: 0.0 } }));
        }
    }

    /// Adds a layer and its entry state, which plays `motion`.
    fn layer(&mut self, name: &str, layer: Layer, entry: &str, motion: Option<&str>) {
        self.add(name, None, with(layer).with_component(&Machine { entry: id(entry), ..Machine::default() }));
        self.add(entry, Some(name), state(motion, Vec2::ZERO));
    }

    /// Adds a state that `trigger` leads to from `rest`. It plays the clip `action` once, and goes back.
    fn action(&mut self, layer: &str, rest: &str, action: &str, trigger: &str) {
        let clip_name = format!("{action} clip");
        self.add(action, Some(layer), state(Some(&clip_name), vec2(280.0, 0.0)));
        self.add(&clip_name, Some(action), with(Clip { loops: false, ..self.clip(action) }));
        let conditions = Conditions(vec![Condition { parameter: id(trigger), ..Condition::default() }]);
        let start = Transition { from: id(rest), to: id(action), conditions, fade: 0.12, ..Transition::default() };
        self.add(&format!("to {action}"), Some(layer), with(start));
        let finish = Transition { from: id(action), to: id(rest), exit_time: Some(0.85), ..Transition::default() };
        self.add(&format!("from {action}"), Some(layer), with(finish));
    }

    fn timeline(&mut self, clip: &str, events: Vec<Cue>, markers: Vec<Cue>) {
        let events = events.into_iter().map(EventCue::from).collect();
        let timeline = Timeline { clip: self.clip(clip).clip, events, markers, curves: Vec::new() };
        self.add(&format!("{clip} cues"), None, with(timeline));
    }

    /// Blends idling and the gaits by the hero's velocity.
    fn blendspace(&mut self) {
        let axis = |name: &str, min, max| Axis { parameter: id(name), min, max, smoothing: 0.08, ..Axis::default() };
        let space = Blendspace { kind: SpaceKind::Polar, x: axis("right", -3.0, 3.0), y: axis("forward", -2.0, 4.0) };
        self.add("space", Some("Locomotion"), with(space));
        let idle = Clip { synced: false, ..self.clip("Idle") };
        self.add("Idle sample", Some("space"), with(idle).with_component(&Sample::default()));
        for Gait { name, velocity, duration, .. } in GAITS {
            // His right is −X. Negating would write a zero as −0.
            let sample = Sample { at: vec2(0.0 - velocity.x, velocity.z) };
            self.add(&format!("{name} sample"), Some("space"), with(self.clip(name)).with_component(&sample));
            let events = vec![cue("footstep", 0.0), cue("footstep", duration / 2.0)];
            let markers = vec![cue("left", 0.0), cue("right", duration / 2.0)];
            self.timeline(name, events, markers);
        }
    }
}

pub fn graph(model: AssetId) -> Document {
    let mut graph = GraphBuilder {
        model,
        document: Document::new(animation::format()),
        keys: order::sequence("V", 60).into_iter(),
    };
    graph.document.asset_paths.insert(model, MODEL.to_owned());
    let character = Character { model: model.into(), root_joint: Joint("root".into()), root_turns: false };
    graph.add("Character", None, with(character));
    graph.parameters();

    graph.layer("Base", Layer::default(), "Locomotion", Some("space"));
    graph.action("Base", "Locomotion", "Jump", "jump");

    let mask = Mask(vec![JointWeight { joint: "chest".into(), weight: 1.0 }]);
    graph.layer("Upper body", Layer { mask, ..Layer::default() }, "Free", None);
    graph.action("Upper body", "Free", "Wave", "wave");

    graph.timeline("Jump", vec![cue("take off", 0.0), cue("land", 0.65)], Vec::new());
    graph.blendspace();
    graph.add("Feet", None, with(GroundFeet::default()));
    graph.document
}
