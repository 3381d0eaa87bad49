//! Finds the outline of what shows of a face.

use glam::DVec3;

use super::line::{Line, Passage};
use super::section::{Contact, Section};
use super::triangulate::triangulate;
use super::types::{Facet, Source};
use super::vicinity::{OWN, Role, Vicinity, Welder};
use crate::bounds::Bounds;
use crate::plane::Plane;
use crate::precision::GAP;
use crate::solid::around;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Works on the faces of one brush in turn, and keeps its lists between them.
pub struct Tracer<'a> {
    vicinity: &'a Vicinity<'a>,
    welder: Welder,
    section: Section,
    plane: Plane,
    /// If the face is the wall of a cut, that cutter's turn.
    turn: Option<usize>,
    /// How each body meets the face, and the bodies for which that is set.
    contacts: Vec<Contact>,
    touching: Vec<usize>,
    /// The edges of the sections that are inside the face, each with its body.
    inner_edges: Vec<([DVec3; 2], usize)>,
    /// Has what shows on its left.
    outline: Vec<[DVec3; 2]>,
    found: Vec<usize>,
    passages: Vec<Passage>,
    /// The distances along a line at which it has a vertex.
    stops: Vec<f64>,
    open: Vec<Passage>,
}

impl<'a> Tracer<'a> {
    pub fn new(vicinity: &'a Vicinity<'a>) -> Self {
        Self {
            vicinity,
            welder: Welder::default(),
            section: Section::default(),
            plane: vicinity.planes_of(OWN)[0],
            turn: None,
            contacts: vec![Contact::default(); vicinity.bodies.len()],
            touching: Vec::new(),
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
        self.plane = plane;
        self.turn = turn;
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
            self.trace(edge, body);
        }
        let (positions, triangles) = triangulate(&self.outline, plane.normal, |point| self.shows_at(point, corners));
        (!triangles.is_empty()).then_some(Facet { source, normal: plane.normal, positions, triangles })
    }

    fn within_own_brush(&mut self, corners: &[DVec3]) -> Option<Vec<DVec3>> {
        let contact = self.section.take(corners, &self.plane, self.vicinity.planes_of(OWN))?;
        (contact.in_front && contact.behind).then(|| self.section.corners.iter().map(|corner| corner.point).collect())
    }

    /// `None` if one body hides the whole face.
    fn find_contacts(&mut self, corners: &[DVec3]) -> Option<()> {
        for body in self.touching.drain(..) {
            self.contacts[body] = Contact::default();
        }
        self.inner_edges.clear();
        let bounds = Bounds::of(corners.iter().copied());
        self.vicinity.tree.find(|other| other.touches(&bounds), &mut self.found);
        for body in self.found.iter().copied().filter(|body| *body != OWN) {
            let Some(contact) = self.section.take(corners, &self.plane, self.vicinity.planes_of(body)) else {
                continue;
            };
            let role = self.vicinity.bodies[body].role;
            if matches!(role, Role::Neighbour { outranks: false, .. }) && !contact.in_front {
                continue;
            }
            self.contacts[body] = contact;
            self.touching.push(body);
            let known = self.inner_edges.len();
            let inner = around(&self.section.corners).filter(|[from, _]| from.starts_inner_edge);
            self.inner_edges.extend(inner.map(|edge| (edge.map(|corner| corner.point), body)));
            if self.inner_edges.len() == known && self.always_hides(body) {
                return None;
            }
        }
        Some(())
    }

    /// Whether a body hides its section whatever else is there.
    fn always_hides(&self, body: usize) -> bool {
        let is_carved = matches!(self.vicinity.bodies[body].role, Role::Neighbour { cutters: [_, ..], .. });
        !is_carved && !self.shows_among([body].into_iter())
    }

    /// Whether a point of the face shows, if it is in the sections of just these bodies.
    fn shows_among(&self, bodies: impl Iterator<Item = usize> + Clone) -> bool {
        let role_of = |body: usize| self.vicinity.bodies[body].role;
        let fills = |body: usize, side: fn(&Contact) -> bool| {
            let carves = |other: usize| side(&self.contacts[other]) && role_of(body).is_carved_by(role_of(other));
            side(&self.contacts[body]) && !bodies.clone().any(carves)
        };
        let hides = |body: usize| match role_of(body) {
            Role::Own | Role::Cutter { turn: None, .. } => false,
            Role::Neighbour { outranks, .. } => {
                fills(body, |contact| contact.in_front) || (outranks && fills(body, |contact| contact.behind))
            }
            Role::Cutter { turn, .. } => {
                let shows_its_own_wall = self.turn.is_some() && turn > self.turn && self.contacts[body].in_front;
                self.contacts[body].behind || shows_its_own_wall
            }
        };
        !bodies.clone().any(hides)
    }

    /// Whether a point on the plane shows, without the help of the outline.
    fn shows_at(&self, point: DVec3, corners: &[DVec3]) -> bool {
        let holds = |body: &usize| {
            let contact = &self.contacts[*body];
            let is_behind = |plane: &Plane| plane.height(point) <= 0.0 || contact.is_flat(&self.plane, plane);
            self.vicinity.planes_of(*body).iter().all(is_behind)
        };
        let point_bounds = Bounds::of([point]);
        let mut bodies = Vec::new();
        self.vicinity.tree.find(|bounds| bounds.touches(&point_bounds), &mut bodies);
        bodies.retain(holds);
        let is_on_face = around(corners).all(|[a, b]| (b - a).cross(point - a).dot(self.plane.normal) >= 0.0);
        is_on_face && self.shows_among(bodies.iter().copied())
    }

    /// Adds to the outline the stretches of an edge that have something to see on just one side.
    fn trace(&mut self, edge: [DVec3; 2], body: usize) -> Option<()> {
        let line = Line::new(edge)?;
        self.find_passages(&line)?;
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
            let shows = |side: usize| self.shows_among(self.open.iter().filter(|it| it.sides[side]).map(|it| it.body));
            let shows_left = shows(LEFT);
            if shows_left != (body != OWN && shows(RIGHT)) && self.matters(body) {
                let [from, to] = stretch.map(|distance| self.welder.vertex(self.vicinity, line.at(distance)));
                self.outline.push(if shows_left { [from, to] } else { [to, from] });
            }
        }
        Some(())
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
            let Some(passage) = line.passage(body, bounds, planes, &self.plane, &self.contacts[body]) else { continue };
            if passage.span == [0.0, line.length] && passage.sides == [true; 2] && self.always_hides(body) {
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
            let is_sure = !is_cutter && passage.span[0] < passage.span[1];
            for stop in passage.span.into_iter().filter(|stop| *stop > GAP && *stop < line.length - GAP) {
                if !is_sure {
                    self.vicinity.bodies_at(line.at(stop), &mut self.found);
                }
                if is_sure || self.found.contains(&passage.body) {
                    self.stops.push(stop);
                }
            }
        }
        self.stops.push(0.0);
        self.stops.sort_unstable_by(f64::total_cmp);
        self.stops.dedup_by(|later, earlier| *later - *earlier <= GAP / 2.0);
        self.stops.push(line.length);
    }
}
