//! What happens to a document between opening and closing it.

pub(crate) mod baking;
mod closing;
mod export_places;
mod exporting;
pub mod opening;
pub mod recovery;
mod reloading;
mod saving;
mod tabs;
mod undo;
