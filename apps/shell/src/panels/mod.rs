//! The panels that every editor has.

pub(crate) mod browser;
mod conflicts;
mod game_output;
mod history;
pub mod inspector;
mod preview;
mod problems;
mod project_settings;

use egui::Ui;
use engine_core::assets::AssetKind;
pub use preview::asset_rows;
pub use problems::all_problems;

use self::preview::Preview;
use self::project_settings::SettingsForm;
use crate::ui::layout::Tab;
use crate::window::focus::Focus;
use crate::window::panel_ids;
use crate::{Editor, Subject, Workspace, icons};

/// Every program has these.
const FOR_PROJECTS: [Tab; 4] = [
    Tab { id: panel_ids::ASSETS, title: "Assets", icon: icons::FOLDER },
    Tab { id: panel_ids::PREVIEW, title: "Preview", icon: icons::EYE },
    Tab { id: panel_ids::PROBLEMS, title: "Problems", icon: icons::WARNING },
    Tab { id: panel_ids::SETTINGS, title: "Project settings", icon: icons::GEAR_SIX },
];
/// A program that edits documents has these too.
const FOR_DOCUMENTS: [Tab; 2] = [
    Tab { id: panel_ids::HISTORY, title: "History", icon: icons::CLOCK_COUNTER_CLOCKWISE },
    Tab { id: panel_ids::CONFLICTS, title: "Conflicts", icon: icons::GIT_MERGE },
];
/// A program that edits levels can play them.
const FOR_LEVELS: [Tab; 1] = [Tab { id: panel_ids::GAME_OUTPUT, title: "Game output", icon: icons::TERMINAL_WINDOW }];

/// Each of a program's panels. The first cannot be closed.
pub fn all<E: Editor>() -> Vec<Tab> {
    let own = E::PANELS.iter().map(|panel| Tab { id: panel.id, title: panel.title, icon: panel.icon });
    let for_documents: &[Tab] = if E::PROGRAM.blank.is_some() { &FOR_DOCUMENTS } else { &[] };
    let for_levels: &[Tab] = if E::PROGRAM.kind() == Some(AssetKind::Level) { &FOR_LEVELS } else { &[] };
    own.chain(FOR_PROJECTS).chain(for_documents.iter().chain(for_levels).copied()).collect()
}

/// What the keys act on in each of a program's panels.
pub fn focus<E: Editor>() -> Focus {
    let subject_of = |id: &'static str| {
        if id == panel_ids::SETTINGS {
            Subject::Panel(id)
        } else if E::PROGRAM.blank.is_none() || [panel_ids::ASSETS, panel_ids::PREVIEW].contains(&id) {
            Subject::Files
        } else if E::PANELS.iter().any(|panel| panel.id == id && panel.edits_selection) {
            Subject::Selection
        } else {
            Subject::Panel(id)
        }
    };
    let tabs = all::<E>();
    Focus::new(tabs.iter().map(|tab| (tab.id, subject_of(tab.id))).collect(), tabs[0].title)
}

#[derive(Default)]
pub struct SharedPanels {
    preview: Preview,
    settings: SettingsForm,
}

impl SharedPanels {
    pub fn show<E: Editor>(&mut self, id: &str, ui: &mut Ui, editor: &mut E, workspace: &mut Workspace) {
        match id {
            panel_ids::ASSETS => browser::show(ui, workspace),
            panel_ids::PREVIEW => self.preview.show(ui, workspace),
            panel_ids::SETTINGS => self.settings.show(ui, workspace),
            panel_ids::GAME_OUTPUT => game_output::show(ui, workspace),
            panel_ids::HISTORY => history::show(ui, workspace),
            panel_ids::CONFLICTS => conflicts::show(ui, workspace),
            _ => problems::show(ui, workspace, editor),
        }
    }
}
