//! Ways to combine poses that need more than a weighted sum.

pub mod aim;
pub mod inertia;
