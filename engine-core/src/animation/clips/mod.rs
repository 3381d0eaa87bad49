//! Clips, prepared for playing: their frames, their root motion and their timing.

pub mod baked;
mod heading;
pub mod lanes;
pub mod timing;
