//! A number to drag or type. Unlike egui's own, it never changes a value by showing it, and it can show "mixed".

use egui::{Align2, Color32, CursorIcon, Id, Rect, Sense, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use engine_core::reflect::Hints;

use super::arithmetic::{self, Unit};
use super::{keep_focus, paint_text, time};
use crate::theme::{self, ROW_HEIGHT};

pub struct Number<'a> {
    pub name: &'a str,
    pub value: f64,
    pub hints: &'a Hints,
    pub is_whole: bool,
    /// The selected things differ in it.
    pub is_mixed: bool,
    /// A stripe at the left, for an axis.
    pub tint: Option<Color32>,
}

/// The whole of a drag, or of the typing so far. It applies to each selected value as that was when the edit began.
#[derive(Clone, Copy, Debug)]
pub struct NumberEdit {
    pub owner: Id,
    /// The value shown when it began.
    pub before: f64,
    change: Change,
    limits: (f64, f64),
}

#[derive(Clone, Copy, Debug)]
enum Change {
    /// The text is not a number yet.
    Nothing,
    Set(f64),
    Add(f64),
    Multiply(f64),
}

impl NumberEdit {
    pub fn apply(&self, old: f64) -> f64 {
        let new = match self.change {
            Change::Nothing | Change::Add(0.0) => return old,
            Change::Set(new) => new,
            Change::Multiply(factor) => old * factor,
            Change::Add(amount) => shortest_decimal(old) + amount,
        };
        let (min, max) = self.limits;
        // Adding zero turns -0 into 0.
        new.max(min).min(max) + 0.0
    }
}

/// The decimal that an `f32` was typed as, so that 0.1 and 0.2 make 0.3. A whole number or a double is kept.
fn shortest_decimal(value: f64) -> f64 {
    if value.fract() == 0.0 || !fits_f32(value) {
        return value;
    }
    (value as f32).to_string().parse().unwrap_or(value)
}

fn fits_f32(value: f64) -> bool {
    f64::from(value as f32) == value
}

/// At most three decimals, unless that would hide the number altogether.
pub fn number_text(value: f64) -> String {
    let rounded = (value * 1000.0).round() / 1000.0 + 0.0;
    if (rounded == 0.0 && value != 0.0) || value.abs() >= 1e12 { format!("{value:.1e}") } else { rounded.to_string() }
}

/// A drag or typing that is under way. Only typing has a `text`.
#[derive(Clone, Default)]
struct Session {
    before: f64,
    dragged: f64,
    text: Option<String>,
}

