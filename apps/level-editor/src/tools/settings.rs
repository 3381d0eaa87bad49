//! The user's settings for the tools and the view, which are kept between runs.

use serde::{Deserialize, Serialize};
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
    /// The id of the chosen tool. With none, the pointer selects and transforms.
    #[serde(skip)]
    pub tool: Option<&'static str>,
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
        Self {
            mode: Mode::default(),
            is_local: false,
            pivot: Pivot::default(),
            snaps: false,
            steps: Steps { grid: 1.0, angle: 15.0, scale: 0.1 },
            shows_grid: true,
            shows_icons: true,
            shows_shadows: true,
            view_mode: viewport::ViewMode::default(),
            plays_all: false,
            is_paused: false,
            tool: None,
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
