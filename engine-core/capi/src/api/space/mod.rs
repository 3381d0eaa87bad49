//! What is where, and how to get there.

pub mod bodies;
pub mod colliders;
pub mod paths;
pub mod queries;
