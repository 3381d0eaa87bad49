//! Which joints a modifier has found, for an editor to show.

use crate::animation::graph::Graph;
use crate::animation::modifiers::Modifier;
use crate::animation::modifiers::limb::LimbPlan;
use crate::animation::modifiers::posing::NamedJoint;
use crate::document::RecordId;

fn joints_in(limb: &LimbPlan) -> [&NamedJoint; 3] {
    [&limb.upper, &limb.lower, &limb.end]
}

impl Graph {
    /// The names of the joints that a modifier turns or moves. None for any other record, or if it has a fault.
    #[doc(hidden)]
    pub fn moved_joints(&self, id: RecordId) -> Vec<&str> {
        let Some(plan) = self.modifiers.iter().find(|plan| plan.id == id) else { return Vec::new() };
        let joints: Vec<&NamedJoint> = match &plan.modifier {
            Modifier::TwoBoneIk(reach) => joints_in(&reach.limb).into(),
            Modifier::GroundFeet(feet) => {
                [&feet.pelvis].into_iter().chain(feet.legs.iter().flat_map(|leg| joints_in(&leg.limb))).collect()
            }
            Modifier::LookAt(gaze) => gaze.chain.iter().map(|link| &link.joint).collect(),
            Modifier::Springs(springs) => springs.bones.iter().map(|bone| &bone.joint).collect(),
        };
        joints.into_iter().map(|joint| joint.name.as_str()).collect()
    }
}
