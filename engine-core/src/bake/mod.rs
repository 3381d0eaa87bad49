//! Bakes: files that are derived from a level, and stamped with the fingerprint of their inputs.
//!
//! Each lies in `.bakes/LEVEL/KIND` in the project, where `LEVEL` is the level's id. So it follows a level that moves.

mod fingerprint;
mod probes;
mod stored;

pub use fingerprint::Fingerprint;
pub use probes::{PROBES, ProbeBake};
pub use stored::{Bake, FOLDER, Files, Kind, Stored};

/// Every kind of bake.
pub const KINDS: &[&Kind] = &[&PROBES];
