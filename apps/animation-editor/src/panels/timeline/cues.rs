//! The lanes of events and of markers. A moment is a dot, and an event with a duration is a bar.

use egui::{Align2, CursorIcon, Rangef, Rect, Sense, Ui, pos2, vec2};
use engine_core::animation::components::EventCue;
use shell::{theme, widgets};

use super::items::Item;
use super::sheet::{Lane, Sheet, drag_of};
use crate::panels::axis::Axis;

const ROW: f32 = 24.0;
/// Beyond this many rows, events lie on top of each other.
const MAX_ROWS: usize = 8;
const GRIP_WIDTH: f32 = 8.0;
/// From a dot to its name.
const NAME_GAP: f32 = 9.0;

/// An event or a marker, as it is drawn.
struct Placed {
    item: Item,
    cue: EventCue,
    /// Its dot or its bar, with its name.
    across: Rangef,
    row: usize,
}

/// What of an event is dragged.
#[derive(Clone, Copy, Hash, Debug, PartialEq)]
enum Grip {
    Start,
    End,
}

pub fn show_events(ui: &mut Ui, sheet: &mut Sheet) {
    let cues = sheet.timeline.events.iter().cloned().enumerate().map(|(index, cue)| (Item::Event(index), cue));
    let placed = arranged(ui, &sheet.axis, cues.collect());
    if let Some(time) = show_lane(ui, sheet, "Events", &placed) {
        sheet.add_event(time);
    }
}

pub fn show_markers(ui: &mut Ui, sheet: &mut Sheet) {
    let cues = sheet.timeline.markers.iter().cloned().enumerate().map(|(index, cue)| (Item::Marker(index), cue.into()));
    let placed = arranged(ui, &sheet.axis, cues.collect());
    if let Some(time) = show_lane(ui, sheet, "Markers", &placed) {
        sheet.add_marker(time);
    }
}

/// Puts each cue in the first row where it is clear of the others.
fn arranged(ui: &Ui, axis: &Axis, cues: Vec<(Item, EventCue)>) -> Vec<Placed> {
    let mut placed = Vec::new();
    for (item, mut cue) in cues {
        cue.time = cue.time.max(0.0).min(axis.duration);
        cue.duration = cue.duration.max(0.0).min(axis.duration);
        let name = ui.painter().layout_no_wrap(cue.name.clone(), theme::text_font(), egui::Color32::PLACEHOLDER);
        let start = axis.x(cue.time);
        let name_end = start + NAME_GAP + name.size().x + 6.0;
        let across = if cue.duration > 0.0 {
            Rangef::new(start, name_end.max(axis.x((cue.time + cue.duration).min(axis.duration))))
        } else {
            Rangef::new(start - 10.0, name_end)
        };
        placed.push(Placed { item, cue, across, row: 0 });
    }
    placed.sort_by(|a, b| a.across.min.total_cmp(&b.across.min));
    let mut row_ends = [f32::NEG_INFINITY; MAX_ROWS];
    let mut row_starts = [f32::INFINITY; MAX_ROWS];
    for one in &mut placed {
        let tail_end = tail_of(axis, &one.cue).map_or(f32::NEG_INFINITY, |tail| tail.max);
        let is_clear = |row: &usize| row_ends[*row] <= one.across.min && tail_end <= row_starts[*row];
        one.row = (0..MAX_ROWS).find(is_clear).unwrap_or(MAX_ROWS - 1);
        row_ends[one.row] = one.across.max;
        row_starts[one.row] = row_starts[one.row].min(one.across.min);
    }
    placed
}

/// The part of a bar that runs on over a loop's end.
fn tail_of(axis: &Axis, cue: &EventCue) -> Option<Rangef> {
    let seconds = cue.time + cue.duration - axis.duration;
    (seconds > 1e-4).then_some(Rangef::new(axis.x(0.0), axis.x(seconds)))
}

/// Returns the time of a double click on the bare lane.
fn show_lane(ui: &mut Ui, sheet: &mut Sheet, title: &str, placed: &[Placed]) -> Option<f32> {
    let rows = placed.iter().map(|one| one.row + 1).max().unwrap_or(1);
    let mut lane = sheet.lane(ui, &format!("The lane of {}", title.to_lowercase()), rows as f32 * ROW + 4.0);
    widgets::paint_text(
        ui,
        lane.title.with_max_y(lane.title.top() + ROW + 4.0),
        Align2::LEFT_CENTER,
        title,
        theme::palette(ui).weak,
    );
    for one in placed {
        show_cue(&lane, sheet, one);
    }
    for one in placed {
        let place = pos2(sheet.axis.x(one.cue.time) + NAME_GAP, row_of(&lane, one).center());
        sheet.name_field(&mut lane.ui, one.item, place);
    }
    lane.double_click.map(|(time, _)| time)
}

fn row_of(lane: &Lane, placed: &Placed) -> Rangef {
    let top = lane.band.top() + 2.0 + placed.row as f32 * ROW;
    Rangef::new(top + 1.0, top + ROW - 1.0)
}

