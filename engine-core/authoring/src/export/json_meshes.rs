//! A level's brushes and patches as triangles, for its JSON.

use std::sync::Arc;

use engine_core::assets::Catalog;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Brush, Hierarchy, Patch};
use engine_core::model::Geometry;
use engine_core::scene::Brushes;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

/// The triangles of one body and role that have one material.
#[derive(Serialize)]
pub struct BrushMesh {
    body: Option<RecordId>,
    role: String,
    material: Option<String>,
    name: String,
    #[serde(flatten, serialize_with = "vertices")]
    geometry: Arc<Geometry>,
}

fn vertices<S: Serializer>(geometry: &Arc<Geometry>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Vertices<'a> {
        positions: Vec<f32>,
        normals: Vec<f32>,
        uvs: Vec<f32>,
        indices: &'a [u32],
    }
    let flat = Vertices {
        positions: geometry.positions.iter().flat_map(|position| position.to_array()).collect(),
        normals: geometry.normals.iter().flat_map(|normal| normal.to_array()).collect(),
        uvs: geometry.uvs[0].iter().flat_map(|uv| uv.to_array()).collect(),
        indices: &geometry.indices,
    };
    flat.serialize(serializer)
}

pub fn of(document: &Document, catalog: &Arc<Catalog>) -> Vec<BrushMesh> {
    if !document.records().any(|(_, record)| record.has::<Brush>() || record.has::<Patch>()) {
        return Vec::new();
    }
    let mut all = Vec::new();
    for mesh in Brushes::of(document, &Hierarchy::new(document), catalog.clone()).merged() {
        for part in &mesh.look.figure().parts {
            all.push(BrushMesh {
                body: mesh.body,
                role: format!("{:?}", mesh.role),
                material: catalog.path_of(&mesh.materials[part.slot]),
                name: mesh.look.surfaces()[part.slot].name.clone(),
                geometry: part.geometry.clone(),
            });
        }
    }
    all
}

/// The JSON Schema of the list.
pub fn schema() -> Json {
    let numbers =
        |description: &str| json!({ "type": "array", "items": { "type": "number" }, "description": description });
    let properties = json!({
        "body": {
            "type": ["string", "null"],
            "format": "uuid",
            "description": "The entity that it moves with, and in whose space it is. Without one, it is in the world.",
        },
        "role": { "enum": ["Solid", "Undrawn", "Passable"], "description": "An undrawn one has no normals or UVs." },
        "material": { "type": ["string", "null"], "description": "The path of a material or a texture." },
        "name": { "type": "string", "description": "The material's name, or that of a missing texture." },
        "positions": numbers("Three for each vertex."),
        "normals": numbers("Three for each vertex."),
        "uvs": numbers("Two for each vertex."),
        "indices": numbers("Three for each triangle, anticlockwise from its front."),
    });
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({ "type": "array", "items": { "type": "object", "required": required, "properties": properties } })
}
