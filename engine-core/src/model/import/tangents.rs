//! MikkTSpace tangents, which normal maps are baked against.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use crate::geometry::{Geometry, Topology};
use crate::model::deform::Primitive;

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

fn picked<T: Copy>(values: &[T], sources: &[usize]) -> Vec<T> {
    sources.iter().filter_map(|source| values.get(*source).copied()).collect()
}

impl Geometry {
    /// `None` if it lacks triangles, normals or that UV set.
    pub fn with_tangents(&self, uv_set: usize) -> Option<Self> {
        self.split_by_tangent(uv_set).map(|(geometry, _)| geometry)
    }

    /// A vertex is split where its corners' tangents differ. Also returns the old vertex of each new one.
    fn split_by_tangent(&self, uv_set: usize) -> Option<(Self, Vec<usize>)> {
        let (count, uvs) = (self.positions.len(), self.uvs.get(uv_set)?);
        let is_whole = self.normals.len() == count
            && uvs.len() == count
            && self.indices.iter().all(|index| (*index as usize) < count);
        let is_finite = || {
            self.positions.iter().chain(&self.normals).all(|it| it.is_finite()) && uvs.iter().all(|it| it.is_finite())
        };
        if self.topology != Topology::Triangles || !is_whole || !is_finite() {
            return None;
        }
        let mut corners = Corners { geometry: self, uv_set, tangents: vec![Vec4::X + Vec4::W; self.indices.len()] };
        bevy_mikktspace::generate_tangents(&mut corners).ok()?;
        let (mut known, mut sources, mut tangents) = (FxHashMap::default(), Vec::new(), Vec::new());
        let weld = |(old, tangent): (&u32, &Vec4)| {
            *known.entry((*old, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                sources.push(*old as usize);
                tangents.push(*tangent);
                sources.len() as u32 - 1
            })
        };
        let indices = self.indices.iter().zip(&corners.tangents).map(weld).collect();
        let (positions, normals, colors) =
            (picked(&self.positions, &sources), picked(&self.normals, &sources), picked(&self.colors, &sources));
        let uvs = self.uvs.each_ref().map(|set| picked(set, &sources));
        Some((Self { topology: self.topology, indices, positions, normals, tangents, uvs, colors }, sources))
    }
}

impl Primitive {
    pub(super) fn add_missing_tangents(&mut self) {
        let map = self.surface.normal_map.as_ref().filter(|_| self.geometry.tangents.is_empty());
        if let Some((geometry, sources)) = map.and_then(|map| self.geometry.split_by_tangent(map.uv_set)) {
            self.geometry = Arc::new(geometry);
            let deformation = Arc::make_mut(&mut self.deformation);
            deformation.morphs.iter_mut().flatten().for_each(|offsets| *offsets = picked(offsets, &sources));
            deformation.influences.iter_mut().for_each(|set| *set = picked(set, &sources));
        }
    }
}
