//! The listed files as a grid or a table, and the keys that move through them.

use egui::{Align2, DragAndDrop, Event, Key, Modifiers, Popup, Rect, ScrollArea, Sense, Ui, Vec2, vec2};

use super::columns::columns;
use super::{actions, item};
use crate::project::listing::Items;
use crate::theme::{self, ROW_HEIGHT};
use crate::{DraggedAssets, Workspace, icons, widgets};

const MARGIN: f32 = 6.0;
/// How many thumbnails on each side of the view are made in advance.
const LOOKAHEAD: usize = 200;
const CURSOR_KEYS: [Key; 8] =
    [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown, Key::Home, Key::End, Key::PageUp, Key::PageDown];

pub fn moves_cursor(event: &Event) -> bool {
    let Event::Key { key, pressed: true, modifiers, .. } = event else { return false };
    CURSOR_KEYS.contains(key) && !modifiers.alt && !modifiers.command
}

/// Where items go. A table is a grid one cell wide.
#[derive(Clone, Copy)]
struct Cells {
    size: Vec2,
    across: usize,
}

impl Cells {
    fn rect(self, position: usize, origin: egui::Pos2) -> Rect {
        let column = position % self.across;
        let row = position / self.across;
        Rect::from_min_size(origin + self.size * vec2(column as f32, row as f32), self.size)
    }
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, items: &Items) {
    let looks = workspace.project.browser.looks;
    let width = (ui.available_width() - 2.0 * MARGIN).max(1.0);
    if looks.is_table {
        header(ui, workspace, width);
    }
    let tile = looks.tile.clamp(48.0, 256.0);
    let across = if looks.is_table { 1 } else { ((width / (tile + 16.0)) as usize).max(1) };
    let height = if looks.is_table { ROW_HEIGHT } else { tile + item::CAPTION_HEIGHT };
    let cells = Cells { size: vec2(width / across as f32, height), across };
    read_keys(ui, workspace, items, cells);
    let browser = &mut workspace.project.browser;
    browser.renaming.take_if(|renaming| browser.listing.position(&renaming.path).is_none());

    let area = ui.available_rect_before_wrap();
    let scroll =
        ScrollArea::vertical().id_salt((workspace.project.browser.folder(), looks.is_table)).auto_shrink(false);
    scroll.show_viewport(ui, |ui, view| {
        let origin = ui.max_rect().min + vec2(MARGIN, 2.0);
        let rows = items.len().div_ceil(across);
        ui.set_min_height(rows as f32 * height + MARGIN);
        background(ui, workspace, items, area, |position| cells.rect(position, origin));
        follow_cursor(ui, workspace, cells, origin);
        let row_start = |y: f32| ((y / height) as usize * across).min(items.len());
        let first = row_start(view.top());
        let end = row_start(view.bottom() + height);
        for (position, shown) in (first..).zip(items.range(first..end)) {
            item::show(ui, workspace, shown, cells.rect(position, origin));
        }
        prepare_thumbnails(workspace, items, first..end);
        if items.is_empty() {
            explain_emptiness(ui, workspace, area);
        }
    });
    drag_tag(ui, workspace.catalog());
}

fn follow_cursor(ui: &Ui, workspace: &mut Workspace, cells: Cells, origin: egui::Pos2) {
    let browser = &mut workspace.project.browser;
    let is_asked = std::mem::take(&mut browser.scrolls_to_cursor);
    // A name field that scrolled out of view would lose the keyboard.
    if is_asked || browser.renaming.is_some() {
        let cursor = browser.cursor.as_ref().and_then(|path| browser.listing.position(path));
        let cell = cells.rect(cursor.unwrap_or(0), origin);
        ui.scroll_to_rect_animation(cell, None, egui::style::ScrollAnimation::none());
    }
}

/// Asks for the thumbnails that scrolling would show next.
fn prepare_thumbnails(workspace: &mut Workspace, items: &Items, in_view: std::ops::Range<usize>) {
    let below = items.range(in_view.end..items.len()).take(LOOKAHEAD);
    let above = items.range(0..in_view.start).rev().take(LOOKAHEAD);
    for (id, _) in below.chain(above).filter_map(|item| item.asset) {
        workspace.services.thumbnails.prepare(&workspace.project.index(), id);
    }
}

/// Says at the pointer what is being dragged.
fn drag_tag(ui: &Ui, catalog: &engine_core::assets::Catalog) {
    if let Some(dragged) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()).filter(|dragged| !dragged.paths.is_empty()) {
        let text = match &dragged.paths[..] {
            [only] => engine_core::assets::AssetKind::title(only).to_owned(),
            all => engine_core::text::counted(all.len(), "item"),
        };
        let kind = dragged.assets.first().and_then(|asset| catalog.kind_of(asset));
        widgets::drag_tag(ui, kind.map_or(icons::FILE, theme::kind_icon), &text);
    }
}

