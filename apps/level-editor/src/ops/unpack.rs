//! Turns a placed model into an entity for each of its nodes.

use authoring::import::level_from_model;
use authoring::{EditError, Transaction};
use engine_core::assets::Entry;
use engine_core::document::{Component, Document, RecordId};
use engine_core::level::{Animator, Environment, Light, Mesh, ModelNode};
use engine_core::model::Model;
use rustc_hash::FxHashSet;

/// Why the model that an entity shows has to stay whole.
fn refusal(level: &Document, id: RecordId, model: &Model) -> Option<&'static str> {
    if model.joints > 0 {
        Some("A skinned model stays whole, as its parts share a skeleton")
    } else if level.component::<Animator>(id).is_some() {
        Some("A model that a graph plays on stays whole")
    } else if level.component::<Mesh>(id)?.materials.0.iter().any(|material| material.is_set()) {
        Some("Its parts would lose the materials that are set on it. Clear those, and set them after unpacking")
    } else {
        None
    }
}

/// The nodes become children of the entity `id`, and look as the whole model did.
pub fn model(tx: &mut Transaction, id: RecordId, model: &Model, entry: &Entry) -> Result<(), EditError> {
    if let Some(refusal) = refusal(tx.document(), id, model) {
        return Err(refusal.into());
    }
    let whole = tx.document().component::<Mesh>(id).unwrap_or_default();
    let entity_of = |node: &String| ModelNode { model: entry.id.into(), node: node.clone() }.entity();
    let hidden_parts: FxHashSet<_> = whole.hidden_meshes.0.iter().map(entity_of).collect();
    let brightening = model.exposure.exp2() / Environment::of(tx.document()).unwrap_or_default().exposure_factor();
    let parts = level_from_model(model, entry);
    let own = RecordId::random();
    for (part, record) in parts.records().filter(|(_, record)| !record.has::<Environment>()) {
        let parent = record.parent().map_or(id, |parent| parent.within(own));
        let mut record = record.with_place(Some(parent), record.order());
        if record.has::<Light>() {
            record = record.updated(|light: &mut Light| light.intensity *= brightening);
        }
        if hidden_parts.contains(&part) {
            // A `hidden` mesh would be solid, which this one was not.
            record = record.with(Mesh::NAME, None);
        } else if record.has::<Mesh>() {
            record = record.updated(|mesh: &mut Mesh| {
                mesh.hidden |= whole.hidden;
                mesh.variant = whole.variant.clone();
            });
        }
        tx.insert(part.within(own), record);
    }
    tx.change(id, |record| record.with(Mesh::NAME, None))
}
