//! The character controller: an upright capsule that is swept through the world and slides along what it meets.

mod controller;
mod escape;
mod footing;
mod settings;
mod sliding;
mod walking;

pub use controller::Ground;
pub(crate) use controller::{Controller, Push, Surroundings};
pub(crate) use escape::overlapped;
pub use settings::Character;
