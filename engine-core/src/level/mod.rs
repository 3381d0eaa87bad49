//! Levels: entities in a hierarchy, each with components.

mod blockout;
mod brush;
mod character;
mod components;
mod decal;
mod emitter;
mod environment;
mod imported;
mod layer;
mod limits;
mod navigation;
#[doc(hidden)]
pub mod particle_limits;
mod player_start;
mod prefabs;
mod probe;
#[doc(hidden)]
pub mod starter;
mod summary;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use blockout::{Blockout, BlockoutShape};
pub use brush::{
    Brush, BrushFace, BrushRole, CutsOutside, Movable, Patch, PatchPoint, UvMapping, cuts_that_carve, lets_cuts_out,
};
pub use character::{Character, CharacterSize};
pub use components::{Animator, Attachment, MaterialSlots, Mesh, Script};
pub use decal::{Decal, NoDecals};
pub use emitter::{Blending, Curve, ParticleEmitter};
pub use environment::{AmbientOcclusion, Background, Bloom, ColorGrading, Environment, Fog, ToneMapping};
pub use imported::{CustomProperties, ModelNode};
pub use layer::Layer;
pub use navigation::{MustBeReachable, NavigationEffect, NavigationLink, NavigationVolume};
pub use player_start::PlayerStart;
#[doc(hidden)]
pub use prefabs::Instances;
pub(crate) use prefabs::MAX_ENTITIES;
pub use prefabs::{NotInInstances, ResolvedLevel};
pub use probe::ReflectionProbe;
pub use summary::Summary;

use crate::assets::{AssetKind, Catalog};
use crate::declared::Declarations;
use crate::document::{Document, Format, RecordId};
pub use crate::document::{Override, Overrides, Prefab};
pub use crate::font::{Justify, Text, TextGlow, TextOutline};
#[doc(hidden)]
pub use crate::geometry::decompose;
#[doc(hidden)]
pub use crate::hierarchy::as_typed;
pub use crate::hierarchy::{Hierarchy, Transform};
pub use crate::image::{ColorStop, Gradient};
pub use crate::model::{BoxSize, CapsuleSize, Collider, ColliderMotion, ColliderShape, CollisionLayer, SphereSize};
pub use crate::model::{Camera, Facing, HiddenMeshes, Light, LightKind, MaterialVariant, Projection};
use crate::{Diagnostic, Reflect};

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
            Layer::schema(),
            Brush::schema(),
            Patch::schema(),
            Movable::schema(),
            CutsOutside::schema(),
            ReflectionProbe::schema(),
            Decal::schema(),
            NoDecals::schema(),
            PlayerStart::schema(),
            Collider::schema(),
            Character::schema(),
            NavigationVolume::schema(),
            NavigationLink::schema(),
            MustBeReachable::schema(),
            NotInInstances::schema(),
        ];
        Arc::new(components.into_iter().fold(Format::new(AssetKind::Level, 1), Format::with_component))
    });
    FORMAT.clone()
}

/// What a new level holds: a sun and an environment. They do not light another level that it is placed in.
pub fn blank() -> Document {
    let mut level = Document::new(format());
    for (record, order) in [(starter::sun(), "T"), (starter::environment(), "U")] {
        level.replace(RecordId::random(), Some(record.with_component(&NotInInstances {}).with_place(None, order)));
    }
    level
}

/// As [`format`], with the components that a project declares.
pub fn format_in(catalog: &Catalog) -> Arc<Format> {
    Arc::new(Declarations::of_project(catalog, None).0)
}

impl Declarations<'_> {
    /// A level's format with all that a project declares. `unsaved` stands in for the file at its path.
    pub fn of_project(catalog: &Catalog, unsaved: Option<(&Path, &Document)>) -> (Format, Vec<Diagnostic>) {
        Self::extend(Format::clone(&format()), catalog, unsaved)
    }
}
