//! The shell's inspector with the components' own widgets, under bars for a prefab's overrides and a lock.

use std::cell::Cell;

use egui::Ui;
use engine_core::document::RecordId;
use engine_core::level::Override;
use engine_core::text::counted;
use shell::inspector::Inspector;
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

use crate::commands::{materials, prefabs};
use crate::components::{self, Inspected};
use crate::scene::World;

pub fn show_inspector(ui: &mut Ui, workspace: &mut Workspace, world: &World, inspector: &mut Inspector) {
    let active = workspace.tab.selection.active().unwrap_or_default();
    let own_materials = world.own_materials(active);
    let slot_to_extract = Cell::new(None);
    let mut widgets = components::widgets(&mut Inspected {
        id: active,
        workspace,
        hierarchy: &world.hierarchy,
        own_materials: &own_materials,
        slot_to_extract: &slot_to_extract,
    });
    let in_prefab = if workspace.tab.selection.len() == 1 { prefabs::active_overrides(workspace) } else { None };
    if let Some((instance, overrides)) = &in_prefab {
        if *instance != active {
            widgets.overridden = overrides.iter().map(|entry| entry.field.clone()).collect();
        }
        prefab_bar(ui, workspace, *instance, overrides, &widgets.chosen);
    }
    if !world.marks.locked.is_empty() && workspace.tab.selection.ids().any(|id| world.is_locked(id)) {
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
    if let Some(slot) = slot_to_extract.get() {
        let selected: Vec<_> = workspace.tab.selection.ids().collect();
        materials::extract(workspace, world, &selected, own_materials.get(slot).cloned());
    }
}

/// What an instance or one of its entities overrides, each with a way back.
fn prefab_bar(
    ui: &mut Ui,
    workspace: &mut Workspace,
    instance: RecordId,
    overrides: &[Override],
    chosen: &Cell<Option<(usize, bool)>>,
) {
    widgets::toolbar(ui, |ui| {
        for id in ["open_prefab", "unpack", "revert_overrides", "apply_overrides"] {
            workspace.window.tool_button(ui, id);
        }
        ui.weak(if overrides.is_empty() { "As in its prefab".into() } else { counted(overrides.len(), "override") });
    });
    egui::ScrollArea::vertical().id_salt("overrides").max_height(130.0).show(ui, |ui| {
        for (index, entry) in overrides.iter().enumerate() {
            let is_orphan = workspace.tab.document.instances().orphans(instance).contains(entry);
            let row = override_row(ui, workspace, entry, is_orphan);
            if row.clicked()
                && !is_orphan
                && let Ok(id) = entry.entity.parse::<RecordId>()
            {
                workspace.tab.selection.set([id.within(instance)]);
            }
            let buttons = row.rect.with_min_x(row.rect.right() - 58.0);
            ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(buttons)).horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let mut button = |glyph, verb| widgets::tool(ui, glyph, &format!("{verb} {}", entry.field), false);
                if button(icons::ARROW_U_UP_LEFT, "Revert").clicked() {
                    chosen.set(Some((index, false)));
                }
                if !is_orphan && button(icons::UPLOAD_SIMPLE, "Apply").clicked() {
                    chosen.set(Some((index, true)));
                }
            });
        }
    });
    ui.separator();
}

fn override_row(ui: &mut Ui, workspace: &Workspace, entry: &Override, is_orphan: bool) -> egui::Response {
    let label = format!("{} › {}", entry.name, entry.field);
    let (glyph, detail) = if is_orphan {
        (icons::WARNING, "orphaned".into())
    } else {
        (icons::PENCIL_SIMPLE, authoring::diff::worded(&entry.value, &[&workspace.tab.document]))
    };
    let icon_color = is_orphan.then(|| shell::theme::palette(ui).warning);
    let row = Row { detail: &detail, reserved: 50.0, icon_color, ..Row::new(glyph, &label) };
    row.show(ui).on_hover_text(format!("{label}: {detail}"))
}
