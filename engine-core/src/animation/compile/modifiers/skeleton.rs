//! Questions about the model's joints, and the faults of those that a modifier names.

use glam::{Affine3A, Vec3A};
use rustc_hash::FxHashSet;

use crate::animation::modifiers::posing::NamedJoint;
use crate::model::rig::Rig;
use crate::model::{Joint, Model};

/// What was wanted, or why the modifier cannot play.
pub type Found<T> = Result<T, String>;

pub struct Skeleton<'a> {
    pub model: &'a Model,
    pub rig: &'a Rig,
    /// In the model's space.
    pub rest: Vec<Affine3A>,
}

impl<'a> Skeleton<'a> {
    pub fn new(model: &'a Model, rig: &'a Rig) -> Self {
        Self { model, rig, rest: model.model_from_nodes(&model.rest_pose()) }
    }

    pub fn name(&self, node: usize) -> &str {
        &self.model.nodes[node].name
    }

    pub fn named(&self, node: usize) -> NamedJoint {
        NamedJoint { node, name: self.name(node).to_owned() }
    }

    pub fn position(&self, node: usize) -> Vec3A {
        self.rest[node].translation
    }

    /// A vector of the model at rest, in a joint's space.
    pub fn in_space_of(&self, node: usize, vector: Vec3A) -> Vec3A {
        let own = self.rest[node].matrix3.inverse() * vector;
        if own.is_finite() { own } else { Vec3A::ZERO }
    }

    /// `None` if no joint is chosen.
    pub fn optional(&self, joint: &Joint) -> Found<Option<usize>> {
        if joint.0.is_empty() {
            return Ok(None);
        }
        match self.model.nodes.iter().position(|node| node.name == joint.0) {
            None => Err(format!("the model has no joint named \"{}\"", joint.0)),
            found => Ok(found),
        }
    }

    /// `role` is what it is wanted as, such as "a foot".
    pub fn required(&self, joint: &Joint, role: &str) -> Found<usize> {
        self.optional(joint)?.ok_or_else(|| format!("no joint is chosen as {role}"))
    }

    /// A node, and then those above it.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.model.nodes[*node].parent)
    }

    pub fn is_at_or_below(&self, node: usize, top: usize) -> bool {
        self.lineage(node).any(|above| above == top)
    }

    pub fn check_below(&self, node: usize, top: usize) -> Found<()> {
        if node != top && self.is_at_or_below(node, top) {
            return Ok(());
        }
        Err(format!("the joint \"{}\" is not below \"{}\"", self.name(node), self.name(top)))
    }

    /// The nodes on the way to any of `ends`, parents first. With a `top`, only those at or below it.
    pub fn paths(&self, top: Option<usize>, ends: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut seen = FxHashSet::default();
        let mut nodes = Vec::new();
        for end in ends {
            let mut path: Vec<_> = self.lineage(end).collect();
            if let Some(top) = top {
                path.truncate(path.iter().position(|node| *node == top).map_or(0, |depth| depth + 1));
            }
            nodes.extend(path.into_iter().rev().filter(|node| seen.insert(*node)));
        }
        nodes
    }

    /// The nodes at or below any of `tops`, parents first.
    pub fn subtrees(&self, tops: &[usize]) -> Vec<usize> {
        let mut is_inside = vec![false; self.model.nodes.len()];
        for &top in tops {
            is_inside[top] = true;
        }
        for &node in &self.model.node_order {
            is_inside[node] |= self.model.nodes[node].parent.is_some_and(|parent| is_inside[parent]);
        }
        self.model.node_order.iter().copied().filter(|node| is_inside[*node]).collect()
    }

    /// The skeleton's joints whose names hold one of some words in lower case, parents first.
    pub fn called(&self, words: &[&str]) -> Vec<usize> {
        let is_called = |node: &usize| {
            let name = self.name(*node).to_lowercase();
            self.model.nodes[*node].mesh.is_none() && words.iter().any(|word| name.contains(word))
        };
        self.rig.joints().iter().copied().filter(is_called).collect()
    }
}

/// Refuses a list that is longer than `limit`.
pub fn check_count(count: usize, limit: usize, things: &str) -> Found<()> {
    if count > limit { Err(format!("it has {count} {things}, over the limit of {limit}")) } else { Ok(()) }
}
