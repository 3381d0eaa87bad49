//! Feet that follow the ground.
//!
//! A clip is made on the plane y = 0. Each foot is moved up or down by the height of the real ground under it, and so
//! keeps its lift. Only jumps of that ground are smoothed, so slopes and moving platforms are followed with no lag.

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::limb::LimbPlan;
use super::posing::{NamedJoint, Posing};
use super::smoothing::Lag;
use super::surroundings::{GroundHit, Situation};

/// A surface whose normal has less height than this is an edge or a wall, and counts as level at the point that was hit.
const MIN_UPRIGHTNESS: f32 = 0.3;
/// A foot is raised no nearer to its hip than this share of the leg's length. Passing the hip would spin the knee.
const HIP_DEPTH: f32 = 0.35;
/// A foot that is this share of the leg's length to the side of its hip may be raised to its level.
const HIP_WIDTH: f32 = 0.6;

#[derive(Debug, Serialize)]
pub struct Feet {
    pub legs: Vec<LegPlan>,
    pub pelvis: NamedJoint,
    pub pelvis_weight: f32,
    pub max_step: f32,
    /// Degrees.
    pub max_tilt: f32,
    pub smoothing: f32,
    /// The tangent of `max_tilt`.
    #[serde(skip)]
    pub max_slope: f32,
    /// The nodes from the pelvis to each foot.
    #[serde(skip)]
    pub paths: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub struct LegPlan {
    #[serde(flatten)]
    pub limb: LimbPlan,
    /// Without toes, the foot again.
    pub toes: NamedJoint,
    /// Above the sole, at rest.
    pub ankle_height: f32,
    /// The numbers of the ground rays under the ankle and the toes.
    #[serde(skip)]
    pub rays: [usize; 2],
}

/// The ground under a foot, in the model's space. Y is its height, and X and Z are its slopes along those axes.
type Stance = Vec3;

/// What one foot remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    /// Those within the step limit, under the ankle and the toes.
    hits: [Option<GroundHit>; 2],
    goal: Stance,
    lag: Lag,
    /// How fast the character went up in the last tick.
    climb: f32,
}

/// The plane of a hit, at a point of the model.
fn stance_at(hit: GroundHit, at: Vec2, situation: &Situation) -> Stance {
    let point = situation.model_from_world.transform_point3(hit.point);
    let normal = (situation.surroundings.world_from_model.matrix3.transpose() * hit.normal).normalize_or(Vec3::Y);
    let slope = if normal.y.abs() < MIN_UPRIGHTNESS { Vec2::ZERO } else { -normal.xz() / normal.y };
    Stance::new(slope.x, point.y + slope.dot(at - point.xz()), slope.y)
}

/// The one that is nearer to zero, or zero if their signs differ.
fn shared_part(a: f32, b: f32) -> f32 {
    if a > 0.0 { a.min(b.max(0.0)) } else { a.max(b.min(0.0)) }
}

struct Leeway {
    up: f32,
    /// A planted foot has none, so the pelvis goes down with it.
    down: f32,
}

impl LegPlan {
    /// Where the ankle and the toes are, seen from above.
    fn spots(&self, joints: &[Affine3A]) -> [Vec2; 2] {
        [self.limb.end.node, self.toes.node].map(|node| joints[node].translation.xz())
    }

    /// How far the pose leaves the foot free to move against its hip.
    fn leeway(&self, joints: &[Affine3A]) -> Leeway {
        let LimbPlan { upper, lower, end, .. } = &self.limb;
        let [hip, knee, ankle] = [upper, lower, end].map(|joint| joints[joint.node].translation);
        let length = hip.distance(knee) + knee.distance(ankle);
        let depth = hip.y - ankle.y;
        let aside = hip.xz().distance_squared(ankle.xz()) / (length * length);
        let least_depth = length * HIP_DEPTH * (1.0 - aside / (HIP_WIDTH * HIP_WIDTH));
        let most_depth = length * (1.0 - aside).max(0.0).sqrt();
        let lift = ankle.y - self.ankle_height;
        // Half, so that the leg does not straighten.
        Leeway { up: (depth - least_depth).max(0.0), down: 0.5 * lift.min(most_depth - depth).max(0.0) }
    }
}

impl Feet {
    /// A foot lies along the ground under its ankle, and is raised if its toes would then be in the ground.
    fn stance(&self, hits: [Option<GroundHit>; 2], [ankle, toes]: [Vec2; 2], situation: &Situation) -> Option<Stance> {
        let [under_ankle, under_toes] = hits;
        let ground = stance_at(under_ankle.or(under_toes)?, ankle, situation);
        let slope = ground.xz().clamp_length_max(self.max_slope);
        let mut height = ground.y;
        if let Some(hit) = under_toes {
            height = height.max(stance_at(hit, toes, situation).y - slope.dot(toes - ankle));
        }
        Some(Stance::new(slope.x, height, slope.y))
    }

