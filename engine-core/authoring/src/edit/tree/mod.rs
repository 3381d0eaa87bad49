//! Edits that any document of parents and children needs: placing, naming, duplicating and the clipboard.

pub mod copy;
mod names;
mod spot;

pub use names::Names;
pub use spot::Spot;
