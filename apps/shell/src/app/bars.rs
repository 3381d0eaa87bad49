//! The menu bar and the status bar.

use egui::{Align, Button, Frame, Layout, Margin, ProgressBar, RichText, Ui};
use engine_core::text::counted;

use crate::theme::{self, icon};
use crate::window::panel_ids;
use crate::{Editor, OpenProject, Workspace, icons, panels, widgets};

/// In points: a menu's frame, and a gap below it.
const MENU_MARGIN: f32 = 28.0;

fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(theme::palette(ui).base).inner_margin(Margin::symmetric(8, 2))
}

pub fn menus(ui: &mut Ui, workspace: &mut Workspace) {
    let mut menus = Vec::new();
    for command in workspace.window.commands.iter().filter(|command| workspace.window.is_open || !command.needs_open) {
        if !menus.contains(&command.menu) {
            menus.push(command.menu);
        }
    }
    egui::Panel::top("menus").frame(bar(ui)).show_separator_line(false).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 0.0;
            for menu in menus {
                // One that is too long scrolls, and so stays below its title.
                let room = ui.ctx().content_rect().bottom() - ui.max_rect().bottom() - MENU_MARGIN;
                let area = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
                ui.menu_button(menu, |ui| area.show(ui, |ui| workspace.menu(ui, menu)));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let label = (icon(icons::MAGNIFYING_GLASS).weak(), RichText::new("Find a command").weak());
                let palette = workspace.window.commands.iter().find(|command| command.id == "command_palette");
                let keys = palette.map(|command| command.keys(ui.ctx())).unwrap_or_default();
                let button = Button::new(label).shortcut_text(keys);
                let button = ui.add(button.min_size([200.0, 0.0].into()));
                widgets::name_widget(&button, egui::WidgetType::Button, "Find a command");
                if button.clicked() {
                    workspace.window.run("command_palette");
                }
            });
        });
    });
}

pub fn status<E: Editor>(ui: &mut Ui, workspace: &mut Workspace, editor: &E) {
    egui::Panel::bottom("status").frame(bar(ui)).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            if workspace.window.is_open {
                document_state(ui, workspace);
            }
            if workspace.services.jobs.running.is_empty() {
                project_state(ui, &workspace.project);
            } else {
                jobs(ui, workspace);
            }
            if workspace.window.is_open {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    problem_count(ui, workspace, editor);
                    ui.weak(editor.status(workspace));
                });
            }
        });
    });
}

fn document_state(ui: &mut Ui, workspace: &Workspace) {
    let folder = workspace.project.watched.as_ref().and_then(|project| project.root().file_name());
    let project = folder.map(|name| name.to_string_lossy());
    ui.label(icon(icons::FOLDER).weak());
    ui.weak(project.unwrap_or("No project".into()));
    if workspace.window.program.blank.is_none() {
        ui.weak(workspace.project.browser.summary());
        return;
    }
    ui.weak("›");
    match workspace.tab.document.path() {
        Some(path) => ui.label(workspace.project.short_path(path)),
        None => ui.label(workspace.file_name()),
    };
    if workspace.tab.document.is_read_only() {
        ui.colored_label(theme::palette(ui).warning, "read-only");
    } else if workspace.tab.document.is_dirty() {
        ui.colored_label(theme::palette(ui).warning, "unsaved");
    }
}

/// Each job, with its progress and its Cancel.
fn jobs(ui: &mut Ui, workspace: &mut Workspace) {
    let jobs = &mut workspace.services.jobs;
    let mut cancelled = None;
    for (position, running) in jobs.running.iter().enumerate() {
        let label = &running.job.label;
        if running.progress.is_cancelled() {
            under_way(ui, "Stopping");
            continue;
        }
        under_way(ui, label);
        // Before the bar, which comes a moment later and would push it from under the pointer.
        if running.can_cancel() && widgets::tool(ui, icons::X, &format!("Cancel: {label}"), false).clicked() {
            cancelled = Some((position, format!("{label} was cancelled")));
        }
        if let Some(share) = running.progress.get() {
            progress_bar(ui, share);
        }
    }
    if jobs.pending_quit.is_some() {
        ui.colored_label(theme::palette(ui).warning, "Quitting when done");
        if ui.small_button("Stay").clicked() {
            jobs.pending_quit = None;
        }
    } else if jobs.is_held_up() {
        ui.weak("More is waiting for this");
    }
    if let Some((position, notice)) = cancelled
        && jobs.cancel(position)
    {
        workspace.window.tell(notice);
    }
}

fn project_state(ui: &mut Ui, project: &OpenProject) {
    if project.is_reading() {
        under_way(ui, "Reading the project");
    } else if project.assets.loading() > 0 {
        under_way(ui, &format!("Loading {}", counted(project.assets.loading(), "asset")));
    } else if let Some(status) = &project.build_status {
        ui.add_space(12.0);
        ui.label(icon(icons::PACKAGE).weak());
        ui.weak(status);
    }
}

fn under_way(ui: &mut Ui, label: &str) {
    ui.add_space(12.0);
    ui.label(icon(icons::HOURGLASS_MEDIUM).color(theme::palette(ui).accent));
    ui.label(format!("{label}…"));
}

fn progress_bar(ui: &mut Ui, share: f32) {
    let accent = theme::palette(ui).accent;
    // The track takes this colour, which is otherwise too near the bar's own.
    ui.visuals_mut().extreme_bg_color = accent.gamma_multiply(0.25);
    ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(6.0).fill(accent));
}

fn problem_count<E: Editor>(ui: &mut Ui, workspace: &mut Workspace, editor: &E) {
    let problems = panels::all_problems(workspace, editor);
    let (glyph, color) = theme::severity(ui, problems.iter().map(|problem| problem.severity).min());
    let text = match problems.len() {
        0 if workspace.project.checks.is_first_running() => "Checking…".to_owned(),
        0 => "No problems".to_owned(),
        count => counted(count, "problem"),
    };
    let button =
        ui.add(Button::new((icon(glyph).color(color), RichText::new(&text).weak())).frame_when_inactive(false));
    widgets::name_widget(&button, egui::WidgetType::Button, &text);
    if button.clicked() {
        workspace.window.show_panel(panel_ids::PROBLEMS);
    }
}
