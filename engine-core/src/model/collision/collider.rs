//! A collider, as an entity or a model's import settings have one.

use glam::{Affine3A, Vec3};

use crate::Reflect;
use crate::document::Component;
use crate::hierarchy::Transform;

/// What this collides as. On a group it stands for all below that have no collider of their own.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "bounding-box")]
pub struct Collider {
    /// What others meet.
    pub shape: ColliderShape,
    /// It stops nothing, and tells the game what enters and leaves it.
    pub trigger: bool,
    /// What moves it.
    pub motion: ColliderMotion,
    /// Of a dynamic body, with all that is below it. Without one, it weighs as much as wood of its volume.
    #[reflect(range = 0.001.., step = 0.1, unit = "kg")]
    pub mass: Option<f32>,
    /// Ice has about 0.05, wood 0.5 and rubber 1.
    #[reflect(range = 0.0..=2.0)]
    pub friction: f32,
    /// The share of its speed that a body keeps when it bounces off this.
    #[reflect(range = 0.0..=1.0)]
    pub bounce: f32,
    /// The one of the project's collision layers that it is in.
    pub layer: CollisionLayer,
    /// It passes through these layers, and collides with all others.
    pub ignores: Vec<CollisionLayer>,
}

crate::reflect::defaults!(Collider { friction: 0.5; shape, trigger, motion, mass, bounce, layer, ignores });
crate::document::components!(Collider);

impl Collider {
    /// The key in a glTF node's extras under which an export describes a shape.
    #[doc(hidden)]
    pub const GLTF_EXTRAS: &str = "quintet_collider";
}

/// The form of a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum ColliderShape {
    /// What it would have anyway: its model's collider, its brush or blockout, or the triangles of its mesh.
    #[default]
    Auto,
    /// For crates, walls and most triggers.
    Box {
        /// Without a size of its own, it is kept fitted to the geometry.
        #[reflect(label = "Own size")]
        custom: Option<BoxSize>,
    },
    /// For what rolls.
    Sphere {
        /// Without a size of its own, it is kept fitted to the geometry.
        #[reflect(label = "Own size")]
        custom: Option<SphereSize>,
    },
    /// For posts, trunks and people.
    Capsule {
        /// Without a size of its own, it is kept fitted to the geometry.
        #[reflect(label = "Own size")]
        custom: Option<CapsuleSize>,
    },
    /// The geometry as if wrapped in film: every hollow is filled.
    ConvexHull,
    /// Several hulls that follow the geometry, so that a dynamic body keeps its hollows.
    ConvexDecomposition {
        /// More follow it more closely, and cost more in the game.
        #[reflect(default = 8, range = 1.0..=64.0, label = "Most hulls")]
        max_hulls: u32,
    },
    /// Every triangle. A trigger or a dynamic body gets their hull.
    TriangleMesh,
    /// Everything passes through it, as through grass.
    None,
}

impl ColliderShape {
    /// Whether it is a box, a sphere or a capsule.
    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Box { .. } | Self::Sphere { .. } | Self::Capsule { .. })
    }

    /// Whether it is a primitive that takes its size from the geometry.
    pub fn is_fitted(&self) -> bool {
        self.is_primitive() && *self == self.without_size()
    }

    /// The same kind of shape, with no size of its own.
    #[must_use]
    pub fn without_size(self) -> Self {
        match self {
            Self::Box { .. } => Self::Box { custom: None },
            Self::Sphere { .. } => Self::Sphere { custom: None },
            Self::Capsule { .. } => Self::Capsule { custom: None },
            other => other,
        }
    }
}

/// A box in its entity's space.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct BoxSize {
    /// Where its centre is.
    #[reflect(step = 0.01)]
    pub offset: Vec3,
    /// Degrees about X, Y and Z, as in a transform.
    #[reflect(step = 0.5, unit = "°")]
    pub rotation: Vec3,
    /// Its width, height and depth.
    #[reflect(range = 0.001.., step = 0.01)]
    pub size: Vec3,
}

/// A sphere in its entity's space.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct SphereSize {
    /// Where its centre is.
    #[reflect(step = 0.01)]
    pub offset: Vec3,
    /// Half its width.
    #[reflect(range = 0.001.., step = 0.01, unit = "m")]
    pub radius: f32,
}

/// A capsule in its entity's space. It is upright until it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct CapsuleSize {
    /// Where its centre is.
    #[reflect(step = 0.01)]
    pub offset: Vec3,
    /// Degrees about X, Y and Z, as in a transform.
    #[reflect(step = 0.5, unit = "°")]
    pub rotation: Vec3,
    /// Half its width.
    #[reflect(range = 0.001.., step = 0.01, unit = "m")]
    pub radius: f32,
    /// From end to end, with both caps. At least its width counts.
    #[reflect(range = 0.002.., step = 0.01, unit = "m")]
    pub height: f32,
}

crate::reflect::defaults! {
    BoxSize { size: Vec3::ONE; offset, rotation }
    SphereSize { radius: 0.5; offset }
    CapsuleSize { radius: 0.5, height: 2.0; offset, rotation }
}

fn placed(offset: Vec3, rotation: Vec3) -> Affine3A {
    Transform { position: offset, rotation, scale: Vec3::ONE }.parent_from_local()
}

impl BoxSize {
    /// Its offset and rotation, without its size.
    pub fn local_from_shape(&self) -> Affine3A {
        placed(self.offset, self.rotation)
    }
}

impl SphereSize {
    /// Its offset, without its size.
    pub fn local_from_shape(&self) -> Affine3A {
        Affine3A::from_translation(self.offset)
    }
}

impl CapsuleSize {
    /// Its offset and rotation, without its size.
    pub fn local_from_shape(&self) -> Affine3A {
        placed(self.offset, self.rotation)
    }
}

/// What moves a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum ColliderMotion {
    /// It is part of a dynamic body above it. Otherwise it is moved if it or an entity above it is movable, scripted,
    /// animated, attached or a character, and else static.
    #[default]
    Auto,
    /// It never moves, so navigation goes over and around it.
    Static,
    /// The game moves it, as it does a door or a lift. It pushes and carries others.
    Moved,
    /// It falls, and others push it.
    Dynamic,
}

/// One of the project's collision layers, by name. Empty stands for the layer "Default".
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct CollisionLayer(pub String);

impl CollisionLayer {
    /// The layer that every project has.
    pub const DEFAULT: &str = "Default";
    /// How many layers a project can have, with that one. Each is a bit of a mask.
    pub const MAX: usize = 32;

    /// Its name, which is never empty.
    pub fn name(&self) -> &str {
        if self.0.is_empty() { Self::DEFAULT } else { &self.0 }
    }
}
