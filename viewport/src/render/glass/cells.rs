//! A coarse grid over the picture, to find what overlaps without comparing every pair.

use glam::UVec2;

use super::order::Area;

const SIDE: u32 = 64;

/// A number for each cell, which starts at zero and only rises.
pub struct Cells {
    numbers: Vec<u8>,
    pixels: UVec2,
}

impl Cells {
    pub fn new(pixels: UVec2) -> Self {
        Self { numbers: vec![0; (SIDE * SIDE) as usize], pixels }
    }

    fn under(&self, [min, max]: Area) -> impl Iterator<Item = usize> + use<> {
        let first = min * SIDE / self.pixels;
        let end = ((max * SIDE + self.pixels - 1) / self.pixels).min(UVec2::splat(SIDE));
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| (y * SIDE + x) as usize))
    }

    pub fn highest(&self, area: Area) -> u8 {
        self.under(area).map(|cell| self.numbers[cell]).max().unwrap_or(0)
    }

    pub fn raise(&mut self, area: Area, to: u8) {
        for cell in self.under(area) {
            self.numbers[cell] = self.numbers[cell].max(to);
        }
    }
}
