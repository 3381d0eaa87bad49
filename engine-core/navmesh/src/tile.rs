//! One square of a mesh, which is built and replaced as a whole.

use glam::{Vec2, Vec3};

use crate::limits::MAX_POLYGON_VERTICES;
use crate::settings::Settings;

/// A tile's place on the grid, whose tile (0, 0) starts at the world's origin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileCoord {
    /// Its place along X.
    pub x: i32,
    /// Its place along Z.
    pub z: i32,
}

impl TileCoord {
    /// The tile above or below a point.
    pub fn at(point: Vec3, settings: &Settings) -> Self {
        let size = settings.tile_size();
        Self { x: (point.x / size).floor() as i32, z: (point.z / size).floor() as i32 }
    }

    /// The tile across one side.
    pub fn beside(self, side: Side) -> Self {
        let (x, z) = side.step();
        Self { x: self.x + x, z: self.z + z }
    }

    /// The X and Z of a corner of its cells, counted from its least corner. Tiles agree exactly on those they share.
    pub fn corner(self, x: i32, z: i32, settings: &Settings) -> Vec2 {
        let cells = settings.tile_cells as i32;
        Vec2::new((self.x * cells + x) as f32, (self.z * cells + z) as f32) * settings.cell_size
    }
}

/// A side of a tile or of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Towards -X.
    NegX,
    /// Towards +Z.
    PosZ,
    /// Towards +X.
    PosX,
    /// Towards -Z.
    NegZ,
}

impl Side {
    /// The sides, counter-clockwise from above.
    pub const ALL: [Self; 4] = [Self::NegX, Self::PosZ, Self::PosX, Self::NegZ];

    /// One step across it, in X and Z.
    pub fn step(self) -> (i32, i32) {
        [(-1, 0), (0, 1), (1, 0), (0, -1)][self as usize]
    }

    /// The side that faces it.
    pub fn opposite(self) -> Self {
        self.turned(2)
    }

    /// The side this many quarter turns counter-clockwise.
    pub(crate) fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }
}

/// What lies across an edge of a polygon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Across {
    /// A wall or a ledge.
    Nothing,
    /// This polygon of the same tile, which shares the whole edge.
    Polygon(u16),
    /// The next tile, where any number of polygons may share parts of the edge.
    Tile(Side),
}

/// A polygon that is convex and counter-clockwise from above. Edge `i` runs from vertex `i` to the next.
#[derive(Debug, Clone, PartialEq)]
pub struct Polygon {
    pub(crate) vertices: [u16; MAX_POLYGON_VERTICES],
    pub(crate) across: [Across; MAX_POLYGON_VERTICES],
    pub(crate) count: u8,
    /// What a metre on it counts as. Plain ground costs 1.
    pub cost: f32,
    /// Where its height detail is in the tile's lists.
    pub detail: Detail,
}

impl Polygon {
    /// Its vertices, as indices into [`Tile::vertices`].
    pub fn vertices(&self) -> &[u16] {
        &self.vertices[..self.count as usize]
    }

    /// What lies across each edge.
    pub fn across(&self) -> &[Across] {
        &self.across[..self.count as usize]
    }
}

/// The triangles that follow the ground under one polygon. There is always at least one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Detail {
    /// The first of its own in [`Tile::detail_vertices`].
    pub first_vertex: u32,
    /// The first of its own in [`Tile::detail_triangles`].
    pub first_triangle: u32,
    /// How many vertices it adds to the polygon's.
    pub vertex_count: u8,
    /// How many triangles it has.
    pub triangle_count: u8,
}

/// A triangle of height detail, counter-clockwise from above.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DetailTriangle {
    /// Indices into the polygon's vertices followed by those that its detail adds.
    pub vertices: [u8; 3],
    /// Whether each edge lies on the polygon's outline.
    pub on_outline: [bool; 3],
}

/// The polygons over one square of the grid, on every storey. Positions are in the world.
#[derive(Debug, Clone, PartialEq)]
pub struct Tile {
    /// Its place on the grid.
    pub coord: TileCoord,
    /// The least corner of its square, at the height of its lowest point.
    pub min: Vec3,
    /// The greatest corner of its square, at the height of its highest point.
    pub max: Vec3,
    /// The corners of its polygons.
    pub vertices: Vec<Vec3>,
    /// Its polygons.
    pub polygons: Vec<Polygon>,
    /// The vertices that height detail adds.
    pub detail_vertices: Vec<Vec3>,
    /// The triangles of height detail.
    pub detail_triangles: Vec<DetailTriangle>,
}

impl Tile {
    /// The corners of one of its polygons.
    pub fn corners<'a>(&'a self, polygon: &'a Polygon) -> impl ExactSizeIterator<Item = Vec3> + Clone + 'a {
        polygon.vertices().iter().map(|&index| self.vertices[index as usize])
    }

    /// The start and end of an edge of one of its polygons.
    pub fn edge(&self, polygon: &Polygon, edge: usize) -> [Vec3; 2] {
        let next = if edge + 1 == polygon.count as usize { 0 } else { edge + 1 };
        [edge, next].map(|corner| self.vertices[polygon.vertices[corner] as usize])
    }

    /// The height detail of one of its polygons.
    pub fn detail(&self, polygon: &Polygon) -> &[DetailTriangle] {
        &self.detail_triangles[polygon.detail.first_triangle as usize..][..polygon.detail.triangle_count as usize]
    }

    /// The triangles that follow the ground under one of its polygons.
    pub fn surface<'a>(&'a self, polygon: &'a Polygon) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        let position = move |index: u8| match index.checked_sub(polygon.count) {
            Some(added) => self.detail_vertices[polygon.detail.first_vertex as usize + added as usize],
            None => self.vertices[polygon.vertices[index as usize] as usize],
        };
        self.detail(polygon).iter().map(move |triangle| triangle.vertices.map(position))
    }
}
