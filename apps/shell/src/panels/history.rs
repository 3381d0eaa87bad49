use egui::{ScrollArea, Ui};

use crate::theme::ROW_HEIGHT;
use crate::widgets::Row;
use crate::{Workspace, icons};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let (document, mut wanted) = (&workspace.tab.document, None);
    let (history, current) = (document.history(), document.history().position());
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, ROW_HEIGHT, history.labels().len() + 1, |ui, rows| {
        let labels = std::iter::once("As opened").chain(history.labels());
        for (position, label) in rows.clone().zip(labels.skip(rows.start)) {
            let is_saved = document.path().is_some() && document.is_saved_at(position);
            let (icon, detail) = if is_saved { (icons::FLOPPY_DISK, "saved") } else { (icons::DOT_OUTLINE, "") };
            let row =
                Row { detail, is_selected: position == current, is_faint: position > current, ..Row::new(icon, label) };
            wanted = wanted.or(row.show(ui).clicked().then_some(position));
        }
    });
    if let Some(position) = wanted {
        workspace.go_to(position);
    }
}
