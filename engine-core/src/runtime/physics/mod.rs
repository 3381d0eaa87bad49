//! Characters, dynamic bodies and trigger events in a [`Game`].
//!
//! The simulation is built at the first tick or call that needs it. From then on it follows the level's colliders, and
//! each tick writes back where it has moved things.

mod bodies;
mod characters;
mod placement;
mod simulation;
mod triggers;

use std::cell::{RefCell, RefMut};

use glam::Vec3;
use physics::{BodyId, Motion};
use simulation::Simulation;
pub use triggers::TriggerEvent;

use super::settings::WalkerSettings;
use super::{Entity, Game};
use crate::collision::LayerNames;
use crate::document::RecordId;
use crate::level::Character;

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The entity underfoot.
    pub entity: Entity,
    /// Where they touch, in the world.
    pub point: Vec3,
    /// The ground's normal there.
    pub normal: Vec3,
}

/// The first collider that a cast met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderHit {
    /// The entity, or the dynamic one that it is part of.
    pub entity: Entity,
    /// How far the sphere's centre got.
    pub distance: f32,
    /// From the collider to the sphere.
    pub normal: Vec3,
}

/// What a game keeps of physics for one loading of a level.
#[derive(Default)]
pub(super) struct Physics {
    simulation: RefCell<Option<Simulation>>,
    events: Vec<TriggerEvent>,
    /// What the last step moved, each after how deep it lies in the tree. It is kept for its memory.
    moved: Vec<(usize, RecordId)>,
}

