//! A pose that is being changed joint by joint.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A, Vec4};
use serde::Serialize;

use crate::animation::clips::lanes::PoseLayout;
use crate::animation::solvers::share_of;
use crate::geometry::decompose;
use crate::model::Model;

/// A node of the model. It is written as its name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct NamedJoint {
    #[serde(skip)]
    pub node: usize,
    pub name: String,
}

/// A change to a joint shows in `joints` only once it is placed again. Changes that are not finite, as those of joints
/// that are scaled to nothing, are left out.
pub struct Posing<'a> {
    pub layout: &'a PoseLayout,
    pub model: &'a Model,
    pub pose: &'a mut [Vec4],
    /// In the model's space.
    pub joints: &'a mut [Affine3A],
}

impl Posing<'_> {
    /// Works out where some nodes are, parents first.
    pub fn place(&mut self, nodes: &[usize]) {
        for &node in nodes {
            self.layout.place_joint(self.pose, self.model, node, self.joints);
        }
    }

    /// Turns a joint about its own axes.
    pub fn turn(&mut self, node: usize, correction: Quat) {
        let (_, rotation, scale) = self.layout.local_transform(self.pose, node);
        // The correction comes after the scale, and a pose's rotation before it, so a mirror changes its axis.
        let signs = Vec3::ONE.copysign(scale);
        let axis = correction.xyz() * signs * signs.element_product();
        let turned = (rotation * Quat::from_vec4(axis.extend(correction.w))).normalize();
        if turned.is_finite() {
            self.layout.set_rotation(self.pose, node, turned);
        }
    }

    /// Turns a joint `share` of the way to having these axes in the model's space.
    pub fn orient(&mut self, node: usize, axes: Mat3A, share: f32) {
        let difference = self.joints[node].matrix3.inverse() * axes;
        if difference.is_finite() {
            let (_, correction, _) = decompose(&Affine3A { matrix3: difference, translation: Vec3A::ZERO }, Vec3::ONE);
            self.turn(node, share_of(correction, share));
        }
    }

    /// Moves a joint by an offset in the model's space.
    pub fn shift(&mut self, node: usize, offset: Vec3A) {
        let parent = self.model.nodes[node].parent.map_or(self.model.model_from_file, |parent| self.joints[parent]);
        let moved = self.layout.translation(self.pose, node) + Vec3::from(parent.matrix3.inverse() * offset);
        if moved.is_finite() {
            self.layout.set_translation(self.pose, node, moved);
        }
    }
}
