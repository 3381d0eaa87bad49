//! Finds the outline of what shows of a face.

use glam::DVec3;

use super::cover::Cover;
use super::line::{Line, Passage};
use super::section::Section;
use super::triangulate::triangulate;
use super::types::{Facet, Source};
use super::vicinity::{OWN, Role, Vicinity, Welder};
use crate::bounds::Bounds;
use crate::plane::Plane;
use crate::precision::{GAP, NOISE};
use crate::solid::around;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Works on the faces of one brush in turn, and keeps its lists between them.
pub struct Tracer<'a> {
    vicinity: &'a Vicinity<'a>,
    welder: Welder,
    section: Section,
    cover: Cover<'a>,
    /// The edges of the sections that are inside the face, each with its body.
    inner_edges: Vec<([DVec3; 2], usize)>,
    /// Has what shows on its left.
    outline: Vec<[DVec3; 2]>,
    /// The result of the last search for bodies.
    found: Vec<usize>,
    passages: Vec<Passage>,
    /// The distances along a line at which it has a vertex.
    stops: Vec<f64>,
    /// The passages that hold the stretch that is being traced.
    open: Vec<Passage>,
}

impl<'a> Tracer<'a> {
    pub fn new(vicinity: &'a Vicinity<'a>) -> Self {
        Self {
            vicinity,
            welder: Welder::default(),
            section: Section::default(),
            cover: Cover::new(vicinity),
            inner_edges: Vec::new(),
            outline: Vec::new(),
            found: Vec::new(),
            passages: Vec::new(),
            stops: Vec::new(),
            open: Vec::new(),
        }
    }

    /// What shows of a face. `turn` is that of its cutter, if it is the wall of a cut.
    pub fn facet(&mut self, source: Source, turn: Option<usize>, plane: Plane, corners: &[DVec3]) -> Option<Facet> {
        self.cover.start(plane, turn);
        let wall;
        let mut corners = corners;
        if turn.is_some() {
            wall = self.within_own_brush(corners)?;
            corners = &wall;
        }
        self.find_contacts(corners)?;
        self.outline.clear();
        for edge in around(corners) {
            self.trace(edge, OWN);
        }
        while let Some((edge, body)) = self.inner_edges.pop() {
            if !around(corners).any(|side| runs_along(edge, side)) {
                self.trace(edge, body);
            }
        }
        let (positions, triangles) =
            triangulate(&self.outline, plane.normal, |point| self.cover.shows_at(point, corners));
        (!triangles.is_empty()).then_some(Facet { source, normal: plane.normal, positions, triangles })
    }

    fn within_own_brush(&mut self, corners: &[DVec3]) -> Option<Vec<DVec3>> {
        let contact = self.section.take(corners, &self.cover.plane, self.vicinity.planes_of(OWN))?;
        (contact.in_front && contact.behind).then(|| self.section.corners.iter().map(|corner| corner.point).collect())
    }

    /// `None` if one body hides the whole face.
    fn find_contacts(&mut self, corners: &[DVec3]) -> Option<()> {
        self.inner_edges.clear();
        let bounds = Bounds::of(corners.iter().copied()).grown(GAP);
        self.vicinity.tree.find(|other| other.overlaps(&bounds), &mut self.found);
        for body in self.found.iter().copied().filter(|body| *body != OWN) {
            let Some(contact) = self.section.take(corners, &self.cover.plane, self.vicinity.planes_of(body)) else {
                continue;
            };
            let role = self.vicinity.bodies[body].role;
            if matches!(role, Role::Neighbour { outranks: false, .. }) && !contact.in_front {
                continue;
            }
            self.cover.add(body, contact);
            let known = self.inner_edges.len();
            let inner = around(&self.section.corners).filter(|[from, _]| from.cut_by.is_some());
            self.inner_edges.extend(inner.map(|edge| (edge.map(|corner| corner.point), body)));
            if self.inner_edges.len() == known && self.cover.always_hides(body) {
                return None;
            }
        }
        Some(())
    }

