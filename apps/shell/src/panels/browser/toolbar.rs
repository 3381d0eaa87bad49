//! Back and forward, breadcrumbs, the search and its filters, and the choice of view.

use authoring::project::{joined, name_of};
use egui::{Align, Button, Key, Layout, Modifiers, Popup, PopupCloseBehavior, Slider, Ui};
use engine_core::assets::AssetKind;

use super::item::accept_drop;
use crate::services::thumbnails::SIDE;
use crate::{Workspace, icons, theme, widgets};

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let is_roomy = ui.available_width() > 700.0;
    widgets::toolbar(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for id in ["back", "forward", "up_folder"] {
            workspace.window.tool_button(ui, id);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            view_choice(ui, workspace, is_roomy);
            filters(ui, workspace);
            search(ui, workspace, (ui.available_width() * 0.42).min(260.0));
            ui.add_space(4.0);
            workspace.window.tool_button(ui, "import_files");
            Popup::menu(&widgets::tool(ui, icons::PLUS, "Create an asset", false))
                .show(|ui| super::actions::creation_menu(ui, workspace));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| breadcrumbs(ui, workspace));
        });
    });
}

/// Table or grid and, where there is room, the size of the tiles.
fn view_choice(ui: &mut Ui, workspace: &mut Workspace, is_roomy: bool) {
    let looks = &mut workspace.project.browser.looks;
    if widgets::tool(ui, icons::LIST, "Table", looks.is_table).clicked() {
        looks.is_table = true;
    }
    if widgets::tool(ui, icons::SQUARES_FOUR, "Grid", !looks.is_table).clicked() {
        looks.is_table = false;
    }
    if is_roomy {
        ui.add_space(6.0);
        ui.spacing_mut().slider_width = 70.0;
        let slider = Slider::new(&mut looks.tile, 48.0..=SIDE as f32).show_value(false);
        let response = ui.add_enabled(!looks.is_table, slider).on_hover_text("Thumbnail size");
        widgets::name_widget(&response, egui::WidgetType::Slider, "Thumbnail size");
        ui.add_space(6.0);
    }
}

fn search(ui: &mut Ui, workspace: &mut Workspace, width: f32) {
    let id = egui::Id::new("asset search");
    let browser = &mut workspace.project.browser;
    if browser.starts_search && widgets::can_take_keyboard(ui) {
        browser.starts_search = false;
        widgets::keep_focus(ui, id, Some(&browser.wanted.search));
    }
    let leaves =
        |key| ui.memory(|memory| memory.has_focus(id)) && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    if leaves(Key::ArrowDown) || leaves(Key::Enter) {
        ui.memory_mut(|memory| memory.surrender_focus(id));
        browser.select(browser.listing.items.get(0).map(|item| item.path.clone()));
        workspace.window.give_keys_to(super::PANEL);
    }
    let browser = &mut workspace.project.browser;
    if widgets::search_box(ui, id, &mut browser.wanted.search, "Search assets", width).changed() {
        browser.select(None);
    }
}

fn filters(ui: &mut Ui, workspace: &mut Workspace) {
    let wanted = &mut workspace.project.browser.wanted;
    let button = widgets::tool(ui, icons::FUNNEL, "Filter", wanted.has_filter());
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        for kind in AssetKind::ALL {
            let mut is_on = wanted.kinds.contains(kind);
            let noun = kind.noun();
            if ui.checkbox(&mut is_on, format!("{}{}s", noun[..1].to_uppercase(), &noun[1..])).changed() {
                if is_on {
                    wanted.kinds.insert(*kind);
                } else {
                    wanted.kinds.remove(kind);
                }
            }
        }
        ui.separator();
        ui.checkbox(&mut wanted.only_unused, "Unused")
            .on_hover_text("Assets, apart from levels, that no other refers to");
        ui.checkbox(&mut wanted.only_broken, "Broken").on_hover_text("Assets that cannot be read, or lack something");
        if wanted.has_filter() && widgets::menu_button(ui, icons::X, "Clear the filters").clicked() {
            wanted.kinds.clear();
            wanted.only_unused = false;
            wanted.only_broken = false;
            ui.close();
        }
    });
}

fn breadcrumbs(ui: &mut Ui, workspace: &mut Workspace) {
    ui.shrink_clip_rect(ui.max_rect());
    ui.add_space(4.0);
    let wanted = workspace.project.browser.wanted.clone();
    if wanted.is_project_wide() {
        let noun = if wanted.only_favourites { "favourite" } else { "result" };
        let found = engine_core::text::counted(workspace.project.browser.listing.items.len(), noun);
        ui.weak(format!("{found} in the project"));
        return;
    }
    let mut crumbs = vec![String::new()];
    for name in wanted.folder.split('/').filter(|name| !name.is_empty()) {
        crumbs.push(joined(&crumbs[crumbs.len() - 1], name));
    }
    // The outermost folders are left out until the rest fit, by a guess at their width.
    let width =
        |crumbs: &[String]| crumbs.iter().map(|path| name_of(path).len().max(8) as f32 * 6.5 + 26.0).sum::<f32>();
    let first =
        (0..crumbs.len()).find(|first| width(&crumbs[*first..]) < ui.available_width()).unwrap_or(crumbs.len() - 1);
    for path in &crumbs[first..] {
        if !path.is_empty() {
            ui.label(theme::icon(icons::CARET_RIGHT).size(10.0).weak());
        }
        let name = workspace.project.folder_name(path);
        let response = ui.add(Button::new(&name).frame_when_inactive(false).truncate());
        widgets::name_widget(&response, egui::WidgetType::Link, &format!("Go to {name}"));
        accept_drop(ui, &response, workspace, path);
        if response.clicked() {
            workspace.project.browser.go_to(path);
        }
    }
}
