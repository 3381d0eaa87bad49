//! The surfaces that faces and patches wear. Those that wear the same material share one, so they can be merged.

use std::sync::{Arc, LazyLock, Weak};

use glam::{UVec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;
use crate::assets::{AssetId, AssetRef, Assets};
use crate::document::{Document, RecordId};
use crate::image::Image;
use crate::level::{Blockout, UvMapping};
use crate::material::{Map, Surface};
use crate::reflect::Name;
use crate::scene::LevelContext;
use crate::scene::systems::held_assets::{HeldAssets, PLACEHOLDER};
use crate::text::content_hash;

/// The size that a mapping in texels goes by.
pub fn texture_size(surface: &Surface) -> UVec2 {
    surface.maps().next().map_or(UvMapping::PLACEHOLDER_SIZE, |(_, map)| map.image.size_in_file)
}

/// The grid of metres in its usual colour.
pub static GRID: LazyLock<Arc<Surface>> = LazyLock::new(|| grid(Blockout::default().color));

fn grid(color: Vec3) -> Arc<Surface> {
    Blockout { color, ..Blockout::default() }.figure().slots[0].clone()
}

static CHECKER: LazyLock<Arc<Image>> = LazyLock::new(|| {
    let size = UvMapping::PLACEHOLDER_SIZE;
    let texel = |x, y| {
        let shade = if (x < size.x / 2) == (y < size.y / 2) { 255 } else { 205 };
        image::Rgba([shade, shade, shade, 255])
    };
    Arc::new(image::RgbaImage::from_fn(size.x, size.y, texel).into())
});

/// `surface` with a checker in place of a map's texture. Its tint tells it from the others.
fn chequered(surface: Surface) -> Arc<Surface> {
    let [red, green, blue, ..] = content_hash(surface.name.as_bytes()).to_le_bytes();
    let tint = Vec3::new(red.into(), green.into(), blue.into()) / 255.0;
    let base_color = (tint * 0.3 + 0.25).extend(surface.base_color.w);
    Arc::new(Surface { base_color, base_color_map: Some(Map::new(CHECKER.clone())), ..surface })
}

fn placeholder(name: &str) -> Arc<Surface> {
    chequered(Surface { name: name.to_owned(), roughness: 0.9, ..Surface::default() })
}

#[derive(Default)]
struct Material {
    held: HeldAssets,
    /// `None` while it loads.
    surface: Option<Arc<Surface>>,
    /// What it shows on a face that comes from a map: a checker, until it is given a texture or a colour.
    for_maps: Option<Arc<Surface>>,
    users: FxHashSet<RecordId>,
}

impl Material {
    fn resolve(&mut self, reference: &AssetRef, document: &Document, assets: &mut Assets) {
        // The old handles keep their assets loaded until the new ones are taken.
        let _old = std::mem::take(&mut self.held);
        self.surface = self.held.surface_or_texture(reference, document, assets);
        self.for_maps = match &self.surface {
            Some(surface) if Arc::ptr_eq(surface, &PLACEHOLDER.slots[0]) => None,
            Some(surface) if surface.base_color_map.is_none() && surface.base_color.truncate() == Vec3::ONE => {
                Some(chequered(Surface::clone(surface)))
            }
            surface => surface.clone(),
        };
    }
}

#[derive(Default)]
pub struct Materials {
    materials: FxHashMap<AssetRef, Material>,
    /// By the name of a map's texture.
    placeholders: FxHashMap<Name, Arc<Surface>>,
    /// By the bits of their colour.
    grids: FxHashMap<[u32; 3], Weak<Surface>>,
    worn: FxHashMap<RecordId, Vec<AssetRef>>,
    /// The materials that have lost their last user in this update.
    unused: Vec<AssetRef>,
}

impl Materials {
    /// Replaces all that an entity wears. Each item is a material, and a map's name for its texture.
    pub fn wear<'a>(
        &mut self,
        level: &mut LevelContext,
        id: RecordId,
        wanted: impl Iterator<Item = (&'a AssetRef, &'a Name)>,
    ) {
        self.take_off(id);
        for (reference, texture) in wanted {
            if !texture.is_empty() {
                self.placeholders.entry(texture.clone()).or_insert_with(|| placeholder(texture));
            }
            if !reference.is_set() {
                continue;
            }
            let material = self.materials.entry(reference.clone()).or_insert_with(|| {
                let mut material = Material::default();
                material.resolve(reference, level.document, level.assets);
                material
            });
            if material.users.insert(id) {
                self.worn.entry(id).or_default().push(reference.clone());
            }
        }
    }

    fn take_off(&mut self, id: RecordId) {
        for reference in self.worn.remove(&id).unwrap_or_default() {
            let Some(material) = self.materials.get_mut(&reference) else { continue };
            material.users.remove(&id);
            if material.users.is_empty() {
                self.unused.push(reference);
            }
        }
    }

    pub fn drop_unused(&mut self) {
        for reference in self.unused.drain(..) {
            if self.materials.get(&reference).is_some_and(|material| material.users.is_empty()) {
                self.materials.remove(&reference);
            }
        }
    }

    /// The grid of metres over a colour.
    pub fn grid(&mut self, color: Vec3) -> Arc<Surface> {
        let key = color.to_array().map(f32::to_bits);
        self.grids.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let surface = grid(color);
            if self.grids.len() == self.grids.capacity() {
                self.grids.retain(|_, known| known.strong_count() > 0);
            }
            self.grids.insert(key, Arc::downgrade(&surface));
            surface
        })
    }

    /// What shows for a material and a texture's name that somebody wears. `None` if that is the grid.
    pub fn surface(&self, reference: &AssetRef, texture: &Name) -> Option<&Arc<Surface>> {
        let material = self.materials.get(reference);
        if texture.is_empty() {
            return material?.surface.as_ref();
        }
        material.and_then(|material| material.for_maps.as_ref()).or_else(|| self.placeholders.get(texture))
    }

    /// The asset that a surface comes from. It is not set for the grid, or where there is only a name.
    pub fn source_of(&self, surface: &Arc<Surface>) -> AssetRef {
        let is_source = |material: &Material| {
            material.surface.iter().chain(&material.for_maps).any(|own| Arc::ptr_eq(own, surface))
        };
        let sources = self.materials.iter().filter(|(_, material)| is_source(material));
        sources.map(|(reference, _)| reference).min().cloned().unwrap_or_default()
    }

    /// Takes in assets that have arrived or changed. Returns the entities that wear them.
    pub fn reload(&mut self, arrived: &FxHashSet<AssetId>, document: &Document, assets: &mut Assets) -> Vec<RecordId> {
        let mut users = Vec::new();
        for (reference, material) in &mut self.materials {
            if material.held.holds_any(arrived) {
                material.resolve(reference, document, assets);
                users.extend(&material.users);
            }
        }
        users
    }

    pub fn problems(&self) -> Vec<Diagnostic> {
        self.materials.values().flat_map(|material| material.held.problems_of(&material.users)).collect()
    }
}
