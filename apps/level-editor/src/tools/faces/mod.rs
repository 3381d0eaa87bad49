//! Selecting the faces of brushes, and carrying a texture from one to the next.

mod highlight;
mod select;
mod stroke;
mod under;

pub use select::{FACE_CLICK, FACES};
pub use under::pick_past_volumes;
