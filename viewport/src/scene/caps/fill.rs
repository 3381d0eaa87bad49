//! Fills what closed contours wind around, with a sweep that cuts it into trapezoids. The contours may overlap.

use glam::{DVec2, dvec2};

use super::contour::Segment;

/// The most crossings of an edge and a band that a sweep looks at.
const MAX_CROSSINGS: usize = 200_000;
/// Half a step of the lattice. Less than this is rounding.
const SLACK: f64 = 0.5;

/// A segment that is not level.
#[derive(Clone, Copy)]
struct Edge {
    low: DVec2,
    high: DVec2,
    /// What passing it from left to right adds to the winding number.
    winding: i32,
}

/// A strip in which no edge starts, ends or crosses another.
struct Band {
    bottom: f64,
    top: f64,
    /// The left and right edge of each filled trapezoid.
    spans: Vec<[Edge; 2]>,
}

impl Edge {
    fn of(segment: &Segment) -> Option<Self> {
        let [start, end] = segment.map(|point| point.as_dvec2());
        if start.y > end.y {
            return Some(Self { low: end, high: start, winding: 1 });
        }
        (start.y < end.y).then_some(Self { low: start, high: end, winding: -1 })
    }

    fn x_at(&self, y: f64) -> f64 {
        self.low.x + (self.high.x - self.low.x) * (y - self.low.y) / (self.high.y - self.low.y)
    }
}

impl Band {
    /// Where the sides of its trapezoids are at `y`, from left to right.
    fn corners_at(&self, y: f64) -> Vec<f64> {
        let mut corners: Vec<_> = self.spans.as_flattened().iter().map(|edge| edge.x_at(y)).collect();
        corners.sort_by(f64::total_cmp);
        corners
    }
}

/// Three corners for each triangle. `None` if the sweep would pass [`MAX_CROSSINGS`].
pub fn triangles(segments: &[Segment]) -> Option<Vec<DVec2>> {
    let bands = sweep(segments)?;
    let mut corners = Vec::new();
    for (index, band) in bands.iter().enumerate() {
        let below = bands[..index].last().map(|below| below.corners_at(band.bottom)).unwrap_or_default();
        let above = bands.get(index + 1).map(|above| above.corners_at(band.top)).unwrap_or_default();
        for span in &band.spans {
            let bottom = side(span, band.bottom, &below);
            let top = side(span, band.top, &above);
            corners.extend(bottom.windows(2).flat_map(|pair| [pair[0], pair[1], top[0]]));
            corners.extend(top.windows(2).flat_map(|pair| [pair[1], pair[0], bottom[bottom.len() - 1]]));
        }
    }
    Some(corners)
}

/// The points along a trapezoid's top or bottom. It takes in its neighbours' corners, or pixels would fall between.
fn side([left, right]: &[Edge; 2], y: f64, neighbours: &[f64]) -> Vec<DVec2> {
    let left = left.x_at(y);
    let right = right.x_at(y);
    let between = neighbours[neighbours.partition_point(|x| *x <= left)..].iter().take_while(|x| **x < right);
    let mut points = vec![dvec2(left, y)];
    points.extend(between.map(|x| dvec2(*x, y)));
    points.push(dvec2(right, y));
    points
}

fn sweep(segments: &[Segment]) -> Option<Vec<Band>> {
    let mut waiting: Vec<_> = segments.iter().filter_map(Edge::of).collect();
    waiting.sort_by(|a, b| b.low.y.total_cmp(&a.low.y));
    let mut active: Vec<Edge> = Vec::new();
    let mut bands = Vec::new();
    let mut crossings = 0;
    let mut bottom = f64::NEG_INFINITY;
    loop {
        active.retain(|edge| edge.high.y > bottom);
        while let Some(edge) = waiting.pop_if(|edge| edge.low.y <= bottom) {
            active.push(edge);
        }
        crossings += active.len();
        if crossings > MAX_CROSSINGS {
            return None;
        }
        let events = active.iter().map(|edge| edge.high.y).chain(waiting.last().map(|edge| edge.low.y));
        let Some(next_event) = events.reduce(f64::min) else { return Some(bands) };
        let start = next_event.min(bottom + SLACK);
        active.sort_by(|a, b| a.x_at(start).total_cmp(&b.x_at(start)));
        let top = first_intersection(&active, start, next_event);
        bands.push(Band { bottom, top, spans: filled_spans(&active, bottom.midpoint(top)) });
        bottom = top;
    }
}

/// Where two edges that are in order at `start` first change places, or else `end`.
fn first_intersection(edges: &[Edge], start: f64, end: f64) -> f64 {
    let mut first = end;
    for [left, right] in edges.array_windows() {
        let gap = right.x_at(start) - left.x_at(start);
        let last_gap = right.x_at(end) - left.x_at(end);
        if last_gap < -SLACK {
            first = first.min(start + (end - start) * gap / (gap - last_gap));
        }
    }
    first
}

/// Only a positive winding number is solid. So a room whose faces all look inward stays open.
fn filled_spans(edges: &[Edge], middle: f64) -> Vec<[Edge; 2]> {
    let mut spans = Vec::new();
    let mut winding = 0;
    let mut left = None;
    for edge in edges {
        winding += edge.winding;
        if winding > 0 {
            left.get_or_insert(*edge);
        } else if let Some(left) = left.take()
            && edge.x_at(middle) - left.x_at(middle) > SLACK * 4.0
        {
            spans.push([left, *edge]);
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    use super::*;

    fn area_of(polygons: &[&[[i32; 2]]]) -> f64 {
        let mut segments = Vec::new();
        for polygon in polygons {
            let corner = |index: usize| IVec2::from(polygon[index % polygon.len()]) * 1000;
            segments.extend((0..polygon.len()).map(|index| [corner(index), corner(index + 1)]));
        }
        let corners = triangles(&segments).unwrap();
        let areas = corners.as_chunks::<3>().0.iter().map(|[a, b, c]| (*b - *a).perp_dot(*c - *a).abs() / 2e6);
        (areas.sum::<f64>() * 100.0).round() / 100.0
    }

    #[test]
    fn holes_stay_open_and_overlaps_are_filled_once() {
        let square: &[_] = &[[0, 0], [4, 0], [4, 4], [0, 4]];
        let hole: &[_] = &[[1, 1], [1, 3], [3, 3], [3, 1]];
        let diamond: &[_] = &[[2, -1], [5, 2], [2, 5], [-1, 2]];
        assert_eq!(area_of(&[square]), 16.0);
        assert_eq!(area_of(&[square, hole]), 12.0);
        assert_eq!(area_of(&[hole]), 0.0);
        assert_eq!(area_of(&[square, diamond]), 20.0);
    }
}
