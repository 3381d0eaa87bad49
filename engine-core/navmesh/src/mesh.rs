//! A whole mesh: its tiles, and how their polygons join.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::seams::Seams;
use crate::settings::Settings;
use crate::tile::{Across, Polygon, Side, Tile, TileCoord};

/// A polygon of one mesh. It means nothing in the mesh that an update gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonId {
    /// The tile's place in [`NavMesh::tiles`].
    pub tile: u32,
    /// The polygon's place in its tile.
    pub polygon: u16,
}

/// A way from one polygon into another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Portal {
    /// The edge that it lies on.
    pub edge: u8,
    /// Where it leads.
    pub to: PolygonId,
    /// The stretch that both share, in the edge's direction: right and then left, for one who is leaving.
    pub ends: [Vec3; 2],
}

/// Where one agent can walk. It never changes, and a clone shares everything.
#[derive(Debug, Clone, PartialEq)]
pub struct NavMesh {
    settings: Settings,
    /// In the order of their coordinates, so that ids do not depend on the order of edits.
    slots: Arc<[Slot]>,
}

#[derive(Debug, Clone, PartialEq)]
struct Slot {
    coord: TileCoord,
    tile: Arc<Tile>,
    seams: Arc<Seams>,
    beside: [Option<u32>; 4],
    /// How many polygons the earlier tiles have.
    first_polygon: usize,
}

impl NavMesh {
    pub(crate) fn empty(settings: Settings) -> Self {
        Self { settings, slots: Arc::new([]) }
    }

    /// What it was built with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The tiles that have polygons, in the order of their coordinates. An update keeps the `Arc` of an unchanged one.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = &Arc<Tile>> {
        self.slots.iter().map(|slot| &slot.tile)
    }

    /// The tile at a place in [`Self::tiles`].
    pub fn tile(&self, index: u32) -> &Arc<Tile> {
        &self.slots[index as usize].tile
    }

    /// The place in [`Self::tiles`] of the tile at a coordinate.
    pub fn tile_index(&self, coord: TileCoord) -> Option<u32> {
        find(&self.slots, coord)
    }

    /// One polygon.
    pub fn polygon(&self, id: PolygonId) -> &Polygon {
        &self.tile(id.tile).polygons[id.polygon as usize]
    }

    /// Every polygon, in the order of [`Self::polygon_index`].
    pub fn polygon_ids(&self) -> impl Iterator<Item = PolygonId> {
        self.tiles().zip(0..).flat_map(|(tile, index)| {
            (0..tile.polygons.len() as u16).map(move |polygon| PolygonId { tile: index, polygon })
        })
    }

    /// How many polygons there are.
    pub fn polygon_count(&self) -> usize {
        self.slots.last().map_or(0, |slot| slot.first_polygon + slot.tile.polygons.len())
    }

    /// A polygon's number in the whole mesh, below [`Self::polygon_count`].
    pub fn polygon_index(&self, id: PolygonId) -> usize {
        self.slots[id.tile as usize].first_polygon + id.polygon as usize
    }

    /// The ways out of a polygon: those within its tile, then those to other tiles. Each has a twin leading back.
    pub fn portals(&self, id: PolygonId) -> impl Iterator<Item = Portal> {
        let slot = &self.slots[id.tile as usize];
        let from = &slot.tile.polygons[id.polygon as usize];
        let within = from.across().iter().enumerate().filter_map(move |(edge, &across)| {
            let Across::Polygon(polygon) = across else { return None };
            Some(Portal { edge: edge as u8, to: PolygonId { polygon, ..id }, ends: slot.tile.edge(from, edge) })
        });
        let beyond = slot.seams.of(id.polygon).iter().filter_map(move |seam| {
            let tile = slot.beside[seam.side as usize]?;
            Some(Portal { edge: seam.edge, to: PolygonId { tile, polygon: seam.polygon }, ends: seam.ends })
        });
        within.chain(beyond)
    }

    /// This mesh with some tiles replaced, added or taken away. Only they and those beside them are joined again.
    pub(crate) fn with_tiles(&self, changes: Vec<(TileCoord, Option<Tile>)>) -> Self {
        let changed: FxHashSet<TileCoord> = changes.iter().map(|(coord, _)| *coord).collect();
        let mut slots: Vec<Slot> = self.slots.iter().filter(|slot| !changed.contains(&slot.coord)).cloned().collect();
        for tile in changes.into_iter().filter_map(|(_, tile)| tile) {
            let coord = tile.coord;
            let tile = Arc::new(tile);
            slots.push(Slot { coord, tile, seams: Arc::default(), beside: [None; 4], first_polygon: 0 });
        }
        slots.sort_by_key(|slot| slot.coord);

        let mut polygons = 0;
        for index in 0..slots.len() {
            let coord = slots[index].coord;
            let around = Side::ALL.map(|side| coord.beside(side));
            let beside = around.map(|coord| find(&slots, coord));
            if changed.contains(&coord) || around.iter().any(|coord| changed.contains(coord)) {
                let tiles = beside.map(|index| index.map(|index| &*slots[index as usize].tile));
                let seams = Seams::find(&slots[index].tile, tiles, self.settings.storey_tolerance());
                slots[index].seams = Arc::new(seams);
            }
            slots[index].beside = beside;
            slots[index].first_polygon = polygons;
            polygons += slots[index].tile.polygons.len();
        }
        Self { settings: self.settings, slots: slots.into() }
    }
}

fn find(slots: &[Slot], coord: TileCoord) -> Option<u32> {
    slots.binary_search_by_key(&coord, |slot| slot.coord).ok().map(|index| index as u32)
}
