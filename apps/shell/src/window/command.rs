//! What the window knows of an action: how it is shown, and which keys run it.

use egui::{Event, Key, KeyboardShortcut, Response, Ui};

use super::WindowState;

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

/// What can be shown of an action without knowing its editor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    pub id: &'static str,
    pub menu: &'static str,
    pub label: &'static str,
    pub icon: &'static str,
    pub shortcuts: Vec<KeyboardShortcut>,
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
    /// Goes by the event's own modifiers, so a chord that is over before the frame starts still counts.
    pub fn is_triggered_by(&self, event: &Event) -> bool {
        let (key, modifiers) = match event {
            Event::Key { key, modifiers, pressed: true, .. } => (*key, *modifiers),
            Event::Cut => (Key::X, keys::CTRL),
            Event::Copy => (Key::C, keys::CTRL),
            Event::Paste(_) => (Key::V, keys::CTRL),
            _ => return false,
        };
        self.shortcuts.iter().any(|shortcut| shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers))
    }

    pub fn keys(&self, ctx: &egui::Context) -> String {
        self.shortcuts.first().map(|shortcut| shortcut_text(ctx, shortcut)).unwrap_or_default()
    }
}

/// Punctuation keys are shown as they are printed, not by name.
pub(crate) fn shortcut_text(ctx: &egui::Context, shortcut: &KeyboardShortcut) -> String {
    let key = shortcut.logical_key;
    ctx.format_shortcut(shortcut).replace(key.name(), key.symbol_or_name()).replace("Escape", "Esc")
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
        let label = command.label;
        let keys = command.keys(ui.ctx());
        let tip = if keys.is_empty() { label.to_owned() } else { format!("{label}  ({keys})") };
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
