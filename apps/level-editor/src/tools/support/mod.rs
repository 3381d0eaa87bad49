//! Geometry and edits that several tools share.

mod ghost;
mod placement;
mod transform;

pub use ghost::Ghost;
pub use placement::{landing_point, nearest_vertex};
pub use transform::{TransformDrag, gizmo_frame};
