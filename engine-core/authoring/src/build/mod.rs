//! Writes a whole project as a game wants it. `docs/building.md` describes the files.
//!
//! A [`Builder`] reads the project, runs a job for each asset that has changed, and commits their files together.

mod assets;
mod builder;
mod cache;
mod job;
mod manifest;
mod models;
mod names;
mod output;
mod product;
mod project;
mod schedule;
mod texture_use;
mod textures;
mod tracking;
mod watch;

use std::path::Path;

use engine_core::Diagnostic;

pub use self::builder::{Builder, Report};
pub use self::cache::user_caches;

/// Builds the project at `root` into `output` once, and keeps no cache.
pub fn build(root: &Path, output: &Path) -> Result<Report, Vec<Diagnostic>> {
    Builder::new(root, output).with_cache_in(None).build(&|_| ())
}
