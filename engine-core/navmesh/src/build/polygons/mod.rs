//! The second half of a tile's build: from the cells that the agent can stand in to convex polygons.

mod assembly;
mod convex;
mod corner;
mod detail;
mod ground;
mod outlines;
mod regions;
mod simplify;

use self::assembly::Assembly;
use self::corner::Corner;
use self::ground::Ground;
use self::outlines::{Beyond, Outlines, Segment};
use self::regions::{Region, Regions};
use super::cells::spans::Spans;
use super::grid::Grid;
use crate::error::Error;
use crate::tile::{Side, Tile};

/// An island of fewer cells, such as the top of a post, is left out.
const LEAST_ISLAND_CELLS: usize = 4;

/// The tile that covers a grid's own walkable spans, if it has any.
pub fn cover(spans: &Spans, grid: &Grid) -> Result<Option<Tile>, Error> {
    let regions = Regions::find(spans, grid);
    let mut outlines = Outlines::trace(&regions, spans);
    simplify::simplify(&mut outlines, grid);

    let mut assembly = Assembly::new(grid);
    let mut ground = Ground::new(grid);
    for (region, rings) in regions.all.iter().zip(&outlines.rings) {
        let segments: Vec<Segment> = rings.iter().flat_map(|ring| outlines.segments(ring)).collect();
        let beyond = |segment: &Segment| outlines.chains[segment.chain].beyond;
        if is_tiny(region) && segments.iter().all(|segment| beyond(segment) == Beyond::Nothing) {
            continue;
        }
        for segment in &segments {
            if let Beyond::Tile(side) = beyond(segment) {
                assembly.add_exit(segment.from, segment.to, side);
            }
        }
        ground.load(region, spans);
        for polygon in convex::partition(&segments, &ground.inner_corners()) {
            assembly.add_polygon(&polygon, region.cost, detail::follow_ground(&polygon, &ground))?;
        }
    }
    Ok(assembly.finish())
}

/// The tile that is one square of plain, level ground, which goes on past every side.
pub fn square(height: f32, grid: &Grid) -> Result<Option<Tile>, Error> {
    let near = grid.border;
    let far = grid.size - grid.border;
    let corners = [(near, near), (near, far), (far, far), (far, near)].map(|(x, z)| Corner { x, z, height });
    let mut assembly = Assembly::new(grid);
    for side in Side::ALL {
        assembly.add_exit(corners[side as usize], corners[side.turned(1) as usize], side);
    }
    assembly.add_polygon(&corners, 1.0, detail::fan(corners.len()))?;
    Ok(assembly.finish())
}

fn is_tiny(region: &Region) -> bool {
    region.runs.iter().map(|run| run.length).sum::<usize>() < LEAST_ISLAND_CELLS
}
