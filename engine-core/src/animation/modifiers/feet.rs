//! Feet that follow the ground.
//!
//! A clip is made on the plane y = 0. Each foot is moved up or down by the height of the real ground under it, and so
//! keeps its lift. Only jumps of that ground are smoothed, so slopes and moving platforms are followed with no lag.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::lean::{lean, normal_of, tilt_to};
use super::limb::LimbPlan;
use super::posing::{NamedJoint, Posing};
use super::smoothing::Lag;
use super::surroundings::{GroundHit, Situation};

pub const MAX_LEGS: usize = 64;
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
    pub lean: f32,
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
    stance_on(point, normal, at)
}

/// The plane through a point, at another place. `normal` has length 1.
fn stance_on(point: Vec3, normal: Vec3, at: Vec2) -> Stance {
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

    /// The legs are bent as seen from the leaning body, and then all leans together.
    pub fn apply(&self, footings: &[Footing], posing: &mut Posing, weight: f32) {
        let mut stances = [Stance::ZERO; MAX_LEGS];
        let stances = &mut stances[..self.legs.len()];
        for (stance, footing) in stances.iter_mut().zip(footings) {
            *stance = self.present(footing) * weight;
        }
        // On level ground, and with none, the clip plays untouched.
        if stances.iter().all(|stance| stance.abs().max_element() < 1e-5) {
            return;
        }
        if self.lean == 0.0 {
            self.bend_legs(stances, posing);
            return;
        }
        let foothold =
            |leg: &LegPlan, stance: Stance| Vec3::from(posing.joints[leg.limb.end.node].translation).with_y(stance.y);
        let footholds = self.legs.iter().zip(&*stances).map(|(leg, stance)| foothold(leg, *stance));
        let leaning = lean(footholds, self.lean, self.max_slope);
        let upright = leaning.inverse();
        for (leg, stance) in self.legs.iter().zip(stances.iter_mut()) {
            let point = foothold(leg, *stance);
            let normal = upright.transform_vector3(normal_of(stance.xz()));
            *stance = stance_on(upright.transform_point3(point), normal, point.xz());
        }
        self.bend_legs(stances, posing);
        for node in self.carriers() {
            let joint = posing.joints[node];
            posing.shift(node, leaning.transform_point3a(joint.translation) - joint.translation);
            posing.orient(node, leaning.matrix3 * joint.matrix3, 1.0);
        }
    }

    /// The joints that move the whole body: the pelvis, and any feet that do not hang from it.
    fn carriers(&self) -> impl Iterator<Item = usize> {
        let detached = self.legs.iter().filter(|leg| leg.limb.is_detached).map(|leg| leg.limb.end.node);
        detached.filter(|foot| !self.paths.contains(foot)).chain([self.pelvis.node])
    }

    fn bend_legs(&self, stances: &[Stance], posing: &mut Posing) {
        let mut level = stances.iter().map(|stance| stance.y).fold(f32::MIN, f32::max);
        for (leg, stance) in self.legs.iter().zip(stances) {
            level = level.min(stance.y + leg.leeway(posing.joints).down);
        }
        let pelvis_rise = level * self.pelvis_weight;
        for node in self.carriers() {
            posing.shift(node, Vec3A::Y * pelvis_rise);
            posing.place(&[node]);
        }
        posing.place(&self.paths);
        for (leg, stance) in self.legs.iter().zip(stances) {
            let end = leg.limb.end.node;
            let foot = posing.joints[end];
            let normal = normal_of(stance.xz());
            // On a slope, the ankle keeps its distance from the sole by standing higher above it.
            let rise = stance.y + leg.ankle_height * (normal.y.recip() - 1.0) - pelvis_rise;
            let rise = rise.min(leg.leeway(posing.joints).up);
            leg.limb.bend(posing, foot.translation + Vec3A::Y * rise, None, 0.0, 1.0);
            posing.orient(end, Mat3A::from_quat(tilt_to(normal)) * foot.matrix3, 1.0);
            posing.place(&[end]);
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
