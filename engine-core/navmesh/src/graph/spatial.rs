//! Where a graph's tiles, polygons and edges lie.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::{NavGraph, plan};
use crate::mesh::{PolygonId, Portal};
use crate::tile::{Polygon, Tile, TileCoord};

/// A part of an edge that has one polygon beyond it, or none.
pub struct Stretch {
    pub ends: [Vec3; 2],
    pub neighbour: Option<PolygonId>,
}

impl NavGraph {
    /// The parts of one edge, in order. Only an edge on a tile's side has more than one.
    pub(crate) fn stretches(&self, polygon: PolygonId, edge: usize) -> Vec<Stretch> {
        let [start, end] = self.mesh.tile(polygon.tile).edge(self.mesh.polygon(polygon), edge);
        let along = |point: Vec3| plan::distance_squared(start, point);
        let mut portals: Vec<_> = self.mesh.portals(polygon).filter(|portal| portal.edge as usize == edge).collect();
        portals.sort_by(|a, b| along(a.ends[0]).total_cmp(&along(b.ends[0])));
        let mut stretches = Vec::new();
        let mut reached = start;
        for Portal { ends, to, .. } in portals {
            if along(ends[0]) > along(reached) {
                stretches.push(Stretch { ends: [reached, ends[0]], neighbour: None });
                reached = ends[0];
            }
            if along(ends[1]) > along(reached) {
                stretches.push(Stretch { ends: [reached, ends[1]], neighbour: Some(to) });
                reached = ends[1];
            }
        }
        if !plan::coincide(reached, end) {
            stretches.push(Stretch { ends: [reached, end], neighbour: None });
        }
        stretches
    }

    /// For each column of tiles from one coordinate to another, the indices of those between them.
    pub(crate) fn tiles_between(&self, min: TileCoord, max: TileCoord) -> impl Iterator<Item = Range<usize>> {
        let first_column = self.tiles.first().map_or(i32::MAX, |(coord, _)| coord.x).max(min.x);
        let last_column = self.tiles.last().map_or(i32::MIN, |(coord, _)| coord.x).min(max.x);
        (first_column..=last_column).map(move |x| {
            let first = self.tiles.partition_point(|(coord, _)| *coord < TileCoord { x, z: min.z });
            let within = self.tiles[first..].iter().take_while(|(coord, _)| coord.x == x && coord.z <= max.z);
            first..first + within.count()
        })
    }

    /// Calls `visit` with each node whose bounds touch a box.
    pub(crate) fn visit_nodes_in(&self, min: Vec3, max: Vec3, mut visit: impl FnMut(u32)) {
        let settings = self.mesh.settings();
        for column in self.tiles_between(TileCoord::at(min, settings), TileCoord::at(max, settings)) {
            for (_, nodes) in &self.tiles[column] {
                for ([low, high], node) in self.bounds[nodes.clone()].iter().zip(nodes.clone()) {
                    if (low.cmple(max.into()) & high.cmpge(min.into())).all() {
                        visit(node as u32);
                    }
                }
            }
        }
    }

    /// Calls `visit` with each vertex of a polygon's surface, in the order that its triangles number them.
    #[inline]
    pub(crate) fn visit_surface_vertices(&self, node: u32, mut visit: impl FnMut(Vec3)) {
        let (tile, polygon) = self.polygon_of(node);
        for corner in tile.corners(polygon) {
            visit(corner);
        }
        for vertex in added_vertices(tile, polygon) {
            visit(*vertex);
        }
    }

    pub(super) fn surface_bounds(&self, node: u32) -> [Vec3A; 2] {
        let mut min = Vec3A::MAX;
        let mut max = Vec3A::MIN;
        self.visit_surface_vertices(node, |vertex| {
            min = min.min(vertex.into());
            max = max.max(vertex.into());
        });
        [min, max]
    }

    /// The height of a polygon's surface at a point that is over it, or at its edge.
    pub(crate) fn height_at(&self, node: u32, point: Vec3) -> f32 {
        let [low, high] = self.bounds[node as usize];
        if low.y == high.y {
            return low.y;
        }
        let (tile, polygon) = self.polygon_of(node);
        let corners = polygon.vertices();
        let added = added_vertices(tile, polygon);
        let offset = |index: u8| match corners.get(index as usize) {
            Some(&corner) => tile.vertices[corner as usize] - point.with_y(0.0),
            None => added[index as usize - corners.len()] - point.with_y(0.0),
        };
        // Rounding can leave a point on an edge outside every triangle, so the one that it is least outside counts.
        let mut best = (Vec3::MIN, Vec3::ZERO);
        for triangle in tile.detail(polygon) {
            let [a, b, c] = [offset(triangle.vertices[0]), offset(triangle.vertices[1]), offset(triangle.vertices[2])];
            let areas = Vec3::new(plan::turn(b, c), plan::turn(c, a), plan::turn(a, b));
            if areas.min_element() > best.0.min_element() && areas.element_sum() > 0.0 {
                best = (areas, Vec3::new(a.y, b.y, c.y));
                if areas.min_element() >= 0.0 {
                    break;
                }
            }
        }
        let weights = best.0.max(Vec3::ZERO);
        let heights = best.1;
        if weights == Vec3::ZERO { low.y } else { weights.dot(heights) / weights.element_sum() }
    }
}

fn added_vertices<'a>(tile: &'a Tile, polygon: &Polygon) -> &'a [Vec3] {
    &tile.detail_vertices[polygon.detail.first_vertex as usize..][..polygon.detail.vertex_count as usize]
}
