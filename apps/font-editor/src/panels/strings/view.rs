//! The Strings panel: the tables, their languages and their strings.

use std::path::Path;

use authoring::font::coverage::{self, Covered};
use authoring::strings::{ENDINGS, language, message};
use egui::Ui;
use engine_core::font::{Bake, Text};
use engine_core::text::counted;
use shell::widgets::{self, Row};
use shell::{DraggedAssets, Workspace, icons, theme};

use super::Strings;
use crate::model::Model;

const FIRST_WIDTH: f32 = 400.0;
/// The share of the panel's height that the tables and languages may take.
const SUMMARY_SHARE: f32 = 0.5;

impl Strings {
    /// Returns a string that was clicked, with its language.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) -> Option<Text> {
        let Some(settings) = model.bake(workspace) else {
            widgets::empty_state(
                ui,
                icons::TRANSLATE,
                "String tables choose what is baked. Pick a typeface in Bake first.",
            );
            return None;
        };
        take_dragged_tables(ui, workspace);
        self.show_toolbar(ui, workspace, !settings.strings.is_empty());
        if settings.strings.is_empty() {
            let hint = "Add the game's CSV, PO or JSON tables, and the font bakes the glyphs that they need.";
            widgets::empty_state(ui, icons::TRANSLATE, hint);
            return None;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let summary = egui::ScrollArea::vertical().id_salt("summary").max_height(ui.available_height() * SUMMARY_SHARE);
        summary.show(ui, |ui| {
            self.show_tables(ui, workspace, model, &settings.strings);
            self.show_languages(ui);
            if !self.coverage.is_complete() && Row::new(icons::PLUS, "Add a fallback…").show(ui).clicked() {
                workspace.window.run("add_fallback");
            }
        });
        ui.separator();
        widgets::toolbar(ui, |ui| {
            let before = self.search.clone();
            widgets::search_box(
                ui,
                "string search".into(),
                &mut self.search,
                "Search the strings",
                ui.available_width(),
            );
            if self.search != before {
                self.list();
            }
        });
        self.show_strings(ui)
    }

