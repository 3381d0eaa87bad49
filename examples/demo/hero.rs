//! The demo's character: a gardener, rigged and animated. It faces +Z, so its left is +X.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::sculpt::{Sculpt, rectangle};
use crate::substance::Substance;

/// The length of a thigh, and of a shin.
const BONE: f32 = 0.4;
/// The ankle's height at rest.
const ANKLE: f32 = 0.09;

// Indices into the skeleton.
const HIPS: usize = 1;
const CHEST: usize = 2;
const HEAD: usize = 3;

/// Each side's first joint, its sign along X and its name. The joints go: upper arm, forearm, hand, thigh, shin, foot.
const SIDES: [(usize, f32, &str); 2] = [(4, 1.0, "left"), (10, -1.0, "right")];
/// A clip has a key at each end of this many even intervals.
const INTERVALS: usize = 32;

pub struct Gait {
    pub name: &'static str,
    pub velocity: Vec3,
    /// The seconds of one cycle, which is two steps.
    pub duration: f32,
    /// The share of a cycle that each foot is on the ground.
    stance: f32,
}

pub const GAITS: [Gait; 5] = [
    Gait { name: "Walk", velocity: vec3(0.0, 0.0, 1.5), duration: 0.9, stance: 0.56 },
    Gait { name: "Run", velocity: vec3(0.0, 0.0, 4.0), duration: 0.66, stance: 0.3 },
    Gait { name: "Walk back", velocity: vec3(0.0, 0.0, -1.5), duration: 0.8, stance: 0.56 },
    Gait { name: "Strafe left", velocity: vec3(1.5, 0.0, 0.0), duration: 0.56, stance: 0.42 },
    Gait { name: "Strafe right", velocity: vec3(-1.5, 0.0, 0.0), duration: 0.56, stance: 0.42 },
];

struct Joint {
    name: String,
    /// The root is its own parent.
    parent: usize,
    /// In the model's space.
    rest_position: Vec3,
}

fn skeleton() -> Vec<Joint> {
    let trunk = [("root", 0, 0.0), ("hips", 0, ANKLE + 2.0 * BONE), ("chest", HIPS, 1.02), ("head", CHEST, 1.42)];
    let mut joints: Vec<_> =
        trunk.map(|(name, parent, y)| Joint { name: name.to_owned(), parent, rest_position: Vec3::Y * y }).into();
    for (first, side, word) in SIDES {
        let limbs = [
            ("arm", CHEST, 0.25, 1.35),
            ("forearm", first, 0.25, 1.1),
            ("hand", first + 1, 0.25, 0.86),
            ("thigh", HIPS, 0.1, ANKLE + 2.0 * BONE),
            ("shin", first + 3, 0.1, ANKLE + BONE),
            ("foot", first + 4, 0.1, ANKLE),
        ];
        for (name, parent, x, y) in limbs {
            joints.push(Joint { name: format!("{word}_{name}"), parent, rest_position: vec3(x * side, y, 0.0) });
        }
    }
    joints
}

fn body() -> Sculpt {
    let mut body = Sculpt::new("hero");
    let limb = |body: &mut Sculpt, joint: usize, substance, x: f32, profile: &[(f32, f32)]| {
        body.joint = joint as u8;
        body.at(Vec3::X * x, |body| body.lathe(substance, 8, profile));
    };
    for (first, side, _) in SIDES {
        limb(
            &mut body,
            first,
            Substance::Plaster,
            0.25 * side,
            &[(0.05, 1.07), (0.072, 1.14), (0.075, 1.34), (0.04, 1.41)],
        );
        limb(&mut body, first + 1, Substance::Skin, 0.25 * side, &[(0.04, 0.85), (0.055, 1.06), (0.04, 1.13)]);
        limb(
            &mut body,
            first + 2,
            Substance::Wood,
            0.25 * side,
            &[(0.025, 0.74), (0.058, 0.79), (0.05, 0.86), (0.062, 0.9)],
        );
        limb(
            &mut body,
            first + 3,
            Substance::Cloth,
            0.1 * side,
            &[(0.05, 0.44), (0.08, 0.5), (0.1, 0.85), (0.07, 0.93)],
        );
        limb(&mut body, first + 4, Substance::Cloth, 0.1 * side, &[(0.066, 0.28), (0.076, 0.48), (0.05, 0.54)]);
        limb(&mut body, first + 4, Substance::Wood, 0.1 * side, &[(0.06, 0.07), (0.068, 0.26), (0.082, 0.31)]);
        body.joint = first as u8 + 5;
        let sole = |y: f32, z: f32, length: f32| rectangle(vec3(0.1 * side, y, z), vec3(0.125, 0.0, length));
        body.loft(Substance::Wood, &[sole(0.0, 0.05, 0.26), sole(0.06, 0.05, 0.26), sole(0.12, 0.0, 0.14)]);
        body.joint = HEAD as u8;
        body.block(Substance::Iron, vec3(0.06 * side, 1.58, 0.14), vec3(0.028, 0.045, 0.025));
        body.joint = CHEST as u8;
        body.block(Substance::Brass, vec3(0.08 * side, 1.24, 0.155), Vec3::splat(0.035));
        body.block(Substance::Cloth, vec3(0.09 * side, 1.2, 0.0), vec3(0.05, 0.225, 0.29));
    }
    body.within(Affine3A::from_scale(vec3(1.0, 1.0, 0.75)), |body| {
        limb(body, HIPS, Substance::Cloth, 0.0, &[(0.13, 0.8), (0.21, 0.88), (0.195, 1.06)]);
        limb(body, CHEST, Substance::Cloth, 0.0, &[(0.18, 0.98), (0.2, 1.06), (0.222, 1.24)]);
        limb(body, CHEST, Substance::Plaster, 0.0, &[(0.21, 1.22), (0.225, 1.35), (0.11, 1.42)]);
    });
    limb(&mut body, HEAD, Substance::Terracotta, 0.0, &[(0.11, 1.4), (0.12, 1.44), (0.07, 1.47)]);
    limb(&mut body, HEAD, Substance::Skin, 0.0, &[(0.07, 1.45), (0.145, 1.51), (0.158, 1.62), (0.14, 1.72)]);
    body.block(Substance::Skin, vec3(0.0, 1.545, 0.155), vec3(0.04, 0.045, 0.04));
    body.lathe(Substance::Sandstone, 12, &[(0.3, 1.67), (0.3, 1.685), (0.16, 1.72), (0.13, 1.83), (0.06, 1.85)]);
    body.lathe(Substance::Terracotta, 12, &[(0.168, 1.71), (0.156, 1.76)]);
    body
}

