//! Paints overlays with egui.

use std::sync::Arc;

use egui::{Align2, Color32, CursorIcon, Galley, Pos2, Rect, Ui, vec2};
use glam::Vec3;
use shell::{theme, widgets};
use viewport::gizmo::Gizmo;
use viewport::widget::Placement;

use crate::overlay::{Color, Shape};

const TOOL_COLOR: Color32 = Color32::from_rgb(255, 226, 92);
const DIMENSION_COLOR: Color32 = Color32::from_rgb(130, 220, 255);
const SELECTION_COLOR: Color32 = Color32::from_rgb(255, 176, 64);
/// Of the gizmo and the handles, while the keys are not for the selection.
const DIMMED_OPACITY: f32 = 0.3;
/// What the axis widget and its caption take of the view's top right corner.
const AXES_SIZE: egui::Vec2 = vec2(112.0, 130.0);

pub fn overlay(ui: &mut Ui, at: &Placement, shapes: &[Shape]) {
    let opacity = ui.opacity();
    let is_dimmed = theme::is_selection_dimmed(ui);
    let readout = shapes.iter().find_map(|shape| if let Shape::Readout(text) = shape { Some(text) } else { None });
    let mut taken = Vec::from_iter(readout.map(|text| readout_place(ui, at, text).0));
    for shape in shapes {
        if is_dimmed && matches!(shape, Shape::Gizmo(_) | Shape::Handle { .. }) {
            ui.multiply_opacity(DIMMED_OPACITY);
        }
        paint_shape(ui, at, shape, &mut taken);
        ui.set_opacity(opacity);
    }
}

/// `taken` holds the places of figures that others must not cover.
fn paint_shape(ui: &Ui, at: &Placement, shape: &Shape, taken: &mut Vec<Rect>) {
    let project = |position: &Vec3| at.eye.project(*position).map(|screen| at.to_window(screen));
    match shape {
        Shape::Lines { segments, width, color } => {
            let color = resolve(ui, *color);
            for ends in segments.iter().filter_map(|segment| project_line(at, *segment)) {
                ui.painter().line_segment(ends, (*width, color));
            }
        }
        Shape::Polygon { corners, color } => polygon(ui, at, corners, resolve(ui, *color)),
        Shape::Arrow { ends, color } => arrow(ui, at, *ends, resolve(ui, *color)),
        Shape::Trail(ends) => {
            if let Some(ends) = project_line(at, *ends) {
                ui.painter().extend(egui::Shape::dashed_line(&ends, (1.0, Color32::WHITE), 4.0, 4.0));
            }
        }
        Shape::Dimension(ends) => dimension(ui, at, *ends, taken),
        Shape::Handle { position, is_lit, adds } => {
            if let Some(center) = project(position) {
                handle(ui, center, *is_lit, *adds);
            }
        }
        Shape::Marker(position) => {
            if let Some(center) = project(position) {
                ui.painter().circle(center, 4.0, TOOL_COLOR, (1.0, Color32::BLACK));
            }
        }
        Shape::Gizmo(shared) => gizmo(ui, at, &shared.borrow()),
        Shape::SelectionBox([from, to]) => {
            let rect = Rect::from_two_pos(at.to_window(*from), at.to_window(*to));
            widgets::selection_box(ui, ui.painter(), rect.intersect(at.rect));
        }
        Shape::Label { position, text } => {
            if let Some(place) = project(position) {
                label(ui, at, place, text);
            }
        }
        Shape::Readout(text) => readout(ui, at, text),
        Shape::Hint(_) if !is_roomy(at) => {}
        Shape::Hint(text) | Shape::Status(text) => {
            tag(ui, at.rect.center_bottom() - vec2(0.0, 14.0), Align2::CENTER_BOTTOM, text);
        }
        Shape::Crosshair => ui.set_cursor_icon(CursorIcon::Crosshair),
    }
}

pub fn selection_color(ui: &Ui) -> Color32 {
    theme::selection_line(ui, SELECTION_COLOR)
}

fn resolve(ui: &Ui, color: Color) -> Color32 {
    match color {
        Color::Tool => TOOL_COLOR,
        Color::Selection => selection_color(ui).gamma_multiply(0.8),
        Color::Rgba([r, g, b, a]) => Color32::from_rgba_premultiplied(r, g, b, a),
    }
}

fn project_line(at: &Placement, [from, to]: [Vec3; 2]) -> Option<[Pos2; 2]> {
    at.eye.project_line(from, to).map(|ends| ends.map(|end| at.to_window(end)))
}

/// Its edges are not feathered, so polygons that meet show no seam. What is behind the camera is cut off.
fn polygon(ui: &Ui, at: &Placement, corners: &[Vec3], color: Color32) {
    let mut mesh = egui::Mesh::default();
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        for end in project_line(at, [*from, *to]).into_iter().flatten() {
            mesh.colored_vertex(end, color);
        }
    }
    for last in 2..mesh.vertices.len() as u32 {
        mesh.add_triangle(0, last - 1, last);
    }
    ui.painter().add(mesh);
}

