//! The components that have geometry, one module each.

mod blockout;
mod brushes;
mod decals;
mod held_assets;
mod mesh;
mod preload;
mod text;
mod worn;

pub use brushes::{BrushMesh, BrushSolid, Brushes, FaceHit, texture_size};
pub(super) use decals::DecalSystem;
pub use mesh::MeshSource;
pub(super) use mesh::MeshSystem;
pub(crate) use preload::Preloaded;

use super::system::GeometrySystem;

/// Every system. An entity's meshes are joined in this order.
pub(super) fn all() -> Vec<Box<dyn GeometrySystem>> {
    vec![
        Box::new(mesh::MeshSystem::default()),
        Box::new(blockout::BlockoutSystem::default()),
        Box::new(text::TextSystem::default()),
        Box::new(DecalSystem::default()),
        Box::new(Brushes::default()),
    ]
}
