//! Finds the joint of one character that stands for a joint of another.

use glam::{Mat3, Vec3};
use rustc_hash::FxHashMap;

use crate::animation::carriers::Carriers;
use crate::model::Model;
use crate::model::retarget::{Relation, Retargeter};
use crate::model::rig::{Bone, Rig};

pub struct JointMap<'a> {
    from: &'a Model,
    to: &'a Model,
    from_nodes: FxHashMap<&'a str, usize>,
    to_nodes: FxHashMap<&'a str, usize>,
    /// The nodes that a retargeted clip pairs up.
    pairs: FxHashMap<usize, usize>,
    /// The rigs of `from` and `to`, if they are two different ones that can be mapped.
    rigs: Option<[Rig; 2]>,
    /// How much larger `to` is.
    scale: f32,
}

fn nodes_by_name(model: &Model) -> FxHashMap<&str, usize> {
    let named = model.nodes.iter().enumerate().filter(|(_, node)| !node.name.is_empty());
    named.map(|(index, node)| (node.name.as_str(), index)).collect()
}

/// The bone that moves most of what a missing one would.
fn stand_in_for(bone: Bone) -> Option<Bone> {
    match bone {
        Bone::Root => Some(Bone::Hips),
        Bone::Neck => Some(Bone::Head),
        Bone::LeftShoulder => Some(Bone::LeftUpperArm),
        Bone::RightShoulder => Some(Bone::RightUpperArm),
        _ => None,
    }
}

/// The joint that is as far along `to` as `node` is along `from`. The last of one is the last of the other.
fn as_far_along(node: usize, from: &[usize], to: &[usize]) -> Option<usize> {
    let place = from.iter().position(|other| *other == node)?;
    let share = (place + 1) as f32 / from.len() as f32;
    let count = (share * to.len() as f32).round().max(1.0) as usize;
    to.get(count - 1).copied()
}

impl<'a> JointMap<'a> {
    /// Between rigs that cannot be mapped, only equal names match.
    pub fn between(from: &'a Model, to: &'a Model) -> Self {
        let mut map = Self {
            from,
            to,
            from_nodes: nodes_by_name(from),
            to_nodes: nodes_by_name(to),
            pairs: FxHashMap::default(),
            rigs: None,
            scale: 1.0,
        };
        if let Ok(retargeter) = Retargeter::new(from, to) {
            // Where one joint moves several, the first counts.
            map.pairs = retargeter.pairs().into_iter().rev().collect();
            if retargeter.relation() != Relation::SameRig {
                map.rigs = Some([Rig::of(from), Rig::of(to)]);
                map.scale = map.ratio_of_heights().unwrap_or(retargeter.scale());
            }
        }
        map
    }

    /// Targets lie about the hands and the head, so the length of the legs would be a poor measure.
    fn ratio_of_heights(&self) -> Option<f32> {
        let [from, to] = self.humanoids()?;
        let height = |model: &Model, rig: &Rig| {
            let placed = model.model_from_nodes(&model.rest_pose());
            let [head, foot] = [rig.node(Bone::Head)?, rig.node(Bone::LeftFoot)?].map(|node| placed[node].translation);
            Some(Vec3::from(head - foot).dot(rig.up()))
        };
        Some(height(self.to, to)? / height(self.from, from)?).filter(|ratio| ratio.is_normal() && *ratio > 0.0)
    }

    /// The point that lies about the other character as `point` does about this one, to a millimetre.
    pub fn point(&self, point: Vec3) -> Vec3 {
        let Some([from, to]) = &self.rigs else { return point };
        let axes = |rig: &Rig| Mat3::from_cols(rig.left(), rig.up(), rig.forward());
        (axes(to) * axes(from).transpose() * point * self.scale * 1000.0).round() / 1000.0
    }

    fn humanoids(&self) -> Option<&[Rig; 2]> {
        self.rigs.as_ref().filter(|rigs| rigs.iter().all(Rig::is_humanoid))
    }

    fn name(&self, node: usize) -> &'a str {
        &self.to.nodes[node].name
    }

    /// The same joint on the other character.
    pub fn counterpart(&self, name: &str) -> Option<&'a str> {
        let mapped = self.from_nodes.get(name).and_then(|node| self.same_bone(*node).or(self.pairs.get(node).copied()));
        let node = mapped.or(self.to_nodes.get(name).copied())?;
        Some(self.name(node))
    }

    fn same_bone(&self, node: usize) -> Option<usize> {
        let [from, to] = self.humanoids()?;
        to.node(from.bone_of(node)?)
    }

    /// Its counterpart, or else a joint that moves much the same part of the body.
    pub fn nearest(&self, name: &str) -> Option<&'a str> {
        self.counterpart(name).or_else(|| Some(self.name(self.stand_in(*self.from_nodes.get(name)?)?)))
    }

    fn stand_in(&self, node: usize) -> Option<usize> {
        let Some([from, to]) = self.humanoids() else { return self.along_same_chain(node) };
        let along_spine = as_far_along(node, from.spine(), to.spine());
        let along_neck = as_far_along(node, from.neck(), to.neck());
        if let Some(found) = along_spine.or(along_neck) {
            return Some(found);
        }
        let bone = if from.neck().contains(&node) { Bone::Neck } else { from.bone_of(node)? };
        to.node(stand_in_for(bone)?)
    }

    fn along_same_chain(&self, node: usize) -> Option<usize> {
        let [from, to] = self.rigs.as_ref()?;
        let own = from.chains().iter().find(|chain| chain.nodes.contains(&node))?;
        let other = to.chains().iter().find(|chain| chain.name == own.name)?;
        as_far_along(node, &own.nodes, &other.nodes)
    }

    /// The joint that carries the other character over the ground, where `name` carries this one.
    pub fn root(&self, name: &str) -> Option<&'a str> {
        let (Some([from, to]), Some(node)) = (&self.rigs, self.from_nodes.get(name)) else {
            return self.counterpart(name);
        };
        let mut carriers = std::iter::successors(body_of(from), |node| self.from.nodes[*node].parent);
        if !carriers.any(|carrier| carrier == *node) {
            return self.counterpart(name);
        }
        let own_root = if to.is_humanoid() { to.node(Bone::Root) } else { self.pairs.get(node).copied() };
        Some(self.name(own_root.or(body_of(to))?))
    }
}

fn body_of(rig: &Rig) -> Option<usize> {
    Carriers::of(rig).map(|carriers| carriers.body)
}
