//! Mends the triangles of an outline that has crossed itself, as a sliver's can when its vertices are welded.

use glam::DVec2;

/// A wider gap, in metres, is not the work of welding, and a triangle in it could show.
const MAX_WIDTH: f64 = 0.05;
/// With more loose edges than this, the cost of closing them all would grow with their square.
const MAX_LOOSE_EDGES: usize = 1024;

/// Adds the slivers that lie between the rim of the triangles and the outline, so that the two are the same.
pub fn stitch(triangles: &mut Vec<[usize; 3]>, points: &[DVec2], outline: &[[usize; 2]]) {
    let mut loose = uncancelled(outline.iter().copied().chain(triangles.iter().flat_map(reversed_edges)));
    if loose.len() > MAX_LOOSE_EDGES {
        return;
    }
    while let Some(ear) = thinnest_ear(&loose, points) {
        triangles.push(ear);
        loose = uncancelled(loose.into_iter().chain(reversed_edges(&ear)));
    }
}

fn reversed_edges(&[a, b, c]: &[usize; 3]) -> [[usize; 2]; 3] {
    [[b, a], [c, b], [a, c]]
}

/// The edges that are left when each has cancelled an opposite one, sorted.
fn uncancelled(edges: impl Iterator<Item = [usize; 2]>) -> Vec<[usize; 2]> {
    let ends = |[from, to]: &[usize; 2]| [*from.min(to), *from.max(to)];
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable_by_key(|edge| (ends(edge), *edge));
    let mut left = Vec::new();
    for mut same in edges.chunk_by(|a, b| ends(a) == ends(b)) {
        while let [first, between @ .., last] = same
            && first != last
        {
            same = between;
        }
        left.extend(same);
    }
    left.sort_unstable();
    left
}

/// Two edges in a row that make a sliver.
fn thinnest_ear(edges: &[[usize; 2]], points: &[DVec2]) -> Option<[usize; 3]> {
    let width = |ear: [usize; 3]| {
        let [a, b, c] = ear.map(|corner| points[corner]);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        (b - a).perp_dot(c - a).abs() / longest.max(f64::MIN_POSITIVE)
    };
    let starting_at = |vertex: usize| {
        let later = &edges[edges.partition_point(|[from, _]| *from < vertex)..];
        later.iter().take_while(move |[from, _]| *from == vertex)
    };
    let ears = edges.iter().flat_map(|[a, b]| starting_at(*b).map(|[_, c]| [*a, *b, *c]));
    let slivers = ears.map(|ear| (width(ear), ear)).filter(|(width, _)| *width <= MAX_WIDTH);
    slivers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ear)| ear)
}
