//! Meshes and textures on the GPU: uploaded when first drawn, shared, and freed with their last user.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use engine_core::image::{Image, Pixels};
use engine_core::material::{self, Map};
use engine_core::model::{Deform, Deformation, Geometry};
use glam::{Vec4, uvec2};
use rustc_hash::FxHashMap;

use super::lights::table;
use crate::Sky;
use crate::gl::{Format, Gl, GlError, Mesh, Program, Sampler, Texture};

/// Keyed by address. The weak pointer keeps the address from being reused while the entry exists.
type Cache<Key, Source, Uploaded> = FxHashMap<Key, (Weak<Source>, Uploaded)>;

type MeshKey = (*const Geometry, Option<usize>, Option<u8>);

pub struct Resources {
    gl: Gl,
    is_anisotropic: bool,
    /// With the UV set that tangents were made for and the cells of a coarse one; and whether there are any tangents.
    meshes: Cache<MeshKey, Geometry, (Mesh, bool)>,
    deformations: Cache<*const Deformation, Deformation, Texture>,
    skies: Cache<*const Sky, Sky, Texture>,
    textures: Cache<(*const Image, Format), Image, Texture>,
    samplers: FxHashMap<material::Sampler, Sampler>,
}

fn made<K, V>(entry: Entry<'_, K, V>, make: impl FnOnce() -> Result<V, GlError>) -> Result<&mut V, GlError> {
    Ok(match entry {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(place) => place.insert(make()?),
    })
}

impl Resources {
    pub fn new(gl: &Gl, is_anisotropic: bool) -> Self {
        let (meshes, deformations, skies, textures, samplers) = Default::default();
        Self { gl: gl.clone(), is_anisotropic, meshes, deformations, skies, textures, samplers }
    }

    pub fn counts(&self) -> (usize, usize) {
        (self.meshes.len(), self.textures.len())
    }

    pub fn sweep(&mut self) {
        self.deformations.retain(|_, (source, _)| source.strong_count() > 0);
        self.skies.retain(|_, (source, _)| source.strong_count() > 0);
        self.meshes.retain(|_, (source, _)| source.strong_count() > 0);
        self.textures.retain(|_, (source, _)| source.strong_count() > 0);
    }

    /// With `bumped_set`, a geometry that has no tangents gets them. Also returns whether it has them now.
    pub fn mesh(
        &mut self,
        geometry: &Arc<Geometry>,
        bumped_set: Option<usize>,
        cells: Option<u8>,
    ) -> Result<&(Mesh, bool), GlError> {
        let set = bumped_set.filter(|_| geometry.tangents.is_empty() && cells.is_none());
        let upload = || {
            let made = set
                .and_then(|set| geometry.with_tangents(set))
                .or_else(|| Some(super::coarse::coarse(geometry, cells?)));
            let shown = made.as_ref().unwrap_or(geometry);
            Ok((Arc::downgrade(geometry), (Mesh::new(&self.gl, shown)?, !shown.tangents.is_empty())))
        };
        Ok(&made(self.meshes.entry((Arc::as_ptr(geometry), set, cells)), upload)?.1)
    }

    /// Returns the texture of the pose, which must outlive the draw. `shaders/deform.glsl` tells the layout.
    pub fn bind_deform(&mut self, program: &Program, deform: &Deform, vertices: usize) -> Result<Texture, GlError> {
        let Deformation { morphs, influences } = &*deform.deformation;
        let upload = || {
            let padded = |texels: Vec<Vec4>| texels.into_iter().chain(std::iter::repeat(Vec4::ZERO)).take(vertices);
            let sets = influences.iter().flat_map(|set| {
                [set.iter().map(|it| it.0.map(f32::from).into()).collect(), set.iter().map(|it| it.1.into()).collect()]
            });
            let offsets =
                morphs.iter().flatten().map(|offsets| offsets.iter().map(|offset| offset.extend(0.0)).collect());
            Ok((
                Arc::downgrade(&deform.deformation),
                table(&self.gl, Format::Floats, sets.chain(offsets).flat_map(padded).collect())?,
            ))
        };
        let (_, own) = made(self.deformations.entry(Arc::as_ptr(&deform.deformation)), upload)?;
        let active = (0..morphs.len()).zip(&deform.morph_weights).filter(|(_, weight)| **weight != 0.0);
        let active: Vec<_> =
            active.map(|(morph, weight)| Vec4::new((influences.len() + morph) as f32, *weight, 0.0, 0.0)).collect();
        let joints = deform.joints.iter().flat_map(|joint| joint.to_cols_array_2d().map(Vec4::from));
        let pose = table(&self.gl, Format::Floats, active.iter().copied().chain(joints).chain([Vec4::ZERO]).collect())?;
        own.bind(13, None);
        pose.bind(14, None);
        program
            .set("u_deformation", 13)
            .set("u_pose", 14)
            .set("u_vertices", vertices as i32)
            .set("u_morphs", active.len() as i32);
        program
            .set("u_joints", deform.joints.len() as i32)
            .set("u_sets", if deform.joints.is_empty() { 0 } else { influences.len() as i32 });
        Ok(pose)
    }

    pub fn bind_sky(&mut self, unit: u32, sky: &Arc<Sky>) -> Result<(), GlError> {
        let upload = || Ok((Arc::downgrade(sky), Texture::cube(&self.gl, crate::sky::SIDE as u32, &sky.levels)?));
        made(self.skies.entry(Arc::as_ptr(sky)), upload).map(|(_, texture)| texture.bind(unit, None))
    }

    /// Uploading uses unit 0, so `unit` must be another.
    pub fn bind_map(&mut self, unit: u32, map: &Map, is_color: bool) -> Result<(), GlError> {
        let image = &map.image;
        let (format, bytes) = match &image.pixels {
            Pixels::Bytes(bytes) => (if is_color { Format::Srgb } else { Format::Bytes }, bytes.as_slice()),
            Pixels::Floats(floats) => (Format::Light, bytemuck::cast_slice(floats)),
        };
        let (_, texture) = made(self.textures.entry((Arc::as_ptr(image), format)), || {
            let texture = Texture::new(&self.gl, format, uvec2(image.width, image.height), Some(bytes))?;
            texture.make_mipmaps();
            Ok((Arc::downgrade(image), texture))
        })?;
        let make = || Sampler::new(&self.gl, map.sampler, self.is_anisotropic);
        texture.bind(unit, Some(made(self.samplers.entry(map.sampler), make)?));
        Ok(())
    }
}
