//! The lines of text around the active glyph. Each has a tag to drag it by.

use authoring::font;
use egui::{Align2, Color32, CursorIcon, Rect, Sense, Ui, pos2, vec2};
use shell::{Workspace, theme, widgets};

use super::Atlas;
use crate::model::{Model, active_glyph, each_selected};

#[derive(Clone, Copy, PartialEq)]
enum Guide {
    Pen,
    Advance,
    Baseline,
    Top,
    Bottom,
}

const OWN: Color32 = Color32::from_rgb(96, 214, 160);
const SHARED: Color32 = Color32::from_rgb(214, 150, 240);

impl Guide {
    /// The guide's name, tooltip and colour.
    fn about(self) -> (&'static str, &'static str, Color32) {
        match self {
            Self::Pen => ("Pen", "Where the selected glyphs start", OWN),
            Self::Advance => ("Advance", "Where the next glyph starts", OWN),
            Self::Baseline => ("Baseline", "What the selected glyphs stand on", OWN),
            Self::Top => ("Line top", "How far every line reaches above its baseline", SHARED),
            Self::Bottom => ("Line height", "Where the next line starts, for the whole font", SHARED),
        }
    }

    fn drag(self, workspace: &mut Workspace, owner: egui::Id, by: glam::Vec2) {
        let label = format!("Drag the {}", self.about().0.to_lowercase());
        match self {
            Self::Pen => workspace.gesture(
                owner,
                &label,
                each_selected(workspace, |glyph| {
                    glyph.offset.x -= by.x;
                    glyph.advance -= by.x;
                }),
            ),
            Self::Advance => workspace.gesture(owner, &label, each_selected(workspace, |glyph| glyph.advance += by.x)),
            Self::Baseline => {
                workspace.gesture(owner, &label, each_selected(workspace, |glyph| glyph.offset.y -= by.y))
            }
            Self::Bottom => workspace.gesture(owner, &label, |tx| {
                font::edit(tx, |data| data.font.line_height = (data.font.line_height + by.y).max(1.0))
            }),
            Self::Top => workspace.gesture(owner, &label, |tx| {
                font::edit(tx, |data| {
                    data.font.base -= by.y;
                    data.font.line_height = (data.font.line_height - by.y).max(1.0);
                    for (_, glyph) in data.glyphs.iter_mut() {
                        glyph.offset.y -= by.y;
                    }
                })
            }),
        }
    }
}

impl Atlas {
    pub(super) fn guides(&self, ui: &Ui, workspace: &mut Workspace, model: &Model) {
        let Some((_, glyph)) = active_glyph(workspace) else { return };
        if glyph.page != model.page || glyph.area().is_empty() || self.is_typing || self.draws {
            return;
        }
        let pen = super::point(glyph.area().min) - vec2(glyph.offset.x, glyph.offset.y);
        let font = &model.data.font;
        let [pen, end, base] = [vec2(0.0, 0.0), vec2(glyph.advance, font.line_height), vec2(0.0, font.base)]
            .map(|step| self.canvas.to_window(pen + step));
        let reach = Rect::from_two_pos(pen, end).union(self.on_screen(glyph.area())).expand(8.0);
        if !ui.clip_rect().intersects(reach) {
            return;
        }
        let level = |y| [pos2(reach.left(), y), pos2(reach.right(), y)];
        let upright = |x| [pos2(x, reach.top()), pos2(x, reach.bottom())];
        for (guide, line, tagged, align) in [
            (Guide::Top, level(pen.y), 1, Align2::LEFT_CENTER),
            (Guide::Bottom, level(end.y), 1, Align2::LEFT_CENTER),
            (Guide::Pen, upright(pen.x), 0, Align2::CENTER_BOTTOM),
            (Guide::Advance, upright(end.x), 1, Align2::CENTER_TOP),
            (Guide::Baseline, level(base.y), 0, Align2::RIGHT_CENTER),
        ] {
            let (name, tip, color) = guide.about();
            let galley = ui.painter().layout_no_wrap(
                name.into(),
                egui::FontId { size: 10.5, ..theme::text_font() },
                Color32::BLACK,
            );
            let rect = align.anchor_size(line[tagged], galley.size() + vec2(8.0, 2.0));
            let rect = rect.translate(ui.clip_rect().shrink2(rect.size() / 2.0).clamp(rect.center()) - rect.center());

            ui.painter().line_segment(line, (1.0, color));
            ui.painter().rect_filled(rect, 3.0, color);
            ui.painter().galley(rect.min + vec2(4.0, 1.0), galley, Color32::BLACK);
            let cursor = if line[0].x == line[1].x { CursorIcon::ResizeHorizontal } else { CursorIcon::ResizeVertical };
            let response =
                ui.interact(rect, ui.id().with(name), Sense::DRAG).on_hover_and_drag_cursor(cursor).on_hover_text(tip);
            widgets::name_widget(&response, egui::WidgetType::Other, &format!("{name} guide"));
            if let Some(by) = response.total_drag_delta().map(|by| (by / self.canvas.zoom()).round()) {
                guide.drag(workspace, response.id, glam::vec2(by.x, by.y));
            }
        }
    }
}
