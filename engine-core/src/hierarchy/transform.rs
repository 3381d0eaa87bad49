//! An entity's position, rotation and scale, kept as a person would type them.

use glam::{Affine3A, DAffine3, DMat3, DVec3, EulerRot, Quat, Vec3};

use crate::Reflect;
use crate::document::{Component, Record};
use crate::geometry::decompose;
use crate::reflect::Value;

/// Where an entity is, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "arrows-out-cardinal")]
pub struct Transform {
    /// In metres. Y is up.
    #[reflect(step = 0.02)]
    pub position: Vec3,
    /// Degrees about X, Y and Z. Z is applied first, then X, then Y.
    #[reflect(step = 0.5, unit = "°")]
    pub rotation: Vec3,
    /// A negative value mirrors.
    #[reflect(step = 0.01)]
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Vec3::ZERO, scale: Vec3::ONE }
    }
}

crate::document::components!(Transform);

impl Transform {
    /// At `position`, neither turned nor scaled.
    pub fn at(position: Vec3) -> Self {
        Self::default().moved_to(position)
    }

    /// Makes it a record's transform. It allocates nothing if the record is not shared, and holds each field that changes.
    #[doc(hidden)]
    pub fn write_to(self, record: &mut Record) {
        if let Some(Value::Struct(fields)) = record.get_mut(Self::NAME) {
            for (name, vector) in [("position", self.position), ("rotation", self.rotation), ("scale", self.scale)] {
                if let Some(stored) = fields.get_mut(name) {
                    *stored = vector.to_value();
                }
            }
        }
        if record.component() != Some(self) {
            *record = record.updated(|stored: &mut Self| *stored = self);
        }
    }

    /// Its rotation as a quaternion.
    pub fn orientation(&self) -> Quat {
        let radians = self.rotation.map(f32::to_radians);
        Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
    }

    /// The matrix that scales, then turns, then moves.
    pub fn parent_from_local(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.orientation(), self.position)
    }

    /// The same in doubles, from the numbers as they were typed. It is exact at quarter turns.
    pub fn exact_parent_from_local(&self) -> DAffine3 {
        let [(sin_x, cos_x), (sin_y, cos_y), (sin_z, cos_z)] = as_typed(self.rotation).to_array().map(sin_cos);
        let about_x = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cos_x, sin_x, 0.0, -sin_x, cos_x]);
        let about_y = DMat3::from_cols_array(&[cos_y, 0.0, -sin_y, 0.0, 1.0, 0.0, sin_y, 0.0, cos_y]);
        let about_z = DMat3::from_cols_array(&[cos_z, sin_z, 0.0, -sin_z, cos_z, 0.0, 0.0, 0.0, 1.0]);
        let matrix3 = about_y * about_x * about_z * DMat3::from_diagonal(as_typed(self.scale));
        DAffine3 { matrix3, translation: as_typed(self.position) }
    }

    /// With a computed position, cleared of rounding noise. An axis that has not moved stays as typed.
    #[must_use]
    pub fn moved_to(self, position: Vec3) -> Self {
        Self { position: settle(position, self.position, 1e-5), ..self }
    }

    /// As [`Self::moved_to`], for scale.
    #[must_use]
    pub fn scaled_to(self, scale: Vec3) -> Self {
        let size = scale.abs().max_element().max(f32::MIN_POSITIVE);
        // Five decimal places, and more for a scale below 1.
        let magnitude = f64::from(size).log10().floor().min(0.0);
        let grain = 10_f64.powf(magnitude - 5.0);
        Self { scale: settle(scale, self.scale, grain), ..self }
    }

    /// Of all the angles that give `orientation`, takes those nearest the present ones.
    /// So a turn past 90° or 180° carries on counting, as someone typing it would.
    #[must_use]
    pub fn turned_to(self, orientation: Quat) -> Self {
        let (y, x, z) = orientation.as_dquat().normalize().to_euler(EulerRot::YXZ);
        let direct = glam::dvec3(x, y, z).map(f64::to_degrees).as_vec3();
        let mut choices = [direct, Vec3::new(180.0 - direct.x, direct.y + 180.0, direct.z + 180.0)];
        if (direct.x.abs() - 90.0).abs() < 0.03 {
            // Looking straight up or down, Y and Z turn about one axis, so Z may stay as it is.
            let x = 90_f32.copysign(direct.x);
            let z = self.rotation.z;
            let rest = orientation * Self { rotation: Vec3::new(x, 0.0, z), ..self }.orientation().inverse();
            choices = [Vec3::new(x, (2.0 * rest.y.atan2(rest.w)).to_degrees(), z); 2];
        }
        let unwound = choices.into_iter().map(|angles| angles + ((self.rotation - angles) / 360.0).round() * 360.0);
        let distance = |angles: &Vec3| (*angles - self.rotation).abs().element_sum();
        let nearest = unwound.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(direct);
        Self { rotation: settle(nearest, self.rotation, 1e-3), ..self }
    }

    /// The transform nearest to `matrix`, keeping this one's mirrored axes and whole turns where it can.
    /// A matrix with shear has no exact one; [`Self::matches`] tells.
    #[must_use]
    pub fn fitted_to(self, matrix: &Affine3A) -> Self {
        let (scale, orientation, position) = decompose(matrix, self.scale);
        let fitted = self.moved_to(position).scaled_to(scale);
        if scale == Vec3::ZERO { fitted } else { fitted.turned_to(orientation) }
    }

    /// Whether it turns and scales as `matrix` does, but for rounding. Positions are not compared.
    pub fn matches(&self, matrix: &Affine3A) -> bool {
        let tolerance = 1e-3 * self.scale.abs().max_element();
        self.parent_from_local().matrix3.abs_diff_eq(matrix.matrix3, tolerance)
    }
}

/// A number that is a multiple of one part in this many may be a point of a halved grid, and is kept exactly.
const FINEST_GRID: f64 = 256.0;

/// The doubles that three floats stand for, so that 0.1 is not 0.10000000149.
pub fn as_typed(floats: Vec3) -> DVec3 {
    DVec3::from_array(floats.to_array().map(|float| {
        let wide = f64::from(float);
        let mut decimals = [1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7].map(|scale| (wide * scale).round() / scale).into_iter();
        let shortest = decimals.find(|decimal| *decimal as f32 == float).unwrap_or(wide);
        let is_short = (shortest * 100.0).round() / 100.0 == shortest;
        if !is_short && (wide * FINEST_GRID).fract() == 0.0 { wide } else { shortest }
    }))
}

/// The sine and the cosine of an angle in degrees.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = (degrees - quarters * 90.0).to_radians().sin_cos();
    match quarters.rem_euclid(4.0) as u8 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// Rounds each axis of `new` to a multiple of `grain`, unless it is `old` but for noise, or not finite.
fn settle(new: Vec3, old: Vec3, grain: f64) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| settle_axis(f64::from(new[axis]), old[axis], grain)))
}

fn settle_axis(new: f64, old: f32, grain: f64) -> f32 {
    let noise = (new.abs() * 4.0 * f64::from(f32::EPSILON)).max(grain * 0.5);
    if !new.is_finite() || (new - f64::from(old)).abs() <= noise {
        return old;
    }
    let rounded = |grain: f64| (new / grain).round() * grain;
    let coarse = rounded(grain * 100.0);
    let fine = if (new * FINEST_GRID).fract() == 0.0 { new } else { rounded(grain) };
    let settled = if (coarse - new).abs() <= noise * 2.0 { coarse } else { fine };
    // Adding zero turns −0 into 0.
    settled as f32 + 0.0
}
