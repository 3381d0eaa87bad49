//! The rigid-body simulation, which is rapier's.
//!
//! rapier is told of a static or moved body only once a dynamic one comes near it. So a level costs nothing here
//! beyond the places where things fall.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, Group, InteractionGroups, InteractionTestMode, PhysicsWorld, RigidBody,
    RigidBodyBuilder, RigidBodyHandle,
};

use crate::bodies::Bodies;
use crate::body::{Body, BodyId, Motion};
use crate::convert::{from_pose, from_vector, to_pose, to_vector};
use crate::pose::Pose;

/// Of a body with no mass of its own: that of wood, in kilograms a cubic metre.
pub const DENSITY: f32 = 500.0;
/// How near a dynamic body must come, beyond what it covers in a step. A blow may speed it up within one.
const MARGIN: f32 = 0.5;
/// Stands in for the resistance to rolling, without which a ball would never stop.
const ANGULAR_DAMPING: f32 = 0.3;

#[derive(Default)]
pub(crate) struct Dynamics {
    world: PhysicsWorld,
    handles: BTreeMap<BodyId, RigidBodyHandle>,
    dynamic: BTreeSet<BodyId>,
}

impl Dynamics {
    pub fn set_gravity(&mut self, gravity: Vec3) {
        self.world.gravity = to_vector(gravity);
        self.world.wake_up_all(true);
    }

    /// Scales the solver's tolerances, which suit things a metre across.
    pub fn set_typical_size(&mut self, size: f32) {
        self.world.integration_parameters.length_unit = size;
    }

    #[cfg(test)]
    pub fn body_count(&self) -> usize {
        self.handles.len()
    }

    /// Takes in a body that has come or moved, if it is dynamic or a dynamic one is near.
    pub fn notice(&mut self, id: BodyId, bodies: &Bodies) {
        let (Some(body), Some(bounds)) = (bodies.get(id), bodies.bounds(id)) else { return };
        if self.handles.contains_key(&id) {
            return;
        }
        let is_near_dynamic = || bodies.near(bounds.grown(MARGIN)).any(|(_, near)| near.is_dynamic());
        if body.is_dynamic() || (!self.dynamic.is_empty() && is_near_dynamic()) {
            self.insert(id, body);
        }
    }

    fn insert(&mut self, id: BodyId, body: &Body) {
        if body.trigger || self.handles.contains_key(&id) {
            return;
        }
        let builder = match body.motion {
            Motion::Static => RigidBodyBuilder::fixed(),
            Motion::Moved => RigidBodyBuilder::kinematic_position_based(),
            Motion::Dynamic => RigidBodyBuilder::dynamic().angular_damping(ANGULAR_DAMPING).ccd_enabled(true),
        };
        let handle = self.world.insert_body(builder.pose(to_pose(body.pose)));
        for collider in colliders(body) {
            self.world.insert_collider(collider, Some(handle));
        }
        self.handles.insert(id, handle);
        if body.is_dynamic() {
            // An impulse may come before the first step.
            self.world.bodies[handle].recompute_mass_properties_from_colliders(&self.world.colliders);
            self.dynamic.insert(id);
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        if let Some(handle) = self.handles.remove(&id) {
            self.world.remove_body(handle);
            self.dynamic.remove(&id);
        }
        if self.dynamic.is_empty() && !self.handles.is_empty() {
            // Nothing steps the simulation now, so what it holds would go stale.
            self.handles.clear();
            self.world = PhysicsWorld { gravity: self.world.gravity, ..PhysicsWorld::default() };
        }
    }

    fn rigid_mut(&mut self, id: BodyId) -> Option<&mut RigidBody> {
        self.world.bodies.get_mut(*self.handles.get(&id)?)
    }

    fn dynamic(&self, id: BodyId) -> Option<&RigidBody> {
        self.world.bodies.get(*self.handles.get(&id)?).filter(|rigid| rigid.is_dynamic())
    }

    fn dynamic_mut(&mut self, id: BodyId) -> Option<&mut RigidBody> {
        self.rigid_mut(id).filter(|rigid| rigid.is_dynamic())
    }

    /// Puts a body somewhere without giving it a velocity.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) {
        if let Some(rigid) = self.rigid_mut(id) {
            rigid.set_enabled(true);
            rigid.set_position(to_pose(pose), true);
        }
    }

    /// Has a moved body get to a pose during the next step.
    pub fn move_to(&mut self, id: BodyId, pose: Pose) {
        if let Some(rigid) = self.rigid_mut(id) {
            rigid.set_next_kinematic_position(to_pose(pose));
        }
    }

