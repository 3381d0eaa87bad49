//! A world of bodies and characters, and the order of a step.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use glam::Vec3;

use crate::bodies::Bodies;
use crate::body::{Body, BodyId, Layers, Motion};
use crate::bounds::MAX_COORDINATE;
use crate::character::{self, Character, Controller, Ground, Push, Surroundings};
use crate::dynamics::Dynamics;
use crate::pose::Pose;
use crate::sweep::{self, Filter, Hit};
use crate::triggers::{TriggerEvent, Triggers};

/// A longer step is made in equal parts.
const MAX_SUBSTEP: f32 = 1.0 / 50.0;
/// The rest of a longer step is dropped, so that a slow frame does not cause a slower one.
const MAX_STEP: f32 = 1.0;
const MIN_STEP: f32 = 1e-5;

/// Bodies, triggers and characters. A call with an id that is gone, or with numbers that are not finite, does nothing.
pub struct World {
    bodies: Bodies,
    pub(crate) dynamics: Dynamics,
    triggers: Triggers,
    characters: BTreeMap<BodyId, Controller>,
    /// Where moved bodies are to be after the next step.
    targets: BTreeMap<BodyId, Pose>,
    /// How fast moved bodies went in the last step.
    velocities: BTreeMap<BodyId, Vec3>,
    /// In order, and each once, but for during a step.
    moved: Vec<BodyId>,
    gravity: Vec3,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether a vector can be worked with.
fn is_usable(vector: Vec3) -> bool {
    vector.length_squared().is_finite()
}

/// A body with a pose of no use touches nothing.
fn checked(body: Body) -> Body {
    match body.pose.checked() {
        Some(pose) => Body { pose, ..body },
        None => Body::default(),
    }
}

impl World {
    /// An empty world, with the Earth's gravity.
    pub fn new() -> Self {
        Self {
            bodies: Bodies::default(),
            dynamics: Dynamics::default(),
            triggers: Triggers::default(),
            characters: BTreeMap::new(),
            targets: BTreeMap::new(),
            velocities: BTreeMap::new(),
            moved: Vec::new(),
            gravity: Vec3::NEG_Y * 9.81,
        }
    }

    pub(crate) fn bodies(&self) -> &Bodies {
        &self.bodies
    }

    /// Characters feel only its Y.
    pub fn set_gravity(&mut self, gravity: Vec3) {
        if is_usable(gravity) && gravity != self.gravity {
            self.gravity = gravity;
            self.dynamics.set_gravity(gravity);
        }
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        let id = self.bodies.add(checked(body));
        self.arrive(id);
        id
    }

    /// Gives a body other shapes or properties. It keeps its velocity, and stays inside the triggers that it touches.
    pub fn replace(&mut self, id: BodyId, body: Body) {
        let linear = self.dynamics.velocity(id);
        let angular = self.dynamics.angular_velocity(id);
        self.depart(id);
        self.characters.remove(&id);
        self.bodies.replace(id, checked(body));
        self.arrive(id);
        self.dynamics.set_velocity(id, linear.unwrap_or_default());
        self.dynamics.set_angular_velocity(id, angular.unwrap_or_default());
    }

    /// Removes a body or a character. The next step reports that it has left its triggers.
    pub fn remove(&mut self, id: BodyId) {
        self.depart(id);
        self.bodies.remove(id);
        self.characters.remove(&id);
        if let Ok(place) = self.moved.binary_search(&id) {
            self.moved.remove(place);
        }
        self.triggers.touch(id);
    }

    /// Tells all concerned that a body has appeared where it is.
    fn arrive(&mut self, id: BodyId) {
        self.dynamics.notice(id, &self.bodies);
        self.triggers.touch(id);
        let bounds = self.bodies.bounds(id);
        for (&character_id, character) in &mut self.characters {
            let is_touching = bounds.zip(self.bodies.bounds(character_id)).is_some_and(|(a, b)| a.touches(b));
            if is_touching || character.ground().is_some_and(|ground| ground.body == id) {
                character.disturb(id);
            }
        }
    }

    fn depart(&mut self, id: BodyId) {
        self.dynamics.wake_around(id, &self.bodies);
        self.dynamics.remove(id);
        self.targets.remove(&id);
    }

