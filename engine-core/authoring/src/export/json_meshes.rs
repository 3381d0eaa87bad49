//! A level's brushes, patches and decals as triangles, for its JSON.

use std::sync::Arc;

use engine_core::assets::Catalog;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Brush, Decal, Hierarchy, Patch};
use engine_core::model::Geometry;
use engine_core::scene::{Brushes, decal_meshes};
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

/// The triangles of one decal, in its entity's space.
#[derive(Serialize)]
pub struct DecalMesh {
    entity: RecordId,
    material: Option<String>,
    order: i32,
    #[serde(flatten, serialize_with = "vertices")]
    geometry: Arc<Geometry>,
    colors: Vec<f32>,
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

pub fn decals_of(document: &Document, catalog: &Arc<Catalog>) -> Vec<DecalMesh> {
    let mut all = Vec::new();
    for (entity, look) in decal_meshes(document, catalog.clone()) {
        let decal: Decal = document.component(entity).unwrap_or_default();
        for part in &look.figure().parts {
            all.push(DecalMesh {
                entity,
                material: catalog.path_of(&decal.material),
                order: decal.held_order(),
                geometry: part.geometry.clone(),
                colors: part.geometry.colors.iter().flat_map(|color| color.to_array()).collect(),
            });
        }
    }
    all
}

fn numbers(description: &str) -> Json {
    json!({ "type": "array", "items": { "type": "number" }, "description": description })
}

/// The JSON Schema of a list of meshes, each with these `properties` and its vertices.
fn list_schema(mut properties: Json) -> Json {
    properties["positions"] = numbers("Three for each vertex.");
    properties["normals"] = numbers("Three for each vertex.");
    properties["uvs"] = numbers("Two for each vertex.");
    properties["indices"] = numbers("Three for each triangle, anticlockwise from its front.");
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({ "type": "array", "items": { "type": "object", "required": required, "properties": properties } })
}

pub fn decal_schema() -> Json {
    list_schema(json!({
        "entity": { "type": "string", "format": "uuid", "description": "The decal's, in whose space it is." },
        "material": { "type": ["string", "null"], "description": "The path of a material or a texture, to be blended." },
        "order": { "type": "integer", "description": "The higher is drawn later." },
        "colors": numbers("Four for each vertex: the linear tint, and the opacity with its fading."),
    }))
}

/// The JSON Schema of the brushes' list.
pub fn schema() -> Json {
    list_schema(json!({
        "body": {
            "type": ["string", "null"],
            "format": "uuid",
            "description": "The entity that it moves with, and in whose space it is. Without one, it is in the world.",
        },
        "role": { "enum": ["Solid", "Undrawn", "Passable"], "description": "An undrawn one has no normals or UVs." },
        "material": { "type": ["string", "null"], "description": "The path of a material or a texture." },
        "name": { "type": "string", "description": "The material's name, or that of a missing texture." },
    }))
}
