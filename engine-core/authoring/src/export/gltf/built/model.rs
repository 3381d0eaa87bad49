//! A model as it is: each node, mesh, material and clip keeps its index and its name.

use std::sync::Arc;

use engine_core::model::{BuiltModel, Deformation, Geometry, Model};
use glam::Vec3;
use serde_json::{Value, json};

use super::{BuiltGlb, ClipSizes, Form, clips};
use crate::export::gltf::Exporter;
use crate::export::gltf::nodes::node;
use crate::export::numbers::numbers;

impl BuiltGlb {
    pub fn of_model(model: &Model, form: Form) -> Self {
        let mut glb = Self::new(form);
        let exporter = &mut glb.exporter;
        let mut built = BuiltModel::default();
        built.note_collision(model);
        built.note_rig(model);
        exporter.model_materials(model, &mut built);
        exporter.add_variants(model);
        exporter.model_meshes(model, &mut built);
        exporter.all_nodes(model, &mut built);
        glb.add_scene_and_clips(model, form, built);
        glb.scene_extras = model.extras.clone().into();
        glb
    }

    /// A model's nodes and clips alone. The clips are still compressed by what that does to its skin.
    pub fn of_clips(model: &Model, form: Form) -> Self {
        let mut glb = Self::new(form);
        for given in &model.nodes {
            glb.exporter.out.add_node(node(&given.name, given.translation, given.rotation, given.scale));
        }
        glb.add_scene_and_clips(model, form, BuiltModel { node_count: model.nodes.len(), ..BuiltModel::default() });
        glb
    }

    fn add_scene_and_clips(&mut self, model: &Model, form: Form, mut built: BuiltModel) {
        let exporter = &mut self.exporter;
        self.tops = exporter.scene_of(model, &mut built);
        let size_before = exporter.out.size();
        clips::write(&mut exporter.out, model, form.clip_error, form.clip_storage(), &mut built);
        let notes = if built.rest_channels.is_empty() { 0 } else { json!(built.rest_channels).to_string().len() };
        let bytes = exporter.out.size() - size_before + notes;
        self.clip_sizes = ClipSizes { count: model.clips.len(), bytes: bytes as u64 };
        exporter.out.copyright.clone_from(&model.copyright);
        exporter.out.asset_extras = json!({ BuiltModel::KEY: without_empty_fields(json!(built)) });
    }
}

/// Its fields' own contents stay whole.
fn without_empty_fields(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, field| !field.is_null() && *field != json!([]) && *field != false);
    }
    object
}

/// Stands in for a geometry that has no vertices.
fn triangle_of_no_size() -> Arc<Geometry> {
    Arc::new(Geometry { indices: vec![0; 3], positions: vec![Vec3::ZERO], ..Geometry::default() })
}

/// For each mesh, how many joints its largest skin has.
fn joint_counts(model: &Model) -> Vec<usize> {
    let mut counts = vec![0; model.meshes.len()];
    for node in &model.nodes {
        if let Some(mesh) = node.mesh {
            counts[mesh] = model.skin_of(node).len().max(counts[mesh]);
        }
    }
    counts
}

impl Exporter {
    fn model_materials(&mut self, model: &Model, built: &mut BuiltModel) {
        for surface in model.slot_surfaces() {
            let (index, _) = self.material(&surface);
            if index == model.materials.len() {
                built.default_material = Some(index);
            }
        }
    }

    fn model_meshes(&mut self, model: &Model, built: &mut BuiltModel) {
        let no_deformation = Deformation::default();
        for (index, (mesh, joints)) in model.meshes.iter().zip(joint_counts(model)).enumerate() {
            let mut primitives = Vec::new();
            for (slot, primitive) in mesh.primitives.iter().enumerate() {
                let (geometry, deformation) = if primitive.geometry.indices.is_empty() {
                    built.empty_primitives.push((index, slot));
                    (triangle_of_no_size(), &no_deformation)
                } else {
                    (primitive.geometry.clone(), &*primitive.deformation)
                };
                let piece = (&geometry, &primitive.surface, Some((deformation, joints)));
                primitives.push(self.unprojected_primitive(piece, mesh.weights.len()));
            }
            if primitives.is_empty() {
                built.empty_meshes.push(index);
                primitives.push(self.bare_primitive(&triangle_of_no_size()));
            }
            let has_weights = mesh.weights.iter().any(|weight| *weight != 0.0);
            let written = json!({
                "name": mesh.name,
                "primitives": primitives,
                "weights": has_weights.then(|| numbers(&mesh.weights)),
                "extras": (!mesh.morph_names.is_empty()).then(|| json!({ "targetNames": mesh.morph_names })),
            });
            self.out.add("meshes", written);
        }
    }
}
