//! The past as a band of states for each layer, over a lane of triggers and events. Dragging over it rewinds.

use egui::{Align2, Color32, Rect, Response, Sense, Ui, pos2, vec2};
use engine_core::animation::TriggerFate;
use engine_core::document::Document;
use shell::{icons, theme, widgets};

use super::reasons;
use crate::canvas::ACTIVE;
use crate::player::{Player, Tick};

const BAND: f32 = 20.0;
const EVENT_LANE: f32 = 8.0;
/// The strip has room for this many ticks before it starts to squeeze them.
const MIN_TICKS: usize = 600;
/// The room that a trigger's mark takes. A tick can be narrower than a point.
const MARK_WIDTH: f32 = 13.0;
/// How far a mark may be pushed from its tick by those before it.
const MAX_PUSH: f32 = 3.0 * MARK_WIDTH;

struct Strip {
    rect: Rect,
    /// Where the marks of triggers go.
    lane: Rect,
    tick_width: f32,
}

/// The icon and the colour of what became of a trigger.
pub fn trigger_look(ui: &Ui, fate: TriggerFate) -> (&'static str, Color32) {
    match fate {
        TriggerFate::Taken(_) => (icons::LIGHTNING, ACTIVE),
        TriggerFate::Waiting => (icons::HOURGLASS_SIMPLE, theme::palette(ui).warning),
        TriggerFate::Dropped => (icons::LIGHTNING_SLASH, theme::palette(ui).error),
    }
}

pub fn show(ui: &mut Ui, document: &Document, player: &mut Player) {
    let layers = player.past.back().map_or(1, |tick| tick.states.len().max(1));
    let size = vec2(ui.available_width(), BAND * (layers + 1) as f32 + EVENT_LANE);
    let (outer, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    widgets::name_widget(&response, egui::WidgetType::Slider, "The past");
    let rect = outer.shrink2(vec2(8.0, 0.0));
    let strip = Strip {
        rect,
        lane: rect.with_min_y(rect.bottom() - BAND),
        tick_width: rect.width() / player.past.len().max(MIN_TICKS) as f32,
    };
    strip.interact(response, document, player);
    let colors = theme::palette(ui);
    ui.painter().rect_filled(rect, 3.0, colors.field);
    let marks = strip.marks(player);
    let past = &*player.past.make_contiguous();
    for layer in 0..layers {
        strip.paint_states(ui, past, layer);
    }
    for (index, _) in past.iter().enumerate().filter(|(_, tick)| !tick.events.is_empty()) {
        ui.painter().circle_filled(pos2(strip.x(index), strip.lane.top() - EVENT_LANE / 2.0), 2.0, colors.warning);
    }
    strip.paint_triggers(ui, past, &marks);
    if let Some(tick) = player.cursor() {
        ui.painter().vline(strip.x(tick + 1), rect.y_range(), (2.0, colors.text));
    }
}

impl Strip {
    /// Where a tick begins.
    fn x(&self, tick: usize) -> f32 {
        self.rect.left() + tick as f32 * self.tick_width
    }

    /// Each tick that has triggers, and where its mark goes. Marks that would overlap stand side by side.
    fn marks(&self, player: &Player) -> Vec<(usize, f32)> {
        let mut marks = Vec::new();
        let mut free = f32::MIN;
        for (index, _) in player.past.iter().enumerate().filter(|(_, tick)| !tick.triggers.is_empty()) {
            let x = free.clamp(self.x(index), self.x(index) + MAX_PUSH);
            marks.push((index, x));
            free = x + MARK_WIDTH;
        }
        marks
    }

    /// The tick whose mark is at `position`.
    fn marked_tick_at(&self, player: &Player, position: egui::Pos2) -> Option<usize> {
        if position.y < self.lane.top() {
            return None;
        }
        let found = self.marks(player).into_iter().find(|(_, x)| (x - position.x).abs() <= MARK_WIDTH / 2.0);
        found.map(|(tick, _)| tick)
    }

    fn interact(&self, response: Response, document: &Document, player: &mut Player) {
        if let Some(pointer) = response.interact_pointer_pos()
            && let Some(last) = player.past.len().checked_sub(1)
        {
            let pointed = (((pointer.x - self.rect.left()) / self.tick_width) as usize).min(last);
            player.is_playing = false;
            player.rewind_to(self.marked_tick_at(player, pointer).unwrap_or(pointed));
        } else if let Some(tick) = response.hover_pos().and_then(|pointer| self.marked_tick_at(player, pointer)) {
            let marks = player.past[tick].triggers.iter();
            let lines: Vec<_> = marks.map(|mark| reasons::of_trigger(document, player, tick, mark)).collect();
            response.on_hover_text_at_pointer(lines.join("\n"));
        }
    }

    fn paint_states(&self, ui: &Ui, past: &[Tick], layer: usize) {
        let colors = theme::palette(ui);
        let top = self.rect.top() + layer as f32 * BAND;
        let mut start = 0;
        for run in past.chunk_by(|a, b| a.states.get(layer) == b.states.get(layer)) {
            let band = Rect::from_x_y_ranges(self.x(start)..=self.x(start + run.len()), top + 1.0..=top + BAND);
            let name = run[0].states.get(layer).map_or("", String::as_str);
            let hue = (engine_core::text::content_hash(name.as_bytes()) % 360) as f32 / 360.0;
            let tint = Color32::from(egui::ecolor::Hsva::new(hue, 0.7, 0.6, 1.0));
            ui.painter().rect_filled(band, 2.0, colors.panel.lerp_to_gamma(tint, 0.5));
            if band.width() > 24.0 {
                widgets::paint_text(ui, band.shrink2(vec2(4.0, 0.0)), Align2::LEFT_CENTER, name, colors.text);
            }
            start += run.len();
        }
    }

    /// From right to left, so that each knows how much room its name has.
    fn paint_triggers(&self, ui: &Ui, past: &[Tick], marks: &[(usize, f32)]) {
        let mut room_ends = self.lane.right();
        for &(index, x) in marks.iter().rev() {
            let tick = &past[index];
            // Of several in one tick, one that was blocked matters most.
            let Some(mark) = tick.triggers.iter().max_by_key(|mark| mark.fate == TriggerFate::Dropped) else {
                continue;
            };
            let (glyph, color) = trigger_look(ui, mark.fate);
            let place = pos2(x, self.lane.center().y);
            ui.painter().text(place, Align2::CENTER_CENTER, glyph, theme::icon_font(14.0), color);
            let room = self.lane.with_min_x(place.x + 9.0).with_max_x(room_ends);
            if room.width() > 24.0 {
                widgets::paint_text(ui, room, Align2::LEFT_CENTER, &mark.name, color);
            }
            room_ends = place.x - 9.0;
        }
    }
}
