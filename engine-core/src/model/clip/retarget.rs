//! Plays a clip on another file's copy of the same skeleton, whatever the units and axes of the two files.

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Channel, Clip, Interpolation, Property};
use crate::geometry::decompose;
use crate::model::{Model, Pose};

/// Bones whose lengths are in a ratio within this range belong to another build of body, in the same units.
const SAME_UNITS: std::ops::Range<f32> = 0.5..2.0;
/// With no bones to measure, models whose sizes are in a ratio outside this range are taken to be in other units.
const MERELY_SCALED: std::ops::Range<f32> = 0.125..8.0;

/// The size and the direction of a node's axes at rest.
#[derive(Clone, Copy)]
struct Axes {
    size: f32,
    rotation: Quat,
}

impl Axes {
    fn of(model_from_node: &Affine3A) -> Self {
        let (scale, rotation, _) = decompose(model_from_node, Vec3::ONE);
        Self { size: scale.abs().max_element(), rotation }
    }
}

/// One model at rest.
struct Skeleton<'a> {
    model: &'a Model,
    rest: Pose,
    placed: Vec<Affine3A>,
}

impl<'a> Skeleton<'a> {
    fn of(model: &'a Model) -> Self {
        let rest = model.played_pose();
        Self { model, placed: model.model_from_nodes(&rest), rest }
    }

    fn axes(&self, node: usize) -> Axes {
        Axes::of(&self.placed[node])
    }

    fn parent_axes(&self, node: usize) -> Axes {
        self.model.nodes[node].parent.map_or(Axes::of(&self.model.model_from_file), |parent| self.axes(parent))
    }

    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.model.nodes[node].parent, |node| self.model.nodes[*node].parent)
    }

    /// The nodes above its joints that are not joints themselves.
    fn nodes_above_joints(&self) -> FxHashSet<usize> {
        let joints: FxHashSet<_> = self.model.joint_nodes().collect();
        let mut found = FxHashSet::default();
        for joint in &joints {
            for above in self.ancestors(*joint).take_while(|above| !joints.contains(above)) {
                if !found.insert(above) {
                    break;
                }
            }
        }
        found
    }

    /// How far a node is from its parent, in the model's metres.
    fn bone_length(&self, node: usize) -> f32 {
        self.model.nodes[node].translation.length() * self.parent_axes(node).size
    }

    fn morph_names(&self, node: usize) -> &'a [String] {
        self.model.nodes[node].mesh.map_or(&[], |mesh| &self.model.meshes[mesh].morph_names)
    }
}

/// What is done to one node's keys.
struct Conversion {
    /// Multiplies a translation.
    factor: f32,
    /// Is added to a translation last.
    offset: Vec3,
    /// Multiplies a rotation from the left, and turns a translation.
    before: Quat,
    /// Multiplies a rotation from the right.
    after: Quat,
    /// Multiplies a scale.
    scale: Vec3,
}

/// How the nodes of the clip's own model match those of the model that is to play it.
struct Mapping<'a> {
    source: Skeleton<'a>,
    target: Skeleton<'a>,
    /// The target's node for each of the source's.
    nodes: Vec<Option<usize>>,
    /// The target's nodes above its joints, such as Blender's armature. Exporters put their units and axes there.
    containers: FxHashSet<usize>,
    /// The target's nodes below the top of its skeleton.
    limbs: FxHashSet<usize>,
}

/// The quotient, or 1 where that would be zero or not finite.
fn ratio(numerator: f32, denominator: f32) -> f32 {
    let ratio = numerator / denominator;
    if ratio.is_normal() { ratio } else { 1.0 }
}

