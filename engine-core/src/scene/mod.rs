//! What a level's entities show and are solid with, for any renderer.
//!
//! A [`SceneCache`] is fed [`Changes`]. For each entity that they touch, every [`GeometrySystem`] adds meshes tagged
//! by [`Use`], and a [`SceneConsumer`] takes those of the uses that it wants. The game and the viewport are consumers.

mod animation;
mod background;
mod cache;
mod fault;
mod look;
mod looks;
mod meshes;
mod regions;
mod summary;
mod system;
mod systems;
#[cfg(test)]
mod tests;

pub use animation::AnimationSystem;
pub(crate) use animation::SPAWNED_ORDER;
pub use background::{Background, BackgroundWork};
#[cfg(feature = "colliders")]
pub(crate) use cache::Unseen;
pub use cache::{Changes, SceneCache, decal_meshes};
pub use fault::fault_of;
pub use look::Look;
pub use looks::{Looks, SceneConsumer};
pub use meshes::{Meshes, Use};
pub use system::{EntityContext, GeometrySystem, LevelContext, Observer, RegionOf};
pub(crate) use systems::Preloaded;
pub use systems::{BrushMesh, BrushSolid, Brushes, FaceHit, MeshSource, texture_size};
