//! The poses of a clip, stored eight joints to a row, and weighted sums of them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};
use glam::Vec4;

use super::lanes::{Group, PoseLayout, SCALE_ROWS, Scales};
use super::wide::{dot, halves, joined, rows};

/// How many samples one pass over the pose adds up. A triangle of a blendspace has three.
const BATCH: usize = 4;
/// A scale within this share of that at rest counts as it. Exporters leave that much noise in them.
const SCALE_NOISE: f32 = 2e-6;

/// The translations and rotations of two groups: seven rows of eight joints.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Pair([[f32; 8]; 7]);

/// Poses of one layout, end to end.
#[derive(Debug, Default)]
pub struct Frames {
    pairs: Vec<Pair>,
    /// Empty if every frame has the scales of the rest pose, as in most clips.
    scales: Vec<Scales>,
    morphs: Vec<Vec4>,
}

/// A weighted pose between two frames.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub frames: &'a Frames,
    pub from: usize,
    pub to: usize,
    /// The share of the way from one to the other.
    pub share: f32,
    pub weight: f32,
}

/// A sample's translations and rotations.
#[derive(Clone, Copy, Default)]
struct Term<'a> {
    from: &'a [Pair],
    to: &'a [Pair],
    share: f32,
    weight: f32,
}

/// Where a batch comes among those of one sum.
#[derive(Clone, Copy)]
struct Pass {
    is_first: bool,
    is_last: bool,
}

/// The translations and rotations of eight joints, in registers.
struct Eight<S: Simd> {
    translation: [f32x8<S>; 3],
    rotation: [f32x8<S>; 4],
}

impl Frames {
    /// Each quaternion is turned to the side of the one before it, so that a blend takes the short way.
    pub fn new(layout: &PoseLayout, poses: impl IntoIterator<Item = Vec<Vec4>>) -> Self {
        let mut frames = Self::default();
        let mut previous: Option<Vec<Vec4>> = None;
        for mut pose in poses {
            if let Some(previous) = &previous {
                layout.align(&mut pose, previous);
            }
            let (groups, morphs) = layout.split(&pose);
            for pair in groups.chunks(2) {
                let row = |row: usize| bytemuck::cast([pair[0][row], pair[pair.len() - 1][row]]);
                frames.pairs.push(Pair(std::array::from_fn(row)));
            }
            frames.scales.extend(groups.iter().map(|&[.., x, y, z]| [x, y, z]));
            frames.morphs.extend(morphs);
            previous = Some(pose);
        }
        let mut scales = frames.scales.iter().flatten().zip(layout.rest_scales.iter().flatten().cycle());
        if scales.all(|(scale, rest)| (scale - rest).abs().cmple(rest.abs() * SCALE_NOISE).all()) {
            frames.scales = Vec::new();
        }
        frames.pairs.shrink_to_fit();
        frames
    }
}

impl<'a> Sample<'a> {
    /// The two frames' parts of a list that has `length` items for each.
    fn sides<T>(&self, list: &'a [T], length: usize) -> [&'a [T]; 2] {
        [&list[self.from * length..][..length], &list[self.to * length..][..length]]
    }

    fn weighted(&self, from: Vec4, to: Vec4) -> Vec4 {
        (from + (to - from) * self.share) * self.weight
    }
}

impl PoseLayout {
    /// Makes `pose` the sum of `samples`, whose weights add up to one. Its rotations get unit length.
    pub fn sum<'a>(&self, samples: impl IntoIterator<Item = Sample<'a>>, pose: &mut [Vec4]) {
        let (groups, morphs) = self.split_mut(pose);
        morphs.fill(Vec4::ZERO);
        let mut batch = [Term::default(); BATCH];
        let mut count = 0;
        let mut is_first = true;
        let mut has_own_scales = false;
        let mut weight_of_rest_scales = 0.0;
        for sample in samples {
            if count == BATCH {
                self.add_batch(&batch, Pass { is_first, is_last: false }, groups);
                count = 0;
                is_first = false;
            }
            let [from, to] = sample.sides(&sample.frames.pairs, groups.len().div_ceil(2));
            batch[count] = Term { from, to, share: sample.share, weight: sample.weight };
            count += 1;
            if sample.frames.scales.is_empty() {
                weight_of_rest_scales += sample.weight;
            } else {
                add_scales(&sample, has_own_scales, groups);
                has_own_scales = true;
            }
            if !morphs.is_empty() {
                add_morphs(&sample, morphs);
            }
        }
        self.add_batch(&batch[..count], Pass { is_first, is_last: true }, groups);
        if has_own_scales {
            self.add_rest_scales(weight_of_rest_scales, groups);
        } else {
            self.set_rest_scales(groups);
        }
    }

    fn set_rest_scales(&self, groups: &mut [Group]) {
        for ([.., x, y, z], rest) in groups.iter_mut().zip(&self.rest_scales) {
            [*x, *y, *z] = *rest;
        }
    }

    fn add_rest_scales(&self, weight: f32, groups: &mut [Group]) {
        for (group, rest) in groups.iter_mut().zip(&self.rest_scales) {
            for (sum, rest) in group[SCALE_ROWS].iter_mut().zip(rest) {
                *sum += rest * weight;
            }
        }
    }

    fn add_batch(&self, terms: &[Term], pass: Pass, groups: &mut [Group]) {
        dispatch!(self.level, simd => add_terms(simd, terms, pass, groups));
    }
}

