//! Geometry and edits that several tools share.

mod ghost;
pub mod grid;
pub mod neighbours;
mod placement;
mod scatter;
mod seat;
pub mod sketch;
mod transform;
pub mod work_plane;

pub use ghost::Ghost;
pub use placement::{landing_point, metres_per_point, nearest_vertex, vertex_or_landing};
pub use scatter::Scatter;
pub use seat::{Aim, Fit, Seat};
pub use transform::{TransformDrag, gizmo_frame};
