//! The bodies and shapes that a glTF file's physics extensions give its nodes.

use glam::Vec3;

use super::collider::{Collider, ColliderMotion};

/// What a node is to the physics of its file.
#[derive(Clone, Debug, Default)]
pub struct NodePhysics {
    /// `Auto` unless the node is a body.
    pub motion: ColliderMotion,
    /// Of a dynamic body, in kilograms.
    pub mass: Option<f32>,
    /// It may be solid, a trigger, or both.
    pub shapes: Vec<NodeShape>,
}

/// One shape of a node, in the file's units.
#[derive(Clone, Debug)]
pub struct NodeShape {
    /// Its kind, its material and its layers.
    pub collider: Collider,
    /// What that collider is made from.
    pub source: ShapeSource,
}

/// The geometry of a node's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeSource {
    /// None, as the collider is a primitive.
    Nothing,
    /// An index into the model's meshes.
    Mesh(usize),
    /// An upright cylinder of this size.
    Cylinder(Vec3),
}
