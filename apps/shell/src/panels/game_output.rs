//! The Game output panel: what the game that Play started has printed, and how it ended.

use egui::{Frame, Label, Margin, RichText, ScrollArea, TextStyle, Ui};
use engine_core::text::counted;

use crate::services::game::{GameRun, Output};
use crate::{Workspace, icons, theme, widgets};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(run) = &workspace.services.games.current else {
        let advice = "What the game prints shows here. To play your own, give its command in the project's settings.";
        return widgets::empty_state(ui, icons::TERMINAL_WINDOW, advice);
    };
    let (is_replayed, is_stopped) = widgets::toolbar(ui, |ui| {
        let is_replayed = widgets::tool(ui, icons::PLAY, "Play again", false).clicked();
        (is_replayed, tools(ui, run))
    });
    Frame::new().inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| lines(ui, run));
    if is_replayed {
        workspace.play_again();
    }
    if is_stopped {
        workspace.stop_game();
    }
}

/// Returns whether Stop was clicked.
fn tools(ui: &mut Ui, run: &GameRun) -> bool {
    let stop = ui.add_enabled_ui(!run.is_over(), |ui| widgets::tool(ui, icons::STOP_CIRCLE, "Stop", false)).inner;
    if widgets::tool(ui, icons::COPY, "Copy the output", false).clicked() {
        let text = run.state().output.text();
        ui.ctx().copy_text(text);
    }
    if widgets::tool(ui, icons::BROOM, "Clear the output", false).clicked() {
        run.state().output = Output::default();
    }
    let state = run.state();
    let summary = state.summary();
    let has_failed = state.has_failed();
    let dropped_count = state.output.dropped_count;
    drop(state);
    let colors = theme::palette(ui);
    ui.colored_label(if has_failed { colors.error } else { colors.text }, summary);
    if dropped_count > 0 {
        ui.weak(format!("{} dropped", counted(dropped_count, "earlier line")));
    }
    ui.add(Label::new(RichText::new(&run.command).monospace().weak()).truncate());
    stop.clicked()
}

fn lines(ui: &mut Ui, run: &GameRun) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let row_height = ui.text_style_height(&TextStyle::Monospace);
    let count = run.state().output.line_count();
    // The area follows its end a frame late.
    let id = ui.id().with("line count");
    if ui.data(|data| data.get_temp(id)) != Some(count) {
        ui.data_mut(|data| data.insert_temp(id, count));
        ui.request_repaint();
    }
    let area = ScrollArea::both().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, row_height, count, |ui, rows| {
        // The game waits while the lock is held, so that is not kept for the layout.
        let state = run.state();
        let shown: Vec<_> = rows.map(|row| state.output.line(row)).collect();
        drop(state);
        for line in shown {
            ui.add(Label::new(RichText::new(line).monospace()).extend());
        }
    });
}
