//! The faces of brushes: which are selected, and finding them.

mod search;
mod selection;

pub use search::{coplanar_faces, faces_with_materials};
pub use selection::FaceSelection;
