//! Levels: entities in a hierarchy, each with components.

mod components;
mod environment;
mod hierarchy;
mod summary;
mod transform;

use std::sync::{Arc, LazyLock};

pub use components::{
    Animator, Attachment, Camera, Facing, Justify, Light, LightKind, MaterialSlots, Mesh, Projection, Text,
};
pub use environment::{Background, Environment, ToneMapping};
pub use hierarchy::Hierarchy;
pub use summary::Summary;
pub use transform::Transform;
pub(crate) use transform::decompose;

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
        ];
        Arc::new(components.into_iter().fold(Format::new(AssetKind::Level, 1), Format::with_component))
    });
    FORMAT.clone()
}
