//! The kinds of shape, as plain data.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat3, Vec3};

use super::hull::convex_hull;
use super::mesh::Mesh;
use crate::bounds::Bounds;

/// The corners that a body's hull keeps. More would only slow its contacts.
const HULL_VERTICES: usize = 256;

/// A shape's form. Boxes, spheres and capsules are centred on the origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    Box {
        half_extents: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// Along Y. `height` is the whole of it, with both caps.
    Capsule {
        radius: f32,
        height: f32,
    },
    /// The convex hull of these points.
    Hull(Vec<Vec3>),
    /// A surface that is solid from both sides, with nothing inside.
    Mesh(Mesh),
}

/// A sphere or a capsule: all that lies within `radius` of the Y axis from `-half_length` to `half_length`.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    pub half_length: f32,
    pub radius: f32,
}

impl Geometry {
    pub(super) fn bounds(&self) -> Option<Bounds> {
        let of = |points: &[Vec3]| Bounds::of(points.iter().copied().filter(|point| point.is_finite()));
        let half_extents = match self {
            Self::Hull(points) => return of(points),
            Self::Mesh(mesh) => return of(&mesh.vertices),
            Self::Box { half_extents } => half_extents.abs(),
            Self::Sphere { .. } | Self::Capsule { .. } => {
                let round = self.round(Mat3::IDENTITY)?;
                Vec3::splat(round.radius) + Vec3::Y * round.half_length
            }
        };
        half_extents.is_finite().then(|| Bounds::around(Vec3::ZERO, half_extents))
    }

    /// The sphere or capsule under a matrix, if it is one and the matrix keeps it round.
    pub(super) fn round(&self, matrix: Mat3) -> Option<Round> {
        let (radius, height) = match *self {
            Self::Sphere { radius } => (radius.abs(), 0.0),
            Self::Capsule { radius, height } => (radius.abs(), height.abs()),
            _ => return None,
        };
        let scale = matrix.x_axis.length();
        let is_even = (matrix.transpose() * matrix / (scale * scale)).abs_diff_eq(Mat3::IDENTITY, 1e-3);
        let round = Round { half_length: (height / 2.0 - radius).max(0.0) * scale, radius: radius * scale };
        (is_even && round.radius > 0.0).then_some(round)
    }

    /// The convex hull under a matrix.
    pub(super) fn hull(&self, matrix: Mat3) -> Option<Mesh> {
        let points = match self {
            Self::Box { half_extents } => box_corners(*half_extents),
            Self::Sphere { .. } | Self::Capsule { .. } => points_on(self.round(Mat3::IDENTITY)?),
            Self::Hull(points) => points.clone(),
            Self::Mesh(mesh) => mesh.vertices.clone(),
        };
        let points: Vec<Vec3> = points.into_iter().map(|point| matrix * point).collect();
        convex_hull(&points, HULL_VERTICES)
    }

    pub(super) fn triangles(&self) -> Mesh {
        match self {
            Self::Mesh(mesh) => Mesh::cleaned(&mesh.vertices, &mesh.triangles),
            _ => self.hull(Mat3::IDENTITY).unwrap_or_default(),
        }
    }
}

fn box_corners(half_extents: Vec3) -> Vec<Vec3> {
    let side = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
    (0..8).map(|corner| half_extents * Vec3::new(side(corner, 1), side(corner, 2), side(corner, 4))).collect()
}

fn points_on(round: Round) -> Vec<Vec3> {
    const RINGS: u8 = 5;
    const SIDES: u8 = 20;
    let mut points = Vec::new();
    for ring in 0..=RINGS {
        let (height, width) = (FRAC_PI_2 * f32::from(ring) / f32::from(RINGS)).sin_cos();
        for side in 0..SIDES {
            let (z, x) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
            let point = Vec3::new(x * width, height, z * width) * round.radius + Vec3::Y * round.half_length;
            points.extend([point, point.with_y(-point.y)]);
        }
    }
    points
}
