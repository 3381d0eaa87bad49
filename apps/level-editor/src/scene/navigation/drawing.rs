//! The picture of a mesh's ground. A tile's is made again only when it looks different.

use std::sync::Arc;

use engine_core::model::{Geometry, Topology};
use engine_core::navigation::navmesh::{NavMesh, Polygon, PolygonId, Tile, TileCoord};
use glam::{Vec3, Vec3Swizzles, vec3};
use rustc_hash::FxHashMap;
use viewport::DiagramPart;

/// The colours of the ground, as sRGB.
pub const PLAIN: Vec3 = vec3(0.1, 0.72, 1.0);
pub const COSTLY: Vec3 = vec3(1.0, 0.72, 0.1);
pub const CHEAP: Vec3 = vec3(0.3, 0.95, 0.35);
pub const UNREACHABLE: Vec3 = vec3(1.0, 0.22, 0.3);
/// Costly ground darkens to this, which it has at a cost of 100.
const COSTLIEST: Vec3 = vec3(0.62, 0.3, 0.0);

const FACE_OPACITY: f32 = 0.33;
const SEAM_OPACITY: f32 = 0.4;
/// Keeps the picture out of the floor.
pub const LIFT: Vec3 = vec3(0.0, 0.02, 0.0);

/// What a polygon's picture depends on, beyond its own tile.
#[derive(Clone, Copy, PartialEq)]
struct Standing {
    is_reached: bool,
    /// A bit for each edge that leads to another polygon.
    open_edges: u8,
}

struct TilePicture {
    tile: Arc<Tile>,
    standings: Vec<Standing>,
    faces: Vec<DiagramPart>,
    lines: Vec<DiagramPart>,
}

#[derive(Default)]
pub struct TilePictures(FxHashMap<TileCoord, TilePicture>);

impl TilePictures {
    /// All faces come before all lines, so that none tints another tile's lines.
    pub fn draw(&mut self, mesh: &NavMesh, is_reached: impl Fn(PolygonId) -> bool) -> Vec<DiagramPart> {
        let mut old = std::mem::take(&mut self.0);
        let mut faces = Vec::new();
        let mut lines = Vec::new();
        for (tile, index) in mesh.tiles().zip(0..) {
            let standing = |polygon| {
                let id = PolygonId { tile: index, polygon };
                let open_edges = mesh.portals(id).fold(0, |edges, portal| edges | 1 << portal.edge);
                Standing { is_reached: is_reached(id), open_edges }
            };
            let standings: Vec<_> = (0..tile.polygons.len() as u16).map(standing).collect();
            let picture = match old.remove(&tile.coord) {
                Some(picture) if Arc::ptr_eq(&picture.tile, tile) && picture.standings == standings => picture,
                _ => TilePicture::new(tile, standings),
            };
            faces.extend_from_slice(&picture.faces);
            lines.extend_from_slice(&picture.lines);
            self.0.insert(tile.coord, picture);
        }
        faces.append(&mut lines);
        faces
    }
}

/// The corners of all of one colour in a tile.
#[derive(Default)]
struct Patch {
    color: Vec3,
    faces: Vec<Vec3>,
    /// Where polygons meet.
    seams: Vec<Vec3>,
    /// Where the mesh ends.
    outline: Vec<Vec3>,
}

impl TilePicture {
    fn new(tile: &Arc<Tile>, standings: Vec<Standing>) -> Self {
        let mut patches: Vec<Patch> = Vec::new();
        for (polygon, standing) in tile.polygons.iter().zip(&standings) {
            let color = if standing.is_reached { color_of_cost(polygon.cost) } else { UNREACHABLE };
            let patch = match patches.iter().position(|patch| patch.color == color) {
                Some(index) => &mut patches[index],
                None => patches.push_mut(Patch { color, ..Patch::default() }),
            };
            patch.add(tile, polygon, standing.open_edges);
        }
        let mut picture = Self { tile: tile.clone(), standings, faces: Vec::new(), lines: Vec::new() };
        for Patch { color, faces, seams, outline } in patches {
            picture.faces.extend(part(Topology::Triangles, faces, color, FACE_OPACITY));
            picture.lines.extend(part(Topology::Lines, seams, color * 0.5, SEAM_OPACITY));
            picture.lines.extend(part(Topology::Lines, outline, color, 1.0).map(DiagramPart::bold));
        }
        picture
    }
}

impl Patch {
    /// Its lines are those of the triangles that follow the ground, so they lie on it too.
    fn add(&mut self, tile: &Tile, polygon: &Polygon, open_edges: u8) {
        for (detail, corners) in tile.detail(polygon).iter().zip(tile.surface(polygon)) {
            self.faces.extend(corners.map(|corner| corner + LIFT));
            for side in (0..3).filter(|side| detail.on_outline[*side]) {
                let ends = [corners[side], corners[(side + 1) % 3]];
                let is_open = open_edges & 1 << edge_at(tile, polygon, ends[0].midpoint(ends[1])) != 0;
                let lines = if is_open { &mut self.seams } else { &mut self.outline };
                lines.extend(ends.map(|end| end + LIFT));
            }
        }
    }
}

/// The edge of a polygon that a point lies on, as seen from above.
fn edge_at(tile: &Tile, polygon: &Polygon, point: Vec3) -> usize {
    let distance = |edge: &usize| {
        let [from, to] = tile.edge(polygon, *edge);
        (to - from).xz().normalize_or_zero().perp_dot((point - from).xz()).abs()
    };
    (0..polygon.vertices().len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

pub fn color_of_cost(cost: f32) -> Vec3 {
    match cost {
        ..1.0 => CHEAP,
        1.0 => PLAIN,
        _ => COSTLY.lerp(COSTLIEST, (cost.log10() / 2.0).min(1.0)),
    }
}

/// `None` if there are no corners.
pub fn part(topology: Topology, corners: Vec<Vec3>, color: Vec3, opacity: f32) -> Option<DiagramPart> {
    if corners.is_empty() {
        return None;
    }
    let indices = (0..corners.len() as u32).collect();
    let geometry = Geometry { topology, indices, positions: corners, ..Geometry::default() };
    Some(DiagramPart::new(Arc::new(geometry), color.extend(opacity)))
}
