//! Poses, and the figures that a model shows in one.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{Figure, Mesh, Model, Node, Part};

/// Every node's transform relative to its parent, and its morph weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(super) nodes: Vec<NodePose>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct NodePose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub weights: Vec<f32>,
}

impl Mesh {
    /// Its primitives once for each of `places`, with slots counted from `first_slot`.
    fn parts(&self, weights: &[f32], joints: &[Mat4], places: &[Affine3A], first_slot: usize) -> Vec<Part> {
        let mut parts = Vec::new();
        for (slot, primitive) in (first_slot..).zip(&self.primitives).filter(|(_, it)| !it.geometry.indices.is_empty())
        {
            let geometry = primitive.deformed(weights, joints);
            parts.extend(places.iter().map(|place| Part {
                geometry: geometry.clone(),
                figure_from_part: *place,
                slot,
            }));
        }
        parts
    }

    fn slots(&self) -> impl Iterator<Item = Arc<crate::material::Surface>> {
        self.primitives.iter().map(|primitive| primitive.surface.clone())
    }

    fn alone(&self, weights: &[f32], places: &[Affine3A]) -> Arc<Figure> {
        Arc::new(Figure {
            parts: self.parts(weights, &[], places, 0),
            slots: self.slots().collect(),
            lights: Vec::new(),
        })
    }
}

impl Node {
    fn places(&self, origin: Affine3A) -> Vec<Affine3A> {
        if self.instances.is_empty() {
            vec![origin]
        } else {
            self.instances.iter().map(|instance| origin * *instance).collect()
        }
    }
}

impl Model {
    pub fn rest_pose(&self) -> Pose {
        let at_rest = |&Node { translation, rotation, scale, ref weights, .. }| NodePose {
            translation,
            rotation,
            scale,
            weights: weights.clone(),
        };
        Pose { nodes: self.nodes.iter().map(at_rest).collect() }
    }

    /// Where each node is in `pose`, by its index.
    pub fn model_from_nodes(&self, pose: &Pose) -> Vec<Affine3A> {
        let mut placed = vec![self.model_from_file; self.nodes.len()];
        for (index, own) in self.node_order.iter().filter_map(|index| Some((*index, pose.nodes.get(*index)?))) {
            let above = self.nodes[index].parent.map_or(self.model_from_file, |parent| placed[parent]);
            placed[index] = above * Affine3A::from_scale_rotation_translation(own.scale, own.rotation, own.translation);
        }
        placed
    }

    /// The default scene in `pose`.
    pub fn posed(&self, pose: &Pose) -> Figure {
        let (placed, mut figure, mut first_slots) =
            (self.model_from_nodes(pose), Figure::default(), FxHashMap::default());
        for (index, own) in self.scene_nodes.iter().filter_map(|index| Some((*index, pose.nodes.get(*index)?))) {
            let node = &self.nodes[index];
            figure.lights.extend(node.light.map(|light| (placed[index], light)));
            let Some(mesh) = node.mesh.map(|mesh| &self.meshes[mesh]) else { continue };
            let first_slot = *first_slots.entry(node.mesh).or_insert_with(|| {
                figure.slots.extend(mesh.slots());
                figure.slots.len() - mesh.primitives.len()
            });
            let skin = node.skin.filter(|_| mesh.primitives.iter().any(|it| !it.deformation.influences.is_empty()));
            let joints: Vec<Mat4> =
                skin.iter().flat_map(|skin| &self.skins[*skin].0).map(|(joint, bind)| placed[*joint] * *bind).collect();
            // A skinned mesh follows its joints alone, not its own node.
            let places = if skin.is_some() { vec![Affine3A::IDENTITY] } else { node.places(placed[index]) };
            figure.parts.extend(mesh.parts(&own.weights, &joints, &places, first_slot));
        }
        figure
    }

    pub(super) fn build_figures(&mut self) {
        for mesh in &mut self.meshes {
            mesh.figure = mesh.alone(&mesh.weights, &[self.model_from_file]);
        }
        for node in &mut self.nodes {
            let mesh = node
                .mesh
                .map(|mesh| &self.meshes[mesh])
                .filter(|mesh| mesh.weights != node.weights || !node.instances.is_empty());
            node.figure = mesh.map(|mesh| mesh.alone(&node.weights, &node.places(self.model_from_file)));
        }
        self.scene = Arc::new(self.posed(&self.rest_pose()));
    }
}
