use egui::Ui;
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::Document;

use crate::{Action, Layout, Workspace};

/// The facts about an editor that the shell needs before any document is open.
#[derive(Clone, Copy)]
pub struct Program {
    /// The executable's name.
    pub name: &'static str,
    pub title: &'static str,
    /// What a new file holds. `None` for a program that opens projects alone.
    pub blank: Option<fn() -> Document>,
    /// Pointer gestures and what they do, for the list of shortcuts.
    pub gestures: &'static [(&'static str, &'static str)],
}

impl Program {
    pub(crate) fn kind(&self) -> Option<AssetKind> {
        self.blank.map(|blank| blank().format().kind())
    }

    /// The format of its documents, with the components that a project declares if they are levels.
    pub(crate) fn format_in(
        &self,
        catalog: &engine_core::assets::Catalog,
    ) -> std::sync::Arc<engine_core::document::Format> {
        let own = self.untitled().format().clone();
        if own == engine_core::level::format() { engine_core::level::format_in(catalog) } else { own }
    }

    pub(crate) fn untitled(&self) -> authoring::OpenDocument {
        let unused = || Document::new(engine_core::level::format());
        authoring::OpenDocument::untitled(self.blank.map_or_else(unused, |blank| blank()))
    }
}

pub struct Panel<E> {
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

    /// Figures for the status bar.
    fn status(&self, workspace: &Workspace) -> String;

    /// An asset that has no editor of its own was double-clicked, or any asset was pasted.
    fn use_asset(&mut self, workspace: &mut Workspace, asset: &AssetRef);

    /// Stores what [`Self::new`] should find next time, such as the camera.
    fn remember(&self, workspace: &mut Workspace);
}
