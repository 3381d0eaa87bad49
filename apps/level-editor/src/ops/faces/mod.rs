//! What is on the faces of brushes: their materials and UV mappings. All of it is worked out in the world's space.

mod material;
mod placed;
mod sizes;
pub mod uv;
mod uv_edit;
mod wrap;

pub use material::{FaceMaterial, MATERIAL_KINDS, is_face_material, set_patch_material};
pub use placed::{FaceId, FaceSpace, PlacedFace, faces_of, shown_plane};
pub use sizes::{TextureFiles, TextureSizes};
pub use uv_edit::UvEdit;
pub use wrap::{Transfer, wrap_onto};
