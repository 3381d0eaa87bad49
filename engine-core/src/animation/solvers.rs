//! The geometry of two-bone IK and of aiming, with no trigonometry.
//!
//! Each solver works in the space of the joint that it turns, so the axes, scale and handedness above that joint do not
//! matter. It gives corrections in the joints' own axes: multiply a joint's matrix by one, on the right.

use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};

/// A limb whose bend has a smaller sine than this does not show clearly which way it folds.
const NEARLY_STRAIGHT: f32 = 0.25;
/// Two directions count as opposite when one plus their cosine is below this.
const OPPOSITE: f32 = 5e-7;

/// Bends a limb so that its end reaches a target. All is in the model's space, but for `fold`.
#[derive(Clone, Copy, Debug)]
pub struct TwoBone<'a> {
    pub upper: &'a Affine3A,
    pub lower: &'a Affine3A,
    pub end: &'a Affine3A,
    pub target: Vec3A,
    /// A point for the middle joint to face. Without one, the limb swings the shortest way.
    pub pole: Option<Vec3A>,
    /// The side to which the lower bone goes when a straight limb bends: a unit vector in the upper joint's space.
    pub fold: Vec3A,
    /// The last share of the limb's length, over which it eases into being straight.
    pub softness: f32,
    pub weight: f32,
}

impl TwoBone<'_> {
    /// The corrections of the upper and the lower joint.
    #[inline]
    pub fn solve(&self) -> [Quat; 2] {
        let upper_from_model = inverse(&self.upper.matrix3);
        let seen_from_upper = |point: Vec3A| upper_from_model * (point - self.upper.translation);
        let upper_bone = seen_from_upper(self.lower.translation);
        let lower_bone = upper_from_model * (self.end.translation - self.lower.translation);
        let target = seen_from_upper(self.target);
        let [upper_length, lower_length, distance] = lengths([upper_bone, lower_bone, target]);
        if !(upper_length > 0.0 && lower_length > 0.0 && distance > 0.0) {
            return [Quat::IDENTITY; 2];
        }
        let along = upper_bone * upper_length.recip();
        let old_direction = lower_bone * lower_length.recip();
        let aim = target * distance.recip();

        // The law of cosines gives the bend at which the limb spans that distance.
        let span = softened(distance, upper_length + lower_length, self.softness);
        let squares = upper_length * upper_length + lower_length * lower_length;
        let cosine = ((span * span - squares) / (2.0 * upper_length * lower_length)).clamp(-0.9999, 1.0);
        let sine = (1.0 - cosine * cosine).sqrt();
        let side = self.side(along, old_direction, if cosine > 0.0 { sine } else { 1.0 });
        let new_direction = along * cosine + side * sine;
        let hinge = along.cross(side);
        let bend = unit_arc(old_direction, new_direction, hinge);

        let new_span = (squares + 2.0 * upper_length * lower_length * cosine).sqrt();
        let reach = upper_bone + new_direction * lower_length;
        let mut swing = arc(reach, aim, new_span, hinge);
        if let Some(pole) = self.pole {
            // `swing` is not of unit length, which scales the hinge but does not turn it.
            swing = twist(rotated(swing, hinge), seen_from_upper(pole).cross(aim), aim) * swing;
        }
        let bend = in_axes_of(upper_from_model * self.lower.matrix3, bend);
        [share_of(swing, self.weight), share_of(bend, self.weight)]
    }

    /// The unit vector, square to the upper bone, towards which the lower one bends.
    ///
    /// It is that of the pose. `fold` takes over as far as the pose is nearly straight and has to bend further.
    #[inline]
    fn side(&self, along: Vec3A, lower: Vec3A, new_sine: f32) -> Vec3A {
        let cosine = lower.dot(along);
        let own = lower - along * cosine;
        let sine = own.length();
        if sine >= NEARLY_STRAIGHT {
            return own * sine.recip();
        }
        let doubt = (1.0 - sine / NEARLY_STRAIGHT) * (new_sine - sine).max(0.0);
        let side = own + self.fold * (4.0 * doubt + 1e-4);
        side.reject_from_normalized(along).try_normalize().unwrap_or_else(|| along.any_orthonormal_vector())
    }
}

/// Turns a joint so that a ray which it carries points at a target. All is in the model's space.
#[derive(Clone, Copy, Debug)]
pub struct Aim<'a> {
    pub joint: &'a Affine3A,
    /// Where the ray starts. Unless that is the joint's own place, it moves as the joint turns.
    pub eye: Vec3A,
    /// Where the ray points now.
    pub forward: Vec3A,
    /// The joint pitches towards this and yaws about it, so it never rolls.
    pub up: Vec3A,
    pub target: Vec3A,
    pub weight: f32,
}

