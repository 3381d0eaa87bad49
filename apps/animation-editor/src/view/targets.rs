//! A handle for each Vector parameter that a node aims at. Dragging one sets the parameter, as its field does.

use egui::{Align2, Color32, Id, Popup, Pos2, Rect, Response, Sense, Shape, WidgetType, vec2};
use engine_core::animation::Graph;
use engine_core::animation::components::{LookAt, Parameter, ParameterKind, TwoBoneIk, VectorSpace};
use engine_core::document::RecordId;
use glam::{Affine3A, Quat, Vec3};
use shell::{Workspace, icons, widgets};
use viewport::gizmo::{Frame, Gizmo, Mode, Motion};

use super::actor::Actor;
use super::overlay::{GUIDE, LIT, Overlay};
use crate::player::Player;

/// Half the width of a handle, in points.
const RADIUS: f32 = 6.0;

/// What a parameter's value is to the nodes that use it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Target,
    Pole,
    /// Its handle is that far from the joint that looks, which is that of this node.
    Direction(RecordId),
}

pub struct Handle {
    parameter: RecordId,
    name: String,
    initial: Vec3,
    space: VectorSpace,
    role: Role,
}

/// The graph's handles, in the order of their parameters.
pub fn handles_of(graph: &Graph) -> Vec<Handle> {
    let Some(document) = graph.document() else { return Vec::new() };
    let mut uses = Vec::new();
    for (_, reach) in document.all::<TwoBoneIk>() {
        uses.extend([(reach.target.parameter, Role::Target), (reach.pole.parameter, Role::Pole)]);
    }
    for (id, look) in document.all::<LookAt>() {
        uses.push((look.target.parameter, if look.is_direction { Role::Direction(id) } else { Role::Target }));
    }
    let mut handles = Vec::new();
    for (parameter, name, kind) in graph.parameters() {
        if let ParameterKind::Vector { initial, space } = kind
            && let Some(&(_, role)) = uses.iter().find(|(used, _)| *used == parameter)
        {
            handles.push(Handle { parameter, name: name.to_owned(), initial, space, role });
        }
    }
    handles
}

impl Handle {
    fn world_from_value(&self, actor: &Actor, player: &Player) -> Affine3A {
        let space = if self.space == VectorSpace::Model { actor.world_from_model } else { Affine3A::IDENTITY };
        let Role::Direction(node) = self.role else { return space };
        let eye = actor.world_from_model * player.shown().gaze_frame(node).unwrap_or_default();
        Affine3A { translation: eye.translation, ..space }
    }
}

#[derive(Default)]
pub struct Targets {
    /// The parameter whose handle has the gizmo.
    pub chosen: Option<RecordId>,
    gizmo: Gizmo,
    /// During a drag of the gizmo: the value at its start.
    grabbed: Option<Vec3>,
}

impl Targets {
    pub fn show(
        &mut self,
        overlay: Overlay,
        workspace: &mut Workspace,
        player: &mut Player,
        actor: &Actor,
        handles: &[Handle],
    ) {
        if let Some(handle) = handles.iter().find(|handle| Some(handle.parameter) == self.chosen) {
            self.show_gizmo(overlay, player, handle, handle.world_from_value(actor, player));
        }
        for handle in handles {
            let world_from_value = handle.world_from_value(actor, player);
            let point = world_from_value.transform_point3(player.vector(handle.parameter));
            let Some(place) = overlay.project(point) else { continue };
            // One that has left the picture waits at its edge, from where it can be dragged back.
            let place = overlay.at.rect.shrink(RADIUS * 2.0).clamp(place);
            let rect = Rect::from_center_size(place, egui::Vec2::splat(RADIUS * 3.0));
            let response = overlay.ui.interact(rect, Id::new(("handle", handle.parameter)), Sense::CLICK | Sense::DRAG);
            widgets::name_widget(&response, WidgetType::Other, &format!("Handle {}", handle.name));
            if response.is_pointer_button_down_on() {
                self.chosen = Some(handle.parameter);
            }
            if let Some(moved) = dragged_to(overlay, &response, point) {
                player.set_vector(handle.parameter, world_from_value.inverse().transform_point3(moved));
            }
            paint(overlay, handle, place, self.chosen == Some(handle.parameter), response.hovered());
            Popup::context_menu(&response).show(|ui| menu(ui, workspace, player, handle));
        }
    }

