//! Documents as plain data, with every default filled in, and the JSON Schema that describes it.

use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, Catalog};
use engine_core::document::{Document, Format, Record, opened};
use engine_core::level::Hierarchy;
use engine_core::reflect::{Field, Fields, Hints, Kind, Schema, Value};
use engine_core::runtime::ProjectSettings;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::json_colliders::{self, LevelColliders};
use super::json_meshes::{self, BrushMesh, DecalMesh};
use super::json_models::{self, ModelMaterial};
use super::numbers::{number, numbers};
use crate::outputs::{Cancelled, Monitor, Phase};

const RECORDS: Phase = Phase { from: 0.1, to: 0.95 };

fn object(known: &[Field], given: &Fields, catalog: &Catalog) -> Json {
    let unknown = given
        .iter()
        .filter(|(name, _)| Field::find(known, name).is_none())
        .map(|(name, it)| (name.to_string(), value(None, it, catalog)));
    known
        .iter()
        .map(|field| (field.about.name.to_string(), value(Some(&field.schema), field.value_in(given), catalog)))
        .chain(unknown)
        .collect()
}

fn value(schema: Option<&Schema>, given: &Value, catalog: &Catalog) -> Json {
    let inner = schema
        .and_then(|it| if let Kind::List(inner) | Kind::Option(inner) = &it.kind { Some(&**inner) } else { None });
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

/// A record's components, apart from `left_out`. A prefab's overrides have been applied, so they are left out too.
pub fn components(record: &Record, format: &Format, catalog: &Catalog, left_out: &[&str]) -> Map<String, Json> {
    let own = record.iter().filter(|(name, _)| format.is_component(name) && !left_out.contains(&name.as_str()));
    let mut all: Map<_, _> = own
        .map(|(name, it)| {
            let schema = Field::find(format.record().fields(), name).map(|field| &field.schema);
            (format.name_in_files(name).to_owned(), value(schema, it, catalog))
        })
        .collect();
    if let Some(prefab) = all.get_mut(format.name_in_files("Prefab")).and_then(Json::as_object_mut) {
        prefab.remove("overrides");
    }
    all
}

/// Makes each record's JSON only as it is written. A tree of them all would take many times the memory of the level.
struct Records<'a> {
    document: &'a Document,
    catalog: &'a Catalog,
    monitor: &'a dyn Monitor,
}

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let hierarchy = Hierarchy::new(self.document);
        let ids = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
        let mut list = serializer.serialize_seq(None)?;
        for (done, &id) in ids.iter().enumerate() {
            self.monitor.advance(RECORDS.share(done, ids.len())).map_err(|Cancelled| S::Error::custom("cancelled"))?;
            let Some(record) = self.document.record(id) else { continue };
            let mut json = json!({ "id": id, "name": record.name(), "parent": hierarchy.parent(id) });
            json["components"] = components(record, self.document.format(), self.catalog, &[]).into();
            list.serialize_element(&json)?;
        }
        list.end()
    }
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    kind: &'a str,
    version: u32,
    records: Records<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    brush_meshes: Vec<BrushMesh>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    decal_meshes: Vec<DecalMesh>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    model_materials: Vec<ModelMaterial>,
    #[serde(flatten)]
    colliders: LevelColliders,
}

/// The contents of a document's `.json` file. `schema` is the name of the file that describes it.
pub fn document(
    document: &Document,
    catalog: &Arc<Catalog>,
    settings: &ProjectSettings,
    schema: &str,
    monitor: &dyn Monitor,
) -> Result<Vec<u8>, Cancelled> {
    let kind = document.format().kind().noun();
    let brush_meshes = json_meshes::of(document, catalog);
    let decal_meshes = json_meshes::decals_of(document, catalog);
    let model_materials = json_models::of(document, catalog);
    let colliders = LevelColliders::of(document, catalog, settings);
    let records = Records { document, catalog, monitor };
    let file = File { schema, kind, version: 1, records, model_materials, brush_meshes, decal_meshes, colliders };
    // All keys are strings, and memory takes every write, so nothing else can fail.
    let mut bytes = serde_json::to_vec_pretty(&file).or(Err(Cancelled))?;
    bytes.push(b'\n');
    Ok(bytes)
}

