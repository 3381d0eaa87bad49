//! The editor's panels, each with its own state.

mod changes;
mod declarations;
mod inspector;
mod outliner;
mod view;

pub use changes::Comparison;
pub use declarations::DeclarationsPanel;
use egui::Ui;
use engine_core::document::Record;
pub use inspector::show_inspector;
pub use outliner::Outliner;
use shell::{DraggedAssets, Workspace, icons};
pub use view::{ViewPanel, show_viewport, side_views};

fn context_menu(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_min_width(200.0);
    for (glyph, menu) in [(icons::PLUS, "Create"), (icons::ALIGN_LEFT, "Arrange"), (icons::PACKAGE, "Prefab")] {
        let button = ui.menu_button((shell::theme::icon(glyph), format!(" {menu}")), |ui| workspace.menu(ui, menu));
        shell::widgets::name_widget(&button.response, egui::WidgetType::Button, menu);
    }
    let groups: [&[&str]; 4] = [
        &["Cut", "Copy", "Paste", "Duplicate", "Delete", "Rename"],
        &["Group", "Ungroup", "Move to the top level"],
        &["Select the parent", "Select the children"],
        &["Frame the selection", "Hide or show", "Lock or unlock"],
    ];
    for labels in groups {
        ui.separator();
        for label in labels {
            workspace.menu_item(ui, label);
        }
    }
}

/// An entity for each placeable asset that is being dragged.
fn dragged_records(workspace: &Workspace) -> Vec<Record> {
    let dragged = egui::DragAndDrop::payload::<DraggedAssets>(&workspace.ctx);
    let assets = dragged.iter().flat_map(|dragged| &dragged.assets);
    assets.filter_map(|asset| crate::ops::create::for_asset(&workspace.index(), asset)).collect()
}
