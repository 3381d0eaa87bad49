//! The passes that only an editor asks for.

pub mod diagrams;
pub mod edges;
pub mod grid;
pub mod outline;
pub mod probe_balls;
pub mod see_through;
pub mod wireframe;
