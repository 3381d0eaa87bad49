//! The asset browser: the shell's asset panel and preview, with no document.

#[cfg(test)]
mod tests;

use engine_core::assets::AssetRef;
use engine_core::text::counted;
use shell::{Action, Editor, Layout, Panel, Program, Workspace};

pub fn main() -> std::process::ExitCode {
    shell::run::<AssetBrowser>()
}

pub struct AssetBrowser;

impl Editor for AssetBrowser {
    const PROGRAM: Program = Program {
        name: "quintet-assets",
        title: "Quintet Asset Browser",
        blank: None,
        gestures: &[
            ("Click, or the arrows", "Select"),
            ("With Shift", "Select a range"),
            ("Ctrl+click", "Toggle"),
            ("Double-click", "Open"),
            ("Drag to a folder", "Move"),
            ("Drag to an editor", "Use it there"),
            ("Type", "Search"),
            ("Drag in the preview", "Orbit or pan"),
        ],
    };

    const PANELS: &'static [Panel<Self>] = &[];

    fn layout() -> Layout {
        Layout::tabs(&["panel.assets", "panel.problems"]).beside(0.73, Layout::tabs(&["panel.preview"]))
    }

    fn actions() -> Vec<Action<Self>> {
        Vec::new()
    }

    fn new(_: &mut Workspace) -> Self {
        Self
    }

    fn sync(&mut self, workspace: &mut Workspace) {
        workspace.project.take_arrivals();
    }

    fn status(&self, workspace: &Workspace) -> String {
        counted(workspace.catalog().entries().len(), "asset")
    }

    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        workspace.open_in_editor(asset.id);
    }

    fn remember(&self, _: &mut Workspace) {}
}
