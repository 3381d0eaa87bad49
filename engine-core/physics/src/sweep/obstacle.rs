//! One convex piece of a body, and its distance from an upright capsule.

use glam::{DVec3, Vec3};
use rapier3d::parry::query::details::closest_points_segment_segment_with_locations_nD;
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::{self, Segment};

use crate::body::BodyId;
use crate::bounds::Bounds;
use crate::convert::{from_vector, to_vector};

/// An upright capsule, placed by its lowest point.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    pub radius: f32,
    pub height: f32,
}

impl Capsule {
    pub fn bounds(self, feet: Vec3) -> Bounds {
        Bounds::around(self.centre(feet), Vec3::new(self.radius, self.height / 2.0, self.radius))
    }

    pub fn centre(self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * (self.height / 2.0)
    }

    /// The segment between the centres of its caps.
    fn axis(self, feet: Vec3) -> [Vec3; 2] {
        [feet + Vec3::Y * self.radius, feet + Vec3::Y * (self.height - self.radius)]
    }
}

/// Where an obstacle is nearest to a capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub body: BodyId,
    /// On the obstacle.
    pub point: Vec3,
    /// From the obstacle to the capsule.
    pub normal: Vec3,
    /// Below zero where they overlap.
    pub gap: f32,
    /// Whether the point is on an edge or a corner, where `normal` is not the surface's own.
    pub is_on_edge: bool,
    /// Whether a triangle passes through the capsule's axis, so that `normal` may not be the way out.
    pub is_pierced: bool,
}

pub(super) struct Obstacle {
    pub body: BodyId,
    pub bounds: Bounds,
    form: Form,
}

enum Form {
    Triangle(Triangle),
    Round { axis: [Vec3; 2], radius: f32 },
}

impl Obstacle {
    /// Takes doubles, so that the plane of a huge triangle is exact near the origin.
    pub fn triangle(body: BodyId, [a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a).try_normalize()?;
        let plane = |normal: DVec3, point: DVec3| Plane { normal: normal.as_vec3(), offset: normal.dot(point) as f32 };
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| plane(normal.cross(to - from).normalize_or_zero(), from));
        let corners = [a, b, c].map(|corner| corner.as_vec3());
        let form = Form::Triangle(Triangle { corners, plane: plane(normal, a), sides });
        Some(Self { body, bounds: Bounds::of(corners)?, form })
    }

    pub fn round(body: BodyId, axis: [Vec3; 2], radius: f32) -> Option<Self> {
        Some(Self { body, bounds: Bounds::of(axis)?.grown(radius), form: Form::Round { axis, radius } })
    }

    pub fn contact(&self, capsule: Capsule, feet: Vec3) -> Contact {
        let axis = capsule.axis(feet);
        let ([on_axis, nearest], thickness, own_normal) = match &self.form {
            Form::Triangle(triangle) => {
                let facing = triangle.plane.height(capsule.centre(feet)).signum();
                (triangle.closest_points(axis), 0.0, Some(triangle.plane.normal * facing))
            }
            Form::Round { axis: own_axis, radius } => (closest_points(axis, *own_axis), *radius, None),
        };
        let distance = on_axis.distance(nearest);
        let is_apart = distance > 1e-4;
        let normal = if is_apart { (on_axis - nearest) / distance } else { own_normal.unwrap_or(Vec3::X) };
        Contact {
            body: self.body,
            point: nearest + normal * thickness,
            normal,
            gap: distance - thickness - capsule.radius,
            is_on_edge: own_normal.is_some_and(|own| own.dot(normal).abs() < 0.9999),
            is_pierced: own_normal.is_some() && !is_apart,
        }
    }

    /// The distance along a ray, and the normal that faces it.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<(f32, Vec3)> {
        match &self.form {
            Form::Triangle(triangle) => {
                let approach = -triangle.plane.normal.dot(direction);
                let distance = triangle.plane.height(origin) / approach;
                let is_hit = (0.0..=length).contains(&distance) && triangle.is_over(origin + direction * distance);
                is_hit.then(|| (distance, triangle.plane.normal * approach.signum()))
            }
            Form::Round { axis: [a, b], radius } => {
                let ray = Ray::new(to_vector(origin), to_vector(direction));
                let capsule = shape::Capsule::new(to_vector(*a), to_vector(*b), *radius);
                let hit = capsule.cast_local_ray_and_get_normal(&ray, length, true)?;
                Some((hit.time_of_impact, from_vector(hit.normal).normalize_or(-direction)))
            }
        }
    }
}

struct Plane {
    normal: Vec3,
    offset: f32,
}

impl Plane {
    fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

struct Triangle {
    corners: [Vec3; 3],
    plane: Plane,
    /// Through each edge, facing inwards.
    sides: [Plane; 3],
}

impl Triangle {
    fn is_over(&self, point: Vec3) -> bool {
        self.sides.iter().all(|side| side.height(point) >= -1e-6)
    }

    /// The points of a segment and of the triangle that are nearest to each other.
    fn closest_points(&self, [from, to]: [Vec3; 2]) -> [Vec3; 2] {
        let from_height = self.plane.height(from);
        let to_height = self.plane.height(to);
        let nearest_to_plane = if from_height * to_height < 0.0 {
            from.lerp(to, from_height / (from_height - to_height))
        } else if from_height.abs() <= to_height.abs() {
            from
        } else {
            to
        };
        if self.is_over(nearest_to_plane) {
            return [nearest_to_plane, nearest_to_plane - self.plane.normal * self.plane.height(nearest_to_plane)];
        }
        let [a, b, c] = self.corners;
        let [first, second, third] = [[a, b], [b, c], [c, a]].map(|edge| closest_points([from, to], edge));
        let nearer = |one: [Vec3; 2], other: [Vec3; 2]| {
            if one[0].distance_squared(one[1]) <= other[0].distance_squared(other[1]) { one } else { other }
        };
        nearer(nearer(first, second), third)
    }
}

fn closest_points(first: [Vec3; 2], second: [Vec3; 2]) -> [Vec3; 2] {
    let [first, second] = [first, second].map(|[a, b]| Segment::new(to_vector(a), to_vector(b)));
    let (on_first, on_second) =
        closest_points_segment_segment_with_locations_nD((&first.a, &first.b), (&second.a, &second.b));
    [from_vector(first.point_at(&on_first)), from_vector(second.point_at(&on_second))]
}
