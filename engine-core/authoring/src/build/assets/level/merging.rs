//! Merges the meshes that never move, by cell and material.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{
    Blockout, Brush, Collider, ColliderMotion, CutsOutside, Facing, Hierarchy, Layer, Light, Mesh, NoDecals,
    NotInInstances, Patch, Prefab, Transform,
};
use engine_core::material::{MapKind, Mapping, Surface};
use engine_core::model::{Figure, Geometry, Part};
use engine_core::runtime::Look;
use engine_core::text::counted;
use glam::{Affine3A, IVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use crate::build::models::SceneNode;

/// Every placement is a copy, and this many take about 1.5 GB.
const MAX_VERTICES: usize = 32_000_000;

/// The components that give a game no reason to move, hide or change an entity. Any other might.
const STILL: [&str; 12] = [
    Blockout::NAME,
    Brush::NAME,
    Collider::NAME,
    CutsOutside::NAME,
    Layer::NAME,
    Light::NAME,
    Mesh::NAME,
    NoDecals::NAME,
    NotInInstances::NAME,
    Patch::NAME,
    Prefab::NAME,
    Transform::NAME,
];

fn is_still(record: &Record, level: &Document) -> bool {
    let mut components = record.iter().map(|(key, _)| key.as_str()).filter(|key| level.format().is_component(key));
    let motion = record.component::<Collider>().map(|collider| collider.motion);
    components.all(|key| STILL.contains(&key))
        && !matches!(motion, Some(ColliderMotion::Moved | ColliderMotion::Dynamic))
}

/// The entities with a mesh or blockout that nothing may move: neither their own components or those above them, nor one
/// that refers to them.
pub fn still_entities(level: &Document, hierarchy: &Hierarchy) -> FxHashSet<RecordId> {
    let moving = RefCell::new(Vec::new());
    for (id, record) in level.records().filter(|(_, record)| !is_still(record, level)) {
        moving.borrow_mut().push(id);
        let others =
            record.iter().filter(|(key, _)| level.format().is_component(key) && !STILL.contains(&key.as_str()));
        for (_, component) in others {
            _ = component.with_ids(&|referred| {
                moving.borrow_mut().push(RecordId(referred));
                None
            });
        }
    }
    let moving: FxHashSet<_> = moving.into_inner().into_iter().collect();
    let mut still = FxHashSet::default();
    let mut next: Vec<_> = hierarchy.children(None).collect();
    while let Some(id) = next.pop() {
        let Some(record) = level.record(id).filter(|_| !moving.contains(&id)) else { continue };
        if record.has::<Mesh>() || record.has::<Blockout>() {
            still.insert(id);
        }
        next.extend(hierarchy.children(Some(id)));
    }
    still
}

/// Whether it would look the same as part of a larger mesh in the world.
fn can_merge(look: &Look) -> bool {
    let is_plain = |part: &Part| {
        let surface = &look.surfaces()[part.slot];
        let needs_its_place = surface.is_see_through() || surface.mapping == Mapping::ObjectTriplanar;
        part.deform.is_none() && part.facing == Facing::Fixed && !needs_its_place
    };
    look.figure().lights.is_empty() && look.figure().parts.iter().all(is_plain)
}

/// The same for two surfaces that are alike, such as those of two models of one kit. An image is known by its address.
fn likeness(surface: &Surface) -> String {
    let mut factors = surface.clone();
    let mut maps = Vec::new();
    for kind in MapKind::ALL {
        if let Some(map) = factors.map_mut(kind).take() {
            maps.push((kind, Arc::as_ptr(&map.image), map.channel, map.uv_set, map.transform, map.sampler));
        }
    }
    format!("{factors:?} {maps:?}")
}

/// Only geometries that have the same attributes can be joined.
fn layout_of(geometry: &Geometry) -> (u8, [bool; 3], [bool; Geometry::UV_SETS]) {
    let lacks = [geometry.normals.is_empty(), geometry.tangents.is_empty(), geometry.colors.is_empty()];
    (geometry.topology as u8, lacks, geometry.uvs.each_ref().map(Vec::is_empty))
}

/// A geometry, and where in the world it is.
type Placed = (Arc<Geometry>, Affine3A);

pub struct Merger {
    cell_size: f32,
    /// For each cell, what lies in it, with the number of its material.
    cells: BTreeMap<[i32; 3], Vec<(usize, Placed)>>,
    materials: Vec<Arc<Surface>>,
    by_likeness: FxHashMap<String, usize>,
    /// It holds each surface, so that no other can get its address.
    by_address: FxHashMap<usize, (Arc<Surface>, usize)>,
    pub entities: FxHashSet<RecordId>,
}

impl Merger {
    pub fn new(cell_size: f32) -> Self {
        Self {
            cell_size,
            cells: BTreeMap::new(),
            materials: Vec::new(),
            by_likeness: FxHashMap::default(),
            by_address: FxHashMap::default(),
            entities: FxHashSet::default(),
        }
    }

    /// Takes all of an entity's looks or none, and returns whether it has. Each goes to the cell of its middle.
    pub fn add(&mut self, entity: RecordId, looks: Vec<Arc<Look>>, world_from_local: Affine3A) -> bool {
        if looks.is_empty() || !looks.iter().all(|look| can_merge(look)) {
            return false;
        }
        for look in looks {
            let middle = world_from_local.transform_point3(look.bounds().center());
            let cell = (middle / self.cell_size).floor().as_ivec3().to_array();
            for part in &look.figure().parts {
                let material = self.number_of(&look.surfaces()[part.slot]);
                let placed = (part.geometry.clone(), world_from_local * part.figure_from_part);
                self.cells.entry(cell).or_default().push((material, placed));
            }
        }
        self.entities.insert(entity);
        true
    }

    fn number_of(&mut self, surface: &Arc<Surface>) -> usize {
        let address = Arc::as_ptr(surface).addr();
        if let Some((_, number)) = self.by_address.get(&address) {
            return *number;
        }
        let number = *self.by_likeness.entry(likeness(surface)).or_insert(self.materials.len());
        if number == self.materials.len() {
            self.materials.push(surface.clone());
        }
        self.by_address.insert(address, (surface.clone(), number));
        number
    }

    /// One for each cell.
    pub fn nodes(&self) -> Result<Vec<SceneNode>, String> {
        let vertices: usize = self.cells.values().flatten().map(|(_, (geometry, _))| geometry.positions.len()).sum();
        if vertices > MAX_VERTICES {
            return Err(format!(
                "merging would copy {}, over the limit of {MAX_VERTICES}; switch off `build.merge_static`, and draw instances",
                counted(vertices, "vertex position")
            ));
        }
        Ok(self.cells.par_iter().map(|(cell, contents)| self.node_of(*cell, contents)).collect())
    }

    /// Its vertices are counted from the cell's corner, so that they keep their precision far from the origin.
    fn node_of(&self, cell: [i32; 3], contents: &[(usize, Placed)]) -> SceneNode {
        let world_from_local = Affine3A::from_translation(IVec3::from(cell).as_vec3() * self.cell_size);
        let local_from_world = world_from_local.inverse();
        let mut merged = BTreeMap::<_, Geometry>::new();
        for (material, (geometry, place)) in contents {
            let placed = geometry.transformed(&(local_from_world * *place));
            merged.entry((*material, layout_of(geometry))).or_default().append(&placed);
        }
        let mut figure = Figure::default();
        for (slot, ((material, _), geometry)) in merged.into_iter().enumerate() {
            let geometry = Arc::new(geometry);
            let figure_from_part = Affine3A::IDENTITY;
            figure.parts.push(Part { geometry, figure_from_part, slot, deform: None, facing: Facing::Fixed });
            figure.slots.push(self.materials[material].clone());
        }
        let [x, y, z] = cell;
        let extras = json!({ "kind": "Merged", "entity": null, "cell": cell });
        SceneNode { name: format!("Merged {x} {y} {z}"), extras, world_from_local, look: Look::of(figure) }
    }
}