    /// A character's position is that of its feet, and its rotation follows the platforms that turn it.
    pub fn pose(&self, id: BodyId) -> Option<Pose> {
        self.characters.get(&id).map(Controller::pose).or_else(|| Some(self.bodies.get(id)?.pose))
    }

    /// Has a moved body get to a pose during the next step, pushing and carrying others. Any other is teleported.
    pub fn move_to(&mut self, id: BodyId, pose: Pose) {
        let is_moved = self.bodies.get(id).is_some_and(|body| body.motion == Motion::Moved);
        if !is_moved || self.characters.contains_key(&id) {
            self.teleport(id, pose);
        } else if let Some(pose) = pose.checked() {
            self.targets.insert(id, pose);
        }
    }

    /// Puts a body or a character somewhere at once. A dynamic body keeps its velocity; a character stops falling.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) {
        let Some(mut pose) = pose.checked() else { return };
        if let Some(character) = self.characters.get_mut(&id) {
            character.teleport(pose);
            pose = Pose::at(pose.position);
        }
        self.targets.remove(&id);
        self.dynamics.wake_around(id, &self.bodies);
        self.bodies.set_pose(id, pose);
        self.dynamics.teleport(id, pose);
        self.arrive(id);
    }

    /// In metres a second. For a character or a moved body, it is how fast it really went in the last step.
    pub fn velocity(&self, id: BodyId) -> Vec3 {
        let of_character = self.characters.get(&id).map(Controller::velocity);
        of_character.or(self.dynamics.velocity(id)).or(self.velocities.get(&id).copied()).unwrap_or_default()
    }

