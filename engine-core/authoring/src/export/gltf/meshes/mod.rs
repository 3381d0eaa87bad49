//! Meshes, each geometry written once.

mod triplanar;
mod variants;

use std::sync::Arc;

use engine_core::material::Surface;
use engine_core::model::{BuiltModel, Deformation, Geometry, Lod};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

pub use self::triplanar::Projections;
pub use self::variants::Mappings;
use super::Exporter;
use super::writer::{VERTICES, Writer, pruned};
use crate::export::numbers::number;

/// What compression keeps of a direction or a colour, in bits after the point. A normal turns by up to 0.03°.
const UNIT_BITS: u32 = 11;
/// What it keeps of a UV: a quarter of a pixel, in a texture of 8,192.
const UV_BITS: u32 = 14;

/// A geometry's address, and how many joints its skin has.
pub type GeometryKey = (usize, Option<usize>);

/// With how many joints its skin has, if it is to be deformed.
pub type Piece<'a> = (&'a Arc<Geometry>, &'a Arc<Surface>, Option<(&'a Deformation, usize)>);

fn primitive(out: &mut Writer, geometry: &Geometry) -> Value {
    let mut attributes =
        json!({ "POSITION": out.floats(geometry.positions.iter().flat_map(Vec3::to_array), 3, VERTICES) });
    let unit = |it: Vec3| it.normalize_or(Vec3::Y);
    let normals = geometry.normals.iter().flat_map(|normal| unit(*normal).to_array());
    let tangents = geometry
        .tangents
        .iter()
        .flat_map(|tangent| unit(tangent.truncate()).extend(1_f32.copysign(tangent.w)).to_array());
    let colors = geometry.colors.iter().flat_map(|color| color.clamp(Vec4::ZERO, Vec4::ONE).to_array());
    let optional: [(_, Vec<f32>, _); 3] =
        [("NORMAL", normals.collect(), 3), ("TANGENT", tangents.collect(), 4), ("COLOR_0", colors.collect(), 4)];
    for (name, floats, width) in optional.into_iter().filter(|(_, floats, _)| !floats.is_empty()) {
        attributes[name] = out.rough_attribute(floats, width, UNIT_BITS).into();
    }
    for (set, uvs) in geometry.uvs.iter().enumerate().filter(|(_, uvs)| !uvs.is_empty()) {
        let floats = uvs.iter().flat_map(Vec2::to_array).collect();
        attributes[format!("TEXCOORD_{set}")] = out.rough_attribute(floats, 2, UV_BITS).into();
    }
    let mut write_indices = |indices: &[u32]| out.indices(indices, geometry.topology, geometry.positions.len());
    let indices = write_indices(&geometry.indices);
    let mode = [0, 1, 4][geometry.topology as usize];
    let mut primitive = json!({ "attributes": attributes, "indices": indices, "mode": mode });
    if !geometry.lods.is_empty() {
        let lod = |lod: &Lod| json!({ "indices": write_indices(&lod.indices), "error": number(lod.error) });
        primitive["extras"][BuiltModel::LODS_KEY] = geometry.lods.iter().map(lod).collect();
    }
    primitive
}

/// Each joint once, the strongest first, with weights that add up to one.
fn influences_of(deformation: &Deformation, vertex: usize, joints: usize) -> Vec<(u16, f32)> {
    let sets = deformation.influences.iter().filter_map(|set| set.get(vertex));
    let mut all = Vec::<(u16, f32)>::new();
    for (joint, weight) in sets
        .flat_map(|(joints, weights)| joints.iter().zip(weights))
        .filter(|(joint, weight)| usize::from(**joint) < joints && **weight > 0.0)
    {
        match all.iter_mut().find(|it| it.0 == *joint) {
            Some(known) => known.1 += weight,
            None => all.push((*joint, *weight)),
        }
    }
    let total: f32 = all.iter().map(|it| it.1).sum();
    for (_, weight) in &mut all {
        *weight /= total;
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.resize(deformation.influences.len().max(1) * 4, (0, 0.0));
    all[0].1 = 1.0 - all[1..].iter().map(|it| it.1).sum::<f32>();
    all
}

fn deform(
    out: &mut Writer,
    primitive: &mut Value,
    geometry: &Geometry,
    (deformation, joints): (&Deformation, usize),
    morphs: usize,
) {
    let vertices = geometry.positions.len();
    let skinned_vertices = if joints > 0 { vertices } else { 0 };
    let all: Vec<_> = (0..skinned_vertices).map(|vertex| influences_of(deformation, vertex, joints)).collect();
    for set in 0..all.first().map_or(0, |it| it.len() / 4) {
        let (joints, weights): (Vec<u16>, Vec<f32>) = all.iter().flat_map(|it| &it[set * 4..][..4]).copied().unzip();
        primitive["attributes"][format!("JOINTS_{set}")] = out.joints(&joints).into();
        primitive["attributes"][format!("WEIGHTS_{set}")] = out.floats(weights, 4, VERTICES).into();
    }
    let target = |morph: usize| {
        let [positions, normals] =
            deformation.morphs.get(morph).map_or([&[][..]; 2], |it| it.each_ref().map(Vec::as_slice));
        let mut write = |offsets: &[Vec3]| {
            out.floats(
                (0..vertices).flat_map(|at| offsets.get(at).copied().unwrap_or_default().to_array()),
                3,
                VERTICES,
            )
        };
        let mut target = json!({ "POSITION": write(positions) });
        if !normals.is_empty() && !geometry.normals.is_empty() {
            target["NORMAL"] = write(normals).into();
        }
        target
    };
    primitive["targets"] = (0..morphs).map(target).collect();
}

/// A geometry that lacks a UV set uses its first, or else zeros, as it does when it is drawn.
fn fill_uv_sets(out: &mut Writer, attributes: &mut Value, geometry: &Geometry, wanted: usize) {
    let own_sets = geometry.uvs.iter().rposition(|uvs| !uvs.is_empty()).map_or(0, |last| last + 1);
    for set in 0..wanted.max(own_sets) {
        let name = format!("TEXCOORD_{set}");
        if attributes.get(&name).is_none() {
            attributes[name] = match attributes.get("TEXCOORD_0") {
                Some(first) => first.clone(),
                None => out.floats(vec![0.0; geometry.positions.len() * 2], 2, VERTICES).into(),
            };
        }
    }
}

/// A piece as it is written.
struct Prepared<'a> {
    geometry: Arc<Geometry>,
    material: usize,
    /// How many UV sets its material needs.
    uv_sets: usize,
    deformed: Option<(&'a Deformation, usize)>,
    mappings: Option<Arc<Mappings>>,
}

impl Prepared<'_> {
    fn geometry_key(&self) -> GeometryKey {
        (Arc::as_ptr(&self.geometry).addr(), self.deformed.map(|(_, joints)| joints))
    }
}

