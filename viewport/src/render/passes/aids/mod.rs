//! The passes that only an editor asks for.

pub mod edges;
pub mod ghosts;
pub mod grid;
pub mod outline;
pub mod wireframe;
