//! What the pointer does in the viewport: a chain of tools that know no toolkit.
//!
//! The view panel gives a [`ToolChain`] each frame's [`Input`] and [`Event`]s, and paints the overlay that it returns.

mod chain;
mod create;
mod ruler;
mod select;
mod settings;
mod support;
mod tool;
mod transform;
mod typed;

pub use chain::{Event, ToolChain};
pub use create::stamp::STAMP;
pub use select::{ICON_RADIUS, entities_along, icons_in_view};
pub use settings::{Pivot, ToolSettings};
pub use support::{Aim, TransformDrag, gizmo_frame, grid, landing_point};
pub use tool::{Context, Edit, Host, Input, Modifiers, Pointer, ToolEntry, ToolMemory, ToolOption};
pub use typed::{Keystroke, Typed};

/// Every tool. An event goes to the first active one that takes it, and earlier ones are drawn on top.
pub const TOOLS: &[ToolEntry] = &[
    create::blockout::BOX,
    create::blockout::RAMP,
    create::blockout::STAIRS,
    create::stamp::STAMP,
    create::paint::PAINT,
    ruler::RULER,
    create::array::LINEAR_ARRAY,
    create::array::RADIAL_ARRAY,
    transform::pivot::PIVOT,
    transform::vertex_snap::VERTEX_SNAP,
    transform::handles::HANDLES,
    transform::gizmo::GIZMO,
    select::SELECT,
];
