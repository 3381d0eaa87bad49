//! Tiles that hold nothing but one level floor. A wide ground plane is mostly these, and they need no cells.

use glam::{Vec3A, Vec3Swizzles};

use super::coverage::Share;
use super::grid::Grid;
use crate::settings::SLACK;

/// The height of the floor, if there is just one and every triangle is level and covers the whole grid.
pub fn height<'a>(grid: &Grid, shares: impl Iterator<Item = &'a Share>) -> Option<f32> {
    let mut top = f32::MIN;
    let mut highest_floor = f32::MIN;
    let mut lowest_floor = f32::MAX;
    for [a, b, c] in shares.flat_map(|share| share.in_grid(grid)) {
        let is_level = (a.y - b.y).abs() < SLACK && (a.y - c.y).abs() < SLACK;
        if !is_level {
            return None;
        }
        if covers([a, b, c], grid) {
            highest_floor = highest_floor.max(a.y);
            lowest_floor = lowest_floor.min(a.y);
        } else if !covers([a, c, b], grid) {
            return None;
        }
        top = top.max(a.y);
    }
    let is_one_floor = lowest_floor <= top && highest_floor == top && top - lowest_floor < grid.headroom;
    is_one_floor.then_some(top)
}

/// Whether a triangle faces up, and holds all the grid when seen from above.
fn covers([a, b, c]: [Vec3A; 3], grid: &Grid) -> bool {
    let size = grid.size as f32;
    let corners = [[0.0, 0.0], [0.0, size], [size, 0.0], [size, size]].map(|[x, z]| Vec3A::new(x, 0.0, z));
    let is_inside = |(from, to): (Vec3A, Vec3A)| {
        corners.iter().all(|&corner| (to - from).zx().perp_dot((corner - from).zx()) > 0.0)
    };
    [(a, b), (b, c), (c, a)].into_iter().all(is_inside)
}
