//! Everything derived from the level, kept up to date from its change sets, and the user's own marks on it.

mod brushes;
pub mod colliders;
pub mod faces;
mod layers;
mod loaders;
mod marking;
mod marks;
pub mod navigation;
mod parts;
mod phantoms;
pub mod pieces;
mod surroundings;
pub mod turns;
mod world;

pub use marks::Marks;
pub use parts::{Part, PartSelection, RecordPart};
pub use phantoms::Phantom;
pub use surroundings::{Bystander, OuterLevel, Surroundings};
pub use world::World;
