//! The user's settings for the tools and the view, which are kept between runs.

use engine_core::document::RecordId;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewport::gizmo::Mode;

use crate::ops::brushes::clip::Kept;

/// What things turn and scale about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pivot {
    #[default]
    Median,
    BoundsCenter,
    Active,
    Individual,
}

/// A pivot that was put somewhere by hand. It holds for as long as the selection stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedPivot {
    /// The active entity, which carries it along.
    pub entity: RecordId,
    /// In that entity's space.
    pub local: Vec3,
    /// How many entities were selected.
    pub selected: usize,
}

/// What a drag of the stamp lays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StampLayout {
    /// Walls for a piece that has a wall's proportions, and otherwise an area.
    #[default]
    Automatic,
    Area,
    Walls,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PaintSettings {
    /// Of the brush, in metres.
    pub radius: f32,
    /// The least distance between two props, in metres.
    pub spacing: f32,
    /// As [`ToolSettings::scatter`].
    pub scatter: [f32; 2],
}

impl Default for PaintSettings {
    fn default() -> Self {
        Self { radius: 1.5, spacing: 1.5, scatter: [180.0, 0.0] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ArraySettings {
    /// Between the copies of a row, in metres.
    pub gap: f32,
    /// A typed count shares out the way to the pointer, in place of keeping the gap.
    pub spreads: bool,
    /// How many there are in a ring, with the original.
    pub count: f32,
    /// How much of a circle a ring covers, in degrees.
    pub arc: f32,
}

impl Default for ArraySettings {
    fn default() -> Self {
        Self { gap: 0.0, spreads: false, count: 6.0, arc: 360.0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BrushShape {
    #[default]
    Box,
    Wedge,
    Cylinder,
    Cone,
    Sphere,
    Arch,
    Pipe,
    Stairs,
    SpiralStairs,
}

impl BrushShape {
    pub const ALL: [Self; 9] = [
        Self::Box,
        Self::Wedge,
        Self::Cylinder,
        Self::Cone,
        Self::Sphere,
        Self::Arch,
        Self::Pipe,
        Self::Stairs,
        Self::SpiralStairs,
    ];

    pub fn is_round(self) -> bool {
        matches!(self, Self::Cylinder | Self::Cone | Self::Sphere | Self::Arch | Self::Pipe)
    }
}

/// Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BrushSettings {
    #[serde(skip)]
    pub shape: BrushShape,
    #[serde(skip)]
    pub cut_shape: BrushShape,
    #[serde(skip)]
    pub room_shape: BrushShape,
    /// Of the last brush that was drawn. Zero draws a floor, and less reaches down.
    #[serde(skip)]
    pub height: f32,
    pub room_height: f32,
    pub has_ceiling: bool,
    /// Of a whole circle.
    pub sides: u32,
    /// Of the walls of a room, an arch or a pipe.
    pub thickness: f32,
    /// Of one step.
    pub rise: f32,
    /// Of spiral stairs, in degrees.
    pub turn: f32,
    pub bevel_segments: u32,
    #[serde(skip)]
    pub kept: Kept,
    pub has_been_used: bool,
}

impl Default for BrushSettings {
    fn default() -> Self {
        Self {
            shape: BrushShape::Box,
            cut_shape: BrushShape::Box,
            room_shape: BrushShape::Box,
            height: 0.0,
            room_height: 3.0,
            has_ceiling: true,
            sides: 16,
            thickness: 0.25,
            rise: 0.2,
            turn: 360.0,
            bevel_segments: 1,
            kept: Kept::default(),
            has_been_used: false,
        }
    }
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
    #[serde(skip)]
    pub placed_pivot: Option<PlacedPivot>,
    pub snaps: bool,
    pub steps: Steps,
    pub shows_grid: bool,
    pub shows_icons: bool,
    pub shows_shadows: bool,
    /// Bloom, ambient occlusion, fog and colour grading.
    pub shows_effects: bool,
    pub has_work_light: bool,
    /// In orthographic views.
    pub shows_edges: bool,
    pub shows_distances: bool,
    pub shows_navigation: bool,
    pub plays_all: bool,
    #[serde(skip)]
    pub is_paused: bool,
    /// The id of the chosen tool. With none, the pointer selects and transforms.
    #[serde(skip)]
    pub tool: Option<&'static str>,
    pub snaps_to_surfaces: bool,
    pub snaps_to_pieces: bool,
    pub follows_normal: bool,
    /// The most that a stamp is turned, in degrees, and scaled, as a share, either way.
    pub scatter: [f32; 2],
    /// In degrees, before the random turn.
    #[serde(skip)]
    pub stamp_turn: f32,
    #[serde(skip)]
    pub stamp_layout: StampLayout,
    pub paint: PaintSettings,
    pub array: ArraySettings,
    pub brush: BrushSettings,
    /// Of the last blockout that was drawn, in metres. Zero draws a floor, and less reaches down.
    #[serde(skip)]
    pub blockout_height: f32,
    pub is_split: bool,
    pub shows_statistics: bool,
    #[serde(skip)]
    pub view_mode: viewport::ViewMode,
    /// It takes the place of the view mode.
    #[serde(skip)]
    pub shows_colliders: bool,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            is_local: false,
            pivot: Pivot::default(),
            placed_pivot: None,
            snaps: false,
            steps: Steps { grid: 1.0, angle: 15.0, scale: 0.1 },
            shows_grid: true,
            shows_icons: true,
            shows_shadows: true,
            shows_effects: true,
            has_work_light: false,
            shows_edges: true,
            shows_distances: true,
            shows_navigation: false,
            view_mode: viewport::ViewMode::default(),
            shows_colliders: false,
            plays_all: false,
            is_paused: false,
            tool: None,
            snaps_to_surfaces: false,
            snaps_to_pieces: true,
            follows_normal: false,
            scatter: [0.0; 2],
            stamp_turn: 0.0,
            stamp_layout: StampLayout::default(),
            paint: PaintSettings::default(),
            array: ArraySettings::default(),
            brush: BrushSettings::default(),
            blockout_height: 0.0,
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
