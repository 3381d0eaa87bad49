//! Turns a glTF, OBJ, FBX or BVH file into a [`Model`].

mod bvh;
mod exposure;
mod fbx_obj;
mod gltf;
mod tangents;

use std::path::Path;

pub use bvh::{BvhFirstFrame, BvhSettings, BvhUnits, BvhUp};
pub use exposure::LUMENS_PER_WATT;
pub use gltf::split_glb;
use rustc_hash::FxHashSet;

use super::link::Links;
use super::rig::RigSettings;
use super::{Model, ModelSettings};
use crate::Diagnostic;
use crate::assets::{HandleFile, Load, Sources};

impl Load for Model {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        Self::read(path, sources, true, None)
    }
}

impl Model {
    /// Loads it without the material files that its import settings name.
    #[doc(hidden)]
    pub fn load_with_own_materials(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        Self::read(path, sources, false, None)
    }

    /// As [`Self::load_with_own_materials`], with other settings than those of its handle.
    #[doc(hidden)]
    pub fn load_with_settings(path: &Path, sources: &Sources, settings: ModelSettings) -> Result<Self, Diagnostic> {
        Self::read(path, sources, false, Some(settings))
    }

    fn read(
        path: &Path,
        sources: &Sources,
        uses_material_files: bool,
        settings: Option<ModelSettings>,
    ) -> Result<Self, Diagnostic> {
        let is_built = sources.catalog.manifest().is_some();
        let path = &sources.catalog.stored_file(path);
        let handle = if is_built { None } else { HandleFile::read_from(sources.files(), path) };
        let has_settings = settings.is_some() || handle.is_some();
        let settings = settings.or_else(|| handle.as_ref().map(HandleFile::settings)).unwrap_or_default();
        let links = Links::new(path, handle, sources);
        let mut model = if fbx_obj::reads(path) {
            fbx_obj::read(path, &links, &settings)?
        } else if bvh::reads(path) {
            bvh::read(path, &links, has_settings.then_some(&settings))?
        } else {
            gltf::read(path, &links)?
        };
        links.finish(&mut model);
        if settings.rig != RigSettings::default() {
            model.rig_settings.clone_from(&settings.rig);
        }
        model.find_bare_joints();
        model.find_material_slots();
        if !is_built {
            model.mark_material_slots();
        }
        if uses_material_files {
            model.use_material_files(&settings.materials, path, sources);
        }
        model.complete_morph_weights();
        model.finish_lights();
        // A built model comes with the settings that it was built with.
        model.model_from_file = settings.model_from_file() * model.model_from_file;
        model.joints = model.joint_nodes().collect::<FxHashSet<_>>().len();
        for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            primitive.add_missing_tangents(&model.materials);
        }
        model.cut_clips(&settings.cuts, path);
        model.edit_clips(&settings.clip_edits, path);
        model.collider = settings.collider.or(model.collider.take());
        if settings.collision_names || model.has_collision_names {
            model.find_collision_meshes();
        }
        model.build_figures();
        Ok(model)
    }

    /// Gives each node one weight for each morph target of its mesh.
    fn complete_morph_weights(&mut self) {
        for node in &mut self.nodes {
            let defaults = node.mesh.map_or(&[][..], |mesh| &self.meshes[mesh].weights);
            node.weights.truncate(defaults.len());
            node.weights.extend(&defaults[node.weights.len()..]);
        }
    }
}
