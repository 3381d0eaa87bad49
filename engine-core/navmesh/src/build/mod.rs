//! Building tiles. A tile depends only on what touches its cells and their border, so each is built alone.

mod builder;
mod cells;
mod coverage;
mod grid;
mod open_ground;
mod polygons;
mod scan;
#[cfg(test)]
mod tests;

pub use builder::{Builder, Progress, Update};
