//! The answer for one entity.

use std::fmt;
use std::sync::Arc;

use glam::Affine3A;
use physics::{Body, Layers, Motion, Part};

use super::layers::LayerNames;
use super::shapes::{Effort, LazyParts};
use crate::document::RecordId;

/// What decided an entity's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Its own `Collider`.
    Own,
    /// The `Collider` of a group above it.
    Above,
    /// Its model's import settings, or meshes that are named for collision.
    Model,
    /// Its brush or its patch.
    Brush,
    /// Its blockout.
    Blockout,
    /// Nothing, so it has the triangles of its mesh, or the built-in shape that it shows.
    Mesh,
}

/// Compares by identity, since equal recipes are shared.
#[derive(Clone)]
pub(super) struct SharedParts(pub Arc<LazyParts>);

impl PartialEq for SharedParts {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for SharedParts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_ready() { self.0.get().fmt(f) } else { f.write_str("not cooked") }
    }
}

/// What an entity collides as. It is a snapshot, which any thread can use.
#[derive(Clone, Debug, PartialEq)]
pub struct EntityCollider {
    /// Where the entity is. It may scale unevenly and mirror.
    pub world_from_local: Affine3A,
    /// What moves it. A trigger is never dynamic.
    pub motion: Motion,
    /// It stops nothing.
    pub trigger: bool,
    /// As bit masks. See [`LayerNames`].
    pub layers: Layers,
    /// In kilograms, if one is given. In a dynamic body only that of [`Self::body`] counts.
    pub mass: Option<f32>,
    /// Zero or more.
    pub friction: f32,
    /// From 0 to 1.
    pub bounce: f32,
    /// The dynamic entity that it is part of, or else itself.
    pub body: RecordId,
    /// From its own space to that entity's. It stays exactly the same while the body moves.
    pub body_from_local: Affine3A,
    /// The entity at or above it that it moves with. `None` if it is static.
    pub mover: Option<RecordId>,
    /// What decided its shape.
    pub source: Source,
    pub(super) shapes: Vec<SharedParts>,
}

impl EntityCollider {
    /// Its shapes, in its own space. Those of a trigger or a dynamic body are all convex.
    ///
    /// The first call for a mesh makes its hull or its decomposition, which can take a second.
    pub fn parts(&self) -> Vec<Part> {
        self.shapes.iter().flat_map(|shared| shared.0.get()).cloned().collect()
    }

    /// Whether [`Self::parts`] has nothing left to work out.
    pub fn is_ready(&self) -> bool {
        self.shapes.iter().all(|shared| shared.0.is_ready())
    }

    /// How long the first call of [`Self::parts`] takes.
    #[doc(hidden)]
    pub fn effort(&self) -> Effort {
        self.shapes.iter().map(|shared| shared.0.effort()).max().unwrap_or(Effort::Trivial)
    }

    /// The same for all that have the same parts, for as long as one of them lives. It is empty if there are none.
    #[doc(hidden)]
    pub fn shapes_id(&self) -> Vec<usize> {
        self.shapes.iter().map(|shared| Arc::as_ptr(&shared.0).addr()).collect()
    }

    /// Whether navigation goes over and around it: it is static, and stops a walker.
    pub fn blocks_navigation(&self) -> bool {
        self.motion == Motion::Static && !self.trigger && self.layers.meets(LayerNames::WALKER)
    }

    /// Whether `old` would be the same if it were moved and turned. A change of scale counts as a difference.
    pub fn differs_only_in_place(&self, old: &Self) -> bool {
        let stretch =
            |collider: &Self| collider.world_from_local.matrix3.transpose() * collider.world_from_local.matrix3;
        let is_mirrored = |collider: &Self| collider.world_from_local.matrix3.determinant() < 0.0;
        let tolerance = stretch(old).to_cols_array().into_iter().fold(0.0, f32::max) * 1e-4;
        stretch(self).abs_diff_eq(stretch(old), tolerance)
            && is_mirrored(self) == is_mirrored(old)
            && *old == Self { world_from_local: old.world_from_local, ..self.clone() }
    }

    /// It alone, in the world.
    pub fn to_body(&self) -> Body {
        self.body_of(self.parts())
    }

    /// A body with its place and its settings, and the parts of all `members`.
    pub fn to_body_with<'a>(&self, members: impl IntoIterator<Item = &'a Self>) -> Body {
        let mut parts = Vec::new();
        for member in members {
            let in_body = |part: Part| Part { transform: member.body_from_local * part.transform, ..part };
            parts.extend(member.parts().into_iter().map(in_body));
        }
        self.body_of(parts)
    }

    fn body_of(&self, parts: Vec<Part>) -> Body {
        let Self { motion, trigger, layers, mass, friction, bounce, .. } = *self;
        Body { motion, trigger, layers, mass, friction, bounce, ..Body::placed(parts, self.world_from_local) }
    }
}
