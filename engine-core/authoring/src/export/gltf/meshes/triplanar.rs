//! UVs that stand in for triplanar mapping: each triangle takes the side that it faces most.

use std::sync::Arc;

use engine_core::material::{Mapping, Surface};
use engine_core::model::{Geometry, Topology};
use glam::{Affine3A, Vec2, Vec3, vec2};
use rustc_hash::FxHashMap;

/// A larger geometry keeps the UVs of its first placement, so that a forest does not become a mesh for each tree.
const MAX_COPIED_VERTICES: usize = 500;

/// A geometry's address, and the bits of the transform that its UVs depend on.
type Key = (usize, Option<[u32; 12]>);

#[derive(Default)]
pub struct Projections {
    /// Each original, which is held so that its address stays its own, and its copy.
    made: FxHashMap<Key, [Arc<Geometry>; 2]>,
}

impl Projections {
    /// The geometry to write for a surface. It is `geometry` itself unless the surface is triplanar.
    pub fn fitted(&mut self, geometry: &Arc<Geometry>, surface: &Surface, world_from_mesh: &Affine3A) -> Arc<Geometry> {
        let axes = world_from_mesh.matrix3;
        let texture_from_mesh = match surface.mapping {
            Mapping::Uv => return geometry.clone(),
            Mapping::WorldTriplanar => *world_from_mesh,
            Mapping::ObjectTriplanar => {
                Affine3A::from_scale(Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()))
            }
        };
        if geometry.topology != Topology::Triangles {
            return geometry.clone();
        }
        let is_small = geometry.positions.len() <= MAX_COPIED_VERTICES;
        let key = (Arc::as_ptr(geometry).addr(), is_small.then(|| texture_from_mesh.to_cols_array().map(f32::to_bits)));
        let project = || [geometry.clone(), Arc::new(projected(geometry, &texture_from_mesh))];
        let [_, copy] = self.made.entry(key).or_insert_with(project);
        copy.clone()
    }
}

/// A side of a box: its axis, and whether it faces along that or against it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Side {
    axis: usize,
    is_positive: bool,
}

impl Side {
    fn facing(normal: Vec3) -> Self {
        let axis = normal.abs().max_position();
        Self { axis, is_positive: normal[axis] >= 0.0 }
    }

    /// Seen from outside, a texture is upright on walls and never mirrored.
    fn uv(self, point: Vec3) -> Vec2 {
        let sign = if self.is_positive { 1.0 } else { -1.0 };
        match self.axis {
            0 => vec2(-point.z * sign, -point.y),
            1 => vec2(point.x, point.z * sign),
            _ => vec2(point.x * sign, -point.y),
        }
    }
}

/// A copy whose first UV set is in metres. A vertex is split where its triangles face different sides.
fn projected(geometry: &Geometry, texture_from_mesh: &Affine3A) -> Geometry {
    let placed = |vertex: u32| texture_from_mesh.transform_point3(geometry.positions[vertex as usize]);
    let winding = texture_from_mesh.matrix3.determinant().signum();
    let mut known = FxHashMap::default();
    let mut sources = Vec::new();
    let mut uvs = Vec::new();
    let mut indices = Vec::new();
    for corners in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(placed);
        let side = Side::facing((b - a).cross(c - a) * winding);
        for &vertex in corners {
            indices.push(*known.entry((vertex, side)).or_insert_with(|| {
                sources.push(vertex as usize);
                uvs.push(side.uv(placed(vertex)));
                sources.len() as u32 - 1
            }));
        }
    }
    let mut copy = Geometry { indices, tangents: Vec::new(), ..geometry.with_vertices(&sources) };
    copy.uvs[0] = uvs;
    copy
}
