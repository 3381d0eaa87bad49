//! The one texture that holds the maps of all probes, of whatever scene.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use glam::{UVec2, Vec4, uvec2};

use crate::gl::{Format, Gl, GlError, Texture};
use crate::scene::ProbeMap;

const SIDE: u32 = ProbeMap::MAX_SIDE as u32;
/// The sharpest level, with the others in a column beside it.
const CELL: UVec2 = uvec2(SIDE + SIDE / 2, SIDE);
const MAX_COLUMNS: usize = 16;
/// Twice the probes of a level, since a capture has maps of its own.
const MAX_CELLS: usize = 256;

#[derive(Default)]
pub struct ProbeAtlas {
    texture: Option<Rc<Texture>>,
    format: Format,
    /// A cell is free once its map has no user.
    cells: Vec<Weak<ProbeMap>>,
}

/// Where a level lies in a cell. `probes.glsl` does the same sum.
fn level_origin(level: usize) -> UVec2 {
    if level == 0 { UVec2::ZERO } else { uvec2(SIDE, SIDE - ((2 * SIDE) >> level)) }
}

fn cell_origin(cell: usize) -> UVec2 {
    uvec2((cell % MAX_COLUMNS) as u32, (cell / MAX_COLUMNS) as u32) * CELL
}

impl ProbeAtlas {
    /// Uploads those of `maps` that it lacks. Returns the texture, and the first texel of each map's cell.
    pub fn hold(&mut self, gl: &Gl, maps: &[&Arc<ProbeMap>]) -> Result<(Rc<Texture>, Vec<UVec2>), GlError> {
        let missing = maps.iter().filter(|map| self.cell_of(map).is_none()).count();
        let used = self.cells.iter().filter(|cell| cell.strong_count() > 0).count();
        let format = Format::floats_for(maps.iter().map(|map| map.brightest));
        let holds_their_light = self.format == format || self.format == Format::Floats;
        let texture = match &self.texture {
            Some(texture) if holds_their_light && used + missing <= self.cells.len() => texture.clone(),
            _ => self.start_anew(gl, used + missing, format)?,
        };
        let mut origins = Vec::new();
        for map in maps {
            let cell = self.cell_of(map).or_else(|| self.upload(&texture, map));
            origins.push(cell_origin(cell.unwrap_or_default()));
        }
        Ok((texture, origins))
    }

    /// Frees the texture once no map has a user.
    pub fn sweep(&mut self) {
        let is_unused = |cell: &Weak<ProbeMap>| cell.strong_count() == 0 || is_cell_of(cell, ProbeMap::black());
        if self.cells.iter().all(is_unused) {
            *self = Self::default();
        }
    }

    fn cell_of(&self, map: &Arc<ProbeMap>) -> Option<usize> {
        self.cells.iter().position(|cell| is_cell_of(cell, map))
    }

    /// With an empty texture. The maps of other scenes come back when those are drawn.
    fn start_anew(&mut self, gl: &Gl, wanted: usize, format: Format) -> Result<Rc<Texture>, GlError> {
        *self = Self { format, ..Self::default() };
        let count = wanted.next_power_of_two().min(MAX_CELLS);
        let size = uvec2(count.min(MAX_COLUMNS) as u32, count.div_ceil(MAX_COLUMNS) as u32) * CELL;
        let texture = Rc::new(Texture::new(gl, format, size, None)?);
        texture.filter_linearly();
        // Filtering reads past a level's rim, and even a weight of zero would spread a NaN that a driver left there.
        let zeros = vec![Vec4::ZERO; CELL.element_product() as usize];
        for cell in 0..count {
            texture.set_region(cell_origin(cell), CELL, bytemuck::cast_slice(&zeros));
        }
        self.texture = Some(texture.clone());
        self.cells.resize_with(count, Weak::new);
        Ok(texture)
    }

    fn upload(&mut self, texture: &Texture, map: &Arc<ProbeMap>) -> Option<usize> {
        let cell = self.cells.iter().position(|cell| cell.strong_count() == 0)?;
        self.cells[cell] = Arc::downgrade(map);
        for (level, texels) in map.levels.iter().enumerate() {
            let size = UVec2::splat(map.side_of(level) as u32);
            texture.set_region(cell_origin(cell) + level_origin(level), size, bytemuck::cast_slice(texels));
        }
        Some(cell)
    }
}

fn is_cell_of(cell: &Weak<ProbeMap>, map: &Arc<ProbeMap>) -> bool {
    std::ptr::eq(cell.as_ptr(), Arc::as_ptr(map))
}
