//! A face seen from the front, over its texture, which a drag moves, scales and turns.

use egui::{Align2, Color32, CursorIcon, Id, Mesh, Painter, PointerButton, Pos2, Rect, Response, Sense, Shape, Ui};
use egui::{Vec2, WidgetType, vec2};
use engine_core::level::UvMapping;
use glam::{DVec2, DVec3};
use shell::{Workspace, theme, widgets};

use super::backdrop::{Backdrop, Picture};
use super::controls::axis_color;
use super::uv_drag::{Grip, UvDrag};
use crate::ops::faces::uv::ViewAxes;
use crate::ops::faces::{FaceId, PlacedFace, UvEdit};

/// These are in points.
const MARGIN: f32 = 26.0;
const ARM: f32 = 34.0;
const RING: f32 = 52.0;
const REACH: f32 = 7.0;
/// Borders of repeats that are closer together than the first are not drawn, and than the second cannot be dragged.
const MIN_DRAWN_SPACING: f64 = 12.0;
const MIN_DRAGGED_SPACING: f64 = 60.0;

const HANDLE_COLOR: Color32 = Color32::from_rgb(255, 226, 92);
const OUTLINE_COLOR: Color32 = Color32::from_rgb(255, 176, 64);

#[derive(Default)]
pub struct UvView {
    backdrop: Backdrop,
    /// The face that `framing` is for.
    shown: Option<FaceId>,
    framing: Framing,
    drag: Option<UvDrag>,
}

/// What the user has changed of how a face is shown. Distances are in metres from its middle, right and down.
#[derive(Default)]
struct Framing {
    pan: DVec2,
    zoom_notches: f32,
    pivot: DVec2,
}

/// Where the face's plane lies in the window.
struct Plan {
    rect: Rect,
    axes: ViewAxes,
    /// The point of the world in the middle of `rect`.
    middle: DVec3,
    points_per_metre: f64,
}

impl Plan {
    fn new(rect: Rect, face: &PlacedFace, framing: &Framing) -> Self {
        let axes = ViewAxes::facing(face.normal());
        let center = face.center();
        let half = face.corners.iter().map(|corner| axes.flatten(*corner - center).abs()).fold(DVec2::ZERO, DVec2::max);
        let room = (rect.size() * 0.5 - Vec2::splat(MARGIN)).max(Vec2::splat(8.0));
        let fitting = (DVec2::new(room.x.into(), room.y.into()) / half.max(DVec2::splat(1e-6))).min_element();
        let points_per_metre = fitting * 1.25_f64.powf(framing.zoom_notches.into());
        Self { rect, axes, middle: center + axes.lift(framing.pan), points_per_metre }
    }

    fn to_window(&self, point: DVec3) -> Pos2 {
        let offset = self.axes.flatten(point - self.middle) * self.points_per_metre;
        self.rect.center() + vec2(offset.x as f32, offset.y as f32)
    }

    fn to_world(&self, place: Pos2) -> DVec3 {
        self.middle + self.axes.lift(self.to_metres(place - self.rect.center()))
    }

    fn to_metres(&self, points: Vec2) -> DVec2 {
        DVec2::new(points.x.into(), points.y.into()) / self.points_per_metre
    }

    /// How much U and how much V grow in a point of the window.
    fn gradients(&self, uv: &UvMapping) -> [DVec2; 2] {
        [uv.u, uv.v].map(|axis| self.axes.flatten(axis) / self.points_per_metre)
    }

    /// Where the handles that scale are, from the pivot.
    fn scale_handles(&self, uv: &UvMapping) -> [(Grip, Vec2); 3] {
        let [u, v] = self.gradients(uv).map(|it| it.normalize_or_zero().as_vec2()).map(|it| vec2(it.x, it.y) * ARM);
        [(Grip::Scale(0), u), (Grip::Scale(1), v), (Grip::ScaleEvenly, (u + v) * 0.68)]
    }

