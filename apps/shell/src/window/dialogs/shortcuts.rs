//! The list of every key and pointer gesture.

use egui::{ScrollArea, Ui};

use super::{Outcome, default_button, footer};
use crate::theme::bold;
use crate::window::WindowState;

const COLUMNS: usize = 3;

pub fn show<W>(ui: &mut Ui, window: &WindowState<W>) -> Outcome {
    let screen = ui.ctx().content_rect();
    ui.set_width((screen.width() - 80.0).min(1000.0));
    ui.label(bold("Shortcuts").size(15.0));
    let mut sections: Vec<(&str, Vec<(String, String)>)> = Vec::new();
    for command in window.commands.iter().filter(|command| !command.shortcuts.is_empty()) {
        let keys =
            command.shortcuts.iter().take(2).map(|shortcut| crate::window::command::shortcut_text(ui.ctx(), shortcut));
        let line = (command.label.to_owned(), keys.collect::<Vec<_>>().join(" or "));
        match sections.iter_mut().find(|(menu, _)| *menu == command.menu) {
            Some((_, lines)) => lines.push(line),
            None => sections.push((command.menu, vec![line])),
        }
    }
    let gestures = window.program.gestures.iter().map(|(how, what)| (what.to_string(), how.to_string()));
    sections.insert(0, ("Pointer", gestures.collect()));
    let height = screen.height() - 170.0;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
        ui.columns(COLUMNS, |columns| {
            for (title, lines) in sections {
                let shortest = columns.iter_mut().min_by_key(|column| column.min_rect().height() as u32);
                if let Some(ui) = shortest {
                    section(ui, title, &lines);
                }
            }
        });
    });
    if footer(ui, |ui| ui.add(default_button(ui, "Close")).clicked()) { Outcome::Closed } else { Outcome::Open }
}

fn section(ui: &mut Ui, title: &str, lines: &[(String, String)]) {
    ui.add_space(12.0);
    ui.label(bold(title).color(crate::theme::palette(ui).accent));
    for (what, how) in lines {
        egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(what), |ui| ui.weak(how));
    }
}
