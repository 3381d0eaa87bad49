//! Floats as JSON.

pub use engine_core::json::{number, numbers};
