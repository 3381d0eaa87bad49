//! Gives up the three channels wherever filtering between them would put ink on the wrong side of the outline.

use engine_core::font::Area;
use glam::{IVec2, Vec2, Vec3, Vec4, ivec2, vec2};

use crate::glyphs::bake::shape::Shape;

/// Where the square between four pixels is tried.
const PLACES: [Vec2; 7] = [
    vec2(0.5, 0.0),
    vec2(0.0, 0.5),
    vec2(0.5, 0.5),
    vec2(0.25, 0.25),
    vec2(0.75, 0.25),
    vec2(0.25, 0.75),
    vec2(0.75, 0.75),
];
/// A place that is truly at least this far from the outline, in pixels, must be shown at least `CLEARLY` on its side.
const AWAY: f32 = 0.3;
const CLEARLY: f32 = 0.1;
const ALL_CORNERS: u8 = 0b1111;

#[inline]
pub fn median(channels: Vec3) -> f32 {
    channels.x.min(channels.y).max(channels.x.max(channels.y).min(channels.z))
}

/// Whether two of the channels, and so their median, agree with the true distance all over a square. Most do.
fn is_plain([a, b, c, d]: [Vec4; 4]) -> bool {
    let two_of_three = |mask: u32| matches!(mask & 0b111, 0b011 | 0b101 | 0b110 | 0b111);
    let two_and_true = |mask: u32| mask & 0b1000 != 0 && two_of_three(mask);
    let like_true = |value: Vec4| (value - value.w).abs();
    let least = a.min(b).min(c.min(d));
    let most = a.max(b).max(c.max(d));
    let stray = like_true(a).max(like_true(b)).max(like_true(c).max(like_true(d)));
    two_and_true(least.cmpgt(Vec4::splat(CLEARLY * 1.01)).bitmask())
        || two_and_true(most.cmplt(Vec4::splat(-CLEARLY * 1.01)).bitmask())
        || two_of_three(stray.cmplt(Vec4::splat((AWAY - CLEARLY) * 0.99)).bitmask())
}

/// `limit` is the furthest distance that a page can hold.
pub fn remove(values: &mut [Vec4], size: IVec2, shape: &Shape, limit: f32) {
    let width = size.x as usize;
    let mut mend = |x: usize, y: usize| {
        let first = y * width + x;
        let indices = [first, first + 1, first + width, first + width + 1];
        let held = |corner: usize| values[indices[corner]].clamp(Vec4::splat(-limit), Vec4::splat(limit));
        let corners = [held(0), held(1), held(2), held(3)];
        let top_left = vec2(x as f32, y as f32) + 0.5;
        if is_plain(corners) || !has_speck(corners, top_left, shape) {
            return false;
        }
        let chosen = least_loss(corners, top_left, shape);
        for corner in corners_in(chosen) {
            values[indices[corner]] = flattened(values[indices[corner]]);
        }
        true
    };
    let mut mended = Vec::new();
    for y in 0..(size.y as usize).saturating_sub(1) {
        for x in 0..width.saturating_sub(1) {
            if mend(x, y) {
                mended.push(ivec2(x as i32, y as i32));
            }
        }
    }
    // Mending one square can leave a speck in another that shares a pixel with it.
    let squares = Area { min: IVec2::ZERO, max: size - 1 };
    for square in mended {
        for near in Area::new(square.x - 1, square.y - 1, 3, 3).intersection(squares).pixels() {
            mend(near.x as usize, near.y as usize);
        }
    }
}

fn flattened(value: Vec4) -> Vec4 {
    Vec3::splat(median(value.truncate())).extend(value.w)
}

/// A set has a bit for each corner of a square.
fn corners_in(set: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |corner| set & 1 << corner != 0)
}

/// The set of corners to flatten so that a speck goes. Those near the outline are spared, as they keep its corners sharp.
fn least_loss(corners: [Vec4; 4], top_left: Vec2, shape: &Shape) -> u8 {
    let mut best = ALL_CORNERS;
    let mut least = f32::MAX;
    for set in 1..ALL_CORNERS {
        let mut tried = corners;
        let mut loss = 0.0;
        for corner in corners_in(set) {
            tried[corner] = flattened(corners[corner]);
            loss += (AWAY + corners[corner].w.abs()).recip();
        }
        if loss < least && !has_speck(tried, top_left, shape) {
            best = set;
            least = loss;
        }
    }
    best
}

fn has_speck([a, b, c, d]: [Vec4; 4], top_left: Vec2, shape: &Shape) -> bool {
    PLACES.iter().any(|place| {
        let mixed = a.lerp(b, place.x).lerp(c.lerp(d, place.x), place.y);
        let shown = median(mixed.truncate());
        mixed.w.abs() > AWAY
            && shown * mixed.w.signum() < CLEARLY
            && shape.contains(top_left + *place) == (mixed.w > 0.0)
    })
}
