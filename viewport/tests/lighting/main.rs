//! Light, shadows, materials and effects, checked against what physics and the formats say.

mod darkroom;
mod decals;
mod effects;
mod pipeline;
mod probes;
mod lights;
mod materials;
#[path = "../stage/mod.rs"]
mod stage;
