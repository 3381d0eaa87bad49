//! Finds the chains of look-at and of springs.

use glam::{Affine3A, Vec3A};

use super::skeleton::{Found, Skeleton, check_count};
use crate::animation::components::{JointCollider, JointShare, LookAt, Springs};
use crate::animation::modifiers::gaze::{Gaze, Link};
use crate::animation::modifiers::springs::{Capsule, SpringBone, SpringChains};
use crate::animation::modifiers::target::TargetPlan;
use crate::model::rig::Bone;

const MAX_LINKS: usize = 64;
const MAX_SPRING_BONES: usize = 1024;
const MAX_COLLIDERS: usize = 64;
/// What the joints are called that swing if none is chosen.
const SWINGING: [&str; 5] = ["tail", "hair", "cape", "cloak", "skirt"];

impl Skeleton<'_> {
    /// Each joint that turns, with its share. There is at least one.
    pub fn look_chain(&self, chosen: &[JointShare]) -> Found<Vec<(usize, f32)>> {
        check_count(chosen.len(), MAX_LINKS, "joints in its chain")?;
        let mut chain: Vec<(usize, f32)> = Vec::new();
        for link in chosen {
            let node = self.required(&link.joint, "a link of its chain")?;
            if let Some((before, _)) = chain.last() {
                self.check_below(node, *before)?;
            }
            chain.push((node, link.share.max(0.0)));
        }
        if chosen.is_empty() {
            let head = self.rig.node(Bone::Head).or(self.called(&["head"]).first().copied());
            let head = head.ok_or("no head was recognised in the model, so list the joints that turn")?;
            let chest = [Bone::UpperChest, Bone::Chest, Bone::Spine].into_iter().find_map(|bone| self.rig.node(bone));
            let neck = self.rig.node(Bone::Neck).or(self.called(&["neck"]).first().copied());
            for (node, share) in [(chest, 0.2), (neck, 0.3)] {
                let lies_between = |node: &usize| {
                    self.check_below(head, *node).is_ok()
                        && chain.last().is_none_or(|(before, _)| self.check_below(*node, *before).is_ok())
                };
                if let Some(node) = node.filter(lies_between) {
                    chain.push((node, share));
                }
            }
            chain.push((head, 0.5));
        }
        Ok(chain)
    }

    /// Where the last joint of a look-at looks at rest, in the model's space.
    pub fn facing(&self, settings: &LookAt) -> Vec3A {
        Vec3A::from(settings.forward.unwrap_or(self.rig.forward())).normalize_or(Vec3A::Z)
    }

    pub fn gaze(&self, settings: &LookAt, target: TargetPlan) -> Found<Gaze> {
        let chain = self.look_chain(&settings.chain)?;
        let total: f32 = chain.iter().map(|(_, share)| share).sum();
        if total <= 0.0 {
            return Err("no joint of its chain has a share of the turn".to_owned());
        }
        let (first, _) = chain[0];
        let (head, _) = chain[chain.len() - 1];
        self.check_still(&target, first)?;
        let path = self.paths(Some(first), [head]);
        let link = |(node, share): (usize, f32)| Link {
            joint: self.named(node),
            share: share / total,
            depth: path.iter().position(|own| *own == node).unwrap_or_default(),
        };
        let forward = self.facing(settings);
        let level_forward = forward.with_y(0.0).normalize_or(Vec3A::Z);
        let body = self.model.nodes[first].parent;
        let in_body = |vector| body.map_or(vector, |body| self.in_space_of(body, vector).normalize_or_zero());
        Ok(Gaze {
            target,
            is_direction: settings.is_direction,
            chain: chain.into_iter().map(link).collect(),
            forward: self.in_space_of(head, forward).normalize_or_zero(),
            body: body.map(|body| self.named(body)),
            body_forward: in_body(level_forward),
            body_up: in_body(Vec3A::Y),
            max_yaw: settings.max_yaw.clamp(0.0, 180.0),
            max_up: settings.max_up.clamp(0.0, 89.0),
            max_down: settings.max_down.clamp(0.0, 89.0),
            smoothing: settings.smoothing.max(0.0),
            head,
            path,
        })
    }

    /// Refuses a target that would move away as the joints from `top` down turn towards it.
    pub fn check_still(&self, target: &TargetPlan, top: usize) -> Found<()> {
        match target.joint() {
            Some(joint) if self.is_at_or_below(joint, top) => {
                Err(format!("its target \"{}\" moves with \"{}\", which it turns", self.name(joint), self.name(top)))
            }
            _ => Ok(()),
        }
    }

    /// The nodes that swing, parents first. A mesh that hangs from one of them only goes along.
    fn swinging(&self, settings: &Springs) -> Found<Vec<usize>> {
        check_count(settings.roots.len(), MAX_SPRING_BONES, "roots")?;
        let roots = settings.roots.iter().map(|root| self.required(root, "one of its roots"));
        let mut roots: Vec<_> = roots.collect::<Found<_>>()?;
        if roots.is_empty() {
            roots = self.called(&SWINGING);
        }
        if roots.is_empty() {
            return Err("no joint is named as a tail, hair, a cape or a skirt, so choose its roots".to_owned());
        }
        let mut swings = vec![false; self.model.nodes.len()];
        let mut nodes = self.subtrees(&roots);
        nodes.retain(|&index| {
            let node = &self.model.nodes[index];
            let follows = node.mesh.is_none() && node.parent.is_some_and(|parent| swings[parent]);
            swings[index] = follows || roots.contains(&index);
            swings[index]
        });
        check_count(nodes.len(), MAX_SPRING_BONES, "joints that swing")?;
        Ok(nodes)
    }

    /// Where a bone ends, in its joint's space: amid its children, amid its mesh, or as far on as its parent is back.
    fn tip(&self, node: usize, swinging: &[usize]) -> Vec3A {
        let nodes = &self.model.nodes;
        let children = swinging.iter().filter(|child| nodes[**child].parent == Some(node));
        let places: Vec<Vec3A> = children.map(|child| nodes[*child].translation.into()).collect();
        if !places.is_empty() {
            return places.iter().sum::<Vec3A>() / places.len() as f32;
        }
        if let Some(mesh) = nodes[node].mesh {
            let file_from_model: Affine3A = self.model.model_from_file.inverse();
            let bounds = self.model.meshes[mesh].figure.exact_bounds(&file_from_model);
            return if bounds.is_empty() { Vec3A::ZERO } else { bounds.center().into() };
        }
        let parent = nodes[node].parent.unwrap_or(node);
        self.in_space_of(node, self.position(node) - self.position(parent))
    }

    fn spring_bones(&self, settings: &Springs) -> Found<Vec<SpringBone>> {
        let nodes = self.swinging(settings)?;
        let bone_of = |node: usize| nodes.iter().position(|own| *own == node);
        let parents: Vec<_> = nodes.iter().map(|node| self.model.nodes[*node].parent.and_then(bone_of)).collect();
        // How many bones are above each, and how many lie on the longest way down from it.
        let mut above = vec![0_u16; nodes.len()];
        let mut below = vec![0_u16; nodes.len()];
        for (bone, parent) in parents.iter().enumerate() {
            above[bone] = parent.map_or(0, |parent| above[parent] + 1);
        }
        for (bone, parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = *parent {
                below[parent] = below[parent].max(below[bone] + 1);
            }
        }
        let bone = |(index, &node): (usize, &usize)| {
            let way_down = f32::from(above[index]) / f32::from((above[index] + below[index]).max(1));
            let share = 1.0 + (settings.tip_stiffness.clamp(0.0, 1.0) - 1.0) * way_down;
            let stiffness = settings.stiffness.clamp(0.0, 100.0) * share;
            SpringBone { joint: self.named(node), parent: parents[index], tip: self.tip(node, &nodes), stiffness }
        };
        Ok(nodes.iter().enumerate().map(bone).collect())
    }

    fn capsule(&self, collider: &JointCollider, bones: &[SpringBone]) -> Found<Capsule> {
        let start = self.required(&collider.joint, "the place of a collider")?;
        let joints = [start, self.optional(&collider.to)?.unwrap_or(start)];
        if let Some(bone) = bones.iter().find(|bone| joints.contains(&bone.joint.node)) {
            return Err(format!("a collider is on \"{}\", which swings", bone.joint.name));
        }
        Ok(Capsule {
            joints: joints.map(|node| self.named(node)),
            ends: joints.map(|node| self.in_space_of(node, collider.offset.into())),
            radius: collider.radius.max(0.0),
        })
    }

    pub fn springs(&self, settings: &Springs) -> Found<SpringChains> {
        check_count(settings.colliders.len(), MAX_COLLIDERS, "colliders")?;
        let bones = self.spring_bones(settings)?;
        let colliders = settings.colliders.iter().map(|collider| self.capsule(collider, &bones));
        let max_angle = settings.max_angle.clamp(0.0, 180.0);
        Ok(SpringChains {
            colliders: colliders.collect::<Found<_>>()?,
            bones,
            damping: settings.damping.clamp(0.0, 100.0),
            drag: settings.drag.clamp(0.0, 1e3),
            gravity: settings.gravity.clamp(-1e3, 1e3),
            inertia: settings.inertia.clamp(0.0, 1.0),
            max_angle,
            radius: settings.radius.max(0.0),
            min_cosine: max_angle.to_radians().cos(),
        })
    }
}
