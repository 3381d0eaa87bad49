//! Making and reshaping brushes. All of it is worked out in the world's space, in doubles.

pub mod clip;
pub mod create;
pub mod csg;
pub mod cuts;
mod looks;
mod pieces;
mod placed;
pub mod scope;
pub mod shapes;
pub mod vertices;

pub use looks::plain_face;
pub use pieces::Piece;
pub use placed::{PlacedBrush, Reshaped, WorldSolid, bounds_of, refusal, write_all};
