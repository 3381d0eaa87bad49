//! How a humanoid stands in one pose.

use glam::{Affine3A, Quat, Vec3};

use super::map::BoneMap;
use crate::model::rig::axes::{frame_of, nearest_axis};
use crate::model::rig::{Bone, Side};

/// As a share of a leg's length, how far the two sides may differ in a pose that was made for rigging.
const SYMMETRY: f32 = 0.04;
/// The cosine of the most that a character may lean or turn, and still be taken to stand or face along an axis.
const ALONG_AXIS: f32 = 0.9;

/// The root, the hinge and the end of each limb, on the left and on the right.
pub struct Posture {
    arms: [[Vec3; 3]; 2],
    legs: [[Vec3; 3]; 2],
}

fn middle(limbs: &[[Vec3; 3]; 2], part: usize) -> Vec3 {
    limbs[0][part].midpoint(limbs[1][part])
}

fn across(limbs: &[[Vec3; 3]; 2]) -> Vec3 {
    (limbs[0][0] - limbs[1][0]).normalize_or_zero()
}

/// The way that both limbs point.
fn direction(limbs: &[[Vec3; 3]; 2]) -> Vec3 {
    (middle(limbs, 2) - middle(limbs, 0)).normalize_or_zero()
}

impl Posture {
    /// `None` if a limb is missing.
    pub fn of(map: &BoneMap, placed: &[Affine3A]) -> Option<Self> {
        let limb = |bones| Some(map.limb(bones)?.map(|joint| Vec3::from(placed[joint].translation)));
        Some(Self {
            arms: [limb(Bone::arm(Side::Left))?, limb(Bone::arm(Side::Right))?],
            legs: [limb(Bone::leg(Side::Left))?, limb(Bone::leg(Side::Right))?],
        })
    }

    /// The point between the hip joints.
    pub fn pelvis(&self) -> Vec3 {
        middle(&self.legs, 0)
    }

    /// The point between the ankles.
    pub fn feet(&self) -> Vec3 {
        middle(&self.legs, 2)
    }

    /// From the hips towards the shoulders.
    pub fn trunk(&self) -> Vec3 {
        (middle(&self.arms, 0) - self.pelvis()).normalize_or_zero()
    }

    /// From the right hip towards the left.
    pub fn hip_line(&self) -> Vec3 {
        across(&self.legs)
    }

    /// From the right shoulder towards the left.
    pub fn shoulder_line(&self) -> Vec3 {
        across(&self.arms)
    }

    /// From the hip to the ankle, when straight.
    pub fn leg_length(&self) -> f32 {
        let length = |[hip, knee, ankle]: [Vec3; 3]| hip.distance(knee) + knee.distance(ankle);
        length(self.legs[0]).midpoint(length(self.legs[1]))
    }

    /// How far the sides are from mirroring each other, as a share of a leg's length.
    fn asymmetry(&self) -> f32 {
        let normal = (self.hip_line() + self.shoulder_line()).normalize_or_zero();
        let mut worst = 0.0_f32;
        for [left, right] in [self.arms, self.legs] {
            for (left, right) in left.into_iter().zip(right) {
                worst = worst.max((left - self.pelvis()).reflect(normal).distance(right - self.pelvis()));
            }
        }
        worst / self.leg_length()
    }

    /// Whether it could be a pose that was made for rigging, and is not a moment of some motion.
    pub fn is_symmetric(&self) -> bool {
        self.asymmetry() < SYMMETRY
    }

    /// How near it is to standing straight, up to 1.
    pub fn straightness(&self) -> f32 {
        (self.pelvis() - self.feet()).dot(self.trunk()) / self.leg_length() - 0.3 * self.asymmetry()
    }

    /// Whether a body could be so. Some captures have a zero pose with every bone along one axis.
    pub fn is_plausible(&self) -> bool {
        let has_legs_below =
            self.legs.iter().all(|[hip, _, ankle]| (*hip - *ankle).normalize_or_zero().dot(self.trunk()) > 0.5);
        has_legs_below && self.hip_line().dot(self.shoulder_line()) > 0.5
    }

    /// Whether its arms reach down beside its legs, under a level trunk.
    pub fn is_on_all_fours(&self) -> bool {
        let down = direction(&self.legs);
        let arms_reach_down =
            self.arms.iter().all(|[root, _, end]| (*end - *root).normalize_or_zero().dot(down) > 0.75);
        arms_reach_down && self.trunk().dot(down).abs() < 0.6
    }

    /// Whether it stands on a floor through the origin, if that way is up.
    pub fn is_grounded(&self, up: Vec3) -> bool {
        let is_upright = (self.pelvis() - self.feet()).dot(up) > 0.5 * self.leg_length();
        is_upright && (-0.05..0.5).contains(&(self.feet().dot(up) / self.leg_length()))
    }

    /// The rotation that takes +Y to the way that is up for it, and +Z to the way that it faces.
    pub fn stance(&self, is_posed: bool) -> Quat {
        let left = self.hip_line() + self.shoulder_line();
        let rise = (middle(&self.arms, 0) - self.feet()).normalize_or(Vec3::Y);
        let axis = nearest_axis(rise);
        let is_along_axis = rise.dot(axis) > ALONG_AXIS;
        if !is_posed {
            return frame_of(if is_along_axis { axis } else { rise }, left);
        }
        let up = if is_along_axis && self.is_grounded(axis) { axis } else { Vec3::Y };
        // An actor may stand anywhere and face any way. A clip that was made for a game is at the origin.
        let is_at_origin = self.pelvis().reject_from_normalized(up).length() < 0.25 * self.leg_length();
        let is_square = left.normalize_or_zero().dot(nearest_axis(left)) > ALONG_AXIS;
        frame_of(up, if is_at_origin && is_square { nearest_axis(left) } else { Vec3::X })
    }
}
