//! The first half of a tile's build: from triangles to the cells that the agent can stand in.

mod erosion;
mod fragments;
mod interior;
mod raster;
pub mod spans;
mod volumes;

use self::fragments::Fragments;
use self::interior::Interior;
use self::raster::Rasterizer;
use self::spans::Spans;
use super::coverage::Share;
use super::grid::Grid;
use crate::error::Error;
use crate::input::Volume;

/// The large buffers of a build, which a thread keeps from tile to tile.
#[derive(Default)]
pub struct Cells {
    fragments: Fragments,
    interior: Interior,
    spans: Spans,
}

impl Cells {
    /// Finds where the agent can stand. The order of the pieces and of the volumes makes no difference.
    pub fn find_spans<'a>(
        &mut self,
        grid: &Grid,
        shares: impl Iterator<Item = &'a Share>,
        volumes: impl Iterator<Item = &'a Volume>,
    ) -> Result<&Spans, Error> {
        self.fragments.reset(grid.cell_count(), (grid.headroom - grid.step).max(0.0));
        let mut rasterizer = Rasterizer::new(grid);
        for share in shares {
            for corners in share.in_grid(grid) {
                rasterizer.add(corners, &mut self.fragments);
                if self.fragments.is_overfull() {
                    return Err(Error::TooDense(grid.centre()));
                }
            }
            if interior::needs_filling(&share.piece, &grid.settings.agent) {
                self.interior.fill(share.in_grid(grid), grid, &mut self.fragments);
            }
        }
        if self.fragments.is_overfull() {
            return Err(Error::TooDense(grid.centre()));
        }
        self.spans.find(&self.fragments, grid);
        for volume in volumes {
            volumes::apply(volume, grid, &mut self.spans);
        }
        erosion::erode(&mut self.spans, &self.fragments, grid);
        Ok(&self.spans)
    }
}
