//! Meshes and textures on the GPU: uploaded when first drawn, shared, and freed with their last user.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use engine_core::image::{Image, ImageUse, Pixels};
use engine_core::material::{self, Map};
use engine_core::model::{Deform, Deformation, Geometry};
use glam::{Vec4, uvec2};
use rustc_hash::FxHashMap;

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
    textures: Cache<(*const Image, ImageUse), Image, Texture>,
    samplers: FxHashMap<material::Sampler, Sampler>,
}

fn made<K, V>(entry: Entry<'_, K, V>, make: impl FnOnce() -> Result<V, GlError>) -> Result<&mut V, GlError> {
    Ok(match entry {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(place) => place.insert(make()?),
    })
}

fn bytes_of(image: &Image) -> &[u8] {
    match &image.pixels {
        Pixels::Bytes(bytes) => bytes,
        Pixels::Floats(floats) => bytemuck::cast_slice(floats),
    }
}

/// With mipmaps. An image that is too large for the driver is shrunk.
fn texture_of(gl: &Gl, image: &Image, usage: ImageUse) -> Result<Texture, GlError> {
    let shrunk = image.shrunk_to(gl.max_side(), usage);
    let image = shrunk.as_ref().unwrap_or(image);
    let format = match image.pixels {
        Pixels::Bytes(_) if usage.is_color => Format::Srgb,
        Pixels::Bytes(_) => Format::Bytes,
        Pixels::Floats(_) => Format::Light,
    };
    let texture = Texture::new(gl, format, uvec2(image.width, image.height), Some(bytes_of(image)))?;
    if !usage.has_coverage || !image.has_alpha() {
        texture.make_mipmaps();
        return Ok(texture);
    }
    // The driver's mipmaps would let clear pixels lend their colour.
    let usage = ImageUse { is_nearest: false, ..usage };
    let halved = |image: &Image| {
        (image.width.max(image.height) > 1).then(|| image.resized(image.width / 2, image.height / 2, usage))
    };
    for (level, mipmap) in (1..).zip(std::iter::successors(halved(image), halved)) {
        texture.set_mipmap(level, uvec2(mipmap.width, mipmap.height), bytes_of(&mipmap));
    }
    Ok(texture)
}

/// A texture of texels that are fetched by index. It grows wider where it would be too high.
fn wide_table(gl: &Gl, mut texels: Vec<Vec4>) -> Result<Texture, GlError> {
    let width = texels.len().div_ceil(gl.max_side() as usize).next_power_of_two().max(1024);
    texels.resize(texels.len().max(1).next_multiple_of(width), Vec4::ZERO);
    let size = uvec2(width as u32, (texels.len() / width) as u32);
    Texture::new(gl, Format::Floats, size, Some(bytemuck::cast_slice(&texels)))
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
            let made =
                set.and_then(|set| geometry.with_tangents(set)).or_else(|| Some(super::lod::coarse(geometry, cells?)));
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
            let offsets = morphs.iter().flatten().filter(|offsets| !offsets.is_empty());
            let offsets = offsets.map(|offsets| offsets.iter().map(|offset| offset.extend(0.0)).collect());
            let texture = wide_table(&self.gl, sets.chain(offsets).flat_map(padded).collect())?;
            Ok((Arc::downgrade(&deform.deformation), texture))
        };
        let (_, own) = made(self.deformations.entry(Arc::as_ptr(&deform.deformation)), upload)?;
        let mut arrays = influences.len() * 2;
        let mut active = Vec::new();
        for (morph, weight) in morphs.iter().zip(&deform.morph_weights) {
            let mut texel = Vec4::ZERO;
            for (side, _) in morph.iter().enumerate().filter(|(_, offsets)| !offsets.is_empty()) {
                texel[side * 2] = arrays as f32;
                texel[side * 2 + 1] = *weight;
                arrays += 1;
            }
            if *weight != 0.0 {
                active.push(texel);
            }
        }
        let joints = deform.joints.iter().flat_map(|joint| joint.to_cols_array_2d().map(Vec4::from));
        let pose = wide_table(&self.gl, active.iter().copied().chain(joints).collect())?;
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
    pub fn bind_map(&mut self, unit: u32, map: &Map, usage: ImageUse) -> Result<(), GlError> {
        let upload = || Ok((Arc::downgrade(&map.image), texture_of(&self.gl, &map.image, usage)?));
        let (_, texture) = made(self.textures.entry((Arc::as_ptr(&map.image), usage)), upload)?;
        let make = || Sampler::new(&self.gl, map.sampler, self.is_anisotropic);
        texture.bind(unit, Some(made(self.samplers.entry(map.sampler), make)?));
        Ok(())
    }
}
