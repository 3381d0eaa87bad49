//! Cuts convex polygons by planes across the axes.

use glam::Vec3;

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
}

/// The part of `polygon` that lies from `low` to `high` along an axis.
pub fn between(polygon: Vec<Corner>, axis: usize, low: f32, high: f32) -> Vec<Corner> {
    let above = keep(polygon, |position| position[axis] - low);
    keep(above, |position| high - position[axis])
}

/// The part in which `height` is not negative.
fn keep(polygon: Vec<Corner>, height: impl Fn(Vec3) -> f32) -> Vec<Corner> {
    if polygon.iter().all(|corner| height(corner.position) >= 0.0) {
        return polygon;
    }
    // Always from the inside, so that two triangles get the same point on the edge that they share.
    let crossing = |inside: &Corner, outside: &Corner| {
        let share = height(inside.position) / (height(inside.position) - height(outside.position));
        Corner {
            position: inside.position + (outside.position - inside.position) * share,
            normal: inside.normal.lerp(outside.normal, share),
        }
    };
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let start = height(from.position);
        let end = height(to.position);
        if start >= 0.0 {
            kept.push(*from);
        }
        if start > 0.0 && end < 0.0 {
            kept.push(crossing(from, to));
        } else if start < 0.0 && end > 0.0 {
            kept.push(crossing(to, from));
        }
    }
    kept
}
