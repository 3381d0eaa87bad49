//! What the actions do.

use engine_core::animation::components::*;
use engine_core::assets::AssetRef;
use engine_core::document::{Document, Record, RecordId};
use shell::Workspace;

use crate::rig::Rig;
use crate::{AnimationEditor, deleting, ops};

pub fn set_character(workspace: &mut Workspace, rig: &Rig, model: &AssetRef) {
    let known = rig.character_record(&workspace.tab.document);
    let id = workspace.edit("Change the character", |tx| {
        let id = known.map_or_else(|| ops::add(tx, None, Record::default().with_name("Character")), Ok)?;
        tx.update(id, |it: &mut Character| it.model = model.id.into()).map(|()| id)
    });
    workspace.tab.selection.set(id);
}

impl AnimationEditor {
    /// What the user may delete or copy.
    pub fn selected(&self, workspace: &Workspace) -> Vec<RecordId> {
        self.rig.hierarchy.tops(
            workspace.tab.selection.ids().filter(|id| workspace.tab.document.component::<Character>(*id).is_none()),
        )
    }

    pub fn add_top(&mut self, workspace: &mut Workspace, label: &str, record: Record) {
        if let Some(id) = workspace.edit(label, |tx| ops::add(tx, None, record.clone())) {
            workspace.tab.selection.set([id]);
            self.canvas.rename(workspace, id);
            if record.has::<Layer>() {
                self.canvas.open = id;
            }
        }
    }

    pub fn add_state(&mut self, workspace: &mut Workspace, name: &str, space: Option<SpaceKind>, is_machine: bool) {
        let (machine, at) = (self.canvas.open, self.canvas.free_place(workspace, &self.rig));
        let made = workspace.edit(&format!("Add {}", name.to_lowercase()), |tx| {
            let motion = space.map(|kind| ops::blendspace(tx, kind)).transpose()?;
            let id = ops::add_state(tx, machine, name, at, motion)?;
            if is_machine { tx.update(id, |_: &mut Machine| ()).map(|()| id) } else { Ok(id) }
        });
        made.into_iter().for_each(|id| self.canvas.rename(workspace, id));
    }

    pub fn delete(&mut self, workspace: &mut Workspace) {
        deleting::delete(workspace, &self.rig, self.selected(workspace));
    }

    fn copied(&self, workspace: &Workspace) -> String {
        ops::to_text(&workspace.tab.document, &self.rig.hierarchy, workspace.catalog(), &self.selected(workspace))
    }

    pub fn copy(&mut self, workspace: &mut Workspace) {
        workspace.window.ctx.copy_text(self.copied(workspace));
    }

    pub fn duplicate(&mut self, workspace: &mut Workspace) {
        self.insert(workspace, "Duplicate", &self.copied(workspace));
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        workspace.window.take_pasted().into_iter().for_each(|text| self.insert(workspace, "Paste", &text));
    }

    fn insert(&self, workspace: &mut Workspace, label: &str, text: &str) {
        let Ok(copied) = Document::parse(text.as_bytes(), "clipboard".as_ref(), workspace.tab.document.format()) else {
            return workspace.window.warn("The clipboard holds no states, nodes or samples");
        };
        let catalog = workspace.project.assets.catalog().clone();
        workspace.tab.document.learn_asset_paths(&copied.document);
        let pasted = workspace.edit(label, |tx| ops::paste(tx, &catalog, copied.document, self.canvas.open));
        pasted.into_iter().for_each(|ids| workspace.tab.selection.set(ids));
    }

    pub fn reorder(&mut self, workspace: &mut Workspace, is_earlier: bool) {
        let id = workspace.tab.selection.active().unwrap_or_default();
        workspace.edit("Reorder", |tx| ops::reorder(tx, &self.rig.hierarchy, id, is_earlier));
    }

    pub fn make_entry(&mut self, workspace: &mut Workspace) {
        let (id, machine) = (workspace.tab.selection.active().unwrap_or_default(), self.canvas.open);
        workspace.edit("Change the entry", |tx| tx.update(machine, |it: &mut Machine| it.entry = id));
    }

    pub fn step_back(&mut self) {
        self.player.is_playing = false;
        self.player.cursor().into_iter().for_each(|tick| self.player.rewind_to(tick.saturating_sub(1)));
    }

    /// To the tick in which a transition last fired, or next does.
    pub fn seek_transition(&mut self, is_back: bool) {
        let (from, past) = (self.player.cursor().unwrap_or(0), &self.player.past);
        let found = if is_back {
            (0..from).rfind(|tick| past[*tick].has_transition)
        } else {
            (from + 1..past.len()).find(|tick| past[*tick].has_transition)
        };
        self.player.is_playing = false;
        found.into_iter().for_each(|tick| self.player.rewind_to(tick));
    }
}
