//! The handles of a light's range, cone and size.

use authoring::{EditError, Transaction};
use engine_core::document::{Format, Record};
use engine_core::level::{Light, LightKind};
use glam::Vec3;
use shell::widgets::number_text;

use crate::components::handle::{Handle, HandleEdit, sides};

/// In metres. At zero the light would go out, and its handles would lie on each other.
const LEAST_RANGE: f32 = 0.1;
/// In degrees.
const LEAST_OUTER_ANGLE: f32 = 1.0;

pub fn all(_: &Format, record: &Record) -> Vec<Handle> {
    let Some(light) = record.component::<Light>() else { return Vec::new() };
    let outwards = |side: Vec3, radius: f32, edit| Handle::new(side * radius, Some(side), edit);
    let mut handles = Vec::new();
    match light.kind {
        LightKind::Sun => return handles,
        LightKind::Point { range } => handles.extend(sides().map(|side| outwards(side, range, LightEdit::Range))),
        LightKind::Spot { range, inner_angle, outer_angle } => {
            handles.push(outwards(Vec3::NEG_Z, range, LightEdit::Range));
            // The two cones have their handles a quarter turn apart, since they can be equally wide.
            handles.extend([Vec3::X, Vec3::NEG_X].map(|side| on_rim(side, range, outer_angle, LightEdit::OuterAngle)));
            handles.extend([Vec3::Y, Vec3::NEG_Y].map(|side| on_rim(side, range, inner_angle, LightEdit::InnerAngle)));
        }
    }
    // Between the gizmo's arrows, and one of the two shows from any side.
    let size = light.size.unwrap_or(light.least_automatic_size());
    for side in [Vec3::new(-1.0, 0.0, -1.0), Vec3::new(-1.0, -1.0, 0.0)] {
        handles.push(outwards(side.normalize(), size, LightEdit::Size));
    }
    handles
}

/// It slides along the tangent of the arc that the rim would follow.
fn on_rim(side: Vec3, range: f32, degrees: f32, edit: LightEdit) -> Handle {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let outwards = side * cos + Vec3::Z * sin;
    Handle::new((side * sin + Vec3::NEG_Z * cos) * range, Some(outwards), edit)
}

#[derive(Clone, Copy, PartialEq)]
enum LightEdit {
    Range,
    InnerAngle,
    OuterAngle,
    Size,
}

impl LightEdit {
    /// What the field becomes when its handle is at `to`.
    fn value(self, handle: &Handle, to: Vec3) -> f32 {
        let axis = handle.axis.unwrap_or_default();
        let centimetres = (to.dot(axis) * 100.0).round();
        // At no angle only the axis says which side a handle is on, and at a right angle only its place does.
        let side = (axis + handle.local).with_z(0.0).normalize_or_zero();
        let degrees = to.dot(side).atan2(-to.z).to_degrees().round();
        // Adding zero keeps -0 out of the file.
        match self {
            Self::Range => (centimetres / 100.0).max(LEAST_RANGE),
            Self::Size => (centimetres / 100.0).max(0.0) + 0.0,
            Self::InnerAngle => degrees.clamp(0.0, 90.0) + 0.0,
            Self::OuterAngle => degrees.clamp(LEAST_OUTER_ANGLE, 90.0),
        }
    }

    /// Either cone pushes the other along.
    fn set(self, light: &mut Light, value: f32) {
        match (self, &mut light.kind) {
            (Self::Size, _) => light.size = Some(value),
            (Self::Range, LightKind::Point { range } | LightKind::Spot { range, .. }) => *range = value,
            (Self::InnerAngle, LightKind::Spot { inner_angle, outer_angle, .. }) => {
                *inner_angle = value;
                *outer_angle = outer_angle.max(value);
            }
            (Self::OuterAngle, LightKind::Spot { inner_angle, outer_angle, .. }) => {
                *outer_angle = value;
                *inner_angle = inner_angle.min(value);
            }
            _ => {}
        }
    }
}

impl HandleEdit for LightEdit {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let value = self.value(handle, to);
        tx.update(handle.id, |light: &mut Light| self.set(light, value))
    }

    fn readout(&self, handle: &Handle, to: Vec3) -> Option<String> {
        let number = number_text(self.value(handle, to).into());
        Some(match self {
            Self::Range => format!("Range {number} m"),
            Self::InnerAngle => format!("Inner angle {number}°"),
            Self::OuterAngle => format!("Outer angle {number}°"),
            Self::Size => format!("Size {number} m"),
        })
    }

    fn snaps(&self) -> bool {
        *self == Self::Range
    }

    fn ignores_scale(&self) -> bool {
        true
    }

    fn yields_to_gizmo(&self) -> bool {
        true
    }
}
