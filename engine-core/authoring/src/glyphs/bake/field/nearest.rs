//! For each pixel and channel, the nearest line of an outline.
//!
//! Each line visits only the pixels within reach of it, eight at a time, so the cost follows the outline's length and not
//! its area. There is no fused multiply-add and no estimate, so every processor gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{IVec2, Vec2, Vec3};

use crate::glyphs::bake::shape::Shape;

const LANES: usize = 8;
/// The outline has a corner where the cosine of its turn is below this.
const CORNER: f32 = 0.9;
/// Each stretch between corners lies in two of the three channels, and its neighbours in another two.
const PAIRS: [u8; 3] = [0b011, 0b110, 0b101];
const ALL: u8 = 0b111;

struct Line {
    start: Vec2,
    end: Vec2,
    /// A bit for each channel that it lies in.
    channels: u8,
    starts_corner: bool,
    ends_corner: bool,
}

/// The lines of a closed contour.
fn lines_of(contour: &[Vec2]) -> Vec<Line> {
    let count = contour.len();
    let after = |at: usize| if at + 1 == count { 0 } else { at + 1 };
    let directions: Vec<_> = (0..count).map(|at| (contour[after(at)] - contour[at]).normalize_or_zero()).collect();
    let is_corner = |at: usize| directions[at.checked_sub(1).unwrap_or(count - 1)].dot(directions[at]) < CORNER;
    let corners: Vec<_> = (0..count).filter(|at| is_corner(*at)).collect();
    let channels = |at: usize| match corners[..] {
        [] => ALL,
        [only] => [PAIRS[0], ALL, PAIRS[1]][(at + count - only) % count * 3 / count],
        _ => match corners.partition_point(|corner| *corner <= at) {
            passed if passed == 0 || passed == corners.len() => PAIRS[2],
            passed => PAIRS[(passed - 1) % 2],
        },
    };
    let line = |at: usize| Line {
        start: contour[at],
        end: contour[after(at)],
        channels: channels(at),
        starts_corner: is_corner(at),
        ends_corner: is_corner(after(at)),
    };
    (0..count).map(line).collect()
}

/// One channel of eight pixels in a row.
#[derive(Clone, Copy)]
struct Strip {
    /// The square of the distance to the nearest line.
    squared: [f32; LANES],
    /// From that line, extended. Of two lines that meet at the nearest point, the one that faces the pixel decides.
    across: [f32; LANES],
    /// The signed distance, which past a corner is from the extended line. NaN until a line comes within reach.
    value: [f32; LANES],
}

pub struct Nearest {
    strips: Vec<[Strip; 3]>,
    strips_in_a_row: usize,
    size: IVec2,
    reach: f32,
}

impl Nearest {
    pub fn of(shape: &Shape, size: IVec2, reach: f32) -> Self {
        let far = Strip { squared: [reach * reach; LANES], across: [f32::INFINITY; LANES], value: [f32::NAN; LANES] };
        let strips_in_a_row = (size.x as usize).div_ceil(LANES);
        let mut nearest =
            Self { strips: vec![[far; 3]; strips_in_a_row * size.y as usize], strips_in_a_row, size, reach };
        let level = Level::new();
        for contour in &shape.0 {
            let lines = lines_of(contour);
            dispatch!(level, simd => nearest.add_all(simd, &lines));
        }
        nearest
    }

    /// A pixel's signed distance in each channel, with `far` where no line is within reach; and its true distance.
    #[inline]
    pub fn at(&self, x: usize, y: usize, far: f32) -> (Vec3, f32) {
        let [red, green, blue] = &self.strips[y * self.strips_in_a_row + x / LANES];
        let lane = x % LANES;
        let value = |strip: &Strip| if strip.value[lane].is_nan() { far } else { strip.value[lane] };
        let squared = red.squared[lane].min(green.squared[lane]).min(blue.squared[lane]);
        (Vec3::new(value(red), value(green), value(blue)), squared.sqrt())
    }

    #[inline(always)]
    fn add_all<S: Simd>(&mut self, simd: S, lines: &[Line]) {
        for line in lines {
            self.add(simd, line);
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, line: &Line) {
        let Line { start, end, .. } = *line;
        let (direction, length) = (end - start).normalize_and_length();
        let min = (start.min(end) - self.reach + 0.49).as_ivec2().max(IVec2::ZERO);
        let max = (start.max(end) + self.reach + 0.51).as_ivec2().clamp(IVec2::ZERO, self.size);
        // Between these distances along the line, the value is measured across it.
        let first_across = if line.starts_corner { f32::NEG_INFINITY } else { 0.0 };
        let last_across = if line.ends_corner { f32::INFINITY } else { length };
        let centers: f32x8<S> = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5].simd_into(simd);
        for column in min.x as usize / LANES..(max.x as usize).div_ceil(LANES) {
            let x = centers + (column * LANES) as f32;
            let from_start = x - start.x;
            let from_end = x - end.x;
            for row in min.y as usize..max.y as usize {
                let y = row as f32 + 0.5;
                let below_start = y - start.y;
                let below_end = y - end.y;
                let along = from_start * direction.x + below_start * direction.y;
                let across = f32x8::splat(simd, direction.x * below_start) - from_start * direction.y;
                let to_start = from_start * from_start + below_start * below_start;
                let to_end = from_end * from_end + below_end * below_end;
                let squared =
                    along.simd_lt(0.0).select(to_start, along.simd_gt(length).select(to_end, across * across));
                let is_across = along.simd_ge(first_across) & along.simd_le(last_across);
                let value = is_across.select(across, squared.sqrt().copysign(across));
                let strips = &mut self.strips[row * self.strips_in_a_row + column];
                for (channel, strip) in strips.iter_mut().enumerate() {
                    if line.channels & 1 << channel != 0 {
                        strip.keep_nearer(simd, squared, across.abs(), value);
                    }
                }
            }
        }
    }
}

impl Strip {
    #[inline(always)]
    fn keep_nearer<S: Simd>(&mut self, simd: S, squared: f32x8<S>, across: f32x8<S>, value: f32x8<S>) {
        let old_squared: f32x8<S> = self.squared.simd_into(simd);
        let old_across: f32x8<S> = self.across.simd_into(simd);
        let old_value: f32x8<S> = self.value.simd_into(simd);
        let is_nearer = squared.simd_lt(old_squared) | (squared.simd_eq(old_squared) & across.simd_gt(old_across));
        self.squared = is_nearer.select(squared, old_squared).into();
        self.across = is_nearer.select(across, old_across).into();
        self.value = is_nearer.select(value, old_value).into();
    }
}
