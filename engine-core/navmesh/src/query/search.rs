//! A* over portals and links. Walked lengths are as seen from above.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::frontier::{Frontier, Move, Visit};
use super::funnel::{Funnel, Funnels};
use crate::graph::link::Spot;
use crate::graph::{Exit, NavGraph, plan};

/// What one search is after.
struct Aim<'a> {
    graph: &'a NavGraph,
    goal: Vec2,
    goal_node: u32,
    /// The node that the goal's dead end leads off, or else the goal's own.
    turning: u32,
    /// If not, every metre costs 1.
    heeds_costs: bool,
    least_rate: f32,
    max_cost: f32,
}

impl<'a> Aim<'a> {
    fn at(graph: &'a NavGraph, goal: Spot) -> Self {
        let goal_node = graph.node_of(goal.polygon);
        let goal = goal.position.xz();
        Self {
            graph,
            goal,
            goal_node,
            turning: goal_node,
            heeds_costs: true,
            least_rate: graph.least_cost,
            max_cost: f32::MAX,
        }
    }

    fn rate(&self, node: u32) -> f32 {
        if self.heeds_costs { self.graph.nodes[node as usize].cost } else { 1.0 }
    }

    fn least_cost_from(&self, point: Vec2) -> f32 {
        self.least_rate * point.distance(self.goal)
    }

    /// Gates are numbered with the exits first, then the departures, and then the goal.
    fn goal_gate(&self) -> u32 {
        (self.graph.exits.len() + self.graph.departures.len()) as u32
    }
}

/// The working memory of a search.
#[derive(Debug, Clone, Default)]
pub struct AStar {
    frontier: Frontier,
    funnels: Funnels,
}

impl AStar {
    /// Fills `route` with the cheapest moves, each with the apex of its funnel. Returns whether there is a way.
    pub fn route(&mut self, graph: &NavGraph, from: Spot, to: Spot, route: &mut Vec<(Move, Vec2)>) -> bool {
        let Some(mut visit) = self.run(Aim::at(graph, to), from) else { return false };
        route.clear();
        while visit.by != Move::Start {
            route.push((visit.by, self.funnels.apex(visit.funnel)));
            visit = self.frontier.visits[visit.previous as usize];
        }
        route.reverse();
        true
    }

    /// Whether there is a way of at most this length. Only the polygons within that of both spots play a part.
    pub fn is_within(&mut self, graph: &NavGraph, from: Spot, to: Spot, max_length: f32) -> bool {
        let aim = Aim { heeds_costs: false, least_rate: 1.0, max_cost: max_length, ..Aim::at(graph, to) };
        aim.least_cost_from(from.position.xz()) <= max_length
            && graph.island(from.polygon) == graph.island(to.polygon)
            && (from.polygon == to.polygon || self.run(aim, from).is_some())
    }

    /// How many ways into a polygon the last search kept.
    pub fn visits(&self) -> usize {
        self.frontier.visits.len()
    }

    pub fn clear(&mut self) {
        self.frontier.visits.clear();
    }

    fn run(&mut self, mut aim: Aim, from: Spot) -> Option<Visit> {
        self.frontier.begin(aim.goal_gate() as usize + 1);
        self.funnels.clear();
        aim.turning = self.mark_way_into_dead_end(&aim);
        let (node, funnel) =
            (aim.graph.node_of(from.polygon), self.funnels.begin(clear_of_edges(aim.graph, from), 0.0));
        self.frontier.visits.push(Visit { by: Move::Start, node, funnel, previous: 0, gate: 0, estimate: 0.0 });
        let mut index = 0;
        loop {
            let visit = self.frontier.visits[index as usize];
            if visit.by == Move::Finish {
                return Some(visit);
            }
            self.expand(&aim, index, visit);
            index = self.frontier.take()?;
        }
    }

    /// The only dead ends worth entering are those that hold the goal. Returns the node that they lead off.
    fn mark_way_into_dead_end(&mut self, aim: &Aim) -> u32 {
        let mut node = aim.goal_node;
        while let Some(way_out) = aim.graph.nodes[node as usize].way_out {
            let exit = &aim.graph.exits[way_out as usize];
            self.frontier.mark(exit.twin);
            node = exit.to;
        }
        node
    }

