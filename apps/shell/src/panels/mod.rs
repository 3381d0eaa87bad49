//! The panels that every editor has.

mod assets;
mod history;
mod problems;

pub use assets::DraggedAssets;
use egui::Ui;
pub use problems::all_problems;

use crate::{Editor, Workspace, icons};

pub const SHARED: [(&str, &str); 3] =
    [("Assets", icons::FOLDER), ("History", icons::CLOCK_COUNTER_CLOCKWISE), ("Problems", icons::WARNING)];

#[derive(Default)]
pub struct SharedPanels {
    assets: assets::AssetPanel,
}

impl SharedPanels {
    pub fn show<E: Editor>(&mut self, title: &str, ui: &mut Ui, editor: &mut E, workspace: &mut Workspace) {
        match title {
            "Assets" => self.assets.show(ui, workspace).iter().for_each(|asset| editor.use_asset(workspace, asset)),
            "History" => history::show(ui, workspace),
            _ => problems::show(ui, workspace, editor),
        }
    }
}
