//! What the two tables share: rows that select their records, and cells that edit all the selected at once.

use egui::{Align, Align2, Layout, Rect, Sense, Ui, vec2};
use egui_extras::TableBuilder;
use engine_core::document::{Component, RecordId};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{Workspace, theme};

use crate::model::Model;

const ROW: f32 = 26.0;

pub struct Column<T> {
    pub title: &'static str,
    pub get: fn(&T) -> f32,
    pub set: fn(&mut T, f32),
}

impl<T: Component> Column<T> {
    fn cell(&self, ui: &mut Ui, workspace: &mut Workspace, (id, item): (RecordId, &T), row: &str) {
        let name = format!("{} of {row}", self.title);
        let hints = Hints { step: Some(0.2), ..Hints::default() };
        let field = Number {
            name: &name,
            value: (self.get)(item).into(),
            hints: &hints,
            is_whole: false,
            is_mixed: false,
            tint: None,
        };
        let Some(edit) = field.show(ui, ui.available_width()) else { return };
        // The row that is edited is the one that Delete should take.
        if !workspace.tab.selection.contains(id) {
            workspace.tab.selection.set([id]);
        }
        let is_alike = |id: &RecordId| workspace.tab.document.component::<T>(*id).is_some();
        let ids: Vec<_> = workspace.tab.selection.ids().filter(is_alike).collect();
        let change = |item: &mut T| (self.set)(item, edit.apply((self.get)(item).into()) as f32);
        workspace.gesture(edit.owner, &format!("Change {}", self.title.to_lowercase()), |tx| {
            ids.iter().try_for_each(|id| tx.update(*id, change))
        });
    }
}

#[derive(Default)]
pub struct Table {
    pub search: String,
    pub listed: Vec<RecordId>,
    /// Where each of those is among all the records.
    rows: Vec<usize>,
    /// The model's revision and the search that they were listed for.
    listed_for: Option<(u64, String)>,
    revealed: Option<RecordId>,
    /// The row whose first cell takes the keyboard when the table is next shown.
    pub to_type_in: Option<RecordId>,
}

impl Table {
    /// Lists those of `all` that fit the search, unless neither has changed.
    pub fn list<T>(&mut self, model: &Model, all: &[(RecordId, T)], fits: impl Fn(RecordId, &T, &str) -> bool) {
        let key = Some((model.revision, self.search.clone()));
        if self.listed_for == key {
            return;
        }
        self.listed_for = key;
        self.rows = (0..all.len()).filter(|row| fits(all[*row].0, &all[*row].1, &self.search)).collect();
        self.listed = self.rows.iter().map(|row| all[*row].0).collect();
        model.count_visits(all.len());
    }

    /// `all` is as for [`Self::list`]. `head` paints the start of a row, and returns its name.
    pub fn show<T: Component>(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        all: &[(RecordId, T)],
        columns: &[Column<T>],
        head: impl Fn(&Ui, Rect, RecordId, &T) -> String,
    ) {
        let to_reveal = self.newly_selected_row(workspace);
        let mut to_type_in = self.to_type_in.take_if(|_| widgets::can_take_keyboard(ui));
        let widths = column_widths(ui.available_width(), columns);
        ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
        ui.visuals_mut().selection.bg_fill = theme::selection_fill(ui);
        let mut table = TableBuilder::new(ui)
            .sense(Sense::CLICK)
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .cell_layout(Layout::left_to_right(Align::Center));
        for width in widths {
            table = table.column(egui_extras::Column::exact(width));
        }
        if let Some(row) = to_reveal {
            table = table.scroll_to_row(row, None);
        }
        let table = table.header(ROW - 4.0, |mut row| {
            for title in [""].into_iter().chain(columns.iter().map(|it| it.title)) {
                row.col(|ui| {
                    let rect = ui.max_rect().translate(vec2(4.0, 0.0));
                    widgets::paint_text(ui, rect, Align2::LEFT_CENTER, title, theme::palette(ui).weak);
                });
            }
        });
        table.body(|body| {
            body.rows(ROW, self.rows.len(), |mut row| {
                let at = row.index();
                let mut name = String::new();
                let (id, item) = &all[self.rows[at]];
                row.set_selected(workspace.tab.selection.contains(*id));
                let (_, start) = row.col(|ui| name = head(ui, ui.max_rect().shrink2(vec2(4.0, 1.0)), *id, item));
                widgets::name_widget(&start, egui::WidgetType::SelectableLabel, &name);
                for column in columns {
                    row.col(|ui| {
                        if to_type_in == Some(*id) {
                            to_type_in = None;
                            let field = ui.next_auto_id();
                            ui.memory_mut(|memory| memory.request_focus(field));
                        }
                        column.cell(ui, workspace, (*id, item), &name);
                    });
                }
                if row.response().clicked() {
                    self.select(start.ctx.input(|input| input.modifiers), workspace, at);
                }
            })
        });
    }

    fn newly_selected_row(&mut self, workspace: &Workspace) -> Option<usize> {
        let active = workspace.tab.selection.active();
        if std::mem::replace(&mut self.revealed, active) == active || workspace.tab.selection.len() != 1 {
            return None;
        }
        self.listed.iter().position(|id| Some(*id) == active)
    }

    fn select(&self, held: egui::Modifiers, workspace: &mut Workspace, at: usize) {
        let selection = &mut workspace.tab.selection;
        let clicked = self.listed[at];
        if held.shift
            && let Some(from) = self.listed.iter().position(|id| selection.active() == Some(*id))
        {
            // The clicked row comes last, so that it becomes the active one.
            selection.add(self.listed[from.min(at)..=from.max(at)].iter().copied().chain([clicked]));
        } else if held.command {
            selection.toggle(clicked);
        } else {
            selection.set([clicked]);
        }
    }
}

/// The width of the rows' heads, then of each column. No column is narrower than its title; the heads take the rest.
fn column_widths<T>(available: f32, columns: &[Column<T>]) -> Vec<f32> {
    let even = ((available - 140.0) / columns.len() as f32).clamp(20.0, 90.0);
    let widths = columns.iter().map(|column| even.max(column.title.len() as f32 * 7.0 + 6.0));
    let head = (available - widths.clone().map(|width| width + 2.0).sum::<f32>() - 12.0).max(30.0);
    [head].into_iter().chain(widths).collect()
}
