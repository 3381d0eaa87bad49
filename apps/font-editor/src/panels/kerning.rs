//! The table of kerning pairs.

use egui::{Align2, Ui};
use engine_core::document::RecordId;
use engine_core::font::Kerning;
use shell::{Workspace, icons, theme, widgets};

use super::sample::pair_label;
use super::table::{Column, Table};
use crate::commands;
use crate::model::Model;

const COLUMNS: [Column<Kerning>; 1] = [Column { title: "Amount", get: |it| it.amount, set: |it, to| it.amount = to }];

#[derive(Default)]
pub struct KerningTable {
    table: Table,
    /// The active record when the table was last shown.
    followed: Option<RecordId>,
}

impl KerningTable {
    pub fn listed(&self) -> Vec<RecordId> {
        self.table.listed.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let search = widgets::toolbar(ui, |ui| {
            workspace.window.tool_button(ui, "suggest_kerning");
            let hint = "Search, or type a pair to add";
            widgets::search_box(ui, "pair search".into(), &mut self.table.search, hint, ui.available_width())
        });
        self.make_room_for_selection(workspace, model);
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let typed: Vec<_> = self.table.search.chars().collect();
        self.table.list(model, &model.data.pairs, |_, pair, _| match typed[..] {
            [] => true,
            [either] => pair.codes().is_some_and(|codes| codes.contains(&(either as i32))),
            [first, second] => pair.codes() == Some([first as i32, second as i32]),
            _ => false,
        });
        match (self.table.listed.is_empty(), &typed[..]) {
            (true, &[first, second]) => {
                let button = widgets::page(ui, |ui| widgets::main_button(ui, icons::PLUS, "Add this pair"));
                if button.on_hover_text("Enter").clicked() || is_entered {
                    let added = add_pair(workspace, first, second);
                    self.type_amount_of(added, workspace);
                }
            }
            (true, []) => widgets::empty_state(
                ui,
                icons::ARROWS_IN_LINE_HORIZONTAL,
                "Drag a letter in Sample, type a pair above, or let the wand suggest some.",
            ),
            (true, _) => widgets::empty_state(ui, icons::MAGNIFYING_GLASS, "Nothing matches."),
            (false, _) => {
                let head = |ui: &Ui, rect, _, pair: &Kerning| paint_pair(ui, rect, pair, model);
                self.table.show(ui, workspace, &model.data.pairs, &COLUMNS, head);
                // This comes after the table, or the amount's field would take the same Enter for its own.
                if is_entered && typed.len() == 2 {
                    self.type_amount_of(self.table.listed.last().copied(), workspace);
                }
            }
        }
    }

    fn type_amount_of(&mut self, pair: Option<RecordId>, workspace: &mut Workspace) {
        workspace.tab.selection.set(pair);
        self.followed = pair;
        self.table.to_type_in = pair;
        workspace.window.ctx.request_repaint();
    }

    /// Clears a search that hides a pair which has been selected elsewhere, as by a drag in Sample.
    fn make_room_for_selection(&mut self, workspace: &Workspace, model: &Model) {
        let active = workspace.tab.selection.active();
        if std::mem::replace(&mut self.followed, active) == active || self.table.search.is_empty() {
            return;
        }
        let is_hidden = |(id, _): &(RecordId, Kerning)| Some(*id) == active && !self.table.listed.contains(id);
        if model.data.pairs.iter().any(is_hidden) {
            self.table.search.clear();
        }
    }
}

fn add_pair(workspace: &mut Workspace, first: char, second: char) -> Option<RecordId> {
    let (id, pair) = Kerning { first: first.into(), second: second.into(), amount: -1.0, baked: None }.with_id();
    commands::edit(workspace, "Add a kerning pair", |data| data.pairs.push((id, pair)))?;
    Some(id)
}

/// Returns the row's name.
fn paint_pair(ui: &Ui, rect: egui::Rect, pair: &Kerning, model: &Model) -> String {
    model.count_visits(1);
    let name = pair_label(pair);
    let is_whole = model.data.glyph(&pair.first).and(model.data.glyph(&pair.second)).is_some();
    let shown = widgets::paint_text(ui, rect, Align2::LEFT_CENTER, &name, theme::palette(ui).text);
    let remark = if !is_whole {
        "a glyph is absent"
    } else if pair.baked.is_some_and(|baked| baked != pair.amount) {
        "changed by hand"
    } else {
        ""
    };
    widgets::paint_text(
        ui,
        rect.with_min_x(shown.right() + 8.0),
        Align2::RIGHT_CENTER,
        remark,
        theme::palette(ui).weak,
    );
    format!("pair {name}")
}
