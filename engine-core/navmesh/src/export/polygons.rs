//! A graph as plain polygons, with no tiles.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::graph::NavGraph;

/// Polygons that know their neighbours. They are in the order of [`NavMesh::polygon_index`](crate::NavMesh::polygon_index).
#[derive(Debug, Clone, PartialEq, Default)]
pub struct PolygonMesh {
    /// The corners of the polygons and of their triangles.
    pub vertices: Vec<Vec3>,
    /// The polygons.
    pub polygons: Vec<PlainPolygon>,
}

/// A polygon that is convex and counter-clockwise from above.
#[derive(Debug, Clone, PartialEq)]
pub struct PlainPolygon {
    /// Its corners. An edge is split wherever its neighbour changes, so three may lie in a line.
    pub vertices: Vec<u32>,
    /// For each corner, the polygon beyond the edge from it to the next.
    pub neighbours: Vec<Option<u32>>,
    /// Its surface, which follows the ground more closely than its corners do.
    pub triangles: Vec<[u32; 3]>,
    /// What a metre on it counts as.
    pub cost: f32,
    /// A number that polygons share if one can walk between them.
    pub island: u32,
}

impl NavGraph {
    /// The mesh as plain polygons. Its [links](Self::links) name them by their index.
    pub fn to_polygons(&self) -> PolygonMesh {
        let mut mesh = PolygonMesh::default();
        let mut indices = FxHashMap::default();
        let mut index_of = |position: Vec3| {
            *indices.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
                mesh.vertices.push(position);
                mesh.vertices.len() as u32 - 1
            })
        };
        for (node, index) in self.nodes.iter().zip(0..) {
            let (tile, polygon) = self.polygon_of(index);
            let mut vertices = Vec::new();
            let mut neighbours = Vec::new();
            for edge in 0..polygon.vertices().len() {
                for (number, stretch) in self.stretches(node.id, edge).into_iter().enumerate() {
                    let mut start = stretch.ends[0];
                    if number > 0 {
                        start.y = self.height_at(index, start);
                    }
                    vertices.push(index_of(start));
                    neighbours.push(stretch.neighbour.map(|id| self.node_of(id)));
                }
            }
            let triangles = tile.surface(polygon).map(|corners| corners.map(&mut index_of)).collect();
            mesh.polygons.push(PlainPolygon { vertices, neighbours, triangles, cost: node.cost, island: node.island });
        }
        mesh
    }
}
