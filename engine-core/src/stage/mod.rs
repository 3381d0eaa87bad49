//! What a level's entities show, for any renderer: caches that follow its changes and hold its assets.

mod actors;
mod lettering;
mod look;
mod looks;

pub use actors::AnimationSystem;
pub use look::Look;
pub use looks::{Looks, fault_of};
