//! A character's state, and one step of it: be carried, get out of things, then walk or fall.

use std::collections::BTreeSet;

use glam::{DVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::escape::Escape;
use super::footing::{Footing, Terrain};
use super::settings::Character;
use super::sliding::{Walls, clip};
use crate::bodies::Bodies;
use crate::body::{Body, BodyId};
use crate::pose::Pose;
use crate::sweep::{Contact, EPSILON, Filter, Obstacles, SLOP};

const MAX_SPEED: f32 = 200.0;
const MAX_FALL_SPEED: f32 = 55.0;
/// What an impulse acts on, in kilograms.
const MASS: f32 = 70.0;
/// How quickly a shove dies away on the ground, in metres a second each second.
const BRAKING: f32 = 15.0;
/// A dynamic body that is lighter than this is kicked along, not stepped on.
const MIN_FIRM_MASS: f32 = 20.0;
/// The seconds between searches for a way out, while there is none.
const ESCAPE_INTERVAL: f32 = 0.5;

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    pub body: BodyId,
    pub point: Vec3,
    pub normal: Vec3,
}

/// The world, as a character's step needs it.
pub(crate) struct Surroundings<'a> {
    pub bodies: &'a Bodies,
    /// The bodies that have moved in this step.
    pub moving: &'a BTreeSet<BodyId>,
    /// The mass of a dynamic body.
    pub mass: &'a dyn Fn(BodyId) -> Option<f32>,
    /// Downwards.
    pub gravity: f32,
    pub seconds: f32,
}

/// A character is walking into a body.
pub(crate) struct Push {
    pub body: BodyId,
    pub direction: Vec3,
    pub speed: f32,
}

pub(crate) struct Controller {
    pub character: Character,
    /// In doubles, so that slow walks and long rides far from the origin do not drift.
    feet: DVec3,
    rotation: Quat,
    /// The level velocity that it was asked to walk at.
    wish: Vec3,
    /// The rest of its velocity: from jumps, falls and shoves, and from the platform that it last left.
    momentum: Vec3,
    /// How fast it really moved in the last step.
    velocity: Vec3,
    ground: Option<Ground>,
    /// Where the ground's body was when the character last stood on it.
    ground_pose: Option<Pose>,
    ground_velocity: Vec3,
    /// Whether it has been put somewhere, or something has been put on it, since it was last known to be free.
    may_be_stuck: bool,
    escape_delay: f32,
}

impl Controller {
    pub fn new(character: Character, pose: Pose) -> Self {
        Self {
            character: character.checked(),
            feet: pose.position.as_dvec3(),
            rotation: pose.rotation,
            wish: Vec3::ZERO,
            momentum: Vec3::ZERO,
            velocity: Vec3::ZERO,
            ground: None,
            ground_pose: None,
            ground_velocity: Vec3::ZERO,
            may_be_stuck: true,
            escape_delay: 0.0,
        }
    }

    pub fn resize(&mut self, character: Character) {
        self.character = character.checked();
        self.may_be_stuck = true;
    }

    pub fn teleport(&mut self, pose: Pose) {
        *self = Self { wish: self.wish, ..Self::new(self.character, pose) };
    }

    /// Notes that a body has appeared or jumped close by.
    pub fn disturb(&mut self, body: BodyId) {
        self.may_be_stuck = true;
        if self.ground.is_some_and(|ground| ground.body == body) {
            self.ground_pose = None;
        }
    }

    /// Its rotation is how platforms have turned it.
    pub fn pose(&self) -> Pose {
        Pose { position: self.feet.as_vec3(), rotation: self.rotation }
    }

    pub fn body(&self) -> Body {
        self.character.body(Pose::at(self.feet.as_vec3()))
    }

