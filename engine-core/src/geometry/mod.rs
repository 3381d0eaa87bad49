//! Vertices, boxes and matrices, with no notion of files or materials.

mod bounds;
mod decompose;

pub use bounds::Bounds;
pub use decompose::decompose;
use glam::{Vec2, Vec3, Vec4};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
}

/// An indexed list of points, lines or triangles. Each attribute is empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub topology: Topology,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// Without normals, triangles are shaded flat.
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    pub uvs: [Vec<Vec2>; Geometry::UV_SETS],
    pub colors: Vec<Vec4>,
}

impl Geometry {
    pub const UV_SETS: usize = 4;

    pub fn triangles(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    pub fn used_positions(&self) -> impl Iterator<Item = Vec3> {
        self.indices.iter().filter_map(|&index| self.positions.get(index as usize).copied())
    }

    pub fn bounds(&self) -> Bounds {
        self.used_positions().collect()
    }

    #[must_use]
    pub fn transformed(&self, transform: &glam::Affine3A) -> Self {
        let (mut new, for_normals, is_mirrored) =
            (self.clone(), transform.matrix3.inverse().transpose(), transform.matrix3.determinant() < 0.0);
        new.positions.iter_mut().for_each(|it| *it = transform.transform_point3(*it));
        new.normals.iter_mut().for_each(|it| *it = (for_normals * *it).normalize_or(*it));
        new.tangents.iter_mut().for_each(|it| {
            *it = transform.transform_vector3(it.truncate()).normalize_or_zero().extend(if is_mirrored {
                -it.w
            } else {
                it.w
            })
        });
        new.indices
            .chunks_exact_mut(3)
            .filter(|_| is_mirrored && self.topology == Topology::Triangles)
            .for_each(|corners| corners.swap(1, 2));
        new
    }

    /// Adds a flat convex face, its corners counter-clockwise from outside.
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
        for (row, pair) in (0..).zip(profile.windows(2)) {
            for column in 0..segments {
                let top = first + row * (segments + 1) + column;
                let bottom = top + segments + 1;
                // A ring of no radius would give triangles of no area.
                self.indices.extend([top, bottom, top + 1].into_iter().filter(|_| pair[0].0.x > 1e-6));
                self.indices.extend([top + 1, bottom, bottom + 1].into_iter().filter(|_| pair[1].0.x > 1e-6));
            }
        }
    }

    fn add_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs[0].push(uv);
    }
}
