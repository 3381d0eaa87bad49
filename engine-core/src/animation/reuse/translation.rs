//! Renames the joints and meshes that a graph names to those of another character.

use rustc_hash::FxHashSet;

use super::joints::JointMap;
use super::meshes::MeshMap;
use crate::Reflect;
use crate::animation::components::{
    Character, JointWeight, LookAt, Mask, Parameter, ParameterKind, TwoBoneIk, VectorSpace,
};
use crate::document::{Document, Record, RecordId};
use crate::model::{HiddenMeshes, Joint, Model};
use crate::reflect::{Field, Fields, Kind, Name, Schema, Value};

/// What must change in a graph for it to play on another character. Its clips stay, and are retargeted.
#[derive(Debug, Default)]
pub struct Translation {
    /// The records that change, as they are to be.
    pub records: Vec<(RecordId, Record)>,
    /// What the other character has nothing for. It is taken out of lists, and stays in a field of its own.
    pub unmatched: Vec<Unmatched>,
}

/// A joint or a mesh with no counterpart.
#[derive(Clone, Debug, PartialEq)]
pub struct Unmatched {
    /// The record that names it.
    pub record: RecordId,
    /// Its name in the first character.
    pub name: String,
}

impl Translation {
    /// `document` names the joints and meshes of `from`.
    pub fn of(document: &Document, from: &Model, to: &Model) -> Self {
        let mut translation = Self::default();
        if from.nodes.is_empty() || to.nodes.is_empty() {
            return translation;
        }
        let mut translator = Translator {
            joints: JointMap::between(from, to),
            meshes: MeshMap::between(from, to),
            types: TypeNames::default(),
            list_depth: 0,
            unmatched: Vec::new(),
        };
        let targets = target_parameters(document);
        for (id, old) in document.sorted() {
            let mut new = translator.record(old, document.format().record());
            if targets.contains(&id) {
                new = translator.target(&new);
            }
            if new != *old {
                translation.records.push((id, new));
            }
            translation.unmatched.extend(translator.unmatched.drain(..).map(|name| Unmatched { record: id, name }));
        }
        translation
    }

    /// A copy of `document` with the changes made.
    pub fn applied_to(&self, document: &Document) -> Document {
        let mut copy = document.clone();
        for (id, record) in &self.records {
            copy.replace(*id, Some(record.clone()));
        }
        copy
    }
}

/// The parameters that are places to reach or look at. Other vectors may be angles.
fn target_parameters(document: &Document) -> FxHashSet<RecordId> {
    let reached = document.all::<TwoBoneIk>().flat_map(|(_, reach)| [reach.target.parameter, reach.pole.parameter]);
    reached.chain(document.all::<LookAt>().map(|(_, look)| look.target.parameter)).collect()
}

/// Fields are found by their types, so that a new kind of node needs no code here.
struct TypeNames {
    joint: Name,
    mask: Name,
    hidden_meshes: Name,
}

impl Default for TypeNames {
    fn default() -> Self {
        Self {
            joint: Joint::schema().about.name,
            mask: Mask::schema().about.name,
            hidden_meshes: HiddenMeshes::schema().about.name,
        }
    }
}

struct Translator<'a> {
    joints: JointMap<'a>,
    meshes: MeshMap<'a>,
    types: TypeNames,
    /// How many lists the value at hand lies in.
    list_depth: usize,
    /// Those of the record at hand.
    unmatched: Vec<String>,
}

