//! From where a body came to rest to a transform that a person might have typed.

use engine_core::Bounds;
use engine_core::collision::Part;
use engine_core::document::RecordId;
use engine_core::level::Transform;
use glam::{Affine3A, Mat3A, Quat, Vec3};

use crate::ops::rounded_to;

/// How far a simulation may leave a body from where it would truly rest: in metres, and as a share of its radius.
const SLACK: f32 = 0.002;
const SLACK_SHARE: f32 = 0.01;
/// How many times the slack a body may skid or spin as it lands flat, and still count as having fallen straight.
const SKID: f32 = 4.0;
/// A change of shape by less than this share is not worth a warning.
const UNSEEN_SHEAR: f32 = 0.02;

/// Where an entity was when it was dropped.
#[derive(Clone, Copy)]
pub struct Start {
    pub id: RecordId,
    pub transform: Transform,
    pub world_from_parent: Affine3A,
}

fn corners<'a>(parts: &'a [Part], place: &'a Affine3A) -> impl Iterator<Item = Vec3> + 'a {
    parts.iter().flat_map(move |part| {
        let transform = *place * part.transform;
        part.shape.triangles().vertices.iter().map(move |vertex| transform.transform_point3(*vertex))
    })
}

/// `old`, or else a multiple of `round`, if `new` is within `slack` of that. Otherwise a multiple of `grain`.
fn tidy(new: Vec3, old: Vec3, slack: f32, [round, grain]: [f64; 2]) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| {
        let rounded = |step| rounded_to(new[axis].into(), step) as f32;
        let near = [old[axis], rounded(round)].into_iter().find(|near| (near - new[axis]).abs() <= slack);
        near.unwrap_or_else(|| rounded(grain))
    }))
}

impl Start {
    pub fn world_from_local(&self) -> Affine3A {
        self.world_from_parent * self.transform.parent_from_local()
    }

    /// Its transform once it has made `turn` and come to `position`, both in the world, and whether that shears it.
    ///
    /// The scale stays as it is, and so does each number that has only trembled.
    pub fn landed(&self, parts: &[Part], turn: Quat, position: Vec3) -> (Transform, bool) {
        let old = self.transform;
        let parent_from_world = self.world_from_parent.inverse();
        let matrix3 = Mat3A::from_quat(turn) * self.world_from_local().matrix3;
        let at_rest = Affine3A { matrix3, translation: position.into() };
        let wanted = parent_from_world * at_rest;
        let bounds: Bounds = corners(parts, &at_rest).collect();
        if !wanted.is_finite() || bounds.is_empty() {
            return (old, false);
        }
        let slack = SLACK.min(bounds.radius() * SLACK_SHARE);
        let before = Vec3::from(self.world_from_local().translation);
        let tilt = (turn * Vec3::Y).distance(Vec3::Y) * bounds.radius();
        let spin = 2.0 * turn.xyz().length() * bounds.radius();
        let skid = (position - before).with_y(0.0).length();
        let fell_straight = tilt <= slack && spin.max(skid) <= slack * SKID;
        let angles = if fell_straight { old.rotation } else { old.fitted_to(&wanted).rotation };
        let rotation = tidy(angles, old.rotation, (slack / bounds.radius()).to_degrees(), [90.0, 0.01]);

        // Rounding and shear turn it about its origin, which may lie far outside it. So its box is put back in place.
        let turned = Transform { position: wanted.translation.into(), rotation, ..old }.parent_from_local();
        let actual: Bounds = corners(parts, &(self.world_from_parent * turned)).collect();
        let error = (bounds.center() - actual.center()).with_y(bounds.min.y - actual.min.y);
        let corrected = position + error;
        let exact =
            parent_from_world.transform_point3(if fell_straight { before.with_y(corrected.y) } else { corrected });

        let parent_scale = Vec3::AXES.map(|axis| self.world_from_parent.transform_vector3(axis).length());
        let local_slack = slack / Vec3::from(parent_scale).max_element();
        let grain = 10_f64.powf(f64::from(local_slack).log10().floor());
        let position = tidy(exact, old.position, local_slack, [grain * 10.0, grain]);
        let is_sheared = !turned.matrix3.abs_diff_eq(wanted.matrix3, UNSEEN_SHEAR * old.scale.abs().max_element());
        (Transform { position, rotation, ..old }, is_sheared)
    }
}
