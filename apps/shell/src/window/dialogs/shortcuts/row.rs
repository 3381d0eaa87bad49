//! One action in the list of shortcuts: its name, its keys, and any conflict that they are in.

use egui::{Button, KeyboardShortcut, RichText, Sides, Ui, WidgetType, vec2};
use engine_core::text::listed;

use crate::keyboard::shortcut::{CLIPBOARD_KEYS, is_clipboard_key};
use crate::theme::{self, ROW_HEIGHT, icon};
use crate::window::WindowState;
use crate::window::command::{Command, Subject, Trigger};
use crate::{icons, widgets};

/// Where a new key goes: to an action, in the place of one of its keys or as a further one.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub id: &'static str,
    pub old: Option<KeyboardShortcut>,
}

pub enum Request {
    Listen(Slot),
    Remove(KeyboardShortcut),
    /// Take the key from the other actions that have it.
    Keep(KeyboardShortcut),
    Reset,
}

pub fn show<W>(ui: &mut Ui, window: &WindowState<W>, command: &Command, listening: Option<Slot>) -> Option<Request> {
    let row = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW_HEIGHT));
    if ui.rect_contains_pointer(row) {
        ui.painter().rect_filled(row, 4.0, theme::palette(ui).hovered.gamma_multiply(0.4));
    }
    let sides = Sides::new().height(ROW_HEIGHT).shrink_left().truncate();
    let ((), mut request) = sides.show(ui, |ui| name(ui, command), |ui| keys(ui, window, command, listening));
    for key in &command.shortcuts {
        let rivals = listed(window.rivals(command, key).iter().map(|rival| format!("“{}”", rival.label)));
        if rivals.is_empty() {
            continue;
        }
        note(ui, &format!("{} is also the key of {rivals}", window.key_text(command, key)), |ui| {
            let keep = ui.button("Keep it here alone");
            widgets::name_widget(&keep, WidgetType::Button, &format!("Keep it for {} alone", command.label));
            if keep.clicked() {
                request = Some(Request::Keep(*key));
            }
        });
    }
    request
}

/// A warning below a row, with buttons at its right.
pub fn note(ui: &mut Ui, text: &str, buttons: impl FnOnce(&mut Ui)) {
    let warning = |ui: &mut Ui| {
        let color = theme::palette(ui).warning;
        ui.add_space(24.0);
        ui.label(icon(icons::WARNING).color(color));
        ui.colored_label(color, text);
    };
    Sides::new().height(ROW_HEIGHT).shrink_left().truncate().show(ui, warning, buttons);
}

fn name(ui: &mut Ui, command: &Command) {
    ui.add_sized([20.0, ROW_HEIGHT], egui::Label::new(icon(command.icon).weak()));
    ui.label(command.label).on_hover_text(format!("In the file of keys: {}", command.id));
    if command.trigger == Trigger::Hold {
        ui.weak("while held");
    }
    let panel = match command.subject {
        Some(Subject::Panel(panel)) => Some(panel),
        _ => command.panel,
    };
    if let Some(panel) = panel {
        ui.weak(format!("in the {} panel", panel.trim_start_matches("panel.").replace('_', " ")));
    } else if command.subject == Some(Subject::Selection) {
        ui.weak("on the selection");
    }
}

/// From the right.
fn keys<W>(ui: &mut Ui, window: &WindowState<W>, command: &Command, listening: Option<Slot>) -> Option<Request> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let label = command.label;
    let mut request = None;
    if !command.has_chosen_keys() {
        ui.allocate_space(vec2(ROW_HEIGHT + 1.0, ROW_HEIGHT));
    } else if widgets::tool(ui, icons::ARROW_COUNTER_CLOCKWISE, &format!("Reset the keys of {label}"), false).clicked()
    {
        request = Some(Request::Reset);
    }
    let further = Slot { id: command.id, old: None };
    if widgets::tool(ui, icons::PLUS, &format!("Add a key to {label}"), false).clicked() {
        request = Some(Request::Listen(further));
    }
    if listening == Some(further) {
        prompt(ui);
    }
    for key in command.shortcuts.iter().rev() {
        let slot = Slot { id: command.id, old: Some(*key) };
        if listening == Some(slot) {
            prompt(ui);
        } else {
            request = key_button(ui, command, *key, &window.key_text(command, key)).or(request);
        }
    }
    request
}

fn prompt(ui: &mut Ui) {
    ui.add(Button::new("Press a key, or Esc").fill(theme::palette(ui).selected));
}

fn key_button(ui: &mut Ui, command: &Command, key: KeyboardShortcut, text: &str) -> Option<Request> {
    let label = command.label;
    let mut caption = RichText::new(text);
    if !command.default_shortcuts.contains(&key) {
        caption = caption.color(theme::palette(ui).accent);
    }
    let button = Button::new(caption).min_size(vec2(28.0, 0.0));
    if is_clipboard_key(&key) {
        ui.add_sized([ROW_HEIGHT + 1.0, ROW_HEIGHT], egui::Label::new(icon(icons::LOCK_SIMPLE).weak()));
        ui.add_enabled(false, button).on_disabled_hover_text(CLIPBOARD_KEYS);
        return None;
    }
    let remove = widgets::tool(ui, icons::X, &format!("Remove {text} from {label}"), false);
    let button = ui.add(button);
    widgets::name_widget(&button, WidgetType::Button, &format!("Change {text} of {label}"));
    if remove.clicked() {
        return Some(Request::Remove(key));
    }
    button.clicked().then_some(Request::Listen(Slot { id: command.id, old: Some(key) }))
}
