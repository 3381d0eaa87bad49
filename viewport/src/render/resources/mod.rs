//! Meshes and textures on the GPU: uploaded when first drawn, shared, and freed with their last user.

mod deform;
mod images;
pub mod lod;
pub mod shadow_atlas;

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use engine_core::Bounds;
use engine_core::image::{Image, ImageUse};
use engine_core::material::{self, Map};
use engine_core::model::{Deform, Deformation, Geometry};
use rustc_hash::FxHashMap;

use self::shadow_atlas::ShadowAtlas;
use super::probes::ProbeAtlas;
use super::shaders::units;
use crate::gl::{Gl, GlError, Mesh, Program, Sampler, Texture};
use crate::scene::Sky;

pub struct Resources {
    gl: Gl,
    is_anisotropic: bool,
    meshes: Cache<Geometry, MeshVariant, UploadedMesh>,
    bounds: Cache<Geometry, (), Bounds>,
    deformations: Cache<Deformation, (), Texture>,
    skies: Cache<Sky, (), Texture>,
    textures: Cache<Image, ImageUse, Texture>,
    samplers: FxHashMap<material::Sampler, Sampler>,
    pub shadow_atlas: ShadowAtlas,
    pub probe_atlas: ProbeAtlas,
}

pub struct UploadedMesh {
    pub mesh: Mesh,
    pub has_tangents: bool,
}

/// How a geometry is changed before it is uploaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MeshVariant {
    Unchanged,
    WithTangents { uv_set: usize },
    Coarse { cells: u8 },
}

/// What was uploaded for each source, in each of its variants.
struct Cache<Source, Variant, Uploaded> {
    /// By address. The weak pointer keeps the address from being reused while the entry exists.
    entries: FxHashMap<(*const Source, Variant), (Weak<Source>, Uploaded)>,
}

impl<Source, Variant: Eq + Hash, Uploaded> Cache<Source, Variant, Uploaded> {
    fn new() -> Self {
        Self { entries: FxHashMap::default() }
    }

    fn get_or_upload(
        &mut self,
        source: &Arc<Source>,
        variant: Variant,
        upload: impl FnOnce() -> Result<Uploaded, GlError>,
    ) -> Result<&Uploaded, GlError> {
        let (_, uploaded) = match self.entries.entry((Arc::as_ptr(source), variant)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert((Arc::downgrade(source), upload()?)),
        };
        Ok(uploaded)
    }

    fn sweep(&mut self) {
        self.entries.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

impl Resources {
    pub fn new(gl: &Gl, is_anisotropic: bool) -> Self {
        Self {
            gl: gl.clone(),
            is_anisotropic,
            probe_atlas: ProbeAtlas::default(),
            meshes: Cache::new(),
            bounds: Cache::new(),
            deformations: Cache::new(),
            skies: Cache::new(),
            textures: Cache::new(),
            samplers: FxHashMap::default(),
            shadow_atlas: ShadowAtlas::default(),
        }
    }

    pub fn mesh_count(&self) -> usize {
        self.meshes.entries.len()
    }

    pub fn texture_count(&self) -> usize {
        self.textures.entries.len()
    }

    /// Frees what was uploaded for sources that are gone.
    pub fn sweep(&mut self) {
        self.deformations.sweep();
        self.skies.sweep();
        self.meshes.sweep();
        self.textures.sweep();
        self.bounds.sweep();
        self.shadow_atlas.sweep();
    }

    /// Frees at once the mesh of a geometry that was made for one draw.
    pub fn forget_mesh(&mut self, geometry: &Arc<Geometry>) {
        self.meshes.entries.remove(&(Arc::as_ptr(geometry), MeshVariant::Unchanged));
    }

    /// Measured once for each geometry.
    pub fn bounds_of(&mut self, geometry: &Arc<Geometry>) -> Bounds {
        self.bounds.get_or_upload(geometry, (), || Ok(geometry.bounds())).copied().unwrap_or_default()
    }

    /// With `lod` the mesh is a coarse one. Otherwise, with `tangent_uv_set`, a geometry that has no tangents gets them.
    pub fn mesh(
        &mut self,
        geometry: &Arc<Geometry>,
        tangent_uv_set: Option<usize>,
        lod: Option<u8>,
    ) -> Result<&UploadedMesh, GlError> {
        let variant = match (lod, tangent_uv_set) {
            (Some(cells), _) => MeshVariant::Coarse { cells },
            (None, Some(uv_set)) if geometry.tangents.is_empty() => MeshVariant::WithTangents { uv_set },
            (None, _) => MeshVariant::Unchanged,
        };
        self.meshes.get_or_upload(geometry, variant, || {
            let changed = match variant {
                MeshVariant::Unchanged => None,
                MeshVariant::WithTangents { uv_set } => geometry.with_tangents(uv_set),
                MeshVariant::Coarse { cells } => Some(lod::coarse(geometry, cells)),
            };
            let shown = changed.as_ref().unwrap_or(geometry);
            Ok(UploadedMesh { mesh: Mesh::new(&self.gl, shown)?, has_tangents: !shown.tangents.is_empty() })
        })
    }

    /// Gives `program` a skin and morph targets. Returns the texture of the pose, which must outlive the draw.
    pub fn bind_deform(&mut self, program: &Program, deform: &Deform, vertices: usize) -> Result<Texture, GlError> {
        let upload = || deform::upload_vertex_data(&self.gl, &deform.deformation, vertices);
        let vertex_data = self.deformations.get_or_upload(&deform.deformation, (), upload)?;
        let morphs = deform::active_morphs(deform);
        let pose = deform::upload_pose(&self.gl, &morphs, &deform.joints)?;
        let influence_sets = if deform.joints.is_empty() { 0 } else { deform.deformation.influences.len() };
        vertex_data.bind(units::DEFORMATION, None);
        pose.bind(units::POSE, None);
        program.set_unit("u_deformation", units::DEFORMATION);
        program.set_unit("u_pose", units::POSE);
        program.set("u_vertices", vertices as i32);
        program.set("u_morphs", morphs.len() as i32);
        program.set("u_joints", deform.joints.len() as i32);
        program.set("u_sets", influence_sets as i32);
        Ok(pose)
    }

    pub fn bind_sky(&mut self, unit: u32, sky: &Arc<Sky>) -> Result<(), GlError> {
        let upload = || Texture::cube(&self.gl, Sky::CUBE_SIDE as u32, &sky.levels);
        self.skies.get_or_upload(sky, (), upload)?.bind(unit, None);
        Ok(())
    }

    /// Uploading uses [`units::SCRATCH`], so `unit` must be another.
    pub fn bind_map(&mut self, unit: u32, map: &Map, usage: ImageUse) -> Result<(), GlError> {
        let texture = self.textures.get_or_upload(&map.image, usage, || images::upload(&self.gl, &map.image, usage))?;
        let sampler = match self.samplers.entry(map.sampler) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Sampler::new(&self.gl, map.sampler, self.is_anisotropic)?),
        };
        texture.bind(unit, Some(sampler));
        Ok(())
    }
}
