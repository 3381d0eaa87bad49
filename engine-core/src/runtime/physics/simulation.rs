//! A world of the physics crate that follows a level.

use glam::Vec3;
use physics::BodyId;
use rustc_hash::FxHashMap;

use super::bodies::Bodies;
use super::characters::{Characters, Walker, settings_of};
use super::placement::{Change, Placement};
use super::triggers::{TriggerEvent, Visits};
use crate::collision::Colliders;
use crate::document::{Component, RecordId};
use crate::level::{Character, Transform};
use crate::runtime::settings::WalkerSettings;
use crate::runtime::world::World;

#[derive(Default)]
pub(super) struct Simulation {
    pub physics: physics::World,
    pub visits: Visits,
    bodies: Bodies,
    characters: Characters,
    /// A removed body stays here until the step that reports what it has left.
    entities: FxHashMap<BodyId, RecordId>,
    /// Empty, and kept for its memory.
    spare_ids: Vec<RecordId>,
}

impl Simulation {
    pub fn body_of(&self, id: RecordId) -> Option<BodyId> {
        let of_collider = || Some(self.bodies.tracked.get(&self.bodies.owner(id)?)?.body);
        self.characters.get(&id).map(|walker| walker.body).or_else(of_collider)
    }

    pub fn entity_of(&self, body: BodyId) -> Option<RecordId> {
        self.entities.get(&body).copied()
    }

    pub fn follow_colliders(&mut self, level: &World, colliders: &Colliders, walker: &WalkerSettings) {
        self.physics.set_gravity(Vec3::NEG_Y * walker.gravity);
        self.bodies.follow(level, colliders, &mut self.physics);
        self.entities.extend(self.bodies.added.drain(..));
    }

    pub fn follow_characters(&mut self, level: &World, colliders: &Colliders, walker: &WalkerSettings) {
        let present = level.directory.components().under(Character::NAME);
        let mut ids = std::mem::take(&mut self.spare_ids);
        ids.extend(present.chain(self.characters.keys().copied()));
        ids.sort_unstable();
        ids.dedup();
        for id in ids.drain(..) {
            self.follow_character(id, level, colliders, walker);
        }
        self.spare_ids = ids;
    }

    /// Takes in that an entity has become a character, has changed as one, or is one no more.
    pub fn follow_character(&mut self, id: RecordId, level: &World, colliders: &Colliders, walker: &WalkerSettings) {
        match (settings_of(id, level, colliders, walker), self.characters.get_mut(&id)) {
            (None, None) => return,
            (Some(settings), Some(known)) => {
                if known.follow(settings, Placement::of(id, level), level, &mut self.physics) == Change::Dragged {
                    self.bodies.dragged.push(id);
                }
                return;
            }
            (Some(settings), None) => {
                let new = Walker::new(settings, Placement::of(id, level), &mut self.physics);
                self.entities.insert(new.body, id);
                self.characters.insert(id, new);
            }
            (None, Some(gone)) => {
                self.physics.remove(gone.body);
                self.bodies.removed.push(gone.body);
                self.characters.remove(&id);
            }
        }
        // The capsule stands in for the colliders at and below it.
        self.bodies.stale.extend(level.hierarchy.with_descendants(&[id]));
        self.follow_colliders(level, colliders, walker);
    }

    /// Fills `events` with what has entered and left triggers.
    pub fn step(&mut self, seconds: f32, level: &World, events: &mut Vec<TriggerEvent>) {
        self.physics.step(seconds);
        self.bodies.tick += 1;
        events.clear();
        for event in self.physics.take_events() {
            if let (Some(trigger), Some(other)) = (self.entity_of(event.trigger), self.entity_of(event.other)) {
                events.extend(self.visits.record(trigger, other, event.entered, level));
            }
        }
        for body in self.bodies.removed.drain(..) {
            self.entities.remove(&body);
        }
    }

    /// Visits the entities whose transforms must follow their bodies. One may come twice.
    pub fn take_moved(&mut self, mut visit: impl FnMut(RecordId)) {
        let of_bodies = self.physics.take_moved().filter_map(|body| self.entities.get(&body).copied());
        for id in self.bodies.dragged.drain(..).chain(of_bodies) {
            visit(id);
        }
    }

    /// The transform that puts an entity where the simulation has it.
    pub fn take_transform(&mut self, id: RecordId, level: &World) -> Option<Transform> {
        let ground = self.body_of(id).and_then(|body| self.entity_of(self.physics.ground(body)?.body));
        match self.characters.get_mut(&id) {
            Some(walker) => walker.take_transform(id, ground, level, &self.physics),
            None => self.bodies.transform(id, level, &self.physics),
        }
    }

    /// Notes that an entity's place is the simulation's doing, and not the game's.
    pub fn note_placement(&mut self, id: RecordId, level: &World) {
        if let Some(walker) = self.characters.get_mut(&id) {
            walker.placement = Placement::of(id, level);
        } else if let Some(tracked) = self.bodies.tracked.get_mut(&id) {
            tracked.placement = Placement::of(id, level);
        }
    }
}