impl Number<'_> {
    /// If its unit is the second, it can also be typed in milliseconds or frames.
    pub fn show(&self, ui: &mut Ui, width: f32) -> Option<NumberEdit> {
        let seconds = if self.hints.unit == "s" { Some(1.0) } else { None };
        self.show_timed(ui, width, seconds)
    }

    /// As [`Self::show`]. With `seconds`, the number is a time whose 1 stands for that long.
    pub fn show_timed(&self, ui: &mut Ui, width: f32, seconds: Option<f64>) -> Option<NumberEdit> {
        let (id, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        let mut session = ui.data_mut(|data| data.remove_temp::<Session>(id));
        let is_typing = ui.memory_mut(|memory| {
            memory.interested_in_focus(id, ui.layer_id());
            memory.has_focus(id)
        });
        let change = if is_typing {
            let units = seconds.map(|seconds| time::units(ui.ctx(), seconds)).unwrap_or_default();
            self.typed(ui, id, rect, &mut session, &units)
        } else {
            self.dragged(ui, id, rect, &mut session, seconds)
        };
        let before = session.as_ref().map_or(self.value, |session| session.before);
        if let Some(session) = session {
            ui.data_mut(|data| data.insert_temp(id, session));
        }
        let most = f64::from(f32::MAX);
        let limits = (self.hints.min.unwrap_or(-most), self.hints.max.unwrap_or(most));
        change.map(|change| NumberEdit { owner: id, before, change, limits })
    }

    fn typed(&self, ui: &mut Ui, id: Id, rect: Rect, session: &mut Option<Session>, units: &[Unit]) -> Option<Change> {
        let kept = session.take().filter(|session| session.text.is_some());
        let session = session.insert(kept.unwrap_or(Session { before: self.value, ..Session::default() }));
        let text = session.text.get_or_insert_with(|| {
            let text = self.text_to_edit();
            keep_focus(ui, id, Some(&text));
            text
        });
        let edit = TextEdit::singleline(text).id(id).margin(vec2(5.0, 3.0)).vertical_align(egui::Align::Center);
        let response = ui.place(rect, edit);
        let change = self.parse(text, units);
        if change.is_none() && !text.trim().is_empty() {
            ui.painter().rect_stroke(rect, 4.0, (1.5, theme::palette(ui).error), egui::StrokeKind::Inside);
        }
        let change = change.unwrap_or(Change::Nothing);
        response.changed().then_some(change)
    }

    fn text_to_edit(&self) -> String {
        if self.is_mixed {
            String::new()
        } else if self.is_whole || !fits_f32(self.value) {
            self.value.to_string()
        } else {
            (self.value as f32).to_string()
        }
    }

    /// Reads a sum, which sets the value, or a sum after `+=`, `-=`, `*=` or `/=`.
    fn parse(&self, text: &str, units: &[Unit]) -> Option<Change> {
        let own_unit = if units.is_empty() { self.hints.unit.as_str() } else { "" };
        let typed = text.trim().trim_end_matches(own_unit).replace(',', ".");
        let (sign, sum) = typed.split_once('=').unwrap_or(("", &typed));
        let number = arithmetic::evaluate_in(sum, units)?;
        match sign.trim() {
            "" => Some(Change::Set(if self.is_whole { number.round() } else { number })),
            "+" => Some(Change::Add(number)),
            "-" => Some(Change::Add(-number)),
            "*" => Some(Change::Multiply(number)),
            "/" if number != 0.0 => Some(Change::Multiply(number.recip())),
            _ => None,
        }
    }

    fn dragged(
        &self,
        ui: &mut Ui,
        id: Id,
        rect: Rect,
        session: &mut Option<Session>,
        seconds: Option<f64>,
    ) -> Option<Change> {
        let mut response =
            ui.interact(rect, id, Sense::click_and_drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if let Some(seconds) = seconds {
            response = response.on_hover_text(time::tooltip(ui.ctx(), (self.value * seconds) as f32));
        }
        let text = if self.is_mixed { "—".to_owned() } else { self.with_unit() };
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.clone()),
            ..WidgetInfo::labeled(WidgetType::DragValue, ui.is_enabled(), self.name)
        });
        self.paint(ui, rect, &text, response.hovered() || response.dragged());
        if response.clicked() {
            response.request_focus();
            ui.request_repaint();
        }
        let kept = session.take().filter(|session| session.text.is_none());
        if !response.dragged_by(egui::PointerButton::Primary) {
            return None;
        }
        let session = session.insert(kept.unwrap_or(Session { before: self.value, ..Session::default() }));
        let step = self.drag_step(ui, rect.width());
        let moved = response.drag_delta().x;
        session.dragged += f64::from(moved) * step;
        if moved == 0.0 {
            return None;
        }
        // Rounding to the step's power of ten keeps the number short.
        let grain = if self.is_whole { 1.0 } else { 10_f64.powf(step.abs().max(1e-9).log10().floor()) };
        Some(Change::Add((session.dragged / grain).round() * grain))
    }

    /// How much one point of dragging adds. Shift makes it finer.
    fn drag_step(&self, ui: &Ui, width: f32) -> f64 {
        let by_range = self.hints.min.zip(self.hints.max).map(|(min, max)| (max - min) / f64::from(width));
        let step = self.hints.step.or(by_range).unwrap_or(if self.is_whole { 0.2 } else { 0.02 });
        if ui.input(|input| input.modifiers.shift) { step * 0.1 } else { step }
    }

    fn with_unit(&self) -> String {
        let gap = if self.hints.unit.starts_with(char::is_alphabetic) { " " } else { "" };
        format!("{}{gap}{}", number_text(self.value), self.hints.unit)
    }

    fn paint(&self, ui: &Ui, rect: Rect, text: &str, is_hot: bool) {
        let colors = theme::palette(ui);
        let outline = if is_hot { colors.hovered } else { colors.field };
        ui.painter().rect(rect, 4.0, colors.field, (1.0, outline), egui::StrokeKind::Inside);
        let strip =
            |width: f32, color| ui.painter_at(rect.with_max_x(rect.left() + width)).rect_filled(rect, 4.0, color);
        if let Some((min, max)) = self.hints.min.zip(self.hints.max)
            && !self.is_mixed
        {
            let share = ((self.value - min) / (max - min)).clamp(0.0, 1.0) as f32;
            strip(rect.width() * share, colors.selected);
        }
        if let Some(tint) = self.tint {
            strip(3.0, tint);
        }
        paint_text(ui, rect.with_min_x(rect.left() + 7.0), Align2::LEFT_CENTER, text, colors.text);
    }
}
