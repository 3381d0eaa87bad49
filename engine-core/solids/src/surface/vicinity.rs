//! The solids around one brush, and where they put a vertex.

use std::ops::Range;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::tree::Tree;
use super::types::Brush;
use crate::bounds::Bounds;
use crate::plane::Plane;
use crate::precision::{GAP, TOLERANCE, tidy_point};
use crate::solid::Solid;

/// Planes this near a vertex pass through it. Faces that are in contact see it up to a `GAP` apart.
const VERTEX_RADIUS: f64 = 5.0 * GAP;

/// Planes that cross at a very shallow angle can meet far from a point that is near them all.
const MAX_SHIFT: f64 = 0.1;

/// The index of the own brush among the bodies.
pub const OWN: usize = 0;

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// The brush whose surface is wanted.
    Own,
    Neighbour {
        outranks: bool,
        cutters: &'a [usize],
        is_sorted: bool,
    },
    /// `turn` is its place among the cutters of the own brush, if it is one.
    Cutter {
        index: usize,
        turn: Option<usize>,
    },
}

pub struct Body<'a> {
    pub role: Role<'a>,
    pub bounds: Bounds,
    planes: Range<usize>,
}

pub struct Vicinity<'a> {
    pub bodies: Vec<Body<'a>>,
    pub tree: Tree,
    planes: Vec<Plane>,
}

impl Role<'_> {
    pub fn is_carved_by(self, other: Self) -> bool {
        match (self, other) {
            (Self::Own, Role::Cutter { turn, .. }) => turn.is_some(),
            (Self::Neighbour { cutters, is_sorted: true, .. }, Role::Cutter { index, .. }) => {
                cutters.binary_search(&index).is_ok()
            }
            (Self::Neighbour { cutters, .. }, Role::Cutter { index, .. }) => cutters.contains(&index),
            _ => false,
        }
    }
}

impl<'a> Vicinity<'a> {
    pub fn new<T>(brush: &Brush<'a, T>, neighbours: &[Brush<'a, T>], cutters: &[&Solid<T>]) -> Self {
        let mut bodies = Vec::with_capacity(1 + neighbours.len());
        let mut planes = Vec::with_capacity(8 * bodies.capacity());
        let mut add = |solid: &Solid<T>, role| {
            if solid.bounds().touches(&brush.solid.bounds()) {
                let start = planes.len();
                planes.extend(solid.planes());
                bodies.push(Body { role, bounds: solid.bounds(), planes: start..planes.len() });
            }
        };
        add(brush.solid, Role::Own);
        for other in neighbours.iter().filter(|other| brush.hides && other.hides) {
            let outranks = other.rank > brush.rank;
            add(
                other.solid,
                Role::Neighbour { outranks, cutters: other.cutters, is_sorted: other.cutters.is_sorted() },
            );
        }
        let turns: FxHashMap<_, _> = brush.cutters.iter().zip(0..).collect();
        for (index, cutter) in cutters.iter().enumerate() {
            add(cutter, Role::Cutter { index, turn: turns.get(&index).copied() });
        }
        Self::of_bodies(bodies, planes)
    }

    /// Apart from `new`, so that it is compiled with this crate's optimisation.
    fn of_bodies(bodies: Vec<Body<'a>>, planes: Vec<Plane>) -> Self {
        Self { tree: Tree::new(bodies.iter().map(|body| body.bounds)), bodies, planes }
    }

    /// The turn and the index of each cutter of the own brush, in order.
    pub fn own_cutters(&self) -> Vec<(usize, usize)> {
        let in_turn = |body: &Body| match body.role {
            Role::Cutter { index, turn } => Some((turn?, index)),
            _ => None,
        };
        let mut cutters: Vec<_> = self.bodies.iter().filter_map(in_turn).collect();
        cutters.sort_unstable();
        cutters
    }

    pub fn planes_of(&self, body: usize) -> &[Plane] {
        &self.planes[self.bodies[body].planes.clone()]
    }

    /// Whether the point is in the body, or within `radius` of it.
    pub fn holds(&self, body: usize, point: DVec3, radius: f64) -> bool {
        self.bodies[body].bounds.overlaps(&surroundings(point))
            && self.planes_of(body).iter().all(|plane| plane.height(point) <= radius)
    }

    /// Replaces `found` with the bodies at a point. A cutter counts only where it carves one of the others, because
    /// only there do all brushes know of it.
    pub fn bodies_at(&self, point: DVec3, found: &mut Vec<usize>) {
        let near = surroundings(point);
        self.tree.find(|bounds| bounds.overlaps(&near), found);
        found.retain(|body| self.holds(*body, point, VERTEX_RADIUS));
        for at in (0..found.len()).rev() {
            let role = self.bodies[found[at]].role;
            let carves = |other: &usize| self.bodies[*other].role.is_carved_by(role);
            if matches!(role, Role::Cutter { .. }) && !found.iter().any(carves) {
                found.swap_remove(at);
            }
        }
    }
}

