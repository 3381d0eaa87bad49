//! What an editor adds to a picture, and how it picks.

mod area;
mod brushes;
mod diagrams;
mod edges;
mod emphasis;
mod feet;
mod gizmo;
mod section;
#[path = "../stage/mod.rs"]
mod stage;
mod work_light;
