//! Decals: the triangles in a box, cut out of what the other systems draw and laid just above it.

mod clip;
mod projector;
mod receivers;
mod surfaces;
mod system;

pub use system::DecalSystem;
