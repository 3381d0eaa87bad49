//! The rules for what hides a face.

use glam::DVec3;

use super::section::Contact;
use super::vicinity::{OWN, Role, Vicinity};
use crate::bounds::Bounds;
use crate::plane::Plane;
use crate::precision::{GAP, NOISE};
use crate::solid::around;

/// A face, and how the bodies around it meet it.
pub struct Cover<'a> {
    vicinity: &'a Vicinity<'a>,
    pub plane: Plane,
    /// If the face is the wall of a cut, that cutter's turn.
    turn: Option<usize>,
    /// One for each body.
    pub contacts: Vec<Contact>,
    /// The bodies whose contacts are set.
    touching: Vec<usize>,
}

impl<'a> Cover<'a> {
    pub fn new(vicinity: &'a Vicinity<'a>) -> Self {
        let contacts = vec![Contact::default(); vicinity.bodies.len()];
        Self { vicinity, plane: vicinity.planes_of(OWN)[0], turn: None, contacts, touching: Vec::new() }
    }

    /// Turns to another face, which nothing meets yet.
    pub fn start(&mut self, plane: Plane, turn: Option<usize>) {
        self.plane = plane;
        self.turn = turn;
        for body in self.touching.drain(..) {
            self.contacts[body] = Contact::default();
        }
    }

    pub fn add(&mut self, body: usize, contact: Contact) {
        self.contacts[body] = contact;
        self.touching.push(body);
    }

    /// Whether a body hides its section whatever else is there.
    pub fn always_hides(&self, body: usize) -> bool {
        let is_carved = matches!(self.vicinity.bodies[body].role, Role::Neighbour { cutters: [_, ..], .. });
        !is_carved && !self.shows_among([body].into_iter())
    }

    /// Whether a point of the face shows, if it is in the sections of just these bodies.
    pub fn shows_among(&self, bodies: impl Iterator<Item = usize> + Clone) -> bool {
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

    /// Whether a point on the plane of the face, which has these corners, shows, judged without its outline.
    pub fn shows_at(&self, point: DVec3, corners: &[DVec3]) -> bool {
        let holds = |body: &usize| {
            let contact = &self.contacts[*body];
            let is_behind = |plane: &Plane| plane.height(point) <= 0.0 || contact.is_flat(&self.plane, plane);
            self.vicinity.planes_of(*body).iter().all(is_behind)
        };
        let point_bounds = Bounds::of([point]);
        let mut bodies = Vec::new();
        self.vicinity.tree.find(|bounds| bounds.touches(&point_bounds), &mut bodies);
        bodies.retain(holds);
        let is_on_face = around(corners).all(|[a, b]| (b - a).cross(point - a).dot(self.plane.normal) >= -NOISE * GAP);
        is_on_face && self.shows_among(bodies.iter().copied())
    }
}
