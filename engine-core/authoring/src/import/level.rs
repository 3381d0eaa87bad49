//! Unpacks a model's scene into a level.

use engine_core::assets::{AssetKind, AssetRef, Entry};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Mesh, Transform};
use engine_core::model::{Model, Node};

use crate::order;

/// One entity for each node of the default scene. A skinned model stays one entity, as its parts share a skeleton.
pub fn level_from_model(model: &Model, entry: &Entry) -> Document {
    let mut document = Document::new(level::format());
    document.asset_paths.insert(entry.id, entry.path.clone());
    let showing = |model: AssetRef| Mesh { model, ..Mesh::default() };
    if model.joints > 0 {
        let record = Record::default().with_name(AssetKind::title(&entry.path)).with_place(None, "V");
        let record = record.with_component(&Transform::default()).with_component(&showing(entry.id.into()));
        document.replace(RecordId::random(), Some(record));
        return document;
    }
    let mut ids = vec![None; model.nodes.len()];
    for (&index, order) in model.scene_nodes.iter().zip(order::sequence("V", model.scene_nodes.len())) {
        let node = &model.nodes[index];
        let mesh = node.mesh.map(|mesh| &model.meshes[mesh]);
        let name =
            if node.given_name.is_empty() { mesh.map_or(&node.name, |mesh| &mesh.name) } else { &node.given_name };
        let mut record = Record::default().with_name(name).with_component(&transform(node, model));
        record = record.with_place(node.parent.and_then(|parent| ids[parent]), &order);
        if let Some(mesh) = mesh {
            let (kind, name) = if node.figure.is_some() { ("node", &node.name) } else { ("mesh", &mesh.name) };
            record = record.with_component(&showing(AssetRef::part_of(entry.id, kind, name)));
        }
        record = node.light.iter().fold(record, |record, light| record.with_component(light));
        record = node.camera.iter().fold(record, |record, camera| record.with_component(camera));
        document.replace(*ids[index].insert(RecordId::random()), Some(record));
    }
    document
}

fn transform(node: &Node, model: &Model) -> Transform {
    let own =
        Transform { position: node.translation, scale: node.scale, ..Transform::default() }.turned_to(node.rotation);
    // Each mesh has the import settings applied already, so only the spaces between them are left to convert.
    let converted = model.model_from_file * own.parent_from_local() * model.model_from_file.inverse();
    if model.model_from_file == glam::Affine3A::IDENTITY { own } else { own.fitted_to(&converted) }
}
