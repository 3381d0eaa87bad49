//! The kinds of node that a tree can hold, and making one that works at once.

use authoring::{EditError, Transaction};
use engine_core::animation::Graph;
use engine_core::animation::components::*;
use engine_core::document::{Component, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::model::rig::Rig;
use glam::{Vec2, Vec3, vec2};
use shell::icons;

use super::wires::{inputs, set_input};
use super::{Holder, Made, add, add_node, free_place, with};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Clip,
    Space(SpaceKind),
    RandomPicker,
    SequencePicker,
    Blend,
    Additive,
    MaskedBlend,
    AimOffset,
    Speed,
    TwoBoneIk,
    GroundFeet,
    LookAt,
    Springs,
}

impl NodeKind {
    pub const ALL: [Self; 15] = [
        Self::Clip,
        Self::Space(SpaceKind::Line),
        Self::Space(SpaceKind::Triangulated),
        Self::Space(SpaceKind::Polar),
        Self::RandomPicker,
        Self::SequencePicker,
        Self::Blend,
        Self::Additive,
        Self::MaskedBlend,
        Self::AimOffset,
        Self::Speed,
        Self::TwoBoneIk,
        Self::GroundFeet,
        Self::LookAt,
        Self::Springs,
    ];

    /// Its component, label and icon, and what it is for.
    fn about(self) -> [&'static str; 4] {
        match self {
            Self::Clip => [Clip::NAME, "Clip", icons::FILM_STRIP, "Plays one clip"],
            Self::Space(SpaceKind::Line) => [Blendspace::NAME, "1D blendspace", icons::LINE_SEGMENT, "Walk to run"],
            Self::Space(SpaceKind::Triangulated) => [Blendspace::NAME, "2D blendspace", icons::POLYGON, "By two axes"],
            Self::Space(SpaceKind::Polar) => [Blendspace::NAME, "Directional blendspace", icons::COMPASS, "Strafing"],
            Self::RandomPicker => [RandomPicker::NAME, "Random picker", icons::SHUFFLE, "Varied idles and hits"],
            Self::SequencePicker => [SequencePicker::NAME, "Sequence picker", icons::LIST_NUMBERS, "Clips in order"],
            Self::Blend => [Blend::NAME, "Blend", icons::INTERSECT, "From one pose to another"],
            Self::Additive => [Additive::NAME, "Additive", icons::PLUS_CIRCLE, "Breathing, recoil"],
            Self::MaskedBlend => [MaskedBlend::NAME, "Masked blend", icons::PERSON, "On some joints"],
            Self::AimOffset => [AimOffset::NAME, "Aim offset", icons::CROSSHAIR, "Aims by poses"],
            Self::Speed => [Speed::NAME, "Speed", icons::GAUGE, "Faster or slower"],
            Self::TwoBoneIk => [TwoBoneIk::NAME, "Two-bone IK", icons::HAND_GRABBING, "A hand or foot reaches"],
            Self::GroundFeet => [GroundFeet::NAME, "Feet on ground", icons::FOOTPRINTS, "Foot IK for slopes"],
            Self::LookAt => [LookAt::NAME, "Look at", icons::EYE, "Turns the head"],
            Self::Springs => [Springs::NAME, "Springs", icons::WIND, "Tails and hair"],
        }
    }

    pub fn component(self) -> &'static str {
        self.about()[0]
    }

    pub fn label(self) -> &'static str {
        self.about()[1]
    }

    pub fn icon(self) -> &'static str {
        self.about()[2]
    }

    pub fn purpose(self) -> &'static str {
        self.about()[3]
    }

    /// A sample and a choice count as clips.
    pub fn of(record: &Record) -> Option<Self> {
        let space = record.component::<Blendspace>().map(|space| Self::Space(space.kind));
        space.or_else(|| Self::ALL.into_iter().find(|kind| record.get(kind.component()).is_some()))
    }

    /// Whether it can also act on the whole character.
    pub fn is_modifier(self) -> bool {
        matches!(self, Self::TwoBoneIk | Self::GroundFeet | Self::LookAt | Self::Springs)
    }

    /// Whether it is of no use without a pose to start from.
    pub fn changes_a_pose(self) -> bool {
        self.is_modifier() || matches!(self, Self::AimOffset | Self::Speed)
    }

    /// What it is, if it has clips inside it.
    pub fn holder(self) -> Option<Holder> {
        match self {
            Self::Space(_) => Some(Holder::Blendspace),
            Self::RandomPicker | Self::SequencePicker => Some(Holder::Picker),
            _ => None,
        }
    }

    /// A new node's record. The parameters that it cannot do without are added.
    pub fn record(self, tx: &mut Transaction, graph: &Graph) -> Result<Record, EditError> {
        Ok(match self {
            Self::Clip => with(&Clip::default()),
            Self::Space(kind) => blendspace(tx, kind)?,
            Self::RandomPicker => with(&RandomPicker::default()),
            Self::SequencePicker => with(&SequencePicker::default()),
            Self::Blend => with(&Blend::default()),
            Self::Additive => with(&Additive::default()),
            Self::MaskedBlend => with(&MaskedBlend::default()),
            Self::AimOffset => with(&AimOffset::default()),
            Self::Speed => with(&Speed::default()),
            Self::TwoBoneIk => {
                let settings = TwoBoneIk { limb: first_limb(graph), ..TwoBoneIk::default() };
                with(&TwoBoneIk { target: new_target(tx, graph, &with(&settings), "reach")?, ..settings })
            }
            Self::GroundFeet => with(&GroundFeet::default()),
            Self::LookAt => {
                let settings = LookAt::default();
                with(&LookAt { target: new_target(tx, graph, &with(&settings), "look")?, ..settings })
            }
            Self::Springs => with(&Springs::default()),
        })
    }
}

