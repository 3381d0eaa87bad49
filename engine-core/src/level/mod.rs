//! Levels: entities in a hierarchy, each with components.

mod blockout;
mod components;
mod emitter;
mod environment;
mod hierarchy;
mod imported;
mod instances;
mod limits;
mod prefab;
mod resolve;
mod siblings;
mod summary;
mod transform;

use std::sync::{Arc, LazyLock};

pub use blockout::{Blockout, BlockoutShape};
pub use components::{
    Animator, Attachment, Camera, Facing, Justify, Light, LightKind, MaterialSlots, Mesh, Projection, Script, Text,
};
pub use emitter::{Blending, ColorStop, Curve, Gradient, ParticleEmitter};
pub use environment::{Background, Environment, ToneMapping};
pub use hierarchy::Hierarchy;
pub use imported::{CustomProperties, ModelNode};
#[doc(hidden)]
pub use instances::Instances;
pub use prefab::{Override, Overrides, Prefab};
pub(crate) use resolve::MAX_ENTITIES;
pub use resolve::ResolvedLevel;
pub use summary::Summary;
pub use transform::Transform;
#[doc(hidden)]
pub use transform::decompose;

use crate::Reflect;
use crate::assets::AssetKind;
use crate::document::Format;

/// The format of `.level.ron` files, with the built-in components.
pub fn format() -> Arc<Format> {
    static FORMAT: LazyLock<Arc<Format>> = LazyLock::new(|| {
        let components = [
            Transform::schema(),
            Mesh::schema(),
            Light::schema(),
            Camera::schema(),
            Environment::schema(),
            Animator::schema(),
            Attachment::schema(),
            Text::schema(),
            Blockout::schema(),
            ParticleEmitter::schema(),
            Script::schema(),
            Prefab::schema(),
            ModelNode::schema(),
            CustomProperties::schema(),
        ];
        Arc::new(components.into_iter().fold(Format::new(AssetKind::Level, 1), Format::with_component))
    });
    FORMAT.clone()
}

/// As [`format`], with the components that a project declares.
pub fn format_in(catalog: &crate::assets::Catalog) -> Arc<Format> {
    Arc::new(crate::declared::Declarations::of_project(catalog, None).0)
}
