//! What the open level needs from other files, loaded in the background.

mod baked_probes;
mod prefabs;

pub use baked_probes::BakeLoader;
pub use prefabs::PrefabLoader;
