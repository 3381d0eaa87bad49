//! The move, rotate and scale handles. They report how far a drag has come; the caller applies that.

use glam::{DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use transform_gizmo::math::Transform;
use transform_gizmo::{
    Color32, EnumSet, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult, GizmoVisuals, Rect,
};

use crate::CameraView;

/// The sRGB colours of X, Y and Z wherever axes are shown.
pub const AXIS_COLORS: [[u8; 3]; 3] = [[238, 84, 92], [128, 204, 72], [72, 142, 250]];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Move,
    Rotate,
    Scale,
}

/// Where the handles are, and which way their axes point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub origin: Vec3,
    pub axes: Quat,
}

/// All of a drag so far, in the axes of its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Move(Vec3),
    Turn {
        axis: Vec3,
        radians: f32,
    },
    /// Each factor is above zero.
    Scale(Vec3),
}

#[derive(Default)]
pub struct Gizmo {
    handles: transform_gizmo::Gizmo,
    frame: Transform,
}

impl Gizmo {
    /// Shows the handles of `mode` at `frame`. Returns whether `pointer` is over one.
    pub fn place(
        &mut self,
        eye: &CameraView,
        pixels_per_unit: f32,
        mode: Mode,
        frame: Frame,
        pointer: Option<Vec2>,
    ) -> bool {
        let [x_color, y_color, z_color] = AXIS_COLORS.map(|[r, g, b]| Color32::from_rgb(r, g, b));
        let visuals = GizmoVisuals {
            x_color,
            y_color,
            z_color,
            s_color: Color32::from_gray(235),
            inactive_alpha: 0.9,
            highlight_alpha: 1.0,
            highlight_color: Some(Color32::from_rgb(255, 226, 92)),
            stroke_width: 3.5,
            gizmo_size: 90.0,
        };
        self.handles.update_config(GizmoConfig {
            view_matrix: eye.eye_from_world().as_dmat4().into(),
            projection_matrix: eye.clip_from_eye().as_dmat4().into(),
            viewport: Rect::from_min_max([0.0, 0.0].into(), eye.size.to_array().into()),
            modes: handles_of(mode),
            orientation: GizmoOrientation::Local,
            pixels_per_point: pixels_per_unit,
            visuals,
            ..GizmoConfig::default()
        });
        let (rotation, translation) = (frame.axes.as_dquat().normalize(), frame.origin.as_dvec3());
        self.frame = Transform::from_scale_rotation_translation(DVec3::ONE, rotation, translation);
        // The first call ends any drag and brings the handles to their place; the second finds the one hovered.
        self.update(None, false, false);
        self.update(pointer, false, false);
        self.handles.is_focused()
    }

    /// Starts a drag if `pointer` is over a handle.
    pub fn grab(&mut self, pointer: Vec2) -> bool {
        self.update(Some(pointer), true, true);
        self.handles.is_focused()
    }

    /// Turns go in steps of `angle_step` radians, if given.
    pub fn drag(&mut self, pointer: Vec2, angle_step: Option<f32>) -> Option<Motion> {
        let (snapping, snap_angle) = (angle_step.is_some(), angle_step.unwrap_or(1.0));
        self.handles.update_config(GizmoConfig { snapping, snap_angle, ..*self.handles.config() });
        let vector = |vector| DVec3::from(vector).as_vec3();
        let motion = match self.update(Some(pointer), false, true)? {
            GizmoResult::Translation { total, .. } => Motion::Move(vector(total)),
            GizmoResult::Scale { total } => Motion::Scale(vector(total).max(Vec3::splat(1e-3))),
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

    fn update(&mut self, pointer: Option<Vec2>, drag_started: bool, dragging: bool) -> Option<GizmoResult> {
        let (cursor_pos, hovered) = (pointer.unwrap_or_default().into(), pointer.is_some());
        let interaction = GizmoInteraction { cursor_pos, hovered, drag_started, dragging };
        self.handles.update(interaction, &[self.frame]).map(|(result, _)| result)
    }

    /// Triangles in screen units, moved by `offset`.
    #[cfg(feature = "widget")]
    pub fn mesh(&self, offset: egui::Vec2) -> egui::Mesh {
        let drawn = self.handles.draw();
        let vertex = |(position, [r, g, b, a]): ([f32; 2], [f32; 4])| egui::epaint::Vertex {
            pos: egui::Pos2::from(position) + offset,
            uv: egui::epaint::WHITE_UV,
            color: egui::Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect();
        egui::Mesh { indices: drawn.indices, vertices, ..egui::Mesh::default() }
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