fn show_cue(lane: &Lane, sheet: &mut Sheet, placed: &Placed) {
    let Placed { item, cue, .. } = placed;
    let ui = &lane.ui;
    let axis = sheet.axis;
    let rect = Rect::from_x_y_ranges(placed.across, row_of(lane, placed));
    let response = sheet.interact(ui, rect, *item, &format!("The {} {}", item.noun(), cue.name));
    if let Some((drag, pointer)) = drag_of(&response).zip(response.interact_pointer_pos()) {
        sheet.gesture(response.id, &format!("Move {}", item.noun()), |timeline| {
            if let Some(time) = item.time_mut(timeline) {
                // A bar keeps the point where it was grabbed, and a dot goes to the pointer.
                *time =
                    axis.snapped(if cue.duration > 0.0 { *time + axis.seconds(drag.x) } else { axis.time(pointer.x) });
            }
        });
        sheet.show_frame_of(*item);
    }
    let is_chosen = sheet.choice.item == Some(*item);
    paint_cue(ui, sheet, placed, rect, is_chosen, response.hovered());

    let Item::Event(index) = *item else { return };
    if cue.duration > 0.0 {
        let end = tail_of(&axis, cue).map_or(axis.x(cue.time + cue.duration), |tail| tail.max);
        grip(ui, sheet, index, Grip::Start, pos2(rect.left(), rect.center().y));
        grip(ui, sheet, index, Grip::End, pos2(end, rect.center().y));
    } else if is_chosen {
        ui.painter().vline(rect.right(), rect.y_range().shrink(4.0), (3.0, theme::palette(ui).warning));
        grip(ui, sheet, index, Grip::End, rect.right_center());
    }
}

fn paint_cue(ui: &Ui, sheet: &Sheet, placed: &Placed, rect: Rect, is_chosen: bool, is_hovered: bool) {
    let Placed { item, cue, .. } = placed;
    let axis = &sheet.axis;
    let colors = theme::palette(ui);
    let painter = ui.painter();
    let color = if matches!(item, Item::Event(_)) { colors.warning } else { colors.accent };
    let start = pos2(axis.x(cue.time), rect.center().y);
    if cue.duration > 0.0 {
        let is_active = sheet.now.is_some_and(|now| (now - cue.time).rem_euclid(axis.duration) < cue.duration);
        let fill = colors.field.lerp_to_gamma(color, if is_active || is_hovered { 0.45 } else { 0.28 });
        let outline = if is_chosen { (2.0, theme::selection_line(ui, colors.accent)) } else { (1.0, color) };
        let head = Rangef::new(start.x, axis.x((cue.time + cue.duration).min(axis.duration)));
        for across in [Some(head), tail_of(axis, cue)].into_iter().flatten() {
            painter.rect(Rect::from_x_y_ranges(across, rect.y_range()), 3.0, fill, outline, egui::StrokeKind::Inside);
        }
    } else {
        if is_chosen {
            painter.rect_filled(rect, 4.0, theme::selection_fill(ui));
        }
        painter.circle(start, if is_hovered { 7.0 } else { 5.5 }, color, (1.0, colors.field));
    }
    // The name of a bar that begins out of view stays in view.
    let name_left =
        if cue.duration > 0.0 && rect.right() > axis.across.min { start.x.max(axis.across.min) } else { start.x };
    painter.text(pos2(name_left + NAME_GAP, start.y), Align2::LEFT_CENTER, &cue.name, theme::text_font(), colors.text);
}

/// Lets one end of an event be dragged. The other stays.
fn grip(ui: &Ui, sheet: &mut Sheet, index: usize, grip: Grip, place: egui::Pos2) {
    let Some(cue) = sheet.timeline.events.get(index) else { return };
    let rect = Rect::from_center_size(place, vec2(GRIP_WIDTH, ROW));
    let response = ui.interact(rect, ui.id().with(("grip", index, grip)), Sense::DRAG);
    let side = if grip == Grip::Start { "start" } else { "end" };
    widgets::name_widget(&response, egui::WidgetType::Slider, &format!("The {side} of {}", cue.name));
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    let Some((drag, pointer)) = drag_of(&response).zip(response.interact_pointer_pos()) else { return };
    sheet.choice.item = Some(Item::Event(index));
    if drag.x == 0.0 {
        return;
    }
    let axis = sheet.axis;
    let mut shown = 0.0;
    sheet.gesture(response.id, "Resize event", |timeline| {
        let Some(cue) = timeline.events.get_mut(index) else { return };
        let end = cue.time + cue.duration;
        if grip == Grip::Start {
            // It stops short of the end, where the bar would become a dot and lose this grip.
            cue.time = axis.snapped(cue.time + axis.seconds(drag.x)).min(end - 1e-3).max(end - axis.duration).max(0.0);
            cue.duration = tidy(end - cue.time);
            shown = cue.time;
        } else {
            let end = if cue.duration > 0.0 { end + axis.seconds(drag.x) } else { axis.time(pointer.x) };
            cue.duration = tidy(axis.rounded(end) - cue.time).clamp(0.0, axis.duration);
            shown = cue.time + cue.duration;
        }
    });
    sheet.show_frame(shown);
}

/// Without the rounding error of a subtraction, which would show in the file.
fn tidy(seconds: f32) -> f32 {
    ((f64::from(seconds) * 1e6).round() / 1e6) as f32
}
