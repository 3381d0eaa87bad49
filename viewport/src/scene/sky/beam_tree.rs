//! A panorama's beams, gathered into ever larger patches, so that a blur can take distant ones a patch at a time.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::panorama::Beam;

/// The patches in depth-first order: each is followed by its two halves, unless it is a single beam.
pub struct BeamTree(Vec<Patch>);

#[derive(Clone, Copy, Default)]
struct Patch {
    center: Vec3A,
    /// The middle of its light. A small sun so keeps its place in a large patch.
    bright_center: Vec3A,
    /// Radiance times solid angle.
    power: Vec3A,
    solid_angle: f32,
    /// The square of its longer side, in radians.
    size2: f32,
    /// The index of the first patch that is no part of it.
    end: u32,
}

/// The same as a patch has, with the centres still weighted, so that they can be added.
#[derive(Clone, Copy)]
struct Sums {
    center: Vec3,
    bright_center: Vec3,
    power: Vec3,
    solid_angle: f32,
}

impl Sums {
    fn of(beam: &Beam) -> Self {
        let power = beam.light * beam.solid_angle;
        Self {
            center: beam.direction * beam.solid_angle,
            bright_center: beam.direction * power.element_sum(),
            power,
            solid_angle: beam.solid_angle,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            center: self.center + other.center,
            bright_center: self.bright_center + other.bright_center,
            power: self.power + other.power,
            solid_angle: self.solid_angle + other.solid_angle,
        }
    }
}

impl BeamTree {
    /// `beams` are a grid of `width` by half of that, row by row.
    pub fn new(beams: &[Beam], width: usize) -> Self {
        let mut tree = Self(Vec::with_capacity(beams.len() * 2));
        tree.add(beams, width, 0..width, 0..width / 2);
        tree
    }

    fn add(&mut self, beams: &[Beam], width: usize, columns: Range<usize>, rows: Range<usize>) -> Sums {
        let index = self.0.len();
        self.0.push(Patch::default());
        let step = TAU / width as f32;
        let widest_row = (width / 4).clamp(rows.start, rows.end);
        let across = columns.len() as f32 * step * (widest_row as f32 * step).sin();
        let down = rows.len() as f32 * step;
        let sums = if columns.len() > 1 && (across > down || rows.len() == 1) {
            let middle = columns.start.midpoint(columns.end);
            let left = self.add(beams, width, columns.start..middle, rows.clone());
            left.plus(self.add(beams, width, middle..columns.end, rows))
        } else if rows.len() > 1 {
            let middle = rows.start.midpoint(rows.end);
            let upper = self.add(beams, width, columns.clone(), rows.start..middle);
            upper.plus(self.add(beams, width, columns, middle..rows.end))
        } else {
            Sums::of(&beams[rows.start * width + columns.start])
        };
        let center = sums.center.normalize_or_zero();
        let is_single = self.0.len() == index + 1;
        self.0[index] = Patch {
            center: center.into(),
            bright_center: sums.bright_center.normalize_or(center).into(),
            power: sums.power.into(),
            solid_angle: sums.solid_angle,
            size2: if is_single { 0.0 } else { across.max(down).powi(2) },
            end: self.0.len() as u32,
        };
        sums
    }

    /// The mean radiance around a direction. Both functions take the squared distance of a unit vector from it: they
    /// give that vector's weight, and the square of the largest patch that may be taken whole there.
    pub fn mean(&self, direction: Vec3, weight: impl Fn(f32) -> f32, largest: impl Fn(f32) -> f32) -> Vec3 {
        let direction = Vec3A::from(direction);
        let mut light = Vec3A::ZERO;
        let mut total_weight = 0.0;
        let mut index = 0;
        while let Some(patch) = self.0.get(index) {
            let distance2 = patch.center.distance_squared(direction);
            if patch.size2 > largest(distance2) {
                index += 1;
                continue;
            }
            light += patch.power * weight(patch.bright_center.distance_squared(direction));
            total_weight += patch.solid_angle * weight(distance2);
            index = patch.end as usize;
        }
        (light / total_weight).into()
    }
}
