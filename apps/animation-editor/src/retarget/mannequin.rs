//! The shapes of the figure that a humanoid's map is shown on: a mannequin from the front, with its hands enlarged.

use egui::{Pos2, Vec2, pos2, vec2};
use engine_core::model::rig::{Bone, Side};

/// X runs from the middle towards the figure's left, and Y down from above its head.
pub const SIZE: Vec2 = vec2(204.0, 252.0);

/// X, Y and a radius.
type Disc = [f32; 3];

/// What one bone moves.
pub struct Piece {
    pub bone: Bone,
    /// Where its joint is. A piece that only adds to another has none.
    pub dot: Option<Pos2>,
    /// Its outline is the convex hull of these.
    discs: Vec<Disc>,
}

/// Each bone with its joint, and the discs of the left half. Later pieces are drawn over earlier ones.
const TRUNK: [(Bone, f32, &[Disc]); 7] = [
    (Bone::Root, 243.0, &[[30.0, 243.0, 4.0]]),
    (Bone::Neck, 45.0, &[[0.0, 38.0, 6.0], [0.0, 52.0, 7.5]]),
    (Bone::Spine, 103.0, &[[7.0, 96.0, 10.0], [6.0, 110.0, 10.0]]),
    (Bone::Hips, 121.0, &[[9.0, 117.0, 8.0], [12.0, 126.0, 9.0], [0.0, 134.0, 7.0]]),
    (Bone::Chest, 86.0, &[[12.0, 78.0, 10.0], [9.0, 88.0, 9.0]]),
    (Bone::UpperChest, 67.0, &[[0.0, 56.0, 6.0], [17.0, 61.0, 8.0], [15.0, 71.0, 8.0]]),
    (Bone::Head, 22.0, &[[0.0, 18.0, 13.5], [0.0, 29.0, 10.0]]),
];

/// Those of the left side.
const LIMBS: [(Bone, [f32; 2], &[Disc]); 8] = [
    (Bone::LeftToes, [23.0, 236.0], &[[19.0, 235.5, 4.5], [28.0, 236.0, 4.0]]),
    (Bone::LeftFoot, [16.5, 222.0], &[[16.5, 222.0, 4.8], [17.5, 231.0, 5.5], [22.0, 231.5, 5.0]]),
    (Bone::LeftLowerLeg, [15.0, 178.0], &[[15.0, 179.0, 7.0], [16.0, 193.0, 7.8], [16.5, 219.0, 4.3]]),
    (Bone::LeftUpperLeg, [12.5, 135.0], &[[12.5, 137.0, 10.3], [13.5, 150.0, 10.3], [15.0, 175.0, 7.0]]),
    (Bone::LeftHand, [72.0, 119.0], &[[72.0, 119.0, 3.8], [77.5, 127.0, 5.8], [83.0, 137.0, 3.2]]),
    (Bone::LeftLowerArm, [51.0, 91.0], &[[51.0, 91.0, 5.6], [57.0, 99.0, 6.2], [70.5, 117.0, 3.8]]),
    (Bone::LeftShoulder, [14.0, 56.0], &[[9.0, 55.0, 3.5], [23.0, 58.0, 4.5]]),
    (Bone::LeftUpperArm, [29.5, 62.0], &[[29.5, 62.0, 8.0], [38.0, 74.0, 7.2], [49.5, 89.0, 5.4]]),
];

const PALM: [Disc; 4] = [[62.0, 208.0, 6.5], [87.0, 210.0, 6.0], [68.0, 232.0, 8.0], [80.0, 232.0, 8.0]];

/// The three joints and the tip of each finger of the left hand, from the thumb on.
const FINGERS: [[[f32; 2]; 4]; 5] = [
    [[63.0, 229.0], [53.0, 221.0], [46.5, 212.5], [43.0, 205.5]],
    [[60.0, 203.0], [58.0, 190.0], [56.5, 179.0], [55.5, 171.0]],
    [[70.0, 201.0], [70.0, 187.0], [70.0, 175.0], [70.0, 166.0]],
    [[80.0, 202.0], [81.5, 189.0], [83.0, 178.0], [84.0, 170.0]],
    [[89.5, 206.0], [92.5, 196.0], [94.5, 186.5], [96.0, 180.5]],
];

fn mirrored([x, y, radius]: Disc) -> Disc {
    [-x, y, radius]
}

/// From the back to the front.
pub fn pieces() -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (bone, height, half) in TRUNK {
        let discs = half.iter().flat_map(|disc| [*disc, mirrored(*disc)]).collect();
        pieces.push(Piece { bone, dot: Some(pos2(0.0, height)), discs });
    }
    for left in left_side() {
        let right = Piece {
            bone: left.bone.mirrored(),
            dot: left.dot.map(|dot| pos2(-dot.x, dot.y)),
            discs: left.discs.iter().copied().map(mirrored).collect(),
        };
        pieces.extend([left, right]);
    }
    pieces
}

fn left_side() -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (bone, dot, discs) in LIMBS {
        pieces.push(Piece { bone, dot: Some(dot.into()), discs: discs.to_vec() });
    }
    pieces.push(Piece { bone: Bone::LeftHand, dot: None, discs: PALM.to_vec() });
    for (bones, points) in Bone::fingers(Side::Left).into_iter().zip(FINGERS) {
        for (joint, bone) in bones.into_iter().enumerate() {
            let disc = |point: usize| [points[point][0], points[point][1], 5.0 - 0.35 * point as f32];
            pieces.push(Piece { bone, dot: Some(points[joint].into()), discs: vec![disc(joint), disc(joint + 1)] });
        }
    }
    pieces
}

impl Piece {
    /// Clockwise. For each direction, it has the point of the discs that is farthest that way.
    pub fn outline(&self) -> Vec<Pos2> {
        const DIRECTIONS: usize = 36;
        let mut outline = Vec::new();
        for step in 0..DIRECTIONS {
            let direction = Vec2::angled(step as f32 / DIRECTIONS as f32 * std::f32::consts::TAU);
            let edges = self.discs.iter().map(|&[x, y, radius]| vec2(x, y) + direction * radius);
            outline.extend(edges.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).map(Vec2::to_pos2));
        }
        outline
    }
}
