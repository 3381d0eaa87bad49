//! The ids of the panels that the shell itself refers to.

pub const ASSETS: &str = "Assets";
pub const PREVIEW: &str = "Preview";
pub const PROBLEMS: &str = "Problems";
pub const HISTORY: &str = "History";
pub const CONFLICTS: &str = "Conflicts";

/// An editor's 3D view, if it has one.
pub const VIEWPORT: &str = "Viewport";
/// The level editor's panel of declared components.
pub const COMPONENTS: &str = "Components";
