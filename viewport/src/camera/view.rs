//! What a camera sees, and the mapping between the world and its picture.

use engine_core::Bounds;
use engine_core::level::{Camera, Facing, Projection};
use glam::camera::rh::proj::opengl;
use glam::{Affine3A, Mat4, Quat, UVec2, Vec2, Vec3, vec2};

use super::frustum::Frustum;
use super::ray::Ray;
use super::section::Section;

/// How high the screen counts as, for what is anchored to it.
const SCREEN_METRES: f32 = 10.0;

/// A point of view and the size of its picture. Screen positions are in the units of `size`, from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    /// In world space.
    pub position: Vec3,
    /// Unturned, it looks along −Z with Y up.
    pub orientation: Quat,
    /// The projection, and the near and far planes.
    pub lens: Camera,
    /// The width and height of the picture, in points or pixels.
    pub size: Vec2,
    /// How far ahead the things of interest are. Shadows and the grid are sharpest there.
    pub focus: f32,
    /// A height in world space. All that is at or above it is cut off, for pictures, shadows and picks alike.
    pub section: Option<f32>,
}

impl CameraView {
    /// What a level's camera sees. Scale is ignored, and a lens that could not form a picture is brought within limits.
    pub fn through(camera: Camera, world_from_camera: &Affine3A, size: Vec2) -> Self {
        let forward = world_from_camera.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let up = world_from_camera.transform_vector3(Vec3::Y).reject_from_normalized(forward).try_normalize();
        let up = up.unwrap_or_else(|| forward.any_orthonormal_vector());
        let orientation = glam::camera::rh::view::look_to_quat(forward, up).inverse();
        let projection = match camera.projection {
            Projection::Perspective { field_of_view } => {
                Projection::Perspective { field_of_view: field_of_view.clamp(1.0, 179.0) }
            }
            Projection::Orthographic { height } => Projection::Orthographic { height: height.max(1e-4) },
        };
        let near = camera.near.max(1e-4);
        let lens = Camera { projection, near, far: camera.far.max(near * 1.01) };
        Self {
            position: world_from_camera.translation.into(),
            orientation,
            lens,
            size,
            focus: lens.far.min(15.0),
            section: None,
        }
    }

    /// The direction that it looks in.
    pub fn forward(&self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    pub(crate) fn right(&self) -> Vec3 {
        self.orientation * Vec3::X
    }

    pub(crate) fn up(&self) -> Vec3 {
        self.orientation * Vec3::Y
    }

    /// The point straight ahead, at the distance of `focus`.
    pub(crate) fn focus_point(&self) -> Vec3 {
        self.position + self.forward() * self.focus
    }

    pub(crate) fn section_plane(&self) -> Option<Section> {
        self.section.and_then(Section::at)
    }

    /// Whether its rays are parallel.
    pub fn is_orthographic(&self) -> bool {
        matches!(self.lens.projection, Projection::Orthographic { .. })
    }

    pub(crate) fn view_from_world(&self) -> Mat4 {
        Mat4::from_quat(self.orientation.inverse()) * Mat4::from_translation(-self.position)
    }

    pub(crate) fn clip_from_view(&self) -> Mat4 {
        let Camera { projection, near, far } = self.lens;
        match projection {
            Projection::Perspective { field_of_view } => {
                opengl::perspective(field_of_view.to_radians(), self.size.x / self.size.y, near, far)
            }
            Projection::Orthographic { .. } => {
                let half = self.half_extent(1.0);
                opengl::orthographic(-half.x, half.x, -half.y, half.y, near, far)
            }
        }
    }

    pub(crate) fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view() * self.view_from_world()
    }

    /// Half the width and height of what is seen at `depth`.
    pub fn half_extent(&self, depth: f32) -> Vec2 {
        let half_height = match self.lens.projection {
            Projection::Perspective { field_of_view } => (field_of_view.to_radians() * 0.5).tan() * depth,
            Projection::Orthographic { height } => height * 0.5,
        };
        vec2(half_height * self.size.x / self.size.y, half_height)
    }

    /// How far ahead of the camera a point is.
    pub fn depth_of(&self, world: Vec3) -> f32 {
        (world - self.position).dot(self.forward())
    }

