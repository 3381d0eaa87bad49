//! Drawing, selecting, moving and resizing boxes with the pointer.

use authoring::font::slice;
use egui::{CursorIcon, PointerButton, Pos2, Response, Ui};
use engine_core::document::RecordId;
use engine_core::font::{Area, Glyph};
use glam::{BVec2, IVec2, Vec2, vec2};
use shell::Workspace;

use super::Atlas;
use crate::commands;
use crate::model::{Model, each_selected};

/// How near an edge the pointer takes hold of it, in points.
const GRIP: f32 = 4.0;

/// For the top left and the bottom right corner, 1 on each axis that follows the pointer.
type Sides = [IVec2; 2];

pub enum Drag {
    /// Drawing or selecting.
    Band(Area),
    Reshape(Sides),
}

pub fn reshape(glyph: &mut Glyph, [first, last]: Sides, by: IVec2) {
    let old = glyph.area();
    if old.is_empty() {
        return;
    }
    if first == last {
        glyph.set_area(Area { min: old.min + by, max: old.max + by });
    } else {
        let min = (old.min + by * first).min(old.max - 1);
        let max = (old.max + by * last).max(old.min + 1);
        glyph.crop_to(Area { min, max });
    }
}

fn cursor([first, last]: Sides) -> CursorIcon {
    match (last - first).to_array() {
        [0, 0] => CursorIcon::Move,
        [_, 0] => CursorIcon::ResizeHorizontal,
        [0, _] => CursorIcon::ResizeVertical,
        [x, y] if x == y => CursorIcon::ResizeNwSe,
        _ => CursorIcon::ResizeNeSw,
    }
}

fn add_box(workspace: &mut Workspace, model: &Model, area: Area) {
    let id = RecordId::random();
    let mut glyph = Glyph { page: model.page, ..Glyph::default() };
    glyph.set_area(area);
    let mut data = model.data.clone();
    // The first box tells how large the font is.
    if data.glyphs.is_empty() {
        let height = area.size().y as f32;
        data.font.size = (height / 0.7).round();
        data.font.base = (height * 1.1).round();
        data.font.line_height = (height * 1.5).round();
    }
    model.with_ink(|ink| slice::stand(&mut glyph, ink, &data));
    data.glyphs.push((id, glyph));
    commands::edit(workspace, "Add a box", |old| *old = data);
    workspace.tab.selection.set([id]);
}

impl Atlas {
    fn pixel(&self, position: Pos2) -> Vec2 {
        let at = self.canvas.to_image(position);
        vec2(at.x, at.y)
    }

    /// An edge of a selected box, or else any box.
    fn grip(&self, workspace: &Workspace, model: &Model, position: Pos2) -> Option<(RecordId, Sides)> {
        let near = self.on_page(egui::Rect::from_pos(position).expand(GRIP));
        let edges =
            model.within(near).filter(|(id, _)| workspace.tab.selection.contains(*id)).find_map(|(id, glyph)| {
                let rect = self.on_screen(glyph.area());
                if !rect.expand(GRIP).contains(position) {
                    return None;
                }
                let inner = rect.shrink(GRIP.min(rect.size().min_elem() / 4.0));
                let beyond = |a: Pos2, b: Pos2| IVec2::from(BVec2::new(a.x < b.x, a.y < b.y));
                let sides = [beyond(position, inner.min), beyond(inner.max, position)];
                Some((*id, if sides == [IVec2::ZERO; 2] { [IVec2::ONE; 2] } else { sides }))
            });
        let under = || {
            model
                .within(near)
                .filter(|(_, glyph)| glyph.area().contains(self.pixel(position).floor().as_ivec2()))
                .min_by_key(|(_, glyph)| glyph.area().size().as_i64vec2().element_product())
        };
        edges.or_else(|| under().map(|(id, _)| (*id, [IVec2::ONE; 2])))
    }

    fn cursor_for(&self, grip: Option<(RecordId, Sides)>, selection: &authoring::Selection) -> CursorIcon {
        match (&self.drag, grip) {
            (Some(Drag::Reshape(sides)), _) => cursor(*sides),
            (_, Some((id, sides))) if selection.contains(id) => cursor(sides),
            _ if self.draws => CursorIcon::Crosshair,
            _ => CursorIcon::Default,
        }
    }

    /// With Shift or Ctrl held a drag is always a band. The Draw tool reshapes only boxes that are already selected.
    fn start_drag(&self, workspace: &mut Workspace, grip: Option<(RecordId, Sides)>, adds: bool) -> Drag {
        let selection = &mut workspace.tab.selection;
        match grip {
            Some((id, sides)) if !adds && selection.contains(id) => Drag::Reshape(sides),
            Some((id, sides)) if !adds && !self.draws => {
                selection.set([id]);
                Drag::Reshape(sides)
            }
            _ => Drag::Band(Area::default()),
        }
    }

    /// `from` and `to` are in the page's pixels.
    fn update_drag(&mut self, response: &Response, workspace: &mut Workspace, from: Vec2, to: Vec2) {
        match &mut self.drag {
            Some(Drag::Band(area)) => {
                *area = Area { min: from.min(to).round().as_ivec2(), max: from.max(to).round().as_ivec2() }
            }
            Some(Drag::Reshape(sides)) => {
                let label = if sides[0] == sides[1] { "Move boxes" } else { "Resize boxes" };
                let offset = (to - from).round().as_ivec2();
                workspace.gesture(response.id, label, each_selected(workspace, |glyph| reshape(glyph, *sides, offset)));
            }
            None => {}
        }
    }

    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        response: &Response,
        workspace: &mut Workspace,
        model: &mut Model,
    ) {
        let (pointer, held) = ui.input(|input| (input.pointer.clone(), input.modifiers));
        let Some(now) = pointer.latest_pos() else { return };
        let start = pointer.press_origin().unwrap_or(now);
        let adds = held.shift || held.command;
        let grip = if model.proposal.is_none() { self.grip(workspace, model, start) } else { None };
        if response.hovered() || response.dragged() {
            ui.set_cursor_icon(self.cursor_for(grip, &workspace.tab.selection));
        }
        if response.drag_started_by(PointerButton::Primary) {
            self.drag = Some(self.start_drag(workspace, grip, adds));
        }
        let to = self.pixel(now);
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.drag = None;
        } else if response.dragged() {
            self.update_drag(response, workspace, self.pixel(start), to);
        }
        let mut drawn = None;
        if !response.dragged()
            && let Some(Drag::Band(band)) = self.drag.take()
        {
            let inside = model.on_page().filter(|(_, it)| !it.area().intersection(band).is_empty()).map(|(id, _)| *id);
            if self.draws {
                drawn = Some(model.shown().map_or(band, |sheet| band.intersection(sheet.ink.whole)));
            } else if adds {
                workspace.tab.selection.add(inside);
            } else {
                workspace.tab.selection.set(inside);
            }
        } else if response.clicked() || response.secondary_clicked() {
            match grip {
                Some((id, _)) if adds => workspace.tab.selection.toggle(id),
                Some((id, _)) if response.secondary_clicked() && workspace.tab.selection.contains(id) => {}
                Some((id, _)) => workspace.tab.selection.set([id]),
                None if response.double_clicked() || (self.draws && response.clicked()) => {
                    drawn = model.shown().and_then(|sheet| sheet.box_at(to.floor().as_ivec2()))
                }
                None => workspace.tab.selection.clear(),
            }
        }
        if let Some(area) = drawn.filter(|area| !area.is_empty()) {
            model.propose(None);
            add_box(workspace, model, area);
        }
    }
}
