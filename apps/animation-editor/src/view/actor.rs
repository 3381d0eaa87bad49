//! A model as the preview shows it in one frame.

use std::sync::Arc;

use engine_core::Bounds;
use engine_core::assets::AssetId;
use engine_core::model::{HiddenMeshes, Model, Pose};
use glam::{Affine3A, Vec3};
use viewport::Look;

pub struct Actor {
    pub asset: AssetId,
    pub model: Arc<Model>,
    pub world_from_model: Affine3A,
    /// Where each node is in the model.
    pub placed: Vec<Affine3A>,
    pub look: Arc<Look>,
}

impl Actor {
    /// A model with no mesh is drawn as bones. `morph_weights` is asked by a node's index.
    pub fn new<'a>(
        asset: AssetId,
        model: &Arc<Model>,
        placed: Vec<Affine3A>,
        morph_weights: impl Fn(usize) -> &'a [f32],
    ) -> Self {
        let figure =
            if model.is_only_skeleton() { model.bones(&placed) } else { model.for_renderer(&placed, morph_weights) };
        Self { asset, model: model.clone(), world_from_model: Affine3A::IDENTITY, placed, look: Look::of(figure) }
    }

    pub fn in_pose(asset: AssetId, model: &Arc<Model>, pose: &Pose) -> Self {
        Self::new(asset, model, model.model_from_nodes(pose), |node| pose.morph_weights(node))
    }

    pub fn hide(&mut self, meshes: &HiddenMeshes) {
        if let Some(mask) = meshes.mask(&self.model) {
            self.look = Look::of(mask.apply(self.look.figure()));
        }
    }

    /// Where a node is in the world.
    pub fn joint(&self, node: usize) -> Option<Vec3> {
        Some(self.world_from_model.transform_point3(self.placed.get(node)?.translation.into()))
    }
}

/// The box around a model at rest, after `transform`: that of its meshes, or else of its joints.
pub fn rest_bounds(model: &Model, transform: &Affine3A) -> Bounds {
    if !model.is_only_skeleton() && !model.scene.parts.is_empty() {
        return model.scene.exact_bounds(transform);
    }
    let placed = model.model_from_nodes(&model.rest_pose());
    let bounds: Bounds = placed.iter().map(|node| transform.transform_point3(node.translation.into())).collect();
    if bounds.is_empty() { Bounds::around(Vec3::Y, Vec3::ONE) } else { bounds }
}
