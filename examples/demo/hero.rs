//! The demo's character: a gardener, rigged and animated. It faces +Z, so its left is +X.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat4, Quat, Vec3, vec3};
use serde_json::json;

use crate::glb::Glb;
use crate::sculpt::{Sculpt, rectangle};
use crate::stuff::Stuff;

const BONE: f32 = 0.4;
const ANKLE: f32 = 0.09;
const HIPS: usize = 1;
const CHEST: usize = 2;
const HEAD: usize = 3;
/// Each side has an upper arm, a forearm, a hand, a thigh, a shin and a foot, from these on.
const SIDES: [(usize, f32, &str); 2] = [(4, 1.0, "left"), (10, -1.0, "right")];

/// The name, velocity, duration and the share of it that a foot is down.
pub const GAITS: [(&str, Vec3, f32, f32); 5] = [
    ("Walk", vec3(0.0, 0.0, 1.5), 0.9, 0.56),
    ("Run", vec3(0.0, 0.0, 4.0), 0.66, 0.3),
    ("Walk back", vec3(0.0, 0.0, -1.5), 0.8, 0.56),
    ("Strafe left", vec3(1.5, 0.0, 0.0), 0.56, 0.42),
    ("Strafe right", vec3(-1.5, 0.0, 0.0), 0.56, 0.42),
];

/// Each joint's name, parent and place at rest.
fn skeleton() -> Vec<(String, usize, Vec3)> {
    let trunk = [("root", 0, 0.0), ("hips", 0, ANKLE + 2.0 * BONE), ("chest", HIPS, 1.02), ("head", CHEST, 1.42)];
    let mut joints: Vec<_> = trunk.map(|(name, parent, y)| (name.to_owned(), parent, Vec3::Y * y)).into();
    for (first, side, word) in SIDES {
        let limbs = [
            ("arm", CHEST, 0.25, 1.35),
            ("forearm", first, 0.25, 1.1),
            ("hand", first + 1, 0.25, 0.86),
            ("thigh", HIPS, 0.1, ANKLE + 2.0 * BONE),
            ("shin", first + 3, 0.1, ANKLE + BONE),
            ("foot", first + 4, 0.1, ANKLE),
        ];
        joints.extend(limbs.map(|(name, parent, x, y)| (format!("{word}_{name}"), parent, vec3(x * side, y, 0.0))));
    }
    joints
}

