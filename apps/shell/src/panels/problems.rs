//! The Problems panel: what is wrong in the document and the project. A click goes to the cause.

use egui::{Button, Rect, ScrollArea, Ui, UiBuilder};
use engine_core::Diagnostic;
use engine_core::bake::Bake;

use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, Row};
use crate::{Editor, Workspace, icons};

const BUTTON_WIDTH: f32 = 116.0;

/// What `quintet check` would list if the open document were saved, and whatever else stopped the last build.
pub fn all_problems<'a>(workspace: &'a Workspace, editor: &'a impl Editor) -> Vec<&'a Diagnostic> {
    let mut all = Vec::from_iter(&workspace.tab.disk.problem);
    if !workspace.project.checks.is_from_file() {
        let is_unlisted = |problem: &&Diagnostic| !problem.record.is_some_and(|id| workspace.project.has_problem(id));
        all.extend(&workspace.tab.file_problems);
        all.extend(editor.problems().iter().filter(is_unlisted));
    }
    all.extend(&workspace.project.checks.of_build);
    all.extend(&workspace.project.checks.listed);
    all
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, editor: &impl Editor) {
    let problems = all_problems(workspace, editor);
    if problems.is_empty() && workspace.project.checks.is_first_running() {
        return widgets::empty_state(ui, icons::HOURGLASS_MEDIUM, "Checking…");
    }
    if problems.is_empty() {
        return widgets::empty_state(ui, icons::CHECK_CIRCLE, "Nothing is wrong.");
    }
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut clicked = None;
    let mut to_bake = None;
    let mut to_run = None;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, problems.len(), |ui, rows| {
        for &problem in &problems[rows] {
            let path = workspace.project.short_path(&problem.path);
            let text = text_of(workspace, problem, &path);
            let record = problem.record.and_then(|id| workspace.tab.document.record(id));
            let (icon, color) = theme::severity(ui, Some(problem.severity));
            let offers_bake = Bake::would_mend(problem);
            let remedy = editor.remedy(workspace, problem);
            let row = Row {
                reserved: if offers_bake || remedy.is_some() { BUTTON_WIDTH } else { 0.0 },
                icon_color: Some(color),
                detail: record.map_or("", |record| record.name()),
                ..Row::new(icon, &text)
            };
            let response = row.show(ui).on_hover_text(&text);
            let takes_remedy = remedy.is_some_and(|remedy| row_button(ui, response.rect, remedy.label));
            if response.clicked() || takes_remedy {
                clicked = Some((record.and(problem.record), path));
                to_run = remedy;
            }
            if offers_bake && row_button(ui, response.rect, "Bake") {
                to_bake = Some(problem.path.clone());
            }
        }
    });
    if let Some(level) = to_bake {
        workspace.bake_level_at(level);
    }
    match clicked {
        Some((Some(id), _)) => workspace.tab.selection.set([id]),
        Some((None, path)) => workspace.attend_to(&path),
        None => {}
    }
    if let Some(remedy) = to_run {
        workspace.window.run(remedy.id);
    }
}

/// `path` is that of the problem's file, from the project's root.
fn text_of(workspace: &Workspace, problem: &Diagnostic, path: &str) -> String {
    let mut text = Diagnostic { path: path.into(), ..problem.clone() }.to_string();
    if workspace.project.index().choices.iter().any(|choice| choice.old_path == path) {
        text += ". Click to choose";
    }
    text
}

/// At the right end of a row. Returns whether it was clicked.
fn row_button(ui: &mut Ui, row: Rect, label: &str) -> bool {
    let place = row.with_min_x(row.right() - BUTTON_WIDTH).shrink2(egui::vec2(4.0, 1.0));
    ui.new_child(UiBuilder::new().max_rect(place)).put(place, Button::new(label).small()).clicked()
}
