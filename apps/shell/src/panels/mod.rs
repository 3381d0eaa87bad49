//! The panels that every editor has.

mod conflicts;
mod history;
mod problems;

pub use conflicts::Conflicts;
use egui::Ui;
pub use problems::all_problems;

use crate::preview::Preview;
use crate::{Editor, Workspace, browser, icons};

/// The title and icon of each of a program's panels. The first cannot be closed.
pub fn all<E: Editor>() -> Vec<(&'static str, &'static str)> {
    let shared = [(browser::PANEL, icons::FOLDER), ("Preview", icons::EYE), ("Problems", icons::WARNING)];
    let history = [("History", icons::CLOCK_COUNTER_CLOCKWISE), ("Conflicts", icons::GIT_MERGE)]
        .into_iter()
        .filter(|_| E::PROGRAM.blank.is_some());
    E::PANELS.iter().map(|panel| (panel.title, panel.icon)).chain(shared).chain(history).collect()
}

#[derive(Default)]
pub struct SharedPanels {
    preview: Preview,
}

impl SharedPanels {
    pub fn show<E: Editor>(&mut self, title: &str, ui: &mut Ui, editor: &mut E, workspace: &mut Workspace) {
        match title {
            browser::PANEL => browser::show(ui, workspace),
            "Preview" => self.preview.show(ui, workspace),
            "History" => history::show(ui, workspace),
            "Conflicts" => conflicts::show(ui, workspace),
            _ => problems::show(ui, workspace, editor),
        }
    }
}
