//! What a merge could not settle, to be decided as mine or theirs.

use authoring::{diff, merge};
use egui::{Button, ScrollArea, Ui};
use engine_core::document::Side;
use engine_core::text::counted;

use crate::{Workspace, icons, theme, widgets};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let all = workspace.tab.conflicts.listed.clone();
    let mut chosen = None;
    if all.is_empty() {
        return widgets::empty_state(ui, icons::GIT_MERGE, "No conflicts. Those of a merge would be listed here.");
    }
    widgets::toolbar(ui, |ui| {
        ui.label(theme::bold(counted(all.len(), "conflict")));
        for (label, side) in [("Keep all mine", Side::Mine), ("Take all theirs", Side::Theirs)] {
            if ui.button(label).clicked() {
                chosen = Some((0..all.len(), side));
            }
        }
    });
    let row_height = theme::ROW_HEIGHT * 2.0 + 14.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, row_height, all.len(), |ui, rows| {
        for (at, (id, conflict)) in rows.clone().zip(&all[rows]) {
            let title = diff::title(&workspace.tab.document, *id).replace('"', "");
            let title = if conflict.field.is_empty() { title } else { format!("{title} › {}", conflict.field) };
            let row = widgets::Row {
                is_selected: workspace.tab.selection.contains(*id),
                ..widgets::Row::new(icons::GIT_MERGE, &title)
            };
            if row.show(ui).clicked() {
                workspace.tab.selection.set([*id]);
            }
            if let Some(side) = side_buttons(ui, merge::sides(&workspace.tab.document, *id, conflict)) {
                chosen = Some((at..at + 1, side));
            }
        }
    });
    if let Some((range, side)) = chosen {
        let label = if side == Side::Mine { "Keep mine" } else { "Take theirs" };
        workspace
            .edit(label, |tx| all[range].iter().try_for_each(|(id, conflict)| merge::settle(tx, *id, conflict, side)));
    }
}

/// A button for each side, showing its value. Returns the side that was clicked.
fn side_buttons(ui: &mut Ui, [mine, theirs]: [String; 2]) -> Option<Side> {
    let mut clicked = None;
    widgets::toolbar(ui, |ui| {
        let size = [(ui.available_width() - 6.0) / 2.0, theme::ROW_HEIGHT];
        for (name, side, value) in [("Mine", Side::Mine, mine), ("Theirs", Side::Theirs, theirs)] {
            let button = Button::new(format!("{name}: {value}")).truncate();
            if ui.add_sized(size, button).on_hover_text(value).clicked() {
                clicked = Some(side);
            }
        }
    });
    clicked
}
