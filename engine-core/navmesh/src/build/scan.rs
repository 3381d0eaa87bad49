//! Cutting a triangle into rows along Z.

use std::ops::Range;

use glam::Vec3A;

/// A triangle with its corners in the order of their Z.
#[derive(Clone, Copy)]
pub struct Scan {
    first: Vec3A,
    middle: Vec3A,
    last: Vec3A,
}

impl Scan {
    pub fn new([mut first, mut middle, mut last]: [Vec3A; 3]) -> Self {
        if middle.z < first.z {
            std::mem::swap(&mut first, &mut middle);
        }
        if last.z < middle.z {
            std::mem::swap(&mut middle, &mut last);
        }
        if middle.z < first.z {
            std::mem::swap(&mut first, &mut middle);
        }
        Self { first, middle, last }
    }

    /// Its least and greatest Z.
    pub fn depth(&self) -> (f32, f32) {
        (self.first.z, self.last.z)
    }

    /// The outline of its part between two values of Z that it reaches. Some corners may repeat.
    #[inline]
    pub fn between(&self, near: f32, far: f32) -> [Vec3A; 5] {
        let Self { first, middle, last } = *self;
        let short_near = if near <= middle.z { enter(first, middle, near) } else { enter(middle, last, near) };
        let short_far = if far >= middle.z { leave(middle, last, far) } else { leave(first, middle, far) };
        let bend = if (near..=far).contains(&middle.z) { middle } else { short_near };
        [enter(first, last, near), leave(first, last, far), short_far, bend, short_near]
    }

    /// The ends of the line where it crosses a value of Z, in the order of their X.
    #[inline]
    pub fn at(&self, z: f32) -> [Vec3A; 2] {
        let Self { first, middle, last } = *self;
        let long = enter(first, last, z);
        let short = if z <= middle.z { leave(first, middle, z) } else { leave(middle, last, z) };
        if long.x <= short.x { [long, short] } else { [short, long] }
    }

    /// Calls back with the X, Z and height of each cell whose centre it covers, give or take a margin.
    #[inline]
    pub fn for_each_centre(&self, size: i32, margin: f32, mut visit: impl FnMut(i32, i32, f32)) {
        for z in centres(self.first.z - margin, self.last.z + margin, size) {
            let [left, right] = self.at((z as f32 + 0.5).clamp(self.first.z, self.last.z));
            let width = (right.x - left.x).max(f32::EPSILON);
            let rise = (right.y - left.y) / width;
            for x in centres(left.x - margin, right.x + margin, size) {
                visit(x, z, left.y + rise * (x as f32 + 0.5 - left.x).clamp(0.0, width));
            }
        }
    }
}

/// Where an edge first reaches a value of Z.
#[inline]
fn enter(from: Vec3A, to: Vec3A, z: f32) -> Vec3A {
    if z <= from.z { from } else { leave(from, to, z) }
}

/// Where an edge last is at a value of Z.
#[inline]
fn leave(from: Vec3A, to: Vec3A, z: f32) -> Vec3A {
    if z >= to.z { to } else { from + (to - from) * ((z - from.z) / (to.z - from.z)) }
}

/// The least and greatest corners of the box around some points.
#[inline]
pub fn bounds<const N: usize>(points: [Vec3A; N]) -> (Vec3A, Vec3A) {
    points.into_iter().fold((points[0], points[0]), |(min, max), point| (min.min(point), max.max(point)))
}

/// The cells of a row of `size` that a stretch touches. One that ends on a cell's edge does not touch the next.
#[inline]
pub fn touched(low: f32, high: f32, size: i32) -> Range<i32> {
    if high < 0.0 {
        return 0..0;
    }
    let first = (low as i32).clamp(0, size);
    first..ceil(high).max(first + 1).min(size)
}

/// The cells of a row of `size` whose centres are within a stretch.
#[inline]
fn centres(low: f32, high: f32, size: i32) -> Range<i32> {
    ceil(low - 0.5).max(0)..((high + 0.5) as i32).min(size)
}

/// Quicker than `f32::ceil`, which is a call on processors without SSE 4.
#[inline]
fn ceil(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_add(i32::from((whole as f32) < value))
}
