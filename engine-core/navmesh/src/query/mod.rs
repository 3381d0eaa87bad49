//! Questions that a [`NavGraph`](crate::NavGraph) answers.
//!
//! A path takes three steps. `search` finds a corridor of polygons by A*, `leg` pulls a string through it, and
//! `heights` lays the string on the ground.

mod crossing;
mod frontier;
mod funnel;
mod heights;
mod leg;
pub mod nearest;
pub mod path;
pub mod reachable;
pub mod search;
