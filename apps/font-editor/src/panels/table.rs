//! What the two tables share: rows that select their records, and cells that edit all the selected at once.

use egui::{Align2, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use engine_core::document::{Component, RecordId};
use engine_core::reflect::Hints;
use shell::widgets::{self, Number};
use shell::{Workspace, theme};

const ROW: f32 = 26.0;

pub struct Column<T> {
    pub title: &'static str,
    pub get: fn(&T) -> f32,
    pub set: fn(&mut T, f32),
}

#[derive(Default)]
pub struct Table {
    pub search: String,
    pub listed: Vec<RecordId>,
    revealed: Option<RecordId>,
}

impl Table {
    /// `head` paints the start of a row, and returns its name.
    pub fn show<T: Component>(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        rows: &[&(RecordId, T)],
        columns: &[Column<T>],
        head: impl Fn(&Ui, Rect, &T) -> String,
    ) {
        self.listed = rows.iter().map(|(id, _)| *id).collect();
        let (colors, room) = (theme::palette(ui), ui.available_width() - 12.0);
        let width = ((room - 84.0) / columns.len() as f32).clamp(20.0, 90.0);
        let cell = |row: Rect, column: usize| {
            Rect::from_min_size(
                row.min + vec2(room - width * (columns.len() - column) as f32, 2.0),
                vec2(width - 2.0, theme::ROW_HEIGHT),
            )
        };
        let (_, titles) = ui.allocate_space(vec2(room, ROW - 4.0));
        for (number, column) in columns.iter().enumerate() {
            widgets::paint_text(
                ui,
                cell(titles, number).translate(vec2(4.0, 0.0)),
                Align2::LEFT_CENTER,
                column.title,
                colors.weak,
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let active = workspace.selection.active();
        let to_reveal = self
            .listed
            .iter()
            .position(|id| Some(*id) == active)
            .filter(|_| self.revealed != active && workspace.selection.len() == 1);
        self.revealed = active;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, range| {
            if let Some(top) = to_reveal.map(|at| ui.cursor().top() + (at as f32 - range.start as f32) * ROW) {
                ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW), None);
            }
            for (at, (id, item)) in range.clone().zip(&rows[range]) {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                let (row, is_selected) =
                    (ui.interact(rect, ui.id().with(id), Sense::CLICK), workspace.selection.contains(*id));
                if is_selected || row.hovered() {
                    ui.painter().rect_filled(
                        rect.shrink2(vec2(2.0, 0.0)),
                        3.0,
                        if is_selected { colors.selected } else { colors.raised },
                    );
                }
                let name = head(ui, rect.with_max_x(cell(rect, 0).left()).shrink2(vec2(6.0, 1.0)), item);
                widgets::name_widget(&row, egui::WidgetType::SelectableLabel, &name);
                if row.clicked() {
                    self.select(ui, workspace, at);
                }
                for (number, column) in columns.iter().enumerate() {
                    let (name, hints) =
                        (format!("{} of {name}", column.title), Hints { step: Some(0.2), ..Hints::default() });
                    let field = Number {
                        name: &name,
                        value: (column.get)(item).into(),
                        hints: &hints,
                        is_whole: false,
                        is_mixed: false,
                        tint: None,
                    };
                    let mut inner = ui.new_child(UiBuilder::new().id(row.id.with(number)).max_rect(cell(rect, number)));
                    if let Some(edit) = field.show(&mut inner, width - 2.0) {
                        let ids: Vec<_> = if is_selected {
                            workspace
                                .selection
                                .ids()
                                .filter(|id| workspace.document.component::<T>(*id).is_some())
                                .collect()
                        } else {
                            vec![*id]
                        };
                        let change = |item: &mut T| (column.set)(item, edit.apply((column.get)(item).into()) as f32);
                        workspace.gesture(edit.owner, &format!("Change {}", column.title.to_lowercase()), |tx| {
                            ids.iter().try_for_each(|id| tx.update(*id, change))
                        });
                    }
                }
            }
        });
    }

    fn select(&self, ui: &Ui, workspace: &mut Workspace, at: usize) {
        let held = ui.input(|input| input.modifiers);
        match self.listed.iter().position(|id| workspace.selection.active() == Some(*id)).filter(|_| held.shift) {
            Some(from) => workspace
                .selection
                .add(self.listed[from.min(at)..=from.max(at)].iter().copied().chain([self.listed[at]])),
            None if held.command => workspace.selection.toggle(self.listed[at]),
            None => workspace.selection.set([self.listed[at]]),
        }
    }
}
