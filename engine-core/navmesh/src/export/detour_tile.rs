//! One tile as the data that `dtNavMesh::addTile` takes: version 7, little-endian, with 32-bit references.

use glam::{Vec3, Vec3A};

use super::areas::Areas;
use super::bv_tree::{self, BvNode};
use crate::graph::NavGraph;
use crate::graph::link::{Link, Travel};
use crate::limits::MAX_POLYGON_VERTICES;
use crate::mesh::PolygonId;
use crate::tile::{Across, Side, Tile};

const MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const VERSION: u32 = 7;
/// `DT_EXT_LINK`, which marks an edge on a tile's side.
const LEAVES_TILE: u16 = 0x8000;
/// `DT_POLYTYPE_OFFMESH_CONNECTION`, in the bits above the area.
const OFF_MESH: u8 = 1 << 6;
/// The size of a `dtLink`. Detour makes its links itself, in room that the data leaves for them.
const LINK_SIZE: usize = 12;
/// How many polygons of the next tile Detour joins to one edge.
const LINKS_ON_A_SIDE: usize = 4;

/// Bytes in the order that a C struct has them.
#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn u8s(&mut self, values: &[u8]) {
        self.0.extend(values);
    }

    pub fn u16s(&mut self, values: &[u16]) {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    pub fn u32s(&mut self, values: &[u32]) {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    pub fn f32s(&mut self, values: &[f32]) {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn points(&mut self, points: &[Vec3]) {
        for point in points {
            self.f32s(&point.to_array());
        }
    }
}

/// A link that starts in a tile.
pub struct Connection<'a> {
    pub link: &'a Link,
    /// Its index among the graph's links.
    pub id: u32,
    /// Detour's number for the tile that it ends in.
    pub side: u8,
}

/// Detour's number for the tile that is this far along X and Z. It joins no tiles that do not touch.
pub fn side_towards(step: (i32, i32)) -> Option<u8> {
    const AROUND: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    if step == (0, 0) { Some(0xff) } else { AROUND.iter().position(|side| *side == step).map(|side| side as u8) }
}

/// A polygon's flags, which a game's filter can include or exclude. Walking and jumping are as in RecastDemo.
fn flags(travel: Travel) -> u16 {
    match travel {
        Travel::Walk => 0x01,
        Travel::Jump => 0x08,
        Travel::Drop => 0x20,
        Travel::Link => 0x40,
    }
}

/// A tile with the links that touch it.
pub struct DetourTile<'a> {
    pub index: u32,
    pub tile: &'a Tile,
    pub connections: Vec<Connection<'a>>,
    /// How many links end in it.
    pub arrivals: usize,
}

