//! Marks what a search can skip: dead ends, and the polygons of a passage.

use super::{Exit, NavGraph};

impl NavGraph {
    pub(super) fn prune(&mut self) {
        // How many ways each node has that are not into a dead end. The end of a link has more than any.
        let mut ways: Vec<usize> = self.nodes.iter().map(|node| node.exits.len()).collect();
        for end in self.links.iter().flat_map(|link| [link.from, link.to]) {
            ways[self.mesh.polygon_index(end.polygon)] = usize::MAX;
        }
        self.find_dead_ends(&mut ways);
        for node in (0..ways.len()).filter(|&node| ways[node] == 2) {
            self.mark_passage(node);
        }
    }

    fn live_exits(&self, node: usize) -> impl Iterator<Item = u32> {
        self.nodes[node].exits.clone().filter(|&exit| !self.exits[exit as usize].is_into_dead_end)
    }

    /// Peels off each polygon that has one neighbour left, until only loops and the ways between links remain.
    fn find_dead_ends(&mut self, ways: &mut [usize]) {
        for first in 0..self.nodes.len() {
            let mut node = first;
            while ways[node] == 1 {
                let Some(way_out) = self.live_exits(node).next() else { break };
                let Exit { to, twin, .. } = self.exits[way_out as usize];
                self.nodes[node].way_out = Some(way_out);
                self.exits[twin as usize].is_into_dead_end = true;
                ways[node] = 0;
                node = to as usize;
                ways[node] = ways[node].saturating_sub(1);
            }
        }
    }

    fn mark_passage(&mut self, node: usize) {
        let (Some(first), Some(second)) = (self.live_exits(node).next(), self.live_exits(node).last()) else { return };
        for (back, onward) in [(first, second), (second, first)] {
            let Exit { to: before, twin: entrance, .. } = self.exits[back as usize];
            if self.nodes[before as usize].cost == self.nodes[node].cost {
                self.exits[entrance as usize].onward = Some(onward);
            }
        }
    }
}
