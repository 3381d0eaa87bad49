//! Casts of rays and upright capsules among the bodies around a place.
//!
//! The triangles there are brought into a space whose origin is that place. So one tree serves every scale of a mesh,
//! and the sums are as exact a kilometre out as at the world's origin.

mod obstacle;

use glam::{DAffine3, DVec3, Vec3};
use obstacle::Obstacle;
pub(crate) use obstacle::{Capsule, Contact};

use crate::bodies::Bodies;
use crate::body::{Body, BodyId, Layers};
use crate::bounds::{Bounds, MAX_COORDINATE};
use crate::pool::{Pool, Pooled};

/// A capsule passes whatever it would graze by less than this. That is why the joins of tiles do not catch it.
pub(crate) const SLOP: f32 = 0.002;
/// Distances below this are rounding.
pub(crate) const EPSILON: f32 = 1e-5;

/// What a ray or a sphere met first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub body: BodyId,
    pub distance: f32,
    pub normal: Vec3,
}

/// Which bodies a cast can meet. Triggers are never met.
#[derive(Clone, Copy)]
pub(crate) struct Filter {
    pub layers: Layers,
    pub ignore: Option<BodyId>,
}

impl Filter {
    pub fn takes(self, id: BodyId, body: &Body) -> bool {
        !body.trigger && Some(id) != self.ignore && body.layers.meets(self.layers)
    }
}

/// The convex pieces of the bodies in a region, relative to an origin.
pub(crate) struct Obstacles(Pooled<Obstacle>);

thread_local!(static SPARE_OBSTACLES: Pool<Obstacle> = const { Pool::new(Vec::new()) });

impl Obstacles {
    /// `is_near` is asked about boxes in the world.
    pub fn gather(bodies: &Bodies, filter: Filter, origin: DVec3, is_near: impl Fn(Bounds) -> bool) -> Self {
        let mut obstacles = Pooled::new(&SPARE_OBSTACLES);
        for (id, body) in bodies.matching(&is_near).filter(|(id, body)| filter.takes(*id, body)) {
            let placement = body.pose.to_affine();
            let relative = DAffine3::from_translation(-origin) * body.pose.to_double();
            for part in body.parts.iter().filter(|part| part.bounds(&placement).is_some_and(&is_near)) {
                let to_local = relative * part.transform.as_daffine3();
                let local = |point: Vec3| to_local.transform_point3(point.as_dvec3());
                if let Some(round) = part.round() {
                    let centre = local(Vec3::ZERO);
                    let half = (local(Vec3::Y) - centre).normalize_or_zero() * f64::from(round.half_length);
                    let axis = [(centre - half).as_vec3(), (centre + half).as_vec3()];
                    obstacles.extend(Obstacle::round(id, axis, round.radius));
                    continue;
                }
                let to_world = placement * part.transform;
                let surface = part.shape.surface(body.is_filled());
                let triangles = surface.triangles(|bounds| is_near(bounds.transformed(&to_world)));
                obstacles.extend(triangles.filter_map(|corners| Obstacle::triangle(id, corners.map(local))));
            }
        }
        Self(obstacles)
    }

    fn within(&self, region: Bounds) -> impl Iterator<Item = &Obstacle> {
        self.0.iter().filter(move |obstacle| obstacle.bounds.touches(region))
    }

