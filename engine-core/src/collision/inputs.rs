//! Finds an entity's geometry in the scene.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::fitting::fit;
use super::shapes::Input;
use crate::document::{Document, Record, RecordId};
use crate::level::{Blockout, Brush, BrushRole, ColliderShape, Hierarchy, Mesh, Patch, Transform};
use crate::model::ModelCollision;
use crate::scene::{Looks, MeshSource};

/// A level, as a scene has last seen it.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub document: &'a Document,
    pub hierarchy: &'a Hierarchy,
    pub looks: &'a Looks,
}

/// Whether an entity has no geometry of its own.
pub fn is_group(record: &Record) -> bool {
    !(record.has::<Mesh>() || record.has::<Blockout>() || record.has::<Brush>() || record.has::<Patch>())
}

/// A primitive with a size of its own that spans an entity's geometry, or for a group all that lies below it.
pub fn fit_to_entity(
    shape: &ColliderShape,
    id: RecordId,
    document: &Document,
    hierarchy: &Hierarchy,
    looks: &Looks,
) -> ColliderShape {
    fit(shape, Level { document, hierarchy, looks }.to_fit(id).bounds(&Affine3A::IDENTITY))
}

impl<'a> Level<'a> {
    pub fn model(&self, id: RecordId) -> Option<&'a Arc<ModelCollision>> {
        match self.looks.mesh_source(id)? {
            MeshSource::Model(model) => Some(model),
            MeshSource::BuiltIn(_) => None,
        }
    }

    pub fn parent_from_local(&self, id: RecordId) -> Affine3A {
        self.document.component::<Transform>(id).unwrap_or_default().parent_from_local()
    }

    /// What its `Mesh` draws, even if that is hidden; or else what is there only for collision.
    pub fn mesh(&self, id: RecordId) -> Option<Input> {
        let figure = self.looks.mesh(id)?.figure();
        Some(match self.looks.mesh_source(id)? {
            MeshSource::BuiltIn(shape) => Input::BuiltIn(*shape),
            MeshSource::Model(model) if figure.parts.is_empty() => Input::Named(model.clone()),
            MeshSource::Model(_) => Input::Figure(figure.clone()),
        })
    }

    pub fn blockout(&self, id: RecordId) -> Option<Input> {
        self.document.component::<Blockout>(id).map(|blockout| Input::Blockout(blockout.shape, blockout.size))
    }

    /// A cut has no geometry of its own.
    pub fn brush(&self, id: RecordId) -> Option<Input> {
        self.looks.brushes().brush_solid(id).filter(|solid| solid.role != BrushRole::Cut).map(Input::Brush)
    }

    pub fn patch(&self, id: RecordId) -> Option<Input> {
        self.looks.brushes().patch_figure(id).cloned().map(Input::Figure)
    }

    /// What a primitive on an entity is fitted to.
    pub fn to_fit(self, id: RecordId) -> Input {
        let is_group = self.document.record(id).is_some_and(is_group);
        let ids = if is_group { self.hierarchy.with_descendants(&[id]) } else { vec![id] };
        // Places come from the transforms and not from the world, so that they stay the same when the group moves.
        let mut places = FxHashMap::default();
        let mut members = Vec::new();
        for member in ids {
            let above: Option<&Affine3A> = self.hierarchy.parent(member).and_then(|parent| places.get(&parent));
            let place = above.map_or(Affine3A::IDENTITY, |above| *above * self.parent_from_local(member));
            places.insert(member, place);
            let inputs = [self.mesh(member), self.blockout(member), self.brush(member), self.patch(member)];
            members.extend(inputs.into_iter().flatten().map(|input| (input, place)));
        }
        crate::work::count(places.len());
        Input::Group(members)
    }
}
