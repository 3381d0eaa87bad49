//! A graph in forms that other programs read.

mod areas;
mod bv_tree;
pub mod detour;
mod detour_tile;
pub mod polygons;
