//! Builds what meshes, nodes and the scene draw.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::data::Data;
use super::json::{self, item};
use super::{nodes, primitive};
use crate::material::Surface;
use crate::model::{Figure, Model, Part};

pub struct Builder<'a> {
    pub data: &'a Data<'a>,
    pub materials: &'a [Arc<Surface>],
    /// For primitives that name no material.
    pub plain: Arc<Surface>,
}

impl Builder<'_> {
    pub fn mesh(&self, mesh: &json::Mesh, weights: &[f32], joints: &[Mat4]) -> Result<Figure, String> {
        let mut figure = Figure::default();
        for (slot, given) in mesh.primitives.iter().enumerate() {
            let surface = given.material.map_or(Ok(&self.plain), |index| item(self.materials, index, "material"))?;
            figure.slots.push(surface.clone());
            let geometry = Arc::new(primitive::read(self.data, given, weights, joints)?);
            if !geometry.indices.is_empty() {
                figure.parts.push(Part { geometry, figure_from_part: Affine3A::IDENTITY, slot });
            }
        }
        Ok(figure)
    }

    /// Fills in the scene, and the figure of each node that has one of its own.
    pub fn scene(&self, model: &mut Model, world_from_node: &[Affine3A]) -> Result<(), String> {
        let root = self.data.root;
        let mut scene = Figure::default();
        let mut first_slots = FxHashMap::default();
        for &index in &model.scene_nodes {
            let (given, node) = (&root.nodes[index], &mut model.nodes[index]);
            scene.lights.extend(node.light.map(|light| (world_from_node[index], light)));
            let Some(mesh) = given.mesh else { continue };
            let weights = if given.weights.is_empty() { &root.meshes[mesh].weights } else { &given.weights };
            let shared = &model.meshes[mesh].figure;
            let is_skinned = root.meshes[mesh].primitives.iter().any(|given| given.attributes.contains_key("JOINTS_0"));
            let (figure, scene_from_figure) = match given.skin.filter(|_| is_skinned) {
                // A skinned mesh follows its joints alone, not its own node.
                Some(skin) => {
                    let joints = self.joints(skin, world_from_node)?;
                    (Arc::new(self.mesh(&root.meshes[mesh], weights, &joints)?), Affine3A::IDENTITY)
                }
                None => {
                    if *weights != root.meshes[mesh].weights {
                        node.figure = Some(Arc::new(self.mesh(&root.meshes[mesh], weights, &[])?));
                    }
                    if let Some(instancing) = &given.extensions.instancing {
                        node.figure =
                            Some(Arc::new(self.instanced(node.figure.as_ref().unwrap_or(shared), instancing)?));
                    }
                    (node.figure.as_ref().unwrap_or(shared).clone(), world_from_node[index])
                }
            };
            let first_slot = *first_slots.entry(mesh).or_insert_with(|| {
                scene.slots.extend(figure.slots.iter().cloned());
                scene.slots.len() - figure.slots.len()
            });
            self.data.spend(figure.parts.len(), size_of::<Part>())?;
            scene.parts.extend(figure.parts.iter().map(|part| placed(part, scene_from_figure, first_slot)));
        }
        model.scene = Arc::new(scene);
        Ok(())
    }

    fn joints(&self, skin: usize, world_from_node: &[Affine3A]) -> Result<Vec<Mat4>, String> {
        let skin = item(&self.data.root.skins, skin, "skin")?;
        let binds = skin.inverse_bind_matrices.map(|index| self.data.accessor(index)).transpose()?;
        let binds: Vec<[f32; 16]> = binds.unwrap_or_default().elements();
        let joint = |(index, node): (usize, &usize)| {
            let joint_from_mesh = binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            Ok(*item(world_from_node, *node, "node")? * joint_from_mesh)
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    fn instanced(&self, figure: &Figure, instancing: &json::Instancing) -> Result<Figure, String> {
        let read = |name: &str| instancing.attributes.get(name).map(|index| self.data.accessor(*index)).transpose();
        let translations: Vec<Vec3> = read("TRANSLATION")?.unwrap_or_default().elements();
        let rotations: Vec<Vec4> = read("ROTATION")?.unwrap_or_default().elements();
        let scales: Vec<Vec3> = read("SCALE")?.unwrap_or_default().elements();
        let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
        self.data.spend(count, figure.parts.len() * size_of::<Part>())?;
        let instances = (0..count).map(|index| {
            Affine3A::from_scale_rotation_translation(
                scales.get(index).copied().unwrap_or(Vec3::ONE),
                rotations.get(index).map_or(Quat::IDENTITY, |given| nodes::unit(Quat::from_vec4(*given))),
                translations.get(index).copied().unwrap_or_default(),
            )
        });
        let parts = instances.flat_map(|instance| figure.parts.iter().map(move |part| placed(part, instance, 0)));
        Ok(Figure { parts: parts.collect(), slots: figure.slots.clone(), lights: Vec::new() })
    }
}

fn placed(part: &Part, transform: Affine3A, first_slot: usize) -> Part {
    let figure_from_part = transform * part.figure_from_part;
    Part { geometry: part.geometry.clone(), figure_from_part, slot: first_slot + part.slot }
}
