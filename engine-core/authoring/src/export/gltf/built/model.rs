//! A model as it is: each node, mesh, material and clip keeps its index and its name.

use std::sync::Arc;

use engine_core::model::{BuiltModel, Clip, Deformation, Geometry, Model};
use glam::Vec3;
use serde_json::{Value, json};

use super::{BuiltGlb, Form};
use crate::export::gltf::Exporter;
use crate::export::gltf::clips::Placed;
use crate::export::numbers::numbers;

impl BuiltGlb {
    pub fn of_model(model: &Model, form: Form) -> Self {
        let mut glb = Self::new(form);
        let exporter = &mut glb.exporter;
        let mut built = BuiltModel::default();
        built.note_collision(model);
        exporter.model_materials(model, &mut built);
        exporter.add_variants(model);
        exporter.model_meshes(model, &mut built);
        let placed = exporter.all_nodes(model, &mut built);
        glb.tops = exporter.scene_of(model, &mut built);
        for clip in &model.clips {
            exporter.whole_clip(clip, &placed);
        }
        exporter.out.copyright.clone_from(&model.copyright);
        exporter.out.asset_extras = json!({ BuiltModel::KEY: without_empty_fields(json!(built)) });
        glb.scene_extras = model.extras.clone().into();
        glb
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

    fn whole_clip(&mut self, clip: &Clip, placed: &Placed) {
        let mut keyed = self.keyed(clip.exact_channels().collect(), placed);
        // A clip lasts until its last key, and must have a channel.
        if keyed.channels.is_empty() || keyed.end < clip.duration {
            let input = self.out.floats([clip.duration], 1, None);
            let output = self.out.floats([0.0; 3], 3, None);
            if keyed.channels.is_empty() {
                keyed.channels.push(json!({ "sampler": 0, "target": { "path": "translation" } }));
            }
            keyed.samplers.push(json!({ "input": input, "output": output }));
        }
        let animation = json!({ "name": clip.name, "channels": keyed.channels, "samplers": keyed.samplers });
        self.out.add("animations", animation);
    }
}
