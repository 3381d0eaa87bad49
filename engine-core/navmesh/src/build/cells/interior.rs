//! Filling solids, so that no floor is found inside one.

use glam::Vec3A;

use super::fragments::{Extent, Fragment, Fragments};
use crate::build::grid::Grid;
use crate::build::scan::Scan;
use crate::input::Piece;
use crate::limits::MAX_TILE_FRAGMENTS;
use crate::settings::{Agent, SLACK};

/// In cells. Undersides reach a little further than tops, so that rounding never leaves a top without its own.
const UNDERSIDE_MARGIN: f32 = 0.01;

const END: u32 = u32::MAX;

/// Whether a piece is a solid that an agent would fit into. The faces of any other leave no room by themselves.
pub fn needs_filling(piece: &Piece, agent: &Agent) -> bool {
    let [min, max] = piece.bounds();
    let size = max - min;
    piece.is_solid && size.y > agent.height * 0.99 && size.x.min(size.z) > agent.radius * 1.9
}

/// Where the solid at hand is entered from below, at the centre of each cell.
#[derive(Default)]
pub struct Interior {
    latest: Vec<u32>,
    undersides: Vec<Underside>,
}

struct Underside {
    height: f32,
    cell: u32,
    /// The one before it in its cell.
    earlier: u32,
}

impl Interior {
    /// Fills from each face that looks up, down to the nearest that looks down. The triangles are in the grid's space.
    pub fn fill(&mut self, triangles: impl Iterator<Item = [Vec3A; 3]>, grid: &Grid, fragments: &mut Fragments) {
        self.latest.resize(grid.cell_count(), END);
        let mut tops = Vec::new();
        for corners in triangles {
            let up = (corners[1] - corners[0]).cross(corners[2] - corners[0]).y;
            if up > 0.0 {
                tops.push(Scan::new(corners));
            } else if up < 0.0 && !self.is_overfull() {
                Scan::new(corners).for_each_centre(grid.size, UNDERSIDE_MARGIN, |x, z, y| self.add(grid.cell(x, z), y));
            }
        }
        for top in tops {
            if fragments.is_overfull() {
                break;
            }
            top.for_each_centre(grid.size, 0.0, |x, z, high| {
                let cell = grid.cell(x, z);
                if let Some(low) = self.underside_below(cell, high) {
                    // It stops short of the top, whose own fragment says where the floor is.
                    let high = (high - grid.step.min(grid.headroom / 2.0)).max(low);
                    fragments.add(cell, Fragment { low, high, floor: Fragment::NO_FLOOR, extent: Extent::CENTRE });
                }
            });
        }
        for underside in self.undersides.drain(..) {
            self.latest[underside.cell as usize] = END;
        }
    }

    fn is_overfull(&self) -> bool {
        self.undersides.len() > MAX_TILE_FRAGMENTS
    }

    fn add(&mut self, cell: usize, height: f32) {
        let earlier = std::mem::replace(&mut self.latest[cell], self.undersides.len() as u32);
        self.undersides.push(Underside { height, cell: cell as u32, earlier });
    }

    fn underside_below(&self, cell: usize, top: f32) -> Option<f32> {
        let first = self.undersides.get(self.latest[cell] as usize);
        std::iter::successors(first, |underside| self.undersides.get(underside.earlier as usize))
            .map(|underside| underside.height)
            .filter(|&height| height <= top + SLACK)
            .reduce(f32::max)
    }
}
