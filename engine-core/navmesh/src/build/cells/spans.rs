//! The open spaces of each cell that are tall enough for the agent, and the steps between them.

use std::ops::{Index, Range};

use super::fragments::{Fragment, Fragments, greater, lesser};
use crate::build::grid::Grid;
use crate::tile::Side;

const NO_LINK: u32 = u32::MAX;

/// The cost of a span whose floor is too steep to stand on.
const STEEP: f32 = -1.0;

/// The cost of a span that is blocked, or is too near an obstacle.
const CLOSED: f32 = -2.0;

/// The cost of a span that no volume has given one.
const PLAIN: f32 = 0.0;

/// An open space in one cell.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub floor: f32,
    ceiling: f32,
    links: [u32; 4],
    cost: f32,
    x: u16,
    z: u16,
}

impl Span {
    /// The X and Z of its cell.
    #[inline]
    pub fn place(&self) -> (i32, i32) {
        (i32::from(self.x), i32::from(self.z))
    }

    /// The span that is a step away across one side, whether or not it can be stood on.
    #[inline]
    pub fn link(&self, side: Side) -> Option<usize> {
        let link = self.links[side as usize];
        (link != NO_LINK).then_some(link as usize)
    }

    #[inline]
    pub fn is_walkable(&self) -> bool {
        self.cost >= PLAIN
    }

    pub fn is_steep(&self) -> bool {
        self.cost == STEEP
    }

    pub fn close(&mut self) {
        self.cost = CLOSED;
    }

    #[inline]
    pub fn cost(&self) -> f32 {
        if self.cost == PLAIN { 1.0 } else { self.cost }
    }

    /// Gives it a volume's cost, unless it is closed or another volume's is higher.
    pub fn raise_cost(&mut self, cost: f32) {
        if self.is_walkable() {
            self.cost = self.cost.max(cost);
        }
    }
}

/// The spans of a grid, row by row, and in each cell from the bottom up.
#[derive(Default)]
pub struct Spans {
    pub all: Vec<Span>,
    /// Where each cell's spans start, and where the last one's end.
    starts: Vec<u32>,
}

impl Index<usize> for Spans {
    type Output = Span;

    #[inline]
    fn index(&self, index: usize) -> &Span {
        &self.all[index]
    }
}

impl Spans {
    pub fn find(&mut self, fragments: &Fragments, grid: &Grid) {
        self.all.clear();
        self.starts.clear();
        self.starts.push(0);
        let mut solids = Vec::new();
        for z in 0..grid.size {
            for x in 0..grid.size {
                let cell = grid.cell(x, z);
                merge_solids(fragments, cell, grid.headroom, &mut solids);
                for (index, solid) in solids.iter().enumerate() {
                    let ceiling = solids.get(index + 1).map_or(f32::MAX, |above| above.low);
                    // What stands on a floor and is no higher than a step, such as a kerb's side, is stepped on.
                    let cost = if solid.floor >= solid.high - grid.step { PLAIN } else { STEEP };
                    self.all.push(Span {
                        floor: solid.high,
                        ceiling,
                        links: [NO_LINK; 4],
                        cost,
                        x: x as u16,
                        z: z as u16,
                    });
                }
                self.starts.push(self.all.len() as u32);
                if x > 0 && !solids.is_empty() {
                    self.link(cell, cell - 1, Side::NegX, grid);
                }
                if z > 0 && !solids.is_empty() {
                    self.link(cell, cell - grid.size as usize, Side::NegZ, grid);
                }
            }
        }
        self.open_bevels(grid);
    }

    #[inline]
    pub fn in_cell(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    /// The span across one side of another, if it can be stepped to and stood on.
    #[inline]
    pub fn walkable_beside(&self, span: usize, side: Side) -> Option<usize> {
        self[span].link(side).filter(|&beside| self[beside].is_walkable())
    }

    /// Pairs off the spans of two neighbouring cells, so that every link has one that leads back.
    #[inline]
    fn link(&mut self, cell: usize, beside: usize, side: Side, grid: &Grid) {
        let mut ours = self.in_cell(cell);
        let mut theirs = self.in_cell(beside);
        while ours.start < ours.end && theirs.start < theirs.end {
            let a = &self.all[ours.start];
            let b = &self.all[theirs.start];
            let headroom = lesser(a.ceiling, b.ceiling) - greater(a.floor, b.floor);
            if (a.floor - b.floor).abs() <= grid.step && headroom >= grid.headroom {
                self.all[ours.start].links[side as usize] = theirs.start as u32;
                self.all[theirs.start].links[side.opposite() as usize] = ours.start as u32;
                ours.start += 1;
                theirs.start += 1;
            } else if a.ceiling < b.ceiling {
                ours.start += 1;
            } else {
                theirs.start += 1;
            }
        }
    }

    /// Opens steep strips that are narrower than the agent and no higher than a step, such as a sloping kerb.
    fn open_bevels(&mut self, grid: &Grid) {
        let is_bevel = |&span: &usize| {
            self[span].is_steep()
                && (self.is_stepped_over(span, Side::PosX, grid) || self.is_stepped_over(span, Side::PosZ, grid))
        };
        let bevels: Vec<usize> = (0..self.all.len()).filter(is_bevel).collect();
        for span in bevels {
            self.all[span].cost = PLAIN;
        }
    }

    fn is_stepped_over(&self, span: usize, axis: Side, grid: &Grid) -> bool {
        let mut low = self[span].floor;
        let mut high = self[span].floor;
        let mut cells_left = grid.radius.round() as i32 + 1;
        for side in [axis, axis.opposite()] {
            let mut at = span;
            while self[at].is_steep() {
                let Some(next) = self[at].link(side) else { return false };
                at = next;
                low = lesser(low, self[at].floor);
                high = greater(high, self[at].floor);
                cells_left -= 1;
                if cells_left < 0 || high - low > grid.step {
                    return false;
                }
            }
        }
        true
    }
}

/// Joins a cell's fragments wherever the agent does not fit between them, and lists the results from the bottom up.
#[inline]
fn merge_solids(fragments: &Fragments, cell: usize, headroom: f32, solids: &mut Vec<Fragment>) {
    solids.clear();
    for fragment in fragments.in_cell(cell) {
        match solids.last_mut() {
            Some(solid) if solid.gap_to(fragment) < headroom => solid.absorb(fragment),
            _ => solids.push(*fragment),
        }
    }
    if solids.len() > 1 {
        solids.sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        solids.dedup_by(|above, below| {
            let is_close = below.gap_to(above) < headroom;
            if is_close {
                below.absorb(above);
            }
            is_close
        });
    }
}
