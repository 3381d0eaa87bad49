//! The effects that lie on a letter. Lengths are in pixels, from the pen on the baseline.

use engine_core::font::Area;
use glam::{IVec2, Vec2, Vec3, Vec4, ivec2};
use image::RgbaImage;

use super::ink;
use super::mask::Mask;

/// How high the light of a bevel stands above the page, in degrees.
const LIGHT_ALTITUDE: f32 = 35.0;

pub enum Coat {
    Flat(Vec4),
    /// `colors` are spread evenly along `direction`, over a square that reaches from `top` to `bottom`.
    Gradient {
        colors: Vec<Vec4>,
        direction: Vec2,
        top: f32,
        bottom: f32,
    },
    Texture {
        tile: RgbaImage,
        tint: Vec4,
    },
    Bevel {
        width: f32,
        depth: f32,
        light: Vec2,
        highlight: Vec4,
        shade: Vec4,
    },
    InnerGlow {
        size: f32,
        offset: Vec2,
        color: Vec4,
    },
}

/// What coats are painted on.
pub struct Surface<'a> {
    pub area: Area,
    /// The middle of the letter's ink, across.
    pub middle: f32,
    pub coverage: &'a Mask,
    /// To the edges that are lit, positive inside. Only made if a coat has a [`Coat::reach`].
    pub distance: &'a Mask,
}

impl Coat {
    /// How far from an edge it has to know the distance.
    pub fn reach(&self) -> f32 {
        match self {
            Self::Bevel { width, .. } => width * 1.5 + 2.0,
            Self::InnerGlow { .. } => 1.0,
            _ => 0.0,
        }
    }

    /// Lays it over `inks`, as if the letter covered all of each pixel that it touches.
    pub fn paint(&self, inks: &mut [Vec4], surface: &Surface) {
        match self {
            Self::Flat(color) => surface.paint(inks, |_| *color),
            Self::Gradient { colors, direction, top, bottom } => {
                let centre = Vec2::new(surface.middle, (top + bottom) / 2.0) - surface.area.min.as_vec2() - 0.5;
                let length = (bottom - top) * direction.abs().element_sum();
                surface.paint(inks, |pixel| {
                    let share = 0.5 + (pixel.as_vec2() - centre).dot(*direction) / length;
                    colors[(share.clamp(0.0, 1.0) * (colors.len() - 1) as f32 + 0.5) as usize]
                });
            }
            Self::Texture { tile, tint } => {
                let size = ivec2(tile.width() as i32, tile.height() as i32);
                surface.paint(inks, |pixel| {
                    let texel = (pixel + surface.area.min).rem_euclid(size).as_uvec2();
                    ink::from_pixel(tile[texel.into()]) * *tint
                });
            }
            Self::Bevel { width, depth, light, highlight, shade } => {
                let height = surface.distance.mapped(|distance| rounded_edge(distance, *width) * depth);
                let height = height.blurred(width * 0.3);
                surface.paint(inks, |pixel| {
                    let lit = lighting(height.slope(pixel), *light);
                    if lit > 0.0 { *highlight * lit } else { *shade * -lit }
                });
            }
            Self::InnerGlow { size, offset, color } => {
                let outside = surface.distance.mapped(|distance| (0.5 - distance).clamp(0.0, 1.0));
                let glow = outside.shifted(*offset).blurred(*size);
                // A blurred edge is at a half.
                surface.paint(inks, |pixel| *color * (glow.at(pixel) * 2.0).clamp(0.0, 1.0));
            }
        }
    }
}

impl Surface<'_> {
    /// `ink_at` is given pixels of the picture, counted from its corner.
    fn paint(&self, inks: &mut [Vec4], ink_at: impl Fn(IVec2) -> Vec4) {
        let pixels = Area { min: IVec2::ZERO, max: self.area.size() }.pixels();
        for ((below, coverage), pixel) in inks.iter_mut().zip(&self.coverage.values).zip(pixels) {
            if *coverage > 0.0 {
                *below = ink::over(ink_at(pixel), *below);
            }
        }
    }
}

/// The height of an edge that starts at 45° and is level at `width` inside.
fn rounded_edge(distance: f32, width: f32) -> f32 {
    if distance <= 0.0 {
        return distance;
    }
    let inside = distance.min(width);
    inside - inside * inside / (2.0 * width)
}

/// From −1 for a slope in full shade, through 0 for a level one, to 1 for one that faces the light.
fn lighting(slope: Vec2, light: Vec2) -> f32 {
    let (level, sideways) = LIGHT_ALTITUDE.to_radians().sin_cos();
    let normal = Vec3::new(-slope.x, -slope.y, 1.0).normalize();
    let change = normal.dot((light * sideways).extend(level)) - level;
    (change / if change > 0.0 { 1.0 - level } else { level }).clamp(-1.0, 1.0)
}