/// Unless the sum `has_begun`, what is in the rows of scale is replaced.
fn add_scales(sample: &Sample, has_begun: bool, groups: &mut [Group]) {
    let [from, to] = sample.sides(&sample.frames.scales, groups.len());
    for ((group, from), to) in groups.iter_mut().zip(from).zip(to) {
        for (axis, sum) in group[SCALE_ROWS].iter_mut().enumerate() {
            let so_far = if has_begun { *sum } else { Vec4::ZERO };
            *sum = so_far + sample.weighted(from[axis], to[axis]);
        }
    }
}

fn add_morphs(sample: &Sample, morphs: &mut [Vec4]) {
    let [from, to] = sample.sides(&sample.frames.morphs, morphs.len());
    for ((sum, from), to) in morphs.iter_mut().zip(from).zip(to) {
        *sum += sample.weighted(*from, *to);
    }
}

/// Each joint's sum stays in registers until all the terms are in it.
#[inline(always)]
fn add_terms<S: Simd>(simd: S, terms: &[Term], pass: Pass, groups: &mut [Group]) {
    let Some((first, others)) = terms.split_first() else { return };
    for (index, pair) in groups.chunks_mut(2).enumerate() {
        let (mut sum, remaining) = if pass.is_first {
            (Eight::between(simd, first, index).times(first.weight), others)
        } else {
            (Eight::read(simd, pair), terms)
        };
        for term in remaining {
            sum.add(simd, &Eight::between(simd, term, index), term.weight);
        }
        if pass.is_last {
            sum.normalize();
        }
        sum.write(pair);
    }
}

impl<S: Simd> Eight<S> {
    #[inline(always)]
    fn between(simd: S, term: &Term, pair: usize) -> Self {
        let Pair(from) = &term.from[pair];
        let Pair(to) = &term.to[pair];
        let [tx, ty, tz, x, y, z, w] = rows!(row in [0, 1, 2, 3, 4, 5, 6] => {
            let from = f32x8::simd_from(simd, from[row]);
            from + (f32x8::simd_from(simd, to[row]) - from) * term.share
        });
        Self { translation: [tx, ty, tz], rotation: [x, y, z, w] }
    }

    /// A lone last group fills both halves.
    #[inline(always)]
    fn read(simd: S, pair: &[Group]) -> Self {
        let low = &pair[0];
        let high = &pair[pair.len() - 1];
        Self {
            translation: rows!(row in [0, 1, 2] => joined(simd, low[row], high[row])),
            rotation: rows!(row in [3, 4, 5, 6] => joined(simd, low[row], high[row])),
        }
    }

    #[inline(always)]
    fn write(self, pair: &mut [Group]) {
        let Self { translation: [tx, ty, tz], rotation: [x, y, z, w] } = self;
        let all = [tx, ty, tz, x, y, z, w];
        pair[0][..7].copy_from_slice(&rows!(row in [0, 1, 2, 3, 4, 5, 6] => halves(all[row])[0]));
        if let Some(high) = pair.get_mut(1) {
            high[..7].copy_from_slice(&rows!(row in [0, 1, 2, 3, 4, 5, 6] => halves(all[row])[1]));
        }
    }

    #[inline(always)]
    fn times(self, weight: f32) -> Self {
        Self {
            translation: rows!(row in [0, 1, 2] => self.translation[row] * weight),
            rotation: rows!(row in [0, 1, 2, 3] => self.rotation[row] * weight),
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, other: &Self, weight: f32) {
        self.translation = rows!(row in [0, 1, 2] => self.translation[row] + other.translation[row] * weight);
        // A quaternion and its negative are the same rotation. The sum needs the one that is nearer to it.
        let signed_weight = f32x8::splat(simd, weight).copysign(dot(&self.rotation, &other.rotation));
        self.rotation = rows!(row in [0, 1, 2, 3] => self.rotation[row] + other.rotation[row] * signed_weight);
    }

    #[inline(always)]
    fn normalize(&mut self) {
        let factor = 1.0 / dot(&self.rotation, &self.rotation).max(1e-20).sqrt();
        self.rotation = rows!(row in [0, 1, 2, 3] => self.rotation[row] * factor);
    }
}
