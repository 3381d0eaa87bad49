//! The tools that add entities.

pub mod array;
pub mod blockout;
pub mod paint;
pub mod stamp;
