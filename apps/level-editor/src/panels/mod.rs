mod components;
mod inspector;
mod outliner;
mod view;

pub use components::Components;
use egui::Ui;
use engine_core::document::Record;
use engine_core::level::{Blockout, Camera, Light, LightKind, Mesh, ParticleEmitter, Prefab};
pub use inspector::show_inspector;
pub use outliner::Outliner;
use shell::{DraggedAssets, Workspace, icons};
pub use view::{ViewPanel, edges, paint_arrow, paint_lines, show_viewport, side_views};

fn entity_icon(format: &engine_core::document::Format, record: &Record, has_children: bool) -> &'static str {
    match record.component::<Light>().map(|light| light.kind) {
        _ if record.has::<Prefab>() => icons::PACKAGE,
        _ if let Some(schema) = crate::hints::first_of(format, record) => shell::theme::named_icon(&schema.icon),
        _ if record.has::<engine_core::level::Environment>() => icons::CLOUD_SUN,
        _ if record.has::<Camera>() => icons::VIDEO_CAMERA,
        Some(LightKind::Sun) => icons::SUN,
        Some(LightKind::Point { .. }) => icons::LIGHTBULB,
        Some(LightKind::Spot { .. }) => icons::FLASHLIGHT,
        None if record.has::<Mesh>() => icons::CUBE,
        None if record.has::<engine_core::level::Text>() => icons::TEXT_T,
        None if record.has::<Blockout>() => icons::WALL,
        None if record.has::<ParticleEmitter>() => icons::SPARKLE,
        None if record.has::<engine_core::level::Script>() => icons::CODE,
        None if has_children => icons::FOLDER_SIMPLE,
        None => icons::CIRCLE_DASHED,
    }
}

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
        labels.iter().for_each(|label| workspace.menu_item(ui, label));
    }
}

/// An entity for each placeable asset that is being dragged.
fn dragged_records(workspace: &Workspace) -> Vec<Record> {
    let dragged = egui::DragAndDrop::payload::<DraggedAssets>(&workspace.ctx);
    let assets = dragged.iter().flat_map(|dragged| &dragged.assets);
    assets.filter_map(|asset| crate::ops::create::for_asset(&workspace.index(), asset)).collect()
}

fn icon_tint(ui: &Ui, record: &Record) -> Option<egui::Color32> {
    let colors = shell::theme::palette(ui);
    if record.has::<Light>() {
        Some(colors.warning)
    } else {
        (record.has::<Mesh>() || record.has::<Prefab>()).then_some(colors.accent)
    }
}
