//! The camera that editors move.

use std::f32::consts::{FRAC_PI_2, PI};

use engine_core::Bounds;
use engine_core::level::{Camera, Projection};
use glam::{EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::view::CameraView;

/// In degrees, from top to bottom.
const FIELD_OF_VIEW: f32 = 45.0;

/// An editor's camera: a yaw and a pitch about a target, so it never rolls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrbitCamera {
    /// The point that it looks at and swings around.
    pub target: Vec3,
    /// Metres from the target. In an orthographic view this sets the zoom.
    pub distance: f32,
    /// Radians about Y; at zero it looks along −Z.
    pub yaw: f32,
    /// Radians; below zero it looks down.
    pub pitch: f32,
    /// Whether it shows things without perspective.
    pub is_orthographic: bool,
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self { target: Vec3::ZERO, distance: 14.0, yaw: 0.6, pitch: -0.45, is_orthographic: false }
    }
}

impl OrbitCamera {
    /// Its yaw and pitch as one rotation.
    pub fn orientation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// Where it stands.
    pub fn position(&self) -> Vec3 {
        self.target + self.orientation() * Vec3::Z * self.distance
    }

    /// The height of what is seen at the target.
    fn height(&self) -> f32 {
        2.0 * self.distance * (FIELD_OF_VIEW.to_radians() * 0.5).tan()
    }

    /// What it sees in a picture of `size`.
    pub fn camera_view(&self, size: Vec2) -> CameraView {
        let lens = if self.is_orthographic {
            let reach = (self.distance * 10.0).max(500.0);
            Camera { projection: Projection::Orthographic { height: self.height() }, near: -reach, far: reach }
        } else {
            // As far out as it can be without cutting into things, since depth precision hangs on it.
            let near = (self.distance * 0.01).min(0.1).max(self.distance * 0.002);
            Camera { projection: Projection::Perspective { field_of_view: FIELD_OF_VIEW }, near, far: near * 1e5 }
        };
        let size = size.max(Vec2::ONE);
        CameraView {
            position: self.position(),
            orientation: self.orientation(),
            lens,
            size,
            focus: self.distance,
            section: None,
        }
    }

    /// Swings around the target by a yaw and a pitch. An orthographic view along an axis becomes a perspective one.
    pub fn orbit(&mut self, radians: Vec2) {
        if radians != Vec2::ZERO && self.facing_axis().is_some() {
            self.is_orthographic = false;
        }
        self.yaw = (self.yaw + radians.x + PI).rem_euclid(2.0 * PI) - PI;
        self.pitch = (self.pitch + radians.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns on the spot.
    pub fn look(&mut self, radians: Vec2) {
        let position = self.position();
        self.orbit(radians);
        self.target += position - self.position();
    }

    /// Moves right and back from where it faces, and up in the world.
    #[cfg(feature = "widget")]
    pub(crate) fn fly(&mut self, metres: Vec3) {
        self.target += self.orientation() * metres.with_y(0.0) + Vec3::Y * metres.y;
    }

    /// Slides so that the target follows a drag across a picture `height` tall.
    #[cfg(feature = "widget")]
    pub(crate) fn pan(&mut self, drag: Vec2, height: f32) {
        self.target += self.orientation() * Vec3::new(-drag.x, drag.y, 0.0) * self.height() / height.max(1.0);
    }

    /// Multiplies the distance, keeping `anchor` where it is on screen.
    #[cfg(feature = "widget")]
    pub(crate) fn zoom(&mut self, factor: f32, anchor: Vec3) {
        let distance = Self::clamp_distance(self.distance * factor);
        self.target = anchor + (self.target - anchor) * (distance / self.distance);
        self.distance = distance;
    }

    /// Fits `bounds` in a picture of `size`, from the present direction.
    pub fn frame(&mut self, bounds: &Bounds, size: Vec2) {
        if bounds.is_empty() || !bounds.radius().is_finite() {
            return;
        }
        let slope = self.slope(size) * 0.88;
        let distance_to_see = |corner: Vec3| {
            let local = self.orientation().inverse() * (corner - bounds.center());
            (local.truncate().abs() / slope).max_element() + if self.is_orthographic { 0.0 } else { local.z }
        };
        let distance = bounds.corners().map(distance_to_see).into_iter().fold(bounds.radius() * 1.1, f32::max);
        self.distance = if distance > 1e-6 { Self::clamp_distance(distance) } else { 3.0 };
        self.target = bounds.center();
    }

    /// Half the width and height of what it would see from a distance of one.
    pub(crate) fn slope(&self, size: Vec2) -> Vec2 {
        Self { distance: 1.0, ..*self }.camera_view(size).half_extent(1.0)
    }

    pub(crate) fn clamp_distance(distance: f32) -> f32 {
        distance.clamp(1e-3, 1e6)
    }

    /// An orthographic view from the side that `axis` points to.
    pub fn view_from(&mut self, axis: Vec3) {
        // Adding zero turns −0 into +0, for which the angle would differ.
        self.yaw = if axis.y == 0.0 { axis.x.atan2(axis.z + 0.0) } else { 0.0 };
        self.pitch = -axis.y.asin();
        self.is_orthographic = true;
    }

    /// The world axis that points straight at the viewer, if one does.
    pub fn facing_axis(&self) -> Option<Vec3> {
        let back = self.orientation() * Vec3::Z;
        let is_along_axis = back.abs().max_element() > 1.0 - 1e-6;
        // Adding zero turns −0 into +0.
        is_along_axis.then_some(back.round() + 0.0)
    }

    /// Takes the place and direction of `view`, without its roll.
    pub fn stand_at(&mut self, view: &CameraView) {
        let (yaw, pitch, _roll) = view.orientation.to_euler(EulerRot::YXZ);
        self.yaw = yaw;
        self.pitch = pitch;
        self.is_orthographic = view.is_orthographic();
        self.target += view.position - self.position();
    }
}
