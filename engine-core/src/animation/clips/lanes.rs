//! Poses laid out for SIMD. Four joints share ten rows: translation, rotation and scale. Rows of morph weights follow.

use glam::{Affine3A, Mat4, Vec3A, Vec4};

use crate::model::{Model, Pose};

type Group = [Vec4; 10];
type Turns = [Vec4; 4];

#[derive(Clone, Debug, Default)]
pub struct Layout {
    groups: usize,
    pub rows: usize,
    /// Where each node's morph weights are among those of all, and how many it has.
    morphs: Vec<(usize, usize)>,
}

fn turns(group: &Group) -> Turns {
    [group[3], group[4], group[5], group[6]]
}

fn dot(a: &Turns, b: &Turns) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

fn unit(turns: Turns) -> Turns {
    let scale = dot(&turns, &turns).max(Vec4::splat(1e-20)).sqrt().recip();
    turns.map(|row| row * scale)
}

fn product([x, y, z, w]: Turns, [a, b, c, d]: Turns) -> Turns {
    [
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    ]
}

impl Layout {
    pub fn of(rest: &Pose) -> Self {
        let (groups, mut total) = (rest.nodes.len().div_ceil(4), 0);
        let place = |count: usize| {
            total += count;
            (total - count, count)
        };
        let morphs = rest.nodes.iter().map(|node| node.weights.len()).map(place).collect();
        Self { groups, rows: groups * 10 + total.div_ceil(4), morphs }
    }