    /// The point at `depth` that is seen at a screen position.
    pub fn unproject(&self, screen: Vec2, depth: f32) -> Vec3 {
        let across = self.clip_position(screen) * self.half_extent(depth);
        self.position + self.orientation * across.extend(-depth)
    }

    /// Where a point is seen on screen. `None` behind the near plane.
    pub fn project(&self, world: Vec3) -> Option<Vec2> {
        let local = self.orientation.inverse() * (world - self.position);
        let screen = (local.truncate() / self.half_extent(-local.z) * vec2(0.5, -0.5) + 0.5) * self.size;
        (-local.z >= self.lens.near && screen.is_finite()).then_some(screen)
    }

    /// The part of a line that lies ahead of the near plane, on screen.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let near = self.lens.near + self.lens.near.abs() * 0.1;
        let cut = |point: Vec3, other: Vec3| {
            let depth = self.depth_of(point);
            let share = if depth < near { (near - depth) / (self.depth_of(other) - depth) } else { 0.0 };
            self.project(point.lerp(other, share.clamp(0.0, 1.0)))
        };
        Some([cut(from, to)?, cut(to, from)?])
    }

    /// The least and greatest screen corner of a box; the whole picture if the box reaches behind the camera.
    pub(crate) fn project_bounds(&self, bounds: &Bounds) -> [Vec2; 2] {
        let mut min = Vec2::INFINITY;
        let mut max = Vec2::NEG_INFINITY;
        for corner in bounds.corners() {
            let Some(screen) = self.project(corner) else { return [Vec2::ZERO, self.size] };
            min = min.min(screen);
            max = max.max(screen);
        }
        [min, max]
    }

    /// The lower left and upper right corner of what a box covers in a picture of `pixels`, with a margin.
    pub(crate) fn pixels_around(&self, bounds: &Bounds, pixels: UVec2, margin: f32) -> [UVec2; 2] {
        let pixels = pixels.as_vec2();
        let [min, max] = self.project_bounds(bounds).map(|corner| corner / self.size * pixels);
        let lower_left = Vec2::new(min.x, pixels.y - max.y) - margin - 1.0;
        let upper_right = Vec2::new(max.x, pixels.y - min.y) + margin + 1.0;
        [lower_left, upper_right].map(|corner| corner.clamp(Vec2::ZERO, pixels).as_uvec2())
    }

    /// The ray through a screen position, starting at the near plane.
    pub fn ray(&self, screen: Vec2) -> Ray {
        let across = self.clip_position(screen) * self.half_extent(1.0);
        let direction = if self.is_orthographic() { Vec3::NEG_Z } else { across.extend(-1.0).normalize() };
        Ray { origin: self.unproject(screen, self.lens.near), direction: self.orientation * direction }
    }

    /// The transform of something that turns to the camera, or stays on its screen.
    pub(crate) fn faced(&self, facing: Facing, world_from_local: &Affine3A) -> Affine3A {
        if let Facing::Screen { anchor } = facing {
            let depth = self.lens.near + self.lens.near.abs() * 0.05;
            let scale = Vec3::splat(self.half_extent(depth).y * 2.0 / SCREEN_METRES);
            let position = self.unproject(anchor * self.size, depth);
            return Affine3A::from_scale_rotation_translation(scale, self.orientation, position);
        }
        let scale = Vec3::AXES.map(|axis| world_from_local.transform_vector3(axis).length());
        Affine3A::from_scale_rotation_translation(scale.into(), self.orientation, world_from_local.translation.into())
    }

    /// All the space that it sees.
    pub(crate) fn frustum(&self) -> Frustum {
        self.frustum_through([Vec2::ZERO, self.size])
    }

    /// The space seen through a rectangle of the screen.
    pub(crate) fn frustum_through(&self, corners: [Vec2; 2]) -> Frustum {
        let [a, b] = corners.map(|corner| self.clip_position(corner));
        Frustum::part(&self.clip_from_world(), a.min(b), a.max(b))
    }

    /// From −1 to 1 across the picture, with Y up.
    fn clip_position(&self, screen: Vec2) -> Vec2 {
        (screen / self.size * 2.0 - 1.0) * vec2(1.0, -1.0)
    }
}
