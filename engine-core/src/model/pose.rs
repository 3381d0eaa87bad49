//! Poses, and the figures that a model shows in one.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3};
use rustc_hash::FxHashMap;

use super::deform::{Primitive, Skin};
use super::{Deform, Facing, Figure, Mesh, Model, Node, Part};
use crate::geometry::Geometry;
use crate::material::Surface;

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
    /// The weight of each morph target of a node's mesh. Empty if there is no such node.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        self.nodes.get(node).map_or(&[], |own| &own.weights)
    }
}

/// Who applies a pose's morphs and skins to the vertices.
#[derive(Clone, Copy)]
enum Skinning {
    OnCpu,
    ByRenderer,
}

/// A mesh with all that places and deforms it in one figure.
struct PosedMesh<'a> {
    mesh: &'a Mesh,
    morph_weights: &'a [f32],
    /// The skinning matrices. Empty if it is not skinned.
    joints: Arc<[Mat4]>,
    /// It is drawn once at each of these.
    places: Vec<Affine3A>,
    /// The figure's material slot for its first primitive.
    first_slot: usize,
}

impl PosedMesh<'_> {
    /// The primitives that draw something, each with its slot.
    fn primitives(&self) -> impl Iterator<Item = (usize, &Primitive)> {
        (self.first_slot..).zip(&self.mesh.primitives).filter(|(_, primitive)| !primitive.geometry.indices.is_empty())
    }

    /// Adds parts whose vertices are already morphed and skinned.
    fn add_deformed(&self, figure: &mut Figure) {
        for (slot, primitive) in self.primitives() {
            self.add_parts(figure, slot, &primitive.deformed(self.morph_weights, &self.joints), None);
        }
    }

    /// Adds parts that a renderer has yet to morph and skin, and grows the figure's reach to hold them.
    fn add_for_renderer(&self, figure: &mut Figure) {
        for (slot, primitive) in self.primitives() {
            let reach = primitive.reach(&self.joints);
            figure.reach = Some(self.places.iter().map(|place| reach.transformed(place)).chain(figure.reach).collect());
            self.add_parts(figure, slot, &primitive.geometry, self.deform_of(primitive));
        }
    }

    fn deform_of(&self, primitive: &Primitive) -> Option<Arc<Deform>> {
        if primitive.deformation.is_empty() {
            return None;
        }
        Some(Arc::new(Deform {
            deformation: primitive.deformation.clone(),
            morph_weights: self.morph_weights.to_vec(),
            joints: self.joints.clone(),
        }))
    }

    fn add_parts(&self, figure: &mut Figure, slot: usize, geometry: &Arc<Geometry>, deform: Option<Arc<Deform>>) {
        figure.parts.extend(self.places.iter().map(|place| Part {
            geometry: geometry.clone(),
            figure_from_part: *place,
            slot,
            deform: deform.clone(),
            facing: Facing::Fixed,
        }));
    }
}

impl Mesh {
    fn surfaces(&self) -> impl Iterator<Item = Arc<Surface>> {
        self.primitives.iter().map(|primitive| primitive.surface.clone())
    }

    fn has_skin_weights(&self) -> bool {
        self.primitives.iter().any(|primitive| !primitive.deformation.influences.is_empty())
    }

    /// A figure of this mesh alone, unskinned, at each of `places`.
    fn to_figure(&self, morph_weights: &[f32], places: Vec<Affine3A>) -> Arc<Figure> {
        let mut figure = Figure { slots: self.surfaces().collect(), ..Figure::default() };
        let posed = PosedMesh { mesh: self, morph_weights, joints: Arc::default(), places, first_slot: 0 };
        posed.add_deformed(&mut figure);
        Arc::new(figure)
    }
}

impl Node {
    /// Where its mesh is drawn when the node is at `origin`: there, or at each of its instances.
    fn places(&self, origin: Affine3A) -> Vec<Affine3A> {
        if self.instances.is_empty() {
            vec![origin]
        } else {
            self.instances.iter().map(|instance| origin * *instance).collect()
        }
    }
}

impl Model {
    /// The pose that the file gives its nodes, with no clip applied.
    pub fn rest_pose(&self) -> Pose {
        let at_rest = |node: &Node| NodePose {
            translation: node.translation,
            rotation: node.rotation,
            scale: node.scale,
            weights: node.weights.clone(),
        };
        Pose { nodes: self.nodes.iter().map(at_rest).collect() }
    }

    /// Where each node is in `pose`, by its index.
    pub fn model_from_nodes(&self, pose: &Pose) -> Vec<Affine3A> {
        let mut placed = vec![self.model_from_file; self.nodes.len()];
        for &index in &self.node_order {
            let Some(local) = pose.nodes.get(index) else { continue };
            let model_from_parent = self.nodes[index].parent.map_or(self.model_from_file, |parent| placed[parent]);
            let parent_from_node =
                Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
            placed[index] = model_from_parent * parent_from_node;
        }
        placed
    }

