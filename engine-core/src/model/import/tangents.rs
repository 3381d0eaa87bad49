//! MikkTSpace tangents, which normal maps are baked against.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use crate::geometry::{Geometry, Topology, picked};
use crate::material::Surface;
use crate::model::deform::Primitive;

/// A geometry as the generator reads it, and the tangent that it gives each corner of each triangle.
struct Corners<'a> {
    geometry: &'a Geometry,
    uv_set: usize,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[face * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.triangles()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.normals[self.vertex(face, corner)].into()
    }

    /// V runs down an image, and a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.geometry.uvs[self.uv_set][self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.unwrap_or_default().tangent_encoded().into();
    }
}

impl Geometry {
    /// A copy with MikkTSpace tangents for one UV set. `None` if it lacks triangles, normals or that set.
    pub fn with_tangents(&self, uv_set: usize) -> Option<Self> {
        self.split_by_tangent(uv_set).map(|(geometry, _)| geometry)
    }

    /// A vertex is split where its corners' tangents differ. Also returns the old vertex of each new one.
    fn split_by_tangent(&self, uv_set: usize) -> Option<(Self, Vec<usize>)> {
        if !self.can_have_tangents(uv_set) {
            return None;
        }
        let mut corners = Corners { geometry: self, uv_set, tangents: vec![Vec4::X + Vec4::W; self.indices.len()] };
        bevy_mikktspace::generate_tangents(&mut corners).ok()?;
        let mut known = FxHashMap::default();
        let mut sources = Vec::new();
        let mut tangents = Vec::new();
        let weld = |(old, tangent): (&u32, &Vec4)| {
            *known.entry((*old, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                sources.push(*old as usize);
                tangents.push(*tangent);
                sources.len() as u32 - 1
            })
        };
        let indices = self.indices.iter().zip(&corners.tangents).map(weld).collect();
        let geometry = Self { indices, tangents, ..self.with_vertices(&sources) };
        Some((geometry, sources))
    }

    /// Whether it is triangles whose every vertex has a finite position, normal and UV.
    fn can_have_tangents(&self, uv_set: usize) -> bool {
        let Some(uvs) = self.uvs.get(uv_set) else { return false };
        let count = self.positions.len();
        self.topology == Topology::Triangles
            && self.normals.len() == count
            && uvs.len() == count
            && self.indices.iter().all(|index| (*index as usize) < count)
            && self.positions.iter().chain(&self.normals).all(|vector| vector.is_finite())
            && uvs.iter().all(|uv| uv.is_finite())
    }
}

impl Primitive {
    /// Generates tangents if the file gave none, and it has a normal map in any variant. `materials` are the model's.
    pub(super) fn add_missing_tangents(&mut self, materials: &[Arc<Surface>]) {
        let of_variants = self.variant_materials.values().map(|material| &materials[*material]);
        let maps = [&self.surface].into_iter().chain(of_variants).flat_map(|surface| surface.maps());
        let uv_set = maps.filter(|(kind, _)| kind.is_normal()).map(|(_, map)| map.uv_set).next();
        let Some(uv_set) = uv_set else { return };
        if !self.geometry.tangents.is_empty() {
            return;
        }
        let Some((geometry, sources)) = self.geometry.split_by_tangent(uv_set) else { return };
        self.geometry = Arc::new(geometry);
        // Vertices were split and renumbered, so their morphs and skin weights must follow.
        let deformation = Arc::make_mut(&mut self.deformation);
        for offsets in deformation.morphs.iter_mut().flatten() {
            *offsets = picked(offsets, &sources);
        }
        for set in &mut deformation.influences {
            *set = picked(set, &sources);
        }
    }
}
