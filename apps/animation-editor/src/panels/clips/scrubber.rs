//! A clip between a ruler of seconds and one of frames, with handles for where a part of it starts and ends.

use egui::{Align2, CursorIcon, FontId, Rangef, Rect, Response, Sense, Ui, WidgetType, pos2, vec2};
use shell::{theme, widgets};

use crate::panels::axis::{Axis, View};

const RULER_HEIGHT: f32 = 20.0;
const LANE_HEIGHT: f32 = 30.0;
const HANDLE_WIDTH: f32 = 9.0;
/// At each side, for the handles and the rulers' units.
const MARGIN: f32 = 22.0;

/// A time that the pointer has put something at.
pub enum Dragged {
    Start(f32),
    End(f32),
    Playhead(f32),
}

/// `part` and `now` are times in a clip that lasts `duration`.
pub fn show(ui: &mut Ui, view: &mut View, duration: f32, part: Rangef, now: f32) -> Option<Dragged> {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), 2.0 * RULER_HEIGHT + LANE_HEIGHT + 4.0));
    let across = Rangef::new(whole.left() + MARGIN, (whole.right() - MARGIN).max(whole.left() + 2.0 * MARGIN));
    let frames = Axis::new(ui, *view, across, duration);
    let seconds = Axis::new(ui, view.in_seconds(), across, duration);
    let row = |top: f32, height: f32| Rect::from_x_y_ranges(across, top..=top + height);
    let above = row(whole.top(), RULER_HEIGHT);
    let lane = row(above.bottom(), LANE_HEIGHT);
    let below = row(lane.bottom() + 4.0, RULER_HEIGHT);
    let colors = theme::palette(ui);
    for (axis, ruler, unit) in [(&seconds, above, "s"), (&frames, below, "f")] {
        axis.paint_ruler(ui, ruler);
        let place = pos2(whole.left(), ruler.top());
        ui.painter().text(place, Align2::LEFT_TOP, unit, FontId::proportional(10.5), colors.weak);
    }
    let painter = ui.painter_at(lane.expand2(vec2(HANDLE_WIDTH, 0.0)));
    let kept = Rect::from_x_y_ranges(frames.x(part.min)..=frames.x(part.max), lane.y_range());
    painter.rect_filled(lane, 3.0, colors.field);
    painter.rect_filled(kept, 0.0, colors.accent.gamma_multiply(0.35));

    let track = ui.interact(above.union(below), ui.id().with("cut track"), Sense::CLICK | Sense::DRAG);
    widgets::name_widget(&track, WidgetType::Slider, "The time in the take");
    let mut dragged = track.interact_pointer_pos().map(|at| Dragged::Playhead(frames.snapped(frames.time(at.x))));
    // The handles lie outside the part, so that both can be taken however short it is.
    for (name, side, edge) in [("Start handle", -1.0, kept.left()), ("End handle", 1.0, kept.right())] {
        let offset = side * HANDLE_WIDTH / 2.0;
        let rect = Rect::from_center_size(pos2(edge + offset, lane.center().y), vec2(HANDLE_WIDTH, LANE_HEIGHT));
        let handle = handle(ui, rect.intersect(painter.clip_rect()), name);
        painter.rect_filled(rect, 2.0, if handle.hovered() || handle.dragged() { colors.text } else { colors.accent });
        if let Some(at) = handle.interact_pointer_pos() {
            let time = frames.snapped(frames.time(at.x - offset));
            dragged = Some(if side < 0.0 { Dragged::Start(time) } else { Dragged::End(time) });
        }
    }
    painter.vline(frames.x(now), lane.y_range(), (1.5, colors.text));
    view.navigate(ui, whole, &frames);
    dragged
}

fn handle(ui: &Ui, rect: Rect, name: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(name), Sense::DRAG);
    widgets::name_widget(&response, WidgetType::Slider, name);
    response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
}
