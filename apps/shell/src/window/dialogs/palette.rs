//! The command palette: a search among the actions that can run now.

use authoring::search::Query;
use egui::Ui;

use super::Outcome;
use crate::widgets::{Choice, search_list};
use crate::window::WindowState;

pub fn show<W>(ui: &mut Ui, window: &mut WindowState<W>) -> Outcome {
    ui.set_width(520.0);
    let ctx = ui.ctx().clone();
    let chosen = search_list(ui, "Type a command", |query| {
        let usable = window.commands.iter().filter(|command| command.is_enabled && window.is_in_reach(command));
        let commands = usable.filter(|command| command.is_runnable() && command.id != "command_palette");
        let found = Query::best(commands, |command| {
            query.rank_in(command.label.trim_end_matches('…'), &format!("{} {}", command.menu, command.label))
        });
        let choice = |command: &crate::window::command::Command| {
            let detail = format!("{}     {}", command.keys(&ctx), command.menu);
            Choice { value: command.id, icon: command.icon, label: command.label.to_owned(), detail }
        };
        found.into_iter().map(choice).collect()
    });
    let Some(id) = chosen else { return Outcome::Open };
    window.run(id);
    Outcome::Closed
}
