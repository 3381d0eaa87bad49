//! Edits of a level, as functions over a transaction. The hierarchy they are given is the one from before it.

pub mod arrange;

pub mod create;
pub mod place;
pub mod unpack;

pub use authoring::tree::{Names, Spot, copy};
