//! A list to search and pick from.

use authoring::search::Query;
use egui::{Key, Modifiers, Popup, PopupCloseBehavior, Response, ScrollArea, Ui};

use super::{Row, keep_focus, search_box};
use crate::theme::ROW_HEIGHT;

const MAX_ROWS: usize = 14;

pub struct Choice<T> {
    pub value: T,
    pub icon: &'static str,
    pub label: String,
    pub detail: String,
}

#[derive(Clone, Default)]
struct State {
    text: String,
    cursor: usize,
    last_pass: u64,
}

/// A search box over a list, worked by the arrows and Enter or by the pointer. `find` lists what matches, best first.
pub fn search_list<T>(ui: &mut Ui, hint: &str, find: impl FnOnce(&Query) -> Vec<Choice<T>>) -> Option<T> {
    let id = ui.id().with("search list");
    let pass = ui.ctx().cumulative_pass_nr();
    // A list that was not shown in the last pass has been opened anew, and starts empty.
    let kept = ui.data(|data| data.get_temp::<State>(id)).filter(|state| state.last_pass + 1 >= pass);
    let mut state = kept.clone().unwrap_or_default();
    let pressed = |key| ui.is_enabled() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let signed = |back, on| isize::from(pressed(on)) - isize::from(pressed(back));
    let mut step = signed(Key::ArrowUp, Key::ArrowDown) + signed(Key::PageUp, Key::PageDown) * MAX_ROWS as isize;
    // Once there is text, Home and End move in that.
    if state.text.is_empty() {
        step = step.saturating_add(signed(Key::Home, Key::End) * isize::MAX);
    }
    let is_entered = pressed(Key::Enter);
    keep_focus(ui, id, None);
    let is_retyped = search_box(ui, id, &mut state.text, hint, ui.available_width()).changed() || kept.is_none();
    let mut choices = find(&Query::new(&state.text));
    let last = choices.len().saturating_sub(1);
    state.cursor = if is_retyped { 0 } else { state.cursor.saturating_add_signed(step).min(last) };
    let mut chosen = if is_entered && state.cursor < choices.len() { Some(state.cursor) } else { None };

    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(2.0);
    let height = choices.len().clamp(1, MAX_ROWS) as f32 * ROW_HEIGHT;
    let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
    if step != 0 || is_retyped {
        area = area.vertical_scroll_offset(state.cursor.saturating_sub(MAX_ROWS - 2) as f32 * ROW_HEIGHT);
    }
    area.show_rows(ui, ROW_HEIGHT, choices.len(), |ui, rows| {
        if choices.is_empty() {
            Row { is_faint: true, ..Row::new("", "Nothing matches") }.show(ui);
        }
        for (index, Choice { icon, label, detail, .. }) in rows.clone().zip(&choices[rows]) {
            let row = Row { detail, is_selected: index == state.cursor, ..Row::new(icon, label) };
            if row.show(ui).clicked() {
                chosen = Some(index);
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, State { last_pass: pass, ..state }));
    chosen.map(|index| choices.swap_remove(index).value)
}

/// A [`search_list`] that drops down from `button` when that is clicked.
pub fn picker<T>(button: &Response, hint: &str, find: impl FnOnce(&Query) -> Vec<Choice<T>>) -> Option<T> {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        ui.set_width(button.rect.width().max(320.0));
        let chosen = search_list(ui, hint, find);
        if chosen.is_some() {
            ui.memory_mut(egui::Memory::stop_text_input);
            ui.close();
        }
        chosen
    });
    shown?.inner
}
