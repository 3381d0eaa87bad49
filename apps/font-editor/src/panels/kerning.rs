//! The table of kerning pairs.

use egui::{Align2, Ui};
use engine_core::document::RecordId;
use engine_core::font::Kerning;
use shell::{Workspace, icons, theme, widgets};

use super::table::{Column, Table};
use crate::commands;
use crate::model::Model;

const COLUMNS: [Column<Kerning>; 1] = [Column { title: "Amount", get: |it| it.amount, set: |it, to| it.amount = to }];

#[derive(Default)]
pub struct KerningTable(Table);

impl KerningTable {
    pub fn listed(&self) -> Vec<RecordId> {
        self.0.listed.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        widgets::toolbar(ui, |ui| {
            workspace.window.tool_button(ui, "suggest_kerning");
            widgets::search_box(
                ui,
                "pair search".into(),
                &mut self.0.search,
                "Search, or type a pair to add",
                ui.available_width(),
            );
        });
        let typed: Vec<_> = self.0.search.chars().collect();
        let fits = |pair: &Kerning| match typed[..] {
            [] => true,
            [either] => pair.codes().is_some_and(|codes| codes.contains(&(either as i32))),
            [first, second] => pair.codes() == Some([first as i32, second as i32]),
            _ => false,
        };
        let rows: Vec<_> = model.data.pairs.iter().filter(|(_, pair)| fits(pair)).collect();
        match (&rows[..], &typed[..]) {
            ([], &[first, second]) => widgets::page(ui, |ui| {
                if widgets::main_button(ui, icons::PLUS, "Add this pair").clicked() {
                    let pair = Kerning { first: first.into(), second: second.into(), amount: -1.0, baked: None };
                    commands::edit(workspace, "Add a kerning pair", |data| data.pairs.push(pair.with_id()));
                }
            }),
            ([], []) => widgets::empty_state(
                ui,
                icons::ARROWS_IN_LINE_HORIZONTAL,
                "Drag a letter in Text, type a pair above, or let the wand suggest some.",
            ),
            ([], _) => widgets::empty_state(ui, icons::MAGNIFYING_GLASS, "Nothing matches."),
            _ => self.0.show(ui, workspace, &rows, &COLUMNS, |ui, rect, pair| paint_pair(ui, rect, pair, model)),
        }
    }
}

/// Returns the row's name.
fn paint_pair(ui: &Ui, rect: egui::Rect, pair: &Kerning, model: &Model) -> String {
    let name = format!("{} {}", pair.first.label(), pair.second.label());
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
