//! How large the texture of a face's material is.

use std::cell::RefCell;
use std::sync::Arc;

use engine_core::assets::{AssetKind, AssetRef, Catalog, Load, Sources};
use engine_core::image::Image;
use engine_core::level::UvMapping;
use engine_core::material::{LoadedMaterial, Material};
use engine_core::scene::Brushes;
use engine_core::text::read_file_from;
use glam::UVec2;
use rustc_hash::FxHashMap;

pub trait TextureSizes {
    /// In texels, of a texture or of a material's base colour texture. Without one it is the placeholder's.
    fn texture_size(&self, material: &AssetRef) -> UVec2;
}

impl TextureSizes for Brushes {
    fn texture_size(&self, material: &AssetRef) -> UVec2 {
        Brushes::texture_size(self, material)
    }
}

/// Reads sizes from the headers of files, for materials that may not be loaded.
pub struct TextureFiles {
    sources: Sources,
    known: RefCell<FxHashMap<AssetRef, Option<UVec2>>>,
}

impl TextureFiles {
    pub fn new(catalog: &Arc<Catalog>) -> Self {
        Self { sources: Sources { catalog: catalog.clone(), images: None }, known: RefCell::default() }
    }

    /// `None` if it has no texture that can be read.
    pub fn size_of(&self, material: &AssetRef) -> Option<UVec2> {
        *self.known.borrow_mut().entry(material.clone()).or_insert_with(|| self.read(material))
    }

    fn read(&self, material: &AssetRef) -> Option<UVec2> {
        let catalog = &self.sources.catalog;
        let texture = match catalog.entry(material.id)?.kind {
            AssetKind::Texture => material.id,
            AssetKind::Material => {
                let loaded = LoadedMaterial::load(&catalog.file(material.id)?, &self.sources).ok()?;
                Material::from_fields(&loaded.fields).base_color_texture.id
            }
            _ => return None,
        };
        let bytes = read_file_from(self.sources.files(), &catalog.file(texture)?).ok()?;
        Image::size_of(&bytes).ok().map(UVec2::from)
    }
}

impl TextureSizes for TextureFiles {
    fn texture_size(&self, material: &AssetRef) -> UVec2 {
        self.size_of(material).unwrap_or(UvMapping::PLACEHOLDER_SIZE)
    }
}
