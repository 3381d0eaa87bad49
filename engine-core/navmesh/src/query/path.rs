//! The cheapest way from one point to another.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::crossing::Crossing;
use super::frontier::Move;
use super::heights::Profile;
use super::leg::Leg;
use super::reachable::Flood;
use super::search::AStar;
use crate::graph::link::{Spot, Travel};
use crate::graph::{Exit, NavGraph, plan};

/// How often the points where the ground's cost changes are moved. Each one's best place depends on the others.
const BENDING_ROUNDS: usize = 4;

/// A way over a mesh.
#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    /// At least two: the start, each turn, each change of slope, both ends of each link, and the end.
    pub points: Vec<Waypoint>,
}

/// A point of a path.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waypoint {
    /// Where it is, on the ground.
    pub position: Vec3,
    /// How it is reached from the point before. The first point has [`Travel::Walk`].
    pub travel: Travel,
    /// The link that it is reached by, as an index into [`NavGraph::links`].
    pub link: Option<usize>,
}

impl Path {
    /// Where its points are.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.points.iter().map(|point| point.position)
    }

    /// Its length in metres, up and down slopes.
    pub fn length(&self) -> f32 {
        self.positions().zip(self.positions().skip(1)).map(|(from, to)| from.distance(to)).sum()
    }

    /// Its length as a map shows it.
    pub fn length_from_above(&self) -> f32 {
        self.positions().zip(self.positions().skip(1)).map(|(from, to)| plan::distance_squared(from, to).sqrt()).sum()
    }
}

/// The working memory of path queries. Keep one, and a query allocates only its result. It serves any graph.
#[derive(Debug, Clone, Default)]
pub struct Search {
    /// Leaves out the points where only the slope changes. It is quicker, and suits an agent that falls to the ground.
    pub corners_only: bool,
    flood: Flood,
    a_star: AStar,
    route: Vec<(Move, Vec2)>,
    /// The move that ends each leg of the path.
    endings: Vec<Move>,
    /// There may be more than the path has, from an earlier one.
    legs: Vec<Leg>,
    profile: Profile,
    points: Vec<Waypoint>,
}

impl NavGraph {
    /// The cheapest way between the [nearest](Self::nearest) spots to two points.
    ///
    /// There is none if either is out of reach of the mesh, or if nothing leads from one to the other.
    pub fn path(&self, from: Vec3, to: Vec3, search: &mut Search) -> Option<Path> {
        self.path_between(self.nearest(from)?, self.nearest(to)?, search)
    }

    /// The cheapest way between two spots of this graph.
    pub fn path_between(&self, from: Spot, to: Spot, search: &mut Search) -> Option<Path> {
        search.a_star.clear();
        let start = self.island(from.polygon);
        let goal = self.island(to.polygon);
        if start != goal && !search.flood.run(self, start, Some(goal)) {
            return None;
        }
        if !search.a_star.route(self, from, to, &mut search.route) {
            return None;
        }
        search.split_into_legs(self, from, to);
        search.pull_legs(self);
        Some(search.lay_on_ground(self))
    }
}

impl Search {
    /// How many ways into a polygon the last query kept. It is zero if there was no way.
    pub fn visits(&self) -> usize {
        self.a_star.visits()
    }

    /// A leg ends at a link, and where the ground's cost changes.
    fn split_into_legs(&mut self, graph: &NavGraph, from: Spot, to: Spot) {
        self.endings.clear();
        begin_leg(&mut self.legs, 0, graph.node_of(from.polygon), from.position);
        for &(by, apex) in &self.route {
            let leg = &mut self.legs[self.endings.len()];
            let (next_node, next_start) = match by {
                Move::Exit(exit) => {
                    let next = graph.exits[exit as usize].to;
                    if graph.nodes[next as usize].cost == graph.nodes[leg.first_node as usize].cost {
                        leg.exits.push(exit);
                        continue;
                    }
                    leg.to = on_ground(graph, next, apex);
                    (next, leg.to)
                }
                Move::Departure(departure) => {
                    let departure = &graph.departures[departure as usize];
                    leg.to = departure.from.position;
                    (graph.node_of(departure.to.polygon), departure.to.position)
                }
                Move::Start | Move::Finish => {
                    leg.to = to.position;
                    break;
                }
            };
            self.endings.push(by);
            begin_leg(&mut self.legs, self.endings.len(), next_node, next_start);
        }
        self.endings.push(Move::Finish);
    }

    fn pull_legs(&mut self, graph: &NavGraph) {
        for leg in &mut self.legs[..self.endings.len()] {
            leg.pull(graph);
        }
        for _ in 0..BENDING_ROUNDS {
            for (index, ending) in self.endings.iter().enumerate() {
                if let (Move::Exit(exit), [before, after, ..]) = (*ending, &mut self.legs[index..]) {
                    bend(graph, before, &graph.exits[exit as usize], after);
                }
            }
        }
    }

    fn lay_on_ground(&mut self, graph: &NavGraph) -> Path {
        let walked = |position| Waypoint { position, travel: Travel::Walk, link: None };
        let points = &mut self.points;
        points.clear();
        points.push(walked(self.legs[0].from));
        for (leg, ending) in self.legs.iter().zip(&self.endings) {
            self.profile.follow(graph, leg, self.corners_only, |position| {
                if points.last().is_none_or(|last| last.position != position) {
                    points.push(walked(position));
                }
            });
            if let Move::Departure(departure) = *ending {
                let departure = &graph.departures[departure as usize];
                let position = departure.to.position;
                let link = Some(departure.link);
                points.push(Waypoint { position, travel: departure.travel, link });
            }
        }
        if let [only] = points[..] {
            points.push(only);
        }
        Path { points: points.clone() }
    }
}

fn on_ground(graph: &NavGraph, node: u32, point: Vec2) -> Vec3 {
    let point = Vec3::new(point.x, 0.0, point.y);
    point.with_y(graph.height_at(node, point))
}

fn begin_leg(legs: &mut Vec<Leg>, index: usize, node: u32, from: Vec3) {
    if index == legs.len() {
        legs.push(Leg::default());
    }
    legs[index].begin(node, from);
}

/// Slides the point where two legs meet along their portal, to where they cost least. So a path bends as light does.
fn bend(graph: &NavGraph, before: &mut Leg, exit: &Exit, after: &mut Leg) {
    let from = before.corners.last().map_or(before.from, |corner| corner.position).xz();
    let to = after.corners.first().map_or(after.to, |corner| corner.position).xz();
    let [rate, rate_beyond] = [&before, &after].map(|leg| graph.nodes[leg.first_node as usize].cost);
    let point = Crossing { portal: [exit.left.xz(), exit.right.xz()], from, to, rate, rate_beyond }.best_point(14);
    before.to = on_ground(graph, exit.to, point);
    after.from = before.to;
    before.pull(graph);
    after.pull(graph);
}
