//! The hero's animation graph.

use authoring::order;
use engine_core::animation::{self, components::*};
use engine_core::assets::{AssetId, AssetRef};
use engine_core::document::{Component, Document, Record, RecordId};
use glam::{Vec2, vec2};

use crate::hero::GAITS;

pub const MODEL: &str = "characters/hero.glb";
pub const GRAPH: &str = "characters/hero.anim.ron";

fn id(name: &str) -> RecordId {
    RecordId(crate::id_of(&format!("{GRAPH}/{name}")))
}

fn with<T: Component>(component: T) -> Record {
    Record::default().with_component(&component)
}

pub fn graph(model: AssetId) -> Document {
    let (mut document, mut keys) = (Document::new(animation::format()), order::sequence("V", 60).into_iter());
    document.asset_paths.insert(model, MODEL.to_owned());
    let mut add = |name: &str, parent: Option<&str>, record: Record| {
        let is_named =
            record.has::<State>() || record.has::<Layer>() || record.has::<Parameter>() || record.has::<Character>();
        document.replace(
            id(name),
            Some(
                record
                    .with_name(if is_named { name } else { "" })
                    .with_place(parent.map(id), &keys.next().unwrap_or_default()),
            ),
        );
    };
    let clip = |name: &str| Clip { clip: AssetRef::part_of(model, "clip", name), ..Clip::default() };
    let state = |motion: Option<&str>, at: Vec2| {
        with(State { motion: motion.map(id).unwrap_or_default(), ..State::default() }).with_component(&Place { at })
    };
    let cue = |name: &str, time: f32| Cue { name: name.to_owned(), time };

    add(
        "Character",
        None,
        with(Character { model: model.into(), root_joint: Joint("root".into()), root_turns: false }),
    );
    ["forward", "right"].into_iter().for_each(|name| add(name, None, with(Parameter::default())));
    [("jump", 0.0), ("wave", 0.0)]
        .into_iter()
        .for_each(|(name, buffer)| add(name, None, with(Parameter { kind: ParameterKind::Trigger { buffer } })));
    let upper = Layer { mask: Mask(vec![JointWeight { joint: "chest".into(), weight: 1.0 }]), ..Layer::default() };
    for (name, layer, rest, action, trigger) in
        [("Base", Layer::default(), "Locomotion", "Jump", "jump"), ("Upper body", upper, "Free", "Wave", "wave")]
    {
        add(name, None, with(layer).with_component(&Machine { entry: id(rest), ..Machine::default() }));
        add(rest, Some(name), state((name == "Base").then_some("space"), Vec2::ZERO));
        add(action, Some(name), state(Some(&format!("{action} clip")), vec2(280.0, 0.0)));
        add(&format!("{action} clip"), Some(action), with(Clip { loops: false, ..clip(action) }));
        let conditions = Conditions(vec![Condition { parameter: id(trigger), ..Condition::default() }]);
        add(
            &format!("to {action}"),
            Some(name),
            with(Transition { from: id(rest), to: id(action), conditions, fade: 0.12, ..Transition::default() }),
        );
        add(
            &format!("from {action}"),
            Some(name),
            with(Transition { from: id(action), to: id(rest), exit_time: Some(0.85), ..Transition::default() }),
        );
    }
    add(
        "Jump cues",
        None,
        with(Timeline {
            clip: clip("Jump").clip,
            events: vec![cue("take off", 0.0), cue("land", 0.65)],
            markers: Vec::new(),
        }),
    );
    let axis = |name: &str, min, max| Axis { parameter: id(name), min, max, smoothing: 0.08, ..Axis::default() };
    add(
        "space",
        Some("Locomotion"),
        with(Blendspace { kind: SpaceKind::Polar, x: axis("right", -3.0, 3.0), y: axis("forward", -2.0, 4.0) }),
    );
    add("Idle sample", Some("space"), with(Clip { synced: false, ..clip("Idle") }).with_component(&Sample::default()));
    for (name, velocity, duration, _) in GAITS {
        add(
            &format!("{name} sample"),
            Some("space"),
            with(clip(name)).with_component(&Sample { at: vec2(0.0 - velocity.x, velocity.z) }),
        );
        let (events, markers) = (
            vec![cue("footstep", 0.0), cue("footstep", duration / 2.0)],
            vec![cue("left", 0.0), cue("right", duration / 2.0)],
        );
        add(&format!("{name} cues"), None, with(Timeline { clip: clip(name).clip, events, markers }));
    }
    document
}
