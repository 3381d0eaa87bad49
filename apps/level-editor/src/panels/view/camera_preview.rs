//! What a level's camera sees: in a corner while it is selected, or in the whole view.

use egui::{Align2, Color32, Rect, Sense, Ui, vec2};
use engine_core::document::RecordId;
use glam::Vec2;
use shell::{Workspace, icons, theme, widgets};
use viewport::widget::{Picture, Placement};
use viewport::{CameraView, Settings};

use crate::ops::shown_name;
use crate::scene::World;

pub fn eye_of(workspace: &Workspace, world: &World, id: RecordId, size: Vec2) -> Option<CameraView> {
    Some(CameraView::through(workspace.tab.document.component(id)?, &world.hierarchy.world_from_local(id), size))
}

pub fn show(
    ui: &Ui,
    at: &Placement,
    workspace: &mut Workspace,
    world: &World,
    picture: &mut Picture,
    settings: Settings,
) {
    let width = (at.rect.width() * 0.3).clamp(120.0, 420.0);
    let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(vec2(width, width * 9.0 / 16.0), at.rect.shrink(12.0));
    let Some(id) = workspace.tab.selection.active() else { return };
    let Some(eye) = eye_of(workspace, world, id, Vec2::ONE) else { return };
    let inset = Placement::new(ui, rect, |size| CameraView { size, ..eye });
    picture.paint(
        ui,
        &mut workspace.services.renderer,
        &inset,
        &world.level.scene,
        Settings { grid: None, outlines: false, editing_aids: false, ..settings },
    );
    ui.painter().rect_stroke(inset.rect, 2.0, (2.0, theme::palette(ui).base), egui::StrokeKind::Outside);
    let name = workspace.tab.document.record(id).map_or("", shown_name);
    tag(ui, inset.rect.shrink(10.0), Align2::LEFT_TOP, name);
    let response =
        ui.interact(inset.rect, ui.id().with("preview"), Sense::CLICK).on_hover_text("Click to look through it");
    widgets::name_widget(&response, egui::WidgetType::Button, "Camera preview");
    if response.clicked() {
        workspace.window.run("look_through_camera");
    }
}

pub fn banner(ui: &Ui, at: &Placement, workspace: &Workspace, id: RecordId) {
    let name = workspace.tab.document.record(id).map_or("", shown_name);
    tag(
        ui,
        at.rect.shrink(14.0),
        Align2::CENTER_TOP,
        &format!(
            "Looking through {name}. Press {}, or move the view, to leave.",
            workspace.window.keys_of("look_through_camera")
        ),
    );
}

fn tag(ui: &Ui, within: Rect, align: Align2, text: &str) {
    let galley = ui.painter().layout_job(theme::icon_and_text(icons::VIDEO_CAMERA, text));
    let rect = align.align_size_within_rect(galley.size(), within);
    ui.painter().rect_filled(rect.expand2(vec2(6.0, 3.0)), 4.0, Color32::from_black_alpha(170));
    ui.painter().galley(rect.min, galley, Color32::WHITE);
}
