//! The asset panel: every file of the project. It is the whole of `quintet-assets`, and docked in each editor.

mod actions;
mod columns;
mod item;
mod items;
mod toolbar;
mod tree;

pub use actions::actions;
use egui::{Frame, Ui};
pub use items::moves_cursor;

use crate::window::panel_ids::ASSETS as PANEL;
use crate::{Workspace, icons, widgets};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.project.watched.is_none() {
        return widgets::empty_state(ui, icons::FOLDER_DASHED, "This file is in no project, so it has no assets.");
    }
    let looks = workspace.project.browser.looks;
    toolbar::show(ui, workspace);
    if ui.available_width() > 420.0 {
        let side = egui::Panel::left(ui.id().with("folders")).default_size(180.0).size_range(90.0..=400.0);
        side.frame(Frame::new()).show(ui, |ui| tree::show(ui, workspace));
    }
    let items = workspace.project.update_listing();
    items::show(ui, workspace, &items);
    if workspace.project.browser.looks != looks {
        workspace.services.set_setting("browser", &Some(workspace.project.browser.looks));
    }
}
