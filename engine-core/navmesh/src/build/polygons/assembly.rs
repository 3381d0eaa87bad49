//! Putting the polygons of a tile's regions together.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::corner::Corner;
use super::detail::Surface;
use crate::build::grid::Grid;
use crate::error::Error;
use crate::limits::{MAX_POLYGON_VERTICES, MAX_TILE_POLYGONS};
use crate::tile::{Across, Detail, Polygon, Side, Tile};

pub struct Assembly<'a> {
    grid: &'a Grid,
    tile: Tile,
    /// The vertices at each place, which has one for each storey.
    vertices_at: FxHashMap<(i32, i32), Vec<usize>>,
    /// What is on the left of each edge, by its two vertices.
    left_of: FxHashMap<[u16; 2], Across>,
}

impl<'a> Assembly<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let tile = Tile {
            coord: grid.coord,
            min: Vec3::ZERO,
            max: Vec3::ZERO,
            vertices: Vec::new(),
            polygons: Vec::new(),
            detail_vertices: Vec::new(),
            detail_triangles: Vec::new(),
        };
        Self { grid, tile, vertices_at: FxHashMap::default(), left_of: FxHashMap::default() }
    }

    /// Notes that the next tile is on the right of an edge.
    pub fn add_exit(&mut self, from: Corner, to: Corner, side: Side) {
        let edge = [self.vertex(to), self.vertex(from)];
        self.left_of.insert(edge, Across::Tile(side));
    }

    pub fn add_polygon(&mut self, corners: &[Corner], cost: f32, surface: Surface) -> Result<(), Error> {
        let mut vertices = [0; MAX_POLYGON_VERTICES];
        for (vertex, &corner) in vertices.iter_mut().zip(corners) {
            *vertex = self.vertex(corner);
        }
        let tile = &mut self.tile;
        if tile.polygons.len() == MAX_TILE_POLYGONS || tile.vertices.len() >= usize::from(u16::MAX) {
            return Err(Error::TooDense(self.grid.centre()));
        }
        for edge in 0..corners.len() {
            let ends = [vertices[edge], vertices[(edge + 1) % corners.len()]];
            self.left_of.insert(ends, Across::Polygon(tile.polygons.len() as u16));
        }
        let detail = Detail {
            first_vertex: tile.detail_vertices.len() as u32,
            first_triangle: tile.detail_triangles.len() as u32,
            vertex_count: surface.added.len() as u8,
            triangle_count: surface.triangles.len() as u8,
        };
        tile.detail_vertices.extend(surface.added.into_iter().map(|point| self.grid.to_world(point)));
        tile.detail_triangles.extend(surface.triangles);
        let across = [Across::Nothing; MAX_POLYGON_VERTICES];
        tile.polygons.push(Polygon { vertices, across, count: corners.len() as u8, cost, detail });
        Ok(())
    }

    /// Joins the polygons. There is no tile if there are none.
    pub fn finish(self) -> Option<Tile> {
        let Self { grid, mut tile, left_of, .. } = self;
        for polygon in &mut tile.polygons {
            let count = polygon.vertices().len();
            for edge in 0..count {
                let reversed = [polygon.vertices[(edge + 1) % count], polygon.vertices[edge]];
                polygon.across[edge] = left_of.get(&reversed).copied().unwrap_or(Across::Nothing);
            }
        }
        let heights = tile.vertices.iter().chain(&tile.detail_vertices).map(|vertex| vertex.y);
        let [near, far] = [grid.border as f32, (grid.size - grid.border) as f32];
        tile.min = grid.to_world(Vec3::new(near, heights.clone().reduce(f32::min)?, near));
        tile.max = grid.to_world(Vec3::new(far, heights.reduce(f32::max)?, far));
        Some(tile)
    }

    fn vertex(&mut self, corner: Corner) -> u16 {
        let vertices = &mut self.tile.vertices;
        let here = self.vertices_at.entry(corner.place()).or_default();
        let tolerance = self.grid.settings.storey_tolerance();
        let is_same_storey = |&index: &usize| (vertices[index].y - corner.height).abs() < tolerance;
        if let Some(index) = here.iter().copied().find(is_same_storey) {
            return index as u16;
        }
        here.push(vertices.len());
        vertices.push(self.grid.to_world(corner.point()));
        (vertices.len() - 1) as u16
    }
}
