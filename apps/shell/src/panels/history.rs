//! The History panel: the document's undo steps, and among them the changes of files. A click goes to one.

use egui::{Rect, ScrollArea, Ui};

use crate::theme::ROW_HEIGHT;
use crate::widgets::Row;
use crate::{Workspace, icons};

/// How many steps are in effect after a row, in the history that it belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Document(usize),
    Files(usize),
}

struct Step<'a> {
    serial: u64,
    label: &'a str,
    position: Position,
    is_undone: bool,
}

/// In the order in which they were done.
fn steps(workspace: &Workspace) -> Vec<Step<'_>> {
    let mut steps = vec![Step { serial: 0, label: "As opened", position: Position::Document(0), is_undone: false }];
    let history = workspace.tab.document.history();
    for ((serial, label), count) in history.serials().zip(history.labels()).zip(1..) {
        steps.push(Step { serial, label, position: Position::Document(count), is_undone: count > history.position() });
    }
    let files = &workspace.project.history;
    for (entry, count) in files.done.iter().chain(files.undone.iter().rev()).zip(1..) {
        let is_undone = count > files.done.len();
        steps.push(Step {
            serial: entry.serial,
            label: &entry.operation.label,
            position: Position::Files(count),
            is_undone,
        });
    }
    steps.sort_by_key(|step| step.serial);
    steps
}

/// The step that Undo would take back. Later changes of files that it passes by stay in effect.
fn next_to_undo(workspace: &Workspace) -> Position {
    if workspace.steps_through_files(-1) || !workspace.has_document() {
        Position::Files(workspace.project.history.done.len())
    } else {
        Position::Document(workspace.tab.document.history().position())
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let document = &workspace.tab.document;
    let steps = steps(workspace);
    let next_to_undo = next_to_undo(workspace);
    let current = steps.iter().position(|step| step.position == next_to_undo).unwrap_or_default();
    let last_shown = ui.data(|data| data.get_temp::<usize>(ui.id()));
    ui.data_mut(|data| data.insert_temp(ui.id(), current));
    let mut wanted = None;
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, ROW_HEIGHT, steps.len(), |ui, rows| {
        if last_shown != Some(current) {
            let top = ui.cursor().top() + (current as f32 - rows.start as f32) * ROW_HEIGHT;
            ui.scroll_to_rect(Rect::from_x_y_ranges(ui.cursor().x_range(), top..=top + ROW_HEIGHT), None);
        }
        for index in rows {
            let step = &steps[index];
            let (icon, detail) = match step.position {
                Position::Files(_) => (icons::FOLDER, "files"),
                Position::Document(count) if document.path().is_some() && document.is_saved_at(count) => {
                    (icons::FLOPPY_DISK, "saved")
                }
                Position::Document(_) => (icons::DOT_OUTLINE, ""),
            };
            let row =
                Row { detail, is_selected: index == current, is_faint: step.is_undone, ..Row::new(icon, step.label) };
            if row.show(ui).clicked() {
                wanted.get_or_insert(step.position);
            }
        }
    });
    match wanted {
        Some(Position::Document(count)) => workspace.go_to(count),
        Some(Position::Files(count)) => workspace.go_to_in_file_history(count),
        None => {}
    }
}
