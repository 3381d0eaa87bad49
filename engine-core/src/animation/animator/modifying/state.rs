//! The part of a snapshot that belongs to modifiers.

use std::ops::Range;

use glam::{Affine3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::animation::components::ParameterKind;
use crate::animation::graph::Graph;
use crate::animation::modifiers::Memory;
use crate::animation::modifiers::surroundings::{Situation, Surroundings};

/// Its default fits a graph with no modifiers and no vectors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Modifying {
    pub surroundings: Surroundings,
    /// The character's place in the last tick, and in the one before.
    pub places: [Option<Affine3A>; 2],
    /// How many ticks there have been. A memory that missed one is out of date.
    pub ticks: u64,
    /// One for each modifier.
    pub current: Vec<Memory>,
    /// Those of states that are fading out. Such a state may be playing anew at the same time.
    pub leaving: Vec<Memory>,
    /// One for each ground ray.
    pub strides: Vec<Stride>,
}

/// How the joint of a ground ray moves over the ground, along the model's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    /// After the last tick.
    position: Option<Vec3A>,
    pub velocity: Vec3A,
}

fn initial_vectors(graph: &Graph) -> Vec<Vec3> {
    let initial = |kind| match kind {
        ParameterKind::Vector { initial, .. } => Some(if initial.is_finite() { initial } else { Vec3::ZERO }),
        _ => None,
    };
    let all = graph.parameters.iter().map(|parameter| initial(parameter.kind));
    if all.clone().all(|vector| vector.is_none()) {
        return Vec::new();
    }
    all.map(Option::unwrap_or_default).collect()
}

impl Modifying {
    pub fn new(graph: &Graph) -> Self {
        let current: Vec<_> = graph.modifiers.iter().map(|plan| plan.modifier.new_memory()).collect();
        let surroundings = Surroundings {
            vectors: initial_vectors(graph),
            world_from_model: Affine3A::IDENTITY,
            ground: vec![None; graph.ground_probes.len()],
        };
        let leaving = current[..graph.final_modifiers.start].to_vec();
        let strides = vec![Stride::default(); graph.ground_probes.len()];
        Self { surroundings, places: [None; 2], ticks: 0, current, leaving, strides }
    }

    pub fn fits(&self, graph: &Graph) -> bool {
        let new = Self::new(graph);
        let are_alike = |own: &[Memory], others: &[Memory]| {
            own.len() == others.len() && own.iter().zip(others).all(|(own, other)| own.has_shape_of(other))
        };
        self.surroundings.vectors.len() == new.surroundings.vectors.len()
            && self.surroundings.ground.len() == new.surroundings.ground.len()
            && self.strides.len() == new.strides.len()
            && are_alike(&self.current, &new.current)
            && are_alike(&self.leaving, &new.leaving)
    }

    pub fn start_tick(&mut self) {
        if !self.current.is_empty() {
            self.ticks = self.ticks.wrapping_add(1);
            self.places = [Some(self.surroundings.world_from_model), self.places[0]];
        }
    }

    /// `joints` are as the tick has left them.
    pub fn end_tick(&mut self, graph: &Graph, joints: &[Affine3A], seconds: f32) {
        if self.strides.is_empty() {
            return;
        }
        let situation = Situation::new(&self.surroundings, self.places[1], graph.size);
        let is_teleported = situation.is_teleported(seconds);
        let travel = situation.model_from_world.transform_vector3a(situation.travel());
        for (probe, stride) in graph.ground_probes.iter().zip(&mut self.strides) {
            let position = joints[probe.node].translation;
            match stride.position.replace(position) {
                Some(_) if seconds < 1e-5 => {}
                Some(last) if !is_teleported => stride.velocity = (position - last + travel).with_y(0.0) / seconds,
                _ => stride.velocity = Vec3A::ZERO,
            }
        }
    }

    /// Lets the modifiers of a state that starts to fade out carry on from where they are.
    pub fn leave(&mut self, modifiers: Range<usize>) {
        for index in modifiers {
            self.leaving[index].copy_from(&self.current[index]);
        }
    }

    /// Takes over what it shares with the same part of an earlier version of its graph.
    pub fn keep(&mut self, graph: &Graph, old: &Self, old_graph: &Graph) {
        self.places = old.places;
        self.ticks = old.ticks;
        self.surroundings.world_from_model = old.surroundings.world_from_model;
        for (plan, vector) in graph.parameters.iter().zip(&mut self.surroundings.vectors) {
            let same = old_graph.parameters.iter().position(|other| other.id == plan.id && other.kind == plan.kind);
            if let Some(old_vector) = same.and_then(|same| old.surroundings.vectors.get(same)) {
                *vector = *old_vector;
            }
        }
        for (probe, hit) in graph.ground_probes.iter().zip(&mut self.surroundings.ground) {
            let same = old_graph.ground_probes.iter().position(|other| other.node == probe.node);
            *hit = same.and_then(|same| old.surroundings.ground[same]);
        }
        for (plan, memory) in graph.modifiers.iter().zip(&mut self.current) {
            let same = old_graph.modifiers.iter().position(|other| other.id == plan.id && other.reads == plan.reads);
            let Some(same) = same.filter(|same| memory.has_shape_of(&old.current[*same])) else { continue };
            // Feet and springs cannot be worked out afresh. The others can, and so show an edit before the next tick.
            if plan.modifier.needs_past() {
                memory.copy_from(&old.current[same]);
                memory.weight = if plan.weight.parameter.is_none() { plan.weight.value(&[]) } else { memory.weight };
            }
        }
    }
}
