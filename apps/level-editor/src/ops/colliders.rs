//! Giving entities colliders, fitting those, and taking them away.

use authoring::{EditError, Transaction};
use engine_core::collision::{fit_to_entity, is_group, reshaped};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{BoxSize, Collider, ColliderShape, Hierarchy};
use engine_core::scene::{Looks, MeshSource};
use glam::Vec3;

use super::create;

/// A box with nothing to see, which stands on its origin.
pub fn volume(name: &str, trigger: bool) -> Record {
    let custom = Some(BoxSize { offset: Vec3::Y, rotation: Vec3::ZERO, size: Vec3::splat(2.0) });
    let collider = Collider { shape: ColliderShape::Box { custom }, trigger, ..Collider::default() };
    create::empty().with_name(name).with_component(&collider)
}

/// Whether it or anything below it has something that a collider can be fitted to.
pub fn has_geometry(document: &Document, hierarchy: &Hierarchy, id: RecordId) -> bool {
    let mut next = vec![id];
    while let Some(id) = next.pop() {
        if document.record(id).is_some_and(|record| !is_group(record)) {
            return true;
        }
        next.extend(hierarchy.children(Some(id)));
    }
    false
}

/// That of the import settings of the model that an entity shows.
pub fn of_model(looks: &Looks, id: RecordId) -> Option<&Collider> {
    match looks.mesh_source(id)? {
        MeshSource::Model(model) => model.collider.as_ref(),
        MeshSource::BuiltIn(_) => None,
    }
}

/// An entity that has no collider starts from its model's, so that it stays a trigger or a dynamic body.
fn update(
    tx: &mut Transaction,
    looks: &Looks,
    id: RecordId,
    edit: impl FnOnce(&mut Collider),
) -> Result<(), EditError> {
    let inherited = of_model(looks, id).filter(|_| tx.document().component::<Collider>(id).is_none());
    tx.update(id, |collider: &mut Collider| {
        if let Some(inherited) = inherited {
            *collider = inherited.clone();
        }
        edit(collider);
    })
}

/// A box, a sphere or a capsule is kept fitted. With no geometry to follow, it takes the room of the shape before it.
pub fn set_shape(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    looks: &Looks,
    ids: &[RecordId],
    shape: ColliderShape,
) -> Result<(), EditError> {
    for &id in ids {
        let is_fitted = has_geometry(tx.document(), hierarchy, id);
        update(tx, looks, id, |old| old.shape = if is_fitted { shape } else { reshaped(&old.shape, &shape) })?;
    }
    Ok(())
}

/// Gives each box, sphere or capsule the size of its geometry, and a box to each entity that has no shape of its own.
///
/// Returns how many of `ids` could be fitted.
pub fn fit(tx: &mut Transaction, hierarchy: &Hierarchy, looks: &Looks, ids: &[RecordId]) -> Result<usize, EditError> {
    let mut count = 0;
    for &id in ids {
        let document = tx.document();
        let own = document.component::<Collider>(id).unwrap_or_default().shape;
        let inherited = of_model(looks, id).map(|collider| collider.shape).filter(ColliderShape::is_primitive);
        let shape = match own {
            ColliderShape::Auto => inherited.unwrap_or(ColliderShape::Box { custom: None }),
            _ => own,
        };
        if shape.is_fitted() || (shape.is_primitive() && has_geometry(document, hierarchy, id)) {
            let fitted = fit_to_entity(&shape, id, document, hierarchy, looks);
            update(tx, looks, id, |collider| collider.shape = fitted)?;
            count += 1;
        }
    }
    Ok(count)
}

pub fn remove(tx: &mut Transaction, ids: &[RecordId]) -> Result<(), EditError> {
    for id in ids {
        tx.change(*id, |record| record.with(Collider::NAME, None))?;
    }
    Ok(())
}
