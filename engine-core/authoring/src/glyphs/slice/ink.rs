//! How much ink each pixel of a page has, and where it hangs together.

use std::collections::VecDeque;

use engine_core::font::Area;
use glam::IVec2;
use image::RgbaImage;

/// Less than this is noise.
pub const FAINT: u8 = 8;

#[derive(Clone, Default)]
pub struct Ink {
    pub(super) values: Vec<u8>,
    pub whole: Area,
}

impl Ink {
    /// `page` has been cleaned.
    pub fn of(page: &RgbaImage) -> Self {
        Self {
            values: page.pixels().map(|it| it[3]).collect(),
            whole: Area::new(0, 0, page.width() as i32, page.height() as i32),
        }
    }

    fn index(&self, at: IVec2) -> usize {
        (at.y * self.whole.max.x + at.x) as usize
    }

    pub fn at(&self, pixel: IVec2) -> u8 {
        if self.whole.contains(pixel) { self.values[self.index(pixel)] } else { 0 }
    }

    /// Around the pixels in `area` that have at least this much.
    pub(super) fn extent(&self, area: Area, least: u8) -> Option<Area> {
        Area::around(area.intersection(self.whole).pixels().filter(|at| self.at(*at) >= least))
    }

    pub fn full_extent(&self, area: Area) -> Option<Area> {
        self.extent(area, 1)
    }

    /// Without any soft edge or halo.
    pub fn solid_extent(&self, area: Area) -> Option<Area> {
        self.extent(area, (area.intersection(self.whole).pixels().map(|at| self.at(at)).max()? / 2).max(FAINT))
    }

    /// Whether every pixel is on or off.
    pub(super) fn is_crisp(&self) -> bool {
        self.values.iter().all(|value| matches!(value, 0 | 255))
    }

    /// Lets each labelled pixel in `front` claim the free ones around it that have at least `least`.
    fn spread(&self, mut front: VecDeque<IVec2>, least: u8, labels: &mut [u32], blobs: &mut [(Area, usize)]) {
        while let Some(from) = front.pop_front() {
            let label = labels[self.index(from)];
            for at in (Area { min: from - 1, max: from + 2 }).intersection(self.whole).pixels() {
                if labels[self.index(at)] == 0 && self.at(at) >= least {
                    let (area, count) = &mut blobs[label as usize - 1];
                    *area = area.union(Area { min: at, max: at + 1 });
                    *count += 1;
                    labels[self.index(at)] = label;
                    front.push_back(at);
                }
            }
        }
    }

    /// Each patch that has at least `core`, with the fainter ink that is nearest to it, and its count of pixels.
    /// So two glyphs whose halos touch are still two.
    pub(super) fn blobs(&self, core: u8) -> Vec<(Area, usize)> {
        let mut labels = vec![0; self.values.len()];
        let mut blobs = Vec::new();
        for least in [core, FAINT] {
            let labelled = self.whole.pixels().filter(|at| labels[self.index(*at)] != 0).collect();
            self.spread(labelled, least, &mut labels, &mut blobs);
            for at in self.whole.pixels().filter(|at| self.at(*at) >= least.max(4 * FAINT)) {
                if labels[self.index(at)] == 0 {
                    blobs.push((Area { min: at, max: at + 1 }, 1));
                    labels[self.index(at)] = blobs.len() as u32;
                    self.spread([at].into(), least, &mut labels, &mut blobs);
                }
            }
        }
        blobs
    }
}
