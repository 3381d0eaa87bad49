//! The level as a tree. Only the rows in view are drawn.

mod dropping;
mod rows;

use egui::{DragAndDrop, Id, Key, Modifiers, Popup, Rect, Response, ScrollArea, Sense, TextEdit, Ui, vec2};
use engine_core::document::RecordId;

use shell::theme::{self, ROW_HEIGHT};
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

use self::dropping::DraggedEntities;
use self::rows::{Line, Rows};
use super::context_menu;
use super::row_button::{mark_buttons, row_button};
use crate::components::{self, RowTint};
use crate::ops::shown_name;
use crate::scene::World;

const PANEL: &str = "panel.outliner";
const INDENT: f32 = 14.0;
const MAX_SELECTED_TO_REVEAL: usize = 50;

#[derive(Default)]
pub struct Outliner {
    search: String,
    rows: Rows,
    /// Where a range selection starts.
    anchor: Option<RecordId>,
    /// The active entity that was last brought into view.
    revealed: Option<RecordId>,
    /// The entity, and whether its field has yet to be shown.
    renaming: Option<(RecordId, bool)>,
    wants_search: bool,
}

impl Outliner {
    pub fn start_renaming(&mut self, workspace: &mut Workspace) {
        self.renaming = workspace.tab.selection.active().map(|id| (id, true));
        self.revealed = None;
        self.search.clear();
        workspace.window.show_panel(PANEL);
    }

    pub fn start_searching(&mut self, workspace: &mut Workspace) {
        self.wants_search = true;
        workspace.window.show_panel(PANEL);
        workspace.window.give_keys_to(PANEL);
    }

    pub fn drop_rows(&mut self) {
        self.rows = Rows::default();
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, world: &mut World) {
        let is_entered = self.toolbar(ui, workspace);
        if workspace.window.has_keys(PANEL) {
            self.follow_arrows(ui, workspace, world);
        }
        let to_reveal = self.expand_to_active(workspace, world);
        self.rows.update(&workspace.tab.document, world, &self.search);
        if is_entered {
            workspace.tab.selection.set(self.rows.line(&world.hierarchy, 0).map(|line| line.id));
        }

        let area = ui.available_rect_before_wrap();
        let background = ui.interact(area, ui.id().with("background"), Sense::CLICK);
        if background.clicked() {
            workspace.tab.selection.clear();
        }
        Popup::context_menu(&background).show(|ui| context_menu(ui, workspace));
        let mut hovered = None;
        if self.rows.len() == 0 {
            let text = if self.search.is_empty() {
                "Drag a model into the viewport, or use the Create menu."
            } else {
                "Nothing matches."
            };
            widgets::empty_state(ui, icons::TREE_VIEW, text);
        } else {
            ui.spacing_mut().item_spacing.y = 0.0;
            // One row more, to drop on at the very end.
            let list = ScrollArea::vertical().id_salt(workspace.tab.id()).auto_shrink(false);
            list.show_rows(ui, ROW_HEIGHT, self.rows.len() + 1, |ui, range| {
                if let Some(index) = to_reveal.and_then(|id| self.rows.index_of(&world.hierarchy, id)) {
                    let top = ui.cursor().top() + (index as f32 - range.start as f32) * ROW_HEIGHT;
                    ui.scroll_to_rect(Rect::from_x_y_ranges(area.x_range(), top..=top + ROW_HEIGHT), None);
                }
                for line in range.filter_map(|index| self.rows.line(&world.hierarchy, index)).collect::<Vec<_>>() {
                    let rect = self.row(ui, workspace, world, line);
                    if hovered.is_none() && ui.rect_contains_pointer(rect) {
                        hovered = Some((line, rect));
                    }
                }
                dropping::scroll_near_edges(ui, area);
            });
        }
        if let Some(parent) = dropping::offer(ui, workspace, world, area, hovered, self.search.is_empty()) {
            self.rows.set_expanded(world, parent, true);
        }
    }

    /// Opens the branches above an entity that has just become active, and returns it to be scrolled to.
    fn expand_to_active(&mut self, workspace: &Workspace, world: &mut World) -> Option<RecordId> {
        let active = workspace.tab.selection.active()?;
        let was_revealed = self.revealed.replace(active) == Some(active);
        if was_revealed || workspace.tab.selection.len() >= MAX_SELECTED_TO_REVEAL {
            return None;
        }
        for above in world.hierarchy.lineage(active).skip(1).collect::<Vec<_>>() {
            self.rows.set_expanded(world, above, true);
        }
        Some(active)
    }

