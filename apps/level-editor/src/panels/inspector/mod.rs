//! The shell's inspector with the components' own widgets, between a bar for a lock and a list of a prefab's overrides.

mod collision;
mod overrides;

use std::cell::Cell;

use egui::Ui;
use engine_core::level::Mesh;
use shell::inspector::Inspector;
use shell::{Workspace, widgets};

use crate::commands::prefabs;
use crate::components::{self, Inspected};
use crate::scene::World;

pub fn show_inspector(ui: &mut Ui, workspace: &mut Workspace, world: &World, inspector: &mut Inspector) {
    let active = workspace.tab.selection.active().unwrap_or_default();
    let own_materials = world.own_materials(active);
    let slot_to_extract = Cell::new(None);
    let collision = |ui: &mut Ui, workspace: &mut Workspace| collision::show(ui, workspace, world);
    let mut widgets = components::widgets(&mut Inspected {
        id: active,
        workspace,
        hierarchy: &world.hierarchy,
        scene: &world.level.scene,
        own_materials: &own_materials,
        slot_to_extract: &slot_to_extract,
    });
    widgets.footer = Some(&collision);
    let in_prefab = if workspace.tab.selection.len() == 1 { prefabs::active_overrides(workspace) } else { None };
    if let Some((instance, overrides)) = &in_prefab {
        if *instance != active {
            widgets.overridden = overrides.iter().map(|entry| entry.field.clone()).collect();
        }
        overrides::show(ui, workspace, *instance, overrides, &widgets.chosen);
    }
    if world.marks.locks_anything() && workspace.tab.selection.ids().any(|id| world.is_locked(id)) {
        widgets::toolbar(ui, |ui| {
            workspace.window.tool_button(ui, "lock_or_unlock");
            ui.weak("Locked. Unlock it to edit it.");
        });
        ui.disable();
    }
    inspector.show(ui, workspace, "entity", &widgets);
    if let Some(((instance, overrides), (index, applies))) = in_prefab.zip(widgets.chosen.get()) {
        let command = if applies { prefabs::apply } else { prefabs::revert };
        command(workspace, instance, vec![overrides[index].clone()]);
    }
    if let Some(name) = slot_to_extract.get().and_then(|slot| own_materials.get(slot))
        && let Some(mesh) = workspace.tab.document.component::<Mesh>(active)
    {
        workspace.edit_model_material(mesh.model.id, name.clone());
    }
}
