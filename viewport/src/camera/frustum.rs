//! The space that a camera or a light sees, for culling.

use engine_core::Bounds;
use glam::{Mat4, Vec2, Vec3, Vec4};

/// Six planes that face inward.
pub struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn whole(clip_from_world: &Mat4) -> Self {
        Self::part(clip_from_world, Vec2::NEG_ONE, Vec2::ONE)
    }

    /// What is seen through a rectangle of clip space.
    pub fn part(clip_from_world: &Mat4, min: Vec2, max: Vec2) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self([x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y, w + z, w - z])
    }

    /// True for every box that is partly inside, and for a few just outside its edges.
    pub fn touches(&self, bounds: &Bounds) -> bool {
        self.has_corner_inside_each_plane(bounds, 0.5)
    }

    pub fn encloses(&self, bounds: &Bounds) -> bool {
        self.has_corner_inside_each_plane(bounds, -0.5)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.0.iter().all(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }

    /// A `side` of 0.5 tests the corner that is farthest inside each plane, and −0.5 the one farthest outside.
    fn has_corner_inside_each_plane(&self, bounds: &Bounds, side: f32) -> bool {
        let center = bounds.center().extend(1.0);
        let reach = (bounds.size() * side).extend(0.0);
        self.0.iter().all(|plane| plane.dot(center) + plane.abs().dot(reach) >= 0.0)
    }
}