impl Translator<'_> {
    fn record(&mut self, record: &Record, schema: &Schema) -> Record {
        let translated = self.fields(record, schema.fields());
        let old_root = record.component::<Character>().unwrap_or_default().root_joint.0;
        let Some(root) = self.joints.root(&old_root) else { return translated };
        self.unmatched.retain(|name| *name != old_root);
        translated.updated(|character: &mut Character| character.root_joint = Joint(root.to_owned()))
    }

    /// A target in the model's space starts where it suits the other character's size, and the way that it faces.
    fn target(&self, record: &Record) -> Record {
        let Some(Parameter { kind: ParameterKind::Vector { initial, space: space @ VectorSpace::Model } }) =
            record.component()
        else {
            return record.clone();
        };
        let kind = ParameterKind::Vector { initial: self.joints.point(initial), space };
        record.updated(|parameter: &mut Parameter| parameter.kind = kind)
    }

    fn fields(&mut self, values: &Fields, fields: &[Field]) -> Fields {
        let mut translated = Vec::new();
        for (name, value) in values.iter() {
            let new = Field::find(fields, name).map_or_else(|| value.clone(), |field| self.value(value, &field.schema));
            translated.push((name.clone(), new));
        }
        translated.into_iter().collect()
    }

    fn value(&mut self, value: &Value, schema: &Schema) -> Value {
        let name = &schema.about.name;
        if *name == self.types.joint
            && let Some(joint) = Joint::from_value(value)
        {
            return self.joint(joint).to_value();
        }
        if *name == self.types.mask
            && let Some(mask) = Mask::from_value(value)
        {
            return value.patched(&mask.to_value(), &self.mask(&mask).to_value());
        }
        if *name == self.types.hidden_meshes
            && let Some(hidden) = HiddenMeshes::from_value(value)
        {
            return self.hidden_meshes(&hidden).to_value();
        }
        match (value, &schema.kind) {
            (Value::Struct(values), Kind::Struct(fields)) => Value::Struct(self.fields(values, fields)),
            (Value::Option(Some(inner)), Kind::Option(schema)) => Value::Option(Some(self.value(inner, schema).into())),
            (Value::List(items), Kind::List(schema)) => self.list(items, schema),
            (Value::Variant(name, values), _) => {
                let fields = schema.variant(name).map_or(&[][..], |variant| &variant.fields);
                Value::Variant(name.clone(), self.fields(values, fields))
            }
            _ => value.clone(),
        }
    }

    /// Without the items that name a joint which has no counterpart.
    fn list(&mut self, items: &[Value], schema: &Schema) -> Value {
        self.list_depth += 1;
        let mut kept = Vec::new();
        for item in items {
            let unmatched_before = self.unmatched.len();
            let translated = self.value(item, schema);
            if self.unmatched.len() == unmatched_before {
                kept.push(translated);
            }
        }
        self.list_depth -= 1;
        Value::List(kept.into())
    }

    fn joint(&mut self, joint: Joint) -> Joint {
        if joint.0.is_empty() {
            return joint;
        }
        // A joint that stands in for a missing one may be in the list already.
        let found = if self.list_depth > 0 { self.joints.counterpart(&joint.0) } else { self.joints.nearest(&joint.0) };
        match found {
            Some(name) => Joint(name.to_owned()),
            None => {
                self.unmatched.push(joint.0.clone());
                joint
            }
        }
    }

    fn mask(&mut self, mask: &Mask) -> Mask {
        let exact: Vec<_> = mask.0.iter().filter_map(|entry| self.joints.counterpart(&entry.joint)).collect();
        let mut entries: Vec<JointWeight> = Vec::new();
        for entry in &mask.0 {
            let Some(joint) = self.joints.nearest(&entry.joint) else {
                self.unmatched.push(entry.joint.clone());
                continue;
            };
            let gives_way = self.joints.counterpart(&entry.joint).is_none() && exact.contains(&joint);
            if !gives_way && entries.iter().all(|known| known.joint != joint) {
                entries.push(JointWeight { joint: joint.to_owned(), weight: entry.weight });
            }
        }
        // With no entries it would let every joint through.
        if entries.is_empty() { mask.clone() } else { Mask(entries) }
    }

    fn hidden_meshes(&mut self, hidden: &HiddenMeshes) -> HiddenMeshes {
        let mut names = Vec::new();
        for name in &hidden.0 {
            match self.meshes.counterpart(name) {
                Some(counterpart) => names.push(counterpart),
                None => self.unmatched.push(name.clone()),
            }
        }
        let mut translated = HiddenMeshes::default();
        translated.set(&names, true);
        translated
    }
}
