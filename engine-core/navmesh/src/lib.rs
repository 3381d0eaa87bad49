//! Tiled navigation meshes: built from triangles, kept current by tile, and searched for paths.
//!
//! Lengths are metres, and Y is up. Give a [`Builder`] its [`Piece`]s and [`Volume`]s, and update it for a [`NavMesh`].
//! A [`Linker`] adds jumps and drawn links to that, and gives the [`NavGraph`] that finds paths.

#![warn(missing_docs)]

mod build;
mod error;
mod export;
mod graph;
mod input;
pub mod limits;
mod links;
mod mesh;
mod query;
mod seams;
mod settings;
mod tile;

pub use build::{Builder, Progress, Update};
pub use error::Error;
pub use export::detour::DetourFile;
pub use export::polygons::{PlainPolygon, PolygonMesh};
pub use graph::NavGraph;
pub use graph::link::{Link, Spot, Travel};
pub use input::{Effect, Key, Piece, TriangleMesh, Volume};
pub use links::jumps::Jumps;
pub use links::{DrawnLink, Linker};
pub use mesh::{NavMesh, PolygonId, Portal};
pub use query::nearest::Reach;
pub use query::path::{Path, Search, Waypoint};
pub use query::reachable::Reachable;
pub use settings::{Agent, Settings};
pub use tile::{Across, Detail, DetailTriangle, Polygon, Side, Tile, TileCoord};