    /// Returns whether Enter was pressed in the search box.
    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> bool {
        widgets::toolbar(ui, |ui| {
            Popup::menu(&widgets::tool(ui, icons::PLUS, "Create an entity", false))
                .show(|ui| workspace.menu(ui, "Create"));
            let id = Id::new("outliner search");
            if self.wants_search && widgets::can_take_keyboard(ui) {
                self.wants_search = false;
                widgets::keep_focus(ui, id, Some(&self.search));
            }
            let response = widgets::search_box(ui, id, &mut self.search, "Search entities", ui.available_width())
                .on_hover_text("By name, or by component, as in t:Light");
            if response.changed() && self.search.is_empty() {
                self.revealed = None;
            }
            response.lost_focus() && !self.search.is_empty() && ui.input(|input| input.key_pressed(Key::Enter))
        })
    }

    fn follow_arrows(&mut self, ui: &Ui, workspace: &mut Workspace, world: &mut World) {
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let held = ui.input(|input| input.modifiers);
        let Some(key) = arrows.into_iter().find(|key| ui.input(|input| input.key_pressed(*key))) else { return };
        let Some(index) = workspace.tab.selection.active().and_then(|id| self.rows.index_of(&world.hierarchy, id))
        else {
            return workspace.tab.selection.set(self.rows.line(&world.hierarchy, 0).map(|line| line.id));
        };
        let id = workspace.tab.selection.active().unwrap_or_default();
        let is_open = world.marks.expanded.contains(&id) && world.hierarchy.has_children(id);
        let next = match key {
            Key::ArrowUp => self.rows.line(&world.hierarchy, index.wrapping_sub(1)).map(|line| line.id),
            Key::ArrowDown => self.rows.line(&world.hierarchy, index + 1).map(|line| line.id),
            Key::ArrowLeft if !is_open => world.hierarchy.parent(id),
            _ => return self.rows.set_expanded(world, id, key == Key::ArrowRight),
        };
        if let Some(id) = next {
            self.select(workspace, world, id, if held.shift { held } else { Modifiers::NONE });
        }
    }

    fn select(&mut self, workspace: &mut Workspace, world: &World, id: RecordId, held: Modifiers) {
        let anchor =
            self.anchor.filter(|id| workspace.tab.selection.contains(*id)).or(workspace.tab.selection.active());
        let row_of = |id| self.rows.index_of(&world.hierarchy, id);
        let range = match anchor {
            Some(anchor) if held.shift => row_of(anchor).zip(row_of(id)),
            _ => None,
        };
        self.anchor = if range.is_some() { anchor } else { Some(id) };
        if !held.command {
            workspace.tab.selection.clear();
        }
        match range {
            Some((a, b)) => workspace.tab.selection.add(
                (a.min(b)..=a.max(b))
                    .filter_map(|index| self.rows.line(&world.hierarchy, index))
                    .map(|line| line.id)
                    .chain([id]),
            ),
            None => workspace.tab.selection.toggle(id),
        }
    }

