//! Clips, prepared for playing: their frames, their root motion and their timing.

pub mod baked;
pub mod curves;
mod frame_times;
mod frames;
pub mod lanes;
mod placing;
pub mod timing;
mod wide;
