//! Carries a graph over to another character: once, as an edit, or each time that a graph which follows it is loaded.

mod following;
mod joints;
mod meshes;
mod translation;

pub use self::following::Original;
pub use self::translation::{Translation, Unmatched};
