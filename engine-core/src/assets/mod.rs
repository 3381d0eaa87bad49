//! Assets are files with an id. A reference holds the id, so it survives a move or a rename.

mod catalog;
mod handle;
mod last_good;
pub(crate) mod lookup;
#[cfg(feature = "watch")]
mod monitor;
mod sources;
mod stand_in;
mod store;

pub use catalog::{Catalog, Entry, PROJECT_FILE, Tracer, find_root};
pub use handle::{HandleFile, handle_path};
#[cfg(feature = "watch")]
pub(crate) use monitor::Monitor;
pub use sources::{Load, Sources};
pub use stand_in::stand_in_warning;
pub use store::{Asset, Assets, WeakAsset};

pub use crate::files::walk::{
    BUILD_RECORD, BUILD_STAGE, Found, entries_under, files_under, is_build_folder, is_hidden, rescan_interval,
};
pub use crate::id::{AssetId, AssetRef};
pub use crate::reflect::AssetKind;
