//! What a merge could not settle, to be decided as mine or theirs.

use authoring::{diff, merge};
use egui::{Button, ScrollArea, Ui};
use engine_core::document::Side;
use engine_core::text::counted;

use crate::{Workspace, icons, theme, widgets};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let (all, mut chosen) = (workspace.tab.conflicts.listed.clone(), None);
    if all.is_empty() {
        return widgets::empty_state(ui, icons::GIT_MERGE, "No conflicts. Those of a merge would be listed here.");
    }
    widgets::toolbar(ui, |ui| {
        ui.label(theme::bold(counted(all.len(), "conflict")));
        for (label, side) in [("Keep all mine", Side::Mine), ("Take all theirs", Side::Theirs)] {
            chosen = ui.button(label).clicked().then_some((0..all.len(), side)).or(chosen.take());
        }
    });
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, theme::ROW_HEIGHT * 2.0 + 14.0, all.len(), |ui, rows| {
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
            widgets::toolbar(ui, |ui| {
                let size = [(ui.available_width() - 6.0) / 2.0, theme::ROW_HEIGHT];
                for ((name, side), value) in [("Mine", Side::Mine), ("Theirs", Side::Theirs)]
                    .into_iter()
                    .zip(merge::sides(&workspace.tab.document, *id, conflict))
                {
                    let button =
                        ui.add_sized(size, Button::new(format!("{name}: {value}")).truncate()).on_hover_text(value);
                    chosen = button.clicked().then_some((at..at + 1, side)).or(chosen.take());
                }
            });
        }
    });
    if let Some((range, side)) = chosen {
        workspace.edit(if side == Side::Mine { "Keep mine" } else { "Take theirs" }, |tx| {
            all[range].iter().try_for_each(|(id, it)| merge::settle(tx, *id, it, side))
        });
    }
}
