//! A model that is only a skeleton, such as a game's own.

mod bones;

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::{Model, Node};

/// A joint of a skeleton, at rest and relative to its parent.
#[derive(Clone, Debug)]
pub struct SkeletonJoint {
    /// Clips find it by this.
    pub name: String,
    /// An index into the joints, which may be in any order.
    pub parent: Option<usize>,
    /// Its position.
    pub translation: Vec3,
    /// Its rotation, of length 1.
    pub rotation: Quat,
    /// Its scale.
    pub scale: Vec3,
    /// How many morph weights it has.
    pub morph_count: usize,
}

/// Every joint that a root leads to, parents first.
fn parents_first(joints: &[SkeletonJoint]) -> Result<Vec<usize>, String> {
    let mut children = vec![Vec::new(); joints.len()];
    let mut order = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        match joint.parent {
            None => order.push(index),
            Some(parent) if parent < joints.len() => children[parent].push(index),
            Some(_) => return Err(format!("the parent of \"{}\" is not one of the joints", joint.name)),
        }
    }
    let mut done = 0;
    while let Some(&parent) = order.get(done) {
        order.append(&mut children[parent]);
        done += 1;
    }
    match children.iter().flatten().next() {
        Some(&stray) => Err(format!("the parents of \"{}\" go round in a circle", joints[stray].name)),
        None => Ok(order),
    }
}

impl Model {
    /// A model with these nodes and nothing to draw, for [`crate::animation::Graph::for_skeleton`].
    pub fn skeleton(joints: Vec<SkeletonJoint>) -> Result<Self, String> {
        if joints.is_empty() {
            return Err("the skeleton has no joints".to_owned());
        }
        let mut names = FxHashSet::default();
        if let Some(twin) = joints.iter().find(|joint| !joint.name.is_empty() && !names.insert(&joint.name)) {
            return Err(format!("two joints are named \"{}\"", twin.name));
        }
        let node_order = parents_first(&joints)?;
        let node = |SkeletonJoint { name, parent, translation, rotation, scale, morph_count }| Node {
            given_name: String::clone(&name),
            name,
            parent,
            translation,
            rotation,
            scale,
            weights: vec![0.0; morph_count],
            ..Node::default()
        };
        let nodes = joints.into_iter().map(node).collect();
        Ok(Self { nodes, scene_nodes: node_order.clone(), node_order, ..Self::default() })
    }
}
