//! What Quintet's windows share: the frame loop, actions, docking, the inspector, dialogs and the theme.
//!
//! An editor implements [`Editor`] and calls [`run`]. It adds only its panels, its tools and its rules.

mod actions;
mod app;
mod asset_kinds;
mod document;
mod editor;
mod keyboard;
mod panels;
mod project;
mod services;
#[cfg(feature = "testing")]
pub mod testing;
mod ui;
mod window;
mod workspace;

pub use actions::view_modes::{view_mode_actions, view_mode_button};
pub use actions::{Action, ActionName, named};
pub use app::native::run;
pub use document::{DocumentTab, Program, TabId};
pub use editor::{Editor, Panel};
pub use egui_phosphor::regular as icons;
pub use panels::{asset_rows, inspector};
pub use project::OpenProject;
pub use services::Services;
pub use services::game::request::PlayRequest;
pub use services::jobs::{Claim, Job, Progress};
pub use ui::collider_outline::{ColliderKind, ColliderOutline};
pub use ui::drag::DraggedAssets;
pub use ui::layout::Layout;
pub use ui::{theme, widgets};
pub use window::WindowState;
pub use window::command::{Subject, keys};
pub use window::panel_ids;
pub use workspace::documents::baking::BakeState;
pub use workspace::{Pick, Prompt, Workspace};
