//! One listed file: its tile or row, and what the pointer does to it.

use authoring::project::{folder_of, is_within};
use egui::text::LayoutJob;
use egui::{Align, Align2, DragAndDrop, Popup, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::actions;
use super::columns::columns;
use crate::project::listing::{Column, Item};
use crate::services::jobs::LONGEST_WAIT_FOR_A_FILE;
use crate::theme::{self, ROW_HEIGHT};
use crate::ui::drag::x11;
use crate::{DraggedAssets, Workspace, icons, widgets};

pub const CAPTION_HEIGHT: f32 = 42.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, item: &Item, cell: Rect) {
    let is_table = workspace.project.browser.looks.is_table;
    let is_selected = workspace.project.browser.selected.contains(&item.path);
    let rect = if is_table { cell } else { cell.shrink(2.0) };
    let response = ui.interact(rect, egui::Id::new(("file", &item.path)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_selected, item.title()));
    let colors = theme::palette(ui);
    if is_selected || (response.hovered() && ui.ctx().dragged_id().is_none()) {
        let fill = if is_selected { theme::selection_fill(ui) } else { colors.hovered.gamma_multiply(0.5) };
        ui.painter().rect_filled(rect, 4.0, fill);
    }
    if let Some((id, _)) = item.asset
        && response.hovered()
    {
        workspace.services.thumbnails.insist_on(id);
    }
    let caption = if is_table { paint_row(ui, workspace, item, rect) } else { paint_tile(ui, workspace, item, rect) };
    if workspace.project.browser.renaming.as_ref().is_some_and(|renaming| renaming.path == item.path) {
        return rename_box(ui, workspace, caption);
    }
    if item.file.is_folder {
        accept_drop(ui, &response, workspace, &item.path);
    }
    respond(&response, workspace, item, is_selected);
}

fn respond(response: &Response, workspace: &mut Workspace, item: &Item, is_selected: bool) {
    let held = response.ctx.input(|input| input.modifiers);
    if response.double_clicked() && is_selected && held.is_none() {
        workspace.open_file(&item.path);
    } else if response.clicked() || (response.secondary_clicked() && !is_selected) {
        workspace.project.browser.point_at(&item.path, held);
    } else if response.drag_started_by(egui::PointerButton::Primary) {
        response.ctx.memory_mut(egui::Memory::stop_text_input);
        let paths = if is_selected { workspace.project.browser.paths() } else { vec![item.path.clone()] };
        start_drag(workspace, paths);
    }
    Popup::context_menu(response).show(|ui| actions::item_menu(ui, workspace));
    response.clone().on_hover_ui(|ui| {
        ui.label(&item.path);
        let faults = workspace.project.watched.iter().filter_map(|project| project.faults.get(&item.path)).flatten();
        for fault in faults.take(4) {
            ui.colored_label(theme::palette(ui).error, &fault.message);
        }
    });
}

/// Makes a folder take the files dragged onto it.
pub fn accept_drop(ui: &Ui, response: &Response, workspace: &mut Workspace, folder: &str) {
    let would_move = |paths: &[String]| {
        paths.iter().any(|path| folder_of(path) != folder) && !paths.iter().any(|path| is_within(folder, path))
    };
    if let Some(dragged) = response.dnd_hover_payload::<DraggedAssets>()
        && would_move(&dragged.paths)
    {
        widgets::drop_highlight(ui, response.rect, true);
        if ui.input(|input| input.pointer.primary_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            workspace.move_files(&dragged.paths, folder);
        }
    }
}

fn paint_picture(ui: &Ui, workspace: &mut Workspace, item: &Item, square: Rect) {
    let colors = theme::palette(ui);
    match item.asset.and_then(|(id, _)| workspace.thumbnail(id)) {
        Some(texture) => widgets::paint_texture(ui, square, texture),
        None => {
            let color = if item.file.is_folder { colors.accent } else { colors.weak };
            let font = theme::icon_font((square.width() * 0.62).max(15.0).round());
            ui.painter().text(square.center(), Align2::CENTER_CENTER, item.icon(), font, color);
        }
    }
}

