//! Putting entities in layers, and renaming and removing those.

use authoring::{EditError, Transaction};
use engine_core::document::{Component, RecordId};
use engine_core::level::Layer;
use engine_core::text::counted;
use shell::widgets::Choice;
use shell::{Pick, Workspace, icons};

use crate::LevelEditor;
use crate::ops::step_label;
use crate::scene::World;

/// With no `name`, takes them out of their layers.
fn set_layer(tx: &mut Transaction, ids: &[RecordId], name: Option<&str>) -> Result<(), EditError> {
    for id in ids {
        match name {
            Some(name) => tx.change(*id, |record| record.with_component(&Layer { name: name.to_owned() }))?,
            None => tx.change(*id, |record| record.with(Layer::NAME, None))?,
        }
    }
    Ok(())
}

pub fn move_to(workspace: &mut Workspace, ids: &[RecordId], name: Option<&str>) {
    let moved = step_label("Move", &workspace.tab.document, ids);
    let label = name.map_or_else(|| format!("{moved} out of layers"), |name| format!("{moved} to {name}"));
    workspace.edit(&label, |tx| set_layer(tx, ids, name));
}

/// Giving it another layer's name joins the two.
pub fn rename(workspace: &mut Workspace, world: &mut World, old: &str, new: &str) {
    let members: Vec<_> = world.layers.members(old).collect();
    if workspace.edit(&format!("Rename the layer {old}"), |tx| set_layer(tx, &members, Some(new))).is_some() {
        // The old name keeps its marks, for undo.
        if world.layers.count(new) == 0 {
            world.set_layer_hidden(new, world.marks.hidden_layers.contains(old));
            world.set_layer_locked(new, world.marks.locked_layers.contains(old));
        }
    }
}

/// Its entities stay, in no layer.
pub fn remove(workspace: &mut Workspace, world: &World, name: &str) {
    let members: Vec<_> = world.layers.members(name).collect();
    workspace.edit(&format!("Remove the layer {name}"), |tx| set_layer(tx, &members, None));
}

impl LevelEditor {
    pub fn choose_layer(&mut self, workspace: &mut Workspace) {
        let choice = |value, icon, label: &str, detail| Choice { value, icon, label: label.to_owned(), detail };
        let existing = |name: &String| {
            choice(
                Destination::Layer(name.clone()),
                icons::STACK,
                name,
                counted(self.world.layers.count(name), "entity"),
            )
        };
        let mut choices: Vec<_> = self.layers.names(&self.world).iter().map(existing).collect();
        choices.push(choice(Destination::New, icons::PLUS, "A new layer", String::new()));
        choices.push(choice(Destination::Nowhere, icons::X, "No layer", String::new()));
        let ids = self.world.tops.clone();
        let same_ids = ids.clone();
        let pick = Pick::new("Move to a layer", choices, move |workspace, destination| match destination {
            Destination::Layer(name) => move_to(workspace, &ids, Some(&name)),
            Destination::New => workspace.window.run("new_layer"),
            Destination::Nowhere => move_to(workspace, &ids, None),
        });
        let to_new = move |workspace: &mut Workspace, name: &str| move_to(workspace, &same_ids, Some(name));
        workspace.window.choose(pick.or_new_name("A new layer", to_new));
    }
}

enum Destination {
    Layer(String),
    New,
    Nowhere,
}
