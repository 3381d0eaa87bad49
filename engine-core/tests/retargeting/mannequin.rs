//! One body in any convention, build and pose. Each of its parts has a known turn at each moment.

use engine_core::glam::{Affine3A, EulerRot, Quat, Vec3, vec3};
use engine_core::model::Model;
use engine_core::model::rig::{Bone, Side};

use crate::conventions::{Convention, Entry};
use crate::scene::{KEYS, Scene, random_rotation};

/// A rigid part of the body. Each comes after the one that it hangs from.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Root,
    Hips,
    Chest,
    Head,
    UpperArm,
    Forearm,
    Hand,
    Thigh,
    Shin,
    Foot,
}

/// Each part's parent, and the place that it turns about.
const PARTS: [(Part, &str); 10] = [
    (Part::Root, "floor"),
    (Part::Root, "hips"),
    (Part::Hips, "waist"),
    (Part::Chest, "head"),
    (Part::Chest, "shoulder"),
    (Part::UpperArm, "elbow"),
    (Part::Forearm, "wrist"),
    (Part::Hips, "thigh"),
    (Part::Thigh, "knee"),
    (Part::Shin, "ankle"),
];

/// Each place on the left in the T-pose, the part that it is on, and the bone that starts there.
const PLACES: &[(&str, [f32; 3], Part, Option<Bone>)] = &[
    ("floor", [0.0, 0.0, 0.0], Part::Root, Some(Bone::Root)),
    ("hips", [0.0, 1.0, 0.0], Part::Hips, Some(Bone::Hips)),
    ("waist", [0.0, 1.08, 0.0], Part::Chest, None),
    ("belly", [0.0, 1.16, 0.0], Part::Chest, None),
    ("ribs", [0.0, 1.24, 0.0], Part::Chest, None),
    ("chest", [0.0, 1.32, 0.0], Part::Chest, None),
    ("breast", [0.0, 1.4, 0.0], Part::Chest, None),
    ("neck", [0.0, 1.5, 0.0], Part::Chest, Some(Bone::Neck)),
    ("nape", [0.0, 1.55, 0.0], Part::Chest, None),
    ("head", [0.0, 1.6, 0.0], Part::Head, Some(Bone::Head)),
    ("crown", [0.0, 1.82, 0.0], Part::Head, None),
    ("collar", [0.04, 1.45, 0.0], Part::Chest, Some(Bone::LeftShoulder)),
    ("shoulder", [0.17, 1.45, 0.0], Part::UpperArm, Some(Bone::LeftUpperArm)),
    ("biceps", [0.31, 1.45, 0.0], Part::UpperArm, None),
    ("elbow", [0.45, 1.45, 0.0], Part::Forearm, Some(Bone::LeftLowerArm)),
    ("forearm", [0.58, 1.45, 0.0], Part::Forearm, None),
    ("cuff", [0.66, 1.45, 0.0], Part::Forearm, None),
    ("wrist", [0.71, 1.45, 0.0], Part::Hand, Some(Bone::LeftHand)),
    ("palm", [0.74, 1.45, 0.02], Part::Hand, None),
    ("index1", [0.8, 1.45, 0.02], Part::Hand, Some(Bone::LeftIndex1)),
    ("index2", [0.84, 1.45, 0.02], Part::Hand, Some(Bone::LeftIndex2)),
    ("index3", [0.87, 1.45, 0.02], Part::Hand, Some(Bone::LeftIndex3)),
    ("index4", [0.89, 1.45, 0.02], Part::Hand, None),
    ("thumb1", [0.73, 1.44, 0.03], Part::Hand, Some(Bone::LeftThumb1)),
    ("thumb2", [0.76, 1.43, 0.06], Part::Hand, Some(Bone::LeftThumb2)),
    ("buttock", [0.09, 0.98, 0.0], Part::Hips, None),
    ("thigh", [0.09, 0.94, 0.0], Part::Thigh, Some(Bone::LeftUpperLeg)),
    ("lap", [0.09, 0.73, 0.0], Part::Thigh, None),
    ("knee", [0.09, 0.52, 0.0], Part::Shin, Some(Bone::LeftLowerLeg)),
    ("shin", [0.09, 0.3, 0.0], Part::Shin, None),
    ("ankle", [0.09, 0.08, 0.0], Part::Foot, Some(Bone::LeftFoot)),
    ("ball", [0.09, 0.01, 0.13], Part::Foot, Some(Bone::LeftToes)),
    ("toe", [0.09, 0.01, 0.2], Part::Foot, None),
];

fn place(name: &str) -> (Vec3, Part, Option<Bone>) {
    let (_, point, part, bone) = PLACES.iter().find(|(own, ..)| *own == name).unwrap();
    (Vec3::from(*point), *part, *bone)
}

#[derive(Clone, Copy)]
pub enum Stance {
    T,
    /// Arms down by 45°, with the elbows bent.
    A,
    /// Legs apart by 20°, with the feet turned out with them, as CMU's are.
    Astride,
    /// A moment of a leap, from 0 to 1, in which every part turns about every axis.
    Leap(f32),
}

impl Stance {
    /// A part's turn relative to its parent, on the left.
    fn turn(self, part: Part, side: usize) -> Quat {
        match (self, part) {
            (Self::A, Part::UpperArm) => Quat::from_rotation_z(-0.8),
            (Self::A, Part::Forearm) => Quat::from_rotation_y(-0.5),
            (Self::Astride, Part::Thigh) => Quat::from_rotation_z(0.35),
            (Self::Leap(_), Part::Root) => Quat::IDENTITY,
            (Self::Leap(time), _) => {
                let wave = |axis: f32| (time * 5.0 + part as usize as f32 * 1.7 + axis + side as f32).sin();
                match part {
                    Part::Forearm => Quat::from_rotation_y(-0.8 - 0.6 * wave(0.0)),
                    Part::Shin => Quat::from_rotation_x(0.6 + 0.4 * wave(0.0)),
                    Part::UpperArm | Part::Hand => {
                        Quat::from_euler(EulerRot::YZX, 0.7 * wave(0.0), 0.7 * wave(2.0), wave(4.0))
                    }
                    _ => Quat::from_euler(EulerRot::YZX, 0.3 * wave(0.0), 0.2 * wave(2.0), 0.3 * wave(4.0)),
                }
            }
            _ => Quat::IDENTITY,
        }
    }
}

