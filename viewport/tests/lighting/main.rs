//! Light, shadows, materials and effects, checked against what physics and the formats say.

mod darkroom;
mod lights;
#[path = "../stage/mod.rs"]
mod stage;