/// A body whose box is outside this is not at the point, however sharp its tip.
fn surroundings(point: DVec3) -> Bounds {
    Bounds { min: point, max: point }.grown(2.0 * VERTEX_RADIUS)
}

/// Turns a point that one face has worked out into the vertex that every face works out there.
#[derive(Default)]
pub struct Welder {
    known: FxHashMap<[u64; 3], DVec3>,
    bodies: Vec<usize>,
    planes: Vec<Plane>,
}

impl Welder {
    pub fn vertex(&mut self, vicinity: &Vicinity, point: DVec3) -> DVec3 {
        let key = point.to_array().map(f64::to_bits);
        if let Some(vertex) = self.known.get(&key) {
            return *vertex;
        }
        let mut vertex = point;
        // Other planes may be near the place that it moves to.
        for _ in 0..4 {
            let before = vertex;
            vertex = self.meeting_near(vicinity, vertex);
            if vertex.abs_diff_eq(before, GAP / 1000.0) {
                break;
            }
        }
        self.known.insert(key, vertex);
        vertex
    }

    fn meeting_near(&mut self, vicinity: &Vicinity, point: DVec3) -> DVec3 {
        vicinity.bodies_at(point, &mut self.bodies);
        if self.bodies.len() == 1 {
            return tidy_point(point);
        }
        self.planes.clear();
        for body in &self.bodies {
            // The many faces of a small round solid are all near each other's corners.
            let planes = vicinity.planes_of(*body);
            let detail = 4.0 * vicinity.bodies[*body].bounds.size().min_element() / planes.len().pow(2) as f64;
            self.planes.extend(
                planes.iter().filter(|plane| plane.height(point) >= -detail.clamp(2.0 * TOLERANCE, VERTEX_RADIUS)),
            );
        }
        let is_near = |meeting: &DVec3| meeting.distance(point) < MAX_SHIFT;
        tidy_point(meeting_of(&self.planes).filter(is_near).unwrap_or(point))
    }
}

/// Where the three planes meet that cross most squarely. It depends on which planes there are, and not on their order.
fn meeting_of(planes: &[Plane]) -> Option<DVec3> {
    let a = best(planes, |normal| normal.abs().max_element())?;
    let b = best(planes, |normal| normal.cross(a.normal).length_squared())?;
    let edge = a.normal.cross(b.normal);
    let c = best(planes, |normal| normal.dot(edge).abs())?;
    let sum = b.normal.cross(c.normal) * a.distance + c.normal.cross(a.normal) * b.distance + edge * c.distance;
    let volume = c.normal.dot(edge);
    (volume.abs() > 1e-9).then(|| sum / volume)
}

fn best(planes: &[Plane], score: impl Fn(DVec3) -> f64) -> Option<&Plane> {
    let bits = |plane: &Plane| (plane.distance.to_bits(), plane.normal.to_array().map(f64::to_bits));
    let mut best = planes.first()?;
    let mut best_score = score(best.normal);
    for plane in &planes[1..] {
        let score = score(plane.normal);
        if score > best_score || (score == best_score && bits(plane) > bits(best)) {
            best = plane;
            best_score = score;
        }
    }
    Some(best)
}
