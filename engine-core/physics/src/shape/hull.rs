//! Convex hulls, by Quickhull on a grid of integers.
//!
//! On the grid every test is exact, so no input can break the hull's topology. The farthest point is always taken
//! next, so stopping early gives a good hull with fewer vertices.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I64Vec3, Vec3};

use super::mesh::Mesh;
use crate::bounds::Bounds;

/// The cells along the longest side. Volumes of tetrahedra must fit in an `i64`.
const CELLS: f64 = (1 << 19) as f64;
/// Points within this many cells of a face count as on it.
const TOLERANCE: f64 = 4.0;
const MIN_THICKNESS: f32 = 0.002;
const MAX_VERTICES: usize = 1024;

/// The convex hull of some points, with at most `max_vertices` of them (4 to 1,024) as its corners.
///
/// A hull that would be flat gets 2 mm of thickness. There is none if no point is finite.
pub fn convex_hull(points: &[Vec3], max_vertices: usize) -> Option<Mesh> {
    let mut points: Vec<Vec3> = points.iter().copied().filter(|point| point.length_squared().is_finite()).collect();
    // A single point needs thickening three times.
    for _ in 0..4 {
        let bounds = Bounds::of(points.iter().copied())?;
        let grid = on_grid(&points, bounds);
        match first_tetrahedron(&grid) {
            Ok(corners) => {
                let triangles = grow(&grid, corners, max_vertices.clamp(4, MAX_VERTICES));
                return Some(compacted(&points, &triangles));
            }
            Err(thin_direction) => {
                let rounding = bounds.min.abs().max(bounds.max.abs()).max_element() * 1e-6;
                let thickness = MIN_THICKNESS.max(bounds.size().max_element() * 1e-4).max(rounding);
                let offset = thin_direction * thickness / 2.0;
                points = points.iter().flat_map(|&point| [point - offset, point + offset]).collect();
            }
        }
    }
    None
}

fn on_grid(points: &[Vec3], bounds: Bounds) -> Vec<I64Vec3> {
    let scale = CELLS / f64::from(bounds.size().max_element().max(1e-6));
    points.iter().map(|point| ((point.as_dvec3() - bounds.min.as_dvec3()) * scale).round().as_i64vec3()).collect()
}

/// Four points far apart, or else a direction in which the points have no extent.
fn first_tetrahedron(grid: &[I64Vec3]) -> Result<[usize; 4], Vec3> {
    let farthest = |distance: &dyn Fn(I64Vec3) -> f64| {
        let best = grid.iter().map(|&point| distance(point)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|(_, distance)| *distance > TOLERANCE).map(|(index, _)| index)
    };
    let a = farthest(&|point| (point - grid[0]).as_dvec3().length()).ok_or(Vec3::Y)?;
    let from_a = |point: I64Vec3| (point - grid[a]).as_dvec3();
    let b = farthest(&|point| from_a(point).length()).ok_or(Vec3::Y)?;
    let along = from_a(grid[b]).normalize();
    let c = farthest(&|point| from_a(point).cross(along).length()).ok_or(along.any_orthonormal_vector().as_vec3())?;
    let normal = along.cross(from_a(grid[c])).normalize();
    let d = farthest(&|point| from_a(point).dot(normal).abs()).ok_or(normal.as_vec3())?;
    Ok(if from_a(grid[d]).dot(normal) < 0.0 { [a, b, c, d] } else { [a, c, b, d] })
}

struct Face {
    corners: [usize; 3],
    origin: I64Vec3,
    normal: I64Vec3,
    normal_length: f64,
    /// The points still to be taken in that lie outside this face.
    outside: Vec<usize>,
    /// The farthest of those, with its distance.
    farthest: Option<(usize, f64)>,
}

impl Face {
    fn new(grid: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner]);
        let normal = (b - a).cross(c - a);
        let normal_length = normal.as_dvec3().length();
        Self { corners, origin: a, normal, normal_length, outside: Vec::new(), farthest: None }
    }

    fn distance(&self, point: I64Vec3) -> f64 {
        self.normal.dot(point - self.origin) as f64 / self.normal_length
    }

    fn edges(&self) -> [(usize, usize); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}

/// Gives each point to the face that it lies farthest outside of, if there is one.
fn assign(grid: &[I64Vec3], points: impl Iterator<Item = usize>, faces: &mut [Face]) {
    for point in points {
        let distances = faces.iter_mut().map(|face| (face.distance(grid[point]), face));
        let Some((distance, face)) = distances.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        if distance > TOLERANCE {
            face.outside.push(point);
            if face.farthest.is_none_or(|(_, farthest)| distance > farthest) {
                face.farthest = Some((point, distance));
            }
        }
    }
}

fn grow(grid: &[I64Vec3], [a, b, c, d]: [usize; 4], max_vertices: usize) -> Vec<[usize; 3]> {
    let mut faces = Vec::from([[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| Face::new(grid, corners)));
    assign(grid, 0..grid.len(), &mut faces);
    // A later point can swallow an earlier one, so there may be more rounds than vertices.
    for _ in 0..4 * max_vertices {
        let vertices = faces.len() / 2 + 2;
        let farthest = faces.iter().filter_map(|face| face.farthest).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((apex, _)) = farthest.filter(|_| vertices < max_vertices) else { break };
        let seen: Vec<Face> = faces.extract_if(.., |face| face.distance(grid[apex]) >= 0.0).collect();
        let edges: BTreeSet<_> = seen.iter().flat_map(Face::edges).collect();
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        let mut cone: Vec<Face> = horizon.map(|&(from, to)| Face::new(grid, [from, to, apex])).collect();
        assign(grid, seen.into_iter().flat_map(|face| face.outside), &mut cone);
        faces.append(&mut cone);
    }
    faces.iter().map(|face| face.corners).collect()
}

fn compacted(points: &[Vec3], triangles: &[[usize; 3]]) -> Mesh {
    let used: BTreeSet<usize> = triangles.iter().flatten().copied().collect();
    let new_indices: BTreeMap<usize, u32> = used.iter().copied().zip(0..).collect();
    Mesh {
        vertices: used.iter().map(|&index| points[index]).collect(),
        triangles: triangles.iter().map(|triangle| triangle.map(|index| new_indices[&index])).collect(),
    }
}
