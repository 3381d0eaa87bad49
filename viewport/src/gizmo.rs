//! The move, rotate and scale handles. They report how far a drag has come; the caller applies that.

use glam::{DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use transform_gizmo::math::Transform;
use transform_gizmo::{
    Color32, EnumSet, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoResult, GizmoVisuals, Rect,
};

use crate::camera::CameraView;

/// The sRGB colours of X, Y and Z wherever axes are shown.
pub const AXIS_COLORS: [[u8; 3]; 3] = [[238, 84, 92], [128, 204, 72], [72, 142, 250]];

/// Which handles are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Arrows along the axes, and squares for the planes between them.
    #[default]
    Move,
    /// A ring around each axis, and one around the line of sight.
    Rotate,
    /// A handle on each axis, and one for all three.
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
        // The first call ends any drag and brings the handles to their place; the second finds the one hovered.
        self.update(None, Button::Up);
        self.update(pointer, Button::Up);
        self.handles.is_focused()
    }

    /// Starts a drag if `pointer` is over a handle.
    pub fn grab(&mut self, pointer: Vec2) -> bool {
        self.update(Some(pointer), Button::JustPressed);
        self.handles.is_focused()
    }

    /// Follows the pointer, and returns the whole motion since [`Self::grab`]. Turns snap to `angle_step` radians.
    pub fn drag(&mut self, pointer: Vec2, angle_step: Option<f32>) -> Option<Motion> {
        let snapping = angle_step.is_some();
        let snap_angle = angle_step.unwrap_or(1.0);
        self.handles.update_config(GizmoConfig { snapping, snap_angle, ..*self.handles.config() });
        let vector = |vector| DVec3::from(vector).as_vec3();
        let motion = match self.update(Some(pointer), Button::Held)? {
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

    fn update(&mut self, pointer: Option<Vec2>, button: Button) -> Option<GizmoResult> {
        let interaction = GizmoInteraction {
            cursor_pos: pointer.unwrap_or_default().into(),
            hovered: pointer.is_some(),
            drag_started: button == Button::JustPressed,
            dragging: button != Button::Up,
        };
        self.handles.update(interaction, &[self.frame]).map(|(result, _)| result)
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
        egui::Mesh { indices: drawn.indices, vertices, ..egui::Mesh::default() }
    }
}

fn visuals() -> GizmoVisuals {
    let [x_color, y_color, z_color] = AXIS_COLORS.map(|[r, g, b]| Color32::from_rgb(r, g, b));
    GizmoVisuals {
        x_color,
        y_color,
        z_color,
        s_color: Color32::from_gray(235),
        inactive_alpha: 0.9,
        highlight_alpha: 1.0,
        highlight_color: Some(Color32::from_rgb(255, 226, 92)),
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
