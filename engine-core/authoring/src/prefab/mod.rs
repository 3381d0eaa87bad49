//! Making a prefab or a variant, unpacking an instance, and reverting or applying its overrides.

mod applying;
mod extracting;
mod reverting;
mod unpacking;

pub use applying::apply;
pub use extracting::{Extracted, extract, variant};
pub use reverting::{check_revert, with_companions};
pub use unpacking::unpack;

pub use crate::edit::moved::with_dependants;
pub use crate::edit::overrides::{overrides_of, revert};

/// Where new prefabs go, from the project's root.
pub const FOLDER: &str = "prefabs";
