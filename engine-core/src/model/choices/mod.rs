//! What each placement of a model chooses for itself.

mod hiding;
mod variants;

pub use hiding::{HiddenMeshes, PartMask};
pub use variants::MaterialVariant;
