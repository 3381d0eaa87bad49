//! The tools that move and reshape the selection.

pub mod gizmo;
mod gizmo_drag;
pub mod handles;
pub mod pivot;
pub mod vertex_snap;
