//! Everywhere that an agent can get to from one spot.

use glam::Vec3;

use super::nearest::Reach;
use crate::graph::NavGraph;
use crate::graph::link::Spot;
use crate::mesh::PolygonId;

/// The part of a mesh that can be reached from one spot, by walking and by links.
#[derive(Debug, Clone)]
pub struct Reachable<'a> {
    graph: &'a NavGraph,
    flood: Flood,
}

impl NavGraph {
    /// Floods the mesh once, to answer for any number of targets. One-way links count only forwards.
    pub fn reachable_from(&self, start: Spot) -> Reachable<'_> {
        let mut flood = Flood::default();
        flood.run(self, self.island(start.polygon), None);
        Reachable { graph: self, flood }
    }
}

impl Reachable<'_> {
    /// Whether a path leads to a polygon.
    pub fn contains(&self, polygon: PolygonId) -> bool {
        self.flood.is_reached[self.graph.island(polygon)]
    }

    /// The nearest spot to a point that a path leads to. It may lie beyond a wall, if `reach` is that long.
    pub fn nearest(&self, point: Vec3, reach: Reach) -> Option<Spot> {
        self.graph
            .nearest_among(point, reach, |node| self.flood.is_reached[self.graph.nodes[node as usize].island as usize])
    }
}

/// A flood over islands, which are few beside polygons.
#[derive(Debug, Clone, Default)]
pub(super) struct Flood {
    is_reached: Vec<bool>,
    waiting: Vec<u32>,
}

impl Flood {
    /// Returns whether it came to `goal`, where it stops.
    pub fn run(&mut self, graph: &NavGraph, start: usize, goal: Option<usize>) -> bool {
        self.is_reached.clear();
        self.is_reached.resize(graph.island_count, false);
        self.is_reached[start] = true;
        self.waiting.clear();
        self.waiting.push(start as u32);
        while let Some(island) = self.waiting.pop() {
            let first = graph.island_links.partition_point(|(from, _)| *from < island);
            for &(_, next) in graph.island_links[first..].iter().take_while(|(from, _)| *from == island) {
                if goal == Some(next as usize) {
                    return true;
                }
                if !self.is_reached[next as usize] {
                    self.is_reached[next as usize] = true;
                    self.waiting.push(next);
                }
            }
        }
        false
    }
}
