//! Putting a material or a texture on faces.

use authoring::project::Index;
use authoring::{EditError, Transaction};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::level::{BrushFace, Patch, UvMapping};
use engine_core::reflect::Name;
use glam::{DVec2, UVec2, dvec2};

use super::placed::{FaceId, FaceSpace};
use super::sizes::TextureFiles;
use super::uv;

/// What a face can show.
pub const MATERIAL_KINDS: &[AssetKind] = &[AssetKind::Material, AssetKind::Texture];

/// A texture up to this many texels a side is taken to be made for a map's texel density.
const MAX_MAP_TEXTURE: u32 = 512;

/// A panorama is the sky's.
pub fn is_face_material(index: &Index, asset: &AssetRef) -> bool {
    let catalog = &index.catalog;
    let is_panorama = catalog.entry(asset.id).is_some_and(|entry| index.is_panorama(&entry.path));
    !is_panorama && catalog.kind_of(asset).is_some_and(|kind| MATERIAL_KINDS.contains(&kind))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FaceMaterial {
    /// A material or a texture.
    pub asset: AssetRef,
    /// Of its texture, if it has one.
    pub size: Option<UVec2>,
}

impl FaceMaterial {
    pub fn read(asset: &AssetRef, files: &TextureFiles) -> Self {
        Self { asset: asset.clone(), size: files.size_of(asset) }
    }

    /// `old_size` is that of the texture that the face has now. Texels that were square stay so.
    pub fn put_on(&self, face: &mut BrushFace, old_size: UVec2) {
        face.undrawn = false;
        if face.material == self.asset && self.asset.is_set() {
            return;
        }
        let is_for_maps = self.size.is_some_and(|size| size.max_element() <= MAX_MAP_TEXTURE);
        if !(face.uv.counts_texels && is_for_maps) {
            face.uv = with_square_texels(&face.uv.in_repeats(old_size), old_size, self.size.unwrap_or(UVec2::ONE));
        }
        face.material = self.asset.clone();
        face.texture = Name::default();
    }

    /// For a face that has had no material.
    pub fn put_on_new(&self, face: &mut BrushFace) {
        self.put_on(face, UVec2::ONE);
    }

    pub fn put_on_faces(&self, tx: &mut Transaction, space: FaceSpace, ids: &[FaceId]) -> Result<(), EditError> {
        space.edit(tx, ids, |faces| {
            for face in faces {
                self.put_on(&mut face.look, face.texture_size);
            }
        })
    }
}

pub fn set_patch_material(patch: &mut Patch, material: &AssetRef) {
    patch.material = material.clone();
    patch.texture = Name::default();
    patch.undrawn = false;
}

/// Changes the height of a repeat to suit a texture of other proportions, unless the old one was stretched.
fn with_square_texels(mapping: &UvMapping, old_size: UVec2, new_size: UVec2) -> UvMapping {
    let tallness = |size: UVec2| f64::from(size.y.max(1)) / f64::from(size.x.max(1));
    let stretch = mapping.u.length() / mapping.v.length() / tallness(old_size);
    if (stretch - 1.0).abs() < 1e-3 {
        uv::scaled(mapping, dvec2(1.0, tallness(new_size) / tallness(old_size)), DVec2::ZERO)
    } else {
        *mapping
    }
}
