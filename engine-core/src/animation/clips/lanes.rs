//! Poses laid out for SIMD. A pose is a list of rows, and each row holds one number for each of four joints.
//!
//! A group of four joints has ten rows: three of translation, four of rotation and three of scale. Rows of morph
//! weights follow the groups.

use std::ops::Range;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec4};

use crate::model::{Model, Pose};

const GROUP_ROWS: usize = 10;
const ROTATION_ROWS: Range<usize> = 3..7;

/// The transforms of four joints.
type Group = [Vec4; GROUP_ROWS];
/// The X, Y, Z and W of four quaternions.
type Rotations = [Vec4; 4];

/// Where one model's joints and morph weights are in a pose.
#[derive(Clone, Debug, Default)]
pub struct PoseLayout {
    groups: usize,
    /// The length of a pose.
    pub rows: usize,
    /// Where each node's morph weights are among those of all nodes.
    morphs: Vec<Range<usize>>,
}

fn rotations(group: &Group) -> Rotations {
    [group[3], group[4], group[5], group[6]]
}

fn dot(a: &Rotations, b: &Rotations) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

fn normalized(rotations: Rotations) -> Rotations {
    let scale = dot(&rotations, &rotations).max(Vec4::splat(1e-20)).sqrt().recip();
    rotations.map(|row| row * scale)
}

/// The quaternion product.
fn product([x, y, z, w]: Rotations, [a, b, c, d]: Rotations) -> Rotations {
    [
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    ]
}

impl PoseLayout {
    pub fn of(rest: &Pose) -> Self {
        let groups = rest.nodes.len().div_ceil(4);
        let mut morphs = Vec::with_capacity(rest.nodes.len());
        let mut total = 0;
        for node in &rest.nodes {
            morphs.push(total..total + node.weights.len());
            total += node.weights.len();
        }
        Self { groups, rows: groups * GROUP_ROWS + total.div_ceil(4), morphs }
    }

