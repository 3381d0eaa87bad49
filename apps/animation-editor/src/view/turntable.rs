//! The ring at the character's feet, by which it is dragged over the ground and turned.

use egui::{Color32, CursorIcon, Id, PointerButton, Rect, Response, Sense, Shape, WidgetType};
use engine_core::animation::RootMotion;
use glam::{Affine3A, Vec3};
use shell::widgets;

use super::overlay::{LIT, Overlay};
use crate::player::Player;

/// The ring's radius, as a share of the character's size.
const RADIUS: f32 = 0.3;
/// A drag near the horizon leads no further than this many times the character's size in one frame.
const MAX_LEAP: f32 = 1.0;
/// The width of a grip, in points.
const GRIP: f32 = 18.0;
const RESTING: Color32 = Color32::from_rgba_premultiplied(120, 120, 120, 120);

/// `forward` is the way that the character faces in its model. Returns whether it is being dragged.
pub fn show(overlay: Overlay, player: &mut Player, size: f32, forward: Vec3) -> bool {
    let ground = player.ground();
    let place = player.place();
    let centre = Vec3::from(place.translation);
    let own_turn = forward.x.atan2(forward.z);
    let world_from_ring = place * Affine3A::from_rotation_y(own_turn);
    let on_ramp = |local: Vec3| ground.ramp_at(world_from_ring.transform_point3(local * size * RADIUS));
    let mover = grip(overlay, "Move the character", centre);
    let turner = grip(overlay, "Turn the character", on_ramp(Vec3::Z * 1.15));
    let is_lit = |grip: &Option<Response>| grip.as_ref().is_some_and(|grip| grip.hovered() || grip.dragged());
    let color_of = |is_lit: bool| if is_lit { LIT } else { RESTING };

    let ring_color = color_of(is_lit(&mover) || is_lit(&turner));
    overlay.circle(centre, [Vec3::X, Vec3::Z].map(|axis| on_ramp(axis) - centre), (1.5, ring_color));
    if let Some(middle) = overlay.project(centre) {
        overlay.ui.painter().circle(middle, 4.0, color_of(is_lit(&mover)), (1.0, Color32::from_black_alpha(140)));
    }
    let arrow = [Vec3::new(-0.2, 0.0, 1.0), Vec3::Z * 1.38, Vec3::new(0.2, 0.0, 1.0)];
    if let Some(corners) = arrow.into_iter().map(|corner| overlay.project(on_ramp(corner))).collect() {
        overlay.ui.painter().add(Shape::convex_polygon(corners, color_of(is_lit(&turner)), egui::Stroke::NONE));
    }

    let pointed_at = |grip: &Option<Response>| {
        let grip = grip.as_ref().filter(|grip| grip.dragged_by(PointerButton::Primary))?;
        let ray = overlay.at.eye.ray(overlay.at.to_view(grip.interact_pointer_pos()?));
        Some((ray.at(ray.distance_to_plane(centre, ground.ramp_normal())?) - centre).with_y(0.0))
    };
    if let Some(offset) = pointed_at(&mover) {
        let translation = centre.with_y(0.0) + offset.clamp_length_max(size * MAX_LEAP);
        player.put_at(RootMotion { translation, ..player.travel() });
    } else if let Some(offset) = pointed_at(&turner) {
        player.put_at(RootMotion { turn: offset.x.atan2(offset.z) - own_turn, ..player.travel() });
    }
    mover.is_some_and(|mover| mover.dragged())
}

fn grip(overlay: Overlay, name: &str, point: Vec3) -> Option<Response> {
    let rect = Rect::from_center_size(overlay.project(point)?, egui::Vec2::splat(GRIP));
    let response = overlay.ui.interact(rect, Id::new(name), Sense::DRAG);
    widgets::name_widget(&response, WidgetType::Other, name);
    Some(response.on_hover_cursor(CursorIcon::Grab).on_hover_text(name))
}
