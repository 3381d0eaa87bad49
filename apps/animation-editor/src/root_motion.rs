//! Choosing the joint that gives root motion.

use engine_core::Diagnostic;
use engine_core::animation::components::{Character, Joint};
use engine_core::animation::{Carriers, Graph};
use engine_core::model::Model;
use shell::{ActionName, Workspace, named};

use crate::rig::Rig;

pub const TAKE_OUT: ActionName = named("use_root_motion", "Use root motion");

pub fn carriers_of(model: &Model) -> Option<Carriers> {
    Carriers::of(&engine_core::model::rig::Rig::of(model))
}

/// The root joint that a new character starts with.
///
/// Hips are never taken unasked. Their sway would leave the pose, and feet would slide in a game that ignores it.
pub fn first_root_joint(model: &Model) -> Joint {
    let root = carriers_of(model).and_then(|carriers| carriers.root);
    Joint(root.map(|node| model.nodes[node].name.clone()).unwrap_or_default())
}

pub fn is_about_travel(graph: &Graph, problem: &Diagnostic) -> bool {
    graph.travel_fault().is_some_and(|(own, _)| own.record == problem.record && own.message == problem.message)
}

/// Takes root motion from the joint that carries the loops which travel in the pose.
pub fn take_out_travel(workspace: &mut Workspace, rig: &Rig) {
    let Some((_, joint)) = rig.graph.travel_fault() else { return };
    let Some(record) = rig.character_record(&workspace.tab.document) else { return };
    workspace.edit(TAKE_OUT.label, |tx| {
        tx.update(record, |character: &mut Character| character.root_joint = Joint(joint.to_owned()))
    });
}
