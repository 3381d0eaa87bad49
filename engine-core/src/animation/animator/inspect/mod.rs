//! What an editor asks of an animator: the fate of triggers, muted layers, and any state or transition at will.

mod jumping;
mod muting;
pub mod preview;
pub mod triggers;
