//! Brushes: the convex solids that a level is built of, and Quake 3's curved patches.
//!
//! Their numbers are doubles in the entity's space. [`Hierarchy::exact_world_from_local`] places them.
//!
//! [`Hierarchy::exact_world_from_local`]: super::Hierarchy::exact_world_from_local

mod component;
mod cuts;
mod face;
mod patch;
mod tidy;
mod uv;

pub use component::{Brush, BrushRole, Movable};
pub use cuts::{CutsOutside, cuts_that_carve, lets_cuts_out};
pub use face::BrushFace;
pub use patch::{Patch, PatchPoint};
pub use uv::UvMapping;
