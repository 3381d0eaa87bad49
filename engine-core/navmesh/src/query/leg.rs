//! String pulling: the shortest line through a corridor of polygons.

use glam::Vec3;

use crate::graph::plan::{self, turn};
use crate::graph::{Exit, NavGraph};

/// Each round frees the string from the vertices that it is caught on. Two or three nearly always do.
const MAX_ROUNDS: usize = 32;

/// A point where the string bends.
#[derive(Debug, Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    /// How many of the corridor's exits come before the one that it lies on.
    pub place: usize,
}

/// A part of a path that is walked, over ground of one cost.
#[derive(Debug, Clone, Default)]
pub struct Leg {
    pub from: Vec3,
    pub to: Vec3,
    pub first_node: u32,
    /// The corridor.
    pub exits: Vec<u32>,
    /// Those between `from` and `to`.
    pub corners: Vec<Corner>,
    /// Room for the next corridor.
    spare: Vec<u32>,
}

impl Leg {
    pub fn begin(&mut self, first_node: u32, from: Vec3) {
        self.first_node = first_node;
        self.from = from;
        self.exits.clear();
    }

    /// The node after this many exits.
    pub fn node(&self, graph: &NavGraph, place: usize) -> u32 {
        place.checked_sub(1).map_or(self.first_node, |before| self.exit(graph, before).to)
    }

    fn exit<'a>(&self, graph: &'a NavGraph, place: usize) -> &'a Exit {
        &graph.exits[self.exits[place] as usize]
    }

    /// Finds the corners. The corridor changes until they are only at walls, or at ground of another cost.
    pub fn pull(&mut self, graph: &NavGraph) {
        self.funnel(graph);
        for _ in 0..MAX_ROUNDS {
            if !self.pass_open_corners(graph) {
                break;
            }
            self.funnel(graph);
        }
    }

    fn funnel(&mut self, graph: &NavGraph) {
        self.corners.clear();
        // A portal that the start lies on has no left or right.
        let near = plan::tolerance(self.from).powi(2);
        let is_underfoot = |place: &usize| {
            let exit = self.exit(graph, *place);
            plan::distance_squared(plan::nearest_on_segment([exit.left, exit.right], self.from), self.from) < near
        };
        let first = (0..self.exits.len()).take_while(is_underfoot).count();
        let mut next = self.next_corner(graph, self.from, first);
        while let Some(corner) = next {
            self.corners.push(corner);
            next = self.next_corner(graph, corner.position, corner.place + 1);
        }
    }

    /// Narrows the wedge that is seen from `apex` through each portal from `first` on, until its sides cross.
    fn next_corner(&self, graph: &NavGraph, apex: Vec3, first: usize) -> Option<Corner> {
        let mut left = Corner { position: apex, place: first };
        let mut right = left;
        for place in first..self.exits.len() {
            let exit = self.exit(graph, place);
            if turn(right.position - apex, exit.right - apex) >= 0.0 {
                if turn(left.position - apex, exit.right - apex) > 0.0 {
                    return Some(left);
                }
                right = Corner { position: exit.right, place };
            }
            if turn(left.position - apex, exit.left - apex) <= 0.0 {
                if turn(right.position - apex, exit.left - apex) < 0.0 {
                    return Some(right);
                }
                left = Corner { position: exit.left, place };
            }
        }
        if turn(left.position - apex, self.to - apex) > 0.0 {
            return Some(left);
        }
        (turn(right.position - apex, self.to - apex) < 0.0).then_some(right)
    }

    /// Leads the corridor round the other side of each corner that has open ground all around, as a tile's corner has.
    /// Returns whether there was one.
    fn pass_open_corners(&mut self, graph: &NavGraph) -> bool {
        let mut corridor = std::mem::take(&mut self.spare);
        corridor.clear();
        let mut copied = 0;
        for corner in &self.corners {
            let is_left = plan::coincide(self.exit(graph, corner.place).left, corner.position);
            let touches = |place: &usize| plan::coincide(end_of(self.exit(graph, *place), is_left), corner.position);
            let first = (0..corner.place).rev().take_while(touches).last().unwrap_or(corner.place);
            let end = corner.place + (corner.place..self.exits.len()).take_while(touches).count();
            let nodes = [self.node(graph, first), self.node(graph, end)];
            if first < copied {
                continue;
            }
            if let Some(way) = Fan::around(graph, corner.position, !is_left, nodes) {
                extend_corridor(graph, &mut corridor, &self.exits[copied..first]);
                extend_corridor(graph, &mut corridor, &way.exits[..way.count]);
                copied = end;
            }
        }
        if copied > 0 {
            extend_corridor(graph, &mut corridor, &self.exits[copied..]);
            std::mem::swap(&mut corridor, &mut self.exits);
        }
        self.spare = corridor;
        copied > 0
    }
}

fn end_of(exit: &Exit, is_left: bool) -> Vec3 {
    if is_left { exit.left } else { exit.right }
}

/// Adds exits, leaving out each step into a polygon and straight back.
fn extend_corridor(graph: &NavGraph, corridor: &mut Vec<u32>, exits: &[u32]) {
    for &exit in exits {
        if corridor.last() == Some(&graph.exits[exit as usize].twin) {
            corridor.pop();
        } else {
            corridor.push(exit);
        }
    }
}

/// The exits that lead round a vertex.
struct Fan {
    exits: [u32; 32],
    count: usize,
}

impl Fan {
    /// From one node to another, with the vertex on one hand. There is none if a wall or another cost is in the way.
    fn around(graph: &NavGraph, vertex: Vec3, is_left: bool, [mut node, last]: [u32; 2]) -> Option<Self> {
        let cost = graph.nodes[node as usize].cost;
        let mut fan = Self { exits: [0; 32], count: 0 };
        while node != last {
            let mut exits = graph.nodes[node as usize].exits.clone();
            let exit = exits.find(|&exit| plan::coincide(end_of(&graph.exits[exit as usize], is_left), vertex))?;
            node = graph.exits[exit as usize].to;
            if graph.nodes[node as usize].cost != cost {
                return None;
            }
            *fan.exits.get_mut(fan.count)? = exit;
            fan.count += 1;
        }
        Some(fan)
    }
}
