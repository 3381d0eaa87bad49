//! The small buttons on a row of a list.

use egui::{Align2, Rect, Response, Sense, Ui, vec2};
use shell::theme::{self, ROW_HEIGHT};
use shell::{icons, widgets};

/// Returns whether it was clicked. `x` is its middle.
pub fn row_button(ui: &Ui, row: &Response, x: f32, glyph: &str, name: &str) -> bool {
    let rect = Rect::from_center_size(egui::pos2(x, row.rect.center().y), vec2(19.0, ROW_HEIGHT));
    let response = ui.interact(rect, row.id.with(x.to_bits()), Sense::CLICK);
    widgets::name_widget(&response, egui::WidgetType::Button, name);
    let color = if response.hovered() { theme::palette(ui).text } else { theme::palette(ui).weak };
    let size = if [icons::CARET_DOWN, icons::CARET_RIGHT].contains(&glyph) { 11.0 } else { 14.0 };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, glyph, theme::icon_font(size), color);
    response.clicked()
}

/// The eye and the lock of a row, each shown while it is set or `shows_both`. Returns what they are after any click.
pub fn mark_buttons(
    ui: &Ui,
    row: &Response,
    name: &str,
    [is_hidden, is_locked]: [bool; 2],
    shows_both: bool,
) -> [bool; 2] {
    let button =
        |inset: f32, glyph, verb| row_button(ui, row, row.rect.right() - inset, glyph, &format!("{verb} {name}"));
    let (eye, verb) = if is_hidden { (icons::EYE_SLASH, "Show") } else { (icons::EYE, "Hide") };
    let is_eye_clicked = (shows_both || is_hidden) && button(20.0, eye, verb);
    let (lock, verb) = if is_locked { (icons::LOCK_SIMPLE, "Unlock") } else { (icons::LOCK_SIMPLE_OPEN, "Lock") };
    let is_lock_clicked = (shows_both || is_locked) && button(40.0, lock, verb);
    [is_hidden != is_eye_clicked, is_locked != is_lock_clicked]
}
