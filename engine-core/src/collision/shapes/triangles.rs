//! Triangle meshes.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use physics::{Geometry, Mesh, Part, Shape};
use rustc_hash::FxHashMap;

use crate::model::{self, Figure};

/// Past this, as with a forest of instances, [`merged`] takes each part's hull.
const MAX_MERGED_TRIANGLES: usize = 8_000_000;
const COARSE_CORNERS: usize = 16;

/// Builds a mesh whose triangles share the vertices that they have in common, whatever their normals and UVs were.
#[derive(Default)]
pub struct Welder {
    mesh: Mesh,
    indices: FxHashMap<[u32; 3], u32>,
}

impl Welder {
    /// Leaves out a triangle that has no area, or a corner that is not finite.
    pub fn add(&mut self, corners: [Vec3; 3]) {
        let [a, b, c] = corners;
        let area = (b - a).cross(c - a);
        if area.is_finite() && area != Vec3::ZERO {
            let triangle = corners.map(|corner| self.index_of(corner));
            self.mesh.triangles.push(triangle);
        }
    }

    fn index_of(&mut self, position: Vec3) -> u32 {
        // Adding zero makes −0 the same as 0.
        let bits = (position + 0.0).to_array().map(f32::to_bits);
        *self.indices.entry(bits).or_insert_with(|| {
            self.mesh.vertices.push(position);
            self.mesh.vertices.len() as u32 - 1
        })
    }

    /// `None` if it has no triangle.
    pub fn finish(self) -> Option<Shape> {
        (!self.mesh.triangles.is_empty()).then(|| Shape::new(Geometry::Mesh(self.mesh)))
    }
}

fn welded(submeshes: &[model::Part]) -> Option<Shape> {
    let mut welder = Welder::default();
    for geometry in submeshes.iter().map(|submesh| &submesh.geometry) {
        for corners in (0..geometry.triangles()).filter_map(|triangle| geometry.triangle(triangle)) {
            welder.add(corners.map(|corner| geometry.positions[corner]));
        }
    }
    welder.finish()
}

/// A part for each run of submeshes that are placed alike. Those with the same geometry share their shape.
pub fn parts_of(figure: &Figure) -> Vec<Part> {
    let mut shapes = FxHashMap::default();
    let mut parts = Vec::new();
    for run in figure.parts.chunk_by(|a, b| a.figure_from_part == b.figure_from_part) {
        let addresses: Vec<_> = run.iter().map(|submesh| Arc::as_ptr(&submesh.geometry)).collect();
        if let Some(shape) = shapes.entry(addresses).or_insert_with(|| welded(run)) {
            parts.push(Part { shape: shape.clone(), transform: run[0].figure_from_part });
        }
    }
    parts
}

pub fn as_mesh(part: Part) -> Part {
    if matches!(part.shape.geometry(), Geometry::Mesh(_)) {
        return part;
    }
    Part { shape: Shape::new(Geometry::Mesh(part.shape.triangles().clone())), ..part }
}

fn append(all: &mut Mesh, mesh: &Mesh, transform: &Affine3A) {
    let first = all.vertices.len() as u32;
    all.vertices.extend(mesh.vertices.iter().map(|vertex| transform.transform_point3(*vertex)));
    all.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
}

/// All the parts as one mesh, for hulls to be made of.
pub fn merged(parts: &[Part]) -> Mesh {
    let total: usize = parts.iter().map(|part| part.shape.triangles().triangles.len()).sum();
    let mut coarse = FxHashMap::default();
    let mut all = Mesh::default();
    for part in parts {
        let mut mesh = part.shape.triangles();
        if total > MAX_MERGED_TRIANGLES && parts.len() > 1 {
            let hull = || physics::convex_hull(&mesh.vertices, COARSE_CORNERS).unwrap_or_default();
            mesh = coarse.entry(part.shape.id()).or_insert_with(hull);
        }
        append(&mut all, mesh, &part.transform);
    }
    all
}