/// Adds a node to a state's tree. One that changes a pose goes in between the tree's root and its output.
pub fn add_node_of_kind(tx: &mut Transaction, graph: &Graph, state: RecordId, kind: NodeKind, mut at: Vec2) -> Made {
    let root = tx.document().component::<State>(state).unwrap_or_default().motion;
    let record = kind.record(tx, graph)?;
    let first_input = inputs(&record).first().map(|(input, _)| *input);
    let node = add_node(tx, state, at, record)?;
    if let Some(base) = first_input
        && kind.changes_a_pose()
    {
        set_input(tx, node, base, root)?;
        tx.update(state, |settings: &mut State| settings.motion = node)?;
        at = take_place_of_output(tx, state, node)?;
    }
    if kind == NodeKind::AimOffset {
        let record = aim_poses(tx)?;
        let at = free_place(tx.document(), state, at + vec2(-220.0, 140.0));
        let poses = add_node(tx, state, at, record)?;
        tx.update(node, |settings: &mut AimOffset| settings.other = poses)?;
    }
    Ok(node)
}

/// Moves the output on, so that the wires still run from left to right. Returns the node's place.
fn take_place_of_output(tx: &mut Transaction, state: RecordId, node: RecordId) -> Result<Vec2, EditError> {
    let output = tx.document().component::<State>(state).unwrap_or_default().output_at;
    let at = output - vec2(80.0, 0.0);
    tx.update(node, |place: &mut Place| place.at = at)?;
    tx.update(state, |settings: &mut State| settings.output_at.x += 220.0)?;
    Ok(at)
}

/// Adds a modifier of the whole character, after the others.
pub fn add_modifier(tx: &mut Transaction, graph: &Graph, kind: NodeKind) -> Made {
    let record = kind.record(tx, graph)?;
    add(tx, None, record.with_name(kind.label()))
}

pub fn add_parameter(tx: &mut Transaction, name: &str, kind: ParameterKind) -> Made {
    add(tx, None, with(&Parameter { kind }).with_name(name))
}

/// The right arm of a humanoid. Any other creature's joints are left to choose.
fn first_limb(graph: &Graph) -> Limb {
    if graph.model.nodes.is_empty() || Rig::of(&graph.model).is_humanoid() {
        return Limb::default();
    }
    Limb::Joints { upper: Joint::default(), lower: Joint::default(), end: Joint::default() }
}

/// A target with a new parameter, at a place that suits `modifier`.
fn new_target(tx: &mut Transaction, graph: &Graph, modifier: &Record, name: &str) -> Result<Target, EditError> {
    let initial = graph.suggested_target(modifier).unwrap_or(Vec3::new(0.0, 1.0, 1.0));
    let kind = ParameterKind::Vector { initial: (initial * 100.0).round() / 100.0, space: VectorSpace::Model };
    Ok(Target { parameter: add_parameter(tx, name, kind)?, ..Target::default() })
}

/// The graph's floats, each with its name.
fn floats(tx: &Transaction) -> Vec<(RecordId, String)> {
    let document = tx.document();
    let is_float = |id: &RecordId| {
        matches!(document.component::<Parameter>(*id).map(|it| it.kind), Some(ParameterKind::Float { .. }))
    };
    let hierarchy = Hierarchy::new(document);
    hierarchy.children(None).filter(is_float).map(|id| (id, crate::rig::name(document, id))).collect()
}

/// A blendspace whose axes are bound to the graph's first float parameters. Missing ones are added.
fn blendspace(tx: &mut Transaction, kind: SpaceKind) -> Result<Record, EditError> {
    let mut floats = floats(tx);
    let wanted: &[&str] = if kind == SpaceKind::Line { &["speed"] } else { &["right", "forward"] };
    for name in wanted.iter().skip(floats.len()) {
        floats.push((add_parameter(tx, name, ParameterKind::default())?, (*name).to_owned()));
    }
    if kind != SpaceKind::Line {
        // "forward" belongs on the second axis.
        floats.sort_by_key(|(_, name)| name == "forward");
    }
    floats.truncate(wanted.len());
    let axis = |index: usize| Axis {
        parameter: floats.get(index).map(|(id, _)| *id).unwrap_or_default(),
        min: if kind == SpaceKind::Line { 0.0 } else { -4.0 },
        max: 4.0,
        ..Axis::default()
    };
    Ok(with(&Blendspace { kind, x: axis(0), y: axis(1) }))
}

/// A blendspace by the floats `yaw` and `pitch`, in degrees. They are added if they are missing.
fn aim_poses(tx: &mut Transaction) -> Result<Record, EditError> {
    let mut axis = |name: &str| {
        let known = floats(tx).into_iter().find(|(_, own)| own == name);
        let parameter = match known {
            Some((id, _)) => id,
            None => add_parameter(tx, name, ParameterKind::default())?,
        };
        Ok::<_, EditError>(Axis { parameter, min: -90.0, max: 90.0, snap: 15.0, ..Axis::default() })
    };
    Ok(with(&Blendspace { kind: SpaceKind::Triangulated, x: axis("yaw")?, y: axis("pitch")? }))
}
