//! What the pointer does in the viewport: a chain of tools that know no toolkit.
//!
//! The view panel gives a [`ToolChain`] each frame's [`Input`] and [`Event`]s, and paints the overlay that it returns.

mod blockout;
mod chain;
mod gizmo;
mod handles;
mod ruler;
mod select;
mod settings;
mod stamp;
mod support;
mod tool;
mod vertex_snap;

pub use chain::{Event, ToolChain};
pub use select::{ICON_RADIUS, entity_at, icons_in_view};
pub use settings::{Pivot, ToolSettings};
pub use stamp::STAMP;
pub use support::{TransformDrag, gizmo_frame, landing_point};
pub use tool::{Context, Edit, Host, Input, Modifiers, Pointer, ToolEntry};

/// Every tool. An event goes to the first active one that takes it, and earlier ones are drawn on top.
pub const TOOLS: &[ToolEntry] = &[
    blockout::BOX,
    blockout::RAMP,
    blockout::STAIRS,
    stamp::STAMP,
    ruler::RULER,
    vertex_snap::VERTEX_SNAP,
    handles::HANDLES,
    gizmo::GIZMO,
    select::SELECT,
];