pub struct Mannequin {
    pub entries: Vec<Entry>,
    /// Seeds each joint's own axes.
    pub axes: u64,
    /// Multiplies the width of the hips, and the lengths of the arms, the thighs and the shins.
    pub build: [f32; 4],
    pub rest: Stance,
    /// With none, it has no mesh.
    pub bind: Option<Stance>,
    /// Turns it as a whole.
    pub facing: Quat,
    /// The scale of its armature, which its joints' offsets make up for.
    pub unit: f32,
    pub has_names: bool,
}

/// Short legs, with hips that are wide for them.
pub const DWARF: [f32; 4] = [1.8, 0.8, 0.55, 0.35];

impl Mannequin {
    pub fn new(convention: &Convention, axes: u64) -> Self {
        Self {
            entries: convention.entries(),
            axes,
            build: [1.0; 4],
            rest: Stance::T,
            bind: Some(Stance::T),
            facing: Quat::IDENTITY,
            unit: 1.0,
            has_names: true,
        }
    }

    /// Bound and at rest in this stance.
    pub fn standing(self, stance: Stance) -> Self {
        Self { rest: stance, bind: Some(stance), ..self }
    }

    pub fn leg_length(&self) -> f32 {
        0.42 * self.build[2] + 0.44 * self.build[3]
    }

    /// In the T-pose, on the left.
    fn point(&self, name: &str) -> Vec3 {
        let (point, part, _) = place(name);
        let [hips, arms, thighs, shins] = self.build;
        let y = point.y
            + (point.y.clamp(0.08, 0.52) - 0.08) * (shins - 1.0)
            + (point.y.clamp(0.52, 0.94) - 0.52) * (thighs - 1.0);
        let is_low = matches!(part, Part::Hips | Part::Thigh | Part::Shin | Part::Foot);
        let x = if is_low { point.x * hips } else { point.x + (point.x - 0.17).max(0.0) * (arms - 1.0) };
        vec3(x, y, point.z)
    }

    /// What takes a part from the T-pose to a stance.
    pub fn motion(&self, stance: Stance, part: Part, side: usize) -> Affine3A {
        if part == Part::Root {
            let Stance::Leap(time) = stance else { return Affine3A::IDENTITY };
            return Affine3A::from_translation(vec3(0.0, 1.0, 2.0 * time));
        }
        let (parent, pivot) = PARTS[part as usize];
        let side = if matches!(part, Part::Hips | Part::Chest | Part::Head) { 0 } else { side };
        let mirror = Affine3A::from_scale(vec3(if side == 0 { 1.0 } else { -1.0 }, 1.0, 1.0));
        let to_pivot = Affine3A::from_translation(self.point(pivot));
        let own = to_pivot * Affine3A::from_quat(stance.turn(part, side)) * to_pivot.inverse();
        self.motion(stance, parent, side) * mirror * own * mirror
    }

    /// The armature, and then each joint.
    pub fn pose(&self, stance: Stance) -> Vec<Affine3A> {
        let mut random = fastrand::Rng::with_seed(self.axes);
        let scale = Vec3::splat(self.unit);
        let mut pose = vec![Affine3A::from_scale_rotation_translation(scale, random_rotation(&mut random), Vec3::ZERO)];
        for entry in &self.entries {
            let point = self.point(entry.place) * vec3(if entry.side == 0 { 1.0 } else { -1.0 }, 1.0, 1.0);
            let in_t_pose = Affine3A::from_scale_rotation_translation(scale, random_rotation(&mut random), point);
            pose.push(
                Affine3A::from_quat(self.facing) * self.motion(stance, place(entry.place).1, entry.side) * in_t_pose,
            );
        }
        pose
    }

    pub fn scene(&self) -> Scene {
        let mut scene = Scene { names: vec!["Armature".to_owned()], parents: vec![None], ..Scene::default() };
        for (number, entry) in self.entries.iter().enumerate() {
            let parent = self.entries.iter().position(|other| Some(&other.name) == entry.parent.as_ref());
            scene.names.push(if self.has_names { entry.name.clone() } else { format!("joint_{number}") });
            scene.parents.push(Some(parent.map_or(0, |parent| parent + 1)));
        }
        scene.rest = self.pose(self.rest);
        scene.bind = self.bind.map(|stance| self.pose(stance));
        scene
    }

    pub fn model(&self) -> Model {
        self.scene().model()
    }

    /// With the leap as its clip.
    pub fn leaping(&self) -> Model {
        let keys = (0..KEYS).map(|key| self.pose(Stance::Leap(key as f32 / (KEYS - 1) as f32))).collect();
        Scene { keys, ..self.scene() }.model()
    }

    /// Each bone that should be found, with its node, its part and its side.
    pub fn bones(&self) -> impl Iterator<Item = (Bone, usize, Part, usize)> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.is_bone).map(|(number, entry)| {
            let (_, part, bone) = place(entry.place);
            (bone.unwrap().on(Side::BOTH[entry.side]), number + 1, part, entry.side)
        })
    }

    pub fn node(&self, bone: Bone) -> usize {
        self.bones().find(|(own, ..)| *own == bone).unwrap().1
    }
}