    fn show_gizmo(&mut self, overlay: Overlay, player: &mut Player, handle: &Handle, world_from_value: Affine3A) {
        let Overlay { ui, at } = overlay;
        let value = player.vector(handle.parameter);
        let pointer = ui.ctx().pointer_latest_pos();
        let mut is_hovered = false;
        if self.grabbed.is_none() {
            let axes = Quat::from_mat3a(&world_from_value.matrix3).normalize();
            let frame = Frame { origin: world_from_value.transform_point3(value), axes };
            let inside = pointer.filter(|pointer| at.rect.contains(*pointer)).map(|pointer| at.to_view(pointer));
            is_hovered = self.gizmo.place(&at.eye, ui.pixels_per_point(), Mode::Move, frame, inside);
        }
        // It covers the view only while it is pointed at, so that the camera gets every other press.
        if is_hovered || self.grabbed.is_some() {
            let response = ui.interact(at.rect, Id::new("target gizmo"), Sense::DRAG);
            let is_held = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
            match (pointer.map(|pointer| at.to_view(pointer)), self.grabbed) {
                (Some(pointer), None) if is_held && self.gizmo.grab(pointer) => self.grabbed = Some(value),
                (Some(pointer), Some(start)) if is_held => {
                    if let Some(Motion::Move(offset)) = self.gizmo.drag(pointer, None)
                        && start + offset != value
                    {
                        player.set_vector(handle.parameter, start + offset);
                    }
                }
                _ => self.grabbed = None,
            }
        }
        ui.painter().add(self.gizmo.mesh(at.rect.min.to_vec2()));
    }
}

/// Where the pointer has taken `point`, in the plane that faces the camera.
fn dragged_to(overlay: Overlay, response: &Response, point: Vec3) -> Option<Vec3> {
    if !response.dragged_by(egui::PointerButton::Primary) {
        return None;
    }
    let at = overlay.at;
    let moved = at.eye.unproject(at.to_view(response.interact_pointer_pos()?), at.eye.depth_of(point));
    (moved.distance(point) > at.eye.focus * 1e-4).then_some(moved)
}

/// A target is round, and a pole is a diamond.
fn paint(overlay: Overlay, handle: &Handle, place: Pos2, is_chosen: bool, is_hovered: bool) {
    let painter = overlay.ui.painter();
    let color = if is_chosen || is_hovered { LIT } else { GUIDE };
    if handle.role == Role::Pole {
        let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
        let corners = corners.map(|corner| place + corner * RADIUS * 1.2);
        painter.add(Shape::convex_polygon(corners.into(), color, (1.5, Color32::BLACK)));
    } else {
        painter.circle(place, RADIUS, color, (1.5, Color32::BLACK));
        painter.circle_filled(place, 1.8, Color32::BLACK);
    }
    if is_chosen || is_hovered {
        overlay.tag(place + vec2(0.0, RADIUS + 8.0), Align2::CENTER_TOP, &handle.name, Color32::WHITE);
    }
}

fn menu(ui: &mut egui::Ui, workspace: &mut Workspace, player: &mut Player, handle: &Handle) {
    let value = player.vector(handle.parameter);
    // That of a graph which is followed is edited there.
    let is_own = workspace.tab.document.record(handle.parameter).is_some();
    let keep = ui.add_enabled_ui(is_own, |ui| widgets::menu_button(ui, icons::PUSH_PIN, "Use as initial value"));
    if keep.inner.clicked() {
        let kind = ParameterKind::Vector { initial: (value * 1000.0).round() / 1000.0, space: handle.space };
        let label = format!("Change the initial value of {}", handle.name);
        workspace.edit(&label, |tx| tx.update(handle.parameter, |parameter: &mut Parameter| parameter.kind = kind));
    }
    if widgets::menu_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Back to the initial value").clicked() {
        player.set_vector(handle.parameter, handle.initial);
    }
}