impl Exporter {
    /// `None` if there is nothing to draw. `morph_names` has one for each morph target, which may be empty.
    ///
    /// `place` is where the mesh lies in the entity that is being written.
    pub(super) fn mesh(
        &mut self,
        name: &str,
        pieces: &[Piece],
        morph_names: &[String],
        place: &Affine3A,
    ) -> Option<usize> {
        let drawn = pieces.iter().filter(|(geometry, ..)| !geometry.indices.is_empty());
        let pieces: Vec<_> = drawn.map(|piece| self.prepared(*piece, place)).collect();
        let key: Vec<_> = pieces.iter().map(|piece| (piece.geometry_key(), piece.material)).collect();
        if key.is_empty() || self.meshes.contains_key(&key) {
            return self.meshes.get(&key).copied();
        }
        let primitives: Value = pieces.iter().map(|piece| self.primitive_of(piece, morph_names.len())).collect();
        let mut mesh = json!({ "name": name, "primitives": primitives });
        if morph_names.iter().any(|name| !name.is_empty()) {
            mesh["extras"] = json!({ "targetNames": morph_names });
        }
        Some(*self.meshes.entry(key).or_insert(self.out.add("meshes", mesh)))
    }

    /// A primitive that keeps its own UVs under a triplanar material, since an entity may give it another.
    pub(super) fn unprojected_primitive(&mut self, (geometry, surface, deformed): Piece, morphs: usize) -> Value {
        let (material, uv_sets) = self.material(surface);
        let mappings = self.mappings_of(geometry);
        self.primitive_of(&Prepared { geometry: geometry.clone(), material, uv_sets, deformed, mappings }, morphs)
    }

    /// A primitive with no material.
    pub(super) fn bare_primitive(&mut self, geometry: &Geometry) -> Value {
        primitive(&mut self.out, geometry)
    }

    fn prepared<'a>(&mut self, (geometry, surface, deformed): Piece<'a>, place: &Affine3A) -> Prepared<'a> {
        let (material, uv_sets) = self.material(surface);
        let mappings = self.mappings_of(geometry);
        // Skin weights and morphs go by vertex, so a geometry that has them stays as it is.
        let geometry = if deformed.is_some_and(|(deformation, _)| !deformation.is_empty()) {
            geometry.clone()
        } else {
            self.projections.fitted(geometry, surface, &(self.world_from_entity * *place))
        };
        Prepared { geometry, material, uv_sets, deformed, mappings }
    }

    fn primitive_of(&mut self, piece: &Prepared, morphs: usize) -> Value {
        let Prepared { geometry, mappings, .. } = piece;
        let out = &mut self.out;
        let (_, shared) = self.geometries.entry(piece.geometry_key()).or_insert_with(|| {
            let mut own = primitive(out, geometry);
            if let Some(deformed) = piece.deformed {
                deform(out, &mut own, geometry, deformed, morphs);
            }
            (geometry.clone(), own)
        });
        let uv_sets = mappings.as_ref().map_or(0, |mappings| mappings.uv_sets).max(piece.uv_sets);
        fill_uv_sets(out, &mut shared["attributes"], geometry, uv_sets);
        let mut own = shared.clone();
        own["material"] = piece.material.into();
        if let Some(mappings) = mappings {
            own["extensions"] = mappings.extensions.clone();
        }
        pruned(own)
    }
}