/// One frame, as an animator would block it out.
#[derive(Clone, Copy, Default)]
struct Frame {
    travel: Vec3,
    crouch: f32,
    lean: f32,
    twist: f32,
    /// From where each foot stands at rest.
    feet: [Vec3; 2],
    /// Forward swing, lift to the side, and bend of the elbow.
    arms: [Vec3; 2],
}

impl Frame {
    fn rotations(&self) -> Vec<Quat> {
        let mut turns = vec![Quat::IDENTITY; 16];
        turns[CHEST] = Quat::from_rotation_y(self.twist) * Quat::from_rotation_x(self.lean);
        turns[HEAD] = Quat::from_rotation_x(-self.lean * 0.6) * Quat::from_rotation_y(-self.twist * 0.8);
        for ((first, side, _), (foot, arm)) in SIDES.into_iter().zip(self.feet.into_iter().zip(self.arms)) {
            turns[first] = Quat::from_rotation_x(-arm.x) * Quat::from_rotation_z(arm.y * side);
            turns[first + 1] = Quat::from_rotation_x(-arm.z);
            // Two-bone inverse kinematics, for bones of equal length.
            let reach = foot - Vec3::Y * (2.0 * BONE - self.crouch);
            let bend = (reach.length() / (2.0 * BONE)).min(1.0).acos();
            turns[first + 3] = Quat::from_rotation_arc(Vec3::NEG_Y, reach.normalize()) * Quat::from_rotation_x(-bend);
            turns[first + 4] = Quat::from_rotation_x(2.0 * bend);
            turns[first + 5] = (turns[first + 3] * turns[first + 4]).inverse() * Quat::from_rotation_x(foot.y * 2.5);
        }
        turns
    }
}

/// The left foot comes down at the start, and the right halfway. A foot that is down does not slide.
fn gait_frame(gait: &Gait, share: f32) -> Frame {
    let Gait { velocity, duration, stance, .. } = *gait;
    let stride = velocity * duration * stance;
    let effort = velocity.length() / 4.0;
    let wave = (share * TAU).cos();
    let foot = |offset: f32, side: f32| {
        let swing = (((share + offset) % 1.0 - stance) / (1.0 - stance)).max(0.0);
        let along = if swing > 0.0 { -0.5 * (swing * PI).cos() } else { 0.5 - (share + offset) % 1.0 / stance };
        stride * along + vec3(side * stride.x.abs() * 0.3, (swing * PI).sin() * (0.06 + 0.2 * effort), 0.0)
    };
    let arm = |sign: f32| {
        vec3(
            sign * wave * velocity.z.signum() * (0.2 + 0.6 * effort) * f32::from(velocity.z != 0.0),
            0.12 + velocity.x.abs() * 0.15,
            0.1 + 1.3 * effort,
        )
    };
    let bob = if stance > 0.5 {
        0.07 + 0.035 * (share * 2.0 * TAU).cos()
    } else {
        0.09 + 0.03 * ((share - stance / 2.0) * 2.0 * TAU).cos()
    };
    Frame {
        travel: velocity * duration * share,
        crouch: bob,
        lean: velocity.z * 0.05,
        twist: wave * velocity.z * 0.05,
        feet: [foot(0.0, 1.0), foot(0.5, -1.0)],
        arms: [arm(-1.0), arm(1.0)],
    }
}