    fn grip_at(&self, place: Pos2, uv: &UvMapping, pivot: DVec3) -> Grip {
        let from_pivot = place - self.to_window(pivot);
        let handles = self.scale_handles(uv).into_iter().chain([(Grip::Pivot, Vec2::ZERO)]);
        if let Some((grip, _)) = handles.into_iter().find(|(_, at)| (from_pivot - *at).length() <= REACH) {
            return grip;
        }
        if (from_pivot.length() - RING).abs() <= REACH * 0.7 {
            return Grip::Turn;
        }
        let under = uv.at(self.to_world(place));
        let is_on_border = |axis: &usize| {
            let spacing = self.gradients(uv)[*axis].length().recip();
            let points_from = |other: f64| (under[*axis] - other).abs() * spacing;
            spacing >= MIN_DRAGGED_SPACING
                && points_from(under[*axis].round()) <= 3.5
                && points_from(uv.at(pivot)[*axis]) >= 16.0
        };
        (0..2).find(is_on_border).map_or(Grip::Move, Grip::Scale)
    }
}

impl UvView {
    /// Returns the whole of a drag so far, with the id that owns it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        face: &PlacedFace,
        height: f32,
    ) -> Option<(Id, UvEdit)> {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, WidgetType::Other, "UV view");
        if self.shown.replace(face.id) != Some(face.id) || response.double_clicked() {
            self.framing = Framing::default();
        }
        self.navigate(ui, &response, face);
        let plan = Plan::new(rect, face, &self.framing);
        let edit = self.follow_drag(ui, &response, &plan, face);
        let pivot = self.pivot(&plan, face);
        let hovered = response.hover_pos().map(|place| plan.grip_at(place, &face.uv(), pivot));
        let grip = self.drag.as_ref().map(|drag| drag.grip).or(hovered);

        let painter = ui.painter_at(rect);
        let picture = self.backdrop.picture(ui.ctx(), &face.look.material, &mut workspace.project.assets);
        paint_texture(&painter, &plan, face, &picture);
        paint_borders(&painter, &plan, &face.uv());
        paint_outline(&painter, &plan, face);
        paint_handles(&painter, &plan, &face.uv(), pivot, grip);
        if let Some(grip) = grip {
            show_hint(ui, &painter, rect, grip);
        }
        Some((response.id, edit?))
    }

    fn pivot(&self, plan: &Plan, face: &PlacedFace) -> DVec3 {
        face.center() + plan.axes.lift(self.framing.pivot)
    }

    /// The wheel zooms towards the pointer, and the middle and right buttons pan.
    fn navigate(&mut self, ui: &Ui, response: &Response, face: &PlacedFace) {
        let before = Plan::new(response.rect, face, &self.framing);
        if response.dragged_by(PointerButton::Middle) || response.dragged_by(PointerButton::Secondary) {
            self.framing.pan -= before.to_metres(response.drag_delta());
        } else if let Some(place) = response.hover_pos() {
            let notches = ui.input(viewport::widget::wheel_notches);
            ui.input_mut(|input| input.smooth_scroll_delta = Vec2::ZERO);
            self.framing.zoom_notches = (self.framing.zoom_notches + notches).clamp(-10.0, 30.0);
            let after = Plan::new(response.rect, face, &self.framing);
            self.framing.pan += before.axes.flatten(before.to_world(place) - after.to_world(place));
        }
    }

    fn follow_drag(&mut self, ui: &Ui, response: &Response, plan: &Plan, face: &PlacedFace) -> Option<UvEdit> {
        if response.drag_started_by(PointerButton::Primary)
            && let Some(origin) = ui.input(|input| input.pointer.press_origin())
        {
            let pivot = self.pivot(plan, face);
            self.drag = Some(UvDrag {
                grip: plan.grip_at(origin, &face.uv(), pivot),
                face: face.clone(),
                from: plan.to_world(origin),
                pivot,
                metres_per_point: plan.points_per_metre.recip(),
            });
        }
        if !response.dragged_by(PointerButton::Primary) || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.drag = None;
        }
        let drag = self.drag.as_ref()?;
        let to = plan.to_world(response.interact_pointer_pos()?);
        if drag.grip == Grip::Pivot {
            self.framing.pivot = plan.axes.flatten(drag.pivot_at(to) - face.center());
        }
        if !response.drag_started() && response.drag_delta() == Vec2::ZERO {
            return None;
        }
        drag.edit(to, !ui.input(|input| input.modifiers.command))
    }
}

