//! Brings a posed figure to another pose where it lies, so that playing allocates nothing.

use std::sync::Arc;

use glam::{Affine3A, Mat4};

use super::{Figure, Model, Node, Part, PartMask};
use crate::geometry::Bounds;

/// One node in the new pose.
struct PosedNode<'a> {
    node: &'a Node,
    model_from_node: Affine3A,
    morph_weights: &'a [f32],
    /// Each joint's node and inverse bind matrix. Empty if it is not skinned.
    skin: &'a [(usize, Mat4)],
}

impl PosedNode<'_> {
    /// Where its mesh is drawn. A skinned one follows its joints alone.
    fn places(&self) -> impl Iterator<Item = Affine3A> {
        let (origin, instances) = if self.skin.is_empty() {
            (self.model_from_node, &self.node.instances[..])
        } else {
            (Affine3A::IDENTITY, &[][..])
        };
        let alone = instances.is_empty().then_some(origin);
        alone.into_iter().chain(instances.iter().map(move |instance| origin * *instance))
    }

    /// Returns the part's skinning matrices. `known` are those of an earlier part of this node, if there is one.
    fn deform<'a>(&self, part: &'a mut Part, placed: &[Affine3A], known: &[Mat4]) -> Option<&'a [Mat4]> {
        let Some(deform) = &mut part.deform else { return Some(&[]) };
        if deform.morph_weights.len() != self.morph_weights.len() || deform.joints.len() != self.skin.len() {
            return None;
        }
        let deform = Arc::make_mut(deform);
        deform.morph_weights.copy_from_slice(self.morph_weights);
        if self.skin.is_empty() {
            return Some(&[]);
        }
        let joints = Arc::make_mut(&mut deform.joints);
        if known.is_empty() {
            for (joint, (node, inverse_bind)) in joints.iter_mut().zip(self.skin) {
                *joint = placed[*node] * *inverse_bind;
            }
        } else {
            joints.copy_from_slice(known);
        }
        Some(joints)
    }
}

impl Model {
    /// Gives another pose to a figure that came from [`Self::for_renderer`] and then `mask`. It copies only what somebody
    /// else also holds. `None` if the figure is not this model's, and then that may be half changed.
    pub(crate) fn repose<'a>(
        &self,
        figure: &mut Figure,
        mask: Option<&PartMask>,
        placed: &[Affine3A],
        morph_weights: impl Fn(usize) -> &'a [f32],
    ) -> Option<()> {
        let mut parts = figure.parts.iter_mut();
        let mut lights = figure.lights.iter_mut();
        let mut first_part = 0;
        let mut reach = Bounds::default();
        for &index in &self.scene_nodes {
            let node = &self.nodes[index];
            if self.exposed_light(node).is_some() {
                lights.next()?.0 = placed[index];
            }
            let Some(mesh) = node.mesh.filter(|_| !node.is_hidden) else { continue };
            let is_left_out = mask.is_some_and(|mask| mask.hides(first_part));
            first_part += self.part_count(node);
            if is_left_out {
                continue;
            }
            let skin = self.skin_of(node);
            let posed = PosedNode { node, model_from_node: placed[index], morph_weights: morph_weights(index), skin };
            let mut known: &[Mat4] = &[];
            for primitive in self.meshes[mesh].primitives.iter().filter(|it| !it.geometry.indices.is_empty()) {
                for place in posed.places() {
                    let part = parts.next().filter(|part| Arc::ptr_eq(&part.geometry, &primitive.geometry))?;
                    part.figure_from_part = place;
                    known = posed.deform(part, placed, known)?;
                    reach = reach.union(primitive.reach(known).transformed(&place));
                }
            }
        }
        figure.reach = figure.reach.and(Some(reach));
        parts.next().is_none().then_some(())
    }
}