impl DetourTile<'_> {
    /// Detour counts a connection as a polygon of two vertices.
    pub fn polygon_count(&self) -> usize {
        self.tile.polygons.len() + self.connections.len()
    }

    pub fn vertex_count(&self) -> usize {
        self.tile.vertices.len() + 2 * self.connections.len()
    }

    fn link_count(&self) -> usize {
        let links_of = |across: &Across| match across {
            Across::Nothing => 0,
            Across::Polygon(_) => 1,
            Across::Tile(_) => LINKS_ON_A_SIDE,
        };
        let on_edges: usize = self.tile.polygons.iter().flat_map(|polygon| polygon.across()).map(links_of).sum();
        // Detour reads the last link of a tile, so there must be one.
        (on_edges + 3 * self.connections.len() + self.arrivals).max(1)
    }

    /// How many of the tree's whole units make a metre.
    fn tree_scale(&self, graph: &NavGraph) -> f32 {
        let extent = (self.tile.max - self.tile.min).max_element();
        graph.mesh().settings().cell_size.recip().min(65_000.0 / extent)
    }

    pub fn to_bytes(&self, graph: &NavGraph, areas: &Areas) -> Vec<u8> {
        let mut bytes = Bytes::default();
        self.write_header(graph, &mut bytes);
        bytes.points(&self.tile.vertices);
        for Connection { link, .. } in &self.connections {
            bytes.points(&[link.from.position, link.to.position]);
        }
        self.write_polygons(areas, &mut bytes);
        bytes.u8s(&vec![0; self.link_count() * LINK_SIZE]);
        self.write_detail(&mut bytes);
        self.write_tree(graph, &mut bytes);
        self.write_connections(graph, &mut bytes);
        bytes.0
    }

    /// A `dtMeshHeader`.
    fn write_header(&self, graph: &NavGraph, bytes: &mut Bytes) {
        let tile = self.tile;
        let settings = graph.mesh().settings();
        let layer = 0;
        let user_id = 0;
        bytes.u32s(&[MAGIC, VERSION, tile.coord.x as u32, tile.coord.z as u32, layer, user_id]);
        let ground = tile.polygons.len();
        let tree_nodes = 2 * ground - 1;
        bytes.u32s(&[self.polygon_count(), self.vertex_count(), self.link_count()].map(|count| count as u32));
        bytes.u32s(&[ground, tile.detail_vertices.len(), tile.detail_triangles.len()].map(|count| count as u32));
        bytes.u32s(&[tree_nodes, self.connections.len(), ground].map(|count| count as u32));
        bytes.f32s(&[settings.agent.height, settings.agent.radius, settings.max_step().max(settings.cell_height)]);
        bytes.points(&[tile.min, tile.max]);
        bytes.f32s(&[self.tree_scale(graph)]);
    }

    fn write_polygons(&self, areas: &Areas, bytes: &mut Bytes) {
        let neighbour = |across: &Across| match *across {
            Across::Nothing => 0,
            Across::Polygon(index) => index + 1,
            Across::Tile(Side::PosX) => LEAVES_TILE,
            Across::Tile(Side::PosZ) => LEAVES_TILE | 2,
            Across::Tile(Side::NegX) => LEAVES_TILE | 4,
            Across::Tile(Side::NegZ) => LEAVES_TILE | 6,
        };
        for polygon in &self.tile.polygons {
            let neighbours: Vec<_> = polygon.across().iter().map(neighbour).collect();
            write_polygon(bytes, polygon.vertices(), &neighbours, Travel::Walk, areas.area(polygon.cost));
        }
        for (number, Connection { link, .. }) in self.connections.iter().enumerate() {
            let first = (self.tile.vertices.len() + 2 * number) as u16;
            write_polygon(bytes, &[first, first + 1], &[], link.travel, areas.area(link.cost) | OFF_MESH);
        }
    }

    /// Each polygon's `dtPolyDetail`, then the added vertices, and then the triangles.
    fn write_detail(&self, bytes: &mut Bytes) {
        for polygon in &self.tile.polygons {
            bytes.u32s(&[polygon.detail.first_vertex, polygon.detail.first_triangle]);
            bytes.u8s(&[polygon.detail.vertex_count, polygon.detail.triangle_count, 0, 0]);
        }
        bytes.points(&self.tile.detail_vertices);
        for triangle in &self.tile.detail_triangles {
            let [first, second, third] = triangle.on_outline.map(u8::from);
            bytes.u8s(&triangle.vertices);
            bytes.u8s(&[first | second << 2 | third << 4]);
        }
    }

    fn write_tree(&self, graph: &NavGraph, bytes: &mut Bytes) {
        let in_units = |point: Vec3A| (Vec3::from(point) - self.tile.min) * self.tree_scale(graph);
        let mut leaves = Vec::new();
        for polygon in 0..self.tile.polygons.len() as u16 {
            let [min, max] = graph.bounds[graph.node_of(PolygonId { tile: self.index, polygon }) as usize];
            let [min, max] = [in_units(min).floor(), in_units(max).ceil()].map(|it| it.as_u16vec3().to_array());
            leaves.push(BvNode { min, max, index: polygon.into() });
        }
        let mut tree = Vec::new();
        bv_tree::build(&mut leaves, &mut tree);
        for node in tree {
            bytes.u16s(&node.min);
            bytes.u16s(&node.max);
            bytes.u32s(&[node.index as u32]);
        }
    }

    /// Each `dtOffMeshConnection`.
    fn write_connections(&self, graph: &NavGraph, bytes: &mut Bytes) {
        let settings = graph.mesh().settings();
        for (number, Connection { link, id, side }) in self.connections.iter().enumerate() {
            bytes.points(&[link.from.position, link.to.position]);
            bytes.f32s(&[settings.agent.radius.max(settings.cell_size)]);
            bytes.u16s(&[(self.tile.polygons.len() + number) as u16]);
            bytes.u8s(&[u8::from(link.two_way), *side]);
            bytes.u32s(&[*id]);
        }
    }
}

/// A `dtPoly`.
fn write_polygon(bytes: &mut Bytes, vertices: &[u16], neighbours: &[u16], travel: Travel, area_and_type: u8) {
    let first_link = 0;
    bytes.u32s(&[first_link]);
    for list in [vertices, neighbours] {
        bytes.u16s(list);
        bytes.u16s(&[0; MAX_POLYGON_VERTICES][list.len()..]);
    }
    bytes.u16s(&[flags(travel)]);
    bytes.u8s(&[vertices.len() as u8, area_and_type]);
}
