//! What the pointer does in the viewport: a chain of tools that know no toolkit.
//!
//! The view panel gives a [`ToolChain`] each frame's [`Input`] and [`Event`]s, and paints the overlay that it returns.

pub mod brush;
mod chain;
mod create;
mod faces;
mod navigation;
mod ruler;
mod select;
mod settings;
mod support;
mod tool;
mod transform;
mod typed;

pub use chain::{Event, ToolChain};
pub use create::stamp::STAMP;
pub use faces::{FACES, pick_past_volumes};
pub use navigation::shows_mesh as tool_shows_navigation;
pub use select::{ICON_RADIUS, entities_along, icons_in_view};
pub use settings::{BrushShape, Pivot, ToolSettings};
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
    navigation::PATH,
    navigation::LINK,
    faces::FACES,
    brush::DRAW,
    brush::ROOM,
    brush::CUT,
    brush::OUTLINE,
    brush::FACE_DRAG,
    brush::VERTICES,
    brush::BEVEL,
    brush::SHEAR,
    brush::CLIP,
    create::array::LINEAR_ARRAY,
    create::array::RADIAL_ARRAY,
    transform::pivot::PIVOT,
    transform::vertex_snap::VERTEX_SNAP,
    transform::handles::HANDLES,
    transform::gizmo::GIZMO,
    faces::FACE_CLICK,
    brush::FACE_DRAG_WITH_SHIFT,
    select::SELECT,
];
