//! The material files that a level's models use in place of their own, for its JSON.

use std::sync::Arc;

use engine_core::assets::{AssetKind, Catalog, HandleFile, Load, Sources};
use engine_core::document::Document;
use engine_core::model::{Model, ModelSettings};
use serde::Serialize;
use serde_json::{Value as Json, json};

#[derive(Serialize)]
pub struct ModelMaterial {
    model: String,
    index: Option<usize>,
    name: String,
    material: String,
}

/// By the models' paths, and then in each model's order.
pub fn of(document: &Document, catalog: &Arc<Catalog>) -> Vec<ModelMaterial> {
    let sources = Sources { catalog: catalog.clone(), images: None };
    let mut all = Vec::new();
    for entry in document.used_assets().into_iter().filter_map(|id| catalog.entry(id)) {
        let file = catalog.root().join(&entry.path);
        let has_links = |handle: HandleFile| !handle.settings::<ModelSettings>().materials.is_empty();
        if entry.kind != AssetKind::Model || !HandleFile::of(&file).is_some_and(has_links) {
            continue;
        }
        let Ok(model) = Model::load(&file, &sources) else { continue };
        for (index, slot) in model.material_slots.iter().enumerate() {
            let Some(material) = slot.file.and_then(|id| catalog.entry(id)) else { continue };
            all.push(ModelMaterial {
                model: entry.path.clone(),
                index: Some(index).filter(|index| *index < model.materials.len()),
                name: slot.name.clone(),
                material: material.path.clone(),
            });
        }
    }
    all.sort_by(|a, b| a.model.cmp(&b.model));
    all
}

/// The JSON Schema of the list.
pub fn schema() -> Json {
    let properties = json!({
        "model": { "type": "string", "description": "The path of a model." },
        "index": {
            "type": ["integer", "null"],
            "description": "Of a material in the model's file. Without one, it is for the faces that have no material.",
        },
        "name": { "type": "string", "description": "That material's name, with a number if it is doubled." },
        "material": { "type": "string", "description": "The path of the material file that is used in its place." },
    });
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({ "type": "array", "items": { "type": "object", "required": required, "properties": properties } })
}
