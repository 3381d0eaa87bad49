use egui::{ScrollArea, Ui};
use engine_core::Diagnostic;

use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, Row};
use crate::{Editor, Workspace, icons};

pub fn all_problems<'a>(workspace: &'a Workspace, editor: &'a impl Editor) -> Vec<&'a Diagnostic> {
    let of_file = workspace
        .disk
        .problem
        .iter()
        .chain(&workspace.conflicts.problems)
        .chain(&workspace.file_problems)
        .chain(editor.problems());
    of_file.chain(workspace.project.iter().flat_map(|project| &project.problems)).collect()
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, editor: &impl Editor) {
    let (problems, mut clicked) = (all_problems(workspace, editor), None);
    if problems.is_empty() {
        return widgets::empty_state(ui, icons::CHECK_CIRCLE, "Nothing is wrong.");
    }
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, problems.len(), |ui, rows| {
        for &problem in &problems[rows] {
            let text = Diagnostic { path: workspace.short_path(&problem.path).into(), ..problem.clone() }.to_string();
            let record = problem.record.and_then(|id| workspace.document.record(id));
            let (icon, color) = theme::severity(ui, Some(problem.severity));
            let row = Row {
                icon_color: Some(color),
                detail: record.map_or("", |record| record.name()),
                ..Row::new(icon, &text)
            };
            if row.show(ui).on_hover_text(&text).clicked() {
                clicked = Some((record.and(problem.record), workspace.short_path(&problem.path)));
            }
        }
    });
    match clicked {
        Some((Some(id), _)) => workspace.selection.set([id]),
        Some((None, path)) => workspace.attend_to(&path),
        None => {}
    }
}
