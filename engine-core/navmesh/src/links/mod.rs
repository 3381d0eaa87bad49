//! Off-mesh links: those that were drawn, and the jumps and drops that are found along ledges.

mod clearance;
pub mod jumps;
mod ledges;
mod spacing;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::jumps::{Jumps, Rules};
use crate::build::Builder;
use crate::error::Error;
use crate::graph::NavGraph;
use crate::graph::link::{Link, Travel};
use crate::query::search::AStar;
use crate::tile::TileCoord;

/// A link that a person placed, such as a ladder. Nothing is checked along it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DrawnLink {
    /// The caller's name for it.
    pub owner: u128,
    /// Where it starts. It is moved to the [nearest](NavGraph::nearest) spot.
    pub from: Vec3,
    /// Where it ends, likewise.
    pub to: Vec3,
    /// Whether it can also be taken backwards.
    pub two_way: bool,
    /// What a metre between its ends counts as. It is held between 0.01 and 1,000,000.
    pub cost: f32,
}

/// A link, with the tiles of its ends by their coordinates, since an update may number tiles anew.
#[derive(Debug, Clone)]
struct StoredLink {
    link: Link,
    tiles: [TileCoord; 2],
}

type LinksByTile = FxHashMap<TileCoord, Arc<[StoredLink]>>;

/// Gives a [`Builder`]'s mesh its links. It remembers those that it found, and looks again only near changes.
#[derive(Debug, Clone, Default)]
pub struct Linker {
    rules: Option<Rules>,
    /// What the edges of each tile gave.
    found: LinksByTile,
    /// Those of them that no earlier tile's link serves for. A gap is found from both of its sides.
    kept: LinksByTile,
    tiles_searched: usize,
}

impl Linker {
    /// The graph of the builder's mesh. `rebuilt` holds the tiles of every update of the builder since the last call.
    pub fn update(
        &mut self,
        builder: &Builder,
        rebuilt: &[TileCoord],
        jumps: Jumps,
        drawn: &[DrawnLink],
    ) -> Result<NavGraph, Error> {
        let rules = Rules { jumps, settings: *builder.mesh().settings() };
        if self.rules != Some(rules) {
            *self = Self { rules: Some(rules), ..Self::default() };
        }
        jumps.check()?;
        let graph = NavGraph::unlinked(builder.mesh().clone());
        let (mut links, loose) = attach(&graph, drawn);
        if jumps != Jumps::default() {
            self.find(&graph, builder, &rules, rebuilt);
            for tile in graph.mesh().tiles() {
                links.extend(restore(&graph, &self.kept[&tile.coord]));
            }
        }
        Ok(graph.with_links(links, loose))
    }

    /// How many tiles the last update looked for jumps in.
    pub fn tiles_searched(&self) -> usize {
        self.tiles_searched
    }

    fn find(&mut self, graph: &NavGraph, builder: &Builder, rules: &Rules, rebuilt: &[TileCoord]) {
        forget_near(&mut self.found, graph, rebuilt, rules.rings());
        forget_near(&mut self.kept, graph, rebuilt, 2 * rules.rings());
        self.tiles_searched =
            fill(&mut self.found, graph, |tile, search| ledges::find(tile, graph, builder, rules, search));
        fill(&mut self.kept, graph, |tile, search| {
            let found_in = |tile: u32| restore(graph, &self.found[&graph.mesh().tile(tile).coord]);
            let around = tiles_around(graph, graph.mesh().tile(tile).coord, rules.rings());
            let earlier: Vec<_> = around.filter(|other| *other < tile).flat_map(found_in).collect();
            found_in(tile).filter(|link| !spacing::is_served(link, &earlier, graph, rules, search)).collect()
        });
    }
}

/// The drawn links whose ends are both on the mesh, and the owners of the others.
fn attach(graph: &NavGraph, drawn: &[DrawnLink]) -> (Vec<Link>, Vec<u128>) {
    let mut drawn = drawn.to_vec();
    drawn.sort_by_key(|link| link.owner);
    let mut links = Vec::new();
    let mut loose = Vec::new();
    for DrawnLink { owner, from, to, two_way, cost } in drawn {
        let cost = if cost.is_nan() { 1.0 } else { cost.clamp(0.01, 1e6) };
        match graph.nearest(from).zip(graph.nearest(to)) {
            Some((from, to)) => links.push(Link { from, to, two_way, cost, travel: Travel::Link, owner: Some(owner) }),
            None => loose.push(owner),
        }
    }
    (links, loose)
}

fn tiles_around(graph: &NavGraph, centre: TileCoord, rings: i32) -> impl Iterator<Item = u32> {
    let [min, max] = [-rings, rings].map(|step| TileCoord { x: centre.x + step, z: centre.z + step });
    graph.tiles_between(min, max).flatten().map(|tile| tile as u32)
}

fn forget_near(links: &mut LinksByTile, graph: &NavGraph, changed: &[TileCoord], rings: i32) {
    for coord in changed {
        if links.is_empty() {
            return;
        }
        links.remove(coord);
        for tile in tiles_around(graph, *coord, rings) {
            links.remove(&graph.mesh().tile(tile).coord);
        }
    }
}

/// Works out the links of each tile that has no entry, on all cores. Returns how many there were.
fn fill(links: &mut LinksByTile, graph: &NavGraph, find: impl Fn(u32, &mut AStar) -> Vec<Link> + Sync) -> usize {
    let coord_of = |tile: u32| graph.mesh().tile(tile).coord;
    let store = |link: Link| StoredLink { link, tiles: [link.from, link.to].map(|end| coord_of(end.polygon.tile)) };
    let tiles = 0..graph.mesh().tiles().len() as u32;
    let missing: Vec<_> = tiles.filter(|tile| !links.contains_key(&coord_of(*tile))).collect();
    links.par_extend(missing.par_iter().map_init(AStar::default, |search, &tile| {
        (coord_of(tile), find(tile, search).into_iter().map(store).collect())
    }));
    missing.len()
}

fn restore(graph: &NavGraph, links: &[StoredLink]) -> impl Iterator<Item = Link> {
    let index_of = |was: u32, coord: TileCoord| {
        let is_in_place = (was as usize) < graph.mesh().tiles().len() && graph.mesh().tile(was).coord == coord;
        if is_in_place { Some(was) } else { graph.mesh().tile_index(coord) }
    };
    links.iter().filter_map(move |stored| {
        let mut link = stored.link;
        link.from.polygon.tile = index_of(link.from.polygon.tile, stored.tiles[0])?;
        link.to.polygon.tile = index_of(link.to.polygon.tile, stored.tiles[1])?;
        Some(link)
    })
}
