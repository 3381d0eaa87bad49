//! Divides a creature into named runs of joints: its spine, its tail, its legs and so on.

use glam::{Quat, Vec3};

use super::humanoid::Humanoid;
use super::name::JointName;
use super::sides::Partners;
use super::skeleton::Skeleton;
use super::{Bone, FoundBy, Side};

/// As shares of the creature's height and length: how near the ground a leg ends, and how long a limb is at least.
const NEAR_GROUND: f32 = 0.15;
const MIN_LIMB: f32 = 0.12;

/// A run of joints, each the child of the one before.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// Such as "spine", "tail" or "left hind leg". Chains of the same name are matched.
    pub name: String,
    /// Indices into the model's nodes, from the body outward.
    pub nodes: Vec<usize>,
    /// How it was found.
    pub found_by: FoundBy,
}

impl Chain {
    /// The name of the chain from the hips to the head.
    pub const SPINE: &str = "spine";

    fn found(name: String, nodes: Vec<usize>) -> Self {
        Self { name, nodes, found_by: FoundBy::Shape }
    }

    /// Whether a creature moves well enough if another's clip leaves this one still.
    pub(in crate::model) fn is_optional(&self) -> bool {
        self.found_by != FoundBy::Settings && (self.name == "tail" || self.name.ends_with(" ear"))
    }
}

pub fn of_humanoid(skeleton: &Skeleton, names: &[JointName], humanoid: &Humanoid) -> Vec<Chain> {
    let map = &humanoid.map;
    let (Some(hips), Some(head)) = (map.node(Bone::Hips), map.node(Bone::Head)) else { return Vec::new() };
    let spine = [&[hips], &humanoid.spine[..], &humanoid.neck, &[head]].concat();
    let mut chains = vec![Chain::found(Chain::SPINE.to_owned(), spine)];
    for side in Side::BOTH {
        for (part, bones) in [("arm", Bone::arm(side)), ("leg", Bone::leg(side))] {
            let nodes = bones.into_iter().filter_map(|bone| map.node(bone)).collect();
            chains.push(Chain::found(format!("{} {part}", side.label()), nodes));
        }
    }
    chains.extend(named_tail(skeleton, names));
    chains
}

fn named_tail(skeleton: &Skeleton, names: &[JointName]) -> Option<Chain> {
    let is_tail = |joint: &&usize| names[**joint].has("tail") && !names[**joint].has_any(&["pony", "hair", "ik"]);
    let nodes = skeleton.longest_path(*skeleton.joints.iter().find(is_tail)?);
    Some(Chain { name: "tail".to_owned(), nodes, found_by: FoundBy::Name })
}

/// A skeleton that is no humanoid.
pub struct Creature<'a> {
    pub skeleton: &'a Skeleton,
    pub names: &'a [JointName],
    pub partners: &'a Partners,
    pub stance: Quat,
}

