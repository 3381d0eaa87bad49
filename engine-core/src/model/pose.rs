//! Poses, and the figures that a model shows in one.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::{Deform, Figure, Mesh, Model, Node, Part};

/// Every node's transform relative to its parent, and its morph weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub(crate) nodes: Vec<NodePose>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NodePose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub weights: Vec<f32>,
}

impl Pose {
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        self.nodes.get(node).map_or(&[], |own| &own.weights)
    }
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
                deform: None,
                facing: Default::default(),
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
            ..Figure::default()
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

    /// The default scene in `pose`, with every vertex in its place.
    pub fn posed(&self, pose: &Pose) -> Figure {
        self.assembled(&self.model_from_nodes(pose), |node| pose.morph_weights(node), false)
    }

    /// The default scene with its nodes at `placed`, for a renderer that skins and morphs. It costs nothing per vertex.
    pub fn for_renderer<'a>(&self, placed: &[Affine3A], morph_weights: impl Fn(usize) -> &'a [f32]) -> Figure {
        self.assembled(placed, morph_weights, true)
    }

    /// The nodes that are joints of some skin.
    pub fn joint_nodes(&self) -> impl Iterator<Item = usize> {
        self.skins.iter().flat_map(|skin| &skin.0).map(|(node, _)| *node)
    }

    /// The joints that move a node's mesh: each one's node, and its inverse bind matrix.
    #[doc(hidden)]
    pub fn skin_of(&self, node: &Node) -> &[(usize, Mat4)] {
        let is_weighted = node
            .mesh
            .is_some_and(|mesh| self.meshes[mesh].primitives.iter().any(|it| !it.deformation.influences.is_empty()));
        node.skin.filter(|_| is_weighted).map_or(&[], |skin| &self.skins[skin].0)
    }

    fn assembled<'a>(&self, placed: &[Affine3A], weights: impl Fn(usize) -> &'a [f32], is_deferred: bool) -> Figure {
        let (mut figure, mut first_slots) = (Figure::default(), FxHashMap::default());
        for &index in self.scene_nodes.iter().filter(|_| placed.len() == self.nodes.len()) {
            let node = &self.nodes[index];
            figure.lights.extend(self.exposed_light(node).map(|light| (placed[index], light)));
            let Some(mesh) = node.mesh.map(|mesh| &self.meshes[mesh]) else { continue };
            let first_slot = *first_slots.entry(node.mesh).or_insert_with(|| {
                figure.slots.extend(mesh.slots());
                figure.slots.len() - mesh.primitives.len()
            });
            if node.is_hidden {
                continue;
            }
            let skin = node.skin.filter(|_| mesh.primitives.iter().any(|it| !it.deformation.influences.is_empty()));
            let joints: Arc<[Mat4]> =
                skin.iter().flat_map(|skin| &self.skins[*skin].0).map(|(joint, bind)| placed[*joint] * *bind).collect();
            // A skinned mesh follows its joints alone, not its own node.
            let places = if skin.is_some() { vec![Affine3A::IDENTITY] } else { node.places(placed[index]) };
            if !is_deferred {
                figure.parts.extend(mesh.parts(weights(index), &joints, &places, first_slot));
                continue;
            }
            for (slot, primitive) in
                (first_slot..).zip(&mesh.primitives).filter(|(_, it)| !it.geometry.indices.is_empty())
            {
                let deform = || {
                    Arc::new(Deform {
                        deformation: primitive.deformation.clone(),
                        morph_weights: weights(index).to_vec(),
                        joints: joints.clone(),
                    })
                };
                let (deform, reach) = ((!primitive.deformation.is_empty()).then(deform), primitive.reach(&joints));
                figure.reach = Some(places.iter().map(|place| reach.transformed(place)).chain(figure.reach).collect());
                figure.parts.extend(places.iter().map(|place| Part {
                    geometry: primitive.geometry.clone(),
                    figure_from_part: *place,
                    slot,
                    deform: deform.clone(),
                    facing: Default::default(),
                }));
            }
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
