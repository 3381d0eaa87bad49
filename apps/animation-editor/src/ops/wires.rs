//! The inputs of each kind of node, and the wires that feed them.

use authoring::{EditError, Transaction};
use engine_core::animation::components::*;
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::reflect::{Step, Value};
use rustc_hash::FxHashSet;

/// What a wire carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Pose,
    Number,
    Vector,
}

impl Port {
    /// That of a parameter. A trigger feeds no node.
    pub fn of(kind: ParameterKind) -> Option<Self> {
        match kind {
            ParameterKind::Trigger { .. } => None,
            ParameterKind::Vector { .. } => Some(Self::Vector),
            _ => Some(Self::Number),
        }
    }
}

/// A field that names another node, or a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    component: &'static str,
    /// The field's name, after those of the structs around it.
    field: &'static [&'static str],
    pub label: &'static str,
    pub port: Port,
}

const fn input(component: &'static str, field: &'static [&'static str], label: &'static str, port: Port) -> Input {
    Input { component, field, label, port }
}

/// In the order in which a node shows them. The pose that it starts from comes first.
const INPUTS: &[Input] = &[
    input(Layer::NAME, &["parameter"], "Weight", Port::Number),
    input(State::NAME, &["motion"], "Pose", Port::Pose),
    input(Blendspace::NAME, &["x", "parameter"], "Across", Port::Number),
    input(Blendspace::NAME, &["y", "parameter"], "Up", Port::Number),
    input(Blend::NAME, &["base"], "From", Port::Pose),
    input(Blend::NAME, &["other"], "To", Port::Pose),
    input(Blend::NAME, &["parameter"], "Weight", Port::Number),
    input(Additive::NAME, &["base"], "Base", Port::Pose),
    input(Additive::NAME, &["other"], "Added", Port::Pose),
    input(Additive::NAME, &["parameter"], "Weight", Port::Number),
    input(MaskedBlend::NAME, &["base"], "Base", Port::Pose),
    input(MaskedBlend::NAME, &["other"], "Over it", Port::Pose),
    input(MaskedBlend::NAME, &["parameter"], "Weight", Port::Number),
    input(AimOffset::NAME, &["base"], "Base", Port::Pose),
    input(AimOffset::NAME, &["other"], "Poses", Port::Pose),
    input(AimOffset::NAME, &["parameter"], "Weight", Port::Number),
    input(Speed::NAME, &["base"], "Pose", Port::Pose),
    input(Speed::NAME, &["parameter"], "Speed", Port::Number),
    input(TwoBoneIk::NAME, &["base"], "Pose", Port::Pose),
    input(TwoBoneIk::NAME, &["target", "parameter"], "Target", Port::Vector),
    input(TwoBoneIk::NAME, &["pole", "parameter"], "Pole", Port::Vector),
    input(TwoBoneIk::NAME, &["angles_parameter"], "Angles", Port::Vector),
    input(TwoBoneIk::NAME, &["parameter"], "Weight", Port::Number),
    input(GroundFeet::NAME, &["base"], "Pose", Port::Pose),
    input(GroundFeet::NAME, &["parameter"], "Weight", Port::Number),
    input(LookAt::NAME, &["base"], "Pose", Port::Pose),
    input(LookAt::NAME, &["target", "parameter"], "Target", Port::Vector),
    input(LookAt::NAME, &["parameter"], "Weight", Port::Number),
    input(Springs::NAME, &["base"], "Pose", Port::Pose),
    input(Springs::NAME, &["parameter"], "Weight", Port::Number),
];

impl Input {
    /// The one that lies at `path` in its record.
    pub fn at(path: &[Step]) -> Option<Self> {
        INPUTS.iter().copied().find(|input| input.path() == path)
    }

    pub fn is_of(self, record: &Record) -> bool {
        record.get(self.component).is_some()
    }

    fn path(self) -> Vec<Step> {
        [self.component].iter().chain(self.field).map(|name| Step::Field((*name).into())).collect()
    }

    /// What feeds it. A field that is left out of its record is unset.
    fn source_in(self, record: &Record) -> Option<RecordId> {
        let mut value = record.get(self.component)?;
        for name in self.field {
            value = value.as_fields()?.get(name)?;
        }
        if let Value::Record(id) = value { Some(*id) } else { None }
    }
}

/// The inputs of a node or a state, each with what feeds it.
pub fn inputs(record: &Record) -> Vec<(Input, RecordId)> {
    let is_line = record.component::<Blendspace>().is_some_and(|space| space.kind == SpaceKind::Line);
    let own = INPUTS.iter().filter(|input| input.is_of(record));
    let used = own.filter(|input| !(is_line && input.field[0] == "y"));
    used.map(|input| (*input, input.source_in(record).unwrap_or_default())).collect()
}

/// Wires `source` to an input of `node`. An unset `source` disconnects it.
pub fn set_input(tx: &mut Transaction, node: RecordId, input: Input, source: RecordId) -> Result<(), EditError> {
    if input.component != State::NAME && depends_on(tx.document(), source, node) {
        return Err("A tree cannot feed into itself".into());
    }
    tx.edit(node, &input.path(), &|_| Value::Record(source));
    Ok(())
}

/// Whether `node` is `target`, or is fed by it through any number of wires.
fn depends_on(document: &Document, node: RecordId, target: RecordId) -> bool {
    let mut upstream = vec![node];
    let mut seen = FxHashSet::default();
    while let Some(next) = upstream.pop() {
        if next == target {
            return true;
        }
        if let Some(record) = document.record(next)
            && seen.insert(next)
        {
            upstream.extend(inputs(record).into_iter().map(|(_, source)| source));
        }
    }
    false
}

/// What stands in for a deleted node in the wires that it fed: the pose that it only changed, so that the tree plays on.
pub fn bypass(document: &Document, gone: &FxHashSet<RecordId>, node: RecordId) -> RecordId {
    let mut next = node;
    // A tree that feeds into itself must not keep this going.
    for _ in 0..=gone.len() {
        if !gone.contains(&next) {
            return next;
        }
        let first = document.record(next).and_then(|record| inputs(record).first().copied());
        match first {
            Some((input, source)) if input.field == ["base"] => next = source,
            _ => break,
        }
    }
    RecordId::default()
}
