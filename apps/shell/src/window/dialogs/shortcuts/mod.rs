//! The list of every key and pointer gesture, in which keys are changed.

mod row;

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, ScrollArea, Ui};
use engine_core::text::{counted, listed};

use self::row::{Request, Slot};
use super::{Outcome, default_button, footer};
use crate::keyboard::shortcut::{CLIPBOARD_KEYS, is_clipboard_key};
use crate::theme::{self, bold};
use crate::widgets;
use crate::window::WindowState;
use crate::window::command::Command;

const MAX_PROBLEMS_SHOWN: usize = 3;

#[derive(Default)]
pub struct Shortcuts {
    search: String,
    filter: Filter,
    step: Step,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Changed,
    Conflicts,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Step {
    #[default]
    Browsing,
    /// The next press is the new key. The last one may have been refused, as one of the clipboard's.
    Listening {
        slot: Slot,
        has_refused: bool,
    },
    /// Another action has the key that was pressed.
    Asking {
        slot: Slot,
        key: KeyboardShortcut,
    },
    ResettingAll,
}

fn has_conflict<W>(window: &WindowState<W>, command: &Command) -> bool {
    command.shortcuts.iter().any(|key| !window.rivals(command, key).is_empty())
}

fn section_of(command: &Command) -> &'static str {
    if command.is_flight() { "Flying, with the right button down" } else { command.menu }
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(bold(title).color(theme::palette(ui).accent));
}

