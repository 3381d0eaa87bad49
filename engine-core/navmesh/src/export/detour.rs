//! A graph as the set of Detour tiles that RecastDemo saves and loads.

use super::areas::Areas;
use super::detour_tile::{Bytes, Connection, DetourTile, side_towards};
use crate::error::Error;
use crate::graph::NavGraph;

const MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const VERSION: u32 = 1;
/// Ends the file, after the costs. RecastDemo reads no further than the last tile.
const SIGNATURE: &[u8; 8] = b"Quintet1";
/// A reference has 32 bits, of which Detour keeps at least ten for its salt.
const REFERENCE_BITS: u32 = 22;

/// A file that Detour loads.
#[derive(Debug, Clone, PartialEq)]
pub struct DetourFile {
    /// The set's header, each tile after its reference and size, 64 costs for `dtQueryFilter::setAreaCost`, and `Quintet1`.
    pub bytes: Vec<u8>,
    /// The links that are left out, as indices into [`NavGraph::links`]. Detour joins only tiles that touch.
    pub overlong_links: Vec<usize>,
}

impl DetourFile {
    /// Whether these are the bytes of such a file, and not of one that another program saved.
    pub fn is_own(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes()) && bytes.ends_with(SIGNATURE)
    }
}

impl NavGraph {
    /// The mesh and its links for Detour. It is refused if 32-bit references cannot name all of it.
    pub fn to_detour(&self) -> Result<DetourFile, Error> {
        let (tiles, overlong_links) = self.detour_tiles();
        let most_polygons = tiles.iter().map(DetourTile::polygon_count).max().unwrap_or(0);
        let most_vertices = tiles.iter().map(DetourTile::vertex_count).max().unwrap_or(0);
        let [max_tiles, max_polygons] = [tiles.len(), most_polygons].map(|count| count.next_power_of_two() as u32);
        let tile_bits = max_tiles.ilog2();
        let polygon_bits = max_polygons.ilog2();
        if tile_bits + polygon_bits > REFERENCE_BITS || most_polygons.max(most_vertices) >= u16::MAX.into() {
            return Err(Error::TooLargeForDetour { tiles: tiles.len(), polygons: most_polygons });
        }

        let mut bytes = Bytes::default();
        let tile_size = self.mesh().settings().tile_size();
        bytes.u32s(&[MAGIC, VERSION, tiles.len() as u32]);
        // A `dtNavMeshParams`, whose origin is the world's.
        bytes.f32s(&[0.0, 0.0, 0.0, tile_size, tile_size]);
        bytes.u32s(&[max_tiles, max_polygons]);
        let areas = Areas::of(self);
        for tile in &tiles {
            let data = tile.to_bytes(self, &areas);
            let salt = 1;
            let reference = (salt << tile_bits | tile.index) << polygon_bits;
            bytes.u32s(&[reference, data.len() as u32]);
            bytes.u8s(&data);
        }
        bytes.f32s(&areas.filter_costs());
        bytes.u8s(SIGNATURE);
        Ok(DetourFile { bytes: bytes.0, overlong_links })
    }

    fn detour_tiles(&self) -> (Vec<DetourTile<'_>>, Vec<usize>) {
        let mut tiles = Vec::new();
        for (tile, index) in self.mesh().tiles().zip(0..) {
            tiles.push(DetourTile { index, tile, connections: Vec::new(), arrivals: 0 });
        }
        let mut overlong_links = Vec::new();
        for (id, link) in self.links().iter().enumerate() {
            let [from, to] = [link.from, link.to].map(|end| end.polygon.tile as usize);
            let [start, end] = [from, to].map(|tile| tiles[tile].tile.coord);
            if let Some(side) = side_towards((end.x - start.x, end.z - start.z)) {
                tiles[from].connections.push(Connection { link, id: id as u32, side });
                tiles[to].arrivals += 1;
            } else {
                overlong_links.push(id);
            }
        }
        (tiles, overlong_links)
    }
}