    /// Wakes the dynamic bodies that may rest on a body, before it goes.
    pub fn wake_around(&mut self, id: BodyId, bodies: &Bodies) {
        let Some(bounds) = bodies.bounds(id).filter(|_| self.handles.contains_key(&id)) else { return };
        for (near, _) in bodies.near(bounds.grown(0.05)).filter(|(_, near)| near.is_dynamic()) {
            if let Some(&handle) = self.handles.get(&near) {
                self.world.wake_up(handle, true);
            }
        }
    }

    pub fn mass(&self, id: BodyId) -> Option<f32> {
        Some(self.dynamic(id)?.mass())
    }

    pub fn velocity(&self, id: BodyId) -> Option<Vec3> {
        Some(from_vector(self.dynamic(id)?.linvel()))
    }

    pub fn angular_velocity(&self, id: BodyId) -> Option<Vec3> {
        Some(from_vector(self.dynamic(id)?.angvel()))
    }

    pub fn is_awake(&self, id: BodyId) -> bool {
        self.dynamic(id).is_some_and(|rigid| rigid.is_enabled() && !rigid.is_sleeping())
    }

    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3) {
        if let Some(rigid) = self.dynamic_mut(id) {
            rigid.set_linvel(to_vector(velocity), true);
        }
    }

    pub fn set_angular_velocity(&mut self, id: BodyId, velocity: Vec3) {
        if let Some(rigid) = self.dynamic_mut(id) {
            rigid.set_angvel(to_vector(velocity), true);
        }
    }

    pub fn set_damping(&mut self, id: BodyId, linear: f32, angular: f32) {
        if let Some(rigid) = self.dynamic_mut(id) {
            rigid.set_linear_damping(linear);
            rigid.set_angular_damping(angular);
        }
    }

    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, at: Option<Vec3>) {
        let Some(rigid) = self.dynamic_mut(id) else { return };
        match at {
            Some(point) => rigid.apply_impulse_at_point(to_vector(impulse), to_vector(point), true),
            None => rigid.apply_impulse(to_vector(impulse), true),
        }
    }

    /// Advances the simulation, and returns the dynamic bodies that have moved.
    pub fn step(&mut self, seconds: f32, bodies: &Bodies) -> Vec<(BodyId, Pose)> {
        if self.dynamic.is_empty() {
            return Vec::new();
        }
        let awake: Vec<BodyId> = self.dynamic.iter().copied().filter(|&id| self.is_awake(id)).collect();
        for id in awake {
            self.insert_surroundings(id, seconds, bodies);
        }
        self.world.integration_parameters.dt = seconds;
        // With contacts merged, bodies on a bumpy mesh rock for ever.
        self.world.integration_parameters.contact_clustering = false;
        self.world.step();
        let moved = |&id: &BodyId| {
            let pose = from_pose(self.dynamic(id)?.position());
            (pose != bodies.get(id)?.pose && pose.position.is_finite()).then_some((id, pose))
        };
        self.dynamic.iter().filter_map(moved).collect()
    }

    fn insert_surroundings(&mut self, id: BodyId, seconds: f32, bodies: &Bodies) {
        let Some(bounds) = bodies.bounds(id) else {
            // It has fallen out of range.
            if let Some(rigid) = self.rigid_mut(id) {
                rigid.set_enabled(false);
            }
            return;
        };
        let travel = self.velocity(id).unwrap_or_default().clamp_length_max(1000.0) * seconds;
        for (near_id, near) in bodies.near(bounds.swept(travel).grown(MARGIN)) {
            self.insert(near_id, near);
        }
    }
}

fn colliders(body: &Body) -> Vec<ColliderBuilder> {
    let parts: Vec<_> = body.rigid_parts().collect();
    let volume = || parts.iter().map(|(_, shape)| shape.mass_properties(1.0).mass()).sum::<f32>().max(1e-12);
    let density = match body.mass.filter(|mass| *mass > 0.0) {
        _ if !body.is_dynamic() => 0.0,
        Some(mass) => mass.clamp(1e-3, 1e9) / volume(),
        None => DENSITY,
    };
    let groups = InteractionGroups::new(
        Group::from_bits_retain(body.layers.member_of),
        Group::from_bits_retain(body.layers.collides_with),
        InteractionTestMode::And,
    );
    let up_to = |value: f32, max: f32| if value > 0.0 { value.min(max) } else { 0.0 };
    let collider = |(pose, shape)| {
        ColliderBuilder::new(shape)
            .position(to_pose(pose))
            .density(density)
            .friction(up_to(body.friction, 100.0))
            .restitution(up_to(body.bounce, 1.0))
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(groups)
    };
    parts.into_iter().map(collider).collect()
}
