//! Raises a drawn outline into convex solids.

use glam::{DVec2, DVec3};

use crate::error::{Error, check_points};
use crate::precision::TOLERANCE;
use crate::solid::{Solid, around};

/// The most points of an outline.
pub const MAX_OUTLINE: usize = 512;

/// A flat outline of either winding, concave too, swept along `rise`.
pub fn raise(outline: &[DVec3], rise: DVec3) -> Result<Vec<Solid<()>>, Error> {
    check_points(outline)?;
    check_points(&[rise])?;
    if outline.len() > MAX_OUTLINE {
        return Err(Error::BadShape);
    }
    let origin = *outline.first().ok_or(Error::Flat)?;
    let normal = normal_of(outline).ok_or(Error::Flat)?;
    if outline.iter().any(|point| (point - origin).dot(normal).abs() > 1000.0 * TOLERANCE) {
        return Err(Error::BadShape);
    }
    let (right, up) = normal.any_orthonormal_pair();
    let mut ring = corners_of(outline.iter().map(|at| DVec2::new((at - origin).dot(right), (at - origin).dot(up))));
    if crosses_itself(&ring) {
        return Err(Error::SelfCrossing);
    }
    if around(&ring).map(|[a, b]| a.perp_dot(b)).sum::<f64>() < 0.0 {
        ring.reverse();
    }
    let sweep = |piece: &Vec<DVec2>| {
        let floor = piece.iter().map(|point| origin + right * point.x + up * point.y);
        Solid::hull(&floor.flat_map(|point| [point, point + rise]).collect::<Vec<_>>(), |_| ())
    };
    convex_pieces(ring)?.iter().map(sweep).collect()
}

fn normal_of(outline: &[DVec3]) -> Option<DVec3> {
    let longest = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
    let spokes = outline.iter().map(|point| point - outline[0]);
    let along = spokes.clone().max_by(longest)?.try_normalize()?;
    let normal = spokes.map(|spoke| along.cross(spoke)).max_by(longest)?;
    (normal.length() > TOLERANCE).then(|| normal.normalize())
}

/// How far the point is to the left of the line from `a` to `b`.
fn left_of([a, b]: [DVec2; 2], point: DVec2) -> f64 {
    (b - a).normalize_or_zero().perp_dot(point - a)
}

fn lies_on([a, b]: [DVec2; 2], point: DVec2) -> bool {
    let share = ((point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    a.lerp(b, share).distance(point) <= TOLERANCE
}

/// A corner with those before and after it.
fn corner(ring: &[DVec2], at: usize) -> [DVec2; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()])
}

/// Without the points that repeat, or that lie on a straight side.
fn corners_of(points: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
    let mut ring: Vec<_> = points.into_iter().collect();
    let is_idle = |[before, at, after]: [DVec2; 3]| lies_on([before, after], at);
    while let Some(idle) = (0..ring.len()).find(|at| is_idle(corner(&ring, *at))) {
        ring.remove(idle);
    }
    ring
}

fn cross(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let parts = |line, [a, b]: [DVec2; 2]| {
        let [a, b] = [a, b].map(|point| left_of(line, point));
        a.min(b) < -TOLERANCE && a.max(b) > TOLERANCE
    };
    parts(first, second) && parts(second, first)
}

fn crosses_itself(ring: &[DVec2]) -> bool {
    around(ring).enumerate().any(|(at, side)| {
        let mut others = (2..ring.len()).map(|step| ring[(at + step) % ring.len()]);
        others.any(|point| lies_on(side, point)) || around(ring).any(|other| cross(side, other))
    })
}

/// Cuts an anticlockwise ring at its inner corners.
fn convex_pieces(ring: Vec<DVec2>) -> Result<Vec<Vec<DVec2>>, Error> {
    let mut pieces = Vec::new();
    let mut waiting = vec![ring];
    while let Some(mut ring) = waiting.pop() {
        let is_inner = |[before, at, after]: [DVec2; 3]| left_of([before, after], at) > TOLERANCE;
        let Some(inner) = (0..ring.len()).find(|at| is_inner(corner(&ring, *at))) else {
            pieces.push(ring);
            continue;
        };
        ring.rotate_left(inner);
        let (side, end) = square_cut(&ring).or_else(|| diagonal(&ring)).ok_or(Error::SelfCrossing)?;
        waiting.push(corners_of(ring[..=side].iter().copied().chain([end])));
        waiting.push(corners_of([ring[0], end].into_iter().chain(ring[side + 1..].iter().copied())));
        if pieces.len() + waiting.len() > 2 * MAX_OUTLINE {
            return Err(Error::SelfCrossing);
        }
    }
    Ok(pieces)
}

/// Carries a side of the first corner on, if it meets another at a right angle, so that square rooms become boxes.
/// Gives the index of that side, and the point on it.
fn square_cut(ring: &[DVec2]) -> Option<(usize, DVec2)> {
    let [before, start, after] = corner(ring, 0);
    let nearer = |a: &(usize, DVec2), b: &(usize, DVec2)| a.1.distance(start).total_cmp(&b.1.distance(start));
    let carry_on = |from: DVec2| {
        let direction = (start - from).normalize();
        let meet = |(side, [a, b]): (usize, [DVec2; 2])| {
            let distance = (a - start).perp_dot(b - a) / direction.perp_dot(b - a);
            let end = start + direction * distance;
            (distance > TOLERANCE && left_of([a, b], start) > TOLERANCE && lies_on([a, b], end)).then_some((side, end))
        };
        let (side, end) = around(ring).enumerate().filter_map(meet).min_by(nearer)?;
        let [_, a, b] = corner(ring, side);
        ((b - a).dot(direction).abs() <= TOLERANCE && is_clear(ring, end)).then_some((side, end))
    };
    [before, after].into_iter().filter_map(carry_on).min_by(nearer)
}

/// The way from the first corner to another that best halves its angle. Its ends are on the grid already.
fn diagonal(ring: &[DVec2]) -> Option<(usize, DVec2)> {
    let [before, start, after] = corner(ring, 0);
    let inward = (start - before).normalize() + (start - after).normalize();
    let straightness = |at: &usize| (ring[*at] - start).normalize().dot(inward);
    let is_inside = |end| left_of([before, start], end) > TOLERANCE || left_of([start, after], end) > TOLERANCE;
    let mut ends: Vec<_> = (2..ring.len() - 1).filter(|at| is_inside(ring[*at])).collect();
    ends.sort_by(|a, b| straightness(b).total_cmp(&straightness(a)));
    ends.into_iter().find(|at| is_clear(ring, ring[*at])).map(|at| (at, ring[at]))
}

/// Whether nothing lies between the first corner and `end`.
fn is_clear(ring: &[DVec2], end: DVec2) -> bool {
    let cut = [ring[0], end];
    let blocks = |point: &DVec2| point.distance(end) > TOLERANCE && lies_on(cut, *point);
    !ring[1..].iter().any(blocks) && !around(ring).any(|side| cross(cut, side))
}
