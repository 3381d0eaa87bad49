//! Meshes and textures on the GPU: uploaded when first drawn, shared, and freed with their last user.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use engine_core::image::{Image, Pixels};
use engine_core::material::{self, Map};
use engine_core::model::Geometry;
use glam::uvec2;
use rustc_hash::FxHashMap;

use crate::gl::{Format, Gl, GlError, Mesh, Sampler, Texture};

/// Keyed by address. The weak pointer keeps the address from being reused while the entry exists.
type Cache<Key, Source, Uploaded> = FxHashMap<Key, (Weak<Source>, Uploaded)>;

pub struct Resources {
    gl: Gl,
    is_anisotropic: bool,
    meshes: Cache<*const Geometry, Geometry, Mesh>,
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
        let (meshes, textures, samplers) = Default::default();
        Self { gl: gl.clone(), is_anisotropic, meshes, textures, samplers }
    }

    pub fn counts(&self) -> (usize, usize) {
        (self.meshes.len(), self.textures.len())
    }

    pub fn sweep(&mut self) {
        self.meshes.retain(|_, (source, _)| source.strong_count() > 0);
        self.textures.retain(|_, (source, _)| source.strong_count() > 0);
    }

    pub fn mesh(&mut self, geometry: &Arc<Geometry>) -> Result<&Mesh, GlError> {
        let upload = || Ok((Arc::downgrade(geometry), Mesh::new(&self.gl, geometry)?));
        Ok(&made(self.meshes.entry(Arc::as_ptr(geometry)), upload)?.1)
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
