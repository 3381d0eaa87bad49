//! The viewport's panes: the perspective alone, or with top, front and side beside it.

use egui::{Align2, DragAndDrop, Rect, Ui, UiBuilder, vec2};
use glam::Vec3;
use shell::Workspace;

use super::{ViewPanel, paint, status, toolbar};
use crate::LevelEditor;

const SIDES: [(&str, Vec3); 3] = [("Top", Vec3::Y), ("Front", Vec3::Z), ("Side", Vec3::X)];
/// Of the width.
const MAIN_SHARE: f32 = 0.64;

pub fn side_views() -> [ViewPanel; 3] {
    SIDES.map(|(_, axis)| {
        let mut pane = ViewPanel::new(None);
        pane.view.camera.view_from(axis);
        pane
    })
}

pub fn show_viewport(editor: &mut LevelEditor, workspace: &mut Workspace, ui: &mut Ui) {
    let LevelEditor { view, sides, world, memory, tools, comparison, .. } = editor;
    toolbar::show(ui, workspace, tools);
    if !tools.is_paused {
        world.animate(workspace, tools.plays_all);
    }
    comparison.sync(workspace, world);
    if tools.tool.is_none() && !DragAndDrop::has_any_payload(ui.ctx()) {
        world.sizes.get_mut().clear();
    }
    let whole = ui.available_rect_before_wrap();
    let before = workspace.services.renderer.stats();
    let (main, column) = whole.split_left_right_at_fraction(if tools.is_split { MAIN_SHARE } else { 1.0 });
    let cell = |row: usize| {
        Rect::from_min_size(
            column.min + vec2(2.0, (column.height() + 2.0) / 3.0 * row as f32),
            vec2(column.width() - 2.0, (column.height() - 4.0) / 3.0),
        )
    };
    let side_count = if tools.is_split { SIDES.len() } else { 0 };
    let pointed = ui
        .input(|input| if input.pointer.any_down() { input.pointer.press_origin() } else { input.pointer.hover_pos() });
    let pointed = pointed.filter(|position| whole.contains(*position));
    view.is_current |= !tools.is_split;
    let others = sides[..side_count].iter_mut().enumerate().map(|(row, pane)| (pane, SIDES[row].0, cell(row)));
    for (pane, name, rect) in [(view, "", main)].into_iter().chain(others) {
        let mut inner = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
        pane.is_current = pointed.map_or(pane.is_current, |position| rect.contains(position));
        pane.show(&mut inner, workspace, world, memory, tools);
        paint::overlay(&mut inner, &pane.placement, &comparison.overlay(world));
        if name.is_empty() {
            status::show(&mut inner, rect, workspace, world, tools, before);
        } else if pane.view.camera.is_orthographic {
            paint::tag(&inner, rect.min + vec2(13.0, 10.0), Align2::LEFT_TOP, name);
        }
    }
}
