//! The sizes past which input is refused.

/// How far from the origin geometry may lie on any axis, in metres. An `f32` is exact to 8 mm there.
pub const MAX_COORDINATE: f32 = 100_000.0;

/// How many tiles the geometry may touch. With cells of 10 cm, they cover a square of 3.2 km.
pub const MAX_TILES: usize = 65_536;

/// How many polygons one tile may hold. Detour's references to neighbours have no room for more.
pub const MAX_TILE_POLYGONS: usize = 32_767;

/// How many times surfaces may pass through the cells of one tile, which bounds the memory that a build takes.
pub const MAX_TILE_FRAGMENTS: usize = 16_000_000;

/// How many vertices a polygon may have.
pub const MAX_POLYGON_VERTICES: usize = 6;

/// How many cells an agent's radius may span.
pub const MAX_RADIUS_CELLS: f32 = 64.0;
