//! Triangles that follow the ground under a polygon. The point that is furthest off is added until none is too far.

use glam::{Vec3, Vec3A, Vec3Swizzles};
use rustc_hash::FxHashSet;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::corner::Corner;
use super::ground::Ground;
use crate::build::scan::Scan;
use crate::tile::DetailTriangle;

/// With the polygon's own. They make fewer than 256 triangles, which is all that Detour can count.
const MAX_VERTICES: usize = 127;

const MAX_VERTICES_ADDED_TO_EDGE: usize = 20;

/// How many cells an inner vertex keeps from the polygon's edges, so that it makes no slivers.
const EDGE_CLEARANCE: f32 = 0.7;

/// The detail of one polygon, in the grid's space.
pub struct Surface {
    /// The vertices besides the polygon's own.
    pub added: Vec<Vec3>,
    pub triangles: Vec<DetailTriangle>,
}

#[derive(Clone, Copy)]
struct Vertex {
    point: Vec3,
    /// A bit for each of the polygon's edges that it is on.
    edges: u8,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    /// Z comes first, so that counter-clockwise means the same as it does from above.
    fn position(&self) -> Point2<f64> {
        Point2::new(f64::from(self.point.z), f64::from(self.point.x))
    }
}

type Triangles = DelaunayTriangulation<Vertex>;

pub fn follow_ground(polygon: &[Corner], ground: &Ground) -> Surface {
    let count = polygon.len();
    if ground.is_level() {
        return fan(count);
    }
    let corners: Vec<Vec3> = polygon.iter().map(|corner| corner.point()).collect();
    let mut triangles = Triangles::new();
    // It refuses only numbers that are not finite.
    let mut add = |point: Vec3, edges: u8| triangles.insert(Vertex { point, edges }).ok();
    for (index, &corner) in corners.iter().enumerate() {
        add(corner, 1 << index | 1 << ((index + count - 1) % count));
    }
    for edge in 0..count {
        for point in follow_edge(corners[edge], corners[(edge + 1) % count], ground) {
            add(point, 1 << edge);
        }
    }
    refine(&mut triangles, &corners, ground);
    Surface {
        added: triangles.vertices().skip(count).map(|vertex| vertex.data().point).collect(),
        triangles: faces(&triangles).map(|(_, triangle)| triangle).collect(),
    }
}

/// The detail of a flat polygon with this many vertices.
pub fn fan(count: usize) -> Surface {
    let last = count as u8 - 1;
    let triangle = |at: u8| DetailTriangle { vertices: [0, at, at + 1], on_outline: [at == 1, true, at + 1 == last] };
    Surface { added: Vec::new(), triangles: (1..last).map(triangle).collect() }
}

/// The triangles, less the slivers that rounding makes between points of one edge.
fn faces(triangles: &Triangles) -> impl Iterator<Item = ([Vec3; 3], DetailTriangle)> {
    triangles.inner_faces().filter_map(|face| {
        let [a, b, c] = face.vertices().map(|vertex| *vertex.data());
        let triangle = DetailTriangle {
            vertices: face.vertices().map(|vertex| vertex.index() as u8),
            on_outline: [(a, b), (b, c), (c, a)].map(|(from, to)| from.edges & to.edges != 0),
        };
        (a.edges & b.edges & c.edges == 0).then_some(([a.point, b.point, c.point], triangle))
    })
}

/// The points to add along an edge. They are the same in either direction, so neighbours meet without cracks.
fn follow_edge(a: Vec3, b: Vec3, ground: &Ground) -> Vec<Vec3> {
    let (from, to) = if (a.x, a.z) < (b.x, b.z) { (a, b) } else { (b, a) };
    let steps = from.xz().distance(to.xz()) as usize;
    let sample = |step: usize| {
        let point = from + (to - from) * (step as f32 / steps as f32);
        ground.height_at(point).map(|height| (step as f32, point.with_y(height)))
    };
    let mut samples = vec![(0.0, from)];
    samples.extend((1..steps).filter_map(sample));
    samples.push((steps as f32, to));

    let furthest = |first: usize, last: usize| {
        let ((start, from), (end, to)) = (samples[first], samples[last]);
        let mut worst = (ground.tolerance(), None);
        for (index, &(step, point)) in samples.iter().enumerate().take(last).skip(first + 1) {
            let height = from.y + (to.y - from.y) * (step - start) / (end - start);
            let error = (point.y - height).abs();
            if error > worst.0 && !ground.reaches(point.x as i32, point.z as i32, height) {
                worst = (error, Some(index));
            }
        }
        worst.1.map(|index| (worst.0, [first, index, last]))
    };
    let mut added = Vec::new();
    let mut splits: Vec<_> = furthest(0, samples.len() - 1).into_iter().collect();
    while added.len() < MAX_VERTICES_ADDED_TO_EDGE
        && let Some((_, [first, index, last])) = splits.pop()
    {
        added.push(samples[index].1);
        splits.extend(furthest(first, index));
        splits.extend(furthest(index, last));
        splits.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    added
}

/// Adds vertices inside the polygon, in rounds.
fn refine(triangles: &mut Triangles, polygon: &[Vec3], ground: &Ground) {
    let mut good: FxHashSet<[u8; 3]> = FxHashSet::default();
    loop {
        let mut wanted = Vec::new();
        for (corners, triangle) in faces(triangles) {
            let mut name = triangle.vertices;
            name.sort_unstable();
            if !good.contains(&name) {
                match furthest_cell(corners, polygon, ground) {
                    Some((error, point)) => wanted.push((error, point, name)),
                    None => drop(good.insert(name)),
                }
            }
        }
        wanted.sort_by(|a, b| b.0.total_cmp(&a.0));

        let before = triangles.num_vertices();
        // Triangles that share an edge often want much the same point, so the lesser waits for the next round.
        let mut split: Vec<[u8; 3]> = Vec::new();
        for (_, point, name) in wanted {
            let shares_edge = |other: &[u8; 3]| name.iter().filter(|vertex| other.contains(vertex)).count() > 1;
            if triangles.num_vertices() < MAX_VERTICES && !split.iter().any(shares_edge) {
                triangles.insert(Vertex { point, edges: 0 }).ok();
                split.push(name);
            }
        }
        if triangles.num_vertices() == before || triangles.num_vertices() == MAX_VERTICES {
            return;
        }
    }
}

/// How far a triangle is from the ground at worst, and the ground there, if that is too far.
fn furthest_cell(corners: [Vec3; 3], polygon: &[Vec3], ground: &Ground) -> Option<(f32, Vec3)> {
    let mut worst = (ground.tolerance(), None);
    Scan::new(corners.map(Vec3A::from)).for_each_centre(ground.grid.size, 0.0, |x, z, height| {
        let error = (ground.floor(x, z) - height).abs();
        if error > worst.0 {
            let point = Vec3::new(x as f32 + 0.5, ground.floor(x, z), z as f32 + 0.5);
            if !ground.reaches(x, z, height) && is_well_inside(point, polygon) {
                worst = (error, Some(point));
            }
        }
    });
    worst.1.map(|point| (worst.0, point))
}

fn is_well_inside(point: Vec3, polygon: &[Vec3]) -> bool {
    let mut from = polygon[polygon.len() - 1];
    polygon.iter().all(|&to| {
        let edge = (to - from).zx();
        let inside = edge.perp_dot((point - from).zx());
        from = to;
        inside * inside.abs() >= EDGE_CLEARANCE * EDGE_CLEARANCE * edge.length_squared()
    })
}