impl Creature<'_> {
    /// None if it has no head and no limbs.
    pub fn chains(&self) -> Vec<Chain> {
        let Some(spine) = self.spine() else { return Vec::new() };
        let mut chains = self.limbs(&spine);
        let has_head = spine.last().is_some_and(|last| self.names[*last].has("head"));
        if chains.is_empty() && !has_head {
            return chains;
        }
        let tail = named_tail(self.skeleton, self.names).or_else(|| self.tail(&spine));
        chains.extend(tail.filter(|tail| tail.nodes.iter().all(|joint| !spine.contains(joint))));
        chains.insert(0, Chain::found(Chain::SPINE.to_owned(), spine));
        chains
    }

    /// A joint's place, with X to the creature's left and Z ahead.
    fn place(&self, joint: usize) -> Vec3 {
        self.stance.inverse() * self.skeleton.position(joint)
    }

    fn is_part(&self, joint: usize) -> bool {
        !self.names[joint].has_any(&["ik", "pole", "target", "ctrl", "control", "mch", "org"])
    }

    /// From the highest joint at which the body forks, to the head.
    fn spine(&self) -> Option<Vec<usize>> {
        let skeleton = self.skeleton;
        let is_central = |joint: &usize| !self.partners.is_paired(*joint) && self.is_part(*joint);
        let central: Vec<_> = skeleton.joints.iter().copied().filter(is_central).collect();
        let named = central.iter().copied().find(|joint| self.names[*joint].words_before("head").is_some());
        let lead = |joint: &usize| self.place(*joint).z + 0.5 * self.place(*joint).y;
        let head = named.or_else(|| central.iter().copied().max_by(|a, b| lead(a).total_cmp(&lead(b))))?;
        let mut line: Vec<_> = skeleton.ancestors(head).collect();
        line.reverse();
        line.push(head);
        let is_fork = |joint: &usize| {
            let is_branch = |child: &&usize| self.is_part(**child) && skeleton.reach(**child) > 0.0;
            let is_in_body = skeleton.is_bound[*joint] || !skeleton.has_skin;
            is_in_body
                && !self.names[*joint].has("root")
                && skeleton.children(*joint).iter().filter(is_branch).count() > 1
        };
        let first = line.iter().position(is_fork)?;
        Some(line.split_off(first))
    }

    /// The branch in the middle that reaches farthest back.
    fn tail(&self, spine: &[usize]) -> Option<Chain> {
        let starts = self.skeleton.children(spine[0]).iter().copied();
        let central = starts.filter(|start| !self.partners.is_paired(*start) && !spine.contains(start));
        let paths = central.map(|start| self.skeleton.longest_path(start));
        let behind = |path: &Vec<usize>| self.place(spine[0]).z - self.place(path[path.len() - 1]).z;
        let nodes = paths.filter(|path| behind(path) > 0.0).max_by(|a, b| behind(a).total_cmp(&behind(b)))?;
        let is_all_central = nodes.iter().all(|joint| !self.partners.is_paired(*joint));
        is_all_central.then(|| Chain::found("tail".to_owned(), nodes))
    }

    /// The paired branches of the body, each named for what it is, and by its place from front to back.
    fn limbs(&self, spine: &[usize]) -> Vec<Chain> {
        let skeleton = self.skeleton;
        let body: Vec<_> =
            skeleton.joints.iter().copied().filter(|joint| skeleton.is_below(*joint, spine[0])).collect();
        let heights = body.iter().map(|joint| self.place(*joint).y);
        let ground = heights.clone().fold(f32::INFINITY, f32::min);
        let near_ground = ground + NEAR_GROUND * (heights.fold(ground, f32::max) - ground);
        let mut found = Vec::new();
        for path in self.side_branches(&body) {
            let tip = path[path.len() - 1];
            // A tip alone may be across the middle, in a stride or where a capture ends its bones sideways.
            let to_left: f32 =
                path.iter().map(|joint| self.place(*joint).x - self.place(self.partners.of(*joint)).x).sum();
            if to_left > 0.0
                && let Some(part) = self.part_of(&path, spine, self.place(tip).y < near_ground)
            {
                found.push((part, self.place(tip).z, path));
            }
        }
        found.sort_by(|a, b| a.0.cmp(b.0).then(b.1.total_cmp(&a.1)));
        let mut chains = Vec::new();
        for alike in found.chunk_by(|a, b| a.0 == b.0) {
            for (number, (part, _, path)) in alike.iter().enumerate() {
                let name = match (alike.len(), number) {
                    (1, _) => (*part).to_owned(),
                    (2, 0) => format!("front {part}"),
                    (2, _) => format!("hind {part}"),
                    _ => format!("{part} {}", number + 1),
                };
                chains.push(Chain::found(format!("left {name}"), path.clone()));
                chains.push(Chain::found(format!("right {name}"), skeleton.longest_path(self.partners.of(path[0]))));
            }
        }
        chains
    }

    /// The longest way down from each joint at which a side of the body starts. Limbs that share a start are split.
    fn side_branches(&self, body: &[usize]) -> Vec<Vec<usize>> {
        let skeleton = self.skeleton;
        let is_first = |joint: &usize| skeleton.parent(*joint).is_some_and(|parent| !self.partners.is_paired(parent));
        let mut starts: Vec<_> = body.iter().copied().filter(is_first).collect();
        let mut branches = Vec::new();
        while let Some(start) = starts.pop() {
            if !self.partners.is_paired(start) || !self.is_part(start) {
                continue;
            }
            let path = skeleton.longest_path(start);
            let long_children = |joint: &usize| {
                let children = skeleton.children(*joint).iter().copied();
                children.filter(|child| skeleton.reach(*child) > 0.45 * skeleton.reach(start)).collect::<Vec<_>>()
            };
            match path.iter().map(long_children).find(|children| children.len() > 1) {
                Some(children) => starts.extend(children),
                None => branches.push(path),
            }
        }
        branches
    }

    fn part_of(&self, path: &[usize], spine: &[usize], reaches_ground: bool) -> Option<&'static str> {
        let named = ["ear", "wing", "fin"]
            .into_iter()
            .find(|word| path.iter().take(2).any(|joint| self.names[*joint].has(word)));
        let is_long = self.skeleton.length_of(path) > MIN_LIMB * self.skeleton.reach(spine[0]);
        let is_on_head = self.skeleton.is_below(path[0], spine[spine.len() - 1]);
        if named.is_some() {
            named
        } else if !is_long || path.len() < 2 {
            None
        } else if reaches_ground {
            Some("leg")
        } else {
            (!is_on_head && path.len() > 2).then_some("arm")
        }
    }
}
