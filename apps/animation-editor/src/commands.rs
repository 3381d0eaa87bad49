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
        let id = match known {
            Some(id) => id,
            None => ops::add(tx, None, Record::default().with_name("Character"))?,
        };
        tx.update(id, |character: &mut Character| character.model = model.id.into())?;
        Ok(id)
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

    /// Adds a parameter or a layer, and starts renaming it.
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
        let machine = self.canvas.open;
        let at = self.canvas.free_place(workspace, &self.rig);
        let made = workspace.edit(&format!("Add {}", name.to_lowercase()), |tx| {
            let motion = match space {
                Some(kind) => Some(ops::blendspace(tx, kind)?),
                None => None,
            };
            let id = ops::add_state(tx, machine, name, at, motion)?;
            if is_machine {
                // An update adds the component if it is missing.
                tx.update(id, |_: &mut Machine| ())?;
            }
            Ok(id)
        });
        if let Some(id) = made {
            self.canvas.rename(workspace, id);
        }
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
        if let Some(text) = workspace.window.take_pasted() {
            self.insert(workspace, "Paste", &text);
        }
    }

    fn insert(&self, workspace: &mut Workspace, label: &'static str, text: &str) {
        let Ok(copied) = Document::parse(text.as_bytes(), "clipboard".as_ref(), workspace.tab.document.format()) else {
            return workspace.window.warn("The clipboard holds no states, nodes or samples");
        };
        let parent = self.canvas.open;
        let insert = move |workspace: &mut Workspace, copied: Document| {
            let catalog = workspace.project.assets.catalog().clone();
            workspace.tab.document.learn_asset_paths(&copied);
            if let Some(ids) = workspace.edit(label, |tx| ops::paste(tx, &catalog, copied, parent)) {
                workspace.tab.selection.set(ids);
            }
        };
        if !workspace.paste_from_other_project(text, &copied.document, insert) {
            insert(workspace, copied.document);
        }
    }

    pub fn reorder(&mut self, workspace: &mut Workspace, is_earlier: bool) {
        let id = workspace.tab.selection.active().unwrap_or_default();
        workspace.edit("Reorder", |tx| ops::reorder(tx, &self.rig.hierarchy, id, is_earlier));
    }

    pub fn make_entry(&mut self, workspace: &mut Workspace) {
        let id = workspace.tab.selection.active().unwrap_or_default();
        let machine = self.canvas.open;
        workspace.edit("Change the entry", |tx| tx.update(machine, |it: &mut Machine| it.entry = id));
    }

    pub fn step_back(&mut self) {
        self.player.is_playing = false;
        if let Some(tick) = self.player.cursor() {
            self.player.rewind_to(tick.saturating_sub(1));
        }
    }

    /// Pauses at the previous or the next tick in which a transition fired.
    pub fn seek_transition(&mut self, is_back: bool) {
        let from = self.player.cursor().unwrap_or(0);
        let past = &self.player.past;
        let found = if is_back {
            (0..from).rfind(|tick| past[*tick].has_transition)
        } else {
            (from + 1..past.len()).find(|tick| past[*tick].has_transition)
        };
        self.player.is_playing = false;
        if let Some(tick) = found {
            self.player.rewind_to(tick);
        }
    }
}
