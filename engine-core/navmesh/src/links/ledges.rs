//! Finds the jumps and drops from the open edges of one tile.
//!
//! From places along each edge it looks straight out for ground. A link is kept if the agent can make it, walking is
//! much longer, no link nearby serves for it, and nothing is in the way.

use glam::Vec3;

use super::clearance::Obstacles;
use super::jumps::{JUMP_COST, Rules};
use super::spacing::is_served;
use crate::build::Builder;
use crate::graph::link::{Link, Spot, Travel};
use crate::graph::{NavGraph, plan};
use crate::mesh::PolygonId;
use crate::query::search::AStar;
use crate::tile::Across;

/// A stretch of a polygon's edge with no polygon beyond it. It may be at a wall or at a drop.
struct OpenEdge {
    polygon: PolygonId,
    ends: [Vec3; 2],
}

/// The stretch of a look outwards that is over one polygon.
struct Landing {
    node: u32,
    nearest: f32,
    farthest: f32,
}

struct Finder<'a> {
    graph: &'a NavGraph,
    rules: &'a Rules,
    obstacles: Obstacles<'a>,
    search: &'a mut AStar,
    links: Vec<Link>,
}

/// `graph` is that of the builder's mesh, with no links.
pub fn find(tile: u32, graph: &NavGraph, builder: &Builder, rules: &Rules, search: &mut AStar) -> Vec<Link> {
    let agent = rules.settings.agent;
    let around =
        Vec3::splat(rules.max_span() + agent.radius).with_y(rules.max_rise() + rules.jumps.height + agent.height);
    let bounds = graph.mesh().tile(tile);
    let obstacles = Obstacles::between(builder, bounds.min - around, bounds.max + around);
    let mut finder = Finder { graph, rules, obstacles, search, links: Vec::new() };
    let mut edges = open_edges(graph, tile);
    // The longest come first, so that the links that stay leave a ledge squarely, and not from its corners.
    let length = |edge: &OpenEdge| plan::distance_squared(edge.ends[0], edge.ends[1]);
    edges.sort_by(|a, b| length(b).total_cmp(&length(a)));
    for edge in &edges {
        finder.try_edge(edge);
    }
    finder.links
}

fn open_edges(graph: &NavGraph, index: u32) -> Vec<OpenEdge> {
    let tile = graph.mesh().tile(index);
    let mut edges = Vec::new();
    for (polygon, number) in tile.polygons.iter().zip(0..) {
        let id = PolygonId { tile: index, polygon: number };
        for (edge, across) in polygon.across().iter().enumerate() {
            if matches!(across, Across::Polygon(_)) {
                continue;
            }
            for stretch in graph.stretches(id, edge) {
                if stretch.neighbour.is_none() {
                    edges.push(OpenEdge { polygon: id, ends: stretch.ends });
                }
            }
        }
    }
    edges
}

