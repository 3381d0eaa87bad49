//! Clears computed numbers of rounding noise, so that files stay tidy and brushes stay on the grid.

use glam::DVec3;

/// The most that rounding adds to a length in metres, or to a texture's offset.
pub const LENGTH_NOISE: f64 = 1e-9;
/// The most that rounding adds to a normal or to a texture's axis.
pub const DIRECTION_NOISE: f64 = 1e-12;

/// The binary fraction or the short decimal within `noise` of `number`, or else `number` itself.
pub fn tidy(number: f64, noise: f64) -> f64 {
    let rounded = [4096.0, 1e6].map(|steps: f64| (number * steps).round() / steps);
    let near = rounded.into_iter().find(|rounded| (rounded - number).abs() <= noise);
    // Adding zero turns −0 into 0.
    near.unwrap_or(number) + 0.0
}

pub fn tidy_direction(direction: DVec3) -> DVec3 {
    let noise = DIRECTION_NOISE * direction.abs().max_element();
    direction.map(|number| tidy(number, noise))
}
