//! Takes in what has been saved or built while the game runs.

mod build;
mod level;
mod project;
mod recorder;
#[cfg(feature = "watch")]
mod watch;

use std::sync::Arc;

pub(super) use recorder::Recorder;

use super::Game;

/// How a game learns which files have changed.
#[derive(Default)]
pub(super) struct Reloading {
    /// What a project is read through, if the game has its own reader or has asked for a reload.
    pub recorder: Option<Arc<Recorder>>,
    #[cfg(feature = "watch")]
    monitor: Option<crate::assets::Monitor>,
}

impl Game {
    /// Takes in what has been saved or built, through whichever reader the game was opened with, and returns whether
    /// anything had. Only what was edited changes, so the game carries on from where it is.
    ///
    /// For a build it reads the manifest, and then what differs. For a project it reads every file that has been used
    /// to compare it, and the first call after [`Self::open`] loads them all again.
    pub fn reload(&mut self) -> bool {
        let has_changed = if self.manifest().is_some() { self.reload_build() } else { self.reload_recorded() };
        if has_changed {
            self.show_reloaded();
        }
        has_changed
    }

    /// Waits for the assets that are loading again, and brings the entities up to date.
    fn show_reloaded(&mut self) {
        self.refresh(Vec::new());
        self.follow_level();
    }
}
