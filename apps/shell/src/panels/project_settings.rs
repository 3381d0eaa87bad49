//! The form for `project.ron`. Its rows come from the schema of `ProjectSettings`.

use authoring::project::Operation;
use egui::{Frame, Key, Margin, ScrollArea, TextEdit, Ui};
use engine_core::assets::PROJECT_FILE;
use engine_core::reflect::About;
use engine_core::runtime::ProjectSettings;
use engine_core::{Diagnostic, Reflect};

use super::inspector::{Draft, Form, Widgets};
use crate::{Workspace, icons, theme, widgets};

/// In points: enough for the longest label.
const LABEL_WIDTH: f32 = 116.0;
const PLAY_EXAMPLE: &str = "../game {build} {level} --from {camera}";

pub struct SettingsForm {
    /// What the next edit starts from: the file's settings, with the edits that are on their way to it.
    base: ProjectSettings,
    draft: Draft,
}

impl Default for SettingsForm {
    fn default() -> Self {
        Self::of(ProjectSettings::default())
    }
}

impl SettingsForm {
    fn of(base: ProjectSettings) -> Self {
        Self { draft: Draft::new(base.to_value()), base }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if workspace.project.watched.is_none() {
            return widgets::empty_state(ui, icons::GEAR_SIX, "Open a project to see its settings.");
        }
        if !self.draft.is_being_edited() && !workspace.project.history.is_changing_files() {
            *self = Self::of(ProjectSettings::clone(workspace.project.settings()));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::same(8)).show(ui, |ui| {
                self.rows(ui, workspace);
                // Below the rows, so that a new warning does not move the one that is being edited.
                for problem in warnings(workspace) {
                    problem_label(ui, &problem);
                }
                ui.add_space(6.0);
                if widgets::flat_button(ui, icons::FILE_TEXT, "Open project.ron", "Open project.ron").clicked() {
                    workspace.open_in_system(&workspace.project.index().file(PROJECT_FILE));
                }
            });
        });
    }

    fn rows(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(problem) = &workspace.project.settings_error {
            problem_label(ui, problem);
            ui.weak("Mend the file to change its settings here.");
            return;
        }
        let own = Widgets::default().with_label_width(LABEL_WIDTH).with_draft_field("play", play_command);
        let Some(finished) = self.draft.show_with(ui, workspace, &ProjectSettings::schema(), &own) else { return };
        let Some(new) = ProjectSettings::from_value(&finished) else { return };
        let old = std::mem::replace(&mut self.base, new.clone());
        if old.to_value() != new.to_value() {
            workspace.operate(
                move |index| Operation::change_settings(index, &old, &new),
                |workspace, _| workspace.export_saved_file(),
            );
        }
    }
}

/// Below its label and as wide as the panel. A long command wraps, but Enter still ends the typing.
fn play_command(ui: &mut Ui, form: &mut Form, about: &About, mut line: String) {
    form.row(ui, about, Some(&String::new().to_value()), |_, _| ());
    let edit = TextEdit::multiline(&mut line).desired_rows(1).return_key(None).hint_text(PLAY_EXAMPLE);
    let field = ui.add(edit.desired_width(f32::INFINITY).margin(egui::vec2(6.0, 3.5)));
    field.ctx.accesskit_node_builder(field.id, |node| node.set_label(about.label.as_str()));
    if field.changed() {
        form.change(field.id, move |command: &mut String| command.clone_from(&line));
    }
    if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        field.surrender_focus();
    }
}

/// What the project's check has found in a file that can be read.
fn warnings(workspace: &Workspace) -> Vec<Diagnostic> {
    if workspace.project.settings_error.is_some() {
        return Vec::new();
    }
    let file = workspace.project.index().file(PROJECT_FILE);
    workspace.project.checks.listed.iter().filter(|problem| problem.path == file).cloned().collect()
}

fn problem_label(ui: &mut Ui, problem: &Diagnostic) {
    let (_, color) = theme::severity(ui, Some(problem.severity));
    ui.colored_label(color, Diagnostic { path: PROJECT_FILE.into(), ..problem.clone() }.to_string());
}