    pub fn ground(&self) -> Option<Ground> {
        self.ground
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    pub fn walk(&mut self, velocity: Vec3) {
        self.wish = velocity.with_y(0.0).clamp_length_max(MAX_SPEED);
    }

    pub fn jump(&mut self, height: f32, gravity: f32) -> bool {
        let speed = (2.0 * gravity * height).sqrt();
        let can_jump = self.ground.is_some() && speed > 0.0;
        if can_jump {
            self.set_momentum(self.momentum.with_y(speed.min(MAX_SPEED)));
        }
        can_jump
    }

    pub fn apply_impulse(&mut self, impulse: Vec3) {
        self.set_momentum(self.momentum + impulse / MASS);
    }

    pub fn set_momentum(&mut self, velocity: Vec3) {
        self.momentum = velocity.clamp_length_max(MAX_SPEED);
        if self.ground.is_some() && self.momentum.y > 0.0 {
            self.leave_ground();
        }
        self.velocity = self.wish + self.momentum;
    }

    fn leave_ground(&mut self) {
        // A sinking lift does not spoil a jump.
        let inherited = self.ground_velocity.with_y(self.ground_velocity.y.max(0.0));
        self.momentum += inherited.clamp_length_max(MAX_SPEED);
        self.ground = None;
        self.ground_velocity = Vec3::ZERO;
    }

    pub fn step(&mut self, id: BodyId, around: &Surroundings) -> SmallVec<[Push; 16]> {
        let filter = Filter { layers: self.character.layers, ignore: Some(id) };
        let start = self.feet;
        self.ride(filter, around);
        let ridden = self.feet - start;
        self.get_free(filter, around);

        let fall = self.momentum.y.abs() + around.gravity.abs() * around.seconds;
        let level_speed = (self.wish + self.momentum).with_y(0.0).length();
        let obstacles = self.gather(filter, around, (2.0 * level_speed + fall) * around.seconds);
        let (moved, walls) =
            if self.ground.is_some() { self.stroll(&obstacles, around) } else { self.fly(&obstacles, around) };
        self.feet += moved.as_dvec3();
        self.velocity = (ridden.as_vec3() + moved) / around.seconds;
        self.ground_pose = self.ground.and_then(|ground| Some(around.bodies.get(ground.body)?.pose));

        let push =
            |wall: &Contact| Push { body: wall.body, direction: -wall.normal, speed: -wall.normal.dot(self.wish) };
        let pushes = walls.iter().map(push).collect();
        let normals: SmallVec<[Vec3; 16]> = walls.iter().map(|wall| wall.normal).collect();
        self.momentum = clip(self.momentum.with_y(0.0), &normals).with_y(self.momentum.y);
        pushes
    }

    /// All that a move of some length can touch or look at, relative to the feet.
    fn gather(&self, filter: Filter, around: &Surroundings, travel: f32) -> Obstacles {
        let margin = travel + self.character.step_height + self.character.radius * 1.2;
        let region = self.character.capsule().bounds(self.feet.as_vec3()).grown(margin);
        let climb = Vec3::Y * travel * self.character.max_slope.to_radians().tan();
        let region = region.swept(climb).swept(-climb);
        Obstacles::gather(around.bodies, filter, self.feet, |bounds| bounds.touches(region))
    }

    fn terrain<'a>(&'a self, obstacles: &'a Obstacles) -> Terrain<'a> {
        let relative = |Ground { body, point, normal }| Footing { body, point: point - self.feet.as_vec3(), normal };
        Terrain { character: &self.character, obstacles, footing: self.ground.map(relative), is_climbing: false }
    }

    fn stand_on(&mut self, Footing { body, point, normal }: Footing) {
        self.ground = Some(Ground { body, point: (self.feet + point.as_dvec3()).as_vec3(), normal });
        self.momentum.y = 0.0;
    }

    /// Goes along with the body underfoot.
    fn ride(&mut self, filter: Filter, around: &Surroundings) {
        self.ground_velocity = Vec3::ZERO;
        let (Some(ground), Some(before)) = (self.ground, self.ground_pose) else { return };
        let Some(now) = around.bodies.get(ground.body).map(|body| body.pose).filter(|now| *now != before) else {
            return;
        };
        let change = now.to_double() * before.to_double().inverse();
        let motion = (change.transform_point3(self.feet) - self.feet).as_vec3();
        let obstacles = self.gather(filter, around, motion.length());
        // What moves too, such as the walls of a lift, is at its new place already. It pushes afterwards.
        let carried = self.terrain(&obstacles).slide(Vec3::ZERO, motion, |body| !around.moving.contains(&body));
        self.feet += carried.as_dvec3();
        self.ground = Some(Ground { point: ground.point + carried, ..ground });
        self.ground_velocity = carried / around.seconds;

        let turn = now.rotation * before.rotation.inverse();
        self.rotation = (Quat::from_rotation_y(2.0 * turn.y.atan2(turn.w)) * self.rotation).normalize();
    }

    /// Gives way to doors and the like, and gets out of what it was put in.
    fn get_free(&mut self, filter: Filter, around: &Surroundings) {
        let capsule = self.character.capsule();
        let obstacles = self.gather(filter, around, 0.0);
        let is_pierced = |feet| obstacles.contacts(capsule, feet, 0.0).any(|contact| contact.is_pierced);
        let mut pushed = Vec3::ZERO;
        if !is_pierced(pushed) {
            let is_dynamic = |body| (around.mass)(body).is_some();
            let allowance =
                |body| if around.moving.contains(&body) && !is_dynamic(body) { EPSILON } else { 1.5 * SLOP };
            pushed = self.terrain(&obstacles).push_out(pushed, allowance, |body| !is_dynamic(body));
            self.feet += pushed.as_dvec3();
        }
        self.escape_delay -= around.seconds;
        if self.escape_delay > 0.0 || !(self.may_be_stuck || is_pierced(pushed)) {
            return;
        }
        let escape = Escape { character: &self.character, bodies: around.bodies, filter };
        if !escape.stuck_in(self.feet, capsule.radius / 4.0).is_empty() {
            let Some(place) = escape.find(self.feet) else {
                self.escape_delay = ESCAPE_INTERVAL;
                return;
            };
            self.teleport(Pose { position: place.as_vec3(), rotation: self.rotation });
        }
        self.may_be_stuck = false;
    }

    /// A step on the ground. Returns the motion made, and the walls met.
    fn stroll(&mut self, obstacles: &Obstacles, around: &Surroundings) -> (Vec3, Walls) {
        self.momentum = self.momentum.with_y(0.0).move_towards(Vec3::ZERO, BRAKING * around.seconds);
        let motion = (self.wish + self.momentum) * around.seconds;
        let is_firm = |body| (around.mass)(body).is_none_or(|mass| mass >= MIN_FIRM_MASS);
        let walked = self.terrain(obstacles).walk(Vec3::ZERO, motion, &is_firm);
        match walked.footing {
            Some(footing) => self.stand_on(footing),
            None => self.leave_ground(),
        }
        (walked.feet, walked.walls)
    }

    /// A step in the air. Returns the motion made, and the walls met.
    fn fly(&mut self, obstacles: &Obstacles, around: &Surroundings) -> (Vec3, Walls) {
        let speed = (self.momentum.y - around.gravity * around.seconds).clamp(-MAX_FALL_SPEED, MAX_SPEED);
        // The mean of the two speeds makes a jump as high at any frame rate.
        let rise = (self.momentum.y + speed) / 2.0 * around.seconds;
        self.momentum.y = speed;
        let terrain = self.terrain(obstacles);
        let slid = terrain.slide_level(Vec3::ZERO, (self.wish + self.momentum).with_y(0.0) * around.seconds);
        if rise > 0.0 {
            let feet = terrain.slide(slid.feet, Vec3::Y * rise, |_| true);
            let has_bumped_head = feet.y - slid.feet.y < rise / 2.0;
            if has_bumped_head {
                self.momentum.y = speed.min(0.0);
            }
            return (feet, slid.walls);
        }
        let descent = terrain.descend(slid.feet, -rise);
        if let Some(footing) = descent.footing {
            self.momentum = Vec3::ZERO;
            self.stand_on(footing);
        }
        (descent.feet, slid.walls)
    }
}