    fn expand(&mut self, aim: &Aim, previous: u32, visit: Visit) {
        let Visit { node, funnel, by, .. } = visit;
        let graph = aim.graph;
        let rate = aim.rate(node);
        if node == aim.goal_node {
            let estimate = self.funnels.cost_to(funnel, aim.goal, rate);
            let finish = Visit { by: Move::Finish, previous, gate: aim.goal_gate(), estimate, ..visit };
            self.offer(aim, finish, Vec2::splat(estimate));
        }
        for index in graph.nodes[node as usize].exits.clone() {
            let exit = &graph.exits[index as usize];
            let is_pointless = exit.is_into_dead_end && !self.frontier.is_marked(index);
            if !is_pointless && by != Move::Exit(exit.twin) {
                self.try_exit(aim, index, Visit { previous, ..visit }, rate);
            }
        }
        for index in graph.nodes[node as usize].departures.clone() {
            self.try_departure(aim, previous, index, funnel, rate);
        }
    }

    /// Goes through an exit, and on along any passage beyond it.
    #[inline]
    fn try_exit(&mut self, aim: &Aim, mut index: u32, mut visit: Visit, rate: f32) {
        loop {
            let exit = &aim.graph.exits[index as usize];
            let funnel = self.funnels.through(visit.funnel, exit, rate);
            visit = Visit { by: Move::Exit(index), node: exit.to, funnel, gate: index, ..visit };
            if exit.onward.is_none() && aim.rate(exit.to) != rate {
                return self.change_ground(aim, exit, visit, rate);
            }
            let mut ends = self.funnels.costs_of_ends(funnel);
            // On even ground the direction makes no odds, so a portal's two exits share a gate.
            if exit.twin < index {
                visit.gate = exit.twin;
                ends = Vec2::new(ends.y, ends.x);
            }
            let Some(onward) = exit.onward.filter(|_| exit.to != aim.turning) else {
                visit.estimate = self.estimate(aim, exit, funnel, rate);
                return self.offer(aim, visit, ends);
            };
            let Some(passed) = self.frontier.pass(visit, ends) else { return };
            visit.previous = passed;
            index = onward;
        }
    }

    #[inline]
    fn estimate(&self, aim: &Aim, exit: &Exit, funnel: Funnel, rate: f32) -> f32 {
        if rate == aim.least_rate {
            return self.funnels.estimate(funnel, exit, aim.goal, rate);
        }
        let point = self.funnels.crossing(funnel, exit, aim.goal, rate, aim.least_rate).quick_point();
        self.funnels.cost_to(funnel, point, rate) + aim.least_cost_from(point)
    }

    /// A funnel has one rate, so ground of another needs a new one. Its best start depends on the way on, so it tries
    /// several: for a brief crossing, for a long one, the nearest point, and the portal's ends.
    fn change_ground(&mut self, aim: &Aim, exit: &Exit, visit: Visit, rate: f32) {
        let next_rate = aim.rate(exit.to);
        let left = exit.left.xz();
        let right = exit.right.xz();
        let crossing = |rate_beyond| self.funnels.crossing(visit.funnel, exit, aim.goal, rate, rate_beyond);
        let brief = crossing(rate).quick_point();
        let nearest = crossing(0.0).quick_point();
        let long = crossing(next_rate).best_point(6);
        for point in [brief, long, nearest, left, right] {
            let cost = self.funnels.cost_to(visit.funnel, point, rate);
            let funnel = self.funnels.begin(point, cost);
            let ends = cost + next_rate * Vec2::new(point.distance(left), point.distance(right));
            self.offer(aim, Visit { funnel, estimate: cost + aim.least_cost_from(point), ..visit }, ends);
        }
    }

    fn try_departure(&mut self, aim: &Aim, previous: u32, index: u32, funnel: Funnel, rate: f32) {
        let gate = aim.graph.exits.len() as u32 + index;
        if self.frontier.is_passed(gate) {
            return;
        }
        let departure = &aim.graph.departures[index as usize];
        let cost = self.funnels.cost_to(funnel, departure.from.position.xz(), rate) + departure.cost;
        let node = aim.graph.node_of(departure.to.polygon);
        let arrival = departure.to.position.xz();
        let funnel = self.funnels.begin(arrival, cost);
        let estimate = cost + aim.least_cost_from(arrival);
        self.offer(
            aim,
            Visit { by: Move::Departure(index), node, funnel, previous, gate, estimate },
            Vec2::splat(cost),
        );
    }

    #[inline]
    fn offer(&mut self, aim: &Aim, visit: Visit, ends: Vec2) {
        if visit.estimate <= aim.max_cost {
            self.frontier.offer(visit, ends);
        }
    }
}

/// A spot moved a hair towards the middle of its polygon. From a point on a portal, its left and right hang on rounding.
fn clear_of_edges(graph: &NavGraph, spot: Spot) -> Vec2 {
    let (tile, polygon) = graph.polygon_of(graph.node_of(spot.polygon));
    let inward: Vec3 = tile.corners(polygon).map(|corner| corner - spot.position).sum();
    spot.position.xz() + inward.xz().normalize_or_zero() * (4.0 * plan::tolerance(spot.position))
}
