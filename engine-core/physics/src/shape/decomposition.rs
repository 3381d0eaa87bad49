//! Approximate convex decomposition: parry's V-HACD cuts the mesh, and the pieces are merged to the number asked for.

use glam::Vec3;
use rapier3d::parry::transformation::vhacd::{VHACD, VHACDParameters};

use super::hull::convex_hull;
use super::mesh::Mesh;
use crate::bounds::Bounds;
use crate::convert::{from_vector, to_vector};

const MAX_HULLS: usize = 64;
const HULL_VERTICES: usize = 48;
/// Voxels along the longest side. With `MAX_HULLS` it bounds the work, whatever the mesh.
const RESOLUTION: u32 = 48;
/// Two pieces are merged anyway if that adds less than this share of the whole hull's volume.
const NEGLIGIBLE: f32 = 0.002;

/// At most `max_hulls` (1 to 64) convex hulls that together follow a mesh, which need not be closed.
pub fn convex_decomposition(vertices: &[Vec3], triangles: &[[u32; 3]], max_hulls: usize) -> Vec<Mesh> {
    let mesh = Mesh::cleaned(vertices, triangles);
    let Some(whole) = convex_hull(&mesh.vertices, HULL_VERTICES) else { return Vec::new() };
    let max_hulls = max_hulls.min(MAX_HULLS);
    if max_hulls <= 1 {
        return vec![whole];
    }
    // V-HACD unwraps the hulls that it makes of its voxels. One hull is a fair answer if it gives up.
    let pieces = std::panic::catch_unwind(|| cut(&mesh, max_hulls)).unwrap_or_default();
    if pieces.is_empty() {
        return vec![whole];
    }
    merged(pieces, max_hulls, whole.volume() * NEGLIGIBLE)
}

fn cut(mesh: &Mesh, max_hulls: usize) -> Vec<Mesh> {
    let Some(bounds) = Bounds::of(mesh.vertices.iter().copied()) else { return Vec::new() };
    let centre = bounds.centre();
    let size = bounds.size().max_element();
    let points: Vec<_> = mesh.vertices.iter().map(|&vertex| to_vector((vertex - centre) / size)).collect();
    // It makes up to twice as many pieces as it is told to.
    let parameters = VHACDParameters {
        resolution: RESOLUTION,
        max_convex_hulls: max_hulls.clamp(8, MAX_HULLS / 2) as u32,
        ..VHACDParameters::default()
    };
    let pieces = VHACD::decompose(&parameters, &points, &mesh.triangles, true);
    let hull_of = |surface: Vec<_>| {
        let points: Vec<Vec3> = surface.into_iter().map(|point| from_vector(point) * size + centre).collect();
        convex_hull(&points, HULL_VERTICES)
    };
    pieces.compute_primitive_intersections(&points, &mesh.triangles).into_iter().filter_map(hull_of).collect()
}

/// Two pieces that could become one.
struct Merge {
    pieces: [usize; 2],
    hull: Mesh,
    added_volume: f32,
}

/// Merges the two pieces that add the least volume, again and again.
fn merged(pieces: Vec<Mesh>, max_hulls: usize, negligible_volume: f32) -> Vec<Mesh> {
    let mut hulls: Vec<Option<Mesh>> = Vec::new();
    let mut merges = Vec::new();
    for piece in pieces {
        add(piece, &mut hulls, &mut merges);
    }
    while let Some(best) = (0..merges.len()).min_by(|&a, &b| merges[a].added_volume.total_cmp(&merges[b].added_volume))
    {
        let Merge { pieces, hull, added_volume } = merges.swap_remove(best);
        if hulls.iter().flatten().count() <= max_hulls && added_volume > negligible_volume {
            break;
        }
        for piece in pieces {
            hulls[piece] = None;
            merges.retain(|merge| !merge.pieces.contains(&piece));
        }
        add(hull, &mut hulls, &mut merges);
    }
    hulls.into_iter().flatten().collect()
}

fn add(piece: Mesh, hulls: &mut Vec<Option<Mesh>>, merges: &mut Vec<Merge>) {
    for (index, other) in hulls.iter().enumerate() {
        let Some(other) = other else { continue };
        let points = [piece.vertices.as_slice(), &other.vertices].concat();
        if let Some(hull) = convex_hull(&points, HULL_VERTICES) {
            let added_volume = hull.volume() - piece.volume() - other.volume();
            merges.push(Merge { pieces: [index, hulls.len()], hull, added_volume });
        }
    }
    hulls.push(Some(piece));
}