/// It stops short of its end, where there may be an icon.
fn arrow(ui: &Ui, at: &Placement, ends: [Vec3; 2], color: Color32) {
    let Some([from, to]) = project_line(at, ends).filter(|[from, to]| from.distance(*to) > 24.0) else { return };
    let back = (from - to).normalized();
    let tip = to + back * 13.0;
    let base = tip + back * 11.0;
    let head = vec![tip, base + back.rot90() * 4.5, base - back.rot90() * 4.5];
    ui.painter().line_segment([from, tip], (1.5, color));
    ui.painter().add(egui::Shape::convex_polygon(head, color, egui::Stroke::NONE));
}

fn dimension(ui: &Ui, at: &Placement, ends: [Vec3; 2], taken: &mut Vec<Rect>) {
    let Some([from, to]) = project_line(at, ends).filter(|[from, to]| from.distance(*to) > 2.0) else { return };
    let tick = (to - from).normalized().rot90() * 4.0;
    for (width, color) in [(3.0, Color32::from_black_alpha(130)), (1.2, DIMENSION_COLOR)] {
        for line in [[from, to], [from - tick, from + tick], [to - tick, to + tick]] {
            ui.painter().line_segment(line, (width, color));
        }
    }
    // Near its start, since a long one leaves the view.
    let place = from + (to - from).normalized() * (from.distance(to) * 0.5).min(110.0);
    let metres = (ends[0].distance(ends[1]) * 100.0).round() / 100.0;
    let text = format!("{} m", widgets::number_text(metres.into()));
    let mut plate = Rect::from_center_size(place - vec2(0.0, 14.0), vec2(60.0, 24.0));
    while taken.iter().any(|other| other.intersects(plate)) {
        plate = plate.translate(vec2(0.0, 6.0));
    }
    taken.push(plate);
    tag(ui, plate.center(), Align2::CENTER_CENTER, &text);
}

fn handle(ui: &Ui, center: Pos2, is_lit: bool, adds: bool) {
    let color = if is_lit { TOOL_COLOR } else { Color32::WHITE };
    let radius = if is_lit { 6.0 } else { 4.5 };
    if adds {
        ui.painter().circle(center, radius, Color32::from_black_alpha(170), (1.0, color));
        for arm in [vec2(2.5, 0.0), vec2(0.0, 2.5)] {
            ui.painter().line_segment([center - arm, center + arm], (1.0, color));
        }
    } else {
        ui.painter().circle(center, radius, color, (1.0, Color32::BLACK));
    }
}

fn gizmo(ui: &Ui, at: &Placement, gizmo: &Gizmo) {
    let mesh = gizmo.mesh(at.rect.min.to_vec2());
    // A dark edge keeps it clear against any picture.
    for offset in [vec2(1.0, 1.0), vec2(-1.0, -0.5)] {
        let mut edge = mesh.clone();
        edge.translate(offset);
        for vertex in &mut edge.vertices {
            vertex.color = Color32::from_black_alpha(vertex.color.a() / 2);
        }
        ui.painter().add(edge);
    }
    ui.painter().add(mesh);
}

/// Its plate, beside the pointer and within the view, and its text.
fn readout_place(ui: &Ui, at: &Placement, text: &str) -> (Rect, Arc<Galley>) {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::text_font(), Color32::WHITE);
    let near_pointer = ui.ctx().pointer_latest_pos().unwrap_or(at.rect.center()) + vec2(22.0, -22.0);
    let room = at.rect.shrink(14.0).with_max_x(at.rect.right() - galley.size().x - 14.0);
    let rect = Align2::LEFT_CENTER.anchor_size(near_pointer.min(room.max).max(room.min), galley.size());
    (rect.expand2(vec2(8.0, 5.0)), galley)
}

fn readout(ui: &Ui, at: &Placement, text: &str) {
    let (plate, galley) = readout_place(ui, at, text);
    ui.painter().rect_filled(plate, 5.0, Color32::from_black_alpha(200));
    ui.painter().galley(plate.center() - galley.size() * 0.5, galley, Color32::WHITE);
    ui.ctx().accesskit_node_builder(ui.id().with("readout"), |node| node.set_label(text));
}

/// Above `place`, but within the view, and below the axis widget if it would run under it.
fn label(ui: &Ui, at: &Placement, place: Pos2, text: &str) {
    let size = ui.painter().layout_no_wrap(text.to_owned(), theme::text_font(), Color32::WHITE).size();
    let room = at.rect.shrink(10.0);
    let above = place - vec2(size.x * 0.5, size.y + 12.0);
    let mut corner = above.min(room.max - size).max(room.min);
    let axes = Align2::RIGHT_TOP.anchor_size(at.rect.right_top(), AXES_SIZE);
    if is_roomy(at) && axes.intersects(Rect::from_min_size(corner, size)) {
        corner.y = axes.bottom().max(place.y + 12.0);
    }
    tag(ui, corner, Align2::LEFT_TOP, text);
}

/// White text on a dark plate.
pub fn tag(ui: &Ui, place: Pos2, align: Align2, text: &str) {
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
