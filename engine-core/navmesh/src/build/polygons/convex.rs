//! Cutting a region into convex polygons: a constrained Delaunay triangulation, whose longest edges are then taken out.

use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::corner::Corner;
use super::outlines::Segment;
use crate::limits::MAX_POLYGON_VERTICES;

type Triangles = ConstrainedDelaunayTriangulation<Corner>;

impl HasPosition for Corner {
    type Scalar = f64;

    /// Z comes first, so that counter-clockwise means the same as it does from above.
    fn position(&self) -> Point2<f64> {
        Point2::new(f64::from(self.z), f64::from(self.x))
    }
}

/// Cuts up the area on the left of some segments, which form rings that do not touch. Inner corners become vertices.
pub fn partition(segments: &[Segment], inner: &[Corner]) -> Vec<Vec<Corner>> {
    let mut triangles = Triangles::new();
    let mut edges = Vec::new();
    for segment in segments {
        if let (Ok(from), Ok(to)) = (triangles.insert(segment.from), triangles.insert(segment.to)) {
            edges.push([from, to]);
        }
    }
    for &corner in inner {
        // It refuses only numbers that are not finite.
        triangles.insert(corner).ok();
    }
    for &[from, to] in &edges {
        triangles.try_add_constraint(from, to);
    }
    let polygons = inner_faces(&triangles, &edges);
    merge(&triangles, polygons)
}

/// For each face, its corners if it is inside the rings, or else none.
fn inner_faces(triangles: &Triangles, edges: &[[FixedVertexHandle; 2]]) -> Vec<Vec<Corner>> {
    let mut polygons = vec![Vec::new(); triangles.num_all_faces()];
    let mut entries: Vec<_> =
        edges.iter().filter_map(|&[from, to]| triangles.get_edge_from_neighbors(from, to)).collect();
    while let Some(entry) = entries.pop() {
        let Some(face) = entry.face().as_inner() else { continue };
        if polygons[face.index()].is_empty() {
            polygons[face.index()].extend(face.vertices().map(|vertex| *vertex.data()));
            entries.extend(
                face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge()).map(|edge| edge.rev()),
            );
        }
    }
    polygons
}

fn merge(triangles: &Triangles, mut polygons: Vec<Vec<Corner>>) -> Vec<Vec<Corner>> {
    let mut diagonals: Vec<([Corner; 2], [usize; 2])> = triangles
        .undirected_edges()
        .filter(|edge| !edge.is_constraint_edge())
        .map(|edge| edge.as_directed())
        .map(|edge| ([*edge.from().data(), *edge.to().data()], [edge.face().index(), edge.rev().face().index()]))
        .filter(|(_, faces)| faces.iter().all(|&face| !polygons[face].is_empty()))
        .collect();
    diagonals.sort_by_key(|([from, to], _)| -from.distance_squared(*to));

    let mut merged_into: Vec<usize> = (0..polygons.len()).collect();
    for (ends, faces) in diagonals {
        let [left, right] = faces.map(|mut face| {
            while merged_into[face] != face {
                face = merged_into[face];
            }
            face
        });
        if let Some(joined) = join(&polygons[left], &polygons[right], ends) {
            polygons[left] = joined;
            polygons[right].clear();
            merged_into[right] = left;
        }
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}

/// The polygons on the left and right of an edge as one, if that is convex and has few enough vertices.
fn join(left: &[Corner], right: &[Corner], [from, to]: [Corner; 2]) -> Option<Vec<Corner>> {
    let count = left.len() + right.len() - 2;
    if count > MAX_POLYGON_VERTICES {
        return None;
    }
    let mut joined = Vec::with_capacity(count);
    for (polygon, start) in [(left, to), (right, from)] {
        let first = polygon.iter().position(|corner| corner.place() == start.place())?;
        joined.extend(polygon.iter().cycle().skip(first).take(polygon.len() - 1));
    }
    let turns_left = |at: usize| Corner::left_of(joined[(at + 2) % count], joined[at], joined[(at + 1) % count]) > 0;
    (0..count).all(turns_left).then_some(joined)
}