impl Game {
    /// The simulation, with every collider as it is now.
    fn simulation(&self) -> RefMut<'_, Simulation> {
        let mut slot = self.physics.simulation.borrow_mut();
        let is_new = slot.is_none();
        let simulation = slot.get_or_insert_with(Simulation::default);
        simulation.follow_colliders(&self.world, &self.colliders(), &self.settings.walker);
        if is_new {
            simulation.follow_characters(&self.world, &self.colliders(), &self.settings.walker);
        }
        RefMut::map(slot, |slot| slot.get_or_insert_with(Simulation::default))
    }

    /// Calls `act` with an entity's body or character, if it has one.
    fn with_body<T>(&self, entity: Entity, act: impl FnOnce(&mut physics::World, BodyId) -> T) -> Option<T> {
        let id = self.id_of(entity)?;
        let mut simulation = self.simulation();
        simulation.follow_character(id, &self.world, &self.colliders(), &self.settings.walker);
        let body = simulation.body_of(id)?;
        Some(act(&mut simulation.physics, body))
    }

    /// As [`Self::with_body`], for an entity that physics moves. Returns whether it is one.
    fn with_free_body(&mut self, entity: Entity, act: impl FnOnce(&mut physics::World, BodyId)) -> bool {
        self.is_simulated(entity) && self.with_body(entity, act).is_some()
    }

    /// Whether physics moves an entity: it has a `Character`, or is a dynamic body or part of one.
    pub fn is_simulated(&self, entity: Entity) -> bool {
        let is_dynamic = || self.collider(entity).is_some_and(|collider| collider.motion == Motion::Dynamic);
        self.is_character(entity) || is_dynamic()
    }

    /// Whether an entity has a `Character`.
    pub fn is_character(&self, entity: Entity) -> bool {
        self.record(entity).is_some_and(|record| record.has::<Character>())
    }

    /// Has a character walk at a velocity in the world until it is given another. The velocity's Y is not used.
    ///
    /// Returns false if the entity has no `Character`.
    pub fn walk(&mut self, entity: Entity, velocity: Vec3) -> bool {
        self.is_character(entity) && self.with_body(entity, |physics, body| physics.walk(body, velocity)).is_some()
    }

    /// Has a character jump so that its feet rise by `height`. Returns false unless it is on the ground.
    pub fn jump(&mut self, entity: Entity, height: f32) -> bool {
        self.with_body(entity, |physics, body| physics.jump(body, height)).unwrap_or(false)
    }

    /// What a character stood on after the last tick. `None` while it is in the air.
    pub fn ground(&self, entity: Entity) -> Option<Ground> {
        let physics::Ground { body, point, normal } =
            self.with_body(entity, |physics, body| physics.ground(body))??;
        let entity = self.entity(self.simulation().entity_of(body)?)?;
        Some(Ground { entity, point, normal })
    }

    /// In the world. For a character or a moved collider, it is how fast it really went in the last tick.
    pub fn velocity(&self, entity: Entity) -> Vec3 {
        self.with_body(entity, |physics, body| physics.velocity(body)).unwrap_or_default()
    }

    /// Sets a dynamic body's velocity, or throws a character. Returns false for any other entity.
    pub fn set_velocity(&mut self, entity: Entity, velocity: Vec3) -> bool {
        self.with_free_body(entity, |physics, body| physics.set_velocity(body, velocity))
    }

    /// A dynamic body's spin: its axis in the world, times degrees a second.
    pub fn angular_velocity(&self, entity: Entity) -> Vec3 {
        let radians = self.with_body(entity, |physics, body| physics.angular_velocity(body));
        radians.unwrap_or_default().map(f32::to_degrees)
    }

    /// Sets a dynamic body's spin. Returns false for any other entity.
    pub fn set_angular_velocity(&mut self, entity: Entity, degrees: Vec3) -> bool {
        let radians = degrees.map(f32::to_radians);
        !self.is_character(entity)
            && self.with_free_body(entity, |physics, body| physics.set_angular_velocity(body, radians))
    }

    /// Strikes a dynamic body at its centre of mass, or a character, which weighs 70 kg. The unit is newton seconds.
    ///
    /// Returns false for any other entity.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec3) -> bool {
        self.with_free_body(entity, |physics, body| physics.apply_impulse(body, impulse, None))
    }

    /// As [`Self::apply_impulse`], at a point in the world, so that a dynamic body spins too.
    pub fn apply_impulse_at(&mut self, entity: Entity, impulse: Vec3, point: Vec3) -> bool {
        self.with_free_body(entity, |physics, body| physics.apply_impulse(body, impulse, Some(point)))
    }

    /// What entered and left triggers in the last tick, in order.
    pub fn trigger_events(&self) -> &[TriggerEvent] {
        &self.physics.events
    }

    /// What was inside a trigger, or inside any below the entity, after the last tick.
    pub fn inside(&self, trigger: Entity) -> Vec<Entity> {
        let simulation = self.simulation();
        let visits = simulation.visits.iter().map(|(trigger, other)| (self.handle(trigger), self.handle(other)));
        let wanted = visits.filter(|&(visited, other)| self.is_within(visited, trigger) && self.is_alive(other));
        let mut inside: Vec<Entity> = wanted.map(|(_, other)| other).collect();
        inside.sort_unstable();
        inside.dedup();
        inside
    }

    /// The first solid collider or character that a sphere meets on its way, or a ray if the radius is 0.
    ///
    /// It meets what a character in the default layer would. Moved colliders are where the last tick left them.
    pub fn cast_sphere(
        &self,
        origin: Vec3,
        direction: Vec3,
        radius: f32,
        max_distance: f32,
        ignore: Option<Entity>,
    ) -> Option<ColliderHit> {
        let ignore = ignore.and_then(|entity| self.with_body(entity, |_, body| body));
        let simulation = self.simulation();
        let hit = simulation.physics.cast_ray(origin, direction, max_distance, radius, LayerNames::WALKER, ignore)?;
        let entity = self.entity(simulation.entity_of(hit.body)?)?;
        Some(ColliderHit { entity, distance: hit.distance, normal: hit.normal })
    }

    /// The solid colliders and characters that would be in the way of the project's walker, if it stood at `feet`.
    pub fn overlap_walker(&self, feet: Vec3) -> Vec<Entity> {
        let WalkerSettings { height, radius, .. } = self.settings.walker;
        let walker = physics::Character { height, radius, layers: LayerNames::WALKER, ..Default::default() };
        let simulation = self.simulation();
        let bodies = simulation.physics.overlap_character(walker, feet);
        bodies.into_iter().filter_map(|body| self.entity(simulation.entity_of(body)?)).collect()
    }

    pub(super) fn reset_physics(&mut self) {
        self.physics = Physics::default();
    }

    pub(super) fn tick_physics(&mut self, seconds: f32) {
        self.simulation().follow_characters(&self.world, &self.colliders(), &self.settings.walker);
        let Physics { simulation, events, moved } = &mut self.physics;
        let Some(simulation) = simulation.get_mut() else { return };
        let world = &mut self.world;
        simulation.step(seconds, world, events);
        moved.clear();
        simulation.take_moved(|id| moved.push((world.hierarchy.lineage(id).count(), id)));
        // A transform is relative to its parent's, so parents go first.
        moved.sort_unstable();
        moved.dedup();
        for siblings in moved.chunk_by(|a, b| a.0 == b.0) {
            for &(_, id) in siblings {
                if let Some(transform) = simulation.take_transform(id, world) {
                    world.place(id, transform);
                }
            }
            world.show_moves(Vec::new(), &mut self.assets);
            for &(_, id) in siblings {
                simulation.note_placement(id, world);
            }
        }
    }
}
