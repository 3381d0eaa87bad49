//! Colliders as the editor shows them: outlines for the selection, and a scene of them all for the view mode.

mod maker;
mod selected;
mod solids;
mod view;

pub use selected::SelectedColliders;
pub use view::{ColliderView, Level};
