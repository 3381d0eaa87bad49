//! The table of glyphs.

use egui::{Align2, Color32, Rect, Ui, pos2, vec2};
use engine_core::document::RecordId;
use engine_core::font::Glyph;
use shell::{Workspace, icons, theme, widgets};

use super::table::{Column, Table};
use crate::model::{Model, is_assigned};

const COLUMNS: [Column<Glyph>; 7] = [
    Column { title: "X", get: |it| it.x as f32, set: |it, to| it.x = to.round() as i32 },
    Column { title: "Y", get: |it| it.y as f32, set: |it, to| it.y = to.round() as i32 },
    Column { title: "Width", get: |it| it.width as f32, set: |it, to| it.width = to.round().max(0.0) as i32 },
    Column { title: "Height", get: |it| it.height as f32, set: |it, to| it.height = to.round().max(0.0) as i32 },
    Column { title: "Left", get: |it| it.offset.x, set: |it, to| it.offset.x = to },
    Column { title: "Top", get: |it| it.offset.y, set: |it, to| it.offset.y = to },
    Column { title: "Advance", get: |it| it.advance, set: |it, to| it.advance = to },
];

#[derive(Default)]
pub struct GlyphTable(Table);

/// A search is a code such as U+41, a word such as "space" or "final", or else the characters themselves.
fn matches(model: &Model, id: RecordId, glyph: &Glyph, search: &str) -> bool {
    if search.is_empty() {
        return true;
    }
    if let Some(digits) = search.to_uppercase().strip_prefix("U+") {
        return glyph.character.code().is_some_and(|code| format!("{code:04X}").contains(digits));
    }
    let label = model.label(id, glyph);
    let is_named = search.len() > 2 && search.is_ascii() && label.contains(search);
    let is_word = search.len() > 2 && ["space", "unassigned", "notdef"].iter().any(|word| word.starts_with(search));
    let characters = model.characters_of(id, glyph);
    let is_typed = |letter: char| match glyph.character.code() {
        Some(code) => code == letter as i32,
        None => characters.contains(letter),
    };
    is_named || (!is_word && search.chars().any(is_typed))
}

impl GlyphTable {
    pub fn listed(&self) -> Vec<RecordId> {
        self.0.listed.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        widgets::toolbar(ui, |ui| {
            widgets::search_box(
                ui,
                "glyph search".into(),
                &mut self.0.search,
                "Search characters, or U+00E9",
                ui.available_width(),
            )
        });
        self.0.list(model, &model.data.glyphs, |id, glyph, search| matches(model, id, glyph, search));
        if self.0.listed.is_empty() {
            return widgets::empty_state(
                ui,
                icons::TABLE,
                if model.data.glyphs.is_empty() {
                    "Slice a sheet, bake a typeface or draw boxes."
                } else {
                    "Nothing matches."
                },
            );
        }
        self.0.show(ui, workspace, &model.data.glyphs, &COLUMNS, |ui, rect, id, glyph| {
            paint_glyph(ui, rect, id, glyph, model)
        });
    }
}

/// Paints a glyph's picture and its character. Returns the row's name.
fn paint_glyph(ui: &Ui, rect: Rect, id: RecordId, glyph: &Glyph, model: &Model) -> String {
    model.count_visits(1);
    let frame = rect.with_max_x(rect.left() + rect.height());
    ui.painter().rect_filled(frame, 3.0, Color32::from_gray(72));
    if let Some(Some(sheet)) = model.sheets.get(usize::from(glyph.page))
        && !glyph.area().is_empty()
    {
        let [min, max] = [glyph.area().min, glyph.area().max]
            .map(|corner| corner.as_vec2() / sheet.ink.whole.max.as_vec2())
            .map(|uv| pos2(uv.x, uv.y));
        let size = vec2(glyph.width as f32, glyph.height as f32);
        let fitted = size * (frame.height() - 3.0) / size.max_elem().max(model.data.font.size * 0.7);
        let place = Rect::from_center_size(frame.center(), fitted);
        ui.painter().image(sheet.texture.id(), place, Rect { min, max }, Color32::WHITE);
    }
    let colors = theme::palette(ui);
    let color = if is_assigned(glyph) { colors.text } else { colors.error };
    let label = model.label(id, glyph);
    let text = if glyph.character.0.is_empty() && glyph.index.is_none() { "none" } else { &label };
    widgets::paint_text(ui, rect.with_min_x(frame.right() + 8.0), Align2::LEFT_CENTER, text, color);
    format!("glyph {label}")
}
