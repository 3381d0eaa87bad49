use egui::{Align2, Color32, Pos2, Response, Ui, vec2};
use engine_core::Bounds;
use engine_core::document::RecordId;
use glam::{Affine3A, Vec2, Vec3};
use shell::{Workspace, theme};
use viewport::Hit;
use viewport::widget::Placement;

use crate::tools::{Steps, ToolSettings};
use crate::world::World;

/// One pane of the viewport, as its tools see it in this frame.
pub struct Pane<'a> {
    pub ui: &'a Ui,
    pub response: &'a Response,
    pub at: &'a Placement,
    pub world: &'a World,
    pub tools: &'a ToolSettings,
}

impl Pane<'_> {
    /// While it is over the pane, or dragging from there.
    pub fn pointer(&self) -> Option<Vec2> {
        let is_ours = self.response.hovered() || self.response.dragged() || self.response.drag_stopped();
        self.ui.input(|input| input.pointer.latest_pos()).filter(|_| is_ours).map(|at| self.at.to_view(at))
    }

    pub fn is_pressed(&self) -> bool {
        self.response.hovered() && self.ui.input(|input| input.pointer.primary_pressed() && !input.modifiers.alt)
    }

    /// Whether a drag goes on.
    pub fn is_held(&self) -> bool {
        self.ui.input(|input| input.pointer.primary_down() && !input.key_pressed(egui::Key::Escape))
    }

    pub fn steps(&self) -> Option<Steps> {
        self.tools.snapping(self.ui.input(|input| input.modifiers.command))
    }

    pub fn hit(&self, workspace: &mut Workspace, screen: Vec2, skips: impl Fn(RecordId) -> bool) -> Option<Hit> {
        super::hit_at(workspace, self.world, self.at, screen, skips)
    }

    pub fn project(&self, world: Vec3) -> Option<Pos2> {
        self.at.eye.project(world).map(|at| self.at.to_window(at))
    }
}

pub fn paint_lines(ui: &Ui, at: &Placement, lines: impl IntoIterator<Item = [Vec3; 2]>, width: f32, color: Color32) {
    for ends in lines.into_iter().filter_map(|[from, to]| at.eye.project_line(from, to)) {
        ui.painter().line_segment(ends.map(|end| at.to_window(end)), (width, color));
    }
}

pub fn paint_arrow(ui: &Ui, at: &Placement, [from, to]: [Vec3; 2], color: Color32) {
    if let Some([from, to]) = at
        .eye
        .project_line(from, to)
        .map(|ends| ends.map(|end| at.to_window(end)))
        .filter(|[from, to]| from.distance(*to) > 24.0)
    {
        let back = (from - to).normalized();
        let tip = to + back * 13.0;
        ui.painter().line_segment([from, tip], (1.5, color));
        ui.painter().add(egui::Shape::convex_polygon(
            vec![tip, tip + back * 11.0 + back.rot90() * 4.5, tip + back * 11.0 - back.rot90() * 4.5],
            color,
            egui::Stroke::NONE,
        ));
    }
}

pub fn edges(bounds: Bounds, world_from_local: Affine3A) -> impl Iterator<Item = [Vec3; 2]> {
    let corners = bounds.corners().map(|corner| world_from_local.transform_point3(corner));
    (0..8).flat_map(move |from| {
        [1, 2, 4].into_iter().filter(move |bit| from & bit == 0).map(move |bit| [corners[from], corners[from | bit]])
    })
}

/// White text on a dark plate.
pub fn paint_tag(ui: &Ui, place: Pos2, align: Align2, text: &str) {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::text_font(), Color32::WHITE);
    let rect = align.anchor_size(place, galley.size());
    ui.painter().rect_filled(rect.expand2(vec2(7.0, 4.0)), 4.0, Color32::from_black_alpha(180));
    ui.painter().galley(rect.min, galley, Color32::WHITE);
    ui.ctx().accesskit_node_builder(ui.id().with(text), |node| node.set_label(text));
}

/// Whether there is room for anything but the level, as there is not in the small panes of a split view.
pub fn is_roomy(at: &Placement) -> bool {
    at.rect.height() > 240.0
}
