//! A humanoid's map, as a dot for each bone on a figure.

use egui::{Align2, Color32, Id, Pos2, Rect, Sense, Shape, Ui, Vec2, WidgetType, pos2, vec2};
use engine_core::model::rig::{Bone, FoundBy};
use shell::{theme, widgets};

use super::mannequin::{self, SIZE};
use super::subject::{Slot, Status, Subject};

/// The figure grows with its panel up to this many points to a unit.
const MAX_SCALE: f32 = 2.4;

/// `role` says whose map it is. `selected` is lit, and has a ring if it `is_active`. Returns the bone that was clicked.
pub fn show(
    ui: &Ui,
    rect: Rect,
    subject: &Subject,
    role: &str,
    selected: Option<Bone>,
    is_active: bool,
) -> Option<Bone> {
    let scale = (rect.size() / SIZE).min_elem().clamp(0.1, MAX_SCALE);
    let origin = rect.center() - vec2(0.0, SIZE.y * scale / 2.0);
    let to_window = |point: Pos2| origin + point.to_vec2() * scale;
    let colors = theme::palette(ui);
    let pieces = mannequin::pieces();
    for piece in &pieces {
        let fill = match subject.status(&Slot::Bone(piece.bone)) {
            _ if selected == Some(piece.bone) => colors.hovered.lerp_to_gamma(colors.warning, 0.5),
            Status::Missing => colors.button.lerp_to_gamma(colors.error, 0.3),
            Status::Absent | Status::Cleared => colors.field.lerp_to_gamma(colors.hovered, 0.45),
            Status::Found(_) | Status::Corrected => colors.hovered.lerp_to_gamma(colors.weak, 0.15),
        };
        let outline = piece.outline().into_iter().map(to_window).collect();
        ui.painter().add(Shape::convex_polygon(outline, fill, (1.0, colors.field)));
    }
    for (x, side) in [(-72.0, "Right"), (72.0, "Left")] {
        ui.painter().text(to_window(pos2(x, 30.0)), Align2::CENTER_CENTER, side, theme::text_font(), colors.weak);
    }

    let mut clicked = None;
    for (bone, dot) in pieces.iter().filter_map(|piece| Some((piece.bone, to_window(piece.dot?)))) {
        let slot = Slot::Bone(bone);
        let status = subject.status(&slot);
        let radius = scale.min(1.7)
            * if bone.is_required() {
                4.2
            } else if bone.is_finger() {
                2.5
            } else {
                3.1
            };
        let reach = Vec2::splat(scale * if bone.is_finger() { 10.0 } else { 13.0 });
        let response = ui.interact(Rect::from_center_size(dot, reach), Id::new((role, bone)), Sense::CLICK);
        widgets::name_widget(&response, WidgetType::Button, &format!("{} of the {role}", slot.label()));
        paint_dot(ui, dot, radius, status);
        if selected == Some(bone) && is_active {
            ui.painter().circle_stroke(dot, radius + 3.5, (2.0, colors.text));
        } else if response.hovered() {
            ui.painter().circle_stroke(dot, radius + 3.0, (1.0, colors.text));
        }
        let joint = subject.joint_name(&slot).map_or(String::new(), |name| format!("{name}, "));
        if response.on_hover_text(format!("{}: {joint}{}", slot.label(), status.words())).clicked() {
            clicked = Some(bone);
        }
    }
    clicked
}

/// It is hollow if it has no joint.
fn paint_dot(ui: &Ui, centre: Pos2, radius: f32, status: Status) {
    let color = status.color(ui);
    let backing = theme::palette(ui).field;
    if matches!(status, Status::Found(_) | Status::Corrected) {
        ui.painter().circle(centre, radius, color, (1.0, Color32::from_black_alpha(150)));
    } else {
        let width = if status == Status::Absent { 1.0 } else { 2.0 };
        ui.painter().circle(centre, radius - width / 2.0, backing, (width, color));
    }
}

pub fn paint_legend(ui: &Ui, rect: Rect) {
    let entries = [
        (Status::Found(FoundBy::Name), "Found", 5.0),
        (Status::Corrected, "Corrected", 5.0),
        (Status::Missing, "Missing", 5.0),
        (Status::Absent, "Optional", 3.8),
    ];
    let mut left = rect.left() + 10.0;
    for (status, word, radius) in entries {
        paint_dot(ui, pos2(left + 5.0, rect.center().y), radius, status);
        let space = rect.with_min_x(left + 15.0);
        left = widgets::paint_text(ui, space, Align2::LEFT_CENTER, word, theme::palette(ui).weak).right() + 14.0;
    }
    let space = rect.with_min_x(left).shrink2(vec2(10.0, 0.0));
    widgets::paint_text(ui, space, Align2::RIGHT_CENTER, "Large dots are required", theme::palette(ui).weak);
}
