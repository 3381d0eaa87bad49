//! Fills an outline with triangles, and adds no vertices.

use glam::{DVec2, DVec3};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::stitch::stitch;

type Delaunay = ConstrainedDelaunayTriangulation<Vertex>;

struct Vertex {
    point: DVec2,
    index: usize,
}

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.point.x, self.point.y)
    }
}

/// The positions and triangles of what lies to the left of the edges, which may come in any order and more than once.
///
/// Details about the size of the tolerance can leave an outline open or crossed. Then `shows` is asked about each
/// triangle, so that the fault stays as small as its cause.
pub fn triangulate(
    outline: &[[DVec3; 2]],
    normal: DVec3,
    shows: impl Fn(DVec3) -> bool,
) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let (positions, edges) = numbered(outline);
    if edges.len() < 3 {
        return (Vec::new(), Vec::new());
    }
    let points = flattened(&positions, normal);
    let shows = |triangle: [usize; 3]| shows(triangle.iter().map(|corner| positions[*corner]).sum::<DVec3>() / 3.0);
    let triangles = fan(&points, &edges).unwrap_or_else(|| delaunay(&points, &edges, &shows));
    // Far from the origin, two vertices can be one in single precision.
    let is_whole = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| positions[corner].as_vec3());
        a != b && b != c && c != a
    };
    let triangles =
        triangles.into_iter().filter(is_whole).map(|triangle| triangle.map(|corner| corner as u32)).collect();
    (positions, triangles)
}

/// The vertices and the edges, both sorted. Edges that repeat count once, and opposite ones cancel.
fn numbered(outline: &[[DVec3; 2]]) -> (Vec<DVec3>, Vec<[usize; 2]>) {
    let bits = |point: &DVec3| point.to_array().map(f64::to_bits);
    let mut ends: Vec<_> = outline.as_flattened().iter().map(bits).zip(0..).collect();
    ends.sort_unstable();
    let mut positions = Vec::with_capacity(outline.len());
    let mut edges = vec![[0; 2]; outline.len()];
    for same in ends.chunk_by(|a, b| a.0 == b.0) {
        for (_, end) in same {
            edges.as_flattened_mut()[*end] = positions.len();
        }
        positions.push(DVec3::from_array(same[0].0.map(f64::from_bits)));
    }
    edges.sort_unstable();
    edges.dedup();
    let is_lone = |[from, to]: &[usize; 2]| edges.binary_search(&[*to, *from]).is_err();
    if edges.iter().all(is_lone) {
        return (positions, edges);
    }
    let lone = edges.iter().copied().filter(is_lone).map(|edge| edge.map(|end| positions[end]));
    numbered(&lone.collect::<Vec<_>>())
}

/// As seen along the axis that is nearest the normal, from the front. A slight shear takes the corners of rectangles
/// off their circles, which spares the Delaunay test its slow exact sums.
fn flattened(positions: &[DVec3], normal: DVec3) -> Vec<DVec2> {
    let axis = normal.abs().max_position();
    let [x, y] = if normal[axis] > 0.0 { [1, 2] } else { [2, 1] }.map(|step| (axis + step) % 3);
    positions.iter().map(|position| DVec2::new(position[x] + position[y] / 64.0, position[y])).collect()
}

/// The quick way, for an outline that is one ring and turns clearly left at every vertex.
fn fan(points: &[DVec2], edges: &[[usize; 2]]) -> Option<Vec<[usize; 3]>> {
    if edges.len() != points.len() || edges.iter().enumerate().any(|(index, [from, _])| *from != index) {
        return None;
    }
    let next = |vertex: usize| edges[vertex][1];
    let turns_left = |[a, b, c]: [usize; 3]| {
        let [before, after] = [points[b] - points[a], points[c] - points[b]];
        before.perp_dot(after) > 1e-2 * before.length() * after.length()
    };
    if !edges.iter().all(|[from, to]| turns_left([*from, *to, next(*to)])) {
        return None;
    }
    let mut triangles = Vec::with_capacity(edges.len() - 2);
    let mut at = next(0);
    while next(at) != 0 && triangles.len() < edges.len() {
        triangles.push([0, at, next(at)]);
        at = next(at);
    }
    (triangles.len() == edges.len() - 2).then_some(triangles)
}

fn delaunay(points: &[DVec2], edges: &[[usize; 2]], shows: &dyn Fn([usize; 3]) -> bool) -> Vec<[usize; 3]> {
    let vertices = points.iter().enumerate().map(|(index, point)| Vertex { point: *point, index }).collect();
    let Ok(mesh) = Delaunay::try_bulk_load_cdt(vertices, edges.to_vec(), |_| {}) else { return Vec::new() };
    let triangles = mesh.inner_faces().map(|face| (face.index(), face.vertices().map(|vertex| vertex.data().index)));
    if let Some(inside) = flood(&mesh, edges) {
        return triangles.filter(|(face, _)| inside[*face]).map(|(_, triangle)| triangle).collect();
    }
    let mut triangles: Vec<_> = triangles.map(|(_, triangle)| triangle).filter(|triangle| shows(*triangle)).collect();
    stitch(&mut triangles, points, edges);
    triangles
}

/// Whether each face of the mesh is inside the outline. `None` if the outline has no one inside.
fn flood(mesh: &Delaunay, edges: &[[usize; 2]]) -> Option<Vec<bool>> {
    let constraints = mesh.undirected_edges().filter(|edge| edge.is_constraint_edge()).map(|edge| edge.as_directed());
    let borders = constraints.flat_map(|edge| [edge, edge.rev()]);
    let borders: Vec<_> =
        borders.filter(|edge| edges.binary_search(&edge.vertices().map(|end| end.data().index)).is_ok()).collect();
    if borders.len() != edges.len() {
        return None;
    }
    let mut inside = vec![false; mesh.num_all_faces()];
    let mut waiting: Vec<_> = borders.iter().map(|edge| edge.face()).collect();
    while let Some(face) = waiting.pop() {
        if !std::mem::replace(&mut inside[face.index()], true) {
            let open = face.as_inner()?.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
            waiting.extend(open.map(|edge| edge.rev().face()));
        }
    }
    borders.iter().all(|edge| !inside[edge.rev().face().index()]).then_some(inside)
}
