//! Points of view: the camera that an editor moves, what any camera sees, and the space that it sees into.

mod frustum;
mod orbit;
mod ray;
mod section;
mod view;

pub(crate) use frustum::Frustum;
pub use orbit::OrbitCamera;
pub use ray::Ray;
pub(crate) use section::Section;
pub use view::CameraView;
