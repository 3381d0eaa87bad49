//! The units and the up axis that a model's clips give it, where its nodes say otherwise.
//!
//! Exporters put both on the armature. Some write one value in the node, and another as a key that never changes.

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::{Channel, Clip, Interpolation, Property};
use crate::Bounds;
use crate::model::{Model, Pose};

fn is_same(first: &[f32], second: &[f32]) -> bool {
    let size = first.iter().fold(0.0_f32, |size, number| size.max(number.abs()));
    first.iter().zip(second).all(|(a, b)| (a - b).abs() <= 1e-3 * size)
}

impl Clip {
    /// The value of a property that it keys and never changes.
    fn held(&self, node: usize, property: Property) -> Option<&[f32]> {
        let channel = self.channels.iter().find(|channel| channel.node == node && channel.property == property)?;
        let tangents = usize::from(channel.interpolation == Interpolation::Cubic);
        let mut keys = channel.values.chunks_exact(channel.width).skip(tangents).step_by(1 + 2 * tangents);
        let first = keys.next()?;
        keys.all(|key| is_same(first, key)).then_some(first)
    }
}

impl Model {
    /// The nodes that carry its whole skeleton, parents first.
    pub(in crate::model) fn carriers(&self) -> Vec<usize> {
        let joints: FxHashSet<_> = self.joint_nodes().collect();
        let mut counts = vec![0; self.nodes.len()];
        for &node in self.node_order.iter().rev() {
            counts[node] += usize::from(joints.contains(&node));
            if let Some(parent) = self.nodes[node].parent {
                counts[parent] += counts[node];
            }
        }
        let carries = |node: &usize| {
            if joints.contains(node) { counts[*node] == joints.len() } else { counts[*node] * 2 > joints.len() }
        };
        self.node_order.iter().copied().filter(carries).collect()
    }

    /// The value at which most of its clips hold a property.
    fn held(&self, node: usize, property: Property) -> Option<&[f32]> {
        let mut values: Vec<_> = self.clips.iter().filter_map(|clip| clip.held(node, property)).collect();
        values.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let median = *values.get(values.len() / 2)?;
        let agreeing = values.iter().filter(|value| is_same(median, value)).count();
        (agreeing * 2 > self.clips.len()).then_some(median)
    }

    /// The rest pose, in the units and the way up in which its clips play.
    pub(in crate::model) fn played_pose(&self) -> Pose {
        /// A rig has two or three.
        const MAX_CARRIERS: usize = 16;
        let mut pose = self.rest_pose();
        for node in self.carriers().into_iter().take(MAX_CARRIERS) {
            let own = &self.nodes[node];
            if let Some(scale) = self.held(node, Property::Scale)
                && !is_same(scale, &own.scale.to_array())
                && scale.iter().all(|size| size.is_normal())
            {
                pose.nodes[node].scale = Vec3::from_slice(scale);
            }
            if let Some(rotation) = self.held(node, Property::Rotation)
                && Quat::from_slice(rotation).angle_between(own.rotation) > 0.5
            {
                let mut turned = pose.clone();
                turned.nodes[node].rotation = Quat::from_slice(rotation).normalize();
                // Any other turn is part of the motion, as a swimmer's is.
                if self.stands_up(&pose, &turned) {
                    pose = turned;
                }
            }
        }
        pose
    }

    /// Whether it lies in one pose and stands in the other.
    fn stands_up(&self, before: &Pose, after: &Pose) -> bool {
        let [before, after]: [Bounds; 2] = [before, after].map(|pose| {
            let placed = self.model_from_nodes(pose);
            self.joint_nodes().map(|joint| Vec3::from(placed[joint].translation)).collect()
        });
        !before.stands_along(1) && (after.stands_along(1) || after.size().y > 2.0 * before.size().y)
    }

    /// Keys that take it from its rest pose to `played`, for what `channels` leave alone.
    pub(in crate::model) fn holding_channels(&self, played: &Pose, channels: &[Channel]) -> Vec<Channel> {
        let mut held = Vec::new();
        for (node, (own, wanted)) in self.nodes.iter().zip(&played.nodes).enumerate() {
            let mut hold = |property: Property, values: &[f32]| {
                if !channels.iter().any(|channel| channel.node == node && channel.property == property) {
                    held.push(Channel {
                        node,
                        property,
                        interpolation: Interpolation::Linear,
                        width: values.len(),
                        times: vec![0.0],
                        values: values.to_vec(),
                    });
                }
            };
            if own.scale != wanted.scale {
                hold(Property::Scale, &wanted.scale.to_array());
            }
            if own.rotation != wanted.rotation {
                hold(Property::Rotation, &wanted.rotation.to_array());
            }
        }
        held
    }
}
