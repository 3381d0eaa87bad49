//! Which keys each action has now: its defaults, or those that the user has chosen.

use std::path::PathBuf;

use egui::KeyboardShortcut;

use super::WindowState;
use super::command::{Command, Subject, Trigger};
use crate::keyboard::file::{Change, KeyFile};
use crate::keyboard::shortcut::{self, is_clipboard_key};

/// What the file must say for `command` to have `keys`.
fn change_to(command: &Command, mut keys: Vec<KeyboardShortcut>) -> Change {
    if keys == command.default_shortcuts {
        return (command.id, None);
    }
    keys.retain(|key| !is_clipboard_key(key));
    (command.id, Some(keys))
}

impl<W> WindowState<W> {
    /// The first key of the action with this id, as a menu shows it. Empty if it has none.
    pub fn keys_of(&self, id: &str) -> String {
        let command = self.command(id);
        command.shortcuts.first().map(|key| self.key_text(&command, key)).unwrap_or_default()
    }

    /// `text`, and after it the key of the action with this id, for a tooltip.
    pub fn with_keys(&self, text: &str, id: &str) -> String {
        let keys = self.keys_of(id);
        if keys.is_empty() { text.to_owned() } else { format!("{text}  ({keys})") }
    }

    /// Whether the key of a held action is down, and no text field or dialog has the keyboard.
    pub fn is_held(&self, id: &str) -> bool {
        let command = self.command(id);
        let is_down = command.shortcuts.iter().any(|key| self.keyboard.is_held(key));
        is_down && self.hears_keys(&command) && self.dialogs.is_empty() && !self.ctx.text_edit_focused()
    }

    pub(crate) fn key_text(&self, command: &Command, key: &KeyboardShortcut) -> String {
        let label = match command.trigger {
            Trigger::Flight(_) => self.keyboard.layout.label_at(key.logical_key),
            Trigger::Press | Trigger::Hold => key.logical_key,
        };
        shortcut::shown(&self.ctx, &KeyboardShortcut::new(key.modifiers, label))
    }

    /// Takes in the file of keys, and tells of any problem in it that is new.
    pub(crate) fn read_key_file(&mut self, path: PathBuf) {
        let file = KeyFile::read(path);
        if let Some(problem) = file.problems.first()
            && file.problems != self.key_file.problems
        {
            self.warn(problem);
        }
        for command in &mut self.commands {
            command.shortcuts.clone_from(&command.default_shortcuts);
            if let Some(chosen) = file.chosen.get(command.id) {
                command.shortcuts.retain(is_clipboard_key);
                command.shortcuts.extend(chosen);
            }
        }
        self.key_file = file;
        self.ctx.request_repaint();
    }

    /// Another editor, or the user, may have changed it.
    pub(crate) fn reread_key_file(&mut self) {
        self.read_key_file(self.key_file.path.clone());
    }

    fn change_keys(&mut self, changes: &[Change]) {
        let written = self.key_file.write(changes);
        self.reread_key_file();
        if let Err(problem) = written {
            self.warn(format!("The keys were not changed. {problem}"));
        }
    }

    /// Gives an action `key`, in the place of `old` or as a further one, and takes it from any that it would clash with.
    pub(crate) fn bind(&mut self, id: &str, old: Option<KeyboardShortcut>, key: KeyboardShortcut) {
        self.reread_key_file();
        let command = self.command(id);
        let mut keys = command.shortcuts.clone();
        keys.retain(|own| *own != key || Some(*own) == old);
        match keys.iter().position(|own| Some(*own) == old) {
            Some(place) => keys[place] = key,
            None => keys.push(key),
        }
        let mut changes = vec![change_to(&command, keys)];
        for rival in self.rivals(&command, &key) {
            changes.push(change_to(rival, rival.shortcuts.iter().copied().filter(|own| *own != key).collect()));
        }
        self.change_keys(&changes);
    }

    pub(crate) fn unbind(&mut self, id: &str, key: KeyboardShortcut) {
        self.reread_key_file();
        let command = self.command(id);
        let keys = command.shortcuts.iter().copied().filter(|own| *own != key).collect();
        self.change_keys(&[change_to(&command, keys)]);
    }

    pub(crate) fn reset_keys(&mut self, ids: impl IntoIterator<Item = &'static str>) {
        let changes: Vec<Change> = ids.into_iter().map(|id| (id, None)).collect();
        self.change_keys(&changes);
    }

    /// The other actions that have `key`, and that would hear it at the same time as `command`.
    pub(crate) fn rivals(&self, command: &Command, key: &KeyboardShortcut) -> Vec<&Command> {
        let is_rival = |other: &&Command| {
            other.id != command.id && other.shortcuts.contains(key) && self.would_clash(command, other, key)
        };
        self.commands.iter().filter(is_rival).collect()
    }

    fn would_clash(&self, a: &Command, b: &Command, key: &KeyboardShortcut) -> bool {
        if a.is_flight() || b.is_flight() {
            return a.is_flight() && b.is_flight();
        }
        if a.panel.is_some() && b.panel.is_some() && a.panel != b.panel {
            return false;
        }
        let are_defaults = a.default_shortcuts.contains(key) && b.default_shortcuts.contains(key);
        match (self.subject_for_keys(a), self.subject_for_keys(b)) {
            (Some(own), Some(other)) => own == other,
            // A panel's default keys come before the window's on purpose. The selection's must not hide any.
            (Some(only), None) | (None, Some(only)) => !are_defaults || only == Subject::Selection,
            (None, None) => true,
        }
    }
}
