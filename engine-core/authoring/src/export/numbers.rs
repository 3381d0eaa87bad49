//! Floats as JSON.

use serde_json::Value;

/// The shortest decimal that is this `f32`, which widening it would bury in noise.
pub fn number(float: f32) -> Value {
    (float + 0.0).to_string().parse::<f64>().ok().filter(|it| it.is_finite()).unwrap_or(0.0).into()
}

pub fn numbers(floats: impl AsRef<[f32]>) -> Value {
    floats.as_ref().iter().copied().map(number).collect()
}
