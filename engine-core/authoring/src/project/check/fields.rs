//! Checks each field of a value against its schema: ranges, and references to assets and entities.

use engine_core::assets::{AssetId, AssetKind, AssetRef, Catalog};
use engine_core::document::{Document, RecordId};
use engine_core::reflect::{Field, Hints, Kind, Schema, Value};

use crate::project::Index;

/// What is wrong with one field.
pub struct Fault {
    /// The fields that lead to it.
    pub names: Vec<String>,
    pub cause: String,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaultKind {
    BadValue,
    MissingAsset,
    /// It refers to this asset, which is not of the kind that it needs.
    WrongKind(AssetId),
    /// The entity is gone, or is not one that it can refer to.
    WrongEntity,
}

/// A walk through one value, which collects its faults.
pub struct Walk<'a> {
    catalog: &'a Catalog,
    /// Without it, missing assets are passed over.
    index: Option<&'a Index>,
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
        Self { index: Some(index), ..Self::without_index(&index.catalog, None) }
    }

    pub fn without_index(catalog: &'a Catalog, entities: Option<&'a Document>) -> Self {
        Self { catalog, index: None, document: None, entities, names: Vec::new(), faults: Vec::new() }
    }

    /// As [`Index::lacks`], which knows only of documents that are saved in the project.
    fn lacks(&self, asset: &AssetRef) -> Option<String> {
        let index = self.index?;
        let last_path = self.document.and_then(|document| document.asset_paths.get(&asset.id));
        match last_path {
            Some(path) if self.catalog.entry(asset.id).is_none() => Some(index.absence(path)),
            _ => index.lacks(asset),
        }
    }

    pub fn value(&mut self, schema: &'a Schema, hints: &Hints, value: &Value) {
        let fault = match (&schema.kind, value) {
            (_, Value::Float(number)) => out_of_range(*number, hints),
            (_, Value::Int(number)) => out_of_range(*number as f32, hints),
            (_, Value::Vector(vector)) => vector.iter().find_map(|number| out_of_range(*number, hints)),
            (_, Value::Double(number)) => out_of_range(*number as f32, hints),
            (_, Value::Doubles(numbers)) => numbers.iter().find_map(|number| out_of_range(*number as f32, hints)),
            (_, Value::Asset(asset)) if asset.is_set() => match self.lacks(asset) {
                Some(cause) => Some((FaultKind::MissingAsset, cause)),
                None => self.wrong_kind(asset, hints).map(|cause| (FaultKind::WrongKind(asset.id), cause)),
            },
            (_, Value::Record(id)) if id.some().is_some() && self.names != ["parent"] => {
                self.wrong_entity(*id, hints).map(|cause| (FaultKind::WrongEntity, cause))
            }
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
        if let Some((kind, cause)) = fault {
            let names = self.names.iter().map(|name| name.to_string()).collect();
            self.faults.push(Fault { names, cause, kind });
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
        let path = &self.catalog.entry(asset.id)?.path;
        let kind = self.catalog.kind_of(asset);
        let fits = kind == Some(wanted) || (hints.or_texture && kind == Some(AssetKind::Texture));
        (!fits).then(|| format!("{path} is not a {}", wanted.noun()))
    }
}

fn out_of_range(number: f32, hints: &Hints) -> Option<(FaultKind, String)> {
    let cause = match (hints.min, hints.max) {
        (Some(min), _) if number < min as f32 => format!("{number} is out of range; the least is {min}"),
        (_, Some(max)) if number > max as f32 => format!("{number} is out of range; the most is {max}"),
        _ => return None,
    };
    Some((FaultKind::BadValue, cause))
}
