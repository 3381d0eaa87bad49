//! Keeping a mesh current as its pieces and volumes change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::coverage::{Share, TileRange, is_in_reach, share_out};
use super::grid::Grid;
use super::{open_ground, polygons};
use crate::error::{Error, check_range};
use crate::input::{Effect, Key, Piece, Volume};
use crate::limits::MAX_TILES;
use crate::mesh::NavMesh;
use crate::settings::Settings;
use crate::tile::{Tile, TileCoord};

/// How far an update has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// How many tiles are built.
    pub done: usize,
    /// How many there are to build.
    pub total: usize,
}

/// The work that went into an update.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Update {
    /// The tiles whose pieces or volumes changed, in order. Some may have no polygons.
    pub rebuilt: Vec<TileCoord>,
    /// How many triangles were looked at, each once for every tile.
    pub triangles: usize,
    /// How many cells were looked at.
    pub cells: usize,
}

/// The input of a mesh, and the mesh as of the last update.
///
/// The same input gives the same mesh, in whatever order it was set and however often it was updated on the way.
#[derive(Debug, Clone)]
pub struct Builder {
    mesh: NavMesh,
    /// Each piece, with the tiles that it touches.
    pieces: BTreeMap<Key, (Piece, Vec<TileCoord>)>,
    volumes: BTreeMap<Key, (Volume, TileRange)>,
    /// What touches each tile. A tile that nothing touches has no entry.
    shares: FxHashMap<TileCoord, BTreeMap<Key, Share>>,
    /// The tiles to build.
    stale: BTreeSet<TileCoord>,
    /// Tiles that are not in the mesh yet, because their update did not finish.
    built: BTreeMap<TileCoord, Built>,
}

#[derive(Debug, Clone, Default)]
struct Built {
    tile: Option<Tile>,
    triangles: usize,
    cells: usize,
}

