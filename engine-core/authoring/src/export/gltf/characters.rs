//! Models that are written with their own nodes, skins and morphs.

use std::sync::Arc;

use engine_core::material::Surface;
use engine_core::model::{HiddenMeshes, MeshUse, Model};
use glam::{Affine3A, Mat4};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::Exporter;
use super::clips::{Morphing, Placed, PlacedNode};
use super::nodes::node;
use crate::export::numbers::numbers;

/// A skin's index in the file, and how many joints it has.
pub type SkinUse = (usize, usize);

impl Exporter {
    /// The node below `parent` whose space is that of the model's file.
    pub(super) fn import_settings(&mut self, parent: usize, model: &Model) -> usize {
        if model.model_from_file == Affine3A::IDENTITY {
            return parent;
        }
        self.child(parent, "Import settings", &model.model_from_file)
    }

    /// The nodes of its scene and of its skins, below `parent`.
    fn model_nodes(&mut self, parent: usize, model: &Model) -> Placed {
        let root = self.import_settings(parent, model);
        let mut placed = Placed::default();
        let joints = model.scene_nodes.iter().flat_map(|node| model.skin_of(&model.nodes[*node])).map(|(node, _)| node);
        for &wanted in model.scene_nodes.iter().chain(joints) {
            let lineage = std::iter::successors(Some(wanted), |index| model.nodes[*index].parent);
            let lacking: Vec<_> = lineage.take_while(|index| !placed.contains_key(index)).collect();
            for index in lacking.into_iter().rev() {
                let given = &model.nodes[index];
                let own = self.out.add_node(node(&given.name, given.translation, given.rotation, given.scale));
                self.set_extras(own, given.extras.clone());
                self.out.adopt(given.parent.and_then(|parent| placed.get(&parent)).map_or(root, |it| it.node), own);
                placed.insert(index, PlacedNode { node: own, morphing: None });
            }
        }
        placed
    }

    /// `surfaces` are by the slots of the model's whole scene. A `hidden` mesh is left out, and its node stays.
    pub(super) fn character(
        &mut self,
        parent: usize,
        model: &Model,
        surfaces: &[Arc<Surface>],
        hidden: &HiddenMeshes,
    ) -> Placed {
        let mut placed = self.model_nodes(parent, model);
        let as_shapes = self.physics.nodes_written_as_shapes(model);
        let mut first_slots = FxHashMap::default();
        let mut slots = 0;
        let at_rest = model.model_from_nodes(&model.rest_pose());
        for &index in &model.scene_nodes {
            let given = &model.nodes[index];
            let own = placed[&index].node;
            if let Some(used) = model.mesh_of_node(given) {
                let first = *first_slots.entry(given.mesh).or_insert(slots);
                slots = slots.max(first + used.mesh.primitives.len());
                if !hidden.contains(&given.name) && !as_shapes.contains(&index) {
                    let joints = model.skin_of(given);
                    let skin = (!joints.is_empty()).then(|| (self.skin(joints, &placed), joints.len()));
                    let holder = self.holder(own, "mesh", given.is_hidden);
                    let own_surfaces = surfaces.get(first..).unwrap_or_default();
                    let morphing = self.deformed_mesh(holder, used, own_surfaces, skin, &at_rest[index]);
                    placed.insert(index, PlacedNode { node: own, morphing });
                }
            }
            self.add_camera_and_light(own, given.camera, model.exposed_light(given));
        }
        if model.is_only_skeleton() {
            self.bare_skins(model, &placed);
        }
        placed
    }

    /// A skin that no mesh uses is what tells other programs that nodes are a skeleton.
    fn bare_skins(&mut self, model: &Model, placed: &Placed) {
        for joints in model.skins() {
            if !joints.is_empty() && joints.iter().all(|(node, _)| placed.contains_key(node)) {
                self.skin(joints, placed);
            }
        }
    }

    /// Puts a mesh on `node`, or on a child of it for each instance. `surfaces` are by its primitives.
    ///
    /// `entity_from_node` is where the node lies at rest.
    pub(super) fn deformed_mesh(
        &mut self,
        node: usize,
        MeshUse { mesh, weights, instances }: MeshUse,
        surfaces: &[Arc<Surface>],
        skin: Option<SkinUse>,
        entity_from_node: &Affine3A,
    ) -> Option<Morphing> {
        let joints = skin.map_or(0, |(_, joints)| joints);
        let mut pieces = Vec::new();
        for (slot, primitive) in mesh.primitives.iter().enumerate() {
            let surface = surfaces.get(slot).unwrap_or(&primitive.surface);
            pieces.push((&primitive.geometry, surface, Some((&*primitive.deformation, joints))));
        }
        let mut morph_names = mesh.morph_names.clone();
        morph_names.resize(weights.len(), String::new());
        let index = self.mesh(&mesh.name, &pieces, &morph_names, entity_from_node)?;
        let contents = json!({ "mesh": index, "weights": numbers(weights), "skin": skin.map(|(skin, _)| skin) });
        if instances.is_empty() || skin.is_some() {
            self.extend(node, contents);
            return Some(Morphing { node, targets: weights.len() });
        }
        for place in instances {
            let holder = self.child(node, &mesh.name, place);
            self.extend(holder, contents.clone());
        }
        None
    }

    pub(super) fn skin(&mut self, joints: &[(usize, Mat4)], placed: &Placed) -> usize {
        let mut seen = FxHashSet::default();
        let mut nodes = Vec::new();
        let binds = *self.binds.entry(joints.as_ptr().addr()).or_insert_with(|| {
            self.out.floats(
                joints.iter().flat_map(|(_, bind)| Mat4::from(Affine3A::from_mat4(*bind)).to_cols_array()),
                16,
                None,
            )
        });
        // A skin lists a node once, so a repeat gets a child that stands in for it.
        for own in joints.iter().filter_map(|(node, _)| Some(placed.get(node)?.node)) {
            nodes.push(if seen.insert(own) { own } else { self.child(own, "Joint", &Affine3A::IDENTITY) });
        }
        self.out.share("skins", json!({ "joints": nodes, "inverseBindMatrices": binds }))
    }
}
