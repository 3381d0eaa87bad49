//! Turning triangles into fragments.

use glam::{Vec3, Vec3A};

use super::fragments::{Extent, Fragment, Fragments, greater, lesser};
use crate::build::grid::Grid;
use crate::build::scan::{Scan, bounds, touched};

/// A triangle whose normal has less Y than this is too steep to have its heights read from its plane.
const LEAST_PLANE_UP: f32 = 0.2;

/// Degrees, so that a ramp of exactly the agent's slope can be stood on.
const SLOPE_SLACK: f32 = 0.05;

pub struct Rasterizer<'a> {
    grid: &'a Grid,
    /// The least Y in the normal of a floor.
    least_up: f32,
    /// For each cell of the row at hand, the box around what a steep triangle has in it.
    boxes: Vec<(Vec3A, Vec3A)>,
}

impl<'a> Rasterizer<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let least_up = (grid.settings.agent.slope + SLOPE_SLACK).to_radians().cos().max(0.001);
        Self { grid, least_up, boxes: vec![Default::default(); grid.size as usize] }
    }

    /// Adds a triangle that is in the grid's space.
    pub fn add(&mut self, corners: [Vec3A; 3], fragments: &mut Fragments) {
        let (min, max) = bounds(corners);
        let size = self.grid.size as f32;
        if max.x < 0.0 || max.z < 0.0 || min.x >= size || min.z >= size {
            return;
        }
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let in_metres = normal * Vec3A::new(1.0, self.grid.settings.cell_size, 1.0);
        let Some(direction) = in_metres.try_normalize() else { return };
        let is_floor = direction.y >= self.least_up;
        let scan = Scan::new(corners);
        let plane = Plane { through: corners[0].into(), rise_x: -normal.x / normal.y, rise_z: -normal.z / normal.y };
        for z in touched(min.z, max.z, self.grid.size) {
            let outline = scan.between(greater(z as f32, min.z), lesser(z as f32 + 1.0, max.z));
            if direction.y.abs() >= LEAST_PLANE_UP {
                self.add_level_row(z, outline, &plane, is_floor, fragments);
            } else {
                self.add_steep_row(z, outline, is_floor, fragments);
            }
        }
    }

    #[inline]
    fn add_level_row(&self, z: i32, outline: [Vec3A; 5], plane: &Plane, is_floor: bool, fragments: &mut Fragments) {
        let (min, max) = bounds(outline);
        let cells = touched(min.x, max.x, self.grid.size);
        let depth = Extent::along(min.z, max.z, z);
        let spread = (plane.rise_x.abs() + plane.rise_z.abs()) / 2.0;
        let row = self.grid.cell(0, z);
        for x in cells.clone() {
            let is_end = x == cells.start || x + 1 == cells.end;
            let extent = Extent { x: if is_end { Extent::along(min.x, max.x, x) } else { Extent::WHOLE.x }, z: depth };
            let centre = plane.height(x as f32 + 0.5, z as f32 + 0.5);
            // A floor is taken at the cell's centre, so that a slope is followed and not lifted.
            let high = lesser(if is_floor { centre } else { centre + spread }, max.y);
            let low = lesser(greater(centre - spread, min.y), high);
            let floor = if is_floor { high } else { Fragment::NO_FLOOR };
            fragments.add(row + x as usize, Fragment { low, high, floor, extent });
        }
    }

    #[inline]
    fn add_steep_row(&mut self, z: i32, outline: [Vec3A; 5], is_floor: bool, fragments: &mut Fragments) {
        let (min, max) = bounds(outline);
        let cells = touched(min.x, max.x, self.grid.size);
        if min.x >= cells.start as f32 && max.x <= cells.start as f32 + 1.0 && !cells.is_empty() {
            self.boxes[cells.start as usize] = (min, max);
        } else {
            for x in cells.clone() {
                self.boxes[x as usize] = (max, min);
            }
            for corner in 0..outline.len() {
                self.trace_edge(outline[corner], outline[(corner + 1) % outline.len()]);
            }
        }
        for x in cells {
            let (min, max) = self.boxes[x as usize];
            let extent = Extent { x: Extent::along(min.x, max.x, x), z: Extent::along(min.z, max.z, z) };
            let floor = if is_floor { max.y } else { Fragment::NO_FLOOR };
            fragments.add(self.grid.cell(x, z), Fragment { low: min.y, high: max.y, floor, extent });
        }
    }

    /// Grows the box of each cell that an edge passes through by the edge's part in it.
    #[inline]
    fn trace_edge(&mut self, a: Vec3A, b: Vec3A) {
        let (left, right) = if a.x <= b.x { (a, b) } else { (b, a) };
        // An edge across the row adds nothing, as its ends are those of other edges.
        if right.x - left.x < f32::MIN_POSITIVE {
            return;
        }
        let per_width = (right.x - left.x).recip();
        let point_at = |x: i32| left + (right - left) * ((x as f32 - left.x) * per_width).clamp(0.0, 1.0);
        for x in touched(left.x, right.x, self.grid.size) {
            let from = point_at(x);
            let to = point_at(x + 1);
            let (min, max) = &mut self.boxes[x as usize];
            *min = min.min(from).min(to);
            *max = max.max(from).max(to);
        }
    }
}

struct Plane {
    through: Vec3,
    rise_x: f32,
    rise_z: f32,
}

impl Plane {
    #[inline]
    fn height(&self, x: f32, z: f32) -> f32 {
        self.through.y + self.rise_z * (z - self.through.z) + self.rise_x * (x - self.through.x)
    }
}