impl Finder<'_> {
    fn try_edge(&mut self, edge: &OpenEdge) {
        let [start, end] = edge.ends;
        let Some(outward) = (end - start).cross(Vec3::Y).try_normalize() else { return };
        let node = self.graph.node_of(edge.polygon);
        let nearby = self.nodes_facing(node, edge.ends, outward);
        if nearby.is_empty() {
            return;
        }
        // The places go outwards from the middle, so that a lone link is centred.
        let length = plan::distance_squared(start, end).sqrt();
        let to_each_side = (length / 2.0 / self.rules.stride() - 0.25) as i32;
        let mut landings = Vec::new();
        for place in std::iter::once(0).chain((1..=to_each_side).flat_map(|place| [place, -place])) {
            let point = start.lerp(end, 0.5 + place as f32 * self.rules.stride() / length);
            landings.clear();
            landings.extend(nearby.iter().filter_map(|&node| self.landing(node, point, outward)));
            landings.sort_by(|a, b| a.nearest.total_cmp(&b.nearest));
            self.try_place(self.spot(node, point), outward, &landings);
        }
    }

    fn nodes_facing(&self, own: u32, [start, end]: [Vec3; 2], outward: Vec3) -> Vec<u32> {
        let [near, far] = [self.rules.min_span(), self.rules.max_span()].map(|span| outward * span);
        let [low, high] = self.graph.bounds[own as usize];
        let min = (start.min(end) + near.min(far)).with_y(low.y - self.rules.max_rise());
        let max = (start.max(end) + near.max(far)).with_y(high.y + self.rules.max_rise());
        let mut nodes = Vec::new();
        self.graph.visit_nodes_in(min, max, |node| {
            if node != own {
                nodes.push(node);
            }
        });
        nodes
    }

    fn landing(&self, node: u32, from: Vec3, outward: Vec3) -> Option<Landing> {
        let (tile, polygon) = self.graph.polygon_of(node);
        let mut landing = Landing { node, nearest: self.rules.min_span(), farthest: self.rules.max_span() };
        for edge in 0..polygon.vertices().len() {
            let [start, end] = tile.edge(polygon, edge);
            let depth = plan::turn(end - start, from - start);
            let gain = plan::turn(end - start, outward);
            if gain > 0.0 {
                landing.nearest = landing.nearest.max(-depth / gain);
            } else if gain < 0.0 {
                landing.farthest = landing.farthest.min(-depth / gain);
            } else if depth < 0.0 {
                return None;
            }
        }
        (landing.nearest <= landing.farthest).then_some(landing)
    }

    fn spot(&self, node: u32, point: Vec3) -> Spot {
        Spot { position: point.with_y(self.graph.height_at(node, point)), polygon: self.graph.nodes[node as usize].id }
    }

    /// One place can have several links, such as one into a pit and one across it.
    fn try_place(&mut self, from: Spot, outward: Vec3, landings: &[Landing]) {
        let mut reached = Vec::new();
        let mut settled: Vec<&Landing> = Vec::new();
        for landing in landings {
            if settled.iter().any(|earlier| self.runs_into(earlier, landing)) {
                settled.push(landing);
                continue;
            }
            let mut span = landing.nearest;
            while span <= landing.farthest {
                let to = self.spot(landing.node, from.position + outward * span);
                match self.try_link(from, to, span, &reached) {
                    Outcome::Reached => {
                        reached.push(to);
                        settled.push(landing);
                    }
                    Outcome::Pointless => settled.push(landing),
                    Outcome::OutOfReach => {}
                    Outcome::TryFarther => {
                        span += self.rules.stride();
                        continue;
                    }
                }
                break;
            }
        }
    }

    /// Whether the ground of one landing goes on into the next.
    fn runs_into(&self, earlier: &Landing, later: &Landing) -> bool {
        let mut exits = self.graph.nodes[earlier.node as usize].exits.clone();
        exits.any(|exit| self.graph.exits[exit as usize].to == later.node)
    }

    fn try_link(&mut self, from: Spot, to: Spot, span: f32, reached: &[Spot]) -> Outcome {
        let Some(link) = self.link_between(from, to, span) else { return Outcome::OutOfReach };
        if self.obstacles.is_known_to_block(from.position, to.position) {
            return Outcome::Pointless;
        }
        let mut is_short_walk = |start: &Spot| {
            let limit = self.rules.needless_within(start.position.distance(to.position));
            self.search.is_within(self.graph, *start, to, limit)
        };
        if reached.iter().any(&mut is_short_walk) || is_short_walk(&from) {
            return Outcome::Pointless;
        }
        if is_served(&link, &self.links, self.graph, self.rules, self.search) {
            return Outcome::Reached;
        }
        if !self.obstacles.is_clear_across(from.position, to.position)
            || !self.has_headroom(from.position, to.position, span)
        {
            return Outcome::Pointless;
        }
        if !self.obstacles.is_clear_upright(from.position, to.position) {
            return if to.position.y < from.position.y { Outcome::TryFarther } else { Outcome::Pointless };
        }
        self.links.push(link);
        Outcome::Reached
    }

    fn has_headroom(&mut self, a: Vec3, b: Vec3, span: f32) -> bool {
        let (high, low) = if a.y >= b.y { (a, b) } else { (b, a) };
        self.rules.apex(span, high.y - low.y).is_none_or(|apex| self.obstacles.has_headroom(high, low, apex))
    }

    /// The link that the agent's figures allow. One that goes both ways starts at its higher end.
    fn link_between(&self, a: Spot, b: Spot, span: f32) -> Option<Link> {
        let (high, low) = if a.position.y >= b.position.y { (a, b) } else { (b, a) };
        let rise = high.position.y - low.position.y;
        let goes_up = self.rules.allows(span, rise);
        if self.rules.allows(span, -rise) {
            let travel = if rise > self.rules.settings.max_step() { Travel::Drop } else { Travel::Jump };
            return Some(Link { from: high, to: low, two_way: goes_up, cost: JUMP_COST, travel, owner: None });
        }
        let up = Link { from: low, to: high, two_way: false, cost: JUMP_COST, travel: Travel::Jump, owner: None };
        goes_up.then_some(up)
    }
}

enum Outcome {
    /// There is a link now, or one nearby.
    Reached,
    /// Walking is as good, or something is in the way. The same goes for the ground behind.
    Pointless,
    /// It is too high, too low or too far for the agent.
    OutOfReach,
    /// Something juts out under the ledge.
    TryFarther,
}
