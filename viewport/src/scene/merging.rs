//! Brushes that are near each other, merged by surface. Each has geometry of its own, and so would be a draw call.

use std::sync::{Arc, OnceLock};

use engine_core::Bounds;
use engine_core::material::{Mapping, Surface};
use engine_core::model::{Geometry, Part, Topology};
use glam::{Affine3A, IVec3, Vec2};
use rustc_hash::FxHashMap;

use super::contents::{Emphasis, Object, pick_id};

/// The width of the cells that objects are grouped by, in metres.
const CELL_SIZE: f32 = 32.0;
/// The most objects in a cluster, which bounds the cost of merging it again after one of them changes.
const MAX_MEMBERS: usize = 256;
/// The UV set in which each merged vertex has its pick id and its slot. `surface/vertex.glsl` reads it.
const PICK_UV_SET: usize = 3;

/// Whether a brush's part with this surface is drawn with its cluster. Glass is not, since it must be sorted.
/// Nor is one whose maps are cast in its own space.
pub fn is_merged(surface: &Surface) -> bool {
    (!surface.is_see_through() || surface.is_editing_aid)
        && surface.mapping != Mapping::ObjectTriplanar
        && surface.maps().all(|(_, map)| map.uv_set != PICK_UV_SET)
}

/// The objects of a cluster are equal in this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    cell: IVec3,
    emphasis: Emphasis,
    /// What moves is kept apart, so that it does not have its still neighbours merged again in every frame.
    has_moved: bool,
}

#[derive(Debug)]
pub struct Merged {
    /// In the world.
    pub parts: Vec<(Arc<Surface>, Arc<Geometry>)>,
    pub bounds: Bounds,
    /// Some parts of its members are not merged.
    pub lacks_parts: bool,
}

#[derive(Debug)]
pub struct Cluster {
    key: Key,
    /// Indices of the scene's objects.
    pub members: Vec<usize>,
    /// Made when it is first drawn after a change.
    merged: OnceLock<Merged>,
}

/// A part's vertices in the world. A static brush's are there already, and keep their bits, so no crack opens.
fn append_in_world(geometry: &mut Geometry, object: &Object, part: &Part) {
    let matrix = object.world_from_figure * part.figure_from_part;
    let rounding = (object.world_from_figure.translation.length() + 1.0) * 1e-6;
    let is_in_place = matrix.matrix3.abs_diff_eq(Affine3A::IDENTITY.matrix3, 1e-5);
    if is_in_place && matrix.translation.length() <= rounding {
        geometry.append(&part.geometry);
    } else {
        geometry.append(&part.geometry.transformed(&matrix));
    }
}

impl Cluster {
    pub fn emphasis(&self) -> Emphasis {
        self.key.emphasis
    }

    pub fn merged(&self, objects: &[Object]) -> &Merged {
        self.merged.get_or_init(|| self.merge(objects))
    }

    fn merge(&self, objects: &[Object]) -> Merged {
        engine_core::work::count(self.members.len());
        let mut parts: Vec<(Arc<Surface>, Geometry)> = Vec::new();
        let mut places = FxHashMap::default();
        for &index in &self.members {
            let object = &objects[index];
            for part in &object.look.figure().parts {
                let Some(surface) = object.look.surfaces().get(part.slot).filter(|it| is_merged(it)) else { continue };
                let is_lines = part.geometry.topology == Topology::Lines;
                let kind = (Arc::as_ptr(surface), is_lines, part.geometry.tangents.is_empty());
                let place = *places.entry(kind).or_insert_with(|| {
                    parts.push((surface.clone(), Geometry::default()));
                    parts.len() - 1
                });
                let (_, geometry) = &mut parts[place];
                append_in_world(geometry, object, part);
                let pick = Vec2::new(pick_id(index) as f32, part.slot as f32);
                geometry.uvs[PICK_UV_SET].resize(geometry.positions.len(), pick);
            }
        }
        let mut surfaces = self.members.iter().flat_map(|index| objects[*index].look.surfaces());
        Merged {
            lacks_parts: surfaces.any(|surface| !is_merged(surface)),
            parts: parts.into_iter().map(|(surface, geometry)| (surface, Arc::new(geometry))).collect(),
            bounds: self.members.iter().map(|index| objects[*index].bounds).collect(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Clusters {
    all: Vec<Cluster>,
    /// The indices of the clusters that have members.
    by_key: FxHashMap<Key, Vec<usize>>,
    /// The indices of the others.
    free: Vec<usize>,
}

impl Clusters {
    pub fn get(&self, cluster: usize) -> &Cluster {
        &self.all[cluster]
    }

    /// Puts the object that has this index in a cluster, if it belongs in one.
    pub fn add(&mut self, index: usize, object: &mut Object) {
        if !object.look.is_brushwork() || object.emphasis == Emphasis::Ghost {
            return;
        }
        let cell = (object.bounds.center() / CELL_SIZE).floor().as_ivec3();
        let key = Key { cell, emphasis: object.emphasis, has_moved: object.has_moved };
        let mut alike = self.by_key.get(&key).into_iter().flatten().copied();
        let roomy = alike.find(|cluster| self.all[*cluster].members.len() < MAX_MEMBERS);
        let number = roomy.unwrap_or_else(|| self.start(key));
        let cluster = &mut self.all[number];
        cluster.members.push(index);
        cluster.merged.take();
        object.cluster = Some(number);
    }

    fn start(&mut self, key: Key) -> usize {
        let number = self.free.pop().unwrap_or_else(|| {
            self.all.push(Cluster { key, members: Vec::new(), merged: OnceLock::new() });
            self.all.len() - 1
        });
        self.all[number].key = key;
        self.by_key.entry(key).or_default().push(number);
        number
    }

    /// Takes an object out of its cluster. `index` is the one that it was added with.
    pub fn remove(&mut self, index: usize, object: &mut Object) {
        let Some(number) = object.cluster.take() else { return };
        let cluster = &mut self.all[number];
        cluster.members.retain(|member| *member != index);
        cluster.merged.take();
        if !cluster.members.is_empty() {
            return;
        }
        self.free.push(number);
        let alike = self.by_key.entry(cluster.key).or_default();
        alike.retain(|other| *other != number);
        if alike.is_empty() {
            self.by_key.remove(&cluster.key);
        }
    }
}
