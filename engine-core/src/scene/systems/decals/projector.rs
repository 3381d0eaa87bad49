//! Makes one decal's geometry from the triangles that it is given.
//!
//! It works in the decal's box, scaled to reach from −0.5 to 0.5. Normals stay in the world, where angles are true.

use glam::{Affine3A, DAffine3, Mat3A, Vec3, vec2, vec3};

use super::clip::{self, Corner};
use crate::Bounds;
use crate::geometry::Geometry;
use crate::level::Decal;

/// How far a decal lies above its surface, in metres, and how much further for each step of its order.
const LIFT: f32 = 0.002;
const LIFT_PER_ORDER: f32 = 0.0001;
/// The cosine below which a triangle is edge-on, and would only get streaks.
const EDGE_ON: f32 = 0.01;

const UNIT_BOX: Bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

pub struct Projector<'a> {
    decal: &'a Decal,
    size: Vec3,
    box_from_world: DAffine3,
    local_from_world_normal: Mat3A,
    /// Against the direction of projection, in the world.
    backwards: Vec3,
    /// In the entity's space. It is along the axis and not the normal, so that no gap opens at a corner.
    lift: Vec3,
    pub geometry: Geometry,
    /// Triangles were left out, as there are too many.
    pub is_full: bool,
}

/// Places a receiver's geometry in the box.
pub struct Placing {
    box_from_part: DAffine3,
    world_from_part_normal: Mat3A,
    is_double_sided: bool,
}

impl Placing {
    /// Whether anything within `bounds`, in the geometry's space, may be in the box.
    pub fn reaches(&self, bounds: &Bounds) -> bool {
        let center = self.box_from_part.transform_point3(bounds.center().as_dvec3());
        let half_size = self.box_from_part.matrix3.abs() * (bounds.size().as_dvec3() * 0.501);
        (center.abs() - half_size).max_element() <= 0.501
    }
}

impl<'a> Projector<'a> {
    /// `None` if its box is flat.
    pub fn new(decal: &'a Decal, world_from_local: &Affine3A) -> Option<Self> {
        let size = decal.bounds().size();
        let box_from_world = (world_from_local.as_daffine3() * DAffine3::from_scale(size.as_dvec3())).inverse();
        let (backwards, metres) = Vec3::from(world_from_local.matrix3.z_axis).normalize_and_length();
        let lift = Vec3::Z * (LIFT + LIFT_PER_ORDER * decal.held_order() as f32) / metres;
        (box_from_world.is_finite() && lift.is_finite()).then(|| Self {
            decal,
            size,
            box_from_world,
            local_from_world_normal: world_from_local.matrix3.transpose(),
            backwards,
            lift,
            geometry: Geometry::default(),
            is_full: false,
        })
    }

    pub fn placing(&self, world_from_part: DAffine3, is_double_sided: bool) -> Placing {
        let world_from_part_normal = world_from_part.as_affine3a().matrix3.inverse().transpose();
        Placing { box_from_part: self.box_from_world * world_from_part, world_from_part_normal, is_double_sided }
    }

    /// Adds what lies in the box of one of `source`'s triangles.
    pub fn add(&mut self, source: &Geometry, triangle: usize, placing: &Placing) {
        crate::work::count(1);
        let Some(mut polygon) = self.facing_triangle(source, triangle, placing) else { return };
        for axis in [0, 1] {
            polygon = clip::between(polygon, axis, -0.5, 0.5);
        }
        // Opacity is set at vertices, so there must be some where the fading starts.
        let solid = 0.5 * (1.0 - self.depth_fade());
        let depths: Bounds = polygon.iter().map(|corner| corner.position).collect();
        for [low, high] in [[-0.5, -solid], [-solid, solid], [solid, 0.5]] {
            if low < high && depths.min.z < high && depths.max.z >= low {
                self.add_polygon(&clip::between(polygon.clone(), 2, low, high));
            }
        }
    }

