//! Signed distance fields, after Viktor Chlumský's method for several channels.
//!
//! Each line visits only the pixels within reach of it, so the cost follows the outline's length and not its area.

use engine_core::font::Area;
use glam::{IVec2, Vec2, Vec3, Vec4, ivec2, vec2};

use super::shape::Shape;

/// The outline has a corner where the cosine of its turn is below this.
const CORNER: f32 = 0.9;
/// Each stretch between corners lies in two of the three channels, and its neighbours in another two.
const PAIRS: [u8; 3] = [0b011, 0b110, 0b101];
const ALL: u8 = 0b111;

/// For each pixel, the three channels' distances and then the true one. They are in pixels, and positive inside.
pub struct Distances {
    pub values: Vec<Vec4>,
    size: IVec2,
}

#[derive(Clone, Copy)]
struct Nearest {
    squared: f32,
    /// From the line, extended. Of two lines that meet at the nearest point, the one that faces the pixel decides.
    across: f32,
    value: f32,
}

fn median(channels: Vec3) -> f32 {
    channels.x.min(channels.y).max(channels.x.max(channels.y).min(channels.z))
}

/// For each line of a contour: its channels, and whether it starts at a corner.
fn colored(contour: &[Vec2]) -> Vec<(u8, bool)> {
    let count = contour.len();
    let direction = |at: usize| (contour[(at + 1) % count] - contour[at % count]).normalize_or_zero();
    let corners: Vec<_> = (0..count).filter(|at| direction(at + count - 1).dot(direction(*at)) < CORNER).collect();
    let channels = |at: usize| match corners[..] {
        [] => ALL,
        [only] => [PAIRS[0], ALL, PAIRS[1]][(at + count - only) % count * 3 / count],
        _ => {
            let stretch = (corners.partition_point(|corner| *corner <= at) + corners.len() - 1) % corners.len();
            PAIRS[if stretch + 1 == corners.len() { 2 } else { stretch % 2 }]
        }
    };
    (0..count).map(|at| (channels(at), corners.binary_search(&at).is_ok())).collect()
}

impl Distances {
    /// `shape` has been united. Distances beyond `reach` are given as that.
    pub fn of(shape: &Shape, size: IVec2, reach: f32) -> Self {
        let whole = Area { min: IVec2::ZERO, max: size };
        let far = Nearest { squared: reach * reach, across: f32::INFINITY, value: f32::NAN };
        let mut nearest = vec![[far; 3]; size.element_product() as usize];
        for contour in &shape.0 {
            let colors = colored(contour);
            for (at, &(channels, starts_corner)) in colors.iter().enumerate() {
                let next = (at + 1) % contour.len();
                let start = contour[at];
                let end = contour[next];
                let (_, ends_corner) = colors[next];
                let (direction, length) = (end - start).normalize_and_length();
                let near =
                    Area { min: (start.min(end) - reach).as_ivec2(), max: (start.max(end) + reach + 1.0).as_ivec2() };
                for pixel in near.intersection(whole).pixels() {
                    let center = pixel.as_vec2() + 0.5;
                    let offset = center - start;
                    let along = offset.dot(direction);
                    let across = direction.perp_dot(offset);
                    let (squared, is_extended) = match along {
                        ..0.0 => (offset.length_squared(), starts_corner),
                        _ if along > length => (center.distance_squared(end), ends_corner),
                        _ => (across * across, true),
                    };
                    for (channel, best) in nearest[(pixel.y * size.x + pixel.x) as usize].iter_mut().enumerate() {
                        let is_nearer =
                            squared < best.squared || (squared == best.squared && across.abs() > best.across);
                        if is_nearer && channels & 1 << channel != 0 {
                            *best = Nearest {
                                squared,
                                across: across.abs(),
                                value: if is_extended { across } else { squared.sqrt().copysign(across) },
                            };
                        }
                    }
                }
            }
        }
        Self::signed(shape, &nearest, size, reach)
    }

    /// Gives each pixel the sign of the side of the outline that it lies on.
    fn signed(shape: &Shape, nearest: &[[Nearest; 3]], size: IVec2, reach: f32) -> Self {
        let mut values = Vec::with_capacity(nearest.len());
        for (y, row) in nearest.chunks(size.x as usize).enumerate() {
            let crossings: Vec<_> = shape.crossings(y as f32 + 0.5).collect();
            values.extend(row.iter().enumerate().map(|(x, best)| {
                let sign =
                    if crossings.iter().filter(|at| **at < x as f32 + 0.5).count() % 2 == 1 { 1.0 } else { -1.0 };
                let true_distance = best.iter().map(|it| it.squared).fold(f32::MAX, f32::min).sqrt() * sign;
                let channels = Vec3::from(best.map(|line| if line.value.is_nan() { reach * sign } else { line.value }));
                if median(channels) * sign < 0.0 { Vec4::splat(true_distance) } else { channels.extend(true_distance) }
            }));
        }
        Self { values, size }
    }

    /// Gives up the channels wherever filtering between them would put ink on the wrong side of the outline.
    pub fn remove_specks(&mut self, shape: &Shape, limit: f32) {
        let places = [
            vec2(0.5, 0.0),
            vec2(0.0, 0.5),
            vec2(0.5, 0.5),
            vec2(0.25, 0.25),
            vec2(0.75, 0.25),
            vec2(0.25, 0.75),
            vec2(0.75, 0.75),
        ];
        for cell in (Area { min: IVec2::ZERO, max: self.size - 1 }).pixels() {
            let indices = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)]
                .map(|step| ((cell + step).y * self.size.x + (cell + step).x) as usize);
            let [a, b, c, d] = indices.map(|index| self.values[index].clamp(Vec4::splat(-limit), Vec4::splat(limit)));
            let is_speck = |place: &Vec2| {
                let mixed = a.lerp(b, place.x).lerp(c.lerp(d, place.x), place.y);
                let point = cell.as_vec2() + 0.5 + *place;
                let shown = median(mixed.truncate());
                let is_inside = || shape.crossings(point.y).filter(|at| *at < point.x).count() % 2 == 1;
                mixed.w.abs() > 0.3 && shown * mixed.w.signum() < 0.1 && is_inside() == (mixed.w > 0.0)
            };
            if places.iter().any(is_speck) {
                for index in indices {
                    let value = &mut self.values[index];
                    *value = Vec3::splat(median(value.truncate())).extend(value.w);
                }
            }
        }
    }
}
