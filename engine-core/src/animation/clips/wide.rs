//! Two groups of a pose side by side, so that a row holds eight joints.
//!
//! Code that takes a [`Simd`] is compiled once for each kind of processor, and must be inlined to get its instructions.
//! It uses no fused multiply-add and no estimates, so every kind gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};
use glam::Vec4;

/// `[f(0), f(1), …]`. The standard library's closures may stay calls, which would lose the processor's instructions.
macro_rules! rows {
    ($row:ident in [$($number:literal),+] => $value:expr) => {
        [$({ let $row: usize = $number; $value }),+]
    };
}
pub(super) use rows;

#[inline(always)]
fn narrow<S: Simd>(simd: S, row: Vec4) -> f32x4<S> {
    row.to_array().simd_into(simd)
}

#[inline(always)]
pub fn joined<S: Simd>(simd: S, low: Vec4, high: Vec4) -> f32x8<S> {
    narrow(simd, low).combine(narrow(simd, high))
}

#[inline(always)]
pub fn halves<S: Simd>(row: f32x8<S>) -> [Vec4; 2] {
    let (low, high) = row.split();
    [Vec4::from_array(low.into()), Vec4::from_array(high.into())]
}

/// The dot products of eight pairs of quaternions.
#[inline(always)]
pub fn dot<S: Simd>(a: &[f32x8<S>; 4], b: &[f32x8<S>; 4]) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}