    /// A pose's groups of joints, and its rows of morph weights.
    fn split<'a>(&self, pose: &'a [Vec4]) -> (&'a [Group], &'a [Vec4]) {
        let (joints, morphs) = pose.split_at(self.groups * GROUP_ROWS);
        (joints.as_chunks().0, morphs)
    }

    fn split_mut<'a>(&self, pose: &'a mut [Vec4]) -> (&'a mut [Group], &'a mut [Vec4]) {
        let (joints, morphs) = pose.split_at_mut(self.groups * GROUP_ROWS);
        (joints.as_chunks_mut().0, morphs)
    }

    pub fn pack(&self, pose: &Pose) -> Vec<Vec4> {
        let mut rows = vec![Vec4::ZERO; self.rows];
        let (groups, morphs) = self.split_mut(&mut rows);
        for (index, (node, places)) in pose.nodes.iter().zip(&self.morphs).enumerate() {
            let numbers =
                node.translation.to_array().into_iter().chain(node.rotation.to_array()).chain(node.scale.to_array());
            for (row, number) in groups[index / 4].iter_mut().zip(numbers) {
                row[index % 4] = number;
            }
            for (place, weight) in places.clone().zip(&node.weights) {
                morphs[place / 4][place % 4] = *weight;
            }
        }
        rows
    }

    /// Makes a mask from a weight for each node. It has one row for each group, and one for each row of morphs.
    pub fn mask(&self, weights: &[f32]) -> Vec<Vec4> {
        let morph_rows = self.rows - self.groups * GROUP_ROWS;
        let mut rows = vec![Vec4::ZERO; self.groups + morph_rows];
        for (index, (weight, places)) in weights.iter().zip(&self.morphs).enumerate() {
            rows[index / 4][index % 4] = *weight;
            for place in places.clone() {
                rows[self.groups + place / 4][place % 4] = *weight;
            }
        }
        rows
    }

    pub fn local_transform(&self, pose: &[Vec4], node: usize) -> (Vec3, Quat, Vec3) {
        let [tx, ty, tz, x, y, z, w, sx, sy, sz] = self.split(pose).0[node / 4].map(|row| row[node % 4]);
        (Vec3::new(tx, ty, tz), Quat::from_xyzw(x, y, z, w), Vec3::new(sx, sy, sz))
    }

    pub fn morph_weights<'a>(&self, pose: &'a [Vec4], node: usize) -> &'a [f32] {
        let Some(places) = self.morphs.get(node) else { return &[] };
        let (_, morphs) = self.split(pose);
        &bytemuck::cast_slice(morphs)[places.clone()]
    }

    /// Negates the quaternions of `pose` that point away from those of `near`, so that a blend takes the short way.
    pub fn align(&self, pose: &mut [Vec4], near: &[Vec4]) {
        for (group, near) in self.split_mut(pose).0.iter_mut().zip(self.split(near).0) {
            let sign = Vec4::ONE.copysign(dot(&rotations(group), &rotations(near)));
            for row in &mut group[ROTATION_ROWS] {
                *row *= sign;
            }
        }
    }

    /// Adds `weight` of the pose between two aligned frames. [`Self::normalize`] finishes the sum.
    pub fn accumulate(&self, sum: &mut [Vec4], [from, to]: [&[Vec4]; 2], share: f32, weight: f32) {
        let (groups, morphs) = self.split_mut(sum);
        let (from_groups, from_morphs) = self.split(from);
        let (to_groups, to_morphs) = self.split(to);
        for ((sum, from), to) in groups.iter_mut().zip(from_groups).zip(to_groups) {
            let between: Group = std::array::from_fn(|row| from[row] + (to[row] - from[row]) * share);
            let weight = Vec4::splat(weight);
            // A quaternion and its negative are the same rotation. The sum needs the one that is nearer to it.
            let signed_weight = weight.copysign(dot(&rotations(sum), &rotations(&between)));
            for row in 0..GROUP_ROWS {
                sum[row] += between[row] * if ROTATION_ROWS.contains(&row) { signed_weight } else { weight };
            }
        }
        for ((sum, from), to) in morphs.iter_mut().zip(from_morphs).zip(to_morphs) {
            *sum += from.lerp(*to, share) * weight;
        }
    }

    pub fn normalize(&self, pose: &mut [Vec4]) {
        for group in self.split_mut(pose).0 {
            let rotations = normalized(rotations(group));
            group[ROTATION_ROWS].copy_from_slice(&rotations);
        }
    }

    /// Calls `joints` for each group and `morph` for each row of morphs, with the rows of both poses and the masked
    /// weight.
    fn combine(
        &self,
        pose: &mut [Vec4],
        other: &[Vec4],
        weight: f32,
        mask: Option<&[Vec4]>,
        joints: impl Fn(&mut Group, &Group, Vec4),
        morph: impl Fn(Vec4, Vec4, Vec4) -> Vec4,
    ) {
        let (groups, morphs) = self.split_mut(pose);
        let (other_groups, other_morphs) = self.split(other);
        let share = |row: usize| mask.map_or(Vec4::ONE, |mask| mask[row]) * weight;
        for (index, (group, other)) in groups.iter_mut().zip(other_groups).enumerate() {
            joints(group, other, share(index));
        }
        for (index, (own, other)) in morphs.iter_mut().zip(other_morphs).enumerate() {
            *own = morph(*own, *other, share(self.groups + index));
        }
    }

    /// Moves `pose` towards `other` by `weight`.
    pub fn blend(&self, pose: &mut [Vec4], other: &[Vec4], weight: f32, mask: Option<&[Vec4]>) {
        let joints = |group: &mut Group, other: &Group, share: Vec4| {
            let signed_share = share.copysign(dot(&rotations(group), &rotations(other)));
            for row in 0..GROUP_ROWS {
                let other_share = if ROTATION_ROWS.contains(&row) { signed_share } else { share };
                group[row] = group[row] * (1.0 - share) + other[row] * other_share;
            }
        };
        self.combine(pose, other, weight, mask, joints, |own, other, share| own + (other - own) * share);
        self.normalize(pose);
    }

    /// Turns `pose` into its difference from `reference`. [`Self::add`] does the reverse.
    pub fn subtract(&self, pose: &mut [Vec4], reference: &[Vec4]) {
        let joints = |group: &mut Group, other: &Group, _| {
            let [x, y, z, w] = rotations(other);
            let rotation = product([-x, -y, -z, w], rotations(group));
            for (own, other) in group.iter_mut().zip(other) {
                *own -= *other;
            }
            group[ROTATION_ROWS].copy_from_slice(&rotation);
        };
        self.combine(pose, reference, 1.0, None, joints, |own, other, _| own - other);
    }

    /// Adds `weight` of a difference that [`Self::subtract`] made.
    pub fn add(&self, pose: &mut [Vec4], difference: &[Vec4], weight: f32, mask: Option<&[Vec4]>) {
        let joints = |group: &mut Group, other: &Group, share: Vec4| {
            // A blend from no rotation to the whole difference, the short way round.
            let [x, y, z, w] = rotations(other);
            let signed_share = share.copysign(w);
            let partial = [x * signed_share, y * signed_share, z * signed_share, w * signed_share + (1.0 - share)];
            let rotation = product(rotations(group), normalized(partial));
            for (own, other) in group.iter_mut().zip(other) {
                *own += *other * share;
            }
            group[ROTATION_ROWS].copy_from_slice(&rotation);
        };
        self.combine(pose, difference, weight, mask, joints, |own, other, share| own + other * share);
    }

    /// Fills `joints`, one for each of the model's nodes.
    pub fn to_model_space(&self, pose: &[Vec4], model: &Model, joints: &mut [Affine3A]) {
        let (groups, _) = self.split(pose);
        for (group, four_joints) in groups.iter().zip(joints.chunks_mut(4)) {
            write_transforms(group, four_joints);
        }
        for &node in &model.node_order {
            let model_from_parent = model.nodes[node].parent.map_or(model.model_from_file, |parent| joints[parent]);
            joints[node] = model_from_parent * joints[node];
        }
    }
}

/// Writes the matrix of each of a group's joints, relative to its parent.
#[inline]
fn write_transforms(group: &Group, joints: &mut [Affine3A]) {
    let [tx, ty, tz, x, y, z, w, sx, sy, sz] = *group;
    // Twice the products of the quaternions' parts, of which a rotation matrix is made.
    let xx = x * (x + x);
    let yy = y * (y + y);
    let zz = z * (z + z);
    let xy = x * (y + y);
    let xz = x * (z + z);
    let yz = y * (z + z);
    let wx = w * (x + x);
    let wy = w * (y + y);
    let wz = w * (z + z);
    let by_joint = |a: Vec4, b: Vec4, c: Vec4| Mat4::from_cols(a, b, c, Vec4::ZERO).transpose();
    let columns = [
        by_joint((1.0 - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx),
        by_joint((xy - wz) * sy, (1.0 - xx - zz) * sy, (yz + wx) * sy),
        by_joint((xz + wy) * sz, (yz - wx) * sz, (1.0 - xx - yy) * sz),
        by_joint(tx, ty, tz),
    ];
    for (lane, joint) in joints.iter_mut().enumerate() {
        let [x_axis, y_axis, z_axis, translation] = columns.map(|column| Vec3A::from_vec4(column.col(lane)));
        *joint = Affine3A::from_cols(x_axis, y_axis, z_axis, translation);
    }
}
