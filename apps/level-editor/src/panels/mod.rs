//! The editor's panels, each with its own state.

mod changes;
mod declarations;
mod faces;
mod inspector;
mod layers;
mod navigation;
mod outliner;
mod row_button;
mod view;

pub use changes::Comparison;
pub use declarations::DeclarationsPanel;
use egui::Ui;
use engine_core::document::Record;
pub use faces::{FacesPanel, show_faces};
pub use inspector::show_inspector;
pub use layers::LayersPanel;
pub use outliner::Outliner;
use shell::{DraggedAssets, Workspace, icons};
pub use view::{ViewPanel, show_viewport, side_views};

fn context_menu(ui: &mut Ui, workspace: &mut Workspace) {
    ui.set_min_width(200.0);
    for (glyph, menu) in [
        (icons::PLUS, "Create"),
        (icons::ARROWS_OUT_CARDINAL, "Transform"),
        (icons::ALIGN_LEFT, "Arrange"),
        (icons::CHECKERBOARD, "Faces"),
        (icons::CUBE, "Brush"),
        (icons::BOUNDING_BOX, "Collision"),
        (icons::PACKAGE, "Prefab"),
    ] {
        let button = ui.menu_button((shell::theme::icon(glyph), format!(" {menu}")), |ui| workspace.menu(ui, menu));
        shell::widgets::name_widget(&button.response, egui::WidgetType::Button, menu);
    }
    let groups: [&[&str]; 5] = [
        &["cut", "copy", "paste", "duplicate", "delete", "rename"],
        &["group", "ungroup", "move_to_top_level", "move_to_layer", "must_be_reachable"],
        &["settle"],
        &["select_parent", "select_children"],
        &["frame_selection", "hide_or_show", "lock_or_unlock"],
    ];
    for labels in groups {
        ui.separator();
        for id in labels {
            workspace.menu_item(ui, id);
        }
    }
}

/// An entity for each placeable asset that is being dragged.
fn dragged_records(workspace: &Workspace) -> Vec<Record> {
    let dragged = egui::DragAndDrop::payload::<DraggedAssets>(&workspace.window.ctx);
    let assets = dragged.iter().flat_map(|dragged| &dragged.assets);
    assets.filter_map(|asset| crate::ops::create::for_asset(&workspace.project.index(), asset)).collect()
}
