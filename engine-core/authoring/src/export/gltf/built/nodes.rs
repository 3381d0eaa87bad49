//! The nodes of a built model, with what they hold, and its scene.

use engine_core::level::{Light, decompose};
use engine_core::model::{BuiltModel, Model, Node};
use glam::{Affine3A, Mat4, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::export::gltf::Exporter;
use crate::export::gltf::clips::{Morphing, Placed, PlacedNode};
use crate::export::gltf::lights::camera;
use crate::export::gltf::nodes::{node, unit};
use crate::export::numbers::numbers;

/// For each node, whether it and all below it are hidden. glTF can hide only such a whole branch.
fn hidden_branches(model: &Model) -> Vec<bool> {
    let mut is_hidden = vec![true; model.nodes.len()];
    for shown in (0..model.nodes.len()).filter(|index| !model.nodes[*index].is_hidden) {
        let mut next = Some(shown);
        while let Some(index) = next.filter(|index| is_hidden[*index]) {
            is_hidden[index] = false;
            next = model.nodes[index].parent;
        }
    }
    is_hidden
}

/// Each node's children, with those of the scene in the scene's order.
fn children_of_all(model: &Model, is_in_scene: &[bool]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); model.nodes.len()];
    let others = (0..model.nodes.len()).filter(|index| !is_in_scene[*index]);
    for index in model.scene_nodes.iter().copied().chain(others) {
        if let Some(parent) = model.nodes[index].parent {
            children[parent].push(index);
        }
    }
    children
}

fn depth_first(tops: &[usize], children: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut stack: Vec<usize> = tops.iter().rev().copied().collect();
    while let Some(index) = stack.pop() {
        order.push(index);
        stack.extend(children[index].iter().rev());
    }
    order
}

/// glTF wants one node above all the joints of a skin.
fn has_skin_with_several_roots(model: &Model) -> bool {
    let mut roots: Vec<usize> = (0..model.nodes.len()).collect();
    for &index in &model.scene_nodes {
        if let Some(parent) = model.nodes[index].parent {
            roots[index] = roots[parent];
        }
    }
    model.skins().any(|joints| joints.array_windows().any(|[(first, _), (second, _)]| roots[*first] != roots[*second]))
}

impl Exporter {
    /// Writes each node at its own index, without its children.
    pub(super) fn all_nodes(&mut self, model: &Model, built: &mut BuiltModel) {
        let mut placed = Placed::default();
        built.node_count = model.nodes.len();
        for (given, is_hidden_branch) in model.nodes.iter().zip(hidden_branches(model)) {
            let index = self.out.add_node(node(&given.name, given.translation, given.rotation, given.scale));
            self.set_extras(index, given.extras.clone());
            self.fill_node(index, model, given);
            if is_hidden_branch {
                self.set_extension(index, "KHR_node_visibility", json!({ "visible": false }));
            }
            if given.is_hidden {
                built.hidden_nodes.push(index);
            }
            if given.given_name != given.name {
                built.given_names.push((index, given.given_name.clone()));
            }
            let morphing = Morphing { node: index, targets: given.weights.len() };
            placed.insert(index, PlacedNode { node: index, morphing: Some(morphing) });
        }
        self.all_skins(model, &placed);
    }

    /// Its mesh, camera and light.
    fn fill_node(&mut self, index: usize, model: &Model, given: &Node) {
        if let Some(used) = model.mesh_of_node(given) {
            let weights = (used.weights != used.mesh.weights).then(|| numbers(used.weights));
            self.extend(index, json!({ "mesh": given.mesh, "weights": weights }));
            if !used.instances.is_empty() {
                let instancing = self.instancing(used.instances);
                self.set_extension(index, "EXT_mesh_gpu_instancing", instancing);
            }
        }
        if let Some(own) = given.camera {
            self.out.node(index)["camera"] = self.out.add("cameras", camera(own)).into();
        }
        if let Some(light) = model.exposed_light(given) {
            let mut written = self.brightness.light(light);
            if light.hidden {
                written["extras"][Light::GLTF_EXTRAS]["hidden"] = true.into();
            }
            let light = self.out.add("lights", written);
            self.set_extension(index, "KHR_lights_punctual", json!({ "light": light }));
        }
    }

    fn instancing(&mut self, instances: &[Affine3A]) -> Value {
        let parts: Vec<_> = instances.iter().map(|instance| decompose(instance, Vec3::ONE)).collect();
        let scales = parts.iter().flat_map(|(scale, ..)| scale.to_array());
        let rotations = parts.iter().flat_map(|(_, rotation, _)| unit(*rotation).to_array());
        let translations = parts.iter().flat_map(|(.., translation)| translation.to_array());
        json!({ "attributes": {
            "TRANSLATION": self.out.floats(translations, 3, None),
            "ROTATION": self.out.floats(rotations, 4, None),
            "SCALE": self.out.floats(scales, 3, None),
        } })
    }

    /// Even a skin that no node uses makes its nodes joints.
    fn all_skins(&mut self, model: &Model, placed: &Placed) {
        let mut by_address = FxHashMap::default();
        for joints in model.skins().filter(|joints| !joints.is_empty()) {
            by_address.insert(joints.as_ptr(), self.skin(joints, placed));
        }
        for (index, given) in model.nodes.iter().enumerate() {
            if let Some(skin) = by_address.get(&model.skin_of(given).as_ptr()) {
                self.out.node(index)["skin"] = (*skin).into();
            }
        }
    }

    /// Joins the nodes into their trees, and returns those at the top of the scene.
    pub(super) fn scene_of(&mut self, model: &Model, built: &mut BuiltModel) -> Vec<usize> {
        let mut is_in_scene = vec![false; model.nodes.len()];
        for index in &model.scene_nodes {
            is_in_scene[*index] = true;
        }
        let children = children_of_all(model, &is_in_scene);
        for (parent, own) in children.iter().enumerate() {
            for child in own {
                self.out.adopt(parent, *child);
            }
        }
        let is_top = |index: &usize| model.nodes[*index].parent.is_none_or(|parent| !is_in_scene[parent]);
        let mut tops: Vec<_> = model.scene_nodes.iter().copied().filter(is_top).collect();
        let needs_root = model.model_from_file != Affine3A::IDENTITY || has_skin_with_several_roots(model);
        // A scene that names a node with a parent is not valid, but is read. Such a node can have no second one.
        tops.sort_by_key(|index| model.nodes[*index].parent.is_some());
        if depth_first(&tops, &children) != model.scene_nodes {
            built.scene_nodes.clone_from(&model.scene_nodes);
        }
        if needs_root {
            let below: Vec<_> = tops.extract_if(.., |index| model.nodes[*index].parent.is_none()).collect();
            let is_moved = model.model_from_file != Affine3A::IDENTITY;
            let matrix = is_moved.then(|| numbers(Mat4::from(model.model_from_file).to_cols_array()));
            let root = self.out.add_node(json!({ "name": "Import settings", "matrix": matrix, "children": below }));
            built.root_node = Some(root);
            tops.insert(0, root);
        }
        tops
    }
}
