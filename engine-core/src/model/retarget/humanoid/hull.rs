//! How thick a body is, so that one that sits, lies, kneels or stands on its hands can be laid on the floor.

use glam::{Affine3A, Vec3};

use super::body::Body;
use crate::model::retarget::actor::{Actor, Frame};
use crate::model::retarget::geometry::fade_out;

/// About so many vertices are measured, and a joint needs so many to be given their shape.
const MAX_VERTICES: usize = 20_000;
const MIN_VERTICES: usize = 12;
/// As shares of a body's size: the height under which a part lies on the floor, and that above which it is clear.
const TOUCHING: f32 = 0.04;
const CLEAR: f32 = 0.16;
/// Likewise, how far a limb or the head may sink so that the trunk can lie on the floor.
const MAX_SINKING: f32 = 0.05;

/// The outermost points of the flesh around one joint, from that joint in the reference pose.
struct Lump {
    joint: usize,
    points: Vec<Vec3>,
}

pub struct Hull {
    trunk: Vec<Lump>,
    /// The head, the knees, the elbows and the hands.
    ends: Vec<Lump>,
    /// From the soles to the head's joint.
    size: f32,
}

/// How a body that is not on its feet should be moved.
#[derive(Clone, Copy)]
pub struct Support {
    /// What brings it as near to the floor as the source is.
    pub rise: f32,
    /// 1 if that carries it, and 0 if it stands or flies.
    pub share: f32,
}

/// Towards the faces, the edges and the corners of a cube.
fn directions() -> impl Iterator<Item = Vec3> {
    (0..27).filter_map(|code| {
        (Vec3::new((code % 3) as f32, (code / 3 % 3) as f32, (code / 9) as f32) - 1.0).try_normalize()
    })
}

/// For each node, the vertices that it moves more than any other does.
fn vertices_by_joint(actor: &Actor) -> Vec<Vec<Vec3>> {
    let model = actor.model;
    let mut skinned = Vec::new();
    for node in model.nodes.iter().filter(|node| !node.is_hidden) {
        for primitive in node.mesh.iter().flat_map(|mesh| &model.meshes[*mesh].primitives) {
            if let Some(influences) = primitive.deformation.influences.first() {
                skinned.push((model.skin_of(node), &primitive.geometry.positions, influences));
            }
        }
    }
    let count: usize = skinned.iter().map(|(_, positions, _)| positions.len()).sum();
    let mut vertices = vec![Vec::new(); model.nodes.len()];
    for (skin, positions, influences) in skinned {
        for (position, (joints, weights)) in positions.iter().zip(influences).step_by(count / MAX_VERTICES + 1) {
            let heaviest = (0..4).max_by(|a, b| weights[*a].total_cmp(&weights[*b])).unwrap_or(0);
            let Some(&(joint, inverse_bind)) = skin.get(usize::from(joints[heaviest])) else { continue };
            let placed = actor.rig.skeleton.placed[joint] * Affine3A::from_mat4(inverse_bind);
            vertices[joint]
                .push(actor.rig.stance.inverse() * placed.transform_point3(*position) - actor.rest.positions[joint]);
        }
    }
    vertices
}

impl Lump {
    fn ball(joint: usize, radius: f32) -> Self {
        Self { joint, points: directions().map(|direction| direction * radius).collect() }
    }

    /// No point is farther out than `reach`, since a skirt or a hat gives way.
    fn around(joint: usize, vertices: &[Vec3], reach: f32) -> Option<Self> {
        if vertices.len() < MIN_VERTICES {
            return None;
        }
        let outermost = |direction: Vec3| vertices.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        let points = directions().filter_map(outermost).map(|point| point.clamp_length_max(reach)).collect();
        Some(Self { joint, points })
    }
}