fn idle(share: f32) -> Frame {
    let breath = (share * TAU).sin();
    let feet = [vec3(0.04, 0.0, 0.04), vec3(-0.04, 0.0, -0.03)];
    Frame {
        crouch: 0.025 + 0.008 * breath,
        lean: 0.025 * breath,
        feet,
        arms: [vec3(0.03 * breath, 0.12, 0.2); 2],
        ..Frame::default()
    }
}

/// The legs tuck up, but the body stays at its height: the game moves it.
fn jump(share: f32) -> Frame {
    let air = (share / 0.75 * PI).min(PI).sin().max(0.0);
    let landing = ((share - 0.65) / 0.35 * PI).max(0.0).sin();
    let feet = [vec3(0.04, 0.36 * air, 0.04 + 0.16 * air), vec3(-0.04, 0.26 * air, -0.03 - 0.16 * air)];
    Frame {
        crouch: 0.025 + 0.2 * landing,
        lean: 0.35 * landing + 0.1 * air,
        feet,
        arms: [vec3(0.5 * air, 0.12 + 1.3 * air, 0.2 + 0.5 * air); 2],
        ..Frame::default()
    }
}

fn wave(share: f32) -> Frame {
    let raised = ((share * PI).sin() * 1.8).clamp(0.0, 1.0);
    let mut frame = idle(0.0);
    frame.arms[1] = frame.arms[1].lerp(vec3(0.3, 2.3 + 0.35 * (share * 3.0 * TAU).sin(), 0.5), raised);
    Frame { twist: 0.15 * raised, ..frame }
}

/// The glTF nodes: the mesh, and then the joints. So a joint's node is its index plus one.
fn nodes(joints: &[Joint]) -> Vec<Value> {
    let mut nodes = vec![json!({ "name": "hero", "mesh": 0, "skin": 0 })];
    for (index, joint) in joints.iter().enumerate() {
        let translation = joint.rest_position - joints[joint.parent].rest_position;
        let mut node = json!({ "name": joint.name, "translation": translation });
        let children: Vec<_> =
            (1..joints.len()).filter(|child| joints[*child].parent == index).map(|child| child + 1).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
        nodes.push(node);
    }
    nodes
}

/// Samples `frame_at` from 0 to 1 into `glb`, and returns the glTF animation.
fn clip(glb: &mut Glb, joints: &[Joint], name: &str, duration: f32, frame_at: impl Fn(f32) -> Frame) -> Value {
    let shares = (0..=INTERVALS).map(|key| key as f32 / INTERVALS as f32);
    let times: Vec<_> = shares.clone().map(|share| share * duration).collect();
    let frames: Vec<_> = shares.map(frame_at).collect();
    let input = glb.times(&times);

    let mut channels = Vec::new();
    let mut samplers = Vec::new();
    let mut add_track = |joint: usize, path: &str, output: usize| {
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": joint + 1, "path": path } }));
        samplers.push(json!({ "input": input, "output": output }));
    };
    let travel: Vec<_> = frames.iter().map(|frame| frame.travel).collect();
    add_track(0, "translation", glb.floats("VEC3", &travel));
    let hips: Vec<_> = frames.iter().map(|frame| joints[HIPS].rest_position - Vec3::Y * frame.crouch).collect();
    add_track(HIPS, "translation", glb.floats("VEC3", &hips));
    for joint in CHEST..joints.len() {
        let rotations: Vec<_> = frames.iter().map(|frame| frame.rotations()[joint].normalize()).collect();
        add_track(joint, "rotation", glb.floats("VEC4", &rotations));
    }
    json!({ "name": name, "channels": channels, "samplers": samplers })
}

pub fn model() -> Vec<u8> {
    let joints = skeleton();
    let mut glb = Glb::new("hero", &body(), true);
    let inverse_binds: Vec<_> = joints.iter().map(|joint| Mat4::from_translation(-joint.rest_position)).collect();
    let inverse_binds = glb.floats("MAT4", &inverse_binds);
    let mut clips = vec![
        clip(&mut glb, &joints, "Idle", 2.6, idle),
        clip(&mut glb, &joints, "Jump", 0.9, jump),
        clip(&mut glb, &joints, "Wave", 1.6, wave),
    ];
    for gait in &GAITS {
        clips.push(clip(&mut glb, &joints, gait.name, gait.duration, |share| gait_frame(gait, share)));
    }
    let joint_nodes: Vec<_> = (1..=joints.len()).collect();
    glb.root["nodes"] = nodes(&joints).into();
    glb.root["scenes"][0]["nodes"] = json!([0, 1]);
    glb.root["animations"] = clips.into();
    glb.root["skins"] = json!([{ "joints": joint_nodes, "inverseBindMatrices": inverse_binds }]);
    glb.into_bytes()
}
