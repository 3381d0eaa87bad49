//! The axis widget: it shows which way the camera faces, and turns it to a side.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Ui, vec2};
use glam::Vec3;

use crate::camera::OrbitCamera;
use crate::gizmo::AXIS_COLORS;

const SIDES: [(Vec3, &str); 6] = [
    (Vec3::X, "Right"),
    (Vec3::NEG_X, "Left"),
    (Vec3::Y, "Top"),
    (Vec3::NEG_Y, "Bottom"),
    (Vec3::Z, "Front"),
    (Vec3::NEG_Z, "Back"),
];

pub fn show(ui: &mut Ui, view: Rect, camera: &mut OrbitCamera) {
    let center = view.right_top() + vec2(-56.0, 54.0);
    let painter = ui.painter_at(view);
    let before = *camera;
    painter.circle_filled(center, 44.0, Color32::from_black_alpha(50));
    show_sides(ui, &painter, center, camera);
    show_projection(ui, &painter, center + vec2(0.0, 58.0), camera);
    if *camera != before {
        ui.request_repaint();
    }
}

/// A button at each end of each axis, from far to near.
fn show_sides(ui: &Ui, painter: &Painter, center: Pos2, camera: &mut OrbitCamera) {
    let view_from_world = camera.orientation().inverse();
    let mut sides = SIDES.map(|(axis, name)| (axis, name, view_from_world * axis));
    sides.sort_by(|(.., a), (.., b)| a.z.total_cmp(&b.z));
    for (axis, name, seen) in sides {
        let tip = center + vec2(seen.x, -seen.y) * 32.0;
        let response = ui.interact(Rect::from_center_size(tip, vec2(18.0, 18.0)), ui.id().with(name), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{name} view")));
        paint_axis(painter, center, tip, axis, response.hovered());
        if response.on_hover_text(format!("{name} view")).clicked() {
            // The axis that points at the viewer hides its opposite, so a second click turns around.
            let is_there_already = camera.is_orthographic && camera.facing_axis() == Some(axis);
            camera.view_from(if is_there_already { -axis } else { axis });
        }
    }
}

/// A positive axis is a line to a lettered disc, and a negative one is a faint ring.
fn paint_axis(painter: &Painter, center: Pos2, tip: Pos2, axis: Vec3, is_hovered: bool) {
    let index = axis.abs().max_position();
    let [r, g, b] = AXIS_COLORS[index];
    let color = Color32::from_rgb(r, g, b).lerp_to_gamma(Color32::WHITE, if is_hovered { 0.5 } else { 0.0 });
    if axis.element_sum() > 0.0 {
        painter.line_segment([center, tip], (2.0, color));
        painter.circle_filled(tip, 8.5, color);
        painter.text(tip, Align2::CENTER_CENTER, ["X", "Y", "Z"][index], FontId::proportional(11.0), Color32::BLACK);
    } else {
        painter.circle(tip, 6.5, color.gamma_multiply(0.3), (1.2, color));
    }
}

/// A label that names the view, and switches its projection when clicked.
fn show_projection(ui: &Ui, painter: &Painter, center: Pos2, camera: &mut OrbitCamera) {
    let side = SIDES.iter().find(|(axis, _)| camera.facing_axis() == Some(*axis));
    let name = if camera.is_orthographic { side.map_or("Orthographic", |(_, name)| name) } else { "Perspective" };
    let label = Rect::from_center_size(center, vec2(84.0, 18.0));
    let response = ui.interact(label, ui.id().with("projection"), Sense::CLICK);
    painter.rect_filled(label, 9.0, Color32::from_black_alpha(if response.hovered() { 140 } else { 70 }));
    painter.text(label.center(), Align2::CENTER_CENTER, name, FontId::proportional(11.0), Color32::from_gray(235));
    if response.on_hover_text("Switch between perspective and orthographic").clicked() {
        camera.is_orthographic = !camera.is_orthographic;
    }
}
