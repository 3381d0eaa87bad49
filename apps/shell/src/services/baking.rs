//! How far the bake of the font in front has come, and what it is waiting for.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use authoring::font::bake::Baked;
use authoring::project::Index;
use engine_core::Diagnostic;
use engine_core::font::Bake;
use rustc_hash::FxBuildHasher;

use super::jobs::Progress;

/// What is known of each file that a bake reads, by its path. It changes when the file does.
pub type Stamps = BTreeMap<String, u64>;
/// It is told whether the font is up to date.
pub type Waiter<W> = Box<dyn FnOnce(&mut W, bool)>;

/// Whether to bake though the settings are those of the last bake.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    #[default]
    No,
    /// If the hashes that the font keeps of its string tables and textures are out of date.
    IfStale,
    Yes,
}

#[derive(Clone, Default)]
pub enum Stage {
    #[default]
    Idle,
    Baking(Progress),
    /// It waits for a drag or some typing to end.
    Baked(Arc<Baked>),
    /// It is being merged with the hand fixes.
    Merging(Progress),
}

impl Stage {
    pub fn progress(&self) -> Option<&Progress> {
        match self {
            Self::Baking(progress) | Self::Merging(progress) => Some(progress),
            Self::Idle | Self::Baked(_) => None,
        }
    }
}

pub struct Baking<W> {
    pub tab: Option<u64>,
    /// The document's revision and the index that `settings` and `is_due` are for.
    pub seen: Option<(u64, Option<Arc<Index>>)>,
    /// `None` unless the font has a typeface.
    pub settings: Option<Bake>,
    /// The font has not been baked with those settings.
    pub is_due: bool,
    /// The font keeps a hash of string tables or textures, or is to.
    pub may_be_stale: bool,
    /// The user has chosen other string tables, which makes no bake due unless they need other glyphs.
    pub has_other_tables: bool,
    pub need: Need,
    pub stage: Stage,
    /// A bake with those settings failed or was cancelled, so none starts by itself.
    pub has_given_up: bool,
    pub failure: Option<Diagnostic>,
    pub waiting: Vec<Waiter<W>>,
    /// By tab, so that a font which comes back to the front catches up.
    pub stamps: BTreeMap<u64, Stamps>,
}

impl<W> Default for Baking<W> {
    fn default() -> Self {
        Self {
            tab: None,
            seen: None,
            settings: None,
            is_due: false,
            may_be_stale: false,
            has_other_tables: false,
            need: Need::No,
            stage: Stage::Idle,
            has_given_up: false,
            failure: None,
            waiting: Vec::new(),
            stamps: BTreeMap::new(),
        }
    }
}

/// A folder's stamp covers all that is in it.
pub fn stamp(index: &Index, path: &str) -> u64 {
    index.hash_of(path).unwrap_or_else(|| {
        let mut hasher = FxBuildHasher.build_hasher();
        index.files.get(path).hash(&mut hasher);
        for entry in index.under(path) {
            entry.hash(&mut hasher);
        }
        hasher.finish()
    })
}
