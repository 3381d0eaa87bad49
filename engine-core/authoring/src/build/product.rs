//! What is known of an asset that has been built.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use engine_core::Diagnostic;
use engine_core::assets::AssetId;
use engine_core::built::BuiltAsset;
use serde::{Deserialize, Serialize};

use super::output::Files;
use super::project::Lookup;
use super::texture_use::TextureUse;
use super::tracking::Answers;
use crate::export::ClipSizes;

/// What an asset was built from, and what came of it. The next build takes it over if the former is the same.
#[derive(Clone, Serialize, Deserialize)]
pub struct Product {
    /// A hash of all that its job was handed.
    pub key: u64,
    pub answers: Answers,
    /// Each with the hash of its answer.
    pub lookups: Vec<(Lookup, u64)>,

    /// Its entry in the manifest.
    pub asset: BuiltAsset,
    pub own_files: Files,
    pub shared_files: BTreeSet<String>,
    /// Of the images that were shrunk.
    pub original_sizes: BTreeMap<String, [u32; 2]>,
    pub uses: BTreeSet<AssetId>,
    pub texture_uses: BTreeMap<AssetId, TextureUse>,
    pub clips: ClipSizes,
    pub warnings: Vec<Warning>,
}

impl Product {
    pub fn new(key: u64, asset: BuiltAsset) -> Self {
        Self {
            key,
            answers: Answers::default(),
            lookups: Vec::new(),
            asset,
            own_files: Files::new(),
            shared_files: BTreeSet::new(),
            original_sizes: BTreeMap::new(),
            uses: BTreeSet::new(),
            texture_uses: BTreeMap::new(),
            clips: ClipSizes::default(),
            warnings: Vec::new(),
        }
    }
}

/// A warning as the cache keeps it, so that a build with nothing to do still gives it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Warning(PathBuf, Option<usize>, String);

impl From<&Diagnostic> for Warning {
    fn from(warning: &Diagnostic) -> Self {
        Self(warning.path.clone(), warning.line, warning.message.clone())
    }
}

impl From<&Warning> for Diagnostic {
    fn from(Warning(path, line, message): &Warning) -> Self {
        Self { line: *line, ..Self::warning(path, message) }
    }
}
