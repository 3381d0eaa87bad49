//! Follows the files of a project or a build on the disk.

use crate::Diagnostic;
use crate::assets::Monitor;
use crate::runtime::Game;

impl Game {
    /// From now on, each [`Self::tick`] takes in what has been saved or built. An edit of the level changes only the
    /// fields that were edited, so the game carries on from where it is.
    pub fn watch(&mut self) -> Result<(), Diagnostic> {
        self.reloading.monitor = Some(Monitor::start(self.catalog().root())?);
        Ok(())
    }

    /// Looks for changes soon, without waiting for the system to report any. Call it when the window gains focus.
    pub fn rescan(&self) {
        if let Some(monitor) = &self.reloading.monitor {
            monitor.rescan();
        }
    }

    pub(in crate::runtime) fn follow_files(&mut self) {
        let Some(monitor) = &self.reloading.monitor else { return };
        let mut changed: Vec<_> = monitor.changed_files().collect();
        if changed.is_empty() {
            return;
        }
        if self.manifest().is_some() {
            self.reload();
        } else {
            // The recorder catches up too, or the next reload would take the same files in again.
            changed.extend(self.reloading.recorder.iter().flat_map(|recorder| recorder.changed_files()));
            let before = self.catalog().clone();
            self.reload_project(before.read_again(), changed);
            self.show_reloaded(&before);
        }
    }
}
