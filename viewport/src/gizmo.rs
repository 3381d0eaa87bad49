//! The move, rotate and scale handles. They report how far a drag has come; the caller applies that.

use glam::{BVec3, DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use transform_gizmo::math::Transform;
use transform_gizmo::{
    Color32, EnumSet, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult, GizmoVisuals, Rect,
};

use crate::camera::CameraView;

/// The sRGB colours of X, Y and Z wherever axes are shown.
pub const AXIS_COLORS: [[u8; 3]; 3] = [[238, 84, 92], [128, 204, 72], [72, 142, 250]];

const HANDLE_COLOR: [u8; 3] = [235; 3];
const HIGHLIGHT_COLOR: [u8; 3] = [255, 226, 92];
/// The scale gizmo's centre can be grabbed from this far away, in screen units.
const CENTER_REACH: f32 = 13.0;
/// A drag of the centre that goes this far right or up doubles the size.
const DOUBLING_DISTANCE: f32 = 150.0;
/// The move gizmo's inner ring can be grabbed from no farther than this. A square that is seen face on is farther out.
const INNER_RING_REACH: f32 = 30.0;
/// No drag shrinks things by more than this, and the centre grows them by no more.
const MAX_FACTOR: f32 = 1000.0;

/// Which handles are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Arrows along the axes, and squares for the planes between them.
    #[default]
    Move,
    /// A ring around each axis, and one around the line of sight.
    Rotate,
    /// A handle on each axis, and a ring and a square at the centre for all three.
    Scale,
}

/// Where the handles are, and which way their axes point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// In world space.
    pub origin: Vec3,
    /// Turns the world's axes into the handles'.
    pub axes: Quat,
}

/// All of a drag so far, in the axes of its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// An offset, in metres.
    Move(Vec3),
    /// A rotation about the frame's origin.
    Turn {
        /// Of unit length.
        axis: Vec3,
        /// Anticlockwise, seen from where the axis points.
        radians: f32,
    },
    /// A factor for each axis, always above zero.
    Scale(Vec3),
}

/// One set of handles, and the drag on them if there is one.
#[derive(Default)]
pub struct Gizmo {
    handles: transform_gizmo::Gizmo,
    frame: Transform,
    mode: Mode,
    /// Where the frame's origin is on screen.
    center: Option<Vec2>,
    /// The line of sight, in the frame's axes.
    forward: Vec3,
    is_center_hovered: bool,
    grabbed: Option<Grabbed>,
}

