//! The plane that a shape is drawn on, with a grid of its own. It is worked out in doubles.

use engine_core::solids::Bounds;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use viewport::CameraView;

use super::placement::metres_per_point;
use crate::ops::{exact, rounded_to};
use crate::tools::tool::{Context, Input, Pointer};

/// In metres, while snapping is off.
pub const FREE_STEP: f64 = 0.05;
/// A line that is nearer than this cosine to the line of sight is too short on screen to follow.
const HEAD_ON: f32 = 0.97;

/// The world axis that a flat view looks along.
pub fn flat_axis(camera: &CameraView) -> Option<usize> {
    let forward = camera.forward().abs();
    (camera.is_orthographic() && forward.max_element() > 0.99).then(|| forward.max_position())
}

/// The grid's step, if snapping is in force.
pub fn exact_grid(cx: &Context, input: &Input) -> Option<f64> {
    cx.grid(input).map(exact)
}

/// How far along a line the pointer has come from `point`, which was under it at `start`.
///
/// If the line points at the camera, the way up the screen stands for it.
pub fn slide(camera: &CameraView, start: Pointer, now: Pointer, point: Vec3, direction: Vec3) -> Option<f32> {
    if start.ray.direction.dot(direction).abs() > HEAD_ON {
        return Some((start.screen.y - now.screen.y) * metres_per_point(camera, point));
    }
    now.along_line(point, direction)
}

/// Its points are in a space of its own, which is the world's unless the plane is slanted.
#[derive(Clone, Copy, Debug)]
pub struct WorkPlane {
    pub world_from_plane: DAffine3,
    /// Where drawing starts.
    pub anchor: DVec3,
    /// The axis that leaves the plane.
    pub across: usize,
    /// 1 or −1: the way along that axis that leads out of the surface.
    pub outward: f64,
    /// Of the face that it lies on. Points snap to its sides as to the grid.
    pub edges: Option<Bounds>,
}

impl WorkPlane {
    pub fn along_axes(anchor: DVec3, across: usize, outward: f64) -> Self {
        Self { world_from_plane: DAffine3::IDENTITY, anchor, across, outward, edges: None }
    }

    /// Through a `point` of a surface, and not yet snapped. On a slant, the grid starts at a corner of the `outline`.
    pub fn on_surface(point: DVec3, normal: DVec3, outline: &[DVec3]) -> Self {
        let axis = normal.abs().max_position();
        if normal[axis].abs() > 1.0 - 1e-9 {
            let edges = (!outline.is_empty()).then(|| Bounds::of(outline.iter().copied()));
            return Self { edges, ..Self::along_axes(point, axis, normal[axis].signum()) };
        }
        // X is level. A slope counts as a floor, and anything steeper as a wall, on which Y leads up.
        let right = DVec3::Y.cross(normal).normalize_or(DVec3::X);
        let is_floor = normal.y.abs() > 0.5;
        let outward = if is_floor { normal.y.signum() } else { 1.0 };
        let up = if is_floor { normal * outward } else { normal.cross(right) };
        let axes = DMat3::from_cols(right, up, right.cross(up));
        let turned = |point: DVec3| axes.transpose() * point;
        let bounds = Bounds::of(outline.iter().copied().chain([point]).map(turned));
        Self {
            world_from_plane: DAffine3::from_mat3_translation(axes, axes * bounds.min),
            anchor: turned(point) - bounds.min,
            across: if is_floor { 1 } else { 2 },
            outward,
            edges: Some(Bounds { min: DVec3::ZERO, max: bounds.size() }),
        }
    }

    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.world_from_plane.transform_point3(point)
    }

    /// In the world.
    pub fn normal(&self) -> DVec3 {
        self.world_from_plane.matrix3.col(self.across) * self.outward
    }

    pub fn point_under(&self, pointer: Pointer) -> Option<DVec3> {
        let point = pointer.on_plane(self.to_world(self.anchor).as_vec3(), self.normal().as_vec3())?;
        Some(self.world_from_plane.inverse().transform_point3(point.as_dvec3()))
    }

    /// The nearest point in the plane that is on a grid through `from`, or on the face's edges.
    pub fn snapped(&self, point: DVec3, from: DVec3, step: f64) -> DVec3 {
        let mut snapped = from + (point - from).map(|metres| rounded_to(metres, step));
        for side in self.edges.iter().flat_map(|edges| [edges.min, edges.max]) {
            snapped = DVec3::select((side - point).abs().cmplt((snapped - point).abs() - 1e-6), side, snapped);
        }
        snapped[self.across] = self.anchor[self.across];
        snapped
    }

    /// The point under the pointer. On a grid it is on the grid. Without one, it is a round distance from the anchor.
    pub fn snapped_under(&self, pointer: Pointer, grid: Option<f64>) -> Option<DVec3> {
        let from = if grid.is_some() { DVec3::ZERO } else { self.anchor };
        Some(self.snapped(self.point_under(pointer)?, from, grid.unwrap_or(FREE_STEP)))
    }
}
