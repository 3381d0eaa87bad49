//! One number for each pixel, such as its coverage or its distance to an outline.

use glam::{IVec2, Vec2, ivec2};

#[derive(Clone)]
pub struct Mask {
    pub size: IVec2,
    /// Row by row.
    pub values: Vec<f32>,
}

impl Mask {
    pub fn mapped(&self, change: impl Fn(f32) -> f32) -> Self {
        Self { size: self.size, values: self.values.iter().copied().map(change).collect() }
    }

    /// Beyond its edges, the nearest pixel counts.
    pub fn at(&self, pixel: IVec2) -> f32 {
        let pixel = pixel.clamp(IVec2::ZERO, self.size - 1);
        self.values[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// How much it rises from one pixel to the next, across and down.
    pub fn slope(&self, pixel: IVec2) -> Vec2 {
        let along = |step: IVec2| (self.at(pixel + step) - self.at(pixel - step)) / 2.0;
        Vec2::new(along(IVec2::X), along(IVec2::Y))
    }

    /// Moved by any part of a pixel.
    pub fn shifted(&self, by: Vec2) -> Self {
        if by == Vec2::ZERO {
            return self.clone();
        }
        let whole = (-by).floor().as_ivec2();
        let part = -by - whole.as_vec2();
        let across = |at: IVec2| self.at(at) * (1.0 - part.x) + self.at(at + IVec2::X) * part.x;
        let mut values = Vec::with_capacity(self.values.len());
        for y in 0..self.size.y {
            for x in 0..self.size.x {
                let from = ivec2(x, y) + whole;
                values.push(across(from) * (1.0 - part.y) + across(from + IVec2::Y) * part.y);
            }
        }
        Self { size: self.size, values }
    }

    /// The largest value that passes each pixel as the mask is moved along `path`.
    pub fn swept(&self, path: Vec2) -> Self {
        // Each round doubles the length that is covered.
        let rounds = (path.length() * 1.5 + 1.0).log2().ceil().max(1.0) as u32;
        let mut step = path / (2_u32.pow(rounds) - 1) as f32;
        let mut swept = self.clone();
        for _ in 0..rounds {
            let moved = swept.shifted(step);
            for (value, moved) in swept.values.iter_mut().zip(moved.values) {
                *value = value.max(moved);
            }
            step *= 2.0;
        }
        swept
    }

    /// Spreads each pixel by `reach` either way. Three box filters stand for a bell, and cost the same at any reach.
    pub fn blurred(&self, reach: f32) -> Self {
        let mut blurred = self.clone();
        if reach <= 0.0 {
            return blurred;
        }
        for _ in 0..2 {
            let mut sums = Vec::new();
            for row in blurred.values.chunks_mut(blurred.size.x as usize) {
                for _ in 0..3 {
                    box_filter(row, reach / 3.0 + 0.5, &mut sums);
                }
            }
            blurred = blurred.transposed();
        }
        blurred
    }

    fn transposed(&self) -> Self {
        let width = self.size.x as usize;
        let columns = (0..width).flat_map(|x| self.values[x..].iter().step_by(width).copied());
        Self { size: ivec2(self.size.y, self.size.x), values: columns.collect() }
    }
}

/// Gives each value the mean of all within `radius` of its centre. The row's ends go on as they are.
fn box_filter(row: &mut [f32], radius: f32, sums: &mut Vec<f64>) {
    sums.clear();
    let mut sum = 0.0;
    sums.push(sum);
    for value in row.iter() {
        sum += f64::from(*value);
        sums.push(sum);
    }
    let last = row.len() - 1;
    let sum_to = |x: f64| {
        let pixel = (x.max(0.0) as usize).min(last);
        sums[pixel] + (sums[pixel + 1] - sums[pixel]) * (x - pixel as f64)
    };
    let radius = f64::from(radius);
    for (x, value) in row.iter_mut().enumerate() {
        let centre = x as f64 + 0.5;
        *value = ((sum_to(centre + radius) - sum_to(centre - radius)) / (2.0 * radius)) as f32;
    }
}
