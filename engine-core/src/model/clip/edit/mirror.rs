//! Mirrors a clip, whatever the axes of its joints.
//!
//! A mirrored joint lies at the reflection of its partner, times a constant change of axes. So each channel becomes one
//! of the partner's by constant factors, and keeps its keys.

use glam::{Mat3, Quat, Vec3};
use rustc_hash::FxHashSet;

use super::keys;
use super::morphs::reflect_morphs;
use crate::Bounds;
use crate::geometry::decompose;
use crate::model::clip::{Channel, Clip, Property};
use crate::model::rig::{Rig, nearest_axis};
use crate::model::{Model, Node};

/// How a node's keys are made from its partner's.
#[derive(Clone, Copy)]
struct Reflection {
    partner: usize,
    /// From its parent's axes to those of its partner's parent.
    parent_axes: Mat3,
    /// From its own axes to its partner's.
    axes: Mat3,
}

pub struct Mirror {
    /// For each node. One that only one side has, such as a sword in a hand, has none and keeps its own keys.
    reflections: Vec<Option<Reflection>>,
    /// Whether the rest pose is its own mirror image. A file with no mesh may rest in any frame of its motion.
    is_symmetric: bool,
}

fn signs(scale: Vec3) -> Mat3 {
    Mat3::from_diagonal(scale.signum())
}

/// A node's axes in its parent's, at rest.
fn local_axes(node: &Node) -> Mat3 {
    Mat3::from_quat(node.rotation) * signs(node.scale)
}

/// A rotation matrix, or the negative of one.
fn rotation_of(axes: Mat3) -> Quat {
    Quat::from_mat3(&(axes * axes.determinant().signum())).normalize()
}

fn is_symmetric(model: &Model, partners: &[usize], normal: Vec3) -> bool {
    let placed = model.model_from_nodes(&model.rest_pose());
    let position = |node: usize| Vec3::from(placed[node].translation);
    // An FBX file may have cameras named for left and right, which say nothing of its skeleton.
    let joints: FxHashSet<_> = model.joint_nodes().collect();
    let is_counted = |node: &usize| joints.is_empty() || joints.contains(node);
    let paired = (0..partners.len()).filter(|node| partners[*node] != *node).filter(is_counted);
    let pairs: Vec<_> = paired.map(|node| [position(node), position(partners[node])]).collect();
    let bounds: Bounds = pairs.iter().map(|[own, _]| *own).collect();
    let middle = bounds.center();
    let tolerance = bounds.size().max_element() * 0.02;
    let matches = |[own, other]: &&[Vec3; 2]| (*own - middle).reflect(normal).distance(*other - middle) <= tolerance;
    pairs.iter().filter(matches).count() * 10 >= pairs.len() * 9
}

/// Rigs give a joint its partner's axes, with some reversed. Of the ways to do so that lay `bones` on their partners,
/// this is the nearest to `measured`, which a lopsided rest pose has bent.
fn usual_axes(measured: Mat3, bones: &[[Vec3; 2]]) -> Mat3 {
    const MIN_FIT: f32 = 0.94;
    let best_fit: f32 = bones.iter().map(|[own, other]| own.length() * other.length()).sum();
    let fits = |flips: &Vec3| {
        let fit: f32 = bones.iter().map(|[own, other]| (*own * *flips).dot(*other)).sum();
        fit >= best_fit * MIN_FIT
    };
    let diagonal = Vec3::new(measured.x_axis.x, measured.y_axis.y, measured.z_axis.z);
    let all = Bounds::around(Vec3::ZERO, Vec3::ONE).corners().into_iter();
    let possible = all.filter(|flips| flips.element_product() * measured.determinant() > 0.0).filter(fits);
    possible.max_by(|a, b| a.dot(diagonal).total_cmp(&b.dot(diagonal))).map_or(measured, Mat3::from_diagonal)
}

/// For each node, its bones to its children, each with the like bone of its partner.
fn paired_bones(model: &Model, partners: &[usize]) -> Vec<Vec<[Vec3; 2]>> {
    let mut bones = vec![Vec::new(); partners.len()];
    for (node, partner) in model.nodes.iter().zip(partners) {
        let partner = &model.nodes[*partner];
        if let Some(parent) = node.parent
            && partner.parent == Some(partners[parent])
        {
            bones[parent].push([node.translation, partner.translation]);
        }
    }
    bones
}

