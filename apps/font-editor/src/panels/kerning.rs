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
pub struct KerningTable(Table);

impl KerningTable {
    pub fn listed(&self) -> Vec<RecordId> {
        self.0.listed.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let search = widgets::toolbar(ui, |ui| {
            workspace.window.tool_button(ui, "suggest_kerning");
            let hint = "Search, or type a pair to add";
            widgets::search_box(ui, "pair search".into(), &mut self.0.search, hint, ui.available_width())
        });
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let typed: Vec<_> = self.0.search.chars().collect();
        self.0.list(model, &model.data.pairs, |_, pair, _| match typed[..] {
            [] => true,
            [either] => pair.codes().is_some_and(|codes| codes.contains(&(either as i32))),
            [first, second] => pair.codes() == Some([first as i32, second as i32]),
            _ => false,
        });
        match (self.0.listed.is_empty(), &typed[..]) {
            (true, &[first, second]) => {
                let button = widgets::page(ui, |ui| widgets::main_button(ui, icons::PLUS, "Add this pair"));
                if button.on_hover_text("Enter").clicked() || is_entered {
                    add_pair(workspace, first, second);
                }
            }
            (true, []) => widgets::empty_state(
                ui,
                icons::ARROWS_IN_LINE_HORIZONTAL,
                "Drag a letter in Sample, type a pair above, or let the wand suggest some.",
            ),
            (true, _) => widgets::empty_state(ui, icons::MAGNIFYING_GLASS, "Nothing matches."),
            (false, _) => {
                if is_entered && typed.len() == 2 {
                    workspace.tab.selection.set(self.0.listed.last().copied());
                }
                let head = |ui: &Ui, rect, _, pair: &Kerning| paint_pair(ui, rect, pair, model);
                self.0.show(ui, workspace, &model.data.pairs, &COLUMNS, head);
            }
        }
    }
}

fn add_pair(workspace: &mut Workspace, first: char, second: char) {
    let (id, pair) = Kerning { first: first.into(), second: second.into(), amount: -1.0, baked: None }.with_id();
    if commands::edit(workspace, "Add a kerning pair", |data| data.pairs.push((id, pair))).is_some() {
        workspace.tab.selection.set([id]);
    }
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
