//! Which panel has the keys, and so what Delete, F2, copy and the like act on.
//!
//! The keys go to the panel that the user last pressed a button in or dropped something on. Where the pointer rests
//! does not matter. Selecting something in the document from anywhere else moves them to the main panel.

use authoring::Selection;
use egui::KeyboardShortcut;

use super::WindowState;
use super::command::{Command, Subject};
use crate::keyboard::press::Press;

/// The commands that mean the same in every panel. In a menu they stand for whatever their key does.
const EDIT_VERBS: [&str; 7] = ["cut", "copy", "paste", "duplicate", "delete", "rename", "select_all"];

pub(crate) struct Focus {
    /// Every panel with its subject. The first is the main one.
    panels: Vec<(&'static str, Subject)>,
    pub main_title: &'static str,
    subject: Subject,
    /// The revision of the selection at the last look.
    pub seen_selection: u64,
}

impl Focus {
    pub fn new(panels: Vec<(&'static str, Subject)>, main_title: &'static str) -> Self {
        Self { subject: panels[0].1, panels, main_title, seen_selection: 0 }
    }

    pub fn main_panel(&self) -> &'static str {
        self.panels[0].0
    }

    fn subject_of(&self, panel: &'static str) -> Subject {
        let known = self.panels.iter().find(|(id, _)| *id == panel);
        known.map_or(Subject::Panel(panel), |(_, subject)| *subject)
    }
}

impl<W> WindowState<W> {
    /// Makes this the panel that the keys are for.
    pub fn give_keys_to(&mut self, panel: &'static str) {
        let subject = self.focus.subject_of(panel);
        if panel != self.last_clicked_panel || subject != self.focus.subject {
            self.ctx.request_repaint();
        }
        self.last_clicked_panel = panel;
        self.focus.subject = subject;
    }

    /// For a control that is no part of its panel's selection: a press in `rect` takes the keys off that selection.
    pub fn take_keys_on_press(&mut self, ui: &egui::Ui, rect: egui::Rect) {
        if ui.rect_contains_pointer(rect) && ui.input(|input| input.pointer.any_pressed()) {
            self.focus.subject = Subject::Panel(self.last_clicked_panel);
        }
    }

    /// What Delete, F2, copy and the like act on now.
    pub fn key_subject(&self) -> Subject {
        self.focus.subject
    }

    /// Whether the keys are this panel's, even while a field or a dialog borrows them.
    pub fn last_clicked_is(&self, panel: &str) -> bool {
        self.last_clicked_panel == panel
    }

    /// Whether keys such as the arrows are meant for this panel.
    pub fn has_keys(&self, panel: &str) -> bool {
        self.last_clicked_is(panel) && self.dialogs.is_empty() && !self.ctx.text_edit_focused()
    }

    /// Whether the keys would act on what is selected in this panel.
    pub(crate) fn is_lit(&self, panel: &'static str) -> bool {
        self.focus.subject_of(panel) == self.key_subject()
    }

    /// What has just been selected gets the keys, whichever panel or command selected it.
    pub(crate) fn follow_selection(&mut self, selection: &Selection) {
        let revision = selection.revision();
        let is_new = std::mem::replace(&mut self.focus.seen_selection, revision) != revision;
        if !is_new || selection.is_empty() {
            return;
        }
        if self.focus.subject_of(self.last_clicked_panel) == Subject::Selection {
            self.give_keys_to(self.last_clicked_panel);
        } else {
            self.give_keys_to(self.focus.main_panel());
        }
    }

    /// What must have the keys for those of `command` to work. `None` if anything may.
    pub(super) fn subject_for_keys(&self, command: &Command) -> Option<Subject> {
        command.subject.or(command.panel.map(|panel| self.focus.subject_of(panel)))
    }

    /// Whether the keys of `command` work, given who has the keys.
    pub(super) fn hears_keys(&self, command: &Command) -> bool {
        let has_subject = command.subject.is_none_or(|subject| subject == self.key_subject());
        command.panel.is_none_or(|panel| self.last_clicked_is(panel)) && (has_subject || self.is_passed_on(command))
    }

    /// The one command that a press runs. Those of the whole window are left out if the key `is_for_panel`, as an arrow
    /// in a list is.
    pub(crate) fn command_for_key(&self, press: &Press, is_for_panel: bool) -> Option<&Command> {
        press.meanings.iter().find_map(|key| self.command_for_shortcut(key, is_for_panel))
    }

    /// A key that the user chose comes before a default one, and a panel's before the whole window's.
    fn command_for_shortcut(&self, key: &KeyboardShortcut, is_for_panel: bool) -> Option<&Command> {
        let is_own = |command: &Command| command.subject == Some(self.key_subject()) || command.panel.is_some();
        let bound = || self.commands.iter().filter(|command| !command.is_flight() && command.shortcuts.contains(key));
        let heard = bound().filter(|command| self.hears_keys(command) && (is_own(command) || !is_for_panel));
        let best = heard.min_by_key(|it| (it.default_shortcuts.contains(key), it.panel.is_none(), !is_own(it)));
        best.or_else(|| bound().find(|command| command.id == "find_asset"))
    }

    /// Says why a key did nothing, if it was meant for a selection that does not have the keys.
    pub(crate) fn explain_idle_key(&mut self, press: &Press) {
        let is_meant = |command: &&Command| {
            let is_for_selection = command.subject == Some(Subject::Selection) && command.panel.is_none();
            let has_key = press.meanings.iter().any(|key| command.shortcuts.contains(key));
            is_for_selection && has_key && command.is_enabled && command.is_runnable()
        };
        if let Some(command) = self.commands.iter().find(is_meant) {
            self.tell(format!("{} is for the selection. Click the {} tab first", command.label, self.focus.main_title));
        }
    }

    /// Whether a menu or the palette may run a command, given who has the keys.
    pub(crate) fn is_in_reach(&self, command: &Command) -> bool {
        let has_keys = command.subject.is_none_or(|subject| subject == self.key_subject());
        has_keys || command.runs_from_any_panel || self.is_passed_on(command)
    }

    /// A panel with nothing of its own to act on passes Select all on to the document, which then has the keys.
    fn is_passed_on(&self, command: &Command) -> bool {
        command.id == "select_all" && self.commands.iter().all(|other| other.subject != Some(self.key_subject()))
    }

    /// What a menu shows in the place of `command`: itself, the command that has its default key here, or itself disabled.
    pub(crate) fn as_menu_item(&self, command: Command) -> Command {
        if self.is_in_reach(&command) {
            return command;
        }
        let has_its_key = |other: &&Command| {
            other.subject == Some(self.key_subject())
                && other.default_shortcuts.first() == command.default_shortcuts.first()
        };
        if EDIT_VERBS.contains(&command.id)
            && let Some(other) = self.commands.iter().find(has_its_key)
        {
            return other.clone();
        }
        Command { is_enabled: false, ..command }
    }
}
