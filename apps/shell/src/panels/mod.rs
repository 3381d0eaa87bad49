//! The panels that every editor has.

pub(crate) mod browser;
mod conflicts;
mod history;
pub mod inspector;
mod preview;
mod problems;

use egui::Ui;
pub use preview::asset_rows;
pub use problems::all_problems;

use self::preview::Preview;
use crate::window::focus::Focus;
use crate::window::panel_ids;
use crate::{Editor, Subject, Workspace, icons};

/// The title and icon of each of a program's panels. The first cannot be closed.
pub fn all<E: Editor>() -> Vec<(&'static str, &'static str)> {
    let shared =
        [(panel_ids::ASSETS, icons::FOLDER), (panel_ids::PREVIEW, icons::EYE), (panel_ids::PROBLEMS, icons::WARNING)];
    let history = [(panel_ids::HISTORY, icons::CLOCK_COUNTER_CLOCKWISE), (panel_ids::CONFLICTS, icons::GIT_MERGE)]
        .into_iter()
        .filter(|_| E::PROGRAM.blank.is_some());
    E::PANELS.iter().map(|panel| (panel.title, panel.icon)).chain(shared).chain(history).collect()
}

/// What the keys act on in each of a program's panels.
pub fn focus<E: Editor>() -> Focus {
    let subject_of = |id: &'static str| {
        if E::PROGRAM.blank.is_none() || [panel_ids::ASSETS, panel_ids::PREVIEW].contains(&id) {
            Subject::Files
        } else if E::PANELS.iter().any(|panel| panel.title == id && panel.edits_selection) {
            Subject::Selection
        } else {
            Subject::Panel(id)
        }
    };
    Focus::new(all::<E>().into_iter().map(|(id, _)| (id, subject_of(id))).collect())
}

#[derive(Default)]
pub struct SharedPanels {
    preview: Preview,
}

impl SharedPanels {
    pub fn show<E: Editor>(&mut self, title: &str, ui: &mut Ui, editor: &mut E, workspace: &mut Workspace) {
        match title {
            panel_ids::ASSETS => browser::show(ui, workspace),
            panel_ids::PREVIEW => self.preview.show(ui, workspace),
            panel_ids::HISTORY => history::show(ui, workspace),
            panel_ids::CONFLICTS => conflicts::show(ui, workspace),
            _ => problems::show(ui, workspace, editor),
        }
    }
}
