//! What Quintet's windows share: the frame loop, actions, docking, the inspector, dialogs and the theme.
//!
//! An editor implements [`Editor`] and calls [`run`]. It adds only its panels, its tools and its rules.

mod action;
mod app;
mod baking;
mod bars;
mod browser;
mod checking;
mod dialogs;
mod dock;
mod drag;
mod editor;
mod exporting;
mod files;
mod focus;
mod importing;
mod input_queue;
pub mod inspector;
mod jobs;
mod making;
mod notices;
mod panels;
mod prefs;
mod preview;
mod programs;
mod project;
mod reading;
mod recovery;
mod reload;
mod saving;
mod standard_actions;
mod start_page;
mod tabs;
#[cfg(feature = "testing")]
pub mod testing;
pub mod theme;
mod thumbnails;
mod undo;
mod view_modes;
pub mod widgets;
mod window;
mod workspace;

pub use action::{Action, keys};
pub use dialogs::{Pick, Prompt};
pub use dock::Layout;
pub use drag::DraggedAssets;
pub use editor::{Editor, Panel, Program};
pub use egui_phosphor::regular as icons;
pub use focus::Subject;
pub use preview::asset_rows;
pub use view_modes::{view_mode_actions, view_mode_button};
pub use window::run;
pub use workspace::Workspace;
