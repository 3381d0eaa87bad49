//! Edits of a level, as functions over a transaction. The hierarchy they are given is the one from before it.

pub mod arrange;
pub mod copy;
pub mod create;
mod names;
mod spot;

pub use spot::Spot;
