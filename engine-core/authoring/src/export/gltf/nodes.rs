//! Nodes, and what they hold.

use engine_core::level::{Camera, Light};
use engine_core::model::Extras;
use glam::{Affine3A, Quat, Vec3, Vec4};
use serde_json::{Value, json};

use super::writer::pruned;
use super::{Exporter, lights};
use crate::export::numbers::numbers;

pub fn unit(rotation: Quat) -> Quat {
    Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

pub fn node(name: &str, translation: Vec3, rotation: Quat, scale: Vec3) -> Value {
    json!({
        "name": name,
        "translation": (translation != Vec3::ZERO).then(|| numbers(translation.to_array())),
        "rotation": (rotation != Quat::IDENTITY).then(|| numbers(unit(rotation).to_array())),
        "scale": (scale != Vec3::ONE).then(|| numbers(scale.to_array())),
    })
}

pub fn node_at(name: &str, place: &Affine3A) -> Value {
    let (scale, rotation, translation) = engine_core::level::decompose(place, Vec3::ONE);
    node(name, translation, rotation, scale)
}

impl Exporter {
    pub(super) fn extend(&mut self, node: usize, more: Value) {
        if let (Value::Object(own), Value::Object(more)) = (self.out.node(node), pruned(more)) {
            own.extend(more);
        }
    }

    pub(super) fn set_extras(&mut self, node: usize, extras: Extras) {
        if !extras.is_empty() {
            self.out.node(node)["extras"] = extras.into();
        }
    }

    pub(super) fn child(&mut self, parent: usize, name: &str, place: &Affine3A) -> usize {
        let child = self.out.add_node(node_at(name, place));
        self.out.adopt(parent, child);
        child
    }

    /// The node for one mesh, camera or light: `node` itself, or a child of it.
    ///
    /// Some engines keep only one such thing on a node, and hiding a node hides its children too.
    pub(super) fn holder(&mut self, node: usize, noun: &str, is_hidden: bool) -> usize {
        let own = self.out.node(node);
        let is_taken = ["mesh", "camera", "extensions"].iter().any(|key| own.get(key).is_some());
        if !is_taken && !is_hidden {
            return node;
        }
        let name = format!("{} {noun}", own["name"].as_str().unwrap_or_default());
        let holder = self.child(node, &name, &Affine3A::IDENTITY);
        if is_hidden {
            self.set_extension(holder, "KHR_node_visibility", json!({ "visible": false }));
            if self.shows_hidden_nodes {
                self.out.node(holder)["scale"] = numbers([0.0; 3]);
            }
        }
        holder
    }

    pub(super) fn set_extension(&mut self, node: usize, name: &'static str, value: Value) {
        self.out.extensions.insert(name);
        self.out.node(node)["extensions"][name] = value;
    }

    /// It comes after the node's mesh, which has the first claim on the node.
    pub(super) fn add_camera_and_light(&mut self, node: usize, camera: Option<Camera>, light: Option<Light>) {
        if let Some(camera) = camera {
            let holder = self.holder(node, "camera", false);
            self.out.node(holder)["camera"] = self.out.add("cameras", lights::camera(camera)).into();
        }
        if let Some(light) = light {
            let holder = self.holder(node, "light", light.hidden);
            let mut written = self.brightness.light(light);
            if light.hidden && self.shows_hidden_nodes {
                written["extras"]["intensity"] = std::mem::replace(&mut written["intensity"], 0.into());
            }
            let index = self.out.add("lights", written);
            self.set_extension(holder, "KHR_lights_punctual", json!({ "light": index }));
        }
    }
}
