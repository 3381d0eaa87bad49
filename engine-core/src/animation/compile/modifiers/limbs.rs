//! Finds the limbs of two-bone IK and of feet.

use glam::Vec3A;

use super::skeleton::{Found, Skeleton, check_count};
use crate::animation::components::{GroundFeet, Leg, Limb};
use crate::animation::modifiers::feet::{Feet, LegPlan, MAX_LEGS};
use crate::animation::modifiers::limb::LimbPlan;
use crate::model::Joint;
use crate::model::rig::{Bone, Side};

/// The step limit if none is given, as a share of the height of the hips. Leaning adds to it.
const STEP_SHARE: f32 = 0.6;

impl Skeleton<'_> {
    pub fn limb(&self, limb: &Limb) -> Found<LimbPlan> {
        let (joints, label) = match limb {
            Limb::LeftArm => (self.rig.arm(Side::Left), "left arm"),
            Limb::RightArm => (self.rig.arm(Side::Right), "right arm"),
            Limb::LeftLeg => (self.rig.leg(Side::Left), "left leg"),
            Limb::RightLeg => (self.rig.leg(Side::Right), "right leg"),
            Limb::Joints { upper, lower, end } => return self.chosen_limb(upper, lower, end),
        };
        let joints = joints.ok_or_else(|| format!("no {label} was recognised in the model, so choose its joints"))?;
        self.limb_plan(joints)
    }

    fn chosen_limb(&self, upper: &Joint, lower: &Joint, end: &Joint) -> Found<LimbPlan> {
        let or_parent_of = |joint: &Joint, child: usize| {
            let node = self.optional(joint)?.or(self.model.nodes[child].parent);
            node.ok_or_else(|| format!("no joint is above \"{}\", so it has no limb", self.name(child)))
        };
        let end = self.required(end, "the end of a limb")?;
        let lower = or_parent_of(lower, end)?;
        let upper = or_parent_of(upper, lower)?;
        self.check_below(end, lower)?;
        self.limb_plan([upper, lower, end])
    }

    fn limb_plan(&self, [upper, lower, end]: [usize; 3]) -> Found<LimbPlan> {
        self.check_below(lower, upper)?;
        let direction = |from: usize, to: usize| {
            let bone = (self.position(to) - self.position(from)).try_normalize();
            bone.ok_or_else(|| format!("\"{}\" and \"{}\" are at one place", self.name(from), self.name(to)))
        };
        let along = direction(upper, lower)?;
        let bend_at_rest = direction(lower, end)?.reject_from_normalized(along);
        let fold = (bend_at_rest + self.expected_fold(lower, along)).reject_from_normalized(along);
        Ok(LimbPlan {
            upper: self.named(upper),
            lower: self.named(lower),
            end: self.named(end),
            fold: self.in_space_of(upper, fold).normalize_or(Vec3A::X),
            is_detached: !self.is_at_or_below(end, lower),
            path: self.paths(Some(upper), [lower, end]),
        })
    }

    /// Forearms fold forwards and shins backwards. Its length is the sine of the bend at rest that would outweigh it.
    fn expected_fold(&self, lower: usize, along: Vec3A) -> Vec3A {
        let forward = Vec3A::from(self.rig.forward());
        match self.rig.bone_of(lower) {
            Some(Bone::LeftLowerArm | Bone::RightLowerArm) => forward * 0.3,
            Some(Bone::LeftLowerLeg | Bone::RightLowerLeg) => forward * -0.3,
            _ if along.y < -0.8 => forward * -0.01,
            _ => forward * 0.01,
        }
    }

    fn leg_plan(&self, limb: LimbPlan, toes: Option<usize>) -> LegPlan {
        let foot = limb.end.node;
        let first_child = || self.model.nodes.iter().position(|node| node.parent == Some(foot));
        let toes = toes.or_else(first_child).unwrap_or(foot);
        LegPlan { limb, toes: self.named(toes), ankle_height: self.position(foot).y.max(0.0), rays: [0; 2] }
    }

    fn legs(&self, chosen: &[Leg]) -> Found<Vec<LegPlan>> {
        check_count(chosen.len(), MAX_LEGS, "legs")?;
        let mut legs: Vec<LegPlan> = Vec::new();
        for leg in chosen {
            let limb = self.chosen_limb(&leg.upper, &leg.lower, &leg.foot)?;
            let overlaps = |other: &LegPlan| {
                self.is_at_or_below(limb.upper.node, other.limb.upper.node)
                    || self.is_at_or_below(other.limb.upper.node, limb.upper.node)
            };
            if let Some(other) = legs.iter().find(|other| overlaps(other)) {
                return Err(format!("the legs of \"{}\" and \"{}\" share a joint", other.limb.end.name, limb.end.name));
            }
            legs.push(self.leg_plan(limb, self.optional(&leg.toes)?));
        }
        if chosen.is_empty() {
            for (side, toes) in [(Side::Left, Bone::LeftToes), (Side::Right, Bone::RightToes)] {
                let joints = self.rig.leg(side).ok_or("no legs were recognised in the model, so list them")?;
                legs.push(self.leg_plan(self.limb_plan(joints)?, self.rig.node(toes)));
            }
        }
        Ok(legs)
    }

    fn pelvis(&self, chosen: &Joint, legs: &[LegPlan]) -> Found<usize> {
        if let Some(pelvis) = self.optional(chosen)? {
            for leg in legs {
                self.check_below(leg.limb.upper.node, pelvis)?;
            }
            return Ok(pelvis);
        }
        let is_above_all = |top: &usize| legs.iter().all(|leg| self.is_at_or_below(leg.limb.upper.node, *top));
        let nearest = self.lineage(legs[0].limb.upper.node).skip(1).find(is_above_all);
        // Some rigs hang the legs from a joint of their own, beside the spine.
        let hips = self.rig.node(Bone::Hips).filter(is_above_all);
        Ok(hips.or(nearest).ok_or("no joint is above all the legs, to be their pelvis")?)
    }

    /// The legs' rays are yet to be numbered.
    pub fn feet(&self, settings: &GroundFeet) -> Found<Feet> {
        let legs = self.legs(&settings.legs)?;
        let pelvis = self.pelvis(&settings.pelvis, &legs)?;
        let hip_height = legs.iter().map(|leg| self.position(leg.limb.upper.node).y).fold(0.0, f32::max);
        let max_tilt = settings.max_tilt.clamp(0.0, 70.0);
        let max_slope = max_tilt.to_radians().tan();
        let lean = settings.lean.unwrap_or(f32::from(legs.len() > 2)).clamp(0.0, 1.0);
        let radius = legs.iter().map(|leg| self.position(leg.limb.end.node).with_y(0.0).length()).fold(0.0, f32::max);
        let usual_step = hip_height * STEP_SHARE + radius * max_slope * lean;
        Ok(Feet {
            pelvis: self.named(pelvis),
            pelvis_weight: settings.pelvis_weight.clamp(0.0, 1.0),
            max_step: settings.max_step.filter(|step| step.is_finite()).unwrap_or(usual_step).clamp(0.0, 1e4),
            max_tilt,
            max_slope,
            lean,
            smoothing: settings.smoothing.max(0.0),
            paths: self.paths(Some(pelvis), legs.iter().flat_map(|leg| [leg.limb.lower.node, leg.limb.end.node])),
            legs,
        })
    }
}
