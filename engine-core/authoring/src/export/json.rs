//! Documents as plain data, with every default filled in, and the JSON Schema that describes it.

use std::sync::Arc;

use engine_core::assets::{AssetKind, Catalog};
use engine_core::document::{Document, Format};
use engine_core::level::Hierarchy;
use engine_core::reflect::{Field, Hints, Kind, Schema};
use engine_core::runtime::ProjectSettings;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

use super::json_colliders::{self, LevelColliders};
use super::json_meshes::{self, BrushMesh, DecalMesh};
use super::json_models::{self, ModelMaterial};
use crate::outputs::{Cancelled, Monitor, Phase};

const RECORDS: Phase = Phase { from: 0.1, to: 0.95 };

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
            if let Some(record) = engine_core::json::record(id, self.document, &hierarchy, self.catalog) {
                list.serialize_element(&record)?;
            }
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

/// Describes what an export and a build both write: the records, and a level's colliders.
pub fn shared_schema(format: &Format) -> Json {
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
        json_colliders::describe_in(&mut schema["properties"]);
    }
    schema
}

/// The contents of the `.schema.json` file for documents of a format.
pub fn schema(format: &Format) -> Vec<u8> {
    let mut schema = shared_schema(format);
    if format.kind() == AssetKind::Level {
        schema["properties"]["brush_meshes"] = json_meshes::schema();
        schema["properties"]["decal_meshes"] = json_meshes::decal_schema();
        schema["properties"]["model_materials"] = json_models::schema();
    }
    format!("{schema:#}\n").into_bytes()
}
