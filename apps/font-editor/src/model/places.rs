//! Finds glyphs by where they lie, so that a frame's work follows what is in view.

use std::collections::BTreeMap;

use engine_core::font::{Area, FontData};

#[derive(Default)]
struct OnPage {
    /// Each glyph's top edge and its place among the font's glyphs, from the top down.
    tops: Vec<(i32, usize)>,
    tallest: i32,
}

/// The glyphs that have a rectangle, by page.
#[derive(Default)]
pub struct Places(BTreeMap<u16, OnPage>);

impl Places {
    pub fn of(data: &FontData) -> Self {
        let mut pages = BTreeMap::<u16, OnPage>::new();
        for (number, (_, glyph)) in data.glyphs.iter().enumerate() {
            if !glyph.area().is_empty() {
                let page = pages.entry(glyph.page).or_default();
                page.tops.push((glyph.y, number));
                page.tallest = page.tallest.max(glyph.height);
            }
        }
        for page in pages.values_mut() {
            page.tops.sort_unstable();
        }
        Self(pages)
    }

    pub fn on(&self, page: u16) -> impl DoubleEndedIterator<Item = usize> {
        self.0.get(&page).into_iter().flat_map(|page| &page.tops).map(|(_, number)| *number)
    }

    /// Those that may reach into the rows of `area`.
    pub fn level_with(&self, page: u16, area: Area) -> impl Iterator<Item = usize> {
        let band = self.0.get(&page).map_or(&[][..], |page| {
            let first = page.tops.partition_point(|(top, _)| top.saturating_add(page.tallest) < area.min.y);
            let end = page.tops.partition_point(|(top, _)| *top <= area.max.y);
            &page.tops[first..end.max(first)]
        });
        band.iter().map(|(_, number)| *number)
    }
}