    /// The default scene in `pose`, morphed and skinned on the CPU.
    pub fn posed(&self, pose: &Pose) -> Figure {
        self.assembled(&self.model_from_nodes(pose), |node| pose.morph_weights(node), Skinning::OnCpu)
    }

    /// The default scene for a renderer that skins and morphs. It costs nothing per vertex.
    ///
    /// `placed` is as [`Self::model_from_nodes`] returns it, and `morph_weights` is asked by a node's index.
    pub fn for_renderer<'a>(&self, placed: &[Affine3A], morph_weights: impl Fn(usize) -> &'a [f32]) -> Figure {
        self.assembled(placed, morph_weights, Skinning::ByRenderer)
    }

    /// The nodes that are joints of some skin. One that is in several skins comes several times.
    pub fn joint_nodes(&self) -> impl Iterator<Item = usize> {
        self.skins.iter().flat_map(|skin| &skin.0).map(|(node, _)| *node)
    }

    /// Each skin's joints, as [`Self::skin_of`] gives them.
    #[doc(hidden)]
    pub fn skins(&self) -> impl Iterator<Item = &[(usize, Mat4)]> {
        self.skins.iter().map(|skin| &skin.0[..])
    }

    /// The joints that move a node's mesh: each one's node, and its inverse bind matrix.
    #[doc(hidden)]
    pub fn skin_of(&self, node: &Node) -> &[(usize, Mat4)] {
        self.skin_in_use(node).map_or(&[], |skin| &skin.0)
    }

    /// A node's skin counts only if its mesh has skin weights.
    fn skin_in_use(&self, node: &Node) -> Option<&Skin> {
        let skin = node.skin?;
        if !self.meshes[node.mesh?].has_skin_weights() {
            return None;
        }
        Some(&self.skins[skin])
    }

    /// How many parts [`Self::assembled`] makes for a node that is drawn.
    pub(super) fn part_count(&self, node: &Node) -> usize {
        let primitives = node.mesh.iter().flat_map(|mesh| &self.meshes[*mesh].primitives);
        let places = if self.skin_in_use(node).is_some() { 1 } else { node.instances.len().max(1) };
        primitives.filter(|primitive| !primitive.geometry.indices.is_empty()).count() * places
    }

    /// The default scene as a figure. It is empty unless `placed` has one transform for each node.
    fn assembled<'a>(&self, placed: &[Affine3A], weights: impl Fn(usize) -> &'a [f32], skinning: Skinning) -> Figure {
        let mut figure = Figure::default();
        if placed.len() != self.nodes.len() {
            return figure;
        }
        // Nodes that share a mesh share its slots too.
        let mut first_slots = FxHashMap::default();
        for &index in &self.scene_nodes {
            let node = &self.nodes[index];
            if let Some(light) = self.exposed_light(node) {
                figure.lights.push((placed[index], light));
            }
            let Some(mesh_index) = node.mesh else { continue };
            let mesh = &self.meshes[mesh_index];
            let first_slot = *first_slots.entry(mesh_index).or_insert_with(|| {
                let first_slot = figure.slots.len();
                figure.slots.extend(mesh.surfaces());
                first_slot
            });
            if node.is_hidden {
                continue;
            }
            let (joints, places) = match self.skin_in_use(node) {
                // A skinned mesh follows its joints alone, not its own node.
                Some(skin) => (skin.matrices(placed), vec![Affine3A::IDENTITY]),
                None => (Arc::default(), node.places(placed[index])),
            };
            let posed = PosedMesh { mesh, morph_weights: weights(index), joints, places, first_slot };
            match skinning {
                Skinning::OnCpu => posed.add_deformed(&mut figure),
                Skinning::ByRenderer => posed.add_for_renderer(&mut figure),
            }
        }
        figure
    }

    /// Builds the figures at rest: each mesh's, the scene's, and that of each node that differs from its mesh.
    pub(super) fn build_figures(&mut self) {
        for mesh in &mut self.meshes {
            mesh.figure = mesh.to_figure(&mesh.weights, vec![self.model_from_file]);
        }
        for node in &mut self.nodes {
            let Some(mesh) = node.mesh.map(|mesh| &self.meshes[mesh]) else { continue };
            if mesh.weights != node.weights || !node.instances.is_empty() {
                node.figure = Some(mesh.to_figure(&node.weights, node.places(self.model_from_file)));
            }
        }
        self.scene = Arc::new(self.posed(&self.rest_pose()));
    }
}
