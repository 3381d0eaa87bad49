//! The favourites and the folders, at the left.

use authoring::project::{folder_of, is_within};
use egui::{Align2, Rect, ScrollArea, Sense, Ui, vec2};

use super::item::{accept_drop, start_drag};
use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, Row};
use crate::{Workspace, icons};

const INDENT: f32 = 12.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let browser = &workspace.project.browser;
    let folders = browser.listing.folders.clone();
    let starred: Vec<_> = folders.iter().filter(|path| browser.favourites.contains(*path)).collect();
    // Each folder that no closed one hides, from the root on, and whether it has subfolders.
    let mut rows = vec![("", false)];
    let mut closed = None;
    for (position, path) in folders.iter().enumerate() {
        if closed.is_some_and(|closed| is_within(path, closed)) {
            continue;
        }
        closed = if browser.open_folders.contains(path) { None } else { Some(path.as_str()) };
        let has_children = folders.get(position + 1).is_some_and(|next| folder_of(next) == path);
        rows.push((path.as_str(), has_children));
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let tree_start = 1 + starred.len();
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, tree_start + rows.len(), |ui, range| {
        for position in range {
            if position == 0 {
                favourites(ui, workspace);
            } else if position < tree_start {
                link(ui, workspace, starred[position - 1], INDENT, false);
            } else {
                let (path, has_children) = rows[position - tree_start];
                folder(ui, workspace, path, has_children);
            }
        }
    });
}

fn favourites(ui: &mut Ui, workspace: &mut Workspace) {
    let wanted = &mut workspace.project.browser.wanted;
    let row = Row {
        is_selected: wanted.only_favourites,
        icon_color: Some(theme::palette(ui).warning),
        ..Row::new(icons::STAR, "Favourites")
    };
    if row.show(ui).clicked() {
        wanted.only_favourites = !wanted.only_favourites;
    }
}

fn link(ui: &mut Ui, workspace: &mut Workspace, path: &str, indent: f32, is_selected: bool) -> egui::Response {
    let name = workspace.project.folder_name(path);
    let icon = if is_selected { icons::FOLDER_OPEN } else { icons::FOLDER };
    let response = Row { indent, is_selected, sense: Sense::CLICK | Sense::DRAG, ..Row::new(icon, &name) }.show(ui);
    widgets::name_widget(&response, egui::WidgetType::Link, &format!("Folder {name}"));
    accept_drop(ui, &response, workspace, path);
    if response.clicked() {
        workspace.project.browser.go_to(path);
    }
    if response.drag_started() && !path.is_empty() {
        start_drag(workspace, vec![path.to_owned()]);
    }
    response
}

fn folder(ui: &mut Ui, workspace: &mut Workspace, path: &str, has_children: bool) {
    let indent = if path.is_empty() { 0.0 } else { (path.matches('/').count() + 1) as f32 * INDENT + 4.0 };
    let is_current = workspace.project.browser.folder() == path && !workspace.project.browser.wanted.is_project_wide();
    let response = link(ui, workspace, path, indent, is_current);
    if has_children {
        let open = &mut workspace.project.browser.open_folders;
        let place = response.rect.left_center() + vec2(indent - 1.0, 0.0);
        let caret = if open.contains(path) { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        ui.painter().text(place, Align2::CENTER_CENTER, caret, theme::icon_font(10.0), theme::palette(ui).weak);
        let toggle =
            ui.interact(Rect::from_center_size(place, vec2(16.0, ROW_HEIGHT)), response.id.with("fold"), Sense::CLICK);
        if toggle.clicked() || response.double_clicked() {
            if open.contains(path) {
                open.remove(path);
            } else {
                open.insert(path.to_owned());
            }
        }
    }
}
