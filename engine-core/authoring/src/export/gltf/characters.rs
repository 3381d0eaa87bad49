//! Models that move: their own nodes, with skins, morphs and clips.

use std::sync::Arc;

use engine_core::material::Surface;
use engine_core::model::{Channel, Clip, Interpolation, Model, Property};
use glam::{Affine3A, Mat4, Quat};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::Exporter;
use crate::export::json::numbers;

/// For each node of a model, its index in the file and how many morphs its mesh has.
pub type Placed = Vec<Option<(usize, usize)>>;

impl Exporter {
    /// `surfaces` are by the slots of the model's whole scene.
    pub(super) fn character(&mut self, entity: usize, model: &Model, surfaces: &[Arc<Surface>]) -> Placed {
        let root = if model.model_from_file == Affine3A::IDENTITY {
            entity
        } else {
            self.child(entity, "Import settings", &model.model_from_file)
        };
        let mut placed: Placed = vec![None; model.nodes.len()];
        let joints = model.scene_nodes.iter().flat_map(|node| model.skin_of(&model.nodes[*node])).map(|(node, _)| node);
        for &wanted in model.scene_nodes.iter().chain(joints) {
            let lacking: Vec<_> = std::iter::successors(Some(wanted), |it| model.nodes[*it].parent)
                .take_while(|it| placed[*it].is_none())
                .collect();
            for (index, node) in lacking.into_iter().rev().map(|index| (index, &model.nodes[index])) {
                let own = self.out.add_node(super::node(&node.name, node.translation, node.rotation, node.scale));
                self.out.adopt(node.parent.and_then(|parent| placed[parent]).map_or(root, |it| it.0), own);
                placed[index] = Some((own, 0));
            }
        }
        let (mut first_slots, mut slots) = (FxHashMap::default(), 0);
        for (index, node) in model.scene_nodes.iter().map(|index| (*index, &model.nodes[*index])) {
            let (own, skin) = (placed[index].map_or(root, |it| it.0), model.skin_of(node));
            self.fit_out(own, node.light, None);
            let Some(mesh) = node.mesh.map(|mesh| &model.meshes[mesh]) else { continue };
            let first = *first_slots.entry(node.mesh).or_insert(slots);
            slots = slots.max(first + mesh.primitives.len());
            let morphs = mesh.primitives.iter().map(|it| it.deformation.morphs.len()).max().unwrap_or(0);
            let pieces: Vec<_> = (first..)
                .zip(&mesh.primitives)
                .map(|(slot, it)| {
                    (&it.geometry, surfaces.get(slot).unwrap_or(&it.surface), Some((&*it.deformation, skin.len())))
                })
                .collect();
            let Some(mesh) = self.mesh(&mesh.name, &pieces, morphs) else { continue };
            let holders: Vec<_> = node
                .instances
                .iter()
                .filter(|_| skin.is_empty())
                .map(|place| self.child(own, &node.name, place))
                .collect();
            placed[index] = Some((own, if holders.is_empty() { morphs } else { 0 }));
            for holder in if holders.is_empty() { vec![own] } else { holders } {
                let weights: Vec<_> =
                    (0..morphs).map(|morph| node.weights.get(morph).copied().unwrap_or(0.0)).collect();
                let skin = (!skin.is_empty()).then(|| self.skin(skin, &placed));
                self.extend(holder, json!({ "mesh": mesh, "weights": numbers(weights), "skin": skin }));
            }
        }
        placed
    }

    fn skin(&mut self, joints: &[(usize, Mat4)], placed: &Placed) -> usize {
        let (mut seen, mut nodes) = (FxHashSet::default(), Vec::new());
        let binds = *self.binds.entry(joints.as_ptr().addr()).or_insert_with(|| {
            self.out.floats(
                joints.iter().flat_map(|(_, bind)| Mat4::from(Affine3A::from_mat4(*bind)).to_cols_array()),
                16,
                None,
            )
        });
        // A skin lists a node once, so a repeat gets a child that stands in for it.
        for (own, _) in joints.iter().filter_map(|(node, _)| placed[*node]) {
            nodes.push(if seen.insert(own) { own } else { self.child(own, "Joint", &Affine3A::IDENTITY) });
        }
        self.out.share("skins", json!({ "joints": nodes, "inverseBindMatrices": binds }))
    }

    pub(super) fn animation(&mut self, name: &str, clip: &Clip, placed: &Placed) {
        let (mut samplers, mut channels, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let all: Vec<_> = clip.trimmed_channels().collect();
        for Channel { node, property, interpolation, width, times, mut values } in all.into_iter().rev() {
            let Some((node, morphs)) = placed.get(node).copied().flatten() else { continue };
            let path = ["translation", "rotation", "scale", "weights"][property as usize];
            if (property == Property::Weights && width != morphs) || !seen.insert((node, path)) {
                continue;
            } else if (property, interpolation) == (Property::Rotation, Interpolation::Cubic) {
                values
                    .chunks_mut(4)
                    .skip(1)
                    .step_by(3)
                    .for_each(|it| super::unit(Quat::from_slice(it)).write_to_slice(it));
            }
            let [input, output] =
                [(times, 1), (values, if property == Property::Weights { 1 } else { width })].map(|(floats, width)| {
                    let key = (engine_core::text::long_hash(bytemuck::cast_slice(&floats)), width);
                    *self.keys.entry(key).or_insert_with(|| self.out.floats(floats, width, None))
                });
            let interpolation = ["STEP", "LINEAR", "CUBICSPLINE"][interpolation as usize];
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        if !channels.is_empty() {
            self.out
                .add("animations", json!({ "name": name, "channels": Value::from(channels), "samplers": samplers }));
        }
    }
}
