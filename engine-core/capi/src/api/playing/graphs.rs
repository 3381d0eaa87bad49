//! Animation graphs, with no level
//!
//! Load a graph once, and create an animator from it for each character. It can drive your own skeleton: its clips then
//! play on your joints of the same names, whatever the units and the axes of the root, as they do on another model of
//! the same rig. A namespace such as "mixamorig:" is ignored. Joints that no clip moves keep your rest pose.

use std::sync::Arc;

use engine_core::Severity;
use engine_core::animation::{Animator, Graph};
use engine_core::assets::AssetKind;
use engine_core::glam::Quat;
use engine_core::model::{Model, SkeletonJoint};

use crate::api::basics::{quintet_animator, quintet_game, quintet_graph};
use crate::boundary::calls::{act, answer};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::pointers::{In, Out, Text};
use crate::math::{quintet_vec3, quintet_vec4};
use crate::objects::animators::{ANIMATORS, GRAPHS, OwnAnimator, intern_names, own_animator};
use crate::objects::session::GAMES;
use crate::status::quintet_status;

const MAX_JOINTS: usize = 65_536;
const MAX_MORPHS: u32 = 1024;

/// Where a joint is, relative to its parent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct quintet_joint_pose {
    pub translation: quintet_vec3,
    /// A quaternion.
    pub rotation: quintet_vec4,
    pub scale: quintet_vec3,
}

/// A joint of your own skeleton.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct quintet_skeleton_joint {
    pub name: Text,
    /// The index of its parent, which may come before or after it, or -1.
    pub parent: i32,
    /// How many morph targets the mesh of this name has. Their weights come in the model's order.
    pub morph_count: u32,
    pub rest: quintet_joint_pose,
    pub reserved: [u64; 2],
}

fn checked(joint: &quintet_skeleton_joint, index: usize) -> Outcome<SkeletonJoint> {
    let place = format!("joints[{index}]");
    checks::unused(&joint.reserved, &place)?;
    let quintet_vec4 { x, y, z, w } = joint.rest.rotation;
    let rotation = Quat::from_xyzw(x, y, z, w);
    if !rotation.length().is_normal() {
        return Err(Failure::bad_argument(format!("`{place}.rest.rotation` is not a rotation")));
    }
    if joint.morph_count > MAX_MORPHS {
        return Err(Failure::bad_argument(format!("`{place}.morph_count` is over the limit of {MAX_MORPHS}")));
    }
    Ok(SkeletonJoint {
        name: joint.name.read(&format!("{place}.name"))?.to_owned(),
        parent: (joint.parent != -1).then_some(joint.parent as u32 as usize),
        translation: checks::vector(joint.rest.translation, &format!("{place}.rest.translation"))?,
        rotation: rotation.normalize(),
        scale: checks::vector(joint.rest.scale, &format!("{place}.rest.scale"))?,
        morph_count: joint.morph_count as usize,
    })
}

fn handle_of(graph: Arc<Graph>) -> Outcome<quintet_graph> {
    if let Some(error) = graph.problems.iter().find(|problem| problem.severity == Severity::Error) {
        return Err(error.clone().into());
    }
    intern_names(&graph);
    Ok(GRAPHS.insert(|_| graph)?.0)
}

/// Loads a graph for its own model. It fails if the graph has an error. The graph is yours to release, and does not need
/// the game afterwards.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_graph(game: quintet_game, path: Text, out: Out<quintet_graph>) -> quintet_status {
    answer(out, || {
        let (_, graph) = GAMES.take(game)?.load(path.read("path")?, AssetKind::Graph)?;
        handle_of(graph)
    })
}

/// As quintet_load_graph, for your own skeleton, which is copied. Poses then have your joints in your order. It fails if
/// a clip cannot be retargeted to them, or if the graph's root joint or a joint of a mask has no match among them.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_graph_for_skeleton(
    game: quintet_game,
    path: Text,
    joints: In<quintet_skeleton_joint>,
    joint_count: usize,
    out: Out<quintet_graph>,
) -> quintet_status {
    answer(out, || {
        let joints = joints.read_array(joint_count, MAX_JOINTS, "joints")?;
        let joints: Outcome<Vec<_>> = joints.iter().enumerate().map(|(index, joint)| checked(joint, index)).collect();
        let skeleton = Model::skeleton(joints?).map_err(Failure::bad_argument)?;
        let (_, graph) = GAMES.take(game)?.load::<Graph>(path.read("path")?, AssetKind::Graph)?;
        handle_of(Arc::new(graph.for_skeleton(Arc::new(skeleton))))
    })
}

/// Releases a graph. Its animators play on.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_release_graph(graph: quintet_graph) -> quintet_status {
    act(|| GRAPHS.remove(graph))
}

/// Creates an animator in the graph's entry states. It is yours to tick and to release.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_create_animator(graph: quintet_graph, out: Out<quintet_animator>) -> quintet_status {
    answer(out, || {
        let graph = Arc::clone(&*GRAPHS.take(graph)?);
        let animator = Animator::new(graph);
        Ok(ANIMATORS.insert(|_| OwnAnimator { animator, trace: None })?.0)
    })
}

/// Releases an animator that you created.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_release_animator(animator: quintet_animator) -> quintet_status {
    act(|| {
        own_animator(animator)?;
        ANIMATORS.remove(animator)
    })
}

/// Advances an animator that you created. The same calls give the same results. It allocates nothing, unless it is traced.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_tick(animator: quintet_animator, seconds: f32) -> quintet_status {
    act(|| {
        let seconds = checks::not_negative(seconds, "seconds")?;
        own_animator(animator)?.tick(seconds);
        Ok(())
    })
}

/// Has an animator that you created carry on with another graph, such as a new version of its own. What the two share
/// keeps its value, its state and its time.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_switch_graph(animator: quintet_animator, graph: quintet_graph) -> quintet_status {
    act(|| {
        let graph = Arc::clone(&*GRAPHS.take(graph)?);
        own_animator(animator)?.animator.switch_graph(graph);
        Ok(())
    })
}
