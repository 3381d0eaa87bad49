//! What a game tells an animator besides numbers: targets, the character's place, and the ground.

use glam::{Affine3A, Vec3};

use super::Animator;
use crate::animation::components::ParameterKind;
use crate::animation::modifiers::Modifier;
use crate::animation::modifiers::surroundings::{GroundHit, GroundRay, Situation};
use crate::document::RecordId;

/// A line or a capsule that shows what a modifier does, in the model's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guide {
    /// The modifier's record in the graph's document.
    pub record: RecordId,
    /// One end.
    pub from: Vec3,
    /// The other end. For a sphere it is the same.
    pub to: Vec3,
    /// Zero for a line.
    pub radius: f32,
}

impl Animator {
    /// Sets a Vector parameter, and returns whether the graph has one of this name.
    pub fn set_vector(&mut self, name: &str, vector: Vec3) -> bool {
        let Some(number) = self.graph.parameter_number(name) else { return false };
        self.set_vector_by_number(number, vector);
        self.vector(number).is_some()
    }

    /// As [`Self::set_vector`], by the parameter's number. Another number, or a vector that is not finite, is ignored.
    pub fn set_vector_by_number(&mut self, number: usize, vector: Vec3) {
        if vector.is_finite() && self.vector(number).is_some() {
            self.state.modifying.surroundings.vectors[number] = vector;
        }
    }

    /// A parameter's value, by its number, if it is a vector.
    pub fn vector(&self, number: usize) -> Option<Vec3> {
        match self.graph.parameters.get(number)?.kind {
            ParameterKind::Vector { .. } => Some(self.state.modifying.surroundings.vectors[number]),
            _ => None,
        }
    }

    /// Says where the character is in the world, for the next ticks. A place that is flat or not finite is ignored.
    ///
    /// A move of over a metre plus 50 m/s, or a turn of over 90°, is a teleport, which shakes nothing.
    pub fn set_place(&mut self, world_from_model: Affine3A) {
        if world_from_model.is_finite() && world_from_model.inverse().is_finite() {
            self.state.modifying.surroundings.world_from_model = world_from_model;
        }
    }

    /// Where the character was last said to be.
    pub fn place(&self) -> Affine3A {
        self.state.modifying.surroundings.world_from_model
    }

    /// The rays whose answers the feet need for the next tick. A graph always has the same number. Set the place first.
    pub fn ground_rays(&self) -> impl ExactSizeIterator<Item = GroundRay> {
        (0..self.graph.ground_probes.len()).map(|number| self.ground_ray(number))
    }

    fn ground_ray(&self, number: usize) -> GroundRay {
        let probe = self.graph.ground_probes[number];
        let ahead = (self.state.modifying.strides[number].velocity * probe.lead).clamp_length_max(probe.reach * 0.6);
        let above = Vec3::from(self.joints[probe.node].translation + ahead).with_y(probe.reach);
        let down = self.place().transform_vector3(Vec3::NEG_Y);
        GroundRay {
            origin: self.place().transform_point3(above),
            direction: down.normalize_or(Vec3::NEG_Y),
            length: down.length() * probe.reach * 2.0,
        }
    }

    /// Answers a ray, by its place in [`Self::ground_rays`]. The answer stays until the next one.
    ///
    /// With `None`, as for a character that is jumping, the foot is left as in the clip. An unknown number is ignored.
    pub fn set_ground(&mut self, number: usize, hit: Option<GroundHit>) {
        if let Some(answer) = self.state.modifying.surroundings.ground.get_mut(number) {
            *answer = hit.filter(|hit| hit.point.is_finite() && hit.normal.is_finite());
        }
    }

    /// Answers every ground ray with `cast`.
    pub fn find_ground(&mut self, mut cast: impl FnMut(GroundRay) -> Option<GroundHit>) {
        for number in 0..self.graph.ground_probes.len() {
            let hit = cast(self.ground_ray(number));
            self.set_ground(number, hit);
        }
    }

    /// Where a look-at's limits are measured from, in the model's space. Its Z is straight ahead, and its Y is up.
    #[doc(hidden)]
    pub fn gaze_frame(&self, record: RecordId) -> Option<Affine3A> {
        match &self.graph.modifiers.iter().find(|plan| plan.id == record)?.modifier {
            Modifier::LookAt(gaze) => Some(gaze.frame(&self.joints)),
            _ => None,
        }
    }

    /// What shows the work of each modifier of the whole character and of the states that are playing.
    pub fn guides(&self) -> Vec<Guide> {
        let graph = &*self.graph;
        let situation = Situation::new(&self.state.modifying.surroundings, None, self.graph.size);
        let in_states = self.state.layers.iter().flat_map(|playing| graph.states[playing.state].modifiers.clone());
        let mut guides = Vec::new();
        for plan in in_states.chain(graph.final_modifiers.clone()).map(|index| &graph.modifiers[index]) {
            plan.modifier.draw(&self.joints, &situation, &mut |from, to, radius| {
                guides.push(Guide { record: plan.id, from: from.into(), to: to.into(), radius });
            });
        }
        guides
    }
}
