//! A model's materials as things that a file can stand for, and the marks by which each is known after a re-export.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::Reflect;
use crate::assets::{AssetId, AssetRef, Catalog, Entry};
use crate::material::Surface;
use crate::model::{Geometry, Model};
use crate::text::{UniqueNames, content_hash};

/// A hash by which a slot is known, in the order in which they are written.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// Its numbers and colours, with its textures.
    Look,
    /// The shape of its faces.
    Shape,
    /// Its place among the nodes.
    Place,
    Textures,
}

const MARKS: usize = 4;
/// Comes before a mark that several slots share, and stands alone for one that the slot lacks.
pub(super) const NOT_ITS_OWN: &str = "-";

/// A material file that is used in place of one of a model's own materials.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct MaterialLink {
    /// The material file.
    #[reflect(asset = Material)]
    pub file: AssetRef,
    /// Where the file was last seen, from the project's root.
    pub path: String,
    /// The name of the model's own material.
    pub name: String,
    /// The [`MaterialSlot::marks`] of that material.
    pub marks: String,
}

/// One of a model's materials, or the plain one of its faces that name none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaterialSlot {
    /// Unique within its model.
    pub name: String,
    /// Hashes that find it again in a later version of the model, where its name does not.
    pub marks: String,
    /// The material file that is used in its place.
    #[serde(skip)]
    pub file: Option<AssetId>,
}

impl MaterialLink {
    /// Has `file` stand for `slot`.
    pub fn new(slot: &MaterialSlot, file: &Entry) -> Self {
        Self { file: file.id.into(), path: file.path.clone(), name: slot.name.clone(), marks: slot.marks.clone() }
    }

    /// The asset that has its file's id, or else the one at its path.
    pub fn entry<'a>(&self, catalog: &'a Catalog) -> Option<&'a Entry> {
        catalog.entry(self.file.id).or_else(|| catalog.at(&self.path))
    }
}

fn hash_of(value: impl std::fmt::Debug) -> u64 {
    content_hash(format!("{value:?}").as_bytes())
}

/// `textures` stands for the maps, which a model that is loaded without images lacks.
fn look_of(surface: &Surface, textures: u64) -> u64 {
    let numbers = (surface.base_color.to_array(), surface.metallic, surface.roughness, surface.emission.to_array());
    hash_of(numbers).wrapping_add(textures)
}

/// What a texture in a file of its own is known by. Its folder does not count.
pub(in crate::model) fn mark_of_image_file(name: &str) -> u64 {
    content_hash(name.rsplit(['/', '\\']).next().unwrap_or(name).as_bytes())
}

/// It does not depend on the order of the vertices.
fn shape_of(geometry: &Geometry) -> u64 {
    let bounds = geometry.bounds();
    hash_of((geometry.indices.len(), bounds.min.to_array(), bounds.max.to_array()))
}

/// Each slot's marks as text.
fn spelled(marks: &[[u64; MARKS]]) -> Vec<String> {
    let mut counts = FxHashMap::<(usize, u64), usize>::default();
    for mark in marks.iter().flat_map(|own| own.iter().copied().enumerate()) {
        *counts.entry(mark).or_default() += 1;
    }
    let word = |(kind, mark): (usize, u64)| match (mark, counts[&(kind, mark)]) {
        (0, _) => NOT_ITS_OWN.to_owned(),
        (_, 1) => format!("{:08x}", mark as u32),
        _ => format!("{NOT_ITS_OWN}{:08x}", mark as u32),
    };
    marks.iter().map(|own| own.iter().copied().enumerate().map(word).collect::<Vec<_>>().join(" ")).collect()
}

impl Model {
    /// What each of [`Self::material_slots`] is drawn with.
    pub fn slot_surfaces(&self) -> Vec<Arc<Surface>> {
        let named: FxHashSet<_> = self.materials.iter().map(Arc::as_ptr).collect();
        let mut worn = self.meshes.iter().flat_map(|mesh| &mesh.primitives).map(|primitive| &primitive.surface);
        let plain = worn.find(|surface| !named.contains(&Arc::as_ptr(surface)));
        self.materials.iter().chain(plain).cloned().collect()
    }

    /// Lists the slots, from the materials and meshes as the file has them.
    pub(in crate::model) fn find_material_slots(&mut self) {
        let mut names = UniqueNames::default();
        for surface in self.slot_surfaces() {
            let name = names.next(&surface.name, "Material");
            self.material_slots.push(MaterialSlot { name, ..MaterialSlot::default() });
        }
    }

    /// Gives the slots their marks. A built model needs none, as it is never linked or exported again.
    pub(in crate::model) fn mark_material_slots(&mut self) {
        let marks = spelled(&self.marks_of(&self.slot_surfaces()));
        for (slot, marks) in self.material_slots.iter_mut().zip(marks) {
            slot.marks = marks;
        }
    }

    /// The marks are sums, so that the order of meshes and nodes does not count.
    fn marks_of(&self, surfaces: &[Arc<Surface>]) -> Vec<[u64; MARKS]> {
        let slots: FxHashMap<_, _> = surfaces.iter().map(Arc::as_ptr).zip(0..).collect();
        let textures = self.texture_marks.iter().copied().chain(std::iter::repeat(0));
        let mut marks: Vec<_> = surfaces
            .iter()
            .zip(textures)
            .map(|(surface, textures)| [look_of(surface, textures), 0, 0, textures])
            .collect();
        let mut shapes = FxHashMap::default();
        for (mesh, nodes) in self.meshes.iter().zip(self.nodes_of_meshes()) {
            for (index, primitive) in mesh.primitives.iter().enumerate() {
                let geometry = &primitive.geometry;
                let own_shape = *shapes.entry(Arc::as_ptr(geometry)).or_insert_with(|| shape_of(geometry));
                let variants = primitive.variant_materials.iter();
                let of_variants = variants.map(|(variant, slot)| (*slot, self.variants.get(*variant)));
                let usual = slots.get(&Arc::as_ptr(&primitive.surface)).map(|slot| (*slot, None));
                for (slot, variant) in of_variants.chain(usual) {
                    let [_, shape, place, _] = &mut marks[slot];
                    *shape = shape.wrapping_add(own_shape);
                    *place = place.wrapping_add(hash_of((nodes, index, mesh.primitives.len(), variant)));
                }
            }
        }
        marks
    }

    /// For each mesh, a hash of the nodes that show it. A node with no name is known by where it is.
    fn nodes_of_meshes(&self) -> Vec<u64> {
        let mut hashes = vec![0_u64; self.meshes.len()];
        for node in &self.nodes {
            let Some(hash) = node.mesh.and_then(|mesh| hashes.get_mut(mesh)) else { continue };
            let own = match node.given_name.as_str() {
                "" => hash_of(node.translation.to_array()),
                name => content_hash(name.as_bytes()),
            };
            *hash = hash.wrapping_add(own);
        }
        hashes
    }
}
