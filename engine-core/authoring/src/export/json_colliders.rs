//! A level's colliders, for its JSON. Each shape is written once.

use std::sync::Arc;

use engine_core::assets::{AssetKind, Catalog};
use engine_core::collision::{Colliders, Geometry, LayerNames, Shape};
use engine_core::document::{Document, RecordId};
use engine_core::runtime::{ExportedColliders, ProjectSettings};
use glam::{Affine3A, Mat4};
use rustc_hash::FxHashMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::colliders::{ColliderSet, described};
use super::numbers::{number, numbers};

/// The fields that a level's file gains. It has none of them if nothing in it collides.
#[derive(Default)]
pub struct LevelColliders {
    set: ColliderSet,
    shapes: Vec<Shape>,
    /// Into those, by [`Shape::id`].
    indices: FxHashMap<usize, usize>,
}

impl LevelColliders {
    pub fn of(document: &Document, catalog: &Arc<Catalog>, settings: &ProjectSettings) -> Self {
        if document.format().kind() != AssetKind::Level || settings.exported_colliders == ExportedColliders::None {
            return Self::default();
        }
        let colliders = Colliders::of(document, catalog.clone(), LayerNames::new(&settings.collision_layers));
        Self::new(&colliders, settings.exported_colliders)
    }

    pub fn new(colliders: &Colliders, wanted: ExportedColliders) -> Self {
        let mut all = Self { set: ColliderSet::new(colliders, wanted), ..Self::default() };
        for part in all.set.entities.values().flat_map(|collider| collider.parts()) {
            all.indices.entry(part.shape.id()).or_insert_with(|| {
                all.shapes.push(part.shape.clone());
                all.shapes.len() - 1
            });
        }
        all
    }

    /// The placements of one thing share a collider, whose fields are worked out once.
    fn items(&self) -> impl Iterator<Item = ColliderItem> {
        let mut known = FxHashMap::default();
        self.set.entities.iter().map(move |(&entity, collider)| {
            let fields = known.entry(Arc::as_ptr(collider)).or_insert_with(|| Arc::new(self.fields_of(entity)));
            ColliderItem { entity, fields: Arc::clone(fields) }
        })
    }

    fn fields_of(&self, id: RecordId) -> Json {
        let collider = &self.set.entities[&id];
        let mut item = self.set.settings_of(collider);
        item["mass"] = self.set.weight_of(id).map(|weight| number(weight.mass)).into();
        let parts = collider.parts();
        let placed = parts.iter().map(|part| {
            let is_moved = part.transform != Affine3A::IDENTITY;
            let matrix = is_moved.then(|| numbers(Mat4::from(part.transform).to_cols_array()));
            json!({ "shape": self.indices[&part.shape.id()], "matrix": matrix })
        });
        item["parts"] = placed.collect();
        item
    }
}

/// Makes each item only as it is written.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct ColliderItem {
    entity: RecordId,
    #[serde(flatten)]
    fields: Arc<Json>,
}

#[derive(Serialize)]
struct ShapeItem<'a> {
    #[serde(flatten)]
    measures: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    positions: Option<&'a [f32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    indices: Option<&'a [u32]>,
}

fn shape_item(shape: &Shape) -> ShapeItem<'_> {
    let mesh = matches!(shape.geometry(), Geometry::Hull(_) | Geometry::Mesh(_)).then(|| shape.triangles());
    ShapeItem {
        measures: described(shape.geometry()),
        positions: mesh.map(|mesh| bytemuck::cast_slice(&mesh.vertices)),
        indices: mesh.map(|mesh| mesh.triangles.as_flattened()),
    }
}

impl Serialize for LevelColliders {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        if !self.set.entities.is_empty() {
            fields.serialize_entry("collision_layers", self.set.layers.names())?;
            fields.serialize_entry("colliders", &List(|| self.items()))?;
            fields.serialize_entry("collider_shapes", &List(|| self.shapes.iter().map(shape_item)))?;
        }
        fields.end()
    }
}

fn list_of(kind: &str, description: &str) -> Json {
    json!({ "type": "array", "items": { "type": kind }, "description": description })
}

/// Adds the JSON Schema of those fields to a level's `properties`.
pub fn describe_in(properties: &mut Json) {
    let matrix = list_of("number", "From the shape's space to the entity's: 4 by 4, column by column.");
    let part = json!({
        "type": "object",
        "required": ["shape", "matrix"],
        "properties": {
            "shape": { "type": "integer", "description": "An index into collider_shapes." },
            "matrix": { "anyOf": [{ "type": "null" }, matrix] },
        },
    });
    let collider = json!({
        "entity": { "type": "string", "format": "uuid" },
        "motion": { "enum": ["Static", "Moved", "Dynamic"] },
        "body": { "type": ["string", "null"], "format": "uuid", "description": "The entity that it moves with." },
        "trigger": { "type": "boolean" },
        "layer": { "type": "string" },
        "ignores": list_of("string", "The layers that it passes through."),
        "friction": { "type": "number" },
        "bounce": { "type": "number" },
        "mass": { "type": ["number", "null"], "description": "In kilograms, on the entity of a dynamic body." },
        "parts": { "type": "array", "items": part },
    });
    let shape = json!({
        "type": { "enum": ["Box", "Sphere", "Capsule", "ConvexHull", "TriangleMesh"] },
        "size": list_of("number", "Of a box, around the origin."),
        "radius": { "type": "number" },
        "height": { "type": "number", "description": "Of a capsule along Y, with both caps." },
        "positions": list_of("number", "Three for each vertex of a hull or a mesh."),
        "indices": list_of("integer", "Three for each triangle, anticlockwise from outside."),
    });
    let required: Vec<_> = collider.as_object().into_iter().flat_map(|all| all.keys()).collect();
    properties["collision_layers"] = list_of("string", "The project's, in the order of their bits.");
    properties["colliders"] =
        json!({ "type": "array", "items": { "type": "object", "required": required, "properties": collider } });
    properties["collider_shapes"] =
        json!({ "type": "array", "items": { "type": "object", "required": ["type"], "properties": shape } });
}
