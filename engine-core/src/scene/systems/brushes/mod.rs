//! Brushes and patches: what shows of each among its neighbours, and all of that merged by material.
//!
//! An update has three steps. `placing` reads the entities that have changed. `carving` finds the facets of the brushes
//! around them, and `dressing` gives those their materials. Each step skips a brush whose inputs are as they were.

mod carving;
mod collision;
mod dressing;
mod frames;
mod materials;
mod merged;
mod patches;
mod placing;
mod queries;
mod state;
mod system;
mod volumes;

pub use collision::BrushSolid;
pub use materials::texture_size;
pub use merged::BrushMesh;
pub use queries::FaceHit;
pub use state::Brushes;
