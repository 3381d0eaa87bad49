//! Convex solids in doubles: their shapes and edits, and the surface that shows where they meet.
//!
//! Lengths are metres. A function that cannot give a valid solid gives an [`Error`].

#![warn(missing_docs)]

mod bounds;
mod error;
pub mod patch;
mod plane;
mod precision;
pub mod shapes;
mod solid;
pub mod surface;

pub use bounds::Bounds;
pub use error::Error;
pub use plane::Plane;
pub use precision::{MAX_COORDINATE, MAX_FACES, TOLERANCE};
pub use solid::{Edge, Face, Hit, Solid};
