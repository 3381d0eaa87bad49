//! Takes in what has been saved or built while the game runs.

mod build;
mod level;
mod project;
mod recorder;
mod report;
#[cfg(feature = "watch")]
mod watch;

use std::sync::Arc;

pub(super) use project::declaration_errors;
pub(super) use recorder::Recorder;

use super::Game;
use crate::assets::Catalog;

/// How a game learns which files have changed.
#[derive(Default)]
pub(super) struct Reloading {
    /// What a project is read through. A build has none.
    pub recorder: Option<Arc<Recorder>>,
    #[cfg(feature = "watch")]
    monitor: Option<crate::assets::Monitor>,
}

impl Game {
    /// Takes in what has been saved or built, through whichever reader the game was opened with, and returns whether
    /// anything had. Only what was edited changes, so the game carries on from where it is.
    ///
    /// For a build it reads the manifest, and then what differs. For a project it lists the folders, and compares
    /// the files that have been used: by size and time after [`Self::open`], and by their bytes with your own reader.
    pub fn reload(&mut self) -> bool {
        let before = self.catalog().clone();
        let has_changed = if self.manifest().is_some() { self.reload_build() } else { self.reload_recorded() };
        if has_changed {
            self.show_reloaded(&before);
        }
        has_changed
    }

    /// Waits for the assets that are loading again, and brings the entities up to date. `before` is the last catalog.
    fn show_reloaded(&mut self, before: &Catalog) {
        let format = self.document().format().clone();
        self.refresh(Vec::new());
        self.follow_level();
        self.report_redeclared(&format);
        self.report_users_of_moved_assets(before);
    }
}
