//! What a mesh is built from.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::error::Error;

/// The caller's name for a piece or a volume. Pieces and volumes are named apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// What it belongs to, such as an entity.
    pub owner: u128,
    /// Which of the owner's it is.
    pub part: u32,
}

impl From<u128> for Key {
    fn from(owner: u128) -> Self {
        Self { owner, part: 0 }
    }
}

/// Triangles in their own space, which any number of pieces may share.
///
/// A triangle blocks from both sides, but is stood on only from its front, where it runs counter-clockwise.
#[derive(Debug, Clone, PartialEq)]
pub struct TriangleMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: [Vec3; 2],
}

impl TriangleMesh {
    /// Refuses a triangle whose vertex is missing or is not finite.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        let mut bounds = [Vec3::MAX, Vec3::MIN];
        for &index in triangles.as_flattened() {
            let vertex = *vertices.get(index as usize).ok_or(Error::MissingVertex { index, count: vertices.len() })?;
            if !vertex.is_finite() {
                return Err(Error::TooFar(vertex.to_array()));
            }
            bounds = [bounds[0].min(vertex), bounds[1].max(vertex)];
        }
        Ok(Self { vertices, triangles, bounds })
    }

    /// The cube from -0.5 to 0.5.
    pub fn cube() -> Self {
        let corner = |index: u32| Vec3::new((index & 1) as f32, (index >> 1 & 1) as f32, (index >> 2) as f32) - 0.5;
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        Self {
            vertices: (0..8).map(corner).collect(),
            triangles: faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            bounds: [Vec3::splat(-0.5), Vec3::splat(0.5)],
        }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles, as indices of vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The corners of one triangle.
    #[inline]
    pub(crate) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.vertices[index as usize])
    }
}

/// A mesh placed in the world.
#[derive(Debug, Clone)]
pub struct Piece {
    /// Its triangles.
    pub mesh: Arc<TriangleMesh>,
    /// From the mesh's space to the world's. It may scale unevenly, shear or mirror.
    pub transform: Affine3A,
    /// Whether the mesh is the closed surface of a solid, so that nothing can stand inside it.
    pub is_solid: bool,
}

impl Piece {
    /// The least and greatest corners of a box in the world that holds it.
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        let [min, max] = self.mesh.bounds;
        transformed_bounds(&self.transform, (min + max) / 2.0, (max - min) / 2.0)
    }

    /// The corners of one triangle in the world.
    #[inline]
    pub(crate) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.mesh.corners(triangle).map(|corner| self.transform.transform_point3(corner))
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.transform == other.transform
            && self.is_solid == other.is_solid
            && (Arc::ptr_eq(&self.mesh, &other.mesh) || self.mesh == other.mesh)
    }
}

/// A box that changes the ground wherever it would touch an agent that stands there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Volume {
    /// From the cube between -0.5 and 0.5 to the world.
    pub transform: Affine3A,
    /// What it does.
    pub effect: Effect,
}

impl Volume {
    /// The least and greatest corners of a box in the world that holds it.
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        transformed_bounds(&self.transform, Vec3::ZERO, Vec3::splat(0.5))
    }
}

/// What a volume does. Where volumes overlap, a block wins, and then the highest cost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// Agents keep out, as from a wall.
    Block,
    /// A metre here counts as this many, from 0.01 to 1,000,000. Plain ground costs 1.
    Cost(f32),
}

fn transformed_bounds(transform: &Affine3A, centre: Vec3, half_size: Vec3) -> [Vec3; 2] {
    let centre = transform.transform_point3(centre);
    let reach = transform.matrix3.abs() * half_size;
    [centre - reach, centre + reach]
}
