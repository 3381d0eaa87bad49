//! Normals for a blend shape that moves only positions, as most exporters write them.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::model::Geometry;

/// Which vertices of a geometry are shaded as one, and which way their faces lie at rest.
pub struct Shading<'a> {
    geometry: &'a Geometry,
    /// For each vertex, the first with the same place and normal. So a seam in the UVs stays smooth.
    groups: Vec<usize>,
    /// The face normals of each group, before morphing.
    at_rest: Vec<Vec3>,
}

impl<'a> Shading<'a> {
    /// `vertices` gives the mesh's own vertex for each of the geometry's.
    pub fn of(geometry: &'a Geometry, vertices: &[u32]) -> Self {
        let mut firsts = FxHashMap::default();
        let mut groups = Vec::new();
        for (index, (vertex, normal)) in vertices.iter().zip(&geometry.normals).enumerate() {
            groups.push(*firsts.entry((vertex, normal.to_array().map(f32::to_bits))).or_insert(index));
        }
        let mut shading = Self { geometry, groups, at_rest: Vec::new() };
        shading.at_rest = shading.face_normals(|vertex| geometry.positions[vertex]);
        shading
    }

    /// For each group, the sum of its faces' normals by area.
    fn face_normals(&self, position: impl Fn(usize) -> Vec3) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.groups.len()];
        for triangle in self.geometry.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| position(vertex as usize));
            for vertex in triangle {
                sums[self.groups[*vertex as usize]] += (b - a).cross(c - a);
            }
        }
        sums
    }

    /// Each normal turns as its faces do, so normals that were edited keep their look.
    pub fn normal_offsets(&self, position_offsets: &[Vec3]) -> Vec<Vec3> {
        let morphed = self.face_normals(|vertex| self.geometry.positions[vertex] + position_offsets[vertex]);
        let offset = |(normal, group): (&Vec3, &usize)| {
            let Some(from) = self.at_rest[*group].try_normalize() else { return Vec3::ZERO };
            let Some(to) = morphed[*group].try_normalize() else { return Vec3::ZERO };
            Quat::from_rotation_arc(from, to) * *normal - *normal
        };
        self.geometry.normals.iter().zip(&self.groups).map(offset).collect()
    }
}
