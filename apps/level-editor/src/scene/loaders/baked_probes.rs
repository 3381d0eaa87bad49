//! Gives a level that has just been opened the maps in its bake, so that it need not capture them.

use engine_core::assets::Asset;
use shell::Workspace;
use viewport::{BakedProbes, LevelScene};

#[derive(Default)]
pub struct BakeLoader {
    has_looked: bool,
    loading: Option<Asset<BakedProbes>>,
}

impl BakeLoader {
    /// It also holds captures back while the level is loading or a gesture is changing it.
    pub fn sync(&mut self, workspace: &mut Workspace, level: &mut LevelScene) {
        if level.scene.probes.is_empty() {
            return;
        }
        if !self.has_looked {
            self.has_looked = true;
            self.loading = workspace.document_id().map(|id| workspace.project.assets.load(id));
        }
        // The bake is of the file.
        if workspace.tab.document.is_dirty() {
            self.loading = None;
        }
        let is_loading = workspace.project.assets.pending() > 0 || level.is_busy();
        if !is_loading && let Some(baked) = self.loading.take().and_then(|asset| asset.get()) {
            level.scene.probes.use_baked(&baked);
        }
        level.scene.probes.hold(is_loading || workspace.tab.document.has_gesture());
    }
}
