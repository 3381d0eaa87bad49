//! Which point and spot lights reach each tile of a picture.

use engine_core::Bounds;
use glam::{UVec2, Vec2, Vec3};

use crate::camera::CameraView;

/// In pixels. The shader has the same constant.
const TILE: u32 = 32;
/// Every surface drawn in a tile pays for all of its lights, so the cost would go by lights times surfaces.
const MAX_LIGHTS_PER_TILE: usize = 512;

pub struct Tiles {
    pixels: UVec2,
    count: UVec2,
    lists: Vec<Vec<u32>>,
}

impl Tiles {
    pub fn new(pixels: UVec2) -> Self {
        let count = (pixels + TILE - 1) / TILE;
        Self { pixels, count, lists: vec![Vec::new(); count.element_product() as usize] }
    }

    pub fn across(&self) -> u32 {
        self.count.x
    }

    /// Lists a light in every tile that its sphere covers. If one is full it is listed in none, so that no seam shows.
    pub fn add(&mut self, light: u32, center: Vec3, radius: f32, view: &CameraView) -> bool {
        let [top_left, bottom_right] = screen_rectangle(center, radius, view).map(|screen| {
            let pixel = Vec2::new(screen.x, view.size.y - screen.y) / view.size * self.pixels.as_vec2();
            (pixel.as_uvec2() / TILE).min(self.count - 1)
        });
        let across = self.count.x;
        let covered = (bottom_right.y..=top_left.y)
            .flat_map(|y| (top_left.x..=bottom_right.x).map(move |x| (y * across + x) as usize));
        if covered.clone().any(|tile| self.lists[tile].len() == MAX_LIGHTS_PER_TILE) {
            return false;
        }
        for tile in covered {
            self.lists[tile].push(light);
        }
        true
    }

    /// The start of each tile's list and the end of the last, followed by the lists.
    pub fn flattened(&self) -> Vec<u32> {
        let mut table = vec![self.lists.len() as u32 + 1];
        for list in &self.lists {
            table.push(table[table.len() - 1] + list.len() as u32);
        }
        table.extend(self.lists.iter().flatten());
        table
    }
}

/// Goes by a box around the sphere that faces the camera, which covers less than one along the world's axes.
fn screen_rectangle(center: Vec3, radius: f32, view: &CameraView) -> [Vec2; 2] {
    let mut min = Vec2::INFINITY;
    let mut max = Vec2::NEG_INFINITY;
    for corner in Bounds::around(Vec3::ZERO, Vec3::splat(radius)).corners() {
        let Some(screen) = view.project(center + view.orientation * corner) else { return [Vec2::ZERO, view.size] };
        min = min.min(screen);
        max = max.max(screen);
    }
    [min, max]
}
