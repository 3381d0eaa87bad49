//! Edits of a level, as functions over a transaction. The hierarchy they are given is the one from before it.

pub mod arrange;
pub mod array;
pub mod create;
mod labels;
pub mod place;
pub mod unpack;

pub use authoring::tree::{Names, Spot, copy};
pub use labels::{add_label, shown_name, step_label};

/// The nearest multiple of `step`.
pub fn snapped(value: f32, step: f32) -> f32 {
    if step > 0.0 { (value / step).round() * step } else { value }
}

pub fn to_millimetres(metres: f32) -> f32 {
    (metres * 1e3).round() / 1e3
}