/// The marks for being broken and for being a favourite, leftwards from `end`.
fn paint_badges(ui: &Ui, item: &Item, end: egui::Pos2) {
    let colors = theme::palette(ui);
    let mut from_end = 9.0;
    if item.is_broken {
        paint_badge(ui, end - vec2(from_end, 0.0), icons::WARNING, colors.error);
        from_end += 19.0;
    }
    if item.is_favourite {
        paint_badge(ui, end - vec2(from_end, 0.0), icons::STAR, colors.warning);
    }
}

fn paint_badge(ui: &Ui, place: egui::Pos2, glyph: &str, color: egui::Color32) {
    ui.painter().circle_filled(place, 9.0, theme::palette(ui).panel.gamma_multiply(0.85));
    ui.painter().text(place, Align2::CENTER_CENTER, glyph, theme::icon_font(12.0), color);
}

/// Returns where the name is.
fn paint_tile(ui: &Ui, workspace: &mut Workspace, item: &Item, rect: Rect) -> Rect {
    let side = rect.height() + 4.0 - CAPTION_HEIGHT;
    let square = Rect::from_center_size(rect.center_top() + vec2(0.0, 4.0 + side / 2.0), vec2(side, side));
    paint_picture(ui, workspace, item, square);
    paint_badges(ui, item, square.right_top() + vec2(-2.0, 11.0));
    let colors = theme::palette(ui);
    if item.asset.is_some() && side > 60.0 {
        paint_badge(ui, square.left_bottom() + vec2(11.0, -11.0), item.icon(), colors.weak);
    }
    let color = if item.asset.is_some() || item.file.is_folder { colors.text } else { colors.weak };
    let mut job =
        LayoutJob::simple(item.title().to_owned(), egui::FontId::proportional(11.5), color, rect.width() - 4.0);
    job.halign = Align::Center;
    job.wrap.max_rows = 2;
    ui.painter().galley(square.center_bottom() + vec2(0.0, 3.0), ui.painter().layout_job(job), color);
    rect.with_min_y(square.bottom() + 1.0).with_max_y(square.bottom() + 1.0 + ROW_HEIGHT)
}

/// Returns where the name is.
fn paint_row(ui: &Ui, workspace: &mut Workspace, item: &Item, rect: Rect) -> Rect {
    let colors = theme::palette(ui);
    let columns = columns(rect);
    let (_, _, name_column) = columns[0];
    let name = name_column.with_min_x(rect.left() + 26.0);
    paint_picture(ui, workspace, item, Rect::from_center_size(rect.left_center() + vec2(12.0, 0.0), vec2(20.0, 20.0)));
    for (column, _, cell) in columns {
        let (cell, color) = if column == Column::Name { (name, colors.text) } else { (cell, colors.weak) };
        widgets::paint_text(ui, cell, Align2::LEFT_CENTER, &item.cell(column), color);
    }
    paint_badges(ui, item, name.right_center());
    name
}

fn rename_box(ui: &mut Ui, workspace: &mut Workspace, rect: Rect) {
    let Some(mut renaming) = workspace.project.browser.renaming.take() else { return };
    match widgets::rename_field(ui, rect, &mut renaming.text, &mut renaming.is_new) {
        None => workspace.project.browser.renaming = Some(renaming),
        Some(true) => {
            workspace.rename_file(&renaming.path, renaming.text.trim());
            workspace.services.jobs.hold_keys_for(LONGEST_WAIT_FOR_A_FILE);
        }
        Some(false) => {}
    }
}

pub fn start_drag(workspace: &Workspace, paths: Vec<String>) {
    let files: Vec<_> = paths.iter().map(|path| workspace.catalog().root().join(path)).collect();
    let assets = workspace.project.assets_among(&files);
    DragAndDrop::set_payload(&workspace.window.ctx, DraggedAssets { assets, paths });
    if workspace.window.has_system_dialogs {
        let ctx = workspace.window.ctx.clone();
        // The payload is gone though the button is still down.
        let is_cancelled = move || {
            !DragAndDrop::has_any_payload(&ctx)
                && ctx.input(|input| input.pointer.primary_down() && !input.pointer.any_released())
        };
        x11::offer(files, is_cancelled);
    }
}
