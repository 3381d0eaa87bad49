//! What the window knows of an action: how it is shown, and which keys run it.

use egui::{KeyboardShortcut, Response, Ui};
use glam::Vec3;

use super::WindowState;
use crate::keyboard::shortcut;

pub mod keys {
    use egui::Modifiers;

    pub const PLAIN: Modifiers = Modifiers::NONE;
    pub const SHIFT: Modifiers = Modifiers::SHIFT;
    pub const ALT: Modifiers = Modifiers::ALT;
    /// Cmd on macOS.
    pub const CTRL: Modifiers = Modifiers::COMMAND;
    pub const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
}

/// What the keys act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The selected records of the document.
    Selection,
    /// The files that are selected in the asset panel.
    Files,
    /// What is chosen in the panel with this id, if anything can be.
    Panel(&'static str),
}

/// What an action's keys do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Trigger {
    /// A press runs it.
    #[default]
    Press,
    /// It is in effect while a key is down.
    Hold,
    /// The camera flies this way while the right button and a key are down. The keys name places, not letters.
    Flight(Vec3),
}

/// What can be shown of an action without knowing its editor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    pub id: &'static str,
    pub menu: &'static str,
    pub label: &'static str,
    pub icon: &'static str,
    /// The keys that it has now.
    pub shortcuts: Vec<KeyboardShortcut>,
    pub default_shortcuts: Vec<KeyboardShortcut>,
    pub trigger: Trigger,
    /// Its keys work only while this panel has them.
    pub panel: Option<&'static str>,
    pub starts_group: bool,
    pub works_while_typing: bool,
    pub needs_open: bool,
    /// What it acts on. Its keys work only while that has them, and then come first. `None` for the whole window.
    pub subject: Option<Subject>,
    /// A menu or the palette may run it whoever has the keys.
    pub runs_from_any_panel: bool,
    pub is_enabled: bool,
    pub is_checked: Option<bool>,
}

impl Command {
    pub fn keys(&self, ctx: &egui::Context) -> String {
        self.shortcuts.first().map(|key| shortcut::shown(ctx, key)).unwrap_or_default()
    }

    pub fn has_chosen_keys(&self) -> bool {
        self.shortcuts != self.default_shortcuts
    }

    /// Whether a menu and the palette list it.
    pub fn is_runnable(&self) -> bool {
        self.trigger == Trigger::Press
    }

    pub fn is_flight(&self) -> bool {
        matches!(self.trigger, Trigger::Flight(_))
    }
}

impl<W> WindowState<W> {
    /// Runs the action with this id once the panels are drawn.
    pub fn run(&mut self, id: &'static str) {
        debug_assert!(self.commands.iter().any(|command| command.id == id), "no action has the id {id:?}");
        self.queued.push(id);
        self.ctx.request_repaint();
    }

    pub(crate) fn command(&self, id: &str) -> Command {
        let found = self.commands.iter().find(|command| command.id == id);
        debug_assert!(found.is_some(), "no action has the id {id:?}");
        found.cloned().unwrap_or_default()
    }

    /// A toolbar's button: the icon alone, with the label and keys as its tooltip.
    pub fn tool_button(&mut self, ui: &mut Ui, id: &'static str) {
        let command = self.command(id);
        let tip = self.with_keys(command.label, id);
        let button = crate::widgets::icon_button(command.icon, command.is_checked == Some(true));
        let response = ui.add_enabled(command.is_enabled, button).on_hover_text(&tip).on_disabled_hover_text(&tip);
        self.finish_button(&response, &command);
    }

    pub(crate) fn finish_button(&mut self, response: &Response, command: &Command) {
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, command.is_enabled, command.label));
        if response.clicked() {
            self.run(command.id);
        }
    }
}
