//! Assets are files with an id. A reference holds the id, so it survives a move or a rename.

mod catalog;
mod handle;
mod kind;
#[cfg(feature = "watch")]
mod monitor;
mod stand_in;
mod store;
mod walk;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use catalog::{Catalog, Entry, PROJECT_FILE, find_root};
pub use handle::{HandleFile, handle_path};
pub use kind::AssetKind;
#[cfg(feature = "watch")]
pub(crate) use monitor::Monitor;
pub use stand_in::stand_in_warning;
pub use store::{Asset, Assets, Load, Sources, WeakAsset};
pub use walk::{Found, entries_under, files_under, is_hidden, rescan_interval};

crate::id::random_id! {
    /// The id in an asset's handle.
    AssetId
}

/// An asset, or a part of one. Written as `"ID"` or `"ID#mesh/Door"`; the default refers to nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetRef {
    pub id: AssetId,
    /// `KIND/NAME`. A name outlasts a re-export that reorders the file, which an index would not.
    pub part: Option<Arc<str>>,
}

impl AssetRef {
    pub fn part_of(id: AssetId, kind: &str, name: &str) -> Self {
        Self { id, part: Some(format!("{kind}/{name}").into()) }
    }

    pub fn is_set(&self) -> bool {
        self.id.some().is_some()
    }

    /// The part's kind and name.
    pub fn split_part(&self) -> Option<(&str, &str)> {
        self.part.as_deref().map(|part| part.split_once('/').unwrap_or(("", part)))
    }
}

impl From<AssetId> for AssetRef {
    fn from(id: AssetId) -> Self {
        Self { id, part: None }
    }
}

impl fmt::Display for AssetRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(f)?;
        self.part.as_ref().map_or(Ok(()), |part| write!(f, "#{part}"))
    }
}

impl serde::Serialize for AssetRef {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for AssetRef {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

impl FromStr for AssetRef {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text.split_once('#') {
            Some((id, part)) => Self { id: id.parse()?, part: Some(part.into()) },
            None => text.parse::<AssetId>()?.into(),
        })
    }
}
