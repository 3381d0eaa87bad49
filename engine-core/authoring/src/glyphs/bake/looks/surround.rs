//! The effects that lie around a letter. Lengths are in pixels.

use glam::{Vec2, Vec4};

use super::mask::Mask;

#[derive(Clone, Copy)]
pub enum Surround {
    Outline {
        width: f32,
        color: Vec4,
    },
    Extrusion {
        offset: Vec2,
        color: Vec4,
    },
    /// A shadow or a glow.
    Blur {
        offset: Vec2,
        reach: f32,
        strength: f32,
        color: Vec4,
    },
}

/// The width of all the outlines together.
pub fn outline_width(surrounds: &[Surround]) -> f32 {
    surrounds.iter().map(|surround| if let Surround::Outline { width, .. } = surround { *width } else { 0.0 }).sum()
}

/// How far beyond the letter they paint.
pub fn margin(surrounds: &[Surround]) -> f32 {
    let mut solid = 0.0;
    let mut soft: f32 = 0.0;
    for surround in surrounds {
        match *surround {
            Surround::Outline { width, .. } => solid += width,
            Surround::Extrusion { offset, .. } => solid += offset.abs().max_element(),
            Surround::Blur { offset, reach, .. } => soft = soft.max(solid + offset.abs().max_element() + reach + 2.0),
        }
    }
    soft.max(solid)
}

/// A letter, and what has been put behind it so far.
pub struct Backing {
    pub inks: Vec<Vec4>,
    /// What the letter and its solid effects cover.
    silhouette: Mask,
    /// To the silhouette's edge, positive inside.
    distance: Mask,
    /// The opacity of the letter and its solid effects alone.
    solid_alpha: Vec<f32>,
    is_one_bit: bool,
}

impl Backing {
    pub fn new(inks: Vec<Vec4>, coverage: Mask, distance: Mask, is_one_bit: bool) -> Self {
        let solid_alpha = inks.iter().map(|ink| ink.w).collect();
        Self { inks, silhouette: coverage, distance, solid_alpha, is_one_bit }
    }

    /// Puts one more effect behind the rest.
    pub fn add(&mut self, surround: Surround) {
        match surround {
            Surround::Outline { width, color } => {
                self.distance = self.distance.mapped(|distance| distance + width);
                self.fill_growth(color);
            }
            Surround::Extrusion { offset, color } => {
                self.distance = self.distance.swept(offset);
                self.fill_growth(color);
            }
            Surround::Blur { offset, reach, strength, color } => {
                let offset = if self.is_one_bit { offset.round() } else { offset };
                let cast = self.silhouette.shifted(offset).blurred(reach);
                for (ink, cast) in self.inks.iter_mut().zip(cast.values) {
                    *ink += color * covered(cast * strength, self.is_one_bit) * (1.0 - ink.w);
                }
            }
        }
    }

    /// Grows the silhouette to what `distance` says, and paints what it gains.
    fn fill_growth(&mut self, color: Vec4) {
        for (index, ink) in self.inks.iter_mut().enumerate() {
            let gained = covered(self.distance.values[index] + 0.5, self.is_one_bit) - self.silhouette.values[index];
            if gained <= 0.0 {
                continue;
            }
            // Solid effects share a pixel side by side, which leaves no seam. Only glows and shadows dim them.
            let let_through = (1.0 - ink.w) / (1.0 - self.solid_alpha[index]).max(1e-6);
            *ink += color * gained * let_through;
            self.solid_alpha[index] += color.w * gained;
            self.silhouette.values[index] += gained;
        }
    }
}

/// A share of a pixel, within its limits.
pub fn covered(share: f32, is_one_bit: bool) -> f32 {
    const THRESHOLD: f32 = 111.5 / 255.0;
    if is_one_bit { f32::from(share >= THRESHOLD) } else { share.clamp(0.0, 1.0) }
}