    /// Adds to the outline the stretches of an edge that have something to see on just one side.
    /// It is an edge of the section of `body`, or of the face if that is the own brush.
    fn trace(&mut self, edge: [DVec3; 2], body: usize) {
        let Some(line) = Line::new(edge) else { return };
        if self.find_passages(&line).is_none() {
            return;
        }
        self.find_stops(&line);
        self.open.clear();
        self.passages.sort_unstable_by(|a, b| b.span[0].total_cmp(&a.span[0]));
        for at in 1..self.stops.len() {
            let stretch = [self.stops[at - 1], self.stops[at]];
            let middle = stretch[0].midpoint(stretch[1]);
            while let Some(passage) = self.passages.pop_if(|passage| passage.span[0] <= middle) {
                self.open.push(passage);
            }
            self.open.retain(|passage| passage.span[1] >= middle);
            let shows =
                |side: usize| self.cover.shows_among(self.open.iter().filter(|it| it.sides[side]).map(|it| it.body));
            let shows_left = shows(LEFT);
            let shows_right = body != OWN && shows(RIGHT);
            if shows_left != shows_right && self.matters(body) {
                let [from, to] = stretch.map(|distance| self.welder.vertex(self.vicinity, line.at(distance)));
                if from != to {
                    self.outline.push(if shows_left { [from, to] } else { [to, from] });
                }
            }
        }
    }

    /// Whether a body acts on the stretch that is being traced. The corners of a cutter that does not are no vertices.
    fn matters(&self, body: usize) -> bool {
        let role = self.vicinity.bodies[body].role;
        let mut present = self.open.iter().map(|passage| passage.body).chain([OWN]);
        !matches!(role, Role::Cutter { .. }) || present.any(|other| self.vicinity.bodies[other].role.is_carved_by(role))
    }

    /// `None` if one body hides both sides of the whole line.
    fn find_passages(&mut self, line: &Line) -> Option<()> {
        self.vicinity.tree.find(|bounds| line.nears(bounds), &mut self.found);
        self.passages.clear();
        for body in self.found.iter().copied().filter(|body| *body != OWN) {
            let bounds = &self.vicinity.bodies[body].bounds;
            let planes = self.vicinity.planes_of(body);
            let Some(passage) = line.passage(body, bounds, planes, &self.cover.plane, &self.cover.contacts[body])
            else {
                continue;
            };
            if passage.span == [0.0, line.length] && passage.sides == [true; 2] && self.cover.always_hides(body) {
                return None;
            }
            self.passages.push(passage);
        }
        Some(())
    }

    /// Every face along a line stops at the same places, also where it has no corner itself.
    fn find_stops(&mut self, line: &Line) {
        self.stops.clear();
        for passage in &self.passages {
            let is_cutter = matches!(self.vicinity.bodies[passage.body].role, Role::Cutter { .. });
            for stop in passage.span.into_iter().filter(|stop| *stop > NOISE && *stop < line.length - NOISE) {
                if !self.vicinity.holds(passage.body, line.at(stop), GAP) {
                    continue;
                }
                if is_cutter {
                    self.vicinity.bodies_at(line.at(stop), &mut self.found);
                }
                if !is_cutter || self.found.contains(&passage.body) {
                    self.stops.push(stop);
                }
            }
        }
        self.stops.push(0.0);
        self.stops.sort_unstable_by(f64::total_cmp);
        self.stops.dedup_by(|later, earlier| *later - *earlier <= NOISE);
        self.stops.push(line.length);
    }
}

/// Whether an edge is in contact with the line of a side.
fn runs_along(edge: [DVec3; 2], [from, to]: [DVec3; 2]) -> bool {
    let side = to - from;
    edge.iter().all(|end| (end - from).cross(side).length_squared() < GAP * GAP * side.length_squared())
}