    /// The game's answers for a leg, without those past the step limit.
    fn hits(&self, leg: &LegPlan, spots: [Vec2; 2], situation: &Situation) -> [Option<GroundHit>; 2] {
        std::array::from_fn(|index| {
            let is_in_reach = |hit: &GroundHit| stance_at(*hit, spots[index], situation).y.abs() <= self.max_step;
            situation.surroundings.ground[leg.rays[index]].filter(is_in_reach)
        })
    }

    pub fn advance(
        &self,
        footings: &mut [Footing],
        is_running: bool,
        joints: &[Affine3A],
        situation: &Situation,
        seconds: f32,
    ) {
        let starts_over = !is_running || situation.is_teleported(seconds);
        let rise = situation.model_from_world.transform_vector3a(situation.travel()).y;
        for (leg, footing) in self.legs.iter().zip(footings) {
            let spots = leg.spots(joints);
            let hits = self.hits(leg, spots, situation);
            let found = self.stance(hits, spots, situation);
            let goal = found.unwrap_or_default();
            if starts_over {
                *footing = Footing { hits, goal, ..Footing::default() };
                continue;
            }
            let mut jump = goal - footing.goal;
            if found.is_some()
                && let Some(on_old_ground) = self.stance(footing.hits, spots, situation)
            {
                jump = goal - on_old_ground;
                // Ground that goes on rising with the character is a platform, and no step.
                jump.y -= shared_part(jump.y, shared_part(rise, footing.climb * seconds));
            }
            footing.lag.gap -= jump;
            footing.lag.close(seconds, self.smoothing);
            footing.hits = hits;
            footing.goal = goal;
            footing.climb = if seconds > 1e-6 { rise / seconds } else { footing.climb };
        }
    }

    /// Where a foot has got to on its way to its goal.
    fn present(&self, footing: &Footing) -> Stance {
        let stance = footing.goal + footing.lag.gap;
        let slope = stance.xz().clamp_length_max(self.max_slope);
        Stance::new(slope.x, stance.y.clamp(-self.max_step, self.max_step), slope.y)
    }

    pub fn apply(&self, footings: &[Footing], posing: &mut Posing, weight: f32) {
        let stances = footings.iter().map(|footing| self.present(footing) * weight);
        // On level ground, and with none, the clip plays untouched.
        if stances.clone().all(|stance| stance.abs().max_element() < 1e-5) {
            return;
        }
        let mut level = stances.clone().map(|stance| stance.y).fold(f32::MIN, f32::max);
        for (leg, stance) in self.legs.iter().zip(stances.clone()) {
            level = level.min(stance.y + leg.leeway(posing.joints).down);
        }
        let pelvis_rise = level * self.pelvis_weight;
        posing.shift(self.pelvis.node, Vec3A::Y * pelvis_rise);
        for leg in &self.legs {
            if leg.limb.is_detached && !self.paths.contains(&leg.limb.end.node) {
                leg.limb.shift_end(posing, Vec3A::Y * pelvis_rise);
            }
        }
        posing.place(&self.paths);
        for (leg, stance) in self.legs.iter().zip(stances) {
            let foot = posing.joints[leg.limb.end.node];
            let normal = Vec3::new(-stance.x, 1.0, -stance.z).normalize();
            // On a slope, the ankle keeps its distance from the sole by standing higher above it.
            let rise = stance.y + leg.ankle_height * (normal.y.recip() - 1.0) - pelvis_rise;
            let rise = rise.min(leg.leeway(posing.joints).up);
            leg.limb.bend(posing, foot.translation + Vec3A::Y * rise, None, 0.0, 1.0);
            let tilt = Quat::from_xyzw(normal.z, 0.0, -normal.x, 1.0 + normal.y).normalize();
            posing.orient(leg.limb.end.node, Mat3A::from_quat(tilt) * foot.matrix3, 1.0);
        }
    }

    /// Draws the normal of the ground under each foot.
    pub fn draw(&self, joints: &[Affine3A], situation: &Situation, draw: &mut dyn FnMut(Vec3A, Vec3A, f32)) {
        for leg in &self.legs {
            for hit in self.hits(leg, leg.spots(joints), situation).into_iter().flatten() {
                let point = situation.model_from_world.transform_point3(hit.point);
                let normal = situation.model_from_world.transform_vector3(hit.normal).normalize_or_zero();
                draw(point.into(), (point + normal * self.max_step * 0.5).into(), 0.0);
            }
        }
    }
}