impl Aim<'_> {
    /// The joint's correction.
    #[inline]
    pub fn solve(&self) -> Quat {
        let joint_from_model = inverse(&self.joint.matrix3);
        let from = joint_from_model * self.forward;
        let to = joint_from_model * (self.target - self.eye);
        let up = joint_from_model * self.up;
        let from_side = from.cross(up);
        let to_side = to.cross(up);
        let [from_width, to_width, up_length] = lengths([from_side, to_side, up]);
        let from_height = from.dot(up);
        let to_height = to.dot(up);

        // Each sine and cosine here is times the size that goes with it.
        let yaw_size = from_width * to_width;
        let pitch_sine = from_width * to_height - from_height * to_width;
        let pitch_cosine = yaw_size + from_height * to_height;
        let pitch_size = (pitch_sine * pitch_sine + pitch_cosine * pitch_cosine).sqrt();
        if yaw_size <= pitch_size * 1e-4 {
            return self.along_up(from, to);
        }
        let yaw_sine = from_side.cross(to_side).dot(up) / up_length;
        let yaw = half_way(up, up_length, yaw_sine, from_side.dot(to_side), yaw_size);
        let pitch = half_way(from_side, from_width, pitch_sine, pitch_cosine, pitch_size);
        if self.weight >= 1.0 {
            return (yaw * pitch).normalize();
        }
        share_of(yaw, self.weight) * share_of(pitch, self.weight)
    }

    /// A ray straight up or down has no yaw, so the joint takes the shortest way.
    #[cold]
    fn along_up(&self, from: Vec3A, to: Vec3A) -> Quat {
        match (from.try_normalize(), to.try_normalize()) {
            (Some(from), Some(to)) => share_of(unit_arc(from, to, from.any_orthonormal_vector()), self.weight),
            _ => Quat::IDENTITY,
        }
    }
}

/// Of a flat matrix it is not finite, which the callers pass on.
#[inline]
fn inverse(matrix: &Mat3A) -> Mat3A {
    let Mat3A { x_axis, y_axis, z_axis } = *matrix;
    let rows = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    rows.transpose() * rows.x_axis.dot(x_axis).recip()
}

/// Three lengths for the price of one square root.
#[inline]
fn lengths([a, b, c]: [Vec3A; 3]) -> [f32; 3] {
    column_lengths(Mat3A::from_cols(a, b, c)).to_array()
}

#[inline]
fn column_lengths(matrix: Mat3A) -> Vec3A {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.transpose();
    (x * x + y * y + z * z).sqrt()
}

/// How far a limb of `length` reaches for a target at `distance`. The curve has no corner, and never passes `length`.
#[inline]
fn softened(distance: f32, length: f32, softness: f32) -> f32 {
    let soft = length * softness;
    let excess = distance - (length - soft);
    if excess <= 0.0 {
        return distance;
    }
    length - soft + soft * excess / (soft * soft + excess * excess).sqrt()
}

#[inline]
fn quaternion(vector: Vec3A, scalar: f32) -> Quat {
    Quat::from_vec4(vector.extend(scalar))
}

/// A vector turned by a quaternion of any length, and scaled by the square of that.
#[inline]
fn rotated(rotation: Quat, vector: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(rotation.into());
    let scalar = rotation.w;
    vector * (scalar * scalar - axis.length_squared())
        + axis * (2.0 * axis.dot(vector))
        + axis.cross(vector) * (2.0 * scalar)
}

/// The shortest turn from one vector to another, not of unit length. `size` is the product of their lengths.
///
/// Between opposite vectors it is half a turn about `spare_axis`.
#[inline]
fn arc(from: Vec3A, to: Vec3A, size: f32, spare_axis: Vec3A) -> Quat {
    let scalar = size + from.dot(to);
    if scalar <= size * OPPOSITE { quaternion(spare_axis, 0.0) } else { quaternion(from.cross(to), scalar) }
}

/// As [`arc`], between unit vectors.
#[inline]
pub(super) fn unit_arc(from: Vec3A, to: Vec3A, spare_axis: Vec3A) -> Quat {
    arc(from, to, 1.0, spare_axis)
}

/// The turn about a unit axis from one vector to another, not of unit length. Both are square to the axis.
#[inline]
fn twist(from: Vec3A, to: Vec3A, axis: Vec3A) -> Quat {
    let sine = from.cross(to).dot(axis);
    let cosine = from.dot(to);
    let size = (sine * sine + cosine * cosine).sqrt();
    if size > 0.0 { half_way(axis, 1.0, sine, cosine, size) } else { Quat::IDENTITY }
}

/// The turn about an axis by an angle whose sine and cosine are given times `size`. It is not of unit length.
#[inline]
fn half_way(axis: Vec3A, axis_length: f32, sine: f32, cosine: f32, size: f32) -> Quat {
    // Both pairs are in proportion to the half angle's sine and cosine. Each is precise where the other is not.
    let [half_sine, half_cosine] = if cosine >= 0.0 { [sine, size + cosine] } else { [size - cosine, sine] };
    quaternion(axis * half_sine, half_cosine * axis_length) * (size * axis_length).recip()
}

/// A rotation in some space, as it is in the axes of a joint there.
#[inline]
fn in_axes_of(joint: Mat3A, rotation: Quat) -> Quat {
    let axis = joint.transpose() * Vec3A::from_vec4(rotation.into());
    // In a mirror, a turn goes the other way round.
    let handedness = 1.0_f32.copysign(joint.determinant());
    quaternion(axis * (handedness / column_lengths(joint)), rotation.w)
}

/// Part of a rotation of any length, the short way round, at unit length.
#[inline]
pub(super) fn share_of(rotation: Quat, share: f32) -> Quat {
    let whole = Vec4::from(rotation);
    if share >= 1.0 {
        return Quat::from_vec4(whole.normalize());
    }
    let none = Vec4::W * whole.length().copysign(rotation.w);
    Quat::from_vec4((none + (whole - none) * share).normalize())
}
