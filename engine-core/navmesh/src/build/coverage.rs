//! Which tiles a piece touches, and with which of its triangles.

use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::grid::{Grid, border_cells};
use super::scan::{Scan, bounds};
use crate::error::Error;
use crate::input::Piece;
use crate::limits::{MAX_COORDINATE, MAX_TILES};
use crate::settings::Settings;
use crate::tile::TileCoord;

/// Up to this many triangles, it is quicker for each of a few tiles to look at them all than to sort them.
const FEW_TRIANGLES: usize = 256;

/// How often a piece's triangles may cover all the tiles that there may be.
const MAX_LAYERS: usize = 64;

/// The part of a piece that touches one tile.
#[derive(Debug, Clone)]
pub struct Share {
    pub piece: Arc<Piece>,
    /// The whole piece's bounds in the world.
    pub bounds: [Vec3; 2],
    /// Which of its triangles, if not all.
    listed: Option<Arc<[u32]>>,
}

impl Share {
    /// The triangles, as indices into the piece's mesh.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = usize> {
        let count = self.listed.as_ref().map_or(self.piece.mesh.triangles().len(), |listed| listed.len());
        (0..count).map(|index| self.listed.as_ref().map_or(index, |listed| listed[index] as usize))
    }

    /// The triangles in a grid's space, each still counter-clockwise from its front.
    pub fn in_grid(&self, grid: &Grid) -> impl Iterator<Item = [Vec3A; 3]> {
        let transform = grid.localise(&self.piece.transform);
        let is_mirrored = self.piece.is_mirrored();
        self.triangles().map(move |triangle| {
            let [a, b, c] = self.piece.mesh.corners(triangle).map(|corner| transform.transform_point3a(corner.into()));
            if is_mirrored { [a, c, b] } else { [a, b, c] }
        })
    }
}

/// A rectangle of tiles, with both its corners.
#[derive(Debug, Clone, Copy)]
pub struct TileRange {
    min: TileCoord,
    max: TileCoord,
}

impl TileRange {
    /// The tiles whose cells or borders a box touches.
    pub fn touching([min, max]: [Vec3; 2], settings: &Settings) -> Self {
        let reach = reach(settings);
        Self::under([min - reach, max + reach], settings)
    }

    /// The tiles whose own cells a box touches.
    pub fn under([min, max]: [Vec3; 2], settings: &Settings) -> Self {
        Self { min: TileCoord::at(min, settings), max: TileCoord::at(max, settings) }
    }

    pub fn contains(&self, coord: TileCoord) -> bool {
        (self.min.x..=self.max.x).contains(&coord.x) && (self.min.z..=self.max.z).contains(&coord.z)
    }

    pub fn count(&self) -> usize {
        let along = |min: i32, max: i32| (i64::from(max) - i64::from(min) + 1).max(0) as usize;
        along(self.min.x, self.max.x).saturating_mul(along(self.min.z, self.max.z))
    }

    pub fn iter(self) -> impl Iterator<Item = TileCoord> {
        (self.min.x..=self.max.x).flat_map(move |x| (self.min.z..=self.max.z).map(move |z| TileCoord { x, z }))
    }
}

/// How far past its sides a tile looks, in metres. The extra cell allows for rounding.
fn reach(settings: &Settings) -> f32 {
    (border_cells(settings) + 1) as f32 * settings.cell_size
}

/// Whether a point is a number, and near enough to the origin.
pub fn is_in_reach(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

/// Shares a piece out among the tiles that it touches.
pub fn share_out(piece: Piece, settings: &Settings) -> Result<Vec<(TileCoord, Share)>, Error> {
    let piece = Arc::new(piece);
    let triangles = piece.mesh.triangles().len();
    if triangles == 0 {
        return Ok(Vec::new());
    }
    let bounds = piece.bounds();
    if bounds.into_iter().all(is_in_reach) {
        let range = TileRange::touching(bounds, settings);
        if range.count() == 1 || (range.count() <= 4 && triangles <= FEW_TRIANGLES) {
            return Ok(range
                .iter()
                .map(|coord| (coord, Share { piece: piece.clone(), bounds, listed: None }))
                .collect());
        }
    }
    let share = |listed: Vec<u32>| Share { piece: piece.clone(), bounds, listed: Some(listed.into()) };
    Ok(sort_triangles(&piece, settings)?.into_iter().map(|(coord, listed)| (coord, share(listed))).collect())
}

/// Lists each triangle under the tiles that it crosses, so that a long diagonal one costs only those.
fn sort_triangles(piece: &Piece, settings: &Settings) -> Result<FxHashMap<TileCoord, Vec<u32>>, Error> {
    let tile_size = settings.tile_size();
    let reach = reach(settings);
    let tiles =
        |low: f32, high: f32| ((low - reach) / tile_size).floor() as i32..=((high + reach) / tile_size).floor() as i32;
    let triangles = piece.mesh.triangles().len();
    let mut room = 4 * triangles + MAX_LAYERS * MAX_TILES;
    let mut lists: FxHashMap<TileCoord, Vec<u32>> = FxHashMap::default();
    for triangle in 0..triangles {
        let corners = piece.corners(triangle);
        if let Some(stray) = corners.into_iter().find(|&corner| !is_in_reach(corner)) {
            return Err(Error::TooFar(stray.to_array()));
        }
        let scan = Scan::new(corners.map(Vec3A::from));
        let (near, far) = scan.depth();
        for z in tiles(near, far) {
            let row = [z as f32 * tile_size - reach, (z + 1) as f32 * tile_size + reach].map(|z| z.clamp(near, far));
            let (min, max) = bounds(scan.between(row[0], row[1]));
            for x in tiles(min.x, max.x) {
                lists.entry(TileCoord { x, z }).or_default().push(triangle as u32);
                room -= 1;
                if lists.len() > MAX_TILES || room == 0 {
                    return Err(Error::TooManyTiles { tile_size });
                }
            }
        }
    }
    Ok(lists)
}
