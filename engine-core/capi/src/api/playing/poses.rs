//! Poses
//!
//! An animator's joints are all the nodes of its model, or those of your own skeleton. To draw an entity you need none
//! of this, since its parts have their skinning matrices.

use std::ffi::c_char;

use engine_core::glam::{Quat, Vec3, Vec4};

use super::graphs::quintet_joint_pose;
use crate::api::basics::quintet_animator;
use crate::boundary::calls::list;
use crate::boundary::failure::Failure;
use crate::boundary::names::interned;
use crate::boundary::pointers::Out;
use crate::math::quintet_mat4;
use crate::objects::animators::with_animator;
use crate::status::quintet_status;

/// A joint of an animator's skeleton.
#[repr(C)]
pub struct quintet_joint {
    pub name: *const c_char,
    /// An index, or -1.
    pub parent: i32,
    pub morph_count: u32,
    pub rest: quintet_joint_pose,
    pub reserved: [u64; 2],
}

fn pose_of((translation, rotation, scale): (Vec3, Quat, Vec3)) -> quintet_joint_pose {
    quintet_joint_pose { translation: translation.into(), rotation: Vec4::from(rotation).into(), scale: scale.into() }
}

/// Lists the joints, with their names and their rest pose.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_joints(
    animator: quintet_animator,
    out: Out<quintet_joint>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            for node in &animator.graph().model.nodes {
                out.push(quintet_joint {
                    name: interned(&node.name),
                    parent: node.parent.map_or(-1, |parent| parent as i32),
                    morph_count: node.weights.len() as u32,
                    rest: pose_of((node.translation, node.rotation, node.scale)),
                    reserved: [0; _],
                });
            }
            Ok(())
        })
    })
}

/// Lists the matrix from each joint's space to the model's, in the present pose. For skinning, multiply each by its
/// inverse bind matrix, on the right.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_matrices(
    animator: quintet_animator,
    out: Out<quintet_mat4>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            out.extend(animator.joints().iter().map(|joint| (*joint).into()));
            Ok(())
        })
    })
}

/// Lists where each joint is relative to its parent, in the present pose, for your own IK or ragdolls to start from.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_local_pose(
    animator: quintet_animator,
    out: Out<quintet_joint_pose>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            out.extend(animator.local_pose().map(pose_of));
            Ok(())
        })
    })
}

/// Lists the weight of each morph target of one joint's mesh.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_morph_weights(
    animator: quintet_animator,
    joint: usize,
    out: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            if joint >= animator.joints().len() {
                return Err(Failure::bad_argument(format!("the skeleton has no joint {joint}")));
            }
            out.extend(animator.morph_weights(joint).iter().copied());
            Ok(())
        })
    })
}
