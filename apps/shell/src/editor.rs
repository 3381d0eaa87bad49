//! What an editor gives the shell.

use egui::Ui;
use engine_core::Diagnostic;
use engine_core::assets::AssetRef;

use crate::{Action, ActionName, Layout, Program, Workspace};

pub struct Panel<E> {
    /// Begins with `panel.`. Saved layouts hold it, so it stays the same when the title changes.
    pub id: &'static str,
    pub title: &'static str,
    pub icon: &'static str,
    /// Whether Delete, copy and the like act on the document's selection while this panel has the keys.
    pub edits_selection: bool,
    pub show: fn(&mut E, &mut Workspace, &mut Ui),
}

/// One open document's editing state. The shell makes one for each document, and keeps it as long as its tab.
pub trait Editor: Sized + 'static {
    const PROGRAM: Program;
    /// The first cannot be closed. The shell adds Assets, Preview, Problems, History and Conflicts.
    const PANELS: &'static [Panel<Self>];

    fn layout() -> Layout;

    fn actions() -> Vec<Action<Self>>;

    /// The actions that depend on the project, whenever they have changed. They take the place of the last ones.
    fn changed_project_actions(&mut self, _workspace: &Workspace) -> Option<Vec<Action<Self>>> {
        None
    }

    fn new(workspace: &mut Workspace) -> Self;

    /// Brings caches up to date with the document. Called before each panel and action.
    fn sync(&mut self, workspace: &mut Workspace);

    /// Its tab has gone behind another. Drops what is large, and that [`Self::sync`] can make again.
    fn park(&mut self) {}

    /// Its tab is in front again. Takes up the settings that all tabs share.
    fn resume(&mut self, _workspace: &mut Workspace) {}

    /// What `quintet check` will find only once the document is saved, as it needs the loaded assets.
    fn problems(&self) -> &[Diagnostic] {
        &[]
    }

    /// The action that leads on from a problem. It runs with the problem's record selected.
    fn remedy(&self, _workspace: &Workspace, _problem: &Diagnostic) -> Option<ActionName> {
        None
    }

    /// Figures for the status bar.
    fn status(&self, workspace: &Workspace) -> String;

    /// An asset that has no editor of its own was double-clicked, or any asset was pasted.
    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef);

    /// Stores what [`Self::new`] should find next time, such as the camera.
    fn remember(&self, workspace: &mut Workspace);
}