fn body() -> Sculpt {
    let mut it = Sculpt::new("hero");
    let limb = |it: &mut Sculpt, joint: usize, stuff, x: f32, profile: &[(f32, f32)]| {
        it.joint = joint as u8;
        it.at(Vec3::X * x, |it| it.turned(stuff, 8, profile));
    };
    for (first, side, _) in SIDES {
        limb(&mut it, first, Stuff::Plaster, 0.25 * side, &[(0.05, 1.07), (0.072, 1.14), (0.075, 1.34), (0.04, 1.41)]);
        limb(&mut it, first + 1, Stuff::Skin, 0.25 * side, &[(0.04, 0.85), (0.055, 1.06), (0.04, 1.13)]);
        limb(&mut it, first + 2, Stuff::Wood, 0.25 * side, &[(0.025, 0.74), (0.058, 0.79), (0.05, 0.86), (0.062, 0.9)]);
        limb(&mut it, first + 3, Stuff::Cloth, 0.1 * side, &[(0.05, 0.44), (0.08, 0.5), (0.1, 0.85), (0.07, 0.93)]);
        limb(&mut it, first + 4, Stuff::Cloth, 0.1 * side, &[(0.066, 0.28), (0.076, 0.48), (0.05, 0.54)]);
        limb(&mut it, first + 4, Stuff::Wood, 0.1 * side, &[(0.06, 0.07), (0.068, 0.26), (0.082, 0.31)]);
        it.joint = first as u8 + 5;
        let sole = |y: f32, z: f32, length: f32| rectangle(vec3(0.1 * side, y, z), vec3(0.125, 0.0, length));
        it.loft(Stuff::Wood, &[sole(0.0, 0.05, 0.26), sole(0.06, 0.05, 0.26), sole(0.12, 0.0, 0.14)]);
        it.joint = HEAD as u8;
        it.block(Stuff::Iron, vec3(0.06 * side, 1.58, 0.14), vec3(0.028, 0.045, 0.025));
        it.joint = CHEST as u8;
        it.block(Stuff::Brass, vec3(0.08 * side, 1.24, 0.155), Vec3::splat(0.035));
        it.block(Stuff::Cloth, vec3(0.09 * side, 1.2, 0.0), vec3(0.05, 0.225, 0.29));
    }
    it.within(Affine3A::from_scale(vec3(1.0, 1.0, 0.75)), |it| {
        limb(it, HIPS, Stuff::Cloth, 0.0, &[(0.13, 0.8), (0.21, 0.88), (0.195, 1.06)]);
        limb(it, CHEST, Stuff::Cloth, 0.0, &[(0.18, 0.98), (0.2, 1.06), (0.222, 1.24)]);
        limb(it, CHEST, Stuff::Plaster, 0.0, &[(0.21, 1.22), (0.225, 1.35), (0.11, 1.42)]);
    });
    limb(&mut it, HEAD, Stuff::Terracotta, 0.0, &[(0.11, 1.4), (0.12, 1.44), (0.07, 1.47)]);
    limb(&mut it, HEAD, Stuff::Skin, 0.0, &[(0.07, 1.45), (0.145, 1.51), (0.158, 1.62), (0.14, 1.72)]);
    it.block(Stuff::Skin, vec3(0.0, 1.545, 0.155), vec3(0.04, 0.045, 0.04));
    it.turned(Stuff::Sandstone, 12, &[(0.3, 1.67), (0.3, 1.685), (0.16, 1.72), (0.13, 1.83), (0.06, 1.85)]);
    it.turned(Stuff::Terracotta, 12, &[(0.168, 1.71), (0.156, 1.76)]);
    it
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
fn gait(velocity: Vec3, duration: f32, stance: f32, share: f32) -> Frame {
    let (stride, effort, wave) = (velocity * duration * stance, velocity.length() / 4.0, (share * TAU).cos());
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

/// It leaves the height to the game, and only tucks up.
fn jump(share: f32) -> Frame {
    let (air, landing) = ((share / 0.75 * PI).min(PI).sin().max(0.0), ((share - 0.65) / 0.35 * PI).max(0.0).sin());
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
    let (raised, mut frame) = (((share * PI).sin() * 1.8).clamp(0.0, 1.0), idle(0.0));
    frame.arms[1] = frame.arms[1].lerp(vec3(0.3, 2.3 + 0.35 * (share * 3.0 * TAU).sin(), 0.5), raised);
    Frame { twist: 0.15 * raised, ..frame }
}

pub fn model() -> Vec<u8> {
    let (joints, mut glb) = (skeleton(), Glb::new("hero", &body(), true));
    let mut nodes = vec![json!({ "name": "hero", "mesh": 0, "skin": 0 })];
    for (index, (name, parent, place)) in joints.iter().enumerate() {
        let children: Vec<_> =
            (1..joints.len()).filter(|child| joints[*child].1 == index).map(|child| child + 1).collect();
        let node = nodes.push_mut(json!({ "name": name, "translation": *place - joints[*parent].2 }));
        if !children.is_empty() {
            node["children"] = children.into();
        }
    }
    let binds = glb.floats("MAT4", &joints.iter().map(|joint| Mat4::from_translation(-joint.2)).collect::<Vec<_>>());
    let mut animate = |name: &str, duration: f32, frame: &dyn Fn(f32) -> Frame| {
        let frames: Vec<_> = (0..=32).map(|key| frame(key as f32 / 32.0)).collect();
        let input = glb.times(&(0..=32).map(|key| key as f32 / 32.0 * duration).collect::<Vec<_>>());
        let mut tracks = vec![
            (0, "translation", glb.floats("VEC3", &frames.iter().map(|it| it.travel).collect::<Vec<_>>())),
            (
                HIPS,
                "translation",
                glb.floats("VEC3", &frames.iter().map(|it| joints[HIPS].2 - Vec3::Y * it.crouch).collect::<Vec<_>>()),
            ),
        ];
        tracks.extend((CHEST..joints.len()).map(|joint| {
            (
                joint,
                "rotation",
                glb.floats("VEC4", &frames.iter().map(|it| it.rotations()[joint].normalize()).collect::<Vec<_>>()),
            )
        }));
        let channels: Vec<_> = tracks
            .iter()
            .enumerate()
            .map(|(at, (joint, path, _))| json!({ "sampler": at, "target": { "node": joint + 1, "path": path } }))
            .collect();
        json!({ "name": name, "channels": channels, "samplers": tracks.iter().map(|track| json!({ "input": input, "output": track.2 })).collect::<Vec<_>>() })
    };
    let mut clips = vec![animate("Idle", 2.6, &idle), animate("Jump", 0.9, &jump), animate("Wave", 1.6, &wave)];
    clips.extend(GAITS.map(|(name, velocity, duration, stance)| {
        animate(name, duration, &|share| gait(velocity, duration, stance, share))
    }));
    (glb.root["nodes"], glb.root["scenes"][0]["nodes"], glb.root["animations"]) =
        (nodes.into(), json!([0, 1]), clips.into());
    glb.root["skins"] = json!([{ "joints": (1..=joints.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }]);
    glb.into_bytes()
}
