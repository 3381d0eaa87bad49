//! What kind of document a program edits.

use engine_core::assets::AssetKind;
use engine_core::document::Document;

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
