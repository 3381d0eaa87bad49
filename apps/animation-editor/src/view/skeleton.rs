//! Skeletons over the picture. While a map is being corrected, their joints can be clicked.

use egui::{Align2, Color32, Id, Pos2, Rect, Sense, Vec2, WidgetType, vec2};
use rustc_hash::FxHashSet;
use shell::widgets;

use super::actor::Actor;
use super::overlay::{GUIDE, LIT, Overlay};
use crate::retarget::{MAPPED, Subject};

/// A joint is picked from this far away, in points.
const REACH: f32 = 9.0;
const UNMAPPED: Color32 = Color32::from_gray(170);

/// Each joint that is in the picture, with its place in the window.
fn seen(overlay: Overlay, actor: &Actor, joints: &[usize]) -> Vec<(usize, Pos2)> {
    joints.iter().filter_map(|node| Some((*node, overlay.project(actor.joint(*node)?)?))).collect()
}

fn paint_bones(overlay: Overlay, actor: &Actor, joints: &[usize], stroke: (f32, Color32)) {
    let listed: FxHashSet<_> = joints.iter().copied().collect();
    for &node in joints {
        if let Some(parent) = actor.model.nodes.get(node).and_then(|node| node.parent)
            && listed.contains(&parent)
            && let (Some(from), Some(to)) = (actor.joint(parent), actor.joint(node))
        {
            overlay.line(from, to, stroke);
        }
    }
}

pub fn paint(overlay: Overlay, actor: &Actor) {
    let joints: Vec<_> = actor.model.joint_nodes().collect();
    paint_bones(overlay, actor, &joints, (2.0, Color32::WHITE));
    for (_, place) in seen(overlay, actor, &joints) {
        overlay.ui.painter().circle(place, 3.0, GUIDE, (1.0, Color32::BLACK));
    }
}

/// Shows which joints the map uses, and lights up the run of joints `lit`. Returns the joint that was clicked.
pub fn show_map(overlay: Overlay, actor: &Actor, subject: &Subject, lit: &[usize]) -> Option<usize> {
    let painter = overlay.ui.painter();
    let joints = subject.rig.joints();
    paint_bones(overlay, actor, &subject.body(), (1.0, Color32::from_white_alpha(130)));
    let places = seen(overlay, actor, joints);
    for (node, place) in &places {
        let (radius, color) = if subject.uses(*node) { (2.6, MAPPED) } else { (2.0, UNMAPPED) };
        painter.circle(*place, radius, color, (0.8, Color32::BLACK));
    }
    let lit_places = seen(overlay, actor, lit);
    for (width, color) in [(6.0, Color32::BLACK), (4.0, LIT)] {
        for pair in lit_places.windows(2) {
            painter.line_segment([pair[0].1, pair[1].1], (width, color));
        }
    }
    if let Some((_, first)) = lit_places.first() {
        painter.circle(*first, 5.0, LIT, (1.5, Color32::BLACK));
    }
    pick(overlay, actor, &places)
}

/// Only the joint nearest the pointer is a widget, so that a drag anywhere else still moves the camera.
fn pick(overlay: Overlay, actor: &Actor, places: &[(usize, Pos2)]) -> Option<usize> {
    let ui = overlay.ui;
    let pointer = ui.ctx().pointer_latest_pos().filter(|pointer| overlay.at.rect.contains(*pointer))?;
    let near = places.iter().filter(|(_, place)| place.distance(pointer) <= REACH);
    let &(node, place) = near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)))?;
    let rect = Rect::from_center_size(place, Vec2::splat(REACH * 2.0));
    let response = ui.interact(rect, Id::new(("joint", actor.asset)), Sense::CLICK);
    let name = &actor.model.nodes[node].name;
    widgets::name_widget(&response, WidgetType::Other, &format!("Joint {name}"));
    if response.hovered() {
        ui.painter().circle(place, 5.0, Color32::WHITE, (1.5, Color32::BLACK));
        overlay.tag(place - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, name, Color32::WHITE);
    }
    response.clicked().then_some(node)
}
