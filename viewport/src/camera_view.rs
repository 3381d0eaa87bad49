use engine_core::Bounds;
use engine_core::level::{Camera, Facing, Projection};
use glam::camera::rh::proj::opengl;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4, vec2};

/// How high the screen counts as, for what is anchored to it.
const SCREEN_METRES: f32 = 10.0;

/// A point of view and the size of its picture. Screen positions are in the units of `size`, from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraView {
    pub position: Vec3,
    pub orientation: Quat,
    pub lens: Camera,
    pub size: Vec2,
    /// How far ahead the things of interest are. Shadows and the grid are sharpest there.
    pub focus: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How far along it meets a plane, if it does.
    pub fn distance_to_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let slope = self.direction.dot(normal);
        Some((point - self.origin).dot(normal) / slope).filter(|distance| slope.abs() > 1e-5 && *distance >= 0.0)
    }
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
        Self { position: world_from_camera.translation.into(), orientation, lens, size, focus: lens.far.min(15.0) }
    }

    pub fn forward(&self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.lens.projection, Projection::Orthographic { .. })
    }

    pub fn eye_from_world(&self) -> Mat4 {
        Mat4::from_quat(self.orientation.inverse()) * Mat4::from_translation(-self.position)
    }

    pub fn clip_from_eye(&self) -> Mat4 {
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

    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_eye() * self.eye_from_world()
    }

    /// Half the width and height of what is seen at `depth`.
    pub fn half_extent(&self, depth: f32) -> Vec2 {
        let half_height = match self.lens.projection {
            Projection::Perspective { field_of_view } => (field_of_view.to_radians() * 0.5).tan() * depth,
            Projection::Orthographic { height } => height * 0.5,
        };
        vec2(half_height * self.size.x / self.size.y, half_height)
    }

    /// How far ahead of the eye a point is.
    pub fn depth_of(&self, world: Vec3) -> f32 {
        (world - self.position).dot(self.forward())
    }

    /// The point at `depth` that is seen at a screen position.
    pub fn unproject(&self, screen: Vec2, depth: f32) -> Vec3 {
        let across = (screen / self.size * 2.0 - 1.0) * vec2(1.0, -1.0) * self.half_extent(depth);
        self.position + self.orientation * across.extend(-depth)
    }

    /// `None` behind the near plane.
    pub fn project(&self, world: Vec3) -> Option<Vec2> {
        let local = self.orientation.inverse() * (world - self.position);
        let screen = (local.truncate() / self.half_extent(-local.z) * vec2(0.5, -0.5) + 0.5) * self.size;
        (-local.z >= self.lens.near && screen.is_finite()).then_some(screen)
    }

    /// The part of a line that lies ahead of the near plane, on screen.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let near = self.lens.near + self.lens.near.abs() * 0.1;
        let cut = |point: Vec3, other: Vec3| {
            let (depth, other_depth) = (self.depth_of(point), self.depth_of(other));
            let share = if depth < near { (near - depth) / (other_depth - depth) } else { 0.0 };
            self.project(point.lerp(other, share.clamp(0.0, 1.0)))
        };
        Some([cut(from, to)?, cut(to, from)?])
    }

    /// The least and greatest screen corner of a box; the whole picture if the box reaches behind the eye.
    pub fn project_bounds(&self, bounds: &Bounds) -> [Vec2; 2] {
        let mut corners = bounds.corners().into_iter().map(|corner| self.project(corner));
        let grow = |[min, max]: [Vec2; 2], corner: Option<Vec2>| Some([min.min(corner?), max.max(corner?)]);
        corners.try_fold([Vec2::INFINITY, Vec2::NEG_INFINITY], grow).unwrap_or([Vec2::ZERO, self.size])
    }

    pub fn ray(&self, screen: Vec2) -> Ray {
        let across = (screen / self.size * 2.0 - 1.0) * vec2(1.0, -1.0) * self.half_extent(1.0);
        let direction = if self.is_orthographic() { Vec3::NEG_Z } else { across.extend(-1.0).normalize() };
        Ray { origin: self.unproject(screen, self.lens.near), direction: self.orientation * direction }
    }

    /// Where something goes that turns to the eye, or stays on its screen.
    pub(crate) fn faced(&self, facing: Facing, world_from_local: &Affine3A) -> Affine3A {
        let depth = self.lens.near + self.lens.near.abs() * 0.05;
        let (scale, place) = match facing {
            Facing::Screen { anchor } => (
                Vec3::splat(self.half_extent(depth).y * 2.0 / SCREEN_METRES),
                self.unproject(anchor * self.size, depth),
            ),
            _ => (
                Vec3::AXES.map(|axis| world_from_local.transform_vector3(axis).length()).into(),
                world_from_local.translation.into(),
            ),
        };
        Affine3A::from_scale_rotation_translation(scale, self.orientation, place)
    }

    /// The space seen through a rectangle of the screen.
    pub(crate) fn frustum(&self, [min, max]: [Vec2; 2]) -> Frustum {
        let to_clip = |screen: Vec2| (screen / self.size * 2.0 - 1.0) * vec2(1.0, -1.0);
        let (a, b) = (to_clip(min), to_clip(max));
        Frustum::of(&self.clip_from_world(), a.min(b), a.max(b))
    }
}

/// Six planes that face inward.
pub(crate) struct Frustum([Vec4; 6]);

impl Frustum {
    pub fn of(clip_from_world: &Mat4, min: Vec2, max: Vec2) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self([x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y, w + z, w - z])
    }

    pub fn touches(&self, bounds: &Bounds) -> bool {
        self.holds(bounds, 0.5)
    }

    pub fn encloses(&self, bounds: &Bounds) -> bool {
        self.holds(bounds, -0.5)
    }

    fn holds(&self, bounds: &Bounds, slack: f32) -> bool {
        let (center, reach) = (bounds.center().extend(1.0), (bounds.size() * slack).extend(0.0));
        self.0.iter().all(|plane| plane.dot(center) + plane.abs().dot(reach) >= 0.0)
    }
}
