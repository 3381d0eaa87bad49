//! A mesh and its links, laid out in flat lists for searching.

pub mod link;
pub mod plan;
mod pruning;
mod spatial;

use std::ops::Range;

use glam::{Vec3, Vec3A};

use self::link::{Departure, Link};
use crate::mesh::{NavMesh, PolygonId};
use crate::tile::{Polygon, Tile, TileCoord};

/// A mesh with its links, ready for queries. A [`Linker`](crate::Linker) makes it, and it never changes.
#[derive(Debug, Clone, PartialEq)]
pub struct NavGraph {
    mesh: NavMesh,
    links: Vec<Link>,
    loose_links: Vec<u128>,
    /// For each tile, its coordinate and its nodes.
    tiles: Vec<(TileCoord, Range<usize>)>,
    /// One for each polygon, by [`NavMesh::polygon_index`].
    pub(crate) nodes: Vec<Node>,
    /// For each node, the least and greatest corners of its surface.
    pub(crate) bounds: Vec<[Vec3A; 2]>,
    pub(crate) exits: Vec<Exit>,
    pub(crate) departures: Vec<Departure>,
    pub(crate) island_count: usize,
    /// The islands that a link leads from and to, sorted.
    pub(crate) island_links: Vec<(u32, u32)>,
    /// The least that a metre costs anywhere.
    pub(crate) least_cost: f32,
}

/// What a search needs of a polygon.
#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub id: PolygonId,
    pub cost: f32,
    pub island: u32,
    pub exits: Range<u32>,
    pub departures: Range<u32>,
    /// If it is in a dead end, the exit that leads out.
    pub way_out: Option<u32>,
}

/// A portal in one direction. Left and right are for one who goes through it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exit {
    pub left: Vec3,
    pub right: Vec3,
    /// The node that it leads to.
    pub to: u32,
    /// The exit that leads back.
    pub twin: u32,
    /// Whether all that lies beyond has no other way out, and no link.
    pub is_into_dead_end: bool,
    /// The next exit, if the polygon beyond costs the same and offers no choice.
    pub onward: Option<u32>,
}

const NO_ISLAND: u32 = u32::MAX;

impl NavGraph {
    /// The graph of a mesh with no links.
    pub fn walking(mesh: NavMesh) -> Self {
        Self::unlinked(mesh).with_links(Vec::new(), Vec::new())
    }

    /// A graph to find links with, which [`Self::with_links`] finishes.
    pub(crate) fn unlinked(mesh: NavMesh) -> Self {
        let tile_count = mesh.tiles().len();
        let mut graph = Self {
            links: Vec::new(),
            loose_links: Vec::new(),
            tiles: Vec::with_capacity(tile_count),
            nodes: Vec::with_capacity(mesh.polygon_count()),
            bounds: Vec::with_capacity(mesh.polygon_count()),
            exits: Vec::with_capacity(mesh.polygon_count() * 3),
            departures: Vec::new(),
            island_count: 0,
            island_links: Vec::new(),
            least_cost: f32::MAX,
            mesh,
        };
        for tile in 0..tile_count {
            graph.add_tile(tile as u32);
        }
        graph.pair_exits();
        graph.find_islands();
        graph
    }

    fn add_tile(&mut self, index: u32) {
        let tile = self.mesh.tile(index);
        self.tiles.push((tile.coord, self.nodes.len()..self.nodes.len() + tile.polygons.len()));
        for (polygon, number) in tile.polygons.iter().zip(0..) {
            let id = PolygonId { tile: index, polygon: number };
            let first_exit = self.exits.len() as u32;
            for portal in self.mesh.portals(id) {
                let [right, left] = portal.ends;
                let to = self.mesh.polygon_index(portal.to) as u32;
                self.exits.push(Exit { left, right, to, twin: 0, is_into_dead_end: false, onward: None });
            }
            let exits = first_exit..self.exits.len() as u32;
            self.nodes.push(Node { id, cost: polygon.cost, island: NO_ISLAND, exits, departures: 0..0, way_out: None });
            self.bounds.push(self.surface_bounds(self.nodes.len() as u32 - 1));
            self.least_cost = self.least_cost.min(polygon.cost);
        }
    }

    fn pair_exits(&mut self) {
        for (node, index) in self.nodes.iter().zip(0..) {
            for exit in node.exits.clone() {
                let mut ways_back = self.nodes[self.exits[exit as usize].to as usize].exits.clone();
                let twin = ways_back.find(|&other| self.exits[other as usize].to == index);
                self.exits[exit as usize].twin = twin.unwrap_or(exit);
            }
        }
    }

    fn find_islands(&mut self) {
        let mut waiting = Vec::new();
        for seed in 0..self.nodes.len() {
            if self.nodes[seed].island != NO_ISLAND {
                continue;
            }
            let island = self.island_count as u32;
            self.island_count += 1;
            self.nodes[seed].island = island;
            waiting.push(seed);
            while let Some(node) = waiting.pop() {
                for exit in self.nodes[node].exits.clone() {
                    let next = self.exits[exit as usize].to as usize;
                    if self.nodes[next].island == NO_ISLAND {
                        self.nodes[next].island = island;
                        waiting.push(next);
                    }
                }
            }
        }
    }

    /// Finishes a graph that is [unlinked](Self::unlinked).
    pub(crate) fn with_links(mut self, links: Vec<Link>, loose_links: Vec<u128>) -> Self {
        let departures = || links.iter().enumerate().flat_map(|(index, link)| link.departures(index));
        self.departures = departures().collect();
        // A counting sort by node, since this runs for the whole mesh after every edit.
        for departure in departures() {
            self.nodes[self.mesh.polygon_index(departure.from.polygon)].departures.end += 1;
        }
        let mut first = 0;
        for node in &mut self.nodes {
            let count = node.departures.end;
            node.departures = first..first;
            first += count;
        }
        for departure in departures() {
            let islands = (self.island(departure.from.polygon) as u32, self.island(departure.to.polygon) as u32);
            if islands.0 != islands.1 && self.island_links.last() != Some(&islands) {
                self.island_links.push(islands);
            }
            let range = &mut self.nodes[self.mesh.polygon_index(departure.from.polygon)].departures;
            self.departures[range.end as usize] = departure;
            range.end += 1;
        }
        self.island_links.sort_unstable();
        self.island_links.dedup();
        self.least_cost = links.iter().map(|link| link.cost).fold(self.least_cost, f32::min);
        self.links = links;
        self.loose_links = loose_links;
        self.prune();
        self
    }

    /// Its polygons.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The links that were drawn, by owner, and then those that were found.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The owners of the drawn links that were left out, because an end is off the mesh.
    pub fn loose_links(&self) -> &[u128] {
        &self.loose_links
    }

    /// A number that polygons share if one can walk between them.
    pub fn island(&self, polygon: PolygonId) -> usize {
        self.nodes[self.node_of(polygon) as usize].island as usize
    }

    pub(crate) fn node_of(&self, polygon: PolygonId) -> u32 {
        self.mesh.polygon_index(polygon) as u32
    }

    pub(crate) fn polygon_of(&self, node: u32) -> (&Tile, &Polygon) {
        let id = self.nodes[node as usize].id;
        (self.mesh.tile(id.tile), self.mesh.polygon(id))
    }
}