    fn split<'a>(&self, pose: &'a [Vec4]) -> (&'a [Group], &'a [Vec4]) {
        let (joints, morphs) = pose.split_at(self.groups * 10);
        (joints.as_chunks().0, morphs)
    }

    fn split_mut<'a>(&self, pose: &'a mut [Vec4]) -> (&'a mut [Group], &'a mut [Vec4]) {
        let (joints, morphs) = pose.split_at_mut(self.groups * 10);
        (joints.as_chunks_mut().0, morphs)
    }

    pub fn pack(&self, pose: &Pose) -> Vec<Vec4> {
        let mut rows = vec![Vec4::ZERO; self.rows];
        let (groups, morphs) = self.split_mut(&mut rows);
        for (index, (node, (start, count))) in pose.nodes.iter().zip(&self.morphs).enumerate() {
            let numbers =
                node.translation.to_array().into_iter().chain(node.rotation.to_array()).chain(node.scale.to_array());
            groups[index / 4].iter_mut().zip(numbers).for_each(|(row, number)| row[index % 4] = number);
            (*start..start + count).zip(&node.weights).for_each(|(at, weight)| morphs[at / 4][at % 4] = *weight);
        }
        rows
    }

    /// A row for each group and each row of morphs, from a weight for each node.
    pub fn mask(&self, weights: &[f32]) -> Vec<Vec4> {
        let mut rows = vec![Vec4::ZERO; self.rows - self.groups * 9];
        for (index, (weight, (start, count))) in weights.iter().zip(&self.morphs).enumerate() {
            rows[index / 4][index % 4] = *weight;
            (*start..start + count).for_each(|at| rows[self.groups + at / 4][at % 4] = *weight);
        }
        rows
    }

    pub fn morph_weights<'a>(&self, pose: &'a [Vec4], node: usize) -> &'a [f32] {
        self.morphs
            .get(node)
            .map_or(&[], |(start, count)| &bytemuck::cast_slice(self.split(pose).1)[*start..start + count])
    }

    /// Negates those rotations of `pose` that are more than half a turn from those of `near`.
    pub fn align(&self, pose: &mut [Vec4], near: &[Vec4]) {
        for (group, near) in self.split_mut(pose).0.iter_mut().zip(self.split(near).0) {
            let sign = Vec4::ONE.copysign(dot(&turns(group), &turns(near)));
            group[3..7].iter_mut().for_each(|row| *row *= sign);
        }
    }

    /// Adds `weight` of the pose between two aligned frames. [`Self::normalize`] finishes the sum.
    pub fn accumulate(&self, sum: &mut [Vec4], [from, to]: [&[Vec4]; 2], share: f32, weight: f32) {
        let ((groups, morphs), from, to) = (self.split_mut(sum), self.split(from), self.split(to));
        for ((sum, from), to) in groups.iter_mut().zip(from.0).zip(to.0) {
            let between: Group = std::array::from_fn(|row| from[row] + (to[row] - from[row]) * share);
            let signed = Vec4::splat(weight).copysign(dot(&turns(sum), &turns(&between)));
            (0..10).for_each(|row| {
                sum[row] += between[row] * if (3..7).contains(&row) { signed } else { Vec4::splat(weight) }
            });
        }
        morphs.iter_mut().zip(from.1).zip(to.1).for_each(|((sum, from), to)| *sum += from.lerp(*to, share) * weight);
    }

    pub fn normalize(&self, pose: &mut [Vec4]) {
        for group in self.split_mut(pose).0 {
            let turns = unit(turns(group));
            group[3..7].copy_from_slice(&turns);
        }
    }

    fn combine(
        &self,
        pose: &mut [Vec4],
        other: &[Vec4],
        weight: f32,
        mask: Option<&[Vec4]>,
        joints: impl Fn(&mut Group, &Group, Vec4),
        morph: impl Fn(Vec4, Vec4, Vec4) -> Vec4,
    ) {
        let ((groups, morphs), other, share) =
            (self.split_mut(pose), self.split(other), |row: usize| mask.map_or(Vec4::ONE, |mask| mask[row]) * weight);
        groups.iter_mut().zip(other.0).enumerate().for_each(|(row, (group, other))| joints(group, other, share(row)));
        morphs
            .iter_mut()
            .zip(other.1)
            .enumerate()
            .for_each(|(row, (own, other))| *own = morph(*own, *other, share(self.groups + row)));
    }

    pub fn blend(&self, pose: &mut [Vec4], other: &[Vec4], weight: f32, mask: Option<&[Vec4]>) {
        let joints = |group: &mut Group, other: &Group, share: Vec4| {
            let signed = share.copysign(dot(&turns(group), &turns(other)));
            (0..10).for_each(|row| {
                group[row] =
                    group[row] * (1.0 - share) + other[row] * if (3..7).contains(&row) { signed } else { share }
            });
        };
        self.combine(pose, other, weight, mask, joints, |own, other, share| own + (other - own) * share);
        self.normalize(pose);
    }

    /// Makes `pose` what [`Self::add`] has to add to `reference` to give it.
    pub fn subtract(&self, pose: &mut [Vec4], reference: &[Vec4]) {
        let joints = |group: &mut Group, other: &Group, _| {
            let turn = product([-other[3], -other[4], -other[5], other[6]], turns(group));
            (0..10).for_each(|row| {
                group[row] = if (3..7).contains(&row) { turn[row - 3] } else { group[row] - other[row] }
            });
        };
        self.combine(pose, reference, 1.0, None, joints, |own, other, _| own - other);
    }

    pub fn add(&self, pose: &mut [Vec4], difference: &[Vec4], weight: f32, mask: Option<&[Vec4]>) {
        let joints = |group: &mut Group, other: &Group, share: Vec4| {
            let mut part = turns(other).map(|row| row * share.copysign(other[6]));
            part[3] += 1.0 - share;
            let turn = product(turns(group), unit(part));
            (0..10).for_each(|row| {
                group[row] = if (3..7).contains(&row) { turn[row - 3] } else { group[row] + other[row] * share }
            });
        };
        self.combine(pose, difference, weight, mask, joints, |own, other, share| own + other * share);
    }

    /// Fills `joints`, one for each of the model's nodes.
    pub fn to_model_space(&self, pose: &[Vec4], model: &Model, joints: &mut [Affine3A]) {
        for (&[tx, ty, tz, x, y, z, w, sx, sy, sz], four) in self.split(pose).0.iter().zip(joints.chunks_mut(4)) {
            let (x2, y2, z2) = (x + x, y + y, z + z);
            let (xx, yy, zz, xy, xz, yz, wx, wy, wz) =
                (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2, w * x2, w * y2, w * z2);
            let by_joint = |a: Vec4, b: Vec4, c: Vec4| Mat4::from_cols(a, b, c, Vec4::ZERO).transpose();
            let columns = [
                by_joint((1.0 - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx),
                by_joint((xy - wz) * sy, (1.0 - xx - zz) * sy, (yz + wx) * sy),
                by_joint((xz + wy) * sz, (yz - wx) * sz, (1.0 - xx - yy) * sz),
                by_joint(tx, ty, tz),
            ];
            for (lane, joint) in four.iter_mut().enumerate() {
                let [x, y, z, w] = columns.map(|column| Vec3A::from_vec4(column.col(lane)));
                *joint = Affine3A::from_cols(x, y, z, w);
            }
        }
        for &node in &model.node_order {
            joints[node] =
                model.nodes[node].parent.map_or(model.model_from_file, |parent| joints[parent]) * joints[node];
        }
    }
}
