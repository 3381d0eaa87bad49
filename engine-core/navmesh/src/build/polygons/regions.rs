//! Grouping spans into regions that are flat maps: seen from above, a region never overlaps or touches itself.

use std::collections::VecDeque;

use crate::build::cells::spans::Spans;
use crate::build::grid::Grid;
use crate::tile::Side;

const NONE: u32 = u32::MAX;

/// Linked spans of one cost. It may have holes.
pub struct Region {
    pub runs: Vec<Run>,
    pub cost: f32,
}

/// A row of linked spans of one cost, along X.
#[derive(Clone, Copy)]
pub struct Run {
    pub first: usize,
    pub length: usize,
}

impl Run {
    pub fn spans(self, spans: &Spans) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.first), |&span| spans[span].link(Side::PosX)).take(self.length)
    }
}

/// The regions of a tile's own cells.
pub struct Regions {
    pub all: Vec<Region>,
    run_of_span: Vec<u32>,
    region_of_run: Vec<u32>,
}

impl Regions {
    pub fn find(spans: &Spans, grid: &Grid) -> Self {
        let (runs, run_of_span) = find_runs(spans, grid);
        let mut regions = Self { all: Vec::new(), run_of_span, region_of_run: vec![NONE; runs.len()] };
        let mut map = Map { spans, grid, claims: vec![(NONE, NONE); grid.cell_count()] };
        for run in 0..runs.len() {
            if regions.region_of_run[run] == NONE {
                regions.grow(run, &runs, &mut map);
            }
        }
        regions
    }

    /// The region that a span is in. Closed spans and those of the border are in none.
    #[inline]
    pub fn of(&self, span: usize) -> Option<u32> {
        self.region_of_run.get(self.run_of_span[span] as usize).copied()
    }

    /// Adds the region that spreads from one run.
    fn grow(&mut self, seed: usize, runs: &[Run], map: &mut Map) {
        let spans = map.spans;
        let id = self.all.len() as u32;
        let mut region = Region { runs: Vec::new(), cost: spans[runs[seed].first].cost() };
        let mut waiting = VecDeque::from([seed]);
        while let Some(index) = waiting.pop_front() {
            let run = runs[index];
            if self.region_of_run[index] != NONE || spans[run.first].cost() != region.cost || !map.fits(run, id) {
                continue;
            }
            self.region_of_run[index] = id;
            region.runs.push(run);
            let mut last_seen = [NONE; 2];
            for span in run.spans(spans) {
                map.claim(span, id);
                for (side, last_seen) in [Side::NegZ, Side::PosZ].into_iter().zip(&mut last_seen) {
                    let beside = spans[span].link(side).map_or(NONE, |beside| self.run_of_span[beside]);
                    if beside != NONE && beside != *last_seen {
                        *last_seen = beside;
                        waiting.push_back(beside as usize);
                    }
                }
            }
        }
        self.all.push(region);
    }
}

/// The runs, and which of them each span is in.
fn find_runs(spans: &Spans, grid: &Grid) -> (Vec<Run>, Vec<u32>) {
    let mut runs: Vec<Run> = Vec::new();
    let mut run_of_span = vec![NONE; spans.all.len()];
    for (index, span) in spans.all.iter().enumerate() {
        let (x, z) = span.place();
        if !span.is_walkable() || !grid.is_own(x, z) {
            continue;
        }
        let before = span.link(Side::NegX).filter(|&before| spans[before].cost() == span.cost());
        let mut run = before.map_or(NONE, |before| run_of_span[before]);
        if run == NONE {
            run = runs.len() as u32;
            runs.push(Run { first: index, length: 0 });
        }
        runs[run as usize].length += 1;
        run_of_span[index] = run;
    }
    (runs, run_of_span)
}

/// The growing region as seen from above.
struct Map<'a> {
    spans: &'a Spans,
    grid: &'a Grid,
    /// For each cell, the last region that took a span of it, and that span.
    claims: Vec<(u32, u32)>,
}

impl Map<'_> {
    #[inline]
    fn claim(&mut self, span: usize, region: u32) {
        let (x, z) = self.spans[span].place();
        self.claims[self.grid.cell(x, z)] = (region, span as u32);
    }

    #[inline]
    fn span_at(&self, x: i32, z: i32, region: u32) -> Option<usize> {
        let (owner, span) = self.claims[self.grid.cell(x, z)];
        (owner == region).then_some(span as usize)
    }

    /// Whether a run touches a region only along sides where they are linked.
    fn fits(&self, run: Run, region: u32) -> bool {
        let (first, z) = self.spans[run.first].place();
        let last = first + run.length as i32 - 1;
        let has = |x: i32, z: i32| self.span_at(x, z, region).is_some();
        for (end, past) in [(first, first - 1), (last, last + 1)] {
            let meets_at_corner = |z: i32| has(past, z) && !has(end, z);
            if has(past, z) || meets_at_corner(z - 1) || meets_at_corner(z + 1) {
                return false;
            }
        }
        run.spans(self.spans).zip(first..).all(|(span, x)| {
            let agrees = |side: Side| {
                let claimed = self.span_at(x, z + side.step().1, region);
                claimed.is_none() || claimed == self.spans[span].link(side)
            };
            !has(x, z) && agrees(Side::NegZ) && agrees(Side::PosZ)
        })
    }
}
