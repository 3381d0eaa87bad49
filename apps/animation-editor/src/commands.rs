//! What the actions do.

use engine_core::animation::components::*;
use engine_core::document::{Document, Record, RecordId};
use engine_core::text::counted;
use shell::{Pick, Workspace};

use crate::ops::{Destination, Holder, NodeKind};
use crate::rig;
use crate::{AnimationEditor, deleting, labels, ops};

/// The selected states of `machine`.
pub fn selected_states(workspace: &Workspace, machine: RecordId) -> Vec<RecordId> {
    let is_own_state = |record: &Record| record.has::<State>() && record.parent() == Some(machine);
    workspace.tab.selection.ids().filter(|id| workspace.tab.document.record(*id).is_some_and(is_own_state)).collect()
}

/// Moves states into another machine, and says what came of it, since they are then out of sight.
pub fn move_states(workspace: &mut Workspace, states: &[RecordId], target: RecordId) {
    let document = &workspace.tab.document;
    let what = if let [only] = states { rig::name(document, *only) } else { counted(states.len(), "state") };
    let target_name = rig::name(document, target);
    if let Some(mut notes) =
        workspace.edit(&format!("Move into {target_name}"), |tx| ops::move_states(tx, states, target))
    {
        notes.insert(0, format!("Moved {what} into {target_name}"));
        workspace.window.tell(notes.join(". "));
        workspace.tab.selection.clear();
    }
}

/// A layer lies at the top, and so does a modifier unless a tree is open. Anything else goes into what is open.
fn parent_for(document: &Document, open: RecordId, copied: &Document) -> Option<RecordId> {
    let is_tree = Holder::of(document, open) == Some(Holder::Tree);
    let lies_at_top = |record: &Record| {
        let is_modifier = NodeKind::of(record).is_some_and(NodeKind::is_modifier);
        record.has::<Layer>() || record.has::<Parameter>() || (is_modifier && !is_tree)
    };
    let mut tops = copied.records().map(|(_, record)| record).filter(|record| record.parent().is_none());
    if tops.all(lies_at_top) { None } else { Some(open) }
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

    pub fn add_modifier(&mut self, workspace: &mut Workspace, label: &str, kind: NodeKind) {
        if let Some(id) = workspace.edit(label, |tx| ops::add_modifier(tx, &self.rig.graph, kind)) {
            workspace.tab.selection.set([id]);
            workspace.window.show_panel("panel.inspector");
        }
    }

    pub fn add_state(&mut self, workspace: &mut Workspace, name: &str, motion: Option<NodeKind>, is_machine: bool) {
        let machine = self.canvas.open;
        let at = self.canvas.free_place(workspace);
        let made = workspace.edit(&format!("Add {}", name.to_lowercase()), |tx| {
            let motion = match motion {
                Some(kind) => Some(kind.record(tx, &self.rig.graph)?),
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
        let parent = self.selected(workspace).first().and_then(|id| self.rig.hierarchy.parent(*id));
        let text = self.copied(workspace);
        insert(workspace, "Duplicate", &text, |_, _| Destination { parent, at: None });
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        let Some(text) = workspace.window.take_pasted() else { return };
        insert(workspace, "Paste", &text, |document, copied| Destination {
            parent: parent_for(document, self.canvas.open, copied),
            at: self.canvas.pointer(),
        });
    }

    pub fn has_states_selected(&self, workspace: &Workspace) -> bool {
        !selected_states(workspace, self.canvas.open).is_empty()
    }

    pub fn group(&mut self, workspace: &mut Workspace) {
        let states = selected_states(workspace, self.canvas.open);
        if let Some(machine) = workspace.edit("Group into a machine", |tx| ops::group_states(tx, &states)) {
            self.canvas.rename(workspace, machine);
        }
    }

    /// Asks which of the layer's machines the selected states go into.
    pub fn move_in(&mut self, workspace: &mut Workspace) {
        let open = self.canvas.open;
        let states = selected_states(workspace, open);
        let document = &workspace.tab.document;
        let can_take_them = |id: RecordId| {
            let is_moved = self.rig.hierarchy.lineage(id).any(|above| states.contains(&above));
            id != open && !is_moved && document.component::<Machine>(id).is_some()
        };
        let mut choices = labels::state_choices(document, &self.rig.hierarchy, open);
        choices.retain(|choice| can_take_them(choice.value));
        if choices.is_empty() {
            return workspace.window.tell("This layer has no other nested machine. Group into a machine makes one");
        }
        let then = move |workspace: &mut Workspace, target| move_states(workspace, &states, target);
        workspace.window.choose(Pick::new("Move into which machine?", choices, then));
    }

    pub fn move_out(&mut self, workspace: &mut Workspace) {
        if let Some(outer) = self.rig.hierarchy.parent(self.canvas.open) {
            let states = selected_states(workspace, self.canvas.open);
            move_states(workspace, &states, outer);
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

    /// The selected state, or else the one whose inside is open.
    pub fn state_in_hand(&self, workspace: &Workspace) -> Option<RecordId> {
        let mut around = self.rig.hierarchy.lineage(workspace.tab.selection.active().unwrap_or(self.canvas.open));
        around.find(|id| workspace.tab.document.component::<State>(*id).is_some())
    }

    pub fn preview_state(&mut self, workspace: &mut Workspace) {
        if let Some(state) = self.state_in_hand(workspace) {
            self.player.jump_to(state);
        }
    }

    pub fn step_back(&mut self) {
        self.player.is_playing = false;
        if let Some(tick) = self.player.cursor() {
            self.player.rewind_to(tick.saturating_sub(1));
        }
    }

    /// Pauses at the previous or the next tick in which a transition fired, or a trigger was set, taken or dropped.
    pub fn seek_transition(&mut self, is_back: bool) {
        let from = self.player.cursor().unwrap_or(0);
        let past = &self.player.past;
        let is_stop = |tick: &usize| past[*tick].has_transition || !past[*tick].triggers.is_empty();
        let found = if is_back { (0..from).rfind(is_stop) } else { (from + 1..past.len()).find(is_stop) };
        self.player.is_playing = false;
        if let Some(tick) = found {
            self.player.rewind_to(tick);
        }
    }
}

/// Adds what `text` holds, and selects it. `destination` is given the open document and the copied one.
fn insert(
    workspace: &mut Workspace,
    label: &'static str,
    text: &str,
    destination: impl FnOnce(&Document, &Document) -> Destination,
) {
    let Ok(copied) = Document::parse(text.as_bytes(), "clipboard".as_ref(), workspace.tab.document.format()) else {
        return workspace.window.warn("The clipboard holds no states, nodes or samples");
    };
    let destination = destination(&workspace.tab.document, &copied.document);
    let insert = move |workspace: &mut Workspace, copied: Document| {
        let catalog = workspace.project.assets.catalog().clone();
        workspace.tab.document.learn_asset_paths(&copied);
        if let Some(ids) = workspace.edit(label, |tx| ops::paste(tx, &catalog, copied, destination)) {
            workspace.tab.selection.set(ids);
        }
    };
    if !workspace.paste_from_other_project(text, &copied.document, insert) {
        insert(workspace, copied.document);
    }
}
