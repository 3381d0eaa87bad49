//! Between our glam and the one that rapier and parry use.

use glam::{Quat, Vec3};
use rapier3d::math;
use rapier3d::parry::bounding_volume::Aabb;

use crate::bounds::Bounds;
use crate::pose::Pose;

pub(crate) fn to_vector(vector: Vec3) -> math::Vector {
    math::Vector::from_array(vector.to_array())
}

pub(crate) fn from_vector(vector: math::Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

pub(crate) fn to_vectors(vectors: &[Vec3]) -> Vec<math::Vector> {
    vectors.iter().copied().map(to_vector).collect()
}

pub(crate) fn to_pose(pose: Pose) -> math::Pose {
    math::Pose::from_parts(to_vector(pose.position), math::Rotation::from_array(pose.rotation.to_array()))
}

pub(crate) fn from_pose(pose: &math::Pose) -> Pose {
    Pose { position: from_vector(pose.translation), rotation: Quat::from_array(pose.rotation.to_array()) }
}

pub(crate) fn to_aabb(bounds: Bounds) -> Aabb {
    Aabb::new(to_vector(bounds.min), to_vector(bounds.max))
}

pub(crate) fn from_aabb(aabb: Aabb) -> Bounds {
    Bounds { min: from_vector(aabb.mins), max: from_vector(aabb.maxs) }
}
