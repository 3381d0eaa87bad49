//! The tools that try a path and draw a link.

mod ends;
mod link;
mod path;

pub use link::LINK;
pub use path::PATH;

/// Whether the chosen tool is one that works on the navigation mesh.
pub fn shows_mesh(tool: Option<&str>) -> bool {
    tool.is_some_and(|id| id == PATH.id || id == LINK.id)
}
