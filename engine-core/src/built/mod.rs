//! What `quintet build` writes: a folder of files that are ready for a game, and the manifest that lists them.
//!
//! [`Game::open`](crate::runtime::Game::open) opens such a folder as it does a project. Assets keep the paths that they
//! have in the project, and the manifest says which files hold each.

mod folder;
mod manifest;
mod packed;

pub(crate) use folder::BuiltFolder;
pub use manifest::{BuiltAsset, BuiltFile, MANIFEST_FILE, Manifest};
pub use packed::{pack, unpack};