    fn show_toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, has_tables: bool) {
        widgets::toolbar(ui, |ui| {
            if widgets::flat_button(ui, icons::PLUS, "Add", "Add a table or a folder").clicked() {
                workspace.window.run("add_string_table");
            }
            if !has_tables {
                return;
            }
            let export = widgets::main_button(ui, icons::EXPORT, "Export shaped");
            if export.on_hover_text("A BMFont and these tables, for engines that cannot shape").clicked() {
                workspace.window.run("export_shaped_strings");
            }
            let mut breaks = self.width.is_some();
            let why =
                "Breaks right-to-left strings into lines, since an engine that wraps them puts the last line first";
            if ui.checkbox(&mut breaks, "Break lines").on_hover_text(why).changed() {
                self.width = if breaks { Some(FIRST_WIDTH) } else { None };
            }
            if let Some(width) = &mut self.width {
                let field = ui.add(egui::DragValue::new(width).range(1.0..=65535.0).max_decimals(0).suffix(" px"));
                widgets::name_widget(&field, egui::WidgetType::DragValue, "Line width");
            }
        });
    }

    fn show_tables(&self, ui: &mut Ui, workspace: &mut Workspace, model: &Model, paths: &[String]) {
        let tables = &self.coverage.tables;
        for (number, path) in paths.iter().enumerate() {
            let file = workspace.catalog().root().join(path);
            let inside = tables.tables.iter().filter(|table| Path::new(&table.path).starts_with(path));
            let count = counted(inside.map(|table| table.entries.len()).sum(), "string");
            let problem = tables.problems.iter().filter(|problem| problem.path.starts_with(&file)).min();
            let is_table = ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending));
            let mut row = Row::new(if is_table { icons::FILE_TEXT } else { icons::FOLDER }, path);
            row.detail = problem.map_or(&count, |problem| &problem.message);
            row.reserved = theme::ROW_HEIGHT;
            if problem.is_some() {
                row.icon = icons::WARNING;
                row.icon_color = Some(theme::palette(ui).warning);
            }
            let mut response = row.show(ui);
            if let Some(problem) = problem {
                response = response.on_hover_text(problem.to_string());
            }
            let end = response.rect.with_min_x(response.rect.right() - theme::ROW_HEIGHT - 6.0);
            let mut end = ui.new_child(egui::UiBuilder::new().max_rect(end));
            if widgets::tool(&mut end, icons::X, &format!("Remove {path}"), false).clicked() {
                workspace.edit("Remove a string table", |tx| {
                    tx.update(model.data.id, |bake: &mut Bake| _ = bake.strings.remove(number))
                });
            }
        }
    }

    fn show_languages(&mut self, ui: &mut Ui) {
        let mut clicked = None;
        for language in &self.coverage.languages {
            let label = language::label(&language.tag);
            let all = counted(language.strings.len(), "string");
            let is_whole = language.missing.is_empty();
            let detail = if is_whole {
                format!("all of {all}")
            } else {
                format!("lacks {}", counted(language.missing.len(), "character"))
            };
            let mut row = Row::new(if is_whole { icons::CHECK } else { icons::WARNING }, &label);
            row.detail = &detail;
            row.is_selected = self.language.as_ref() == Some(&language.tag);
            let is_selected = row.is_selected;
            if !is_whole {
                row.icon_color = Some(theme::palette(ui).warning);
            }
            let mut response = row.show(ui);
            if !is_whole {
                response = response.on_hover_ui(|ui| {
                    ui.label(format!(
                        "{} of {all} lack {}",
                        language.incomplete(),
                        coverage::with_codes(&language.missing)
                    ));
                });
            }
            if response.clicked() {
                clicked = Some(if is_selected { None } else { Some(language.tag.clone()) });
            }
        }
        if let Some(language) = clicked {
            self.language = language;
            self.list();
        }
    }

    fn show_strings(&mut self, ui: &mut Ui) -> Option<Text> {
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().id_salt("strings").auto_shrink(false);
        area.show_rows(ui, theme::ROW_HEIGHT, self.listed.len(), |ui, rows| {
            for place in &self.listed[rows] {
                let string = &self.coverage.languages[place[0]].strings[place[1]];
                if self.show_string(ui, string, self.chosen == Some(*place)) {
                    clicked = Some(*place);
                }
            }
        });
        let place = clicked?;
        self.chosen = Some(place);
        let entry = self.coverage.entry(&self.coverage.languages[place[0]].strings[place[1]]);
        Some(Text { text: message::preview(&entry.text), language: entry.language.clone(), ..Text::default() })
    }

    /// Returns whether it was clicked.
    fn show_string(&self, ui: &mut Ui, string: &Covered, is_selected: bool) -> bool {
        let entry = self.coverage.entry(string);
        let label = if self.language.is_some() || entry.language.is_empty() {
            entry.key.clone()
        } else {
            format!("{} · {}", entry.key, entry.language)
        };
        let first_line = entry.text.lines().next().unwrap_or_default();
        let mut row = Row::new("", &label);
        row.detail = &first_line[..first_line.floor_char_boundary(200)];
        row.is_selected = is_selected;
        if string.missing.is_empty() {
            return row.show(ui).clicked();
        }
        row.icon = icons::WARNING;
        row.icon_color = Some(theme::palette(ui).warning);
        row.show(ui).on_hover_text(format!("The font lacks {}", coverage::with_codes(&string.missing))).clicked()
    }
}

/// Adds the tables, and the folders that hold some, which are dragged here from an asset panel.
fn take_dragged_tables(ui: &Ui, workspace: &mut Workspace) {
    let Some(dragged) = egui::DragAndDrop::payload::<DraggedAssets>(ui.ctx()) else { return };
    let index = workspace.project.index();
    let holds_table = |path: &&String| {
        let is_table = |file: &str| ENDINGS.iter().any(|ending| file.to_lowercase().ends_with(ending));
        index.files.keys().any(|file| Path::new(file).starts_with(path) && is_table(file))
    };
    let area = ui.available_rect_before_wrap();
    if !ui.rect_contains_pointer(area) {
        return;
    }
    let tables: Vec<_> = dragged.paths().iter().filter(holds_table).cloned().collect();
    if tables.is_empty() {
        return;
    }
    widgets::drop_highlight(ui, area, true);
    if ui.input(|input| input.pointer.any_released()) {
        workspace.add_string_tables(tables);
    }
}
