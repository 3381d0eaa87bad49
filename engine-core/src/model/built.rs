//! What a built model says of itself, so that it loads as the model that it was built from.

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::rig::RigSettings;
use super::{Channel, Collider, Model, Property};
use crate::assets::Catalog;
use crate::{Reflect, json};

/// What glTF has no place for. It is kept in the file's `asset.extras`, under [`Self::KEY`].
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct BuiltModel {
    /// The nodes from this index on are not the source's. glTF needs them: a root, or a joint that a skin lists twice.
    pub node_count: usize,
    /// The added node whose matrix holds the import settings.
    pub root_node: Option<usize>,
    /// The scene's nodes in the order that numbers the material slots, unless that is depth first.
    pub scene_nodes: Vec<usize>,
    /// The nodes whose own meshes and lights are not shown.
    pub hidden_nodes: Vec<usize>,
    /// The name that a node had in the source, where that was empty or taken.
    pub given_names: Vec<(usize, String)>,
    /// The added material of the faces that had none. It is the last.
    pub default_material: Option<usize>,
    /// A mesh and a primitive of it that has no vertices. glTF allows none such, so it is a triangle of no size.
    pub empty_primitives: Vec<(usize, usize)>,
    /// The meshes that have no primitives, and are written likewise.
    pub empty_meshes: Vec<usize>,
    /// A node, a glTF path, and the clips whose channel for that was left out, as it only holds the value at rest.
    pub rest_channels: Vec<(usize, String, Vec<usize>)>,
    /// Meshes are taken for colliders by their names.
    pub collision_names: bool,
    /// The collider of the import settings.
    pub collider: Option<serde_json::Value>,
    /// The rig of the import settings, after the bones that the source itself declares.
    pub rig: Option<serde_json::Value>,
}

impl BuiltModel {
    /// Its key among the extras.
    pub const KEY: &str = "quintet_model";
    /// The key among a primitive's extras for its levels of detail.
    pub const LODS_KEY: &str = "quintet_lods";

    /// Notes the import settings of `model` that are about collision.
    pub fn note_collision(&mut self, model: &Model) {
        self.collision_names = !model.collision_meshes.is_empty();
        let as_json = |own: &Collider| json::write(&Collider::schema(), &own.to_value(), &Catalog::default());
        self.collider = model.collider.as_ref().map(as_json);
    }

    /// Notes what is known of the skeleton of `model` beyond its names and its shape.
    pub fn note_rig(&mut self, model: &Model) {
        let mut rig = RigSettings { bones: Vec::new(), chains: model.rig_settings.chains.clone() };
        for (bone, node) in &model.declared_bones {
            rig.set(*bone, &model.nodes[*node].name);
        }
        for choice in &model.rig_settings.bones {
            rig.set(choice.bone, &choice.joint.0);
        }
        if rig != RigSettings::default() {
            self.rig = Some(json::write(&RigSettings::schema(), &rig.to_value(), &Catalog::default()));
        }
    }

    /// Undoes what the build did to fit glTF. `model_from_file` is the matrix of the root node.
    pub(super) fn restore(self, model: &mut Model, model_from_file: Affine3A) -> Result<(), String> {
        let damaged = || format!("its {} names what the file does not hold", Self::KEY);
        self.restore_rest_channels(model).ok_or_else(damaged)?;
        self.remove_added_nodes(model).ok_or_else(damaged)?;
        self.restore_nodes(model).ok_or_else(damaged)?;
        self.empty_the_stand_ins(model).ok_or_else(damaged)?;
        if let Some(index) = self.default_material {
            remove_default_material(model, index).ok_or_else(damaged)?;
        }
        if let Some(given) = &self.collider {
            let value = json::read(&Collider::schema(), given, &Catalog::default()).ok();
            model.collider = Some(value.and_then(|value| Collider::from_value(&value)).ok_or_else(damaged)?);
        }
        if let Some(given) = &self.rig {
            let value = json::read(&RigSettings::schema(), given, &Catalog::default()).ok();
            model.rig_settings = value.and_then(|value| RigSettings::from_value(&value)).ok_or_else(damaged)?;
        }
        model.has_collision_names = self.collision_names;
        model.model_from_file = model_from_file;
        // Its lights have the exposure applied.
        model.exposure = 0.0;
        Ok(())
    }

    /// They count when a clip plays on another model, whose rest pose differs.
    fn restore_rest_channels(&self, model: &mut Model) -> Option<()> {
        let mut restored = vec![Vec::new(); model.clips.len()];
        for (index, path, clips) in &self.rest_channels {
            let node = model.nodes.get(*index)?;
            let at_rest: [(Property, &[f32]); 3] = [
                (Property::Translation, &node.translation.to_array()),
                (Property::Rotation, &node.rotation.to_array()),
                (Property::Scale, &node.scale.to_array()),
            ];
            let (property, value) = at_rest.into_iter().find(|(property, _)| property.gltf_path() == path)?;
            for &clip in clips {
                let duration = model.clips.get(clip)?.duration;
                restored[clip].push(Channel::constant(*index, property, value, duration));
            }
        }
        for (clip, mut channels) in model.clips.iter_mut().zip(restored) {
            if !channels.is_empty() {
                channels.extend_from_slice(&clip.channels);
                clip.channels = channels.into();
            }
        }
        Some(())
    }

    fn remove_added_nodes(&self, model: &mut Model) -> Option<()> {
        let is_own = |node: &usize| *node < self.node_count;
        for (joint, _) in model.skins.iter_mut().flat_map(|skin| &mut skin.0) {
            if !is_own(joint) {
                *joint = model.nodes[*joint].parent.filter(is_own)?;
            }
        }
        model.nodes.truncate(self.node_count);
        for node in &mut model.nodes {
            node.parent = node.parent.filter(is_own);
        }
        model.node_order.retain(is_own);
        model.scene_nodes.retain(is_own);
        Some(())
    }

    fn restore_nodes(&self, model: &mut Model) -> Option<()> {
        for index in &self.hidden_nodes {
            model.nodes.get_mut(*index)?.is_hidden = true;
        }
        for (index, name) in &self.given_names {
            model.nodes.get_mut(*index)?.given_name.clone_from(name);
        }
        if self.scene_nodes.is_empty() {
            return Some(());
        }
        let mut sorted = self.scene_nodes.clone();
        sorted.sort_unstable();
        model.scene_nodes.sort_unstable();
        if sorted != model.scene_nodes {
            return None;
        }
        model.scene_nodes.clone_from(&self.scene_nodes);
        Some(())
    }

    fn empty_the_stand_ins(&self, model: &mut Model) -> Option<()> {
        for (mesh, primitive) in &self.empty_primitives {
            let primitive = model.meshes.get_mut(*mesh)?.primitives.get_mut(*primitive)?;
            primitive.geometry = Default::default();
            primitive.deformation = Default::default();
        }
        for mesh in &self.empty_meshes {
            model.meshes.get_mut(*mesh)?.primitives.clear();
        }
        Some(())
    }
}

/// The primitives that have it keep it.
fn remove_default_material(model: &mut Model, index: usize) -> Option<()> {
    let primitives = model.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut of_variants = primitives.flat_map(|primitive| primitive.variant_materials.values());
    if model.materials.len().checked_sub(1) != Some(index) || of_variants.any(|material| *material == index) {
        return None;
    }
    model.materials.truncate(index);
    model.texture_marks.truncate(index);
    Some(())
}
