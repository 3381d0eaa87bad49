//! From a pose's translations, rotations and scales to each joint's matrix in the model's space.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::{Affine3A, Vec3A, Vec4};

use super::lanes::{Group, Link, PoseLayout};
use super::wide::{halves, joined, rows};
use crate::model::Model;

impl PoseLayout {
    /// Fills `joints`, one for each of the model's nodes.
    pub fn to_model_space(&self, pose: &[Vec4], model: &Model, joints: &mut [Affine3A]) {
        let (groups, _) = self.split(pose);
        dispatch!(self.level, simd => {
            write_local_matrices(simd, groups, joints);
            for &root in &self.roots {
                joints[root] = product(simd, &model.model_from_file, &joints[root]);
            }
            for &Link { node, parent } in &self.links {
                joints[node as usize] = product(simd, &joints[parent as usize], &joints[node as usize]);
            }
        });
    }
}

/// Writes the matrix of each joint relative to its parent.
#[inline(always)]
fn write_local_matrices<S: Simd>(simd: S, groups: &[Group], joints: &mut [Affine3A]) {
    let (eights, rest) = joints.as_chunks_mut::<8>();
    let (pairs, _) = groups.as_chunks::<2>();
    for (eight, [low, high]) in eights.iter_mut().zip(pairs) {
        write_eight(simd, low, high, eight);
    }
    if !rest.is_empty() {
        let mut eight = [Affine3A::ZERO; 8];
        write_eight(simd, &groups[eights.len() * 2], &groups[groups.len() - 1], &mut eight);
        rest.copy_from_slice(&eight[..rest.len()]);
    }
}

#[inline(always)]
fn write_eight<S: Simd>(simd: S, low: &Group, high: &Group, joints: &mut [Affine3A; 8]) {
    let [tx, ty, tz, x, y, z, w, sx, sy, sz] =
        rows!(row in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] => joined(simd, low[row], high[row]));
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
    let x_axes = by_joint((1.0 - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx);
    let y_axes = by_joint((xy - wz) * sy, (1.0 - xx - zz) * sy, (yz + wx) * sy);
    let z_axes = by_joint((xz + wy) * sz, (yz - wx) * sz, (1.0 - xx - yy) * sz);
    let translations = by_joint(tx, ty, tz);
    *joints = rows!(joint in [0, 1, 2, 3, 4, 5, 6, 7] => {
        Affine3A::from_cols(x_axes[joint], y_axes[joint], z_axes[joint], translations[joint])
    });
}

/// The vector of each of eight joints, from a row of each coordinate.
#[inline(always)]
fn by_joint<S: Simd>(x: f32x8<S>, y: f32x8<S>, z: f32x8<S>) -> [Vec3A; 8] {
    let (xz_low, xz_high) = x.interleave(z);
    // The fourth number of a vector is never read, so Y fills it.
    let (yy_low, yy_high) = y.interleave(y);
    let (first, second) = xz_low.interleave(yy_low);
    let (third, fourth) = xz_high.interleave(yy_high);
    let two_joints = [halves(first), halves(second), halves(third), halves(fourth)];
    rows!(joint in [0, 1, 2, 3, 4, 5, 6, 7] => Vec3A::from_vec4(two_joints[joint / 2][joint % 2]))
}

/// `parent * child`, two columns at a time.
#[inline(always)]
fn product<S: Simd>(simd: S, parent: &Affine3A, child: &Affine3A) -> Affine3A {
    let parent: &[Vec4; 4] = bytemuck::cast_ref(parent);
    let child: &[[f32; 8]; 2] = bytemuck::cast_ref(child);
    let axes = rows!(axis in [0, 1, 2] => joined(simd, parent[axis], parent[axis]));
    let [x_and_y, z_and_origin] = rows!(half in [0, 1] => {
        let [x, y, z] = spread(f32x8::simd_from(simd, child[half]));
        axes[0] * x + axes[1] * y + axes[2] * z
    });
    let z_and_origin = z_and_origin + joined(simd, Vec4::ZERO, parent[3]);
    bytemuck::cast::<[[f32; 8]; 2], _>([x_and_y.into(), z_and_origin.into()])
}

/// For each of X, Y and Z: that of the first vector four times, and then that of the second four times.
///
/// The compiler makes one shuffle of each. Built from single numbers, they would take several.
#[inline(always)]
fn spread<S: Simd>(two_vectors: f32x8<S>) -> [f32x8<S>; 3] {
    let xz = two_vectors.unzip_low(two_vectors);
    let yw = two_vectors.unzip_high(two_vectors);
    let once = [xz.unzip_low(xz), yw.unzip_low(yw), xz.unzip_high(xz)];
    rows!(axis in [0, 1, 2] => {
        let twice = once[axis].zip_low(once[axis]);
        twice.zip_low(twice)
    })
}
