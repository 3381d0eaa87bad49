//! Between sRGB bytes and linear light.

use std::sync::LazyLock;

/// The linear light for an sRGB value from 0 to 1.
pub fn decoded(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The linear light for an sRGB byte.
pub fn to_linear(byte: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| decoded(byte as f32 / 255.0)));
    TABLE[usize::from(byte)]
}

/// The sRGB value for linear light, from 0 to 1.
pub fn encoded(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// The sRGB byte for linear light. Light above 1 is cut off.
pub fn from_linear(light: f32) -> u8 {
    (encoded(light) * 255.0).round() as u8
}
