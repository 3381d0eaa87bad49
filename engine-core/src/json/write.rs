//! Values as plain data, with every default filled in.

use serde_json::{Map, Value as Json, json};

use crate::assets::{AssetId, Catalog};
use crate::document::{Component, Document, Format, Prefab, Record, RecordId, opened};
use crate::hierarchy::Hierarchy;
use crate::reflect::{Field, Fields, Kind, Schema, Value};

/// The shortest decimal that is this `f32`, which widening it would bury in noise.
pub fn number(float: f32) -> Json {
    (float + 0.0).to_string().parse::<f64>().ok().filter(|it| it.is_finite()).unwrap_or(0.0).into()
}

/// An array of each [`number`].
pub fn numbers(floats: impl AsRef<[f32]>) -> Json {
    floats.as_ref().iter().copied().map(number).collect()
}

/// A value of a known type.
pub fn write(schema: &Schema, given: &Value, catalog: &Catalog) -> Json {
    value(Some(schema), given, catalog)
}

/// A value that no schema explains. An enum in it stays as RON text.
pub fn write_unknown(given: &Value, catalog: &Catalog) -> Json {
    value(None, given, catalog)
}

fn object(known: &[Field], given: &Fields, catalog: &Catalog) -> Json {
    let mut object = Map::new();
    for field in known {
        object.insert(field.about.name.to_string(), write(&field.schema, field.value_in(given), catalog));
    }
    for (name, value) in given.iter().filter(|(name, _)| Field::find(known, name).is_none()) {
        object.insert(name.to_string(), write_unknown(value, catalog));
    }
    object.into()
}

fn value(schema: Option<&Schema>, given: &Value, catalog: &Catalog) -> Json {
    let inner = match schema.map(|schema| &schema.kind) {
        Some(Kind::List(inner) | Kind::Option(inner)) => Some(&**inner),
        _ => None,
    };
    let known = schema.map_or(&[][..], |it| it.fields_of(given));
    match opened(given) {
        Value::Bool(on) => on.into(),
        Value::Int(int) => int.into(),
        Value::Float(float) => number(float),
        Value::Double(double) => double.into(),
        Value::Doubles(doubles) => doubles.iter().copied().collect(),
        Value::Text(_) if schema.is_some_and(|it| matches!(it.kind, Kind::Flags(_))) => {
            given.flag_names().into_iter().flatten().collect()
        }
        Value::Text(text) => text.as_str().into(),
        Value::Vector(vector) => numbers(&*vector),
        Value::Record(id) => id.some().map(|id| id.to_string()).into(),
        Value::Asset(asset) => catalog.path_of(&asset).into(),
        Value::Option(content) => content.map(|it| value(inner, &it, catalog)).into(),
        Value::List(items) => items.iter().map(|it| value(inner, it, catalog)).collect(),
        Value::Struct(fields) => object(known, &fields, catalog),
        Value::Variant(name, fields) if fields.is_empty() => name.as_str().into(),
        Value::Variant(name, fields) => json!({ name.as_str(): object(known, &fields, catalog) }),
        Value::Raw(text) => unexplained(&text, catalog),
    }
}

/// RON's own value type drops the names of variants, so what has one stays text.
fn unexplained(text: &str, catalog: &Catalog) -> Json {
    let has_name = text.starts_with(char::is_uppercase) && !text.starts_with("Some") && text != "None";
    if has_name {
        return text.into();
    }
    let read = ron::from_str::<ron::Value>(text).ok().and_then(|value| serde_json::to_value(value).ok());
    let path = |read: &Json| Some(catalog.entry(read.as_str()?.parse::<AssetId>().ok()?)?.path.as_str().into());
    read.map_or(text.into(), |read| path(&read).unwrap_or(read))
}

/// The component that a record holds under `key`. A prefab's overrides have been applied, so they are left out.
pub fn component(key: &str, given: &Value, format: &Format, catalog: &Catalog) -> Json {
    let schema = Field::find(format.record().fields(), key).map(|field| &field.schema);
    let mut json = value(schema, given, catalog);
    if key == Prefab::NAME
        && let Some(prefab) = json.as_object_mut()
    {
        prefab.remove("overrides");
    }
    json
}

/// A record's components by their names in files, apart from those whose keys are `left_out`.
pub fn components(record: &Record, format: &Format, catalog: &Catalog, left_out: &[&str]) -> Map<String, Json> {
    let own = record.iter().filter(|(key, _)| format.is_component(key) && !left_out.contains(&key.as_str()));
    own.map(|(key, value)| (format.name_in_files(key).to_owned(), component(key, value, format, catalog))).collect()
}

/// One item of a document's `records`. `None` if it has no such record.
pub fn record(id: RecordId, document: &Document, hierarchy: &Hierarchy, catalog: &Catalog) -> Option<Json> {
    let record = document.record(id)?;
    let mut json = json!({ "id": id, "name": record.name(), "parent": hierarchy.parent(id) });
    json["components"] = components(record, document.format(), catalog, &[]).into();
    Some(json)
}

/// Each [`record`], parents before their children. A tree of them all would take many times the document's memory.
pub fn records(document: &Document, catalog: &Catalog) -> impl Iterator<Item = Json> {
    let hierarchy = Hierarchy::new(document);
    let ids = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
    ids.into_iter().filter_map(move |id| record(id, document, &hierarchy, catalog))
}
