//! A level with all its prefabs filled in.

mod instances;
mod resolve;

use std::collections::BTreeSet;

pub use instances::Instances;
use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::assets::AssetId;
use crate::document::{Document, RecordId};

pub(crate) const MAX_ENTITIES: usize = 4_000_000;

/// A level whose document also holds the entities that its prefabs supply.
#[derive(Debug)]
#[non_exhaustive]
pub struct ResolvedLevel {
    pub document: Document,
    /// Faults that did not stop it from loading, such as a missing prefab.
    pub problems: Vec<Diagnostic>,
    /// The levels that are placed in it, at any depth.
    pub prefabs: BTreeSet<AssetId>,
    #[doc(hidden)]
    pub instances: Instances,
    by_half: FxHashMap<u64, RecordId>,
}
