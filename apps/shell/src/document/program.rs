//! What kind of document a program edits.

use std::sync::Arc;

use authoring::OpenDocument;
use engine_core::assets::{AssetKind, Catalog};
use engine_core::document::{Document, Format};
use engine_core::level;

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
    pub(crate) fn format_in(&self, catalog: &Catalog) -> Arc<Format> {
        let own = self.untitled().format().clone();
        if own == level::format() { level::format_in(catalog) } else { own }
    }

    /// A new document. A program that opens projects alone gets an empty level, which it never shows.
    pub(crate) fn untitled(&self) -> OpenDocument {
        let document = match self.blank {
            Some(blank) => blank(),
            None => Document::new(level::format()),
        };
        OpenDocument::untitled(document)
    }
}
