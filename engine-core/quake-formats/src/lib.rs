//! The files of TrenchBroom, Radiant and their kin: maps, textures and entity definitions.
//!
//! Everything here is in a map's own units, with Z up. Nothing here touches the disk.

pub mod fgd;
pub mod map;
mod problem;
mod text;
pub mod texture;
pub mod wad;

pub use problem::Problem;
pub use text::Encoding;
