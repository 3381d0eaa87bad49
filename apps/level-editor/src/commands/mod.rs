//! Everything that a menu item or a key does. `actions` is the table, and the other modules do the work by topic.
//!
//! A command runs an operation from `ops` on the selection, then selects its result.

pub mod actions;
mod arrange;
mod brushes;
mod clipboard;
mod colliders;
pub mod edit;
pub mod faces;
mod in_place;
pub mod layers;
pub mod materials;
pub mod prefabs;
mod probes;
mod select;
pub mod settle;
mod transform;
mod view;
