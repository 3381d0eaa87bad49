//! Lays a straight line on the ground, with a point wherever the ground's slope changes.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::leg::{Corner, Leg};
use crate::graph::{NavGraph, plan};

const LEFT: u8 = 1;
const RIGHT: u8 = 2;

/// The ground's height at a distance along a line.
#[derive(Debug, Clone, Copy)]
struct Sample {
    distance: f32,
    height: f32,
}

/// The section of the ground under a line.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    samples: Vec<Sample>,
    /// Those of one polygon's surface, with X along the line and Z to its left.
    vertices: Vec<Vec3>,
    /// Which side of the line each of them is on, if either.
    sides: Vec<u8>,
}

impl Profile {
    /// Calls `add` with each point of a leg after its first.
    pub fn follow(&mut self, graph: &NavGraph, leg: &Leg, corners_only: bool, mut add: impl FnMut(Vec3)) {
        let grounded = |it: &Corner| (portal_end(graph, leg.node(graph, it.place), it.position), it.place);
        let mut from = leg.from;
        let mut first = 0;
        for (to, last) in leg.corners.iter().map(grounded).chain([(leg.to, leg.exits.len())]) {
            if !corners_only {
                self.follow_line(graph, leg, first..=last, [from, to], &mut add);
            }
            add(to);
            from = to;
            first = last + 1;
        }
    }

    /// Calls `add` with the points between the ends of a line.
    fn follow_line(
        &mut self,
        graph: &NavGraph,
        leg: &Leg,
        places: RangeInclusive<usize>,
        [from, to]: [Vec3; 2],
        add: &mut impl FnMut(Vec3),
    ) {
        let allowed = graph.mesh().settings().cell_height / 2.0;
        let nodes = places.map(|place| leg.node(graph, place));
        let is_level = nodes.clone().all(|node| {
            let [low, high] = graph.bounds[node as usize];
            high.y.max(from.y) - low.y.min(from.y) <= allowed
        });
        let length = plan::distance_squared(from, to).sqrt();
        if !is_level && length > 0.0 {
            let direction = (to - from).with_y(0.0) / length;
            self.samples.clear();
            for node in nodes {
                let first = self.samples.len();
                self.sample(graph, node, from, direction, length);
                self.samples[first..].sort_unstable_by_key(|sample| sample.distance.to_bits());
            }
            self.samples.push(Sample { distance: length, height: to.y });
            self.simplify(from.y, allowed, |sample| add((from + direction * sample.distance).with_y(sample.height)));
        }
    }

    /// Takes a sample at each vertex of a polygon's surface that the line passes, and where it leaves each triangle.
    fn sample(&mut self, graph: &NavGraph, node: u32, from: Vec3, direction: Vec3, length: f32) {
        let near = plan::tolerance(from);
        let (tile, polygon) = graph.polygon_of(node);
        let mut add = |point: Vec3| {
            if point.x > near && point.x < length - near {
                self.samples.push(Sample { distance: point.x, height: point.y });
            }
        };
        self.vertices.clear();
        self.sides.clear();
        graph.visit_surface_vertices(node, |vertex| {
            let point = Vec3::new(plan::dot(direction, vertex - from), vertex.y, plan::turn(direction, vertex - from));
            let side = u8::from(point.z > near) * LEFT + u8::from(point.z < -near) * RIGHT;
            if side == 0 {
                add(point);
            }
            self.vertices.push(point);
            self.sides.push(side);
        });
        // Which triangles are crossed cannot be predicted, so they are listed without a branch.
        let mut crossed = [0; 256];
        let mut count = 0;
        let triangles = tile.detail(polygon);
        let side = |vertex: u8| self.sides[vertex as usize];
        for (index, triangle) in triangles.iter().enumerate() {
            let [a, b, c] = triangle.vertices;
            crossed[count] = index as u8;
            count += usize::from(side(a) | side(b) | side(c) == LEFT | RIGHT);
        }
        for &index in &crossed[..count] {
            let [a, b, c] = triangles[index as usize].vertices;
            let is_exit = |start, end| usize::from((side(start) == RIGHT) & (side(end) == LEFT));
            let exit = is_exit(a, b) + 2 * is_exit(b, c) + 3 * is_exit(c, a);
            // With none, the line leaves by a vertex.
            if exit > 0 {
                let corner = |place: usize| self.vertices[[c, a, b, c, a][place] as usize];
                let start = corner(exit);
                let end = corner(exit + 1);
                add(start.lerp(end, start.z / (start.z - end.z)));
            }
        }
    }

    /// Keeps just the samples that are needed for none to be more than `allowed` from the line. The last is implied.
    fn simplify(&self, first_height: f32, allowed: f32, mut keep: impl FnMut(Sample)) {
        let mut anchor = Sample { distance: 0.0, height: first_height };
        let mut previous = anchor;
        // The slopes from the anchor that pass near enough to every sample since.
        let mut least = f32::MIN;
        let mut most = f32::MAX;
        for &sample in &self.samples {
            if sample.distance <= previous.distance {
                continue;
            }
            let slope = (sample.height - anchor.height) / (sample.distance - anchor.distance);
            if slope < least || slope > most {
                keep(previous);
                anchor = previous;
                (least, most) = (f32::MIN, f32::MAX);
            }
            let rise = sample.height - anchor.height;
            let run = sample.distance - anchor.distance;
            least = least.max((rise - allowed) / run);
            most = most.min((rise + allowed) / run);
            previous = sample;
        }
    }
}

/// The end of a portal is a vertex of its polygon, except where it lies partway along a tile's side.
fn portal_end(graph: &NavGraph, node: u32, end: Vec3) -> Vec3 {
    let (tile, polygon) = graph.polygon_of(node);
    let vertex = tile.corners(polygon).find(|vertex| plan::coincide(*vertex, end));
    vertex.unwrap_or_else(|| end.with_y(graph.height_at(node, end)))
}
