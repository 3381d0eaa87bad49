//! Vertices, boxes and matrices, with no notion of files or materials.

mod bounds;
mod bvh;
mod decompose;
mod heading;
mod mapping;
#[doc(hidden)]
pub mod shapes;

pub use bounds::Bounds;
pub(crate) use bvh::Bvh;
pub use decompose::decompose;
use glam::{Affine3A, Vec2, Vec3, Vec4};
pub(crate) use heading::headings;

/// What a geometry's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// Each index is a point.
    Points,
    /// Each two indices are a line.
    Lines,
    /// Each three indices are a triangle, counter-clockwise from its front.
    #[default]
    Triangles,
}

/// An indexed list of points, lines or triangles. Each attribute is empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// Whether `indices` lists points, lines or triangles.
    pub topology: Topology,
    /// The index buffer: which vertices make each point, line or triangle.
    pub indices: Vec<u32>,
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Which way each vertex faces. Without normals, triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// For normal maps, as in glTF: `w` is 1 or −1, and gives the bitangent's direction.
    pub tangents: Vec<Vec4>,
    /// The sets of texture coordinates. (0, 0) is an image's top left corner.
    pub uvs: [Vec<Vec2>; Geometry::UV_SETS],
    /// Vertex colours, as linear RGBA. They multiply the base colour.
    pub colors: Vec<Vec4>,
    /// Its levels of detail, from fine to coarse. Only a model that was built with `mesh_lods` has any.
    pub lods: Vec<Lod>,
}

/// A level of detail: fewer triangles over the same vertices, to draw from afar in place of [`Geometry::indices`].
#[derive(Clone, Debug, Default)]
pub struct Lod {
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
    /// About how far it lies from the full surface, in the units of the positions.
    pub error: f32,
}

/// The value at each of the indices in `sources`. An empty attribute stays empty.
pub(crate) fn picked<T: Copy>(values: &[T], sources: &[usize]) -> Vec<T> {
    sources.iter().filter_map(|source| values.get(*source).copied()).collect()
}

impl Geometry {
    /// How many sets of texture coordinates a geometry can have.
    pub const UV_SETS: usize = 4;

    /// How many triangles it has: none if it is points or lines.
    pub fn triangles(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    /// The vertices of one triangle. `None` if it names one that is not there.
    pub(crate) fn triangle(&self, triangle: usize) -> Option<[usize; 3]> {
        let corners = self.indices.as_chunks().0.get(triangle)?.map(|index| index as usize);
        corners.iter().all(|corner| *corner < self.positions.len()).then_some(corners)
    }

    /// The position for each index, so a shared vertex comes several times and an unused one never.
    pub fn used_positions(&self) -> impl Iterator<Item = Vec3> {
        self.indices.iter().filter_map(|&index| self.positions.get(index as usize).copied())
    }

    /// The tightest box around the vertices in use.
    pub fn bounds(&self) -> Bounds {
        self.used_positions().collect()
    }

    /// A copy with `transform` applied to its vertices. Mirrored triangles still face outward. It has no LODs.
    #[must_use]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let normal_matrix = transform.matrix3.inverse().transpose();
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let mut moved = self.clone();
        for position in &mut moved.positions {
            *position = transform.transform_point3(*position);
        }
        for normal in &mut moved.normals {
            *normal = (normal_matrix * *normal).normalize_or(*normal);
        }
        for tangent in &mut moved.tangents {
            let handedness = if is_mirrored { -tangent.w } else { tangent.w };
            *tangent = transform.transform_vector3(tangent.truncate()).normalize_or_zero().extend(handedness);
        }
        if is_mirrored && self.topology == Topology::Triangles {
            for corners in moved.indices.chunks_exact_mut(3) {
                corners.swap(1, 2);
            }
        }
        moved.lods.clear();
        moved
    }

    /// A geometry with no indices yet, whose vertices are copies of those at `sources`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_vertices(&self, sources: &[usize]) -> Self {
        Self {
            topology: self.topology,
            indices: Vec::new(),
            positions: picked(&self.positions, sources),
            normals: picked(&self.normals, sources),
            tangents: picked(&self.tangents, sources),
            uvs: self.uvs.each_ref().map(|set| picked(set, sources)),
            colors: picked(&self.colors, sources),
            lods: Vec::new(),
        }
    }

    /// Adds all of `other`, which must have the same attributes unless this is empty, and takes its topology.
    pub fn append(&mut self, other: &Self) {
        let first = self.positions.len() as u32;
        self.topology = other.topology;
        self.lods.clear();
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.tangents.extend(&other.tangents);
        self.colors.extend(&other.colors);
        for (own, more) in self.uvs.iter_mut().zip(&other.uvs) {
            own.extend(more);
        }
    }

    /// Adds a flat convex face. Each corner is a position and a UV, counter-clockwise from outside.
    pub fn add_face(&mut self, corners: &[(Vec3, Vec2)]) {
        let [(start, _), _, _, ..] = *corners else { return };
        let areas = corners.windows(2).map(|edge| (edge[0].0 - start).cross(edge[1].0 - start));
        let normal = areas.sum::<Vec3>().normalize_or(Vec3::Y);
        let first = self.positions.len() as u32;
        for &(position, uv) in corners {
            self.add_vertex(position, normal, uv);
        }
        self.indices.extend((2..corners.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
    }

    /// Adds the smooth surface made by turning a profile about the Y axis.
    /// Each point is `(radius, height)` with its normal, from top to bottom.
    pub fn add_lathe(&mut self, profile: &[(Vec2, Vec2)], segments: u32) {
        let first = self.positions.len() as u32;
        for (row, (point, normal)) in profile.iter().enumerate() {
            for column in 0..=segments {
                let uv = Vec2::new(column as f32 / segments as f32, row as f32 / (profile.len() - 1) as f32);
                let (sin, cos) = (uv.x * std::f32::consts::TAU).sin_cos();
                let turned = |flat: &Vec2| Vec3::new(-flat.x * sin, flat.y, -flat.x * cos);
                self.add_vertex(turned(point), turned(normal), uv);
            }
        }
        for (row, [(top_point, _), (bottom_point, _)]) in (0..).zip(profile.array_windows()) {
            for column in 0..segments {
                let top = first + row * (segments + 1) + column;
                let bottom = top + segments + 1;
                // A ring of no radius would give triangles of no area.
                if top_point.x > 1e-6 {
                    self.indices.extend([top, bottom, top + 1]);
                }
                if bottom_point.x > 1e-6 {
                    self.indices.extend([top + 1, bottom, bottom + 1]);
                }
            }
        }
    }

    fn add_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs[0].push(uv);
    }
}