    /// Sets a dynamic body's velocity, or throws a character, whose walking adds to it.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3) {
        if !is_usable(velocity) {
            return;
        }
        match self.characters.get_mut(&id) {
            Some(character) => character.set_momentum(velocity),
            None => self.dynamics.set_velocity(id, velocity),
        }
    }

    /// A dynamic body's spin: its axis, times radians a second.
    pub fn angular_velocity(&self, id: BodyId) -> Vec3 {
        self.dynamics.angular_velocity(id).unwrap_or_default()
    }

    pub fn set_angular_velocity(&mut self, id: BodyId, velocity: Vec3) {
        if is_usable(velocity) {
            self.dynamics.set_angular_velocity(id, velocity);
        }
    }

    /// Strikes a dynamic body at a point in the world, or else at its centre of mass. A character weighs 70 kg.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, at: Option<Vec3>) {
        if !is_usable(impulse) || !at.is_none_or(is_usable) {
            return;
        }
        match self.characters.get_mut(&id) {
            Some(character) => character.apply_impulse(impulse),
            None => self.dynamics.apply_impulse(id, impulse, at),
        }
    }

    /// Adds a character. In its first step it gets out of anything that it is inside.
    pub fn add_character(&mut self, character: Character, feet: Vec3) -> BodyId {
        let controller = Controller::new(character, Pose::at(feet).checked().unwrap_or_default());
        let id = self.add(controller.body());
        self.characters.insert(id, controller);
        id
    }

    /// Changes a character's size or abilities, as it moves.
    pub fn set_character(&mut self, id: BodyId, character: Character) {
        if let Some(mut controller) = self.characters.remove(&id) {
            controller.resize(character);
            self.replace(id, controller.body());
            self.characters.insert(id, controller);
        }
    }

    /// Has a character walk at a level velocity, on the ground and in the air, until it is given another.
    pub fn walk(&mut self, id: BodyId, velocity: Vec3) {
        if let Some(character) = self.characters.get_mut(&id).filter(|_| is_usable(velocity)) {
            character.walk(velocity);
        }
    }

    /// Has a character jump so that its feet rise by `height`. Returns false unless it is on the ground.
    pub fn jump(&mut self, id: BodyId, height: f32) -> bool {
        self.characters.get_mut(&id).is_some_and(|character| character.jump(height, -self.gravity.y))
    }

    pub fn ground(&self, id: BodyId) -> Option<Ground> {
        self.characters.get(&id)?.ground()
    }

    /// The first solid body or character that a sphere meets, or a ray if the radius is 0.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        radius: f32,
        layers: Layers,
        ignore: Option<BodyId>,
    ) -> Option<Hit> {
        let motion = direction.normalize_or_zero() * max_distance.clamp(0.0, 4.0 * MAX_COORDINATE);
        sweep::cast(&self.bodies, Filter { layers, ignore }, origin, motion, radius)
    }

    /// The solid bodies and characters that a character at `feet` would be inside or pressed into.
    pub fn overlap_character(&self, character: Character, feet: Vec3) -> Vec<BodyId> {
        let Some(pose) = Pose::at(feet).checked() else { return Vec::new() };
        character::overlapped(character, &self.bodies, pose.position).into_iter().collect()
    }

    /// What was inside a trigger after the last step.
    pub fn inside(&self, trigger: BodyId) -> Vec<BodyId> {
        self.triggers.inside(trigger)
    }

    /// What has entered and left triggers since the last call, in order.
    pub fn take_events(&mut self) -> Vec<TriggerEvent> {
        std::mem::take(&mut self.triggers.events)
    }

    /// The dynamic bodies and characters that have moved since the last call.
    pub fn take_moved(&mut self) -> impl Iterator<Item = BodyId> {
        self.moved.drain(..)
    }

    /// Advances by up to a second: moved bodies first, then dynamic ones, then characters, then triggers.
    pub fn step(&mut self, seconds: f32) {
        if seconds.is_nan() || seconds < MIN_STEP {
            return;
        }
        let seconds = seconds.min(MAX_STEP);
        let with_start = |(id, to)| Some((id, self.bodies.get(id)?.pose, to)).filter(|(_, from, to)| from != to);
        let moves: Vec<_> = std::mem::take(&mut self.targets).into_iter().filter_map(with_start).collect();
        self.velocities = moves.iter().map(|(id, from, to)| (*id, (to.position - from.position) / seconds)).collect();
        let count = (seconds / MAX_SUBSTEP).ceil() as u16;
        for substep in 1..=count {
            let mut moving = BTreeSet::new();
            for &(id, from, to) in &moves {
                let pose = if substep == count { to } else { from.lerp(to, f32::from(substep) / f32::from(count)) };
                self.dynamics.move_to(id, pose);
                self.place(id, pose);
                moving.insert(id);
            }
            self.substep(seconds / f32::from(count), moving);
        }
        self.moved.sort_unstable();
        self.moved.dedup();
    }

    fn substep(&mut self, seconds: f32, mut moving: BTreeSet<BodyId>) {
        for (id, pose) in self.dynamics.step(seconds, &self.bodies) {
            self.place(id, pose);
            self.moved.push(id);
            moving.insert(id);
        }
        let mut after = Bound::Unbounded;
        while let Some((&id, _)) = self.characters.range((after, Bound::Unbounded)).next() {
            self.step_character(id, seconds, &moving);
            after = Bound::Excluded(id);
        }
        self.triggers.update(&self.bodies);
    }

    fn place(&mut self, id: BodyId, pose: Pose) {
        self.bodies.set_pose(id, pose);
        self.dynamics.notice(id, &self.bodies);
        self.triggers.touch(id);
    }

    fn step_character(&mut self, id: BodyId, seconds: f32, moving: &BTreeSet<BodyId>) {
        let Some(character) = self.characters.get_mut(&id) else { return };
        let mass = |body| self.dynamics.mass(body);
        let around = Surroundings { bodies: &self.bodies, moving, mass: &mass, gravity: -self.gravity.y, seconds };
        let before = character.pose();
        let pushes = character.step(id, &around);
        let after = character.pose();
        let max_impulse = character.character.push_force * seconds;
        if after != before {
            // With a velocity in the simulation, it would push with no limit to its force.
            self.dynamics.teleport(id, Pose::at(after.position));
            self.place(id, Pose::at(after.position));
            self.moved.push(id);
        }
        self.push(&pushes, max_impulse);
    }

    /// Brings dynamic bodies up to the pace of the character that walks into them, as far as its strength goes.
    fn push(&mut self, pushes: &[Push], mut impulse_left: f32) {
        for push in pushes {
            let Some(mass) = self.dynamics.mass(push.body) else { continue };
            let lacking_speed = push.speed - self.velocity(push.body).dot(push.direction);
            let impulse = (mass * lacking_speed).min(impulse_left);
            if push.speed > 0.0 && impulse > 0.0 {
                self.dynamics.apply_impulse(push.body, push.direction * impulse, None);
                impulse_left -= impulse;
            }
        }
    }
}
