//! Compiles modifiers. One with a fault is reported, and passes its pose on unchanged.

mod chains;
mod limbs;
mod moved;
mod skeleton;

use glam::{Mat3A, Vec3, Vec3A};

use self::skeleton::{Found, Skeleton, check_count};
use super::Compiler;
use crate::Severity;
use crate::animation::components::{
    EndRotation, GroundFeet, LookAt, ParameterKind, Springs, Target, TwoBoneIk, VectorSpace,
};
use crate::animation::graph::{Graph, GroundProbe, ModifierPlan};
use crate::animation::modifiers::Modifier;
use crate::animation::modifiers::feet::Feet;
use crate::animation::modifiers::limb::{EndTurn, Reach};
use crate::animation::modifiers::target::{Anchor, TargetPlan};
use crate::document::{Record, RecordId};
use crate::model::rig::Rig;

/// Each has its own memory in every animator and snapshot.
const MAX_MODIFIERS: usize = 1000;

/// The fields that every modifier has.
pub struct Shared {
    pub base: RecordId,
    weight: f32,
    parameter: RecordId,
    fade: f32,
    curve: String,
}

impl Shared {
    /// `None` if the record is no modifier.
    pub fn of(record: &Record) -> Option<Self> {
        if let Some(TwoBoneIk { base, weight, parameter, fade, curve, .. }) = record.component() {
            return Some(Self { base, weight, parameter, fade, curve });
        }
        if let Some(GroundFeet { base, weight, parameter, fade, curve, .. }) = record.component() {
            return Some(Self { base, weight, parameter, fade, curve });
        }
        if let Some(LookAt { base, weight, parameter, fade, curve, .. }) = record.component() {
            return Some(Self { base, weight, parameter, fade, curve });
        }
        let Springs { base, weight, parameter, fade, curve, .. } = record.component()?;
        Some(Self { base, weight, parameter, fade, curve })
    }
}

/// The joints whose places a modifier reads, and the highest of those that it moves.
fn joints_of(modifier: &Modifier) -> (Vec<usize>, Vec<usize>) {
    let mut read = Vec::new();
    let mut moved = Vec::new();
    match modifier {
        Modifier::TwoBoneIk(reach) => {
            read.extend([reach.limb.lower.node, reach.limb.end.node]);
            read.extend(reach.pole.iter().chain([&reach.target]).filter_map(TargetPlan::joint));
            moved.extend([reach.limb.upper.node, reach.limb.end.node]);
        }
        Modifier::GroundFeet(feet) => {
            read.extend(feet.legs.iter().flat_map(|leg| [leg.limb.lower.node, leg.limb.end.node, leg.toes.node]));
            moved.extend(feet.legs.iter().map(|leg| leg.limb.end.node).chain([feet.pelvis.node]));
        }
        Modifier::LookAt(gaze) => {
            read.extend(gaze.target.joint().into_iter().chain([gaze.head]));
            moved.extend(gaze.path.first());
        }
        Modifier::Springs(springs) => {
            moved.extend(springs.bones.iter().map(|bone| bone.joint.node));
            read.extend(&moved);
            read.extend(springs.colliders.iter().flat_map(|capsule| &capsule.joints).map(|joint| joint.node));
        }
    }
    (read, moved)
}

impl Compiler<'_> {
    /// Compiles the modifiers that have no parent, which act after all layers.
    pub(super) fn final_modifiers(&mut self) {
        let first = self.graph.modifiers.len();
        let document = self.document;
        let top: Vec<_> = self.hierarchy.children(None).collect();
        for id in top {
            if let Some(record) = document.record(id)
                && let Some(shared) = Shared::of(record)
            {
                self.modifier(id, record, &shared);
            }
        }
        self.graph.final_modifiers = first..self.graph.modifiers.len();
    }

    /// Returns its place among the graph's modifiers.
    pub(super) fn modifier(&mut self, id: RecordId, record: &Record, shared: &Shared) -> Option<usize> {
        let weight = self.amount(id, shared.weight, shared.parameter);
        let model = self.graph.model.clone();
        if model.nodes.is_empty() {
            return None;
        }
        let rig = self.rig();
        let built = check_count(self.graph.modifiers.len(), MAX_MODIFIERS - 1, "other modifiers before it");
        let skeleton = Skeleton::new(&model, &rig);
        if self.repeats_feet(id, record, &skeleton) {
            let cause = "it does nothing, since the whole character has these feet on the ground already";
            self.report(Severity::Warning, id, cause);
            return None;
        }
        let modifier = match built.and_then(|()| self.graph.build_modifier(record, &skeleton)) {
            Ok(Some(modifier)) => modifier,
            Ok(None) => {
                self.report(Severity::Warning, id, "it has no target, so it does nothing");
                return None;
            }
            Err(cause) => {
                self.report(Severity::Error, id, cause);
                return None;
            }
        };
        self.graph.size = skeleton.rest.iter().map(|joint| joint.translation.length()).fold(0.0, f32::max);
        let (read, moved) = joints_of(&modifier);
        let curve = self.curve(id, &shared.curve);
        self.graph.modifiers.push(ModifierPlan {
            id,
            weight,
            fade: shared.fade.max(0.0),
            curve,
            reads: skeleton.paths(None, read),
            moves: skeleton.subtrees(&moved),
            modifier,
        });
        Some(self.graph.modifiers.len() - 1)
    }

    /// Whether `record` moves a foot that the whole character's feet move too, which would take it twice as far.
    fn repeats_feet(&self, id: RecordId, record: &Record, skeleton: &Skeleton) -> bool {
        let Some(settings) = record.component() else { return false };
        let ankles = |settings: &GroundFeet| -> Vec<usize> {
            let legs = skeleton.feet(settings).map(|feet| feet.legs).unwrap_or_default();
            legs.iter().map(|leg| leg.limb.end.node).collect()
        };
        let own = ankles(&settings);
        let earlier = self.children::<GroundFeet>(None).into_iter().take_while(|(other, _)| *other != id);
        let mut in_use = earlier.filter(|(_, settings)| settings.weight > 0.0);
        in_use.any(|(_, settings)| ankles(&settings).iter().any(|ankle| own.contains(ankle)))
    }
}

