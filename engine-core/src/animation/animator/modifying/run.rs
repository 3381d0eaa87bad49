//! Runs the modifiers of one evaluation.

use glam::{Affine3A, Vec4};

use super::state::Modifying;
use crate::animation::clips::curves::CurveValue;
use crate::animation::graph::{Graph, ModifierPlan};
use crate::animation::modifiers::Memory;
use crate::animation::modifiers::posing::Posing;
use crate::animation::modifiers::surroundings::Situation;

/// Which memory a modifier plays with.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Current,
    Leaving,
}

pub struct Run<'a> {
    pub graph: &'a Graph,
    pub state: &'a mut Modifying,
    /// Those of the parameters.
    pub values: &'a [f32],
    pub curves: &'a [CurveValue],
    /// The length of the tick. Outside a tick, no memory changes.
    pub seconds: Option<f32>,
    pub joints: &'a mut [Affine3A],
}

/// Notes that a modifier plays in this tick, and moves its weight on.
fn wake(memory: &mut Memory, plan: &ModifierPlan, wanted: f32, tick: u64, seconds: f32) {
    let has_played = memory.tick == Some(tick.wrapping_sub(1));
    let gap = wanted - memory.weight;
    if has_played && gap.abs() * plan.fade > seconds {
        memory.weight += (seconds / plan.fade).copysign(gap);
    } else {
        memory.weight = wanted;
    }
    memory.is_running &= has_played;
    memory.tick = Some(tick);
}

impl Run<'_> {
    /// Changes a pose within a tree. It places only the joints that the modifier reads.
    pub fn in_tree(&mut self, modifier: usize, role: Role, pose: &mut [Vec4]) {
        self.modify(modifier, role, pose, &self.graph.modifiers[modifier].reads);
    }

    /// Places the joints of the pose that the layers have made, and changes it. Only what moves is placed again.
    pub fn after_layers(&mut self, pose: &mut [Vec4]) {
        let Graph { layout, model, modifiers, final_modifiers, .. } = self.graph;
        layout.to_model_space(pose, model, self.joints);
        for index in final_modifiers.clone() {
            if !self.modify(index, Role::Current, pose, &[]) {
                continue;
            }
            let moves = &modifiers[index].moves;
            // All joints together are placed several at a time.
            if moves.len() * 3 > model.nodes.len() {
                layout.to_model_space(pose, model, self.joints);
            } else {
                Posing { layout, model, pose, joints: self.joints }.place(moves);
            }
        }
    }

    /// Returns whether it had any weight. `unplaced` are placed first.
    fn modify(&mut self, index: usize, role: Role, pose: &mut [Vec4], unplaced: &[usize]) -> bool {
        let plan = &self.graph.modifiers[index];
        let Modifying { surroundings, places, ticks, current, leaving, .. } = &mut *self.state;
        let memory = if role == Role::Current { &mut current[index] } else { &mut leaving[index] };
        let wanted = plan.weight.value(self.values).min(1.0);
        let mut seconds = None;
        if let Some(tick_length) = self.seconds
            && memory.tick != Some(*ticks)
        {
            wake(memory, plan, wanted, *ticks, tick_length);
            seconds = Some(tick_length);
        }
        let is_up_to_date = memory.tick == Some(*ticks);
        let faded = if is_up_to_date { memory.weight } else { wanted };
        let weight = (faded * plan.curve.map_or(1.0, |curve| self.curves[curve].or(1.0))).min(1.0);
        if weight <= 0.0 {
            memory.is_running &= seconds.is_none();
            return false;
        }
        let mut posing = Posing { layout: &self.graph.layout, model: &self.graph.model, pose, joints: self.joints };
        posing.place(unplaced);
        let situation = Situation::new(surroundings, places[1], self.graph.size);
        if let Some(seconds) = seconds {
            plan.modifier.advance(memory, posing.joints, &situation, seconds);
        }
        let memory = (is_up_to_date && memory.is_running).then_some(&*memory);
        plan.modifier.apply(memory, &mut posing, &situation, weight);
        true
    }
}
