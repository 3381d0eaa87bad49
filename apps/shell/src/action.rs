//! One table of actions feeds the menus, the shortcuts, the palette and the list of keys.

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Response, Ui};

use crate::theme::icon;
use crate::{Subject, Workspace};

pub mod keys {
    use egui::Modifiers;

    pub const PLAIN: Modifiers = Modifiers::NONE;
    pub const SHIFT: Modifiers = Modifiers::SHIFT;
    pub const ALT: Modifiers = Modifiers::ALT;
    /// Cmd on macOS.
    pub const CTRL: Modifiers = Modifiers::COMMAND;
    pub const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);
}

type Test<E> = Box<dyn Fn(&E, &Workspace) -> bool>;
type Run<E> = Box<dyn Fn(&mut E, &mut Workspace)>;

pub struct Action<E> {
    pub(crate) command: Command,
    pub(crate) run: Run<E>,
    is_enabled: Option<Test<E>>,
    is_checked: Option<Test<E>>,
}

/// What can be shown of an action without knowing its editor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    pub menu: &'static str,
    /// Unique, so it also names the action.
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

impl<E> Action<E> {
    pub fn new(
        menu: &'static str,
        label: &'static str,
        icon: &'static str,
        run: impl Fn(&mut E, &mut Workspace) + 'static,
    ) -> Self {
        let command = Command { menu, label, icon, needs_open: true, ..Command::default() };
        Self { command, run: Box::new(run), is_enabled: None, is_checked: None }
    }

    pub fn label(&self) -> &'static str {
        self.command.label
    }

    #[must_use]
    pub fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.command.shortcuts.push(KeyboardShortcut::new(modifiers, key));
        self
    }

    #[must_use]
    pub fn when(self, is_enabled: impl Fn(&E, &Workspace) -> bool + 'static) -> Self {
        Self { is_enabled: Some(Box::new(is_enabled)), ..self }
    }

    /// Makes it work only while `subject` has the keys.
    #[must_use]
    pub fn acting_on(mut self, subject: Subject) -> Self {
        self.command.subject = Some(subject);
        self.command.runs_from_any_panel = false;
        self
    }

    /// Makes it work only while the document's selection has the keys, and is not empty.
    #[must_use]
    pub fn on_selection(self) -> Self {
        self.acting_on(Subject::Selection).when(|_, workspace| !workspace.selection.is_empty())
    }

    #[must_use]
    pub fn checked(self, is_checked: impl Fn(&E, &Workspace) -> bool + 'static) -> Self {
        Self { is_checked: Some(Box::new(is_checked)), ..self }
    }

    /// Puts a line above it in its menu.
    #[must_use]
    pub fn group(mut self) -> Self {
        self.command.starts_group = true;
        self
    }

    /// Makes it work on the start page too.
    pub(crate) fn always(mut self) -> Self {
        self.command.needs_open = false;
        self
    }

    /// Its keys are the asset panel's, but it needs no selected files.
    pub(crate) fn for_files(mut self) -> Self {
        self.command.subject = Some(Subject::Files);
        self.command.runs_from_any_panel = true;
        self
    }

    /// Makes its keys work in a text field too. What was typed there is taken in first.
    #[must_use]
    pub fn while_typing(mut self) -> Self {
        self.command.works_while_typing = true;
        self
    }

    pub(crate) fn state(&self, editor: &E, workspace: &Workspace) -> (bool, Option<bool>) {
        let applies = workspace.is_open || !self.command.needs_open;
        let is_enabled = applies && self.is_enabled.as_ref().is_none_or(|test| test(editor, workspace));
        (is_enabled, self.is_checked.as_ref().map(|test| test(editor, workspace)))
    }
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

impl Workspace {
    /// Runs the action with this label once the panels are drawn.
    pub fn run(&mut self, label: &'static str) {
        self.queued.push(label);
        self.ctx.request_repaint();
    }

    fn command(&self, label: &str) -> Command {
        let found = self.commands.iter().find(|command| command.label == label);
        debug_assert!(found.is_some(), "no action is labelled {label:?}");
        found.cloned().unwrap_or_default()
    }

    pub fn menu_item(&mut self, ui: &mut Ui, label: &'static str) {
        let command = self.as_menu_item(self.command(label));
        let label = command.label;
        let step = match label {
            "Undo" => self.step_label(-1),
            "Redo" => self.step_label(1),
            _ => None,
        };
        let text = step.map_or_else(|| label.to_owned(), |step| format!("{label}: {step}"));
        let glyph = if command.is_checked == Some(true) { crate::icons::CHECK } else { command.icon };
        let button = Button::new((icon(glyph), text)).gap(8.0).shortcut_text(command.keys(ui.ctx()));
        let response = ui.add_enabled(command.is_enabled, button);
        self.finish_button(&response, &command);
    }

    /// Every action of one menu. A panel's own Delete or Rename shows in the place of the general one.
    pub fn menu(&mut self, ui: &mut Ui, menu: &str) {
        let is_listed =
            |command: &&Command| command.menu == menu && !matches!(command.subject, Some(Subject::Panel(_)));
        let items = self.commands.iter().filter(is_listed);
        let items: Vec<_> = items.map(|command| (command.label, command.starts_group)).collect();
        ui.set_min_width(200.0);
        for (index, (label, starts_group)) in items.into_iter().enumerate() {
            if starts_group && index > 0 {
                ui.separator();
            }
            self.menu_item(ui, label);
        }
    }

    /// A toolbar's button: the icon alone, with the label and keys as its tooltip.
    pub fn tool_button(&mut self, ui: &mut Ui, label: &'static str) {
        let command = self.command(label);
        let keys = command.keys(ui.ctx());
        let tip = if keys.is_empty() { label.to_owned() } else { format!("{label}  ({keys})") };
        let button = crate::widgets::icon_button(command.icon, command.is_checked == Some(true));
        let response = ui.add_enabled(command.is_enabled, button).on_hover_text(&tip).on_disabled_hover_text(&tip);
        self.finish_button(&response, &command);
    }

    fn finish_button(&mut self, response: &Response, command: &Command) {
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, command.is_enabled, command.label));
        if response.clicked() {
            self.run(command.label);
        }
    }
}