    fn row(&mut self, ui: &mut Ui, workspace: &mut Workspace, world: &mut World, Line { id, depth }: Line) -> Rect {
        let Some(record) = workspace.tab.document.record(id).cloned() else { return Rect::NOTHING };
        let has_children = world.hierarchy.has_children(id);
        let is_flat = !self.search.is_empty();
        let parent =
            if is_flat { world.hierarchy.parent(id).and_then(|id| workspace.tab.document.record(id)) } else { None };
        let format = workspace.tab.document.format();
        let colors = theme::palette(ui);
        let icon_color = match components::row_tint(format, &record) {
            _ if world.broken.contains(&id) || workspace.project.has_problem(id) => Some(colors.error),
            Some(RowTint::Light) => Some(colors.warning),
            Some(RowTint::Geometry) => Some(colors.accent),
            None => None,
        };
        let row = Row {
            icon_color,
            detail: parent.map_or("", shown_name),
            indent: if is_flat { 0.0 } else { ((depth as f32 + 1.0) * INDENT).min(ui.available_width() * 0.6) },
            reserved: 42.0,
            is_selected: workspace.tab.selection.contains(id),
            is_faint: world.is_hidden(id) || components::is_hidden_in_games(format, &record),
            label_color: record.instance().map(|_| colors.accent.lerp_to_gamma(colors.text, 0.35)),
            sense: Sense::CLICK | Sense::DRAG,
            id: Some(ui.id().with(id)),
            ..Row::new(components::icon(format, &record, has_children), shown_name(&record))
        };
        let response = row.show(ui);
        let rect = response.rect;
        let name_rect = row.text_rect(rect).with_max_x(rect.right()).expand2(vec2(4.0, 0.0));
        if has_children && !is_flat {
            self.caret(ui, world, id, &response, rect.left() + row.indent - 3.0, shown_name(&record));
        }
        mark_entity(ui, world, id, &response, shown_name(&record));
        self.respond(ui, workspace, world, id, &response);
        if self.renaming.is_some_and(|(renamed, is_new)| renamed == id && (!is_new || widgets::can_take_keyboard(ui))) {
            self.name_field(ui, workspace, id, record.name(), name_rect);
        }
        rect
    }

    /// Opens or closes a branch, and with Shift all below it.
    fn caret(&mut self, ui: &Ui, world: &mut World, id: RecordId, row: &Response, x: f32, name: &str) {
        let is_open = world.marks.expanded.contains(&id);
        let (caret, verb) = if is_open { (icons::CARET_DOWN, "Collapse") } else { (icons::CARET_RIGHT, "Expand") };
        if row_button(ui, row, x, caret, &format!("{verb} {name}")) {
            let holds_shift = ui.input(|input| input.modifiers.shift);
            let branches = if holds_shift { world.hierarchy.with_descendants(&[id]) } else { vec![id] };
            for branch in branches {
                self.rows.set_expanded(world, branch, !is_open);
            }
        }
    }

    fn respond(&mut self, ui: &Ui, workspace: &mut Workspace, world: &World, id: RecordId, response: &Response) {
        let held = ui.input(|input| input.modifiers);
        let is_dragged = response.drag_started_by(egui::PointerButton::Primary);
        if response.clicked() && workspace.tab.is_eyedropping() {
            workspace.eyedrop(&[id]);
        } else if response.double_clicked() && held.is_none() && workspace.tab.selection.contains(id) {
            workspace.window.run("frame_selection");
        } else if response.clicked() {
            self.select(workspace, world, id, held);
        } else if (response.secondary_clicked() || is_dragged) && !workspace.tab.selection.contains(id) {
            self.select(workspace, world, id, Modifiers::NONE);
        }
        if is_dragged {
            DragAndDrop::set_payload(ui.ctx(), DraggedEntities);
        }
        Popup::context_menu(response).show(|ui| context_menu(ui, workspace));
    }

    fn name_field(&mut self, ui: &mut Ui, workspace: &mut Workspace, id: RecordId, name: &str, rect: Rect) {
        let field = Id::new(("rename", id));
        let mut name = name.to_owned();
        if self.renaming.replace((id, false)) == Some((id, true)) {
            widgets::keep_focus(ui, field, Some(&name));
        }
        let response = ui.place(rect, TextEdit::singleline(&mut name).id(field).vertical_align(egui::Align::Center));
        if response.changed() {
            workspace.gesture(field, "Rename", |tx| tx.change(id, |record| record.with_name(&name)));
        }
        if !ui.memory(|memory| memory.has_focus(field)) {
            self.renaming = None;
        }
    }
}

fn mark_entity(ui: &Ui, world: &mut World, id: RecordId, row: &Response, name: &str) {
    let is_hovered = ui.rect_contains_pointer(row.rect) && !DragAndDrop::has_any_payload(ui.ctx());
    let was_hidden = world.marks.hidden.contains(&id);
    let was_locked = world.marks.locked.contains(&id);
    let [is_hidden, is_locked] = mark_buttons(ui, row, name, [was_hidden, was_locked], is_hovered);
    if is_hidden != was_hidden {
        world.set_hidden(id, is_hidden);
    }
    if is_locked != was_locked {
        world.set_locked(id, is_locked);
    }
}
