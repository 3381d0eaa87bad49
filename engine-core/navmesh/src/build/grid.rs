//! The cells of one tile, with a border of its neighbours' cells.
//!
//! In a grid's space X and Z count cells from the border's least corner, and Y is metres as in the world.

use glam::{Affine3A, Vec3, Vec3A};

use crate::settings::{SLACK, Settings};
use crate::tile::{Side, TileCoord};

#[derive(Debug)]
pub struct Grid {
    pub settings: Settings,
    pub coord: TileCoord,
    /// How many cells of the neighbours are on each side.
    pub border: i32,
    /// How many cells are along a side, with the border.
    pub size: i32,
    /// The highest step, in metres.
    pub step: f32,
    /// The least headroom, in metres.
    pub headroom: f32,
    /// The agent's radius, in cells.
    pub radius: f32,
}

impl Grid {
    pub fn new(coord: TileCoord, settings: &Settings) -> Self {
        let border = border_cells(settings);
        Self {
            settings: *settings,
            coord,
            border,
            size: settings.tile_cells as i32 + 2 * border,
            step: settings.max_step(),
            headroom: settings.agent.height - SLACK,
            radius: settings.agent.radius / settings.cell_size,
        }
    }

    pub fn cell_count(&self) -> usize {
        (self.size * self.size) as usize
    }

    pub fn cell(&self, x: i32, z: i32) -> usize {
        (z * self.size + x) as usize
    }

    /// The cell across a side of another, if the grid reaches that far.
    pub fn cell_beside(&self, x: i32, z: i32, side: Side) -> Option<usize> {
        let x = x + side.step().0;
        let z = z + side.step().1;
        let range = 0..self.size;
        (range.contains(&x) && range.contains(&z)).then(|| self.cell(x, z))
    }

    /// Whether a cell is the tile's own, and not of the border.
    pub fn is_own(&self, x: i32, z: i32) -> bool {
        let own = self.border..self.size - self.border;
        own.contains(&x) && own.contains(&z)
    }

    /// Makes a transform into the world one into the grid. The offset is taken off first, which keeps far tiles exact.
    pub fn localise(&self, transform: &Affine3A) -> Affine3A {
        let origin = self.to_world(Vec3::ZERO);
        let near = Affine3A { translation: transform.translation - Vec3A::from(origin), ..*transform };
        let per_metre = self.settings.cell_size.recip();
        Affine3A::from_scale(Vec3::new(per_metre, 1.0, per_metre)) * near
    }

    /// A point of the grid in the world. On a corner of cells it is exactly [`TileCoord::corner`].
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        let cells = self.settings.tile_cells as i32;
        let along = |tile: i32, local: f32| ((tile * cells - self.border) as f32 + local) * self.settings.cell_size;
        Vec3::new(along(self.coord.x, point.x), point.y, along(self.coord.z, point.z))
    }

    /// The middle of the tile in the world, at a height of zero.
    pub fn centre(&self) -> Vec3 {
        self.to_world(Vec3::new(0.5, 0.0, 0.5) * self.size as f32)
    }
}

/// Enough cells to tell whether an agent can stand on the first one past the tile's side.
pub fn border_cells(settings: &Settings) -> i32 {
    (settings.agent.radius / settings.cell_size - 0.01).ceil() as i32 + 2
}