/// A name without its namespace, so `mixamorig:Hips` gives `Hips`.
fn bare(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

impl<'a> Mapping<'a> {
    fn new(source: &'a Model, target: &'a Model) -> Self {
        let by_name: FxHashMap<_, _> =
            target.nodes.iter().enumerate().rev().map(|(at, node)| (bare(&node.name), at)).collect();
        let nodes: Vec<_> = source.nodes.iter().map(|node| by_name.get(bare(&node.name)).copied()).collect();
        let source = Skeleton::of(source);
        let target = Skeleton::of(target);
        let matched: FxHashSet<_> = nodes.iter().flatten().copied().collect();
        let mut containers = target.nodes_above_joints();
        let mut limbs = FxHashSet::default();
        for &node in &target.model.node_order {
            let is_in_skeleton =
                |parent| limbs.contains(&parent) || (matched.contains(&parent) && !containers.contains(&parent));
            if target.model.nodes[node].parent.is_some_and(is_in_skeleton) {
                limbs.insert(node);
                containers.remove(&node);
            }
        }
        Self { source, target, nodes, containers, limbs }
    }

    /// Each node of the source that has a match, with that match.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.nodes.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?)))
    }

    /// How many of the target's metres one of the source's is: 1, unless the skeletons' bones differ far in length.
    fn growth(&self) -> f32 {
        let bones = self.pairs().filter(|(_, to)| self.limbs.contains(to));
        let ratios = bones.map(|(from, to)| self.target.bone_length(to) / self.source.bone_length(from));
        let mut ratios: Vec<_> = ratios.filter(|ratio| ratio.is_normal()).collect();
        ratios.sort_by(f32::total_cmp);
        // A character that has merely been scaled keeps the clip's own numbers.
        let top = self.pairs().find(|(_, to)| !self.limbs.contains(to) && !self.containers.contains(to));
        let scaled = top.map_or(1.0, |(from, to)| ratio(self.target.axes(to).size, self.source.axes(from).size));
        let Some(&median) = ratios.get(ratios.len() / 2) else {
            return if MERELY_SCALED.contains(&scaled) { scaled } else { 1.0 };
        };
        [scaled, 1.0].into_iter().find(|usual| SAME_UNITS.contains(&(median / usual))).unwrap_or(median)
    }

    /// For the keys of the source's node `from`, which are to move the target's node `to`.
    fn conversion(&self, from: usize, to: usize, growth: f32) -> Conversion {
        let source_node = &self.source.rest.nodes[from];
        let target_node = &self.target.rest.nodes[to];
        let source_parent = self.source.parent_axes(from);
        let target_parent = self.target.parent_axes(to);
        let factor = growth * ratio(source_parent.size, target_parent.size);
        let mut conversion =
            Conversion { factor, offset: Vec3::ZERO, before: Quat::IDENTITY, after: Quat::IDENTITY, scale: Vec3::ONE };
        if self.limbs.contains(&to) {
            return conversion;
        }
        conversion.before = target_parent.rotation.inverse() * source_parent.rotation;
        conversion.scale =
            Vec3::from_array(std::array::from_fn(|axis| ratio(target_node.scale[axis], source_node.scale[axis])));
        if self.containers.contains(&to) {
            conversion.after = self.source.axes(from).rotation.inverse() * self.target.axes(to).rotation;
            conversion.offset = target_node.translation - conversion.before * source_node.translation * factor;
        }
        conversion
    }

    /// Morph weights go by their names, where both meshes have those.
    fn morph_channel(&self, channel: &Channel, to: usize) -> Channel {
        let given = self.source.morph_names(channel.node);
        let wanted = self.target.morph_names(to);
        let places: Vec<_> = wanted.iter().map(|name| given.iter().position(|other| other == name)).collect();
        if places.iter().all(Option::is_none) {
            return Channel { node: to, ..channel.clone() };
        }
        let weights = |key: &[f32]| {
            places.iter().map(|place| place.and_then(|at| key.get(at)).copied().unwrap_or(0.0)).collect::<Vec<_>>()
        };
        let values = channel.values.chunks(channel.width).flat_map(weights).collect();
        Channel { node: to, width: places.len(), values, ..channel.clone() }
    }
}

impl Conversion {
    fn apply(&self, channel: &mut Channel) {
        let is_cubic = channel.interpolation == Interpolation::Cubic;
        for (number, value) in channel.values.chunks_exact_mut(channel.width).enumerate() {
            match channel.property {
                Property::Translation => {
                    let is_tangent = is_cubic && number % 3 != 1;
                    let offset = if is_tangent { Vec3::ZERO } else { self.offset };
                    (self.before * Vec3::from_slice(value) * self.factor + offset).write_to_slice(value);
                }
                Property::Rotation => (self.before * Quat::from_slice(value) * self.after).write_to_slice(value),
                Property::Scale => (Vec3::from_slice(value) * self.scale).write_to_slice(value),
                Property::Weights => {}
            }
        }
    }
}

impl Clip {
    /// This clip of `source`, made to play on `target`. Nodes are matched by name, and units and axes are converted.
    pub fn retargeted(&self, source: &Model, target: &Model) -> Self {
        let mapping = Mapping::new(source, target);
        let growth = mapping.growth();
        let moved = |channel: &Channel| {
            let node = (*mapping.nodes.get(channel.node)?)?;
            if channel.property == Property::Weights {
                return Some(mapping.morph_channel(channel, node));
            }
            let mut moved = Channel { node, ..channel.clone() };
            mapping.conversion(channel.node, node, growth).apply(&mut moved);
            Some(moved)
        };
        let mut channels: Vec<_> = self.channels.iter().filter_map(moved).collect();
        if !channels.is_empty() && !self.is_additive {
            channels.extend(target.holding_channels(&mapping.target.rest, &channels));
        }
        Self { channels: channels.into(), ..self.clone() }
    }
}