fn described_fields<'a>(fields: impl IntoIterator<Item = &'a Field>, are_required: bool) -> Json {
    let property = |field: &Field| {
        let mut own = described(&field.schema, &field.hints);
        let doc = &field.about.doc;
        if !doc.is_empty()
            && let Some(own) = own.as_object_mut()
        {
            own.insert("description".into(), doc.as_str().into());
        }
        (field.about.name.to_string(), own)
    };
    let properties: Map<_, _> =
        fields.into_iter().filter(|it| it.schema.about.name != "Overrides").map(property).collect();
    let required: Vec<_> = if are_required { properties.keys().collect() } else { Vec::new() };
    json!({ "type": "object", "required": required, "properties": properties })
}

fn described_variant(name: &str, fields: &[Field]) -> Json {
    if fields.is_empty() {
        return json!({ "const": name });
    }
    json!({ "type": "object", "required": [name], "properties": { name: described_fields(fields, true) } })
}

fn described(schema: &Schema, hints: &Hints) -> Json {
    let limited = |kind: &str| {
        let limits = [("minimum", hints.min), ("maximum", hints.max)]
            .into_iter()
            .filter_map(|(name, limit)| Some((name, Json::from(limit?))));
        [("type", kind.into())].into_iter().chain(limits).collect::<Json>()
    };
    match &schema.kind {
        Kind::Bool => json!({ "type": "boolean" }),
        Kind::Int { .. } => limited("integer"),
        Kind::Float | Kind::Double => limited("number"),
        Kind::Text => json!({ "type": "string" }),
        Kind::Vector(len) | Kind::Doubles(len) => {
            json!({ "type": "array", "items": limited("number"), "minItems": len, "maxItems": len })
        }
        Kind::Record => json!({ "type": ["string", "null"], "format": "uuid" }),
        Kind::Asset => json!({ "type": ["string", "null"] }),
        Kind::Option(inner) => json!({ "anyOf": [{ "type": "null" }, described(inner, hints)] }),
        Kind::List(item) => json!({ "type": "array", "items": described(item, hints) }),
        Kind::Struct(fields) => described_fields(fields, true),
        Kind::Flags(flags) => {
            let names: Json = flags.iter().map(|flag| flag.about.name.as_str()).collect();
            json!({ "type": "array", "items": { "enum": names } })
        }
        Kind::Enum(variants) => {
            let each = variants.iter().map(|variant| described_variant(&variant.about.name, &variant.fields));
            json!({ "oneOf": each.collect::<Json>() })
        }
        Kind::Raw => json!({}),
    }
}

/// The contents of the `.schema.json` file for documents of a format.
pub fn schema(format: &Format) -> Vec<u8> {
    let record = json!({
        "type": "object",
        "required": ["id", "name", "parent", "components"],
        "properties": {
            "id": { "type": "string", "format": "uuid" },
            "name": { "type": "string" },
            "parent": { "type": ["string", "null"], "format": "uuid" },
            "components": described_fields(format.as_written().components(), false),
        },
    });
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": format!("A Quintet {}", format.kind().noun()),
        "type": "object",
        "required": ["kind", "version", "records"],
        "properties": {
            "kind": { "const": format.kind().noun() },
            "version": { "const": 1 },
            "records": { "type": "array", "items": record },
        },
    });
    if format.kind() == AssetKind::Level {
        schema["properties"]["brush_meshes"] = json_meshes::schema();
        schema["properties"]["decal_meshes"] = json_meshes::decal_schema();
        schema["properties"]["model_materials"] = json_models::schema();
        json_colliders::describe_in(&mut schema["properties"]);
    }
    format!("{schema:#}\n").into_bytes()
}
