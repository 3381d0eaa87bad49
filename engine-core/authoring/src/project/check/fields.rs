//! Checks each field of a value against its schema: ranges, and references to assets and entities.

use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Document, RecordId};
use engine_core::reflect::{Field, Hints, Kind, Schema, Value};

use crate::project::Index;

/// The fields that lead to it, and the cause.
pub type Fault = (Vec<String>, String);

/// A walk through one value, which collects its faults.
pub struct Walk<'a> {
    index: &'a Index,
    /// The document that is walked, which knows where its missing assets were.
    document: Option<&'a Document>,
    /// What a reference to an entity may name.
    entities: Option<&'a Document>,
    names: Vec<&'a str>,
    pub faults: Vec<Fault>,
}

impl<'a> Walk<'a> {
    /// For a record of `document`.
    pub fn in_document(index: &'a Index, document: &'a Document, entities: Option<&'a Document>) -> Self {
        Self { document: Some(document), entities, ..Self::new(index) }
    }

    pub fn new(index: &'a Index) -> Self {
        Self { index, document: None, entities: None, names: Vec::new(), faults: Vec::new() }
    }

    /// As [`Index::lacks`], which knows only of documents that are saved in the project.
    fn lacks(&self, asset: &AssetRef) -> Option<String> {
        let last_path = self.document.and_then(|document| document.asset_paths.get(&asset.id));
        match last_path {
            Some(path) if self.index.catalog.entry(asset.id).is_none() => Some(format!("{path} is missing")),
            _ => self.index.lacks(asset),
        }
    }

    pub fn value(&mut self, schema: &'a Schema, hints: &Hints, value: &Value) {
        let cause = match (&schema.kind, value) {
            (_, Value::Float(number)) => out_of_range(*number, hints),
            (_, Value::Int(number)) => out_of_range(*number as f32, hints),
            (_, Value::Vector(vector)) => vector.iter().find_map(|number| out_of_range(*number, hints)),
            (_, Value::Double(number)) => out_of_range(*number as f32, hints),
            (_, Value::Doubles(numbers)) => numbers.iter().find_map(|number| out_of_range(*number as f32, hints)),
            (_, Value::Asset(asset)) if asset.is_set() => self.lacks(asset).or_else(|| self.wrong_kind(asset, hints)),
            (_, Value::Record(id)) if id.some().is_some() && self.names != ["parent"] => self.wrong_entity(*id, hints),
            (Kind::Option(inner), Value::Option(Some(value))) => return self.value(inner, hints, value),
            (Kind::List(item), Value::List(items)) => {
                for item_value in items.iter() {
                    self.value(item, hints, item_value);
                }
                None
            }
            (_, Value::Struct(values) | Value::Variant(_, values)) => {
                let known = value
                    .as_variant()
                    .and_then(|(name, _)| schema.variant(name))
                    .map_or(schema.fields(), |variant| &variant.fields);
                for (field, value) in values.iter().filter_map(|(name, value)| Some((Field::find(known, name)?, value)))
                {
                    self.names.push(&field.about.name);
                    self.value(&field.schema, &field.hints, value);
                    self.names.pop();
                }
                None
            }
            _ => None,
        };
        if let Some(cause) = cause {
            self.faults.push((self.names.iter().map(|name| name.to_string()).collect(), cause));
        }
    }

    fn wrong_entity(&self, id: RecordId, hints: &Hints) -> Option<String> {
        let Some(record) = self.entities?.record(id) else {
            return Some("the entity that it refers to is gone".to_owned());
        };
        let lacks_component = !hints.record.is_empty() && record.get(&hints.record).is_none();
        lacks_component.then(|| format!("\"{}\" has no {}", record.name(), hints.record))
    }

    fn wrong_kind(&self, asset: &AssetRef, hints: &Hints) -> Option<String> {
        let wanted = hints.asset?;
        let path = &self.index.catalog.entry(asset.id)?.path;
        let kind = self.index.catalog.kind_of(asset);
        let fits = kind == Some(wanted) || (hints.or_texture && kind == Some(AssetKind::Texture));
        (!fits).then(|| format!("{path} is not a {}", wanted.noun()))
    }
}

fn out_of_range(number: f32, hints: &Hints) -> Option<String> {
    match (hints.min, hints.max) {
        (Some(min), _) if number < min as f32 => Some(format!("{number} is out of range; the least is {min}")),
        (_, Some(max)) if number > max as f32 => Some(format!("{number} is out of range; the most is {max}")),
        _ => None,
    }
}
