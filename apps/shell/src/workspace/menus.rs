//! Menu items. Undo and Redo name their step, which the document or the project knows.

use egui::{Button, Ui};

use crate::theme::icon;
use crate::window::command::Command;
use crate::{Subject, Workspace};

impl Workspace {
    pub fn menu_item(&mut self, ui: &mut Ui, id: &'static str) {
        let command = self.window.as_menu_item(self.window.command(id));
        let label = command.label;
        let step = match command.id {
            "undo" => self.step_label(-1),
            "redo" => self.step_label(1),
            _ => None,
        };
        let text = step.map_or_else(|| label.to_owned(), |step| format!("{label}: {step}"));
        let glyph = if command.is_checked == Some(true) { crate::icons::CHECK } else { command.icon };
        let button = Button::new((icon(glyph), text)).gap(8.0).shortcut_text(command.keys(ui.ctx()));
        let response = ui.add_enabled(command.is_enabled, button);
        self.window.finish_button(&response, &command);
    }

    /// Every action of one menu. A panel's own Delete or Rename shows in the place of the general one.
    pub fn menu(&mut self, ui: &mut Ui, menu: &str) {
        let is_listed = |command: &&Command| {
            command.menu == menu && command.is_runnable() && !matches!(command.subject, Some(Subject::Panel(_)))
        };
        let items = self.window.commands.iter().filter(is_listed);
        let items: Vec<_> = items.map(|command| (command.id, command.starts_group)).collect();
        ui.set_min_width(200.0);
        for (index, (id, starts_group)) in items.into_iter().enumerate() {
            if starts_group && index > 0 {
                ui.separator();
            }
            self.menu_item(ui, id);
        }
    }
}
