//! Light, shadows, materials and effects, checked against what physics and the formats say.

mod darkroom;
mod decals;
mod effects;
mod lights;
mod materials;
mod pipeline;
mod probes;
#[path = "../stage/mod.rs"]
mod stage;
