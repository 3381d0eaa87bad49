//! Drawing the pixel grid and the glyphs' boxes.

use egui::{Align2, Color32, Rect, StrokeKind, Ui, vec2};
use engine_core::font::Glyph;
use shell::{Workspace, theme};

use super::{Atlas, Drag};
use crate::model::{Model, is_assigned};

const BOX: Color32 = Color32::from_rgb(102, 163, 255);
const SELECTED: Color32 = Color32::from_rgb(255, 176, 64);
const PROPOSED: Color32 = Color32::from_rgb(96, 214, 160);
const UNASSIGNED: Color32 = Color32::from_rgb(255, 112, 105);
/// Pixels have lines between them once they are this many points wide.
const GRID_ZOOM: f32 = 8.0;
/// In points. Boxes round smaller baked glyphs would hide them, and there can be thousands in view.
const SMALLEST_BOXED_EM: f32 = 20.0;

impl Atlas {
    pub(super) fn paint(&self, ui: &Ui, workspace: &Workspace, model: &Model) {
        if let Some(sheet) = model.shown()
            && self.canvas.zoom() >= GRID_ZOOM
            && !self.hides_grid
        {
            self.paint_grid(ui, self.on_screen(sheet.ink.whole));
        }
        let tint = |glyph: &Glyph, color| if is_assigned(glyph) { color } else { UNASSIGNED };
        match &model.proposal {
            Some(proposal) => {
                for glyph in &proposal.glyphs {
                    self.paint_box(ui, glyph, tint(glyph, PROPOSED), || glyph.label());
                }
            }
            None => {
                let in_view = model.within(self.on_page(ui.clip_rect()));
                let (chosen, others): (Vec<_>, Vec<_>) =
                    in_view.partition(|(id, _)| workspace.tab.selection.contains(*id));
                let is_worth_a_box = |glyph: &Glyph| {
                    glyph.baked.is_none() || model.data.font.size * self.canvas.zoom() >= SMALLEST_BOXED_EM
                };
                for (id, glyph) in others.into_iter().filter(|(_, glyph)| is_worth_a_box(glyph)) {
                    model.count_visits(1);
                    self.paint_box(ui, glyph, tint(glyph, BOX), || model.label(*id, glyph));
                }
                for (id, glyph) in chosen {
                    model.count_visits(1);
                    self.paint_box(ui, glyph, SELECTED, || model.label(*id, glyph));
                }
            }
        }
        if let Some(Drag::Band(area)) = self.drag {
            let color = if self.draws { SELECTED } else { BOX };
            ui.painter().rect(self.on_screen(area), 0.0, color.gamma_multiply(0.15), (1.0, color), StrokeKind::Inside);
        }
    }

    fn paint_grid(&self, ui: &Ui, page: Rect) {
        let zoom = self.canvas.zoom();
        let seen = page.intersect(ui.clip_rect());
        let stroke = (1.0, Color32::from_black_alpha(36));
        let lines = |origin: f32, range: egui::Rangef| {
            let first = ((range.min - origin) / zoom).ceil() as i32;
            let last = ((range.max - origin) / zoom) as i32;
            (first..=last).map(move |line| origin + line as f32 * zoom)
        };
        for x in lines(page.left(), seen.x_range()) {
            ui.painter().vline(x, seen.y_range(), stroke);
        }
        for y in lines(page.top(), seen.y_range()) {
            ui.painter().hline(seen.x_range(), y, stroke);
        }
    }

    fn paint_box(&self, ui: &Ui, glyph: &Glyph, color: Color32, label: impl FnOnce() -> String) {
        let rect = self.on_screen(glyph.area());
        let painter = ui.painter();
        if glyph.area().is_empty() || !ui.clip_rect().intersects(rect) {
            return;
        }
        let is_selected = color == SELECTED;
        let color = if is_selected { theme::selection_line(ui, color) } else { color };
        let (fill, width) = if is_selected { (color.gamma_multiply(0.12), 1.5) } else { (Color32::TRANSPARENT, 1.0) };
        painter.rect(rect, 0.0, fill, (width, color.gamma_multiply(0.85)), StrokeKind::Middle);
        if rect.size().max_elem() >= 22.0 && is_assigned(glyph) && (glyph.baked.is_none() || is_selected) {
            let label = if glyph.character.0 == " " { "␣".to_owned() } else { label() };
            let galley =
                painter.layout_no_wrap(label, egui::FontId { size: 10.0, ..theme::text_font() }, Color32::BLACK);
            let tag: Rect = Align2::LEFT_CENTER.anchor_size(rect.min - vec2(3.0, 2.0), galley.size() + vec2(4.0, -1.0));
            painter.rect_filled(tag, 2.0, color);
            painter.galley(tag.min + vec2(2.0, -0.5), galley, Color32::BLACK);
        }
    }
}
