//! Loads the prefabs that a level places, and hands them to its document.

use std::collections::BTreeMap;
use std::sync::Arc;

use authoring::OpenDocument;
use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId, Assets};
use engine_core::level::ResolvedLevel;
use shell::Workspace;

#[derive(Default)]
pub struct PrefabLoader {
    held: BTreeMap<AssetId, Asset<ResolvedLevel>>,
    /// The document's revision and the index's address at the last sync.
    seen_revision: Option<u64>,
    seen_index: usize,
}

impl PrefabLoader {
    pub fn sync(&mut self, workspace: &mut Workspace, arrived: &[AssetId]) {
        let index = workspace.project.index();
        let own = workspace.document_id();
        let is_new_index = Arc::as_ptr(&index).addr() != self.seen_index;
        if !is_new_index && self.seen_revision == Some(workspace.tab.document.revision()) && arrived.is_empty() {
            return;
        }
        if is_new_index {
            workspace.tab.document.containers = own.map(|own| index.containers_of(own)).unwrap_or_default();
        }
        for (id, _) in workspace.tab.document.instances().wanted().collect::<Vec<_>>() {
            let asset = self.held.entry(id).or_insert_with(|| workspace.project.assets.load(id));
            let is_usable = |prefab: &Arc<ResolvedLevel>| {
                let makes_cycle = own.is_some_and(|own| own == id || prefab.prefabs.contains(&own));
                index.catalog.entry(id).is_some() && !makes_cycle
            };
            workspace.tab.document.set_prefab(id, asset.get().filter(is_usable));
        }
        self.seen_revision = Some(workspace.tab.document.revision());
        self.seen_index = Arc::as_ptr(&index).addr();
    }

    pub fn problems(&self, document: &OpenDocument, assets: &Assets) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for (id, user) in document.instances().wanted() {
            let Some(asset) = self.held.get(&id) else { continue };
            if let Some(fault) = viewport::fault_of(asset, &id.into(), document, assets) {
                problems.push(fault.about(user));
            } else if document.containers.contains(&id) {
                let file = assets.catalog().file(id).unwrap_or_default();
                problems
                    .push(Diagnostic::error(file, "placing it here makes a cycle, so it is left empty").about(user));
            } else if let Some(prefab) = asset.get() {
                problems.extend(prefab.problems.iter().map(|problem| problem.clone().about(user)));
            }
        }
        problems
    }
}
