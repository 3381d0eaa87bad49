//! Drags, as small state machines that know no toolkit.

mod grips;
mod placement;
mod stamp;
mod transform;

pub use grips::{DragPoint, grips_of};
pub use placement::{landing_point, nearest_vertex};
use serde::{Deserialize, Serialize};
pub use stamp::StampAnchor;
pub use transform::{TransformDrag, gizmo_frame};
use viewport::gizmo::Mode;

/// What things turn and scale about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pivot {
    #[default]
    Median,
    BoundsCenter,
    Active,
    Individual,
}

/// What the left button does in the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Blockout(engine_core::level::BlockoutShape),
    Stamp,
    Ruler,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    /// In metres.
    pub grid: f32,
    /// In degrees.
    pub angle: f32,
    pub scale: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolSettings {
    pub mode: Mode,
    pub is_local: bool,
    pub pivot: Pivot,
    pub snaps: bool,
    pub steps: Steps,
    pub shows_grid: bool,
    pub shows_icons: bool,
    pub shows_shadows: bool,
    pub plays_all: bool,
    #[serde(skip)]
    pub is_paused: bool,
    #[serde(skip)]
    pub tool: Tool,
    pub snaps_to_surfaces: bool,
    pub follows_normal: bool,
    /// The most that a stamp is turned, in degrees, and scaled, as a share, either way.
    pub scatter: [f32; 2],
    /// In degrees, before the random turn.
    #[serde(skip)]
    pub stamp_turn: f32,
    pub is_split: bool,
    pub shows_statistics: bool,
    #[serde(skip)]
    pub view_mode: viewport::ViewMode,
}

impl Default for ToolSettings {
    fn default() -> Self {
        let (mode, is_local, pivot, snaps, view_mode, plays_all) = Default::default();
        let steps = Steps { grid: 1.0, angle: 15.0, scale: 0.1 };
        Self {
            mode,
            is_local,
            pivot,
            snaps,
            steps,
            shows_grid: true,
            shows_icons: true,
            shows_shadows: true,
            view_mode,
            plays_all,
            is_paused: false,
            tool: Tool::Select,
            snaps_to_surfaces: false,
            follows_normal: false,
            scatter: [0.0; 2],
            stamp_turn: 0.0,
            is_split: false,
            shows_statistics: false,
        }
    }
}

impl ToolSettings {
    /// The steps in force; holding Ctrl inverts the setting.
    pub fn snapping(&self, is_inverted: bool) -> Option<Steps> {
        (self.snaps != is_inverted).then_some(self.steps)
    }
}

pub fn snapped(value: f32, step: f32) -> f32 {
    if step > 0.0 { (value / step).round() * step } else { value }
}
