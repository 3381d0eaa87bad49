//! Collision shapes, rigid bodies, triggers and a character controller, over rapier and parry.
//!
//! It knows nothing of documents, and no type of rapier's or parry's is in its interface. Units are metres, kilograms
//! and seconds, and Y is up. The same calls give the same results.

mod bodies;
mod body;
mod bounds;
mod character;
mod convert;
mod dynamics;
mod pool;
mod pose;
mod settle;
mod shape;
mod sweep;
#[cfg(test)]
mod tests;
mod triggers;
mod world;

pub use body::{Body, BodyId, Layers, Motion};
pub use character::{Character, Ground};
pub use dynamics::DENSITY;
pub use pose::Pose;
pub use settle::{Outcome, Settled, settle};
pub use shape::{Geometry, Mesh, Part, Shape, convex_decomposition, convex_hull};
pub use sweep::Hit;
pub use triggers::TriggerEvent;
pub use world::World;
