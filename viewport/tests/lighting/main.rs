//! Light, shadows, materials and effects, checked against what physics and the formats say.

mod darkroom;
#[path = "../stage/mod.rs"]
mod stage;
