//! The commands of the Select menu, hiding and locking among them.

use std::collections::BTreeSet;

use authoring::OpenDocument;
use engine_core::document::RecordId;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::create;

/// Those that no prefab supplies, and that are no preview.
fn own_entities(document: &OpenDocument) -> impl Iterator<Item = RecordId> {
    let has_preview = document.has_preview();
    let own = document.records().filter(|(_, record)| record.instance().is_none()).map(|(id, _)| id);
    own.filter(move |id| !has_preview || !document.is_only_previewed(*id))
}

fn select_if_any(workspace: &mut Workspace, ids: Vec<RecordId>) {
    if !ids.is_empty() {
        workspace.tab.selection.set(ids);
    }
}

impl LevelEditor {
    /// Lets go of vertices or a clip point. With none it puts down the chosen tool, or else clears the selection.
    pub fn deselect(&mut self, workspace: &mut Workspace) {
        if !self.deselect_points() && self.tools.tool.take().is_none() {
            workspace.tab.selection.clear();
        }
    }

    /// Choosing what to stamp gives Assets the keys, and Esc must still end the tool.
    pub fn end_tool_from_assets(&mut self, workspace: &Workspace) {
        if workspace.files_have_keys() && workspace.window.ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.tools.tool = None;
        }
    }

    pub fn select_same(&mut self, workspace: &mut Workspace) {
        let document = &mut workspace.tab.document;
        let selection = &mut workspace.tab.selection;
        let wanted: BTreeSet<_> = selection.ids().filter_map(|id| create::asset_of(document.record(id)?)).collect();
        let looks_inside_prefabs = selection.ids().any(|id| document.instances().origin(id).is_some());
        let same = document.records().filter(|(id, record)| {
            (looks_inside_prefabs || record.instance().is_none())
                && create::asset_of(record).is_some_and(|asset| wanted.contains(&asset))
                && self.world.is_touchable(*id)
                && !self.world.ghosts.contains(id)
        });
        selection.add(same.map(|(id, _)| id));
    }

    /// Leaves out what is hidden or locked, so that it cannot be deleted unseen.
    pub fn select_all(&mut self, workspace: &mut Workspace) {
        workspace.tab.selection.set(own_entities(&workspace.tab.document).filter(|id| self.world.is_touchable(*id)));
    }

    pub fn invert_selection(&mut self, workspace: &mut Workspace) {
        let hierarchy = &self.world.hierarchy;
        let below = hierarchy.with_descendants(&self.world.tops).into_iter();
        let involved: rustc_hash::FxHashSet<_> =
            self.world.tops.iter().flat_map(|id| hierarchy.lineage(*id)).chain(below).collect();
        workspace.tab.selection.set(
            own_entities(&workspace.tab.document).filter(|id| !involved.contains(id) && self.world.is_touchable(*id)),
        );
    }

    pub fn select_parents(&mut self, workspace: &mut Workspace) {
        select_if_any(workspace, self.world.tops.iter().filter_map(|id| self.world.hierarchy.parent(*id)).collect());
    }

    pub fn select_children(&mut self, workspace: &mut Workspace) {
        let children = workspace.tab.selection.ids().flat_map(|id| self.world.hierarchy.children(Some(id))).collect();
        select_if_any(workspace, children);
    }

    pub fn toggle_isolated(&mut self, _: &mut Workspace) {
        let tops = self.world.tops.clone();
        self.world.isolate(if self.world.marks.isolated.is_empty() { &tops } else { &[] });
    }

    pub fn toggle_hidden(&mut self, _: &mut Workspace) {
        let tops = self.world.tops.clone();
        let hides = tops.iter().any(|id| !self.world.marks.hidden.contains(id));
        for id in tops.iter() {
            self.world.set_hidden(*id, hides);
        }
    }

    pub fn toggle_locked(&mut self, _: &mut Workspace) {
        let tops = self.world.tops.clone();
        let locks = tops.iter().any(|id| !self.world.marks.locked.contains(id));
        for id in tops.iter() {
            self.world.set_locked(*id, locks);
        }
    }

    pub fn show_all(&mut self, _: &mut Workspace) {
        self.world.isolate(&[]);
        for id in self.world.marks.hidden.clone() {
            self.world.set_hidden(id, false);
        }
        for name in self.world.marks.hidden_layers.clone() {
            self.world.set_layer_hidden(&name, false);
        }
    }
}
