//! Poses laid out for SIMD. A pose is a list of rows, and each row holds one number for each of four joints.
//!
//! A group of four joints has ten rows: three of translation, four of rotation and three of scale. Rows of morph
//! weights follow the groups.

use std::ops::Range;

use fearless_simd::Level;
use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::model::{Model, Pose};

const GROUP_ROWS: usize = 10;
const TRANSLATION_ROWS: Range<usize> = 0..3;
const ROTATION_ROWS: Range<usize> = 3..7;
pub(super) const SCALE_ROWS: Range<usize> = 7..10;
/// Numbers that are smaller than these are packed as zero.
const TRANSLATION_NOISE: f32 = 1e-12;
const ROTATION_NOISE: f32 = 1e-7;

/// The transforms of four joints.
pub(super) type Group = [Vec4; GROUP_ROWS];
/// The X, Y and Z of four scales.
pub(super) type Scales = [Vec4; 3];
/// The X, Y, Z and W of four quaternions.
type Rotations = [Vec4; 4];

/// Where one model's joints and morph weights are in a pose.
#[derive(Clone, Debug)]
pub struct PoseLayout {
    groups: usize,
    /// The length of a pose.
    pub rows: usize,
    /// Where each node's morph weights are among those of all nodes.
    morphs: Vec<Range<usize>>,
    /// Those of each group.
    pub(super) rest_scales: Vec<Scales>,
    /// The nodes that have no parent.
    pub(super) roots: Vec<usize>,
    /// The others, by depth. Neighbours then seldom wait for each other's matrices.
    pub(super) links: Vec<Link>,
    /// The vector instructions that sample clips and place joints.
    pub level: Level,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub node: u32,
    pub parent: u32,
}

impl Default for PoseLayout {
    fn default() -> Self {
        Self::of(&Model::default())
    }
}

/// One node's numbers in the rows of its group, from `first_row` on.
fn read_lane<const N: usize>(pose: &[Vec4], node: usize, first_row: usize) -> [f32; N] {
    let rows = &pose[node / 4 * GROUP_ROWS + first_row..][..N];
    std::array::from_fn(|row| rows[row].as_ref()[node % 4])
}

fn write_lane<const N: usize>(pose: &mut [Vec4], node: usize, first_row: usize, numbers: [f32; N]) {
    let rows = &mut pose[node / 4 * GROUP_ROWS + first_row..][..N];
    for (row, number) in rows.iter_mut().zip(numbers) {
        row.as_mut()[node % 4] = number;
    }
}

/// Exporters write 1e-20 and the like for zero. Products of those are subnormal, and take a processor many times as long.
fn without_noise<const N: usize>(numbers: [f32; N], noise: f32) -> [f32; N] {
    numbers.map(|number| if number.abs() < noise { 0.0 } else { number })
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
    pub fn of(model: &Model) -> Self {
        let groups = model.nodes.len().div_ceil(4);
        let mut morphs = Vec::with_capacity(model.nodes.len());
        let mut total = 0;
        for node in &model.nodes {
            morphs.push(total..total + node.weights.len());
            total += node.weights.len();
        }
        let mut roots = Vec::new();
        let mut links = Vec::new();
        let mut depths = vec![0; model.nodes.len()];
        for &node in &model.node_order {
            let Some(parent) = model.nodes[node].parent else {
                roots.push(node);
                continue;
            };
            depths[node] = depths[parent] + 1;
            links.push(Link { node: node as u32, parent: parent as u32 });
        }
        links.sort_by_key(|link| depths[link.node as usize]);
        let mut rest_scales = vec![[Vec4::ZERO; 3]; groups];
        for (index, node) in model.nodes.iter().enumerate() {
            for (row, number) in rest_scales[index / 4].iter_mut().zip(node.scale.to_array()) {
                row[index % 4] = number;
            }
        }
        let rows = groups * GROUP_ROWS + total.div_ceil(4);
        Self { groups, rows, morphs, rest_scales, roots, links, level: Level::new() }
    }

    /// A pose's groups of joints, and its rows of morph weights.
    pub(super) fn split<'a>(&self, pose: &'a [Vec4]) -> (&'a [Group], &'a [Vec4]) {
        let (joints, morphs) = pose.split_at(self.groups * GROUP_ROWS);
        (joints.as_chunks().0, morphs)
    }

    pub(super) fn split_mut<'a>(&self, pose: &'a mut [Vec4]) -> (&'a mut [Group], &'a mut [Vec4]) {
        let (joints, morphs) = pose.split_at_mut(self.groups * GROUP_ROWS);
        (joints.as_chunks_mut().0, morphs)
    }

    pub fn pack(&self, pose: &Pose) -> Vec<Vec4> {
        let mut rows = vec![Vec4::ZERO; self.rows];
        let (groups, morphs) = self.split_mut(&mut rows);
        for (index, (node, places)) in pose.nodes.iter().zip(&self.morphs).enumerate() {
            let translation = without_noise(node.translation.to_array(), TRANSLATION_NOISE);
            let rotation = without_noise(node.rotation.to_array(), ROTATION_NOISE);
            let numbers = translation.into_iter().chain(rotation).chain(node.scale.to_array());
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

    pub fn translation(&self, pose: &[Vec4], node: usize) -> Vec3 {
        Vec3::from_array(read_lane(pose, node, TRANSLATION_ROWS.start))
    }

    pub fn rotation(&self, pose: &[Vec4], node: usize) -> Quat {
        Quat::from_array(read_lane(pose, node, ROTATION_ROWS.start))
    }

    pub fn set_translation(&self, pose: &mut [Vec4], node: usize, translation: Vec3) {
        write_lane(pose, node, TRANSLATION_ROWS.start, translation.to_array());
    }

    pub fn set_rotation(&self, pose: &mut [Vec4], node: usize, rotation: Quat) {
        write_lane(pose, node, ROTATION_ROWS.start, rotation.to_array());
    }

    /// Places one node, from its parent's entry in `joints`.
    pub fn place_joint(&self, pose: &[Vec4], model: &Model, node: usize, joints: &mut [Affine3A]) {
        let (translation, rotation, scale) = self.local_transform(pose, node);
        let model_from_parent = model.nodes[node].parent.map_or(model.model_from_file, |parent| joints[parent]);
        joints[node] = model_from_parent * Affine3A::from_scale_rotation_translation(scale, rotation, translation);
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
}
