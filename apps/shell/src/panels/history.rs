//! The History panel: the document's undo steps. A click goes to one.

use egui::{Rect, ScrollArea, Ui};

use crate::theme::ROW_HEIGHT;
use crate::widgets::Row;
use crate::{Workspace, icons};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let document = &workspace.tab.document;
    let history = document.history();
    let current = history.position();
    let last_shown = ui.data(|data| data.get_temp::<usize>(ui.id()));
    ui.data_mut(|data| data.insert_temp(ui.id(), current));
    let mut wanted = None;
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, ROW_HEIGHT, history.labels().len() + 1, |ui, rows| {
        if last_shown != Some(current) {
            let top = ui.cursor().top() + (current as f32 - rows.start as f32) * ROW_HEIGHT;
            ui.scroll_to_rect(Rect::from_x_y_ranges(ui.cursor().x_range(), top..=top + ROW_HEIGHT), None);
        }
        let labels = std::iter::once("As opened").chain(history.labels());
        for (position, label) in rows.clone().zip(labels.skip(rows.start)) {
            let is_saved = document.path().is_some() && document.is_saved_at(position);
            let (icon, detail) = if is_saved { (icons::FLOPPY_DISK, "saved") } else { (icons::DOT_OUTLINE, "") };
            let row =
                Row { detail, is_selected: position == current, is_faint: position > current, ..Row::new(icon, label) };
            if row.show(ui).clicked() {
                wanted.get_or_insert(position);
            }
        }
    });
    if let Some(position) = wanted {
        workspace.go_to(position);
    }
}