impl Mirror {
    pub fn of(model: &Model, rig: &Rig) -> Self {
        let partners = (0..model.nodes.len()).map(|node| rig.opposite(node)).collect::<Vec<_>>();
        let is_symmetric = is_symmetric(model, &partners, rig.left());
        // Hips that rest in mid-stride are twisted from the way that the body goes.
        let normal = if is_symmetric { rig.left() } else { nearest_axis(rig.left()) };
        let flip = Mat3::from_cols(Vec3::X.reflect(normal), Vec3::Y.reflect(normal), Vec3::Z.reflect(normal));
        let bones = paired_bones(model, &partners);
        let file_axes = Mat3::from_quat(decompose(&model.model_from_file, Vec3::ONE).1);
        let mut in_model = vec![file_axes; partners.len()];
        // The body starts where the first pair of limbs does.
        let mut is_in_body = vec![false; partners.len()];
        for &index in &model.node_order {
            let node = &model.nodes[index];
            in_model[index] = node.parent.map_or(file_axes, |parent| in_model[parent]) * local_axes(node);
            if let Some(parent) = node.parent {
                is_in_body[parent] |= partners[index] != index;
            }
        }
        let above = |node: &Node| node.parent.map_or(file_axes, |parent| in_model[parent]);
        let mut reflections: Vec<Option<Reflection>> = vec![None; partners.len()];
        for &index in &model.node_order {
            let node = &model.nodes[index];
            let partner = partners[index];
            let other = &model.nodes[partner];
            let of_parent = node.parent.and_then(|parent| reflections[parent]);
            let parent_axes = match of_parent {
                Some(parent) if other.parent == Some(parent.partner) => parent.axes,
                _ if partner == index && node.parent.is_some() => continue,
                _ => above(other).transpose() * flip * above(node),
            };
            let mut axes = local_axes(other).transpose() * parent_axes * local_axes(node);
            is_in_body[index] |= node.parent.is_some_and(|parent| is_in_body[parent]);
            if !is_symmetric && is_in_body[index] && node.mesh.is_none() {
                axes = usual_axes(axes, &bones[index]);
            }
            reflections[index] = Some(Reflection { partner, parent_axes, axes });
        }
        Self { reflections, is_symmetric }
    }

    pub fn clip(&self, model: &Model, clip: &Clip) -> Clip {
        if clip.is_additive && !self.is_symmetric {
            return clip.additive_through(model, model, |plain| self.clip(model, plain));
        }
        let mut channels: Vec<_> = clip.trimmed_channels().filter(|channel| channel.node < model.nodes.len()).collect();
        if !self.is_symmetric {
            channels.extend(self.resting_rotations(model, clip));
        }
        for channel in &mut channels {
            self.reflect(model, channel);
        }
        keys::with_channels(clip, channels)
    }

    /// What a clip leaves at rest must change sides too, where the sides rest differently.
    fn resting_rotations(&self, model: &Model, clip: &Clip) -> Vec<Channel> {
        let animated = keys::animated(clip);
        let mut channels = Vec::new();
        for (node, rest) in model.rest_pose().nodes.iter().enumerate() {
            let held = keys::holding(node, Property::Rotation, rest);
            let mut mirrored = held.clone();
            self.reflect(model, &mut mirrored);
            let is_same = Quat::from_slice(&mirrored.values).dot(model.nodes[mirrored.node].rotation).abs() > 0.999_999;
            if !is_same && !animated.contains(&(node, Property::Rotation as usize)) {
                channels.push(held);
            }
        }
        channels
    }

    /// Makes a channel into that of its node's partner.
    fn reflect(&self, model: &Model, channel: &mut Channel) {
        let from = &model.nodes[channel.node];
        let index = self.reflections[channel.node].map_or(channel.node, |reflection| reflection.partner);
        let to = &model.nodes[index];
        if channel.property == Property::Weights {
            return reflect_morphs(model, channel, index);
        }
        let Some(Reflection { parent_axes, axes, .. }) = self.reflections[index] else { return };
        let before = parent_axes.transpose();
        channel.node = index;
        match channel.property {
            Property::Rotation => {
                let after = signs(from.scale) * axes * signs(to.scale);
                keys::change_rotations(channel, rotation_of(before), rotation_of(after));
            }
            Property::Translation => {
                // Each side keeps its own length of bone. What moves freely has no length to keep.
                let is_free = !self.is_symmetric && keys::varies(channel);
                let offset = if is_free { Vec3::ZERO } else { to.translation - before * from.translation };
                keys::change_vectors(channel, |position| before * position, offset);
            }
            Property::Scale | Property::Weights => {
                let squared = |axis: Vec3| axis * axis;
                let shares =
                    Mat3::from_cols(squared(axes.x_axis), squared(axes.y_axis), squared(axes.z_axis)).transpose();
                let at_rest = |scale: Vec3| scale.map(|size| if size.is_normal() { size } else { 1.0 });
                let reflected = |scale: Vec3| shares * (scale / at_rest(from.scale)) * at_rest(to.scale);
                keys::change_vectors(channel, reflected, Vec3::ZERO);
            }
        }
    }
}