fn explain_emptiness(ui: &mut Ui, workspace: &Workspace, area: Rect) {
    let wanted = &workspace.project.browser.wanted;
    let (glyph, text) = if workspace.project.is_reading() {
        (icons::HOURGLASS_MEDIUM, "Reading the project…")
    } else if wanted.has_filter() {
        (icons::FUNNEL, "Nothing here passes the filter.")
    } else if !wanted.search.is_empty() {
        (icons::MAGNIFYING_GLASS, "Nothing matches.")
    } else if wanted.only_favourites {
        (icons::STAR, "Right-click a file or a folder to make it a favourite.")
    } else {
        (icons::DOWNLOAD_SIMPLE, "Drop models, textures or folders on this window to import them.")
    };
    widgets::empty_state(&mut ui.new_child(egui::UiBuilder::new().max_rect(area)), glyph, text);
}

/// What is between the items: a click clears the selection, and a drag selects a box.
fn background(ui: &mut Ui, workspace: &mut Workspace, items: &Items, area: Rect, place: impl Fn(usize) -> Rect) {
    let response = ui.interact(area, ui.id().with("background"), Sense::CLICK | Sense::DRAG);
    widgets::name_widget(&response, egui::WidgetType::Other, "Files");
    if response.clicked() || response.secondary_clicked() {
        workspace.project.browser.selected.clear();
    }
    let corners = ui.input(|input| input.pointer.press_origin().zip(input.pointer.latest_pos()));
    if let Some((from, to)) = corners
        && response.dragged_by(egui::PointerButton::Primary)
    {
        let span = Rect::from_two_pos(from, to);
        let touched = items.iter().enumerate().filter(|(position, _)| place(*position).intersects(span));
        workspace.project.browser.selected = touched.map(|(_, item)| item.path.clone()).collect();
        let above = ui.painter().clone().with_layer_id(egui::LayerId::new(egui::Order::Foreground, response.id));
        widgets::selection_box(ui, &above, span);
    }
    Popup::context_menu(&response).show(|ui| actions::background_menu(ui, workspace));
}

fn header(ui: &mut Ui, workspace: &mut Workspace, width: f32) {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let looks = &mut workspace.project.browser.looks;
    let colors = theme::palette(ui);
    ui.painter().rect_filled(row, 0.0, colors.raised);
    for (column, title, rect) in columns(Rect::from_min_size(row.min + vec2(MARGIN, 0.0), vec2(width, ROW_HEIGHT))) {
        let response = ui.interact(rect, ui.id().with(title), Sense::CLICK);
        widgets::name_widget(&response, egui::WidgetType::Button, &format!("Sort by {}", title.to_lowercase()));
        if response.clicked() {
            looks.is_descending = looks.sort == column && !looks.is_descending;
            looks.sort = column;
        }
        let color = if response.hovered() || looks.sort == column { colors.text } else { colors.weak };
        let end = widgets::paint_text(ui, rect, Align2::LEFT_CENTER, title, color).right_center() + vec2(4.0, 0.0);
        if looks.sort == column {
            let caret = if looks.is_descending { icons::CARET_DOWN } else { icons::CARET_UP };
            ui.painter().text(end, Align2::LEFT_CENTER, caret, theme::icon_font(10.0), color);
        }
    }
}

/// How many items `key` moves the cursor by, given how many are in a row and in a page.
fn cursor_step(key: Key, row: isize, page: isize) -> isize {
    match key {
        Key::ArrowLeft => -1,
        Key::ArrowRight => 1,
        Key::ArrowUp => -row,
        Key::ArrowDown => row,
        Key::Home => isize::MIN,
        Key::End => isize::MAX,
        Key::PageUp => -page,
        Key::PageDown => page,
        _ => 0,
    }
}

fn read_keys(ui: &Ui, workspace: &mut Workspace, items: &Items, cells: Cells) {
    if !workspace.files_have_keys()
        || !workspace.window.dialogs.is_empty()
        || ui.ctx().text_edit_focused()
        || ui.ctx().any_popup_open()
    {
        return;
    }
    let browser = &mut workspace.project.browser;
    let row = cells.across as isize;
    let page = row * ((ui.available_height() / cells.size.y) as isize).max(1);
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Key { key, modifiers, .. } if moves_cursor(&event) && !items.is_empty() => {
                let step = cursor_step(key, row, page);
                let from = browser.cursor.as_ref().and_then(|path| browser.listing.position(path));
                let to = match from {
                    Some(from) => from.saturating_add_signed(step),
                    None if key == Key::End => items.len() - 1,
                    None => 0,
                };
                let path = items.get(to.min(items.len() - 1)).map_or("", |item| &item.path);
                let held = if modifiers.shift { Modifiers::SHIFT } else { Modifiers::NONE };
                browser.point_at(path, held);
                browser.scrolls_to_cursor = true;
                // Or egui would move its own focus among the toolbar's buttons.
                ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            }
            // In an editor, letters are its tools' keys.
            Event::Text(text) if workspace.window.program.blank.is_none() && !text.trim().is_empty() => {
                browser.wanted.search += &text;
                widgets::focus_at_end(ui, egui::Id::new("asset search"), &browser.wanted.search);
            }
            _ => {}
        }
    }
}
