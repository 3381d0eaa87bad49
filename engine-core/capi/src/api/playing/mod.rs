//! What works in a level, and also alone.

pub mod animators;
pub mod graphs;
pub mod particles;
pub mod poses;
pub mod targets;
pub mod text;
pub mod timelines;
pub mod verdicts;
