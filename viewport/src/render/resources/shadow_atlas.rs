//! The one texture that holds the shadow maps of point and spot lights, for all views.
//!
//! It is a grid of pages, which grows as they are needed. Each page is cut into the blocks of one tier. A block holds
//! one light's map: the six faces of a cube as three columns and two rows, or one face of twice their side.

use std::sync::{Arc, Weak};

use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::camera::Section;
use crate::gl::{Format, Framebuffer, Gl, GlError};

/// One resolution of shadow map.
pub struct Tier {
    /// Of a cube's face, in texels.
    pub side: u32,
    /// How many lights may use it in one picture.
    pub budget: usize,
    /// These hold more blocks than the budget, so that a camera that goes to and fro finds its maps still there.
    max_pages: u32,
}

/// From the coarsest to the finest.
pub const TIERS: [Tier; 3] = [
    Tier { side: 32, budget: 1000, max_pages: 4 },
    Tier { side: 128, budget: 208, max_pages: 14 },
    Tier { side: 512, budget: 10, max_pages: 14 },
];

const FACES_IN_BLOCK: UVec2 = UVec2::new(3, 2);
/// In texels. It is one block of the finest tier.
const PAGE: UVec2 = UVec2::new(1536, 1024);
const PAGES_ACROSS: u32 = 4;

/// Names a map: the address of its light's token, and its tier.
pub type MapKey = (*const (), usize);

/// What a map shows. The shadow pass keeps this.
#[derive(Clone, Copy, Default)]
pub struct MapContents {
    /// The scene's shape revision and the section for which it was last found to be right.
    pub checked: Option<(u64, Option<Section>)>,
    /// A hash of what each face was drawn from.
    pub faces: [Option<u64>; 6],
    /// A hash of what lay close around the light, and the automatic size that came of it.
    pub automatic_size: Option<(u64, f32)>,
}

struct Map {
    /// The map goes with its light. Until then this keeps the address from being reused.
    token: Weak<()>,
    /// The lower left texel of its block.
    origin: UVec2,
    claimed_at: u64,
    contents: MapContents,
}

#[derive(Default)]
pub struct ShadowAtlas {
    framebuffer: Option<Framebuffer>,
    maps: FxHashMap<MapKey, Map>,
    /// By tier.
    pages: [u32; TIERS.len()],
    /// By tier.
    free_blocks: [Vec<UVec2>; TIERS.len()],
    /// Counts claims.
    clock: u64,
}

impl ShadowAtlas {
    /// Finds a light's map in a tier, or room for it. Returns its key and the origin of its block.
    pub fn claim(&mut self, token: &Arc<()>, tier: usize) -> (MapKey, UVec2) {
        let key = (Arc::as_ptr(token), tier);
        self.clock += 1;
        if let Some(map) = self.maps.get_mut(&key) {
            map.claimed_at = self.clock;
            return (key, map.origin);
        }
        let origin = self.take_block(tier);
        let token = Arc::downgrade(token);
        self.maps.insert(key, Map { token, origin, claimed_at: self.clock, contents: MapContents::default() });
        (key, origin)
    }

    fn take_block(&mut self, tier: usize) -> UVec2 {
        if self.free_blocks[tier].is_empty() && self.pages[tier] < TIERS[tier].max_pages {
            self.add_page(tier);
        }
        if let Some(origin) = self.free_blocks[tier].pop() {
            return origin;
        }
        let of_tier = self.maps.iter().filter(|((_, other), _)| *other == tier);
        let oldest = of_tier.min_by_key(|(_, map)| map.claimed_at).map(|(key, _)| *key);
        oldest.and_then(|key| self.maps.remove(&key)).map_or(UVec2::ZERO, |map| map.origin)
    }

    fn add_page(&mut self, tier: usize) {
        let page: u32 = self.pages.iter().sum();
        let origin = UVec2::new(page % PAGES_ACROSS, page / PAGES_ACROSS) * PAGE;
        let block = FACES_IN_BLOCK * TIERS[tier].side;
        let count = PAGE / block;
        for row in 0..count.y {
            for column in 0..count.x {
                self.free_blocks[tier].push(origin + UVec2::new(column, row) * block);
            }
        }
        self.pages[tier] += 1;
    }

    pub fn contents(&self, key: MapKey) -> MapContents {
        self.maps.get(&key).map(|map| map.contents).unwrap_or_default()
    }

    pub fn set_contents(&mut self, key: MapKey, contents: MapContents) {
        if let Some(map) = self.maps.get_mut(&key) {
            map.contents = contents;
        }
    }

    /// Directs drawing to it, after making it large enough for all that has been claimed.
    pub fn bind(&mut self, gl: &Gl) -> Result<(), GlError> {
        let pages = self.pages.iter().sum::<u32>().next_power_of_two();
        let size = UVec2::new(pages.min(PAGES_ACROSS), pages.div_ceil(PAGES_ACROSS)) * PAGE;
        if self.framebuffer.as_ref().is_none_or(|old| old.size != size) {
            let grown = Framebuffer::new(gl, Format::ShortDepth, size)?;
            if let Some(old) = &self.framebuffer {
                grown.copy_depth_corner_from(old);
            }
            self.framebuffer = Some(grown);
        }
        if let Some(framebuffer) = &self.framebuffer {
            framebuffer.bind();
        }
        Ok(())
    }

    pub fn bind_texture(&self, unit: u32) {
        if let Some(framebuffer) = &self.framebuffer {
            framebuffer.bind_texture(unit);
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.framebuffer.as_ref().map_or(0, |framebuffer| framebuffer.size.element_product() as usize * 2)
    }

    /// Frees the blocks of lights that have moved or gone.
    ///
    /// The texture goes at the sweep after the last of them, since a light that has only moved is back before that.
    pub fn sweep(&mut self) {
        if self.maps.is_empty() {
            *self = Self::default();
        }
        for ((_, tier), map) in self.maps.extract_if(|_, map| map.token.strong_count() == 0) {
            self.free_blocks[tier].push(map.origin);
        }
    }
}
