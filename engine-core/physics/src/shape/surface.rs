//! A shape's triangles in a tree, in the shape's own space, so that placements of any scale share them.

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;

use super::mesh::Mesh;
use crate::bounds::Bounds;
use crate::convert::{from_aabb, to_aabb, to_vector};

pub(crate) struct Surface {
    mesh: Mesh,
    tree: Bvh,
}

impl Surface {
    pub(super) fn new(mesh: Mesh) -> Self {
        let bounds = (0..mesh.triangles.len()).filter_map(|triangle| Bounds::of(mesh.corners(triangle)));
        let leaves: Vec<_> = bounds.map(to_aabb).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), mesh }
    }

    /// The triangles whose boxes pass a test, which must also pass every box around one that passes.
    pub fn triangles(&self, is_wanted: impl Fn(Bounds) -> bool) -> impl Iterator<Item = [Vec3; 3]> {
        let leaves = self.tree.leaves(move |node| is_wanted(from_aabb(node.aabb())));
        leaves.map(|triangle| self.mesh.corners(triangle as usize))
    }

    /// Whether a point sees only the backs of triangles, whichever way it looks. A room's walls face inwards.
    pub fn encloses(&self, point: Vec3) -> bool {
        // Askew, so as not to run along the edges of a box.
        let axes = [Vec3::new(1.0, 0.013, 0.029), Vec3::new(0.031, 1.0, 0.017), Vec3::new(0.011, 0.023, 1.0)];
        axes.into_iter().all(|axis| self.sees_back(point, axis) && self.sees_back(point, -axis))
    }

    fn sees_back(&self, point: Vec3, direction: Vec3) -> bool {
        let ray = Ray::new(to_vector(point), to_vector(direction));
        let hit = |[a, b, c]: [Vec3; 3]| {
            let distance =
                Triangle::new(to_vector(a), to_vector(b), to_vector(c)).cast_local_ray(&ray, f32::MAX, true)?;
            Some((distance, (b - a).cross(c - a).dot(direction) > 0.0))
        };
        let hits = self.triangles(|bounds| bounds.is_on_ray(point, direction, f32::MAX)).filter_map(hit);
        hits.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).is_some_and(|(_, is_back)| is_back)
    }
}
