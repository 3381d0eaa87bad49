//! What the window shows while nothing is open.

use egui::{RichText, Ui};
use engine_core::assets::AssetKind;

use crate::theme::{self, bold, icon};
use crate::widgets::{self, Row};
use crate::{Workspace, icons};

const WIDTH: f32 = 660.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let colors = theme::palette(ui);
    let page = ui.max_rect();
    ui.painter().rect_filled(page, 0.0, colors.panel);
    if let Some(running) = workspace.services.jobs.running.first() {
        return widgets::empty_state(ui, icons::HOURGLASS_MEDIUM, &format!("{}…", running.job.label));
    }
    let column = egui::Rect::from_center_size(page.center(), [WIDTH, 440.0].into()).intersect(page.shrink(12.0));
    ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
        ui.horizontal(|ui| {
            ui.label(icon(program_icon(workspace)).size(34.0).color(colors.accent));
            ui.label(bold(workspace.window.program.title).size(26.0));
        });
        ui.add_space(26.0);
        ui.columns(2, |columns| {
            start_buttons(&mut columns[0], workspace);
            recent(&mut columns[1], workspace);
        });
    });
}

fn program_icon(workspace: &Workspace) -> &'static str {
    workspace.window.program.kind().map_or(icons::FOLDERS, theme::kind_icon)
}

fn start_buttons(ui: &mut Ui, workspace: &mut Workspace) {
    ui.label(bold("Start").weak());
    let noun = workspace.tab.kind().noun();
    for (action, glyph, text) in [
        ("open_demo", icons::CASTLE_TURRET, "Open the demo".to_owned()),
        ("new_project", icons::FOLDER_PLUS, "New project…".to_owned()),
        ("open_project", icons::FOLDERS, "Open a project…".to_owned()),
        ("new", icons::FILE_PLUS, format!("New {noun}")),
        ("open", icons::FOLDER_OPEN, format!("Open a {noun}…")),
    ] {
        if workspace.window.commands.iter().all(|command| command.id != action) {
            continue;
        }
        let label = (
            icon(glyph).size(19.0).color(theme::palette(ui).accent),
            RichText::new(&text).size(14.0),
            egui::Atom::grow(),
        );
        let button = egui::Button::new(label).gap(10.0).min_size([260.0, 38.0].into());
        let response = ui.vertical(|ui| ui.add(button)).inner;
        widgets::name_widget(&response, egui::WidgetType::Button, &text);
        if response.clicked() {
            workspace.window.run(action);
        }
    }
}

fn recent(ui: &mut Ui, workspace: &mut Workspace) {
    ui.label(bold("Recent").weak());
    let files: Vec<_> = workspace.services.prefs.recent.iter().filter(|path| path.exists()).cloned().collect();
    if files.is_empty() {
        ui.weak("What you open will be listed here.");
    }
    for path in files {
        let text = path.to_string_lossy();
        let folder = path.parent().unwrap_or(&path).to_string_lossy();
        let row = Row { detail: &folder, ..Row::new(program_icon(workspace), AssetKind::title(&text)) };
        if row.show(ui).on_hover_text(text.as_ref()).clicked() {
            workspace.open(path.clone());
        }
    }
}
