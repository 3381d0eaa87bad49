//! Additive clips. One holds the rest pose plus its difference, so it is stored, exported and blended like any other.

use super::keys::{self, PROPERTIES};
use crate::model::clip::{Channel, Clip, Property};
use crate::model::pose::NodePose;
use crate::model::{Model, Pose};

/// Makes a channel differ from `rest` as it differed from `base`. The sums are those of an additive node.
fn rebase(channel: &mut Channel, base: &NodePose, rest: &NodePose) {
    if channel.property == Property::Rotation {
        return keys::change_rotations(channel, rest.rotation * base.rotation.inverse(), glam::Quat::IDENTITY);
    }
    let base = keys::numbers_of(base, channel.property);
    let rest = keys::numbers_of(rest, channel.property);
    keys::change_keys(channel, |key, is_tangent| {
        if !is_tangent {
            for (number, (base, rest)) in key.iter_mut().zip(base.iter().zip(&rest)) {
                *number += rest - base;
            }
        }
    });
}

impl Clip {
    /// The additive clip of how this one differs from `base`.
    pub(super) fn relative_to(&self, base: &Pose, model: &Model) -> Self {
        let rest = model.rest_pose();
        let mut channels: Vec<_> = self.trimmed_channels().filter(|channel| channel.node < rest.nodes.len()).collect();
        // What this clip leaves at rest differs from a base that moves it.
        let animated = keys::animated(self);
        for (node, (base, rest)) in base.nodes.iter().zip(&rest.nodes).enumerate() {
            for property in PROPERTIES {
                let differs = keys::numbers_of(base, property) != keys::numbers_of(rest, property);
                let is_left_at_rest = !animated.contains(&(node, property as usize));
                if differs && is_left_at_rest && !keys::numbers_of(rest, property).is_empty() {
                    channels.push(keys::holding(node, property, rest));
                }
            }
        }
        for channel in &mut channels {
            let node = channel.node;
            rebase(channel, &base.nodes[node], &rest.nodes[node]);
        }
        Self { is_additive: true, ..keys::with_channels(self, channels) }
    }

    /// Carries an additive clip of `source` over to `target`, by a `convert` that is made for ordinary clips.
    ///
    /// The source's rest pose seldom becomes the target's, and that difference must not be added too.
    pub(crate) fn additive_through(&self, source: &Model, target: &Model, convert: impl Fn(&Self) -> Self) -> Self {
        let plain = Self { is_additive: false, ..self.clone() };
        let source_rest = source.rest_pose();
        let held = |channel: &Channel| {
            let held = keys::holding(channel.node, channel.property, source_rest.nodes.get(channel.node)?);
            (held.width > 0).then_some(held)
        };
        let at_rest = keys::with_channels(&plain, self.channels.iter().filter_map(held).collect());
        let mut base = target.rest_pose();
        convert(&at_rest).apply(0.0, &mut base);
        convert(&plain).relative_to(&base, target)
    }
}
