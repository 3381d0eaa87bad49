//! A level with all its prefabs filled in.

mod instances;
mod left_out;
mod overriding;
mod resolve;

use std::collections::BTreeSet;
use std::sync::OnceLock;

pub use instances::Instances;
pub use left_out::NotInInstances;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Diagnostic;
use crate::assets::AssetId;
use crate::document::{Document, RecordId};

/// The most that a level may hold, with those that its prefabs supply.
pub(crate) const MAX_ENTITIES: usize = 4_000_000;

/// A level whose document also holds the entities that its prefabs supply.
#[derive(Debug)]
#[non_exhaustive]
pub struct ResolvedLevel {
    /// Its own records, and those that its prefabs supply.
    pub document: Document,
    /// Faults that did not stop it from loading, such as a missing prefab.
    pub problems: Vec<Diagnostic>,
    /// The levels that are placed in it, at any depth.
    pub prefabs: BTreeSet<AssetId>,
    /// Which instance supplied what.
    #[doc(hidden)]
    pub instances: Instances,
    /// Each record's id, by its [`RecordId::half`]. Only a level that is placed in another needs them.
    by_half: OnceLock<FxHashMap<u64, RecordId>>,
    /// The records that its instances do not get. They are found when the first is filled.
    left_out: OnceLock<FxHashSet<RecordId>>,
}
