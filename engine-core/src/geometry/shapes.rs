//! Tests of one ray, point or box against one triangle.

use glam::Vec3;

use super::bounds::Bounds;

pub type Triangle = [Vec3; 3];

pub fn boxes_touch(a: &Bounds, b: &Bounds) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}

/// Distances are in lengths of `direction`.
pub fn ray_meets_box(origin: Vec3, direction: Vec3, reach: f32, bounds: &Bounds) -> bool {
    let slack = bounds.size().max_element() * 1e-5 + 1e-6;
    let inverse = direction.map(|part| 1.0 / if part == 0.0 { 1e-30 } else { part });
    let [a, b] = [bounds.min - slack, bounds.max + slack].map(|corner| (corner - origin) * inverse);
    let entry = a.min(b).max_element().max(0.0);
    let exit = a.max(b).min_element().min(reach);
    !bounds.is_empty() && entry <= exit
}

/// The distance to a triangle, from either side, by Möller and Trumbore.
///
/// The slack keeps a ray from slipping between two neighbours.
pub fn ray_meets(origin: Vec3, direction: Vec3, [a, b, c]: Triangle) -> Option<f32> {
    let side = b - a;
    let other_side = c - a;
    let offset = origin - a;
    let across = direction.cross(other_side);
    let turn = offset.cross(side);
    let determinant = side.dot(across);
    let u = offset.dot(across) / determinant;
    let v = direction.dot(turn) / determinant;
    let distance = other_side.dot(turn) / determinant;
    (u >= -1e-5 && v >= -1e-5 && u + v <= 1.0 + 1e-5 && distance >= 0.0).then_some(distance)
}

pub fn normal([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

pub fn nearest_point(point: Vec3, triangle @ [a, b, c]: Triangle) -> Vec3 {
    let normal = normal(triangle);
    let edges = [(a, b), (b, c), (c, a)];
    if edges.iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - normal * (point - a).dot(normal);
    }
    let on_edges = edges.map(|(from, to)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-30);
        from.lerp(to, share.clamp(0.0, 1.0))
    });
    on_edges.into_iter().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(a)
}

/// Whether it touches the box from −0.5 to 0.5, which it does if no axis separates them.
pub fn touches_unit_box(triangle @ [a, b, c]: Triangle) -> bool {
    let crossed = [b - a, c - b, a - c].into_iter().flat_map(|edge| Vec3::AXES.map(|axis| edge.cross(axis)));
    crossed.chain(Vec3::AXES).chain([normal(triangle)]).all(|axis| {
        let along = Vec3::from(triangle.map(|corner| corner.dot(axis)));
        let half = axis.abs().element_sum() * 0.5;
        along.min_element() <= half && along.max_element() >= -half
    })
}
