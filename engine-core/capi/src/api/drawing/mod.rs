//! What a renderer needs.

pub mod changes;
pub mod lighting;
pub mod materials;
pub mod meshes;
pub mod parts;
