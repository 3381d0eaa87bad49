//! Dropping entities or assets on the outliner: on a row to parent, between rows to reorder.

use egui::{CursorIcon, DragAndDrop, Rect, Ui, vec2};
use engine_core::document::RecordId;
use shell::{Workspace, icons, theme, widgets};

use super::INDENT;
use super::rows::Line;
use crate::commands::edit;
use crate::ops::{Spot, arrange, step_label};
use crate::panels::dragged_records;
use crate::scene::World;

/// The payload of a drag of the selection.
pub struct DraggedEntities;

pub fn scroll_near_edges(ui: &Ui, area: Rect) {
    if !DragAndDrop::has_any_payload(ui.ctx()) {
        return;
    }
    let Some(pointer) = ui.ctx().pointer_latest_pos() else { return };
    let beyond = pointer.y - area.shrink(20.0).clamp(pointer).y;
    if beyond != 0.0 && area.expand2(vec2(0.0, 30.0)).contains(pointer) {
        ui.scroll_with_delta(vec2(0.0, -beyond * 20.0 * ui.input(|input| input.stable_dt.min(0.1))));
        ui.request_repaint();
    }
}

fn spot_at(world: &World, id: RecordId, share_down: f32) -> Spot {
    let is_open = world.marks.expanded.contains(&id);
    let first_shown_child = if is_open { world.hierarchy.children(Some(id)).next() } else { None };
    match share_down {
        ..0.25 => Spot::Before(id),
        0.75.. => first_shown_child.map_or(Spot::After(id), Spot::Before),
        _ => Spot::Inside(Some(id)),
    }
}

/// Shows where a drag would land, and lands it on release. Returns the parent that received it.
pub fn offer(
    ui: &Ui,
    workspace: &mut Workspace,
    world: &World,
    area: Rect,
    hovered: Option<(Line, Rect)>,
    can_reorder: bool,
) -> Option<RecordId> {
    let records = dragged_records(workspace);
    let is_moving = DragAndDrop::has_payload_of_type::<DraggedEntities>(ui.ctx());
    if is_moving {
        widgets::drag_tag(ui, icons::TREE_VIEW, step_label("", &workspace.tab.document, &world.tops).trim());
    }
    if (!is_moving && records.is_empty()) || !ui.rect_contains_pointer(area) {
        return None;
    }
    let pointer = ui.ctx().pointer_latest_pos()?;
    let share_down = |rect: Rect| if can_reorder { (pointer.y - rect.top()) / rect.height() } else { 0.5 };
    let spot = hovered.map_or(Spot::Inside(None), |(line, rect)| spot_at(world, line.id, share_down(rect)));
    let is_refused = is_moving && arrange::would_cycle(&workspace.tab.document, &world.hierarchy, &world.tops, spot);
    match (spot, hovered) {
        _ if is_refused => ui.set_cursor_icon(CursorIcon::NotAllowed),
        (Spot::Before(next_to) | Spot::After(next_to), Some((line, rect))) => {
            let y = if share_down(rect) < 0.5 { rect.top() } else { rect.bottom() };
            let left = rect.left() + (line.depth as f32 + if next_to == line.id { 1.5 } else { 2.5 }) * INDENT;
            ui.painter().hline(left..=rect.right() - 4.0, y, (2.0, theme::palette(ui).accent));
        }
        _ => widgets::drop_highlight(ui, hovered.map_or(area, |(_, rect)| rect), true),
    }
    let is_on_itself = is_moving && hovered.is_some_and(|(line, _)| world.tops.contains(&line.id)) && is_refused;
    if !ui.input(|input| input.pointer.primary_released()) || is_on_itself {
        return None;
    }
    DragAndDrop::clear_payload(ui.ctx());
    if is_moving {
        edit::move_to(workspace, world, &world.tops, spot)
    } else {
        edit::add(workspace, world, spot, &records)
    }
    spot.parent(&world.hierarchy)
}