/// The handle that is being dragged.
#[derive(Clone, Copy)]
enum Grabbed {
    /// The scale gizmo's centre. It is our own, since the library scales by the ratio of two distances from there.
    Center {
        pressed_at: Vec2,
    },
    Other {
        axes: BVec3,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Button {
    Up,
    JustPressed,
    Held,
}

impl Gizmo {
    /// Shows the handles of `mode` at `frame`. Returns whether `pointer` is over one.
    pub fn place(
        &mut self,
        view: &CameraView,
        pixels_per_unit: f32,
        mode: Mode,
        frame: Frame,
        pointer: Option<Vec2>,
    ) -> bool {
        self.handles.update_config(GizmoConfig {
            view_matrix: view.view_from_world().as_dmat4().into(),
            projection_matrix: view.clip_from_view().as_dmat4().into(),
            viewport: Rect::from_min_max([0.0, 0.0].into(), view.size.to_array().into()),
            modes: handles_of(mode),
            orientation: GizmoOrientation::Local,
            pixels_per_point: pixels_per_unit,
            visuals: visuals(),
            ..GizmoConfig::default()
        });
        let rotation = frame.axes.as_dquat().normalize();
        self.frame = Transform::from_scale_rotation_translation(DVec3::ONE, rotation, frame.origin.as_dvec3());
        self.mode = mode;
        self.center = view.project(frame.origin);
        self.forward = frame.axes.inverse() * view.forward();
        self.grabbed = None;
        self.is_center_hovered = pointer.is_some_and(|pointer| self.is_on_scale_center(pointer));
        // The first call ends any drag and brings the handles to their place; the second finds the one hovered.
        self.update(None, Button::Up);
        self.update(pointer.filter(|_| !self.is_center_hovered), Button::Up);
        self.is_center_hovered || self.handles.is_focused()
    }

    /// Starts a drag if `pointer` is over a handle.
    pub fn grab(&mut self, pointer: Vec2) -> bool {
        self.is_center_hovered = self.is_on_scale_center(pointer);
        if self.is_center_hovered {
            self.grabbed = Some(Grabbed::Center { pressed_at: pointer });
            return true;
        }
        self.update(Some(pointer), Button::JustPressed);
        self.grabbed = self.handles.is_focused().then(|| Grabbed::Other { axes: self.probe_axes(pointer) });
        self.grabbed.is_some()
    }

    /// The axes of the frame that the handle being dragged acts on: one for an arrow or a ring, two for a plane, and
    /// all three for a centre or a ring that faces the camera. None without a drag.
    pub fn grabbed_axes(&self) -> BVec3 {
        match self.grabbed {
            Some(Grabbed::Center { .. }) => BVec3::TRUE,
            Some(Grabbed::Other { axes }) => axes,
            None => BVec3::FALSE,
        }
    }

    fn is_on_scale_center(&self, pointer: Vec2) -> bool {
        self.mode == Mode::Scale && self.is_near_center(pointer, CENTER_REACH)
    }

    fn is_near_center(&self, pointer: Vec2, reach: f32) -> bool {
        self.center.is_some_and(|center| center.distance(pointer) <= reach)
    }

    /// The library does not tell which handle is held, so copies of the drag are nudged each way to see what changes.
    fn probe_axes(&self, pointer: Vec2) -> BVec3 {
        let mut change = DVec3::ZERO;
        for nudge in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let nudged = interaction(Some(pointer + nudge * 3.0), Button::Held);
            let result = self.handles.clone().update(nudged, &[self.frame]).map(|(result, _)| result);
            change += match result {
                Some(GizmoResult::Translation { total, .. }) => DVec3::from(total).abs(),
                Some(GizmoResult::Scale { total }) => (DVec3::from(total) - 1.0).abs(),
                Some(GizmoResult::Rotation { is_view_axis: true, .. }) => DVec3::ONE,
                Some(GizmoResult::Rotation { axis, .. }) => DVec3::from(axis).abs(),
                Some(GizmoResult::Arcball { .. }) | None => DVec3::ZERO,
            };
        }
        let axes = change.cmpgt(DVec3::splat(change.max_element() * 1e-5));
        // Seen along an axis, the inner ring moves things just as the square of the other two does.
        let moves_across_view =
            axes.bitmask().count_ones() == 2 && Vec3::select(axes, self.forward, Vec3::ZERO).length() < 0.01;
        if moves_across_view && self.is_near_center(pointer, INNER_RING_REACH) { BVec3::TRUE } else { axes }
    }

    /// Follows the pointer, and returns the whole motion since [`Self::grab`]. Turns snap to `angle_step` radians.
    pub fn drag(&mut self, pointer: Vec2, angle_step: Option<f32>) -> Option<Motion> {
        if let Some(Grabbed::Center { pressed_at }) = self.grabbed {
            let travel = pointer - pressed_at;
            let factor = ((travel.x - travel.y) / DOUBLING_DISTANCE).exp2().clamp(MAX_FACTOR.recip(), MAX_FACTOR);
            return factor.is_finite().then_some(Motion::Scale(Vec3::splat(factor)));
        }
        let snapping = angle_step.is_some();
        let snap_angle = angle_step.unwrap_or(1.0);
        self.handles.update_config(GizmoConfig { snapping, snap_angle, ..*self.handles.config() });
        let vector = |vector| DVec3::from(vector).as_vec3();
        let motion = match self.update(Some(pointer), Button::Held)? {
            GizmoResult::Translation { total, .. } => Motion::Move(vector(total)),
            GizmoResult::Scale { total } => Motion::Scale(vector(total).max(Vec3::splat(MAX_FACTOR.recip()))),
            GizmoResult::Rotation { axis, total, is_view_axis, .. } => {
                let frame_from_world = glam::DQuat::from(self.frame.rotation).inverse().as_quat();
                let axis = if is_view_axis { frame_from_world * vector(axis) } else { vector(axis) };
                Motion::Turn { axis: axis.normalize_or(Vec3::Y), radians: -total as f32 }
            }
            GizmoResult::Arcball { .. } => return None,
        };
        let (Motion::Move(amount) | Motion::Scale(amount) | Motion::Turn { axis: amount, .. }) = motion;
        amount.is_finite().then_some(motion)
    }

    fn update(&mut self, pointer: Option<Vec2>, button: Button) -> Option<GizmoResult> {
        self.handles.update(interaction(pointer, button), &[self.frame]).map(|(result, _)| result)
    }

    /// The handles as triangles in screen units, moved by `offset`.
    #[cfg(feature = "widget")]
    pub fn mesh(&self, offset: egui::Vec2) -> egui::Mesh {
        let drawn = self.handles.draw();
        let vertex = |(position, [r, g, b, a]): ([f32; 2], [f32; 4])| egui::epaint::Vertex {
            pos: egui::Pos2::from(position) + offset,
            uv: egui::epaint::WHITE_UV,
            color: egui::Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect();
        let mut mesh = egui::Mesh { indices: drawn.indices, vertices, ..egui::Mesh::default() };
        if let Some(center) = self.center
            && self.mode == Mode::Scale
            && !matches!(self.grabbed, Some(Grabbed::Other { .. }))
        {
            let [r, g, b] = if self.is_center_hovered { HIGHLIGHT_COLOR } else { HANDLE_COLOR };
            let center = egui::pos2(center.x, center.y) + offset;
            let square = egui::Rect::from_center_size(center, egui::Vec2::splat(CENTER_REACH));
            mesh.add_colored_rect(square, egui::Color32::from_rgb(r, g, b));
        }
        mesh
    }
}

fn interaction(pointer: Option<Vec2>, button: Button) -> GizmoInteraction {
    GizmoInteraction {
        cursor_pos: pointer.unwrap_or_default().into(),
        hovered: pointer.is_some(),
        drag_started: button == Button::JustPressed,
        dragging: button != Button::Up,
    }
}

fn visuals() -> GizmoVisuals {
    let color = |[r, g, b]: [u8; 3]| Color32::from_rgb(r, g, b);
    let [x_color, y_color, z_color] = AXIS_COLORS.map(color);
    GizmoVisuals {
        x_color,
        y_color,
        z_color,
        s_color: color(HANDLE_COLOR),
        inactive_alpha: 0.9,
        highlight_alpha: 1.0,
        highlight_color: Some(color(HIGHLIGHT_COLOR)),
        stroke_width: 3.5,
        gizmo_size: 90.0,
    }
}

fn handles_of(mode: Mode) -> EnumSet<GizmoMode> {
    use GizmoMode::*;
    match mode {
        Mode::Move => GizmoMode::all_translate(),
        Mode::Rotate => RotateX | RotateY | RotateZ | RotateView,
        Mode::Scale => ScaleX | ScaleY | ScaleZ | ScaleUniform,
    }
}