impl Builder {
    /// A builder with no input, and an empty mesh.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            mesh: NavMesh::empty(settings),
            pieces: BTreeMap::new(),
            volumes: BTreeMap::new(),
            shares: FxHashMap::default(),
            stale: BTreeSet::new(),
            built: BTreeMap::new(),
        })
    }

    /// What it builds with.
    pub fn settings(&self) -> &Settings {
        self.mesh.settings()
    }

    /// The mesh as of the last update that finished.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// Whether the mesh shows all the input.
    pub fn is_current(&self) -> bool {
        self.stale.is_empty() && self.built.is_empty()
    }

    /// Adds or replaces a piece. If it is refused, the key is left with none.
    pub fn set_piece(&mut self, key: Key, piece: Piece) -> Result<(), Error> {
        if self.pieces.get(&key).is_some_and(|(old, _)| *old == piece) {
            return Ok(());
        }
        self.remove_piece(key);
        let shares = share_out(piece.clone(), self.settings())?;
        let new_tiles = shares.iter().filter(|(coord, _)| !self.shares.contains_key(coord)).count();
        if self.shares.len() + new_tiles > MAX_TILES {
            return Err(Error::TooManyTiles { tile_size: self.settings().tile_size() });
        }
        self.pieces.insert(key, (piece, shares.iter().map(|(coord, _)| *coord).collect()));
        for (coord, share) in shares {
            self.shares.entry(coord).or_default().insert(key, share);
            self.stale.insert(coord);
        }
        Ok(())
    }

    /// Takes a piece away, if there is one.
    pub fn remove_piece(&mut self, key: Key) {
        let Some((_, tiles)) = self.pieces.remove(&key) else { return };
        for coord in tiles {
            if let Some(shares) = self.shares.get_mut(&coord) {
                shares.remove(&key);
                if shares.is_empty() {
                    self.shares.remove(&coord);
                }
            }
            self.stale.insert(coord);
        }
    }

    /// Adds or replaces a volume. If it is refused, the key is left with none.
    pub fn set_volume(&mut self, key: Key, volume: Volume) -> Result<(), Error> {
        if self.volumes.get(&key).is_some_and(|(old, _)| *old == volume) {
            return Ok(());
        }
        self.remove_volume(key);
        check_volume(&volume)?;
        let range = TileRange::touching(volume.bounds(), self.settings());
        self.volumes.insert(key, (volume, range));
        self.stale.extend(self.occupied_tiles(range));
        Ok(())
    }

    /// Takes a volume away, if there is one.
    pub fn remove_volume(&mut self, key: Key) {
        if let Some((_, range)) = self.volumes.remove(&key) {
            self.stale.extend(self.occupied_tiles(range));
        }
    }

    /// Takes away every piece and volume of one owner.
    pub fn remove_owner(&mut self, owner: u128) {
        let keys = Key { owner, part: 0 }..=Key { owner, part: u32::MAX };
        while let Some((&key, _)) = self.pieces.range(keys.clone()).next() {
            self.remove_piece(key);
        }
        while let Some((&key, _)) = self.volumes.range(keys.clone()).next() {
            self.remove_volume(key);
        }
    }

    /// Builds the tiles that have changed, on all cores.
    pub fn update(&mut self) -> Result<Update, Error> {
        self.update_with(&|_| true)
    }

    /// Updates, and asks before each tile whether to go on.
    ///
    /// If it is cancelled or fails, the mesh stays as it was. The tiles that were built are kept for next time.
    pub fn update_with(&mut self, keep_going: &(dyn Fn(Progress) -> bool + Sync)) -> Result<Update, Error> {
        let mut failure = None;
        for (coord, result) in self.build_stale(keep_going) {
            match result {
                Ok(built) => {
                    self.stale.remove(&coord);
                    self.built.insert(coord, built);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        if let Some(error) = failure {
            return Err(error);
        }

        let mut update = Update::default();
        let mut changes = Vec::new();
        for (coord, built) in std::mem::take(&mut self.built) {
            update.rebuilt.push(coord);
            update.triangles += built.triangles;
            update.cells += built.cells;
            let old = self.mesh.tile_index(coord).map(|index| &**self.mesh.tile(index));
            if old != built.tile.as_ref() {
                changes.push((coord, built.tile));
            }
        }
        if !changes.is_empty() {
            self.mesh = self.mesh.with_tiles(changes);
        }
        Ok(update)
    }

    /// The triangles whose bounds touch a box, in the world, each counter-clockwise from its front.
    pub fn triangles_in(&self, min: Vec3, max: Vec3) -> Vec<[Vec3; 3]> {
        let mut found = BTreeMap::new();
        self.search([min, max], |name, corners| {
            found.insert(name, corners);
            false
        });
        found.into_values().collect()
    }

    /// Whether any triangle whose bounds touch a box passes a test. It may be asked about a triangle more than once.
    pub fn any_triangle_in(&self, min: Vec3, max: Vec3, test: &mut impl FnMut([Vec3; 3]) -> bool) -> bool {
        self.search([min, max], |_, corners| test(corners))
    }

    /// As [`Self::any_triangle_in`], and the test is also given the owner of each triangle's piece.
    pub fn any_owned_triangle_in(&self, min: Vec3, max: Vec3, test: &mut impl FnMut(u128, [Vec3; 3]) -> bool) -> bool {
        self.search([min, max], |(key, _), corners| test(key.owner, corners))
    }

    /// The volumes whose bounds touch a box.
    pub fn volumes_in(&self, min: Vec3, max: Vec3) -> Vec<Volume> {
        let volumes = self.volumes.values().map(|(volume, _)| *volume);
        volumes.filter(|volume| overlaps(volume.bounds(), [min, max])).collect()
    }

    /// Offers each triangle whose bounds touch a box, with its piece and index, until one is taken.
    fn search(&self, within: [Vec3; 2], mut take: impl FnMut((Key, usize), [Vec3; 3]) -> bool) -> bool {
        let tiles = self.occupied_tiles(TileRange::under(within, self.settings()));
        let shares = tiles.iter().flat_map(|coord| &self.shares[coord]);
        for (&key, share) in shares.filter(|(_, share)| overlaps(share.bounds, within)) {
            let is_mirrored = share.piece.is_mirrored();
            for triangle in share.triangles() {
                let [a, b, c] = share.piece.corners(triangle);
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                if overlaps([a.min(b).min(c), a.max(b).max(c)], within) && take((key, triangle), corners) {
                    return true;
                }
            }
        }
        false
    }

    /// The tiles of a range that some piece touches, in no order. A vast range costs no more than there are of those.
    fn occupied_tiles(&self, range: TileRange) -> Vec<TileCoord> {
        match range.count() {
            0 => Vec::new(),
            count if count < self.shares.len() => {
                range.iter().filter(|coord| self.shares.contains_key(coord)).collect()
            }
            _ => self.shares.keys().copied().filter(|&coord| range.contains(coord)).collect(),
        }
    }

    fn build_stale(&self, keep_going: &(dyn Fn(Progress) -> bool + Sync)) -> Vec<(TileCoord, Result<Built, Error>)> {
        let stale: Vec<TileCoord> = self.stale.iter().copied().collect();
        let done = AtomicUsize::new(0);
        let is_cancelled = AtomicBool::new(false);
        let build = |cells: &mut Cells, &coord: &TileCoord| {
            let progress = Progress { done: done.load(Ordering::Relaxed), total: stale.len() };
            if is_cancelled.load(Ordering::Relaxed) || !keep_going(progress) {
                is_cancelled.store(true, Ordering::Relaxed);
                return (coord, Err(Error::Cancelled));
            }
            let built = self.build_tile(coord, cells);
            done.fetch_add(1, Ordering::Relaxed);
            (coord, built)
        };
        stale.par_iter().map_init(Cells::default, build).collect()
    }

    fn build_tile(&self, coord: TileCoord, cells: &mut Cells) -> Result<Built, Error> {
        let Some(shares) = self.shares.get(&coord) else { return Ok(Built::default()) };
        let grid = Grid::new(coord, self.settings());
        let volumes = self.volumes.values().filter(|(_, range)| range.contains(coord)).map(|(volume, _)| volume);
        let triangles = shares.values().map(|share| share.triangles().len()).sum();
        if volumes.clone().next().is_none()
            && let Some(height) = open_ground::height(&grid, shares.values())
        {
            return Ok(Built { tile: polygons::square(height, &grid)?, triangles, cells: 0 });
        }
        let spans = cells.find_spans(&grid, shares.values(), volumes)?;
        Ok(Built { tile: polygons::cover(spans, &grid)?, triangles, cells: grid.cell_count() })
    }
}

fn check_volume(volume: &Volume) -> Result<(), Error> {
    if let Effect::Cost(cost) = volume.effect {
        check_range("volume's cost", cost, 0.01, 1_000_000.0)?;
    }
    if let Some(corner) = volume.bounds().into_iter().find(|&corner| !is_in_reach(corner)) {
        return Err(Error::TooFar(corner.to_array()));
    }
    if volume.transform.matrix3.determinant().abs() < 1e-12 {
        return Err(Error::FlatVolume);
    }
    Ok(())
}

fn overlaps(a: [Vec3; 2], b: [Vec3; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}