/// The height of their lowest point above the floor.
fn clearance(lumps: &[Lump], body: &Body, frame: &Frame) -> f32 {
    let mut lowest = f32::INFINITY;
    for Lump { joint, points } in lumps {
        let up = frame.turns[*joint].inverse() * Vec3::Y;
        for point in points {
            lowest = lowest.min(frame.positions[*joint].y + point.dot(up));
        }
    }
    lowest - body.floor
}

impl Hull {
    /// A joint that moves no skin is given the flesh of a usual body.
    pub fn of(actor: &Actor, body: &Body) -> Self {
        let rest = &actor.rest;
        let size = body.hip_height() + body.pelvis(rest).distance(rest.positions[body.head]);
        let hip_width = rest.offset(body.legs[0][0], body.legs[1][0]).length();
        let girth = (0.6 * hip_width).max(0.065 * size).min(0.2 * size);
        let vertices = vertices_by_joint(actor);
        let lump = |joint: usize, radius: f32| {
            Lump::around(joint, &vertices[joint], 3.0 * girth).unwrap_or_else(|| Lump::ball(joint, radius))
        };
        let mut trunk = vec![lump(body.hips, 0.0)];
        trunk.extend(actor.rig.spine().iter().map(|joint| lump(*joint, girth)));
        trunk.extend(body.legs.map(|[thigh, ..]| Lump::ball(thigh, 0.85 * girth)));
        let mut ends = vec![lump(body.head, 0.8 * girth)];
        for ([_, knee, _], [_, elbow, hand]) in body.legs.into_iter().zip(body.arms) {
            ends.extend([
                Lump::ball(knee, 0.5 * girth),
                Lump::ball(elbow, 0.4 * girth),
                Lump::ball(hand, 0.35 * girth),
            ]);
        }
        Self { trunk, ends, size }
    }

    /// 1 for a part on the floor. One that is far under it is swimming or climbing.
    fn contact(&self, clearance: f32) -> f32 {
        let height = clearance / self.size;
        fade_out(height, TOUCHING, CLEAR) * fade_out(-height, CLEAR, 2.0 * CLEAR)
    }
}

/// 1 while the feet carry a body, whatever else comes near the floor: it is up on its legs, or squats over a flat foot.
fn standing(body: &Body, frame: &Frame) -> f32 {
    let pelvis = body.pelvis(frame);
    let mut standing = 0.0_f32;
    for (side, [.., foot]) in body.legs.into_iter().enumerate() {
        let height = pelvis.y - body.floor - body.sole_height(frame, side);
        let is_up = 1.0 - fade_out(height / body.hip_height(), 0.6, 0.8);
        let is_flat = 1.0 - fade_out((body.turn(frame, foot) * Vec3::Y).y, 0.6, 0.85);
        let is_under = fade_out((frame.positions[foot] - pelvis).with_y(0.0).length() / body.leg_length, 0.25, 0.5);
        let is_down = fade_out(body.sole_height(frame, side) / body.leg_length, 0.08, 0.3);
        standing = standing.max(is_up).max(is_flat * is_under * is_down);
    }
    standing
}

/// Each list has the source and then the target.
pub fn support(hulls: &[Hull; 2], bodies: &[Body; 2], frames: [&Frame; 2]) -> Support {
    let [given, own] = hulls;
    let [given_trunk, trunk] = [0, 1].map(|side| clearance(&hulls[side].trunk, &bodies[side], frames[side]));
    let [given_ends, ends] = [0, 1].map(|side| clearance(&hulls[side].ends, &bodies[side], frames[side]));
    let given_lowest = given_trunk.min(given_ends);
    let lowest = trunk.min(ends + MAX_SINKING * own.size * given.contact(given_trunk));
    // Flesh is measured roughly, so what is very near the floor is on it.
    let wanted = (given_lowest / given.size - TOUCHING / 2.0).max(0.0) * own.size;
    Support { rise: wanted - lowest, share: given.contact(given_lowest) * (1.0 - standing(&bodies[0], frames[0])) }
}
