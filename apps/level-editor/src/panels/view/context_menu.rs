//! The viewport's context menu, which also lists what lies behind the pointer.

use egui::Ui;
use engine_core::document::RecordId;
use shell::widgets::{self, Row};
use shell::{Workspace, icons, theme};

use crate::components;
use crate::ops::shown_name;
use crate::scene::World;

/// `under` is what lies under the pointer, from front to back.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, world: &World, under: &[RecordId]) {
    if under.len() > 1 {
        let label = "Select under the pointer";
        let button = ui.menu_button((theme::icon(icons::CURSOR_CLICK), format!(" {label}")), |ui| {
            ui.set_width(260.0);
            ui.spacing_mut().item_spacing.y = 0.0;
            for id in under {
                entity_item(ui, workspace, world, *id);
            }
        });
        widgets::name_widget(&button.response, egui::WidgetType::Button, label);
        ui.separator();
    }
    crate::panels::context_menu(ui, workspace);
}

fn entity_item(ui: &mut Ui, workspace: &mut Workspace, world: &World, id: RecordId) {
    let document = &workspace.tab.document;
    let Some(record) = document.record(id) else { return };
    let parent = world.hierarchy.parent(id).and_then(|parent| document.record(parent));
    let row = Row {
        detail: parent.map_or("", shown_name),
        is_selected: workspace.tab.selection.contains(id),
        ..Row::new(components::icon(document.format(), record, false), shown_name(record))
    };
    if row.show(ui).clicked() {
        workspace.tab.selection.set([id]);
        ui.close();
    }
}