impl Shortcuts {
    pub fn show<W>(&mut self, ui: &mut Ui, window: &mut WindowState<W>) -> Outcome {
        let screen = ui.ctx().content_rect();
        ui.set_width((screen.width() - 80.0).min(760.0));
        self.take_press(ui, window);
        ui.label(bold("Keyboard shortcuts").size(15.0));
        ui.add_space(4.0);
        ui.horizontal(|ui| self.search_bar(ui, window));
        for problem in window.key_file.problems.iter().take(MAX_PROBLEMS_SHOWN) {
            ui.colored_label(theme::palette(ui).warning, problem.to_string());
        }
        let height = (screen.height() - 200.0 - ui.min_rect().height()).max(80.0);
        let list = ScrollArea::vertical().id_salt((&self.search, self.filter as u8)).auto_shrink(false);
        list.max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.set_width(ui.available_width() - 14.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            self.list(ui, window);
        });
        ui.separator();
        ui.weak(format!("Click a key to change it, in every editor that has the action. {CLIPBOARD_KEYS}."));
        footer(ui, |ui| self.buttons(ui, window))
    }

    /// While a key is being chosen, no widget sees the keyboard, and Esc ends only that.
    fn take_press<W>(&mut self, ui: &Ui, window: &mut WindowState<W>) {
        if self.step == Step::Browsing {
            return;
        }
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.step = Step::Browsing;
        }
        let Step::Listening { slot, .. } = self.step else { return };
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { .. } | Event::Text(_))));
        let Some(press) = window.keyboard.presses.iter().find(|press| !press.is_repeat) else { return };
        let command = window.command(slot.id);
        let key =
            if command.is_flight() { KeyboardShortcut::new(Modifiers::NONE, press.place) } else { press.meanings[0] };
        self.step = if is_clipboard_key(&press.meanings[0]) {
            Step::Listening { slot, has_refused: true }
        } else if window.rivals(&command, &key).is_empty() {
            window.bind(slot.id, slot.old, key);
            Step::Browsing
        } else {
            Step::Asking { slot, key }
        };
    }

    fn search_bar<W>(&mut self, ui: &mut Ui, window: &WindowState<W>) {
        let id = egui::Id::new("search shortcuts");
        if self.step != Step::Browsing {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        } else if ui.memory(|memory| memory.focused().is_none()) {
            widgets::keep_focus(ui, id, None);
        }
        if widgets::search_box(ui, id, &mut self.search, "Search actions and keys", 280.0).clicked() {
            self.step = Step::Browsing;
        }
        let changed = window.commands.iter().filter(|command| command.has_chosen_keys()).count();
        let conflicts = window.commands.iter().filter(|command| has_conflict(window, command)).count();
        let mut conflicts_text = egui::RichText::new(format!("Conflicts ({conflicts})"));
        if conflicts > 0 {
            conflicts_text = conflicts_text.color(theme::palette(ui).warning);
        }
        let before = self.filter;
        ui.selectable_value(&mut self.filter, Filter::All, "All");
        ui.selectable_value(&mut self.filter, Filter::Changed, format!("Changed ({changed})"));
        ui.selectable_value(&mut self.filter, Filter::Conflicts, conflicts_text);
        if self.filter != before {
            self.step = Step::Browsing;
        }
    }

    /// Whether each word of the search is in `text`.
    fn finds(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.search.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    fn lists<W>(&self, window: &WindowState<W>, command: &Command) -> bool {
        let passes_filter = match self.filter {
            Filter::All => true,
            Filter::Changed => command.has_chosen_keys(),
            Filter::Conflicts => has_conflict(window, command),
        };
        let keys: Vec<_> = command.shortcuts.iter().map(|key| window.key_text(command, key)).collect();
        let search = self.search.trim();
        // A single letter is in most labels, so it is taken for a key.
        let is_found = if search.chars().count() == 1 {
            keys.iter().any(|key| key.rsplit('+').next().is_some_and(|last| last.eq_ignore_ascii_case(search)))
        } else {
            self.finds(&format!("{} {} {}", section_of(command), command.label, keys.join(" ")))
        };
        passes_filter && is_found
    }

    fn list<W>(&mut self, ui: &mut Ui, window: &mut WindowState<W>) {
        let mut sections: Vec<(&str, Vec<Command>)> = Vec::new();
        for command in window.commands.iter().filter(|command| self.lists(window, command)) {
            match sections.iter_mut().find(|(title, _)| *title == section_of(command)) {
                Some((_, commands)) => commands.push(command.clone()),
                None => sections.push((section_of(command), vec![command.clone()])),
            }
        }
        for (title, commands) in &sections {
            heading(ui, title);
            for command in commands {
                ui.push_id(command.id, |ui| self.action(ui, window, command));
            }
        }
        let is_listed = |(how, what): &&(&str, &str)| {
            self.filter == Filter::All && self.search.trim().len() != 1 && self.finds(&format!("pointer {how} {what}"))
        };
        let gestures: Vec<_> = window.program.gestures.iter().filter(is_listed).collect();
        if !gestures.is_empty() {
            heading(ui, "Pointer");
        } else if sections.is_empty() {
            ui.weak("Nothing matches");
        }
        for (how, what) in gestures {
            egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(*what), |ui| ui.weak(*how));
        }
    }

    /// An action's row, and below it what is being asked about it.
    fn action<W>(&mut self, ui: &mut Ui, window: &mut WindowState<W>, command: &Command) {
        let listening = match self.step {
            Step::Listening { slot, .. } => Some(slot),
            _ => None,
        };
        if let Some(request) = row::show(ui, window, command, listening) {
            self.step = Step::Browsing;
            match request {
                Request::Listen(slot) => self.step = Step::Listening { slot, has_refused: false },
                Request::Remove(key) => window.unbind(command.id, key),
                Request::Keep(key) => window.bind(command.id, Some(key), key),
                Request::Reset => window.reset_keys([command.id]),
            }
        }
        match self.step {
            Step::Listening { slot, has_refused: true } if slot.id == command.id => {
                row::note(ui, &format!("{CLIPBOARD_KEYS}. Press another"), |_| ());
            }
            Step::Asking { slot, key } if slot.id == command.id => self.ask_to_take(ui, window, slot, key),
            _ => {}
        }
    }

    fn ask_to_take<W>(&mut self, ui: &mut Ui, window: &mut WindowState<W>, slot: Slot, key: KeyboardShortcut) {
        let command = window.command(slot.id);
        let rivals = listed(window.rivals(&command, &key).iter().map(|rival| format!("“{}”", rival.label)));
        row::note(ui, &format!("{} is the key of {rivals}", window.key_text(&command, &key)), |ui| {
            if ui.button("Cancel").clicked() {
                self.step = Step::Browsing;
            }
            let take = ui.add(default_button(ui, "Take the key"));
            if !window.keyboard.presses.is_empty() {
                take.scroll_to_me(None);
            }
            if take.clicked() {
                window.bind(slot.id, slot.old, key);
                self.step = Step::Browsing;
            }
        });
    }

    fn buttons<W>(&mut self, ui: &mut Ui, window: &mut WindowState<W>) -> Outcome {
        let changed = window.commands.iter().filter(|command| command.has_chosen_keys());
        let changed: Vec<_> = changed.map(|command| command.id).collect();
        if self.step == Step::ResettingAll {
            if ui.button(egui::RichText::new("Reset them").color(theme::palette(ui).error)).clicked() {
                window.reset_keys(changed.iter().copied());
                self.step = Step::Browsing;
            }
            if ui.button("Cancel").clicked() {
                self.step = Step::Browsing;
            }
            ui.label(format!("Give {} the default keys again?", counted(changed.len(), "action")));
            return Outcome::Open;
        }
        let is_closed = ui.add(default_button(ui, "Close")).clicked();
        if ui.add_enabled(!changed.is_empty(), Button::new("Reset all…")).clicked() {
            self.step = Step::ResettingAll;
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| file_label(ui, window));
        if is_closed { Outcome::Closed } else { Outcome::Open }
    }
}

/// A misspelt id looks just like that of another editor's action, so both are named.
fn file_label<W>(ui: &mut Ui, window: &WindowState<W>) {
    let is_unknown = |id: &&String| window.commands.iter().all(|command| command.id != *id);
    let unknown = listed(window.key_file.chosen.keys().filter(is_unknown));
    let mut text = format!("Kept in {}", window.key_file.path.display());
    if !unknown.is_empty() {
        text += &format!(". Not in this editor: {unknown}");
    }
    ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
}