/// Dim all over the view, and as it is on the face.
fn paint_texture(painter: &Painter, plan: &Plan, face: &PlacedFace, picture: &Picture) {
    let uv = face.uv();
    let in_image = |place: Pos2| picture.image_from_uv.as_daffine2().transform_point2(uv.at(plan.to_world(place)));
    // Whole repeats are taken off, so that a face far from the origin keeps its precision.
    let whole = in_image(plan.rect.center()).floor();
    let rect = plan.rect;
    let around = vec![rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    let on_face = face.corners.iter().map(|corner| plan.to_window(*corner)).collect();
    painter.rect_filled(rect, 0.0, Color32::from_gray(24));
    for (corners, color) in [(around, picture.tint * Color32::from_gray(120)), (on_face, picture.tint)] {
        let mut mesh = Mesh::with_texture(picture.texture);
        for pos in corners {
            let uv = (in_image(pos) - whole).as_vec2().to_array().into();
            mesh.vertices.push(egui::epaint::Vertex { pos, uv, color });
        }
        for last in 2..mesh.vertices.len() as u32 {
            mesh.add_triangle(0, last - 1, last);
        }
        painter.add(mesh);
    }
}

/// A line wherever U or V is whole.
fn paint_borders(painter: &Painter, plan: &Plan, uv: &UvMapping) {
    let radius = f64::from(plan.rect.size().length()) * 0.5;
    let at_middle = uv.at(plan.middle);
    let to_window = |offset: DVec2| plan.rect.center() + vec2(offset.x as f32, offset.y as f32);
    for (axis, gradient) in plan.gradients(uv).into_iter().enumerate() {
        let spacing = gradient.length().recip();
        if !(MIN_DRAWN_SPACING..1e9).contains(&spacing) {
            continue;
        }
        let across = gradient * spacing;
        let count = (radius / spacing).ceil() as i32 + 1;
        for line in -count..=count {
            let middle = across * (f64::from(line) - at_middle[axis].fract()) * spacing;
            let ends = [-radius, radius].map(|along| to_window(middle + across.perp() * along));
            painter.line_segment(ends, (1.0, Color32::from_white_alpha(46)));
        }
    }
}

fn paint_outline(painter: &Painter, plan: &Plan, face: &PlacedFace) {
    let corners: Vec<_> = face.corners.iter().map(|corner| plan.to_window(*corner)).collect();
    for stroke in [(3.5, Color32::from_black_alpha(150)), (1.5, OUTLINE_COLOR)] {
        painter.add(Shape::closed_line(corners.clone(), stroke));
    }
}

fn paint_handles(painter: &Painter, plan: &Plan, uv: &UvMapping, pivot: DVec3, lit: Option<Grip>) {
    let center = plan.to_window(pivot);
    let color_of = |grip, plain| if lit == Some(grip) { HANDLE_COLOR } else { plain };
    let shadow = Color32::from_black_alpha(150);
    painter.circle_stroke(center, RING - 1.0, (3.5, shadow));
    painter.circle_stroke(center, RING, (1.5, color_of(Grip::Turn, Color32::WHITE)));
    for (grip, offset) in plan.scale_handles(uv) {
        let color = color_of(grip, if let Grip::Scale(axis) = grip { axis_color(axis) } else { Color32::WHITE });
        if grip != Grip::ScaleEvenly {
            painter.line_segment([center, center + offset], (3.5, shadow));
            painter.line_segment([center, center + offset], (1.5, color));
        }
        let square = Rect::from_center_size(center + offset, Vec2::splat(8.0));
        painter.rect(square, 1.0, color, (1.0, Color32::BLACK), egui::StrokeKind::Outside);
    }
    painter.circle(center, 4.0, color_of(Grip::Pivot, Color32::WHITE), (1.0, Color32::BLACK));
}

fn show_hint(ui: &Ui, painter: &Painter, rect: Rect, grip: Grip) {
    let (cursor, hint) = match grip {
        Grip::Move => (CursorIcon::Move, "Drag to move. Ctrl stops snapping"),
        Grip::Scale(_) => (CursorIcon::Crosshair, "Drag to scale about the dot"),
        Grip::ScaleEvenly => (CursorIcon::Crosshair, "Drag to scale evenly about the dot"),
        Grip::Turn => (CursorIcon::Grab, "Drag to turn about the dot"),
        Grip::Pivot => (CursorIcon::PointingHand, "Drag the dot to scale and turn about"),
    };
    ui.set_cursor_icon(cursor);
    let strip = rect.with_min_y(rect.bottom() - 20.0);
    painter.rect_filled(strip, 0.0, Color32::from_black_alpha(170));
    painter.text(strip.center(), Align2::CENTER_CENTER, hint, theme::text_font(), Color32::WHITE);
}
