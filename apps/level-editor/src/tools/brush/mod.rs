//! The tools that draw and reshape brushes.

mod bevel;
mod clip;
mod draw;
mod face_drag;
mod following;
mod pick;
mod shear;
mod support;
mod vertices;

pub use bevel::BEVEL;
pub use clip::CLIP;
pub use draw::{CUT, DRAW, OUTLINE, ROOM, SHAPES};
pub use face_drag::{FACE_DRAG, FACE_DRAG_WITH_SHIFT};
pub use shear::SHEAR;
pub use support::{selected_brushes, selected_edges};
pub use vertices::VERTICES;
