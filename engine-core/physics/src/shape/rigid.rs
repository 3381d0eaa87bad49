//! Shapes as rapier needs them, with their scale worked in.

use glam::{Mat3, Vec3};
use rapier3d::parry::shape::{SharedShape, TriMeshFlags};

use super::geometry::Geometry;
use super::mesh::Mesh;
use crate::convert::to_vectors;

const MIN_HALF_EXTENT: f32 = 0.001;
/// The scales of one shape that are remembered.
const MAX_SCALES: usize = 16;

/// One shape at the scales that were last asked for.
#[derive(Default)]
pub(super) struct RigidShapes(Vec<Scaled>);

struct Scaled {
    matrix: Mat3,
    is_filled: bool,
    shape: Option<SharedShape>,
}

impl RigidShapes {
    /// `is_filled` asks for a shape with an inside, so a mesh gives its hull.
    pub fn get(&mut self, geometry: &Geometry, matrix: Mat3, is_filled: bool) -> Option<SharedShape> {
        let is_filled = is_filled || !matches!(geometry, Geometry::Mesh(_));
        if let Some(known) = self.0.iter().find(|known| known.is_filled == is_filled && is_close(known.matrix, matrix))
        {
            return known.shape.clone();
        }
        if self.0.len() == MAX_SCALES {
            self.0.remove(0);
        }
        let shape = build(geometry, matrix, is_filled);
        self.0.push(Scaled { matrix, is_filled, shape: shape.clone() });
        shape
    }
}

/// Whether two matrices differ by no more than rounding.
fn is_close(a: Mat3, b: Mat3) -> bool {
    (0..3).all(|axis| a.col(axis).distance(b.col(axis)) <= a.col(axis).length() * 1e-5)
}

fn build(geometry: &Geometry, matrix: Mat3, is_filled: bool) -> Option<SharedShape> {
    if let Some(round) = geometry.round(matrix) {
        let is_ball = round.half_length == 0.0;
        let capsule = || SharedShape::capsule_y(round.half_length, round.radius);
        return Some(if is_ball { SharedShape::ball(round.radius) } else { capsule() });
    }
    let scale = Vec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z);
    match geometry {
        Geometry::Box { half_extents } if is_close(matrix, Mat3::from_diagonal(scale)) => {
            let half_extents = (half_extents * scale).abs().max(Vec3::splat(MIN_HALF_EXTENT));
            Some(SharedShape::cuboid(half_extents.x, half_extents.y, half_extents.z))
        }
        Geometry::Mesh(mesh) if !is_filled => {
            let vertices: Vec<Vec3> = mesh.vertices.iter().map(|&vertex| matrix * vertex).collect();
            let mesh = Mesh::cleaned(&vertices, &mesh.triangles);
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
            SharedShape::trimesh_with_flags(to_vectors(&mesh.vertices), mesh.triangles, flags).ok()
        }
        _ => {
            let hull = geometry.hull(matrix)?;
            SharedShape::convex_mesh(to_vectors(&hull.vertices), &hull.triangles)
        }
    }
}