    /// The contacts whose gap is at most `max_gap`.
    pub fn contacts(&self, capsule: Capsule, feet: Vec3, max_gap: f32) -> impl Iterator<Item = Contact> {
        let near = self.within(capsule.bounds(feet).grown(max_gap.max(0.0)));
        near.map(move |obstacle| obstacle.contact(capsule, feet)).filter(move |contact| contact.gap <= max_gap)
    }

    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32, blocks: impl Fn(BodyId) -> bool) -> Option<Hit> {
        let region = Bounds::around(origin, Vec3::splat(EPSILON)).swept(direction * length);
        let hits = self.within(region).filter(|obstacle| blocks(obstacle.body)).filter_map(|obstacle| {
            let (distance, normal) = obstacle.cast_ray(origin, direction, length)?;
            Some(Hit { body: obstacle.body, distance, normal })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The share of `motion` that a capsule can make, and what stops it there. It may always leave what it overlaps.
    pub fn sweep(
        &self,
        capsule: Capsule,
        feet: Vec3,
        motion: Vec3,
        blocks: impl Fn(BodyId) -> bool,
    ) -> Option<(f32, Contact)> {
        let direction = motion.try_normalize()?;
        let length = motion.length();
        let mut first: Option<(f32, Contact)> = None;
        for obstacle in self.within(capsule.bounds(feet).swept(motion)).filter(|obstacle| blocks(obstacle.body)) {
            let path = Path { obstacle, capsule, feet, direction };
            let limit = first.map_or(length, |(distance, _)| distance);
            let Some((distance, contact)) = path.advance(0.0, limit, 0.0) else { continue };
            let is_graze = || path.advance(distance, length + capsule.radius, -SLOP).is_none();
            if first.is_none_or(|(nearest, _)| distance < nearest) && !is_graze() {
                first = Some((distance, contact));
            }
        }
        first.map(|(distance, contact)| (distance / length, contact))
    }
}

/// A capsule on its way past one obstacle.
struct Path<'a> {
    obstacle: &'a Obstacle,
    capsule: Capsule,
    feet: Vec3,
    direction: Vec3,
}

impl Path<'_> {
    /// How far along the gap first closes to `gap`. It is a convex function of the distance, so Newton's method
    /// never passes that place.
    fn advance(&self, mut distance: f32, limit: f32, gap: f32) -> Option<(f32, Contact)> {
        let mut rounds = 0;
        while distance <= limit {
            let contact = self.obstacle.contact(self.capsule, self.feet + self.direction * distance);
            let approach = -contact.normal.dot(self.direction);
            if approach < 1e-4 {
                return None;
            }
            rounds += 1;
            if contact.gap - gap < EPSILON || rounds == 24 {
                return Some((distance, contact));
            }
            distance += (contact.gap - gap) / approach;
        }
        None
    }
}

/// Whether a line meets one of the bodies that `blocks` names.
pub(crate) fn is_blocked(
    bodies: &Bodies,
    filter: Filter,
    from: Vec3,
    line: Vec3,
    blocks: impl Fn(BodyId) -> bool,
) -> bool {
    let (direction, length) = line.normalize_and_length();
    let is_near = |bounds: Bounds| bounds.grown(SLOP).is_on_ray(from, direction, length);
    Obstacles::gather(bodies, filter, from.as_dvec3(), is_near)
        .cast_ray(Vec3::ZERO, direction, length, blocks)
        .is_some()
}

/// Casts a sphere, or a ray if the radius is too small to matter.
pub(crate) fn cast(bodies: &Bodies, filter: Filter, origin: Vec3, motion: Vec3, radius: f32) -> Option<Hit> {
    let direction = motion.try_normalize().filter(|_| origin.is_finite())?;
    let length = motion.length();
    let radius = if radius > 2.0 * SLOP { radius.min(MAX_COORDINATE) } else { 0.0 };
    let is_near = |bounds: Bounds| bounds.grown(radius + SLOP).is_on_ray(origin, direction, length);
    let obstacles = Obstacles::gather(bodies, filter, origin.as_dvec3(), is_near);
    if radius == 0.0 {
        return obstacles.cast_ray(Vec3::ZERO, direction, length, |_| true);
    }
    let sphere = Capsule { radius, height: 2.0 * radius };
    let (share, contact) = obstacles.sweep(sphere, Vec3::NEG_Y * radius, motion, |_| true)?;
    Some(Hit { body: contact.body, distance: share * length, normal: contact.normal })
}
