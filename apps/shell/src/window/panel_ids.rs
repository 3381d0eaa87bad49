//! The ids of the panels that the shell itself refers to.

pub const ASSETS: &str = "panel.assets";
pub const PREVIEW: &str = "panel.preview";
pub const PROBLEMS: &str = "panel.problems";
pub const SETTINGS: &str = "panel.project_settings";
pub const HISTORY: &str = "panel.history";
pub const GAME_OUTPUT: &str = "panel.game_output";
pub const CONFLICTS: &str = "panel.conflicts";

/// An editor's 3D view, if it has one.
pub const VIEWPORT: &str = "panel.viewport";
/// An editor's fields.
pub const INSPECTOR: &str = "panel.inspector";
/// The level editor's panel of declared components.
pub const COMPONENTS: &str = "panel.components";
