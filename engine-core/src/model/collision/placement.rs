//! What one placement takes from its model: the whole of it, or one mesh.

use std::sync::Arc;

use glam::Affine3A;

use super::collider::Collider;
use super::names::{CollisionMesh, MeshShape};
use crate::assets::AssetRef;
use crate::model::{Figure, HiddenMeshes, Model};

/// A mesh that is named for collision, in the space of a placement.
#[derive(Debug)]
pub struct PlacedMesh {
    /// The mesh alone.
    pub figure: Arc<Figure>,
    /// From that figure's space to the placement's.
    pub transform: Affine3A,
    /// What it collides as.
    pub shape: MeshShape,
}

/// What a model gives to the placements that show the same part of it.
#[derive(Debug, Default)]
pub struct ModelCollision {
    /// That of the import settings.
    pub collider: Option<Collider>,
    /// What collides in place of the triangles that are drawn. `None` if nothing is named for collision.
    pub meshes: Option<Vec<PlacedMesh>>,
    /// Joints move its triangles, so they are not where they are at rest.
    pub is_skinned: bool,
}

impl Model {
    /// What a placement of `reference` collides as. A hidden mesh takes its collision meshes with it.
    #[doc(hidden)]
    pub fn collision(&self, reference: &AssetRef, hidden: &HiddenMeshes) -> ModelCollision {
        let mut collider = self.collider.clone();
        if reference.part.is_none() {
            return ModelCollision { collider, meshes: self.meshes_of_scene(hidden), is_skinned: self.joints > 0 };
        }
        // A size that was chosen for the whole says nothing about one mesh.
        if let Some(collider) = &mut collider
            && !self.is_one_mesh_at_origin()
        {
            collider.shape = collider.shape.without_size();
        }
        ModelCollision { collider, meshes: self.meshes_of_part(reference), is_skinned: false }
    }

    fn is_one_mesh_at_origin(&self) -> bool {
        self.drawn_nodes().nth(1).is_none()
            && self.scene.parts.iter().all(|part| part.figure_from_part.abs_diff_eq(self.model_from_file, 1e-6))
    }

    fn placed_mesh(&self, named: &CollisionMesh, transform: Affine3A) -> Option<PlacedMesh> {
        let node = &self.nodes[named.node];
        let figure = node.figure.as_ref().unwrap_or(&self.meshes[node.mesh?].figure);
        Some(PlacedMesh { figure: figure.clone(), transform, shape: named.shape })
    }

    fn meshes_of_scene(&self, hidden: &HiddenMeshes) -> Option<Vec<PlacedMesh>> {
        if self.collision_meshes.is_empty() {
            return None;
        }
        let is_shown = |named: &&CollisionMesh| !hidden.contains(&self.nodes[named.owner.unwrap_or(named.node)].name);
        let shown = self.collision_meshes.iter().filter(is_shown);
        Some(shown.filter_map(|named| self.placed_mesh(named, named.in_model)).collect())
    }

    fn meshes_of_part(&self, reference: &AssetRef) -> Option<Vec<PlacedMesh>> {
        let (kind, name) = reference.split_part()?;
        let is_meant = |node: &usize| match kind {
            "node" => self.nodes[*node].name == name,
            _ => self.nodes[*node].mesh.is_some_and(|mesh| self.meshes[mesh].name == name),
        };
        if let Some(owner) = self.collision_meshes.iter().filter_map(|named| named.owner).find(is_meant) {
            let owned = self.collision_meshes.iter().filter(|named| named.owner == Some(owner));
            return Some(owned.filter_map(|named| self.placed_mesh(named, named.beside_owner)).collect());
        }
        let itself = self.collision_meshes.iter().find(|named| is_meant(&named.node))?;
        Some(vec![PlacedMesh {
            figure: self.figure(reference)?.clone(),
            transform: Affine3A::IDENTITY,
            shape: itself.shape,
        }])
    }
}