    /// Counter-clockwise as the decal sees it. `None` if it is outside the box, or turned away.
    fn facing_triangle(&self, source: &Geometry, triangle: usize, placing: &Placing) -> Option<Vec<Corner>> {
        let indices = source.triangle(triangle)?;
        let [a, b, c] = indices.map(|index| source.positions[index]);
        let in_box = [a, b, c].map(|position| placing.box_from_part.transform_point3(position.as_dvec3()).as_vec3());
        if !Bounds::from_iter(in_box).touches(&UNIT_BOX) {
            return None;
        }
        let to_world = |normal: Vec3| (placing.world_from_part_normal * normal).try_normalize();
        let front = to_world((b - a).cross(c - a))?;
        let side = if placing.is_double_sided { front.dot(self.backwards).signum() } else { 1.0 };
        if front.dot(self.backwards) * side < EDGE_ON {
            return None;
        }
        let corner = |(index, position): (usize, Vec3)| {
            let normal = source.normals.get(index).and_then(|normal| to_world(*normal)).unwrap_or(front);
            Corner { position, normal: normal * side }
        };
        let mut corners: Vec<_> = indices.into_iter().zip(in_box).map(corner).collect();
        if (in_box[1] - in_box[0]).cross(in_box[2] - in_box[0]).z < 0.0 {
            corners.reverse();
        }
        Some(corners)
    }

    fn depth_fade(&self) -> f32 {
        self.decal.depth_fade.clamp(0.0, 1.0)
    }

    /// From 0 to 1, by the angle and the depth.
    fn cover_at(&self, corner: &Corner) -> f32 {
        let angle = corner.normal.normalize_or_zero().dot(self.backwards).clamp(-1.0, 1.0).acos().to_degrees();
        let limit = self.decal.angle_limit;
        let by_angle = faded(limit - angle, self.decal.angle_fade.min(limit));
        let by_depth = faded(1.0 - corner.position.z.abs() * 2.0, self.depth_fade());
        by_angle * by_depth
    }

    fn add_polygon(&mut self, polygon: &[Corner]) {
        let [start, _, _, ..] = polygon else { return };
        let areas =
            polygon.array_windows().map(|[a, b]| (a.position - start.position).cross(b.position - start.position));
        let has_area = areas.sum::<Vec3>().z > 0.0;
        if !has_area || polygon.iter().all(|corner| self.cover_at(corner) == 0.0) {
            return;
        }
        if self.geometry.triangles() + polygon.len() - 2 > Decal::MAX_TRIANGLES {
            self.is_full = true;
            return;
        }
        let first = self.geometry.positions.len() as u32;
        for corner in polygon {
            self.add_vertex(corner);
        }
        let fan = (2..polygon.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]);
        self.geometry.indices.extend(fan);
    }

    fn add_vertex(&mut self, corner: &Corner) {
        let opacity = self.decal.opacity.clamp(0.0, 1.0) * self.cover_at(corner);
        let normal = (self.local_from_world_normal * corner.normal).normalize_or(Vec3::Z);
        // Along the surface, the way that U grows.
        let tangent = vec3(normal.z, 0.0, -normal.x).normalize_or(Vec3::X);
        let geometry = &mut self.geometry;
        geometry.positions.push(corner.position * self.size + self.lift);
        geometry.normals.push(normal);
        geometry.tangents.push(tangent.extend(1.0));
        geometry.uvs[0].push(vec2(0.5 + corner.position.x, 0.5 - corner.position.y));
        geometry.colors.push(self.decal.tint.max(Vec3::ZERO).extend(opacity));
    }
}

/// Rises from 0 at a limit to 1 where `room` to that limit is `width`. With no width it is a step.
fn faded(room: f32, width: f32) -> f32 {
    // A vertex that was cut at the limit may lie beyond it by a rounding error.
    const SLACK: f32 = 1e-4;
    if width > 0.0 { (room / width).clamp(0.0, 1.0) } else { f32::from(room >= -SLACK) }
}
