//! Edits of a level, as functions over a transaction. The hierarchy they are given is the one from before it.

pub mod arrange;
pub mod array;
pub mod brushes;
pub mod colliders;
pub mod create;
pub mod decal;
pub mod faces;
mod labels;
pub mod place;
pub mod probe;
pub mod unpack;

pub use authoring::tree::{Names, Spot, copy};
pub use labels::{add_label, shown_name, step_label};

/// The nearest multiple of `step`.
pub fn snapped(value: f32, step: f32) -> f32 {
    if step > 0.0 { (value / step).round() * step } else { value }
}

/// As [`snapped`], in doubles.
pub fn rounded_to(value: f64, step: f64) -> f64 {
    // Adding zero turns −0 into 0.
    if step > 0.0 { (value / step).round() * step + 0.0 } else { value }
}

/// The double that a typed number stands for, so that 0.1 is not 0.10000000149.
pub fn exact(number: f32) -> f64 {
    engine_core::level::as_typed(glam::Vec3::splat(number)).x
}

pub fn to_millimetres(metres: f32) -> f32 {
    (metres * 1e3).round() / 1e3
}
