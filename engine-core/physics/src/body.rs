//! What a body is made of.

use glam::Affine3A;
use rapier3d::parry::query;
use rapier3d::parry::shape::SharedShape;
use smallvec::SmallVec;

use crate::bounds::Bounds;
use crate::convert::to_pose;
use crate::pose::Pose;
use crate::shape::Part;

/// Names a body or a character in a world. It never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    #[default]
    Static,
    /// Its owner, through [`crate::World::move_to`]. It pushes and carries others, and nothing stops it.
    Moved,
    /// Gravity, contacts and impulses.
    Dynamic,
}

/// Bit masks. Two bodies meet if each is a member of a layer that the other collides with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    pub member_of: u32,
    pub collides_with: u32,
}

impl Layers {
    pub const ALL: Self = Self { member_of: u32::MAX, collides_with: u32::MAX };

    pub fn meets(self, other: Self) -> bool {
        self.member_of & other.collides_with != 0 && other.member_of & self.collides_with != 0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::ALL
    }
}

/// Shapes that move as one. In a dynamic body or a trigger, a mesh acts as its convex hull.
#[derive(Clone, Debug)]
pub struct Body {
    pub parts: Vec<Part>,
    pub pose: Pose,
    pub motion: Motion,
    /// A trigger stops nothing, and reports what enters and leaves it. It is never dynamic.
    pub trigger: bool,
    pub layers: Layers,
    /// In kilograms. Without one, a dynamic body weighs as much as wood of its volume.
    pub mass: Option<f32>,
    pub friction: f32,
    /// From 0, for none, to 1. Of two bodies, the higher counts.
    pub bounce: f32,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            pose: Pose::IDENTITY,
            motion: Motion::Static,
            trigger: false,
            layers: Layers::ALL,
            mass: None,
            friction: 0.5,
            bounce: 0.0,
        }
    }
}

impl Body {
    /// A static body whose parts are in a space that `world` may scale. The scale goes into the parts.
    pub fn placed(mut parts: Vec<Part>, world: Affine3A) -> Self {
        let (pose, scale) = Pose::split(world);
        for part in &mut parts {
            part.transform = scale * part.transform;
        }
        Self { parts, pose, ..Self::default() }
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        self.motion == Motion::Dynamic && !self.trigger
    }

    /// Whether its meshes act as their hulls.
    pub(crate) fn is_filled(&self) -> bool {
        self.trigger || self.motion == Motion::Dynamic
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let placement = self.pose.to_affine();
        self.parts.iter().filter_map(|part| part.bounds(&placement)).reduce(Bounds::union)
    }

    /// The shapes for rapier, each with its pose in the body.
    pub(crate) fn rigid_parts(&self) -> impl Iterator<Item = (Pose, SharedShape)> {
        let usable = self.parts.iter().filter(|part| part.bounds(&Affine3A::IDENTITY).is_some());
        usable.filter_map(|part| part.rigid(self.is_filled()))
    }

    /// Whether the two reach at least `depth` into each other.
    pub(crate) fn overlaps(&self, other: &Self, depth: f32) -> bool {
        // Relative to this body, so that it is as exact far from the origin.
        let in_common_space = |body: &Self| -> SmallVec<[_; 8]> {
            let pose = to_pose(Pose { position: body.pose.position - self.pose.position, ..body.pose });
            body.rigid_parts().map(|(part_pose, shape)| (pose * to_pose(part_pose), shape)).collect()
        };
        let theirs = in_common_space(other);
        in_common_space(self).iter().any(|(pose, shape)| {
            theirs.iter().any(|(other_pose, other_shape)| {
                let test = query::intersection_test(pose, &**shape, other_pose, &**other_shape);
                if !test.is_ok_and(|test| test.intersecting) {
                    return false;
                }
                // Shapes in the very same place can intersect and yet have no contact.
                let contact = || query::contact(pose, &**shape, other_pose, &**other_shape, 0.05).ok().flatten();
                depth == 0.0 || contact().is_none_or(|contact| contact.dist <= -depth)
            })
        })
    }
}