impl Graph {
    /// `None` if it needs a target and has none.
    fn build_modifier(&mut self, record: &Record, skeleton: &Skeleton) -> Found<Option<Modifier>> {
        if let Some(settings) = record.component() {
            return Ok(self.reach(&settings, skeleton)?.map(|reach| Modifier::TwoBoneIk(Box::new(reach))));
        }
        if let Some(settings) = record.component() {
            let mut feet = skeleton.feet(&settings)?;
            self.number_rays(&mut feet);
            return Ok(Some(Modifier::GroundFeet(feet)));
        }
        if let Some(settings) = record.component::<LookAt>() {
            let Some(target) = self.target(&settings.target, skeleton)? else { return Ok(None) };
            return Ok(Some(Modifier::LookAt(skeleton.gaze(&settings, target)?)));
        }
        Ok(Some(Modifier::Springs(skeleton.springs(&record.component().unwrap_or_default())?)))
    }

    /// A Vector parameter's number and space. `None` if none is chosen.
    fn vector_parameter(&self, id: RecordId) -> Found<Option<(usize, VectorSpace)>> {
        if id.some().is_none() {
            return Ok(None);
        }
        let number = self.parameters.iter().position(|parameter| parameter.id == id);
        let number = number.ok_or("it uses a parameter that has been deleted")?;
        match self.parameters[number].kind {
            ParameterKind::Vector { space, .. } => Ok(Some((number, space))),
            _ => Err(format!("it needs a vector, and the parameter \"{}\" is not one", self.parameters[number].name)),
        }
    }

    /// `None` if nothing of it is set.
    fn target(&self, target: &Target, skeleton: &Skeleton) -> Found<Option<TargetPlan>> {
        let offset = Vec3A::from(target.offset);
        if let Some((parameter, space)) = self.vector_parameter(target.parameter)? {
            let anchor = Anchor::Parameter { parameter, is_in_world: space == VectorSpace::World };
            return Ok(Some(TargetPlan { anchor, offset }));
        }
        if let Some(node) = skeleton.optional(&target.joint)? {
            // The offset is in metres, whatever the scale of the armature.
            let axes = skeleton.rest[node].matrix3;
            let scale = Vec3A::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length());
            let anchor = Anchor::Joint { joint: skeleton.named(node) };
            return Ok(Some(TargetPlan { anchor, offset: offset / scale.max(Vec3A::splat(1e-9)) }));
        }
        Ok((offset != Vec3A::ZERO).then_some(TargetPlan { anchor: Anchor::Model, offset }))
    }

    fn reach(&self, settings: &TwoBoneIk, skeleton: &Skeleton) -> Found<Option<Reach>> {
        let limb = skeleton.limb(&settings.limb)?;
        let Some(target) = self.target(&settings.target, skeleton)? else { return Ok(None) };
        skeleton.check_still(&target, limb.upper.node)?;
        let end_rotation = match settings.end_rotation {
            EndRotation::Limb => EndTurn::Limb,
            EndRotation::Clip => EndTurn::Clip,
            EndRotation::Target => EndTurn::Target {
                angles: settings.angles,
                parameter: self.vector_parameter(settings.angles_parameter)?.map(|(number, _)| number),
                rest: if target.joint().is_some() { Mat3A::IDENTITY } else { skeleton.rest[limb.end.node].matrix3 },
            },
        };
        let pole = self.target(&settings.pole, skeleton)?;
        Ok(Some(Reach { limb, target, pole, softness: settings.softness.clamp(0.0, 0.5), end_rotation }))
    }

    /// A joint has one ray, however many nodes put it on the ground.
    fn number_rays(&mut self, feet: &mut Feet) {
        let probes = &mut self.ground_probes;
        for leg in &mut feet.legs {
            leg.rays = [leg.limb.end.node, leg.toes.node].map(|node| {
                let number = probes.iter().position(|probe| probe.node == node).unwrap_or(probes.len());
                if number == probes.len() {
                    probes.push(GroundProbe { node, reach: 0.0, lead: 0.0 });
                }
                probes[number].reach = probes[number].reach.max(feet.max_step);
                number
            });
            // Toes look ahead by as long as the foot takes to rise, so that it clears the next step.
            let [ankle, toes] = leg.rays;
            if toes != ankle {
                probes[toes].lead = probes[toes].lead.max(feet.smoothing);
            }
        }
    }

    /// Where the target of a new `TwoBoneIk` or `LookAt` shows well what that does, in the model's space.
    #[doc(hidden)]
    pub fn suggested_target(&self, record: &Record) -> Option<Vec3> {
        let rig = Rig::of(&self.model);
        let skeleton = Skeleton::new(&self.model, &rig);
        if let Some(settings) = record.component::<LookAt>() {
            let (head, _) = *skeleton.look_chain(&settings.chain).ok()?.last()?;
            let head = skeleton.position(head);
            return Some((head + skeleton.facing(&settings) * head.length() * 0.8).into());
        }
        let limb = skeleton.limb(&record.component::<TwoBoneIk>()?.limb).ok()?;
        let upper = skeleton.position(limb.upper.node);
        let whole = skeleton.position(limb.end.node) - upper;
        Some((upper + whole * 0.55 + Vec3A::from(rig.forward()) * whole.length() * 0.55).into())
    }
}
