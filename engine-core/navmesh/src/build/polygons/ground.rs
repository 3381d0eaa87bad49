//! The heights of one region, as a map.

use glam::Vec3;

use super::corner::Corner;
use super::regions::Region;
use crate::build::cells::spans::Spans;
use crate::build::grid::Grid;

/// How many cells apart the vertices are that break up uneven ground.
const INNER_SPACING: i32 = 32;

/// How many cells such a vertex keeps from the region's outline.
const INNER_CLEARANCE: i32 = 4;

/// How many times the tolerance the ground must bend around such a vertex.
const INNER_BEND: f32 = 4.0;

pub struct Ground<'a> {
    pub grid: &'a Grid,
    /// The floor of each cell, which is NaN outside the region.
    heights: Vec<f32>,
    /// The cells that are not NaN.
    cells: Vec<usize>,
}

impl<'a> Ground<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self { grid, heights: Vec::new(), cells: Vec::new() }
    }

    /// Takes on a region's heights. A level one needs no detail, and is left out.
    pub fn load(&mut self, region: &Region, spans: &Spans) {
        for cell in self.cells.drain(..) {
            self.heights[cell] = f32::NAN;
        }
        let own = || region.runs.iter().flat_map(|run| run.spans(spans)).map(|span| &spans[span]);
        let first = spans[region.runs[0].first].floor;
        if own().all(|span| (span.floor - first).abs() <= self.tolerance() / 2.0) {
            return;
        }
        self.heights.resize(self.grid.cell_count(), f32::NAN);
        for span in own() {
            let (x, z) = span.place();
            self.heights[self.grid.cell(x, z)] = span.floor;
            self.cells.push(self.grid.cell(x, z));
        }
    }

    pub fn is_level(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn tolerance(&self) -> f32 {
        self.grid.settings.cell_height
    }

    /// The floor of a cell of the tile, or of one next to it. It is NaN outside the region.
    #[inline]
    pub fn floor(&self, x: i32, z: i32) -> f32 {
        self.heights[self.grid.cell(x, z)]
    }

    /// The height at a point of the tile, blended from those of the four nearest cells that are in the region.
    pub fn height_at(&self, point: Vec3) -> Option<f32> {
        let x = (point.x - 0.5) as i32;
        let z = (point.z - 0.5) as i32;
        let mut sum = 0.0;
        let mut weights = 0.0;
        for (x, z) in [(x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)] {
            let floor = self.floor(x, z);
            if !floor.is_nan() {
                let weight = (1.0 - (x as f32 + 0.5 - point.x).abs()) * (1.0 - (z as f32 + 0.5 - point.z).abs());
                sum += floor * weight;
                weights += weight;
            }
        }
        (weights > 0.01).then(|| sum / weights)
    }

    /// Whether the floors in and around a cell pass through a height, so that a surface there only rounds off a step.
    pub fn reaches(&self, x: i32, z: i32, height: f32) -> bool {
        let mut is_above = false;
        let mut is_below = false;
        for z in z - 1..=z + 1 {
            for x in x - 1..=x + 1 {
                is_above |= self.floor(x, z) >= height;
                is_below |= self.floor(x, z) <= height;
            }
        }
        is_above && is_below
    }

    /// Inner vertices for where the ground bends, since one polygon's detail can follow only so much.
    pub fn inner_corners(&self) -> Vec<Corner> {
        if self.is_level() {
            return Vec::new();
        }
        let own = self.grid.border + INNER_SPACING..=self.grid.size - self.grid.border - INNER_SPACING / 2;
        let lines = || own.clone().step_by(INNER_SPACING as usize);
        let mut corners = Vec::new();
        for (x, z) in lines().flat_map(|z| lines().map(move |x| (x, z))) {
            let point = Vec3::new(x as f32, 0.0, z as f32);
            if self.bends_at(x, z)
                && self.is_clear_around(x, z)
                && let Some(height) = self.height_at(point)
            {
                corners.push(Corner { x, z, height });
            }
        }
        corners
    }

    fn bends_at(&self, x: i32, z: i32) -> bool {
        let reach = INNER_SPACING / 2;
        [(reach, 0), (0, reach), (reach, reach), (reach, -reach)].into_iter().any(|(right, down)| {
            let straight = (self.floor(x - right, z - down) + self.floor(x + right, z + down)) / 2.0;
            (straight - self.floor(x, z)).abs() > INNER_BEND * self.tolerance()
        })
    }

    fn is_clear_around(&self, x: i32, z: i32) -> bool {
        let around = || -INNER_CLEARANCE..INNER_CLEARANCE;
        around().all(|down| around().all(|right| !self.floor(x + right, z + down).is_nan()))
    }
}
