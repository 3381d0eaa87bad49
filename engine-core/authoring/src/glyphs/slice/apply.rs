//! Puts a slicing into a font. What was changed by hand since the last one stays, unless the slicing starts afresh.

use engine_core::document::RecordId;
use engine_core::font::{Area, AsSliced, Font, FontData, Glyph};
use glam::{Vec3, Vec4, vec2, vec3};

use super::Sliced;

type Entry = (RecordId, Glyph);

fn rectangle(glyph: &Glyph) -> Vec4 {
    Vec4::from([glyph.x, glyph.y, glyph.width, glyph.height].map(|side| side as f32))
}

fn metrics(glyph: &Glyph) -> Vec3 {
    glyph.offset.extend(glyph.advance)
}

fn as_sliced(glyph: &Glyph) -> AsSliced {
    AsSliced { character: glyph.character.clone(), rectangle: rectangle(glyph), metrics: metrics(glyph) }
}

fn line_metrics(font: &Font) -> Vec3 {
    vec3(font.size, font.line_height, font.base)
}

fn shared_pixels(a: Area, b: Area) -> i32 {
    a.intersection(b).size().element_product()
}

fn is_box_on(glyph: &Glyph, page: u16) -> bool {
    glyph.page == page && !glyph.area().is_empty()
}

/// How many of a page's glyphs are not as slicing made them.
pub fn changed_by_hand(data: &FontData, page: u16) -> usize {
    let is_changed = |glyph: &Glyph| glyph.sliced.as_ref() != Some(&as_sliced(glyph));
    data.glyphs.iter().filter(|(_, glyph)| is_box_on(glyph, page) && is_changed(glyph)).count()
}

impl Sliced {
    /// Replaces the glyphs of a page. A box with no character takes over from the glyph that it overlaps most.
    pub fn apply(&self, data: &mut FontData, page: u16) {
        let (mut old, others): (Vec<_>, Vec<_>) = data.glyphs.drain(..).partition(|(_, it)| is_box_on(it, page));
        let is_repaint = self.expected == 0 && old.iter().any(|(_, it)| it.character.code().is_some());
        let has_notes = data.font.sliced.is_some();
        let pinned: Vec<_> = old.extract_if(.., |(_, glyph)| self.is_pinned(glyph, has_notes, is_repaint)).collect();
        let mut lift = data.font.base - self.font.base;
        if others.iter().all(|(_, it)| it.area().is_empty()) && !is_repaint {
            self.set_line_metrics(&mut data.font, &old);
            lift = 0.0;
        }
        if let Some(own) = data.font.pages.get_mut(usize::from(page)) {
            own.key = self.page.key;
            own.background = self.page.background;
        }
        data.glyphs = others;
        for glyph in self.glyphs.iter().filter(|new| !pinned.iter().any(|(_, kept)| stands_in_for(kept, new))) {
            let mut new = Glyph { page, offset: glyph.offset + vec2(0.0, lift), ..glyph.clone() };
            new.sliced = Some(as_sliced(&new));
            if is_repaint && let Some(refitted) = take_refitted(&mut old, new.area()) {
                data.glyphs.push(refitted);
            } else if new.character.code().is_none() {
                data.glyphs.push((RecordId::random(), new));
            } else {
                self.add_character(data, new, &old);
            }
        }
        data.glyphs.extend(pinned);
    }

    /// Whether a glyph stays whole, since its box was drawn, moved or given another character by hand.
    ///
    /// A font that has no notes of its last slicing cannot tell, so its boxes follow the sheet.
    fn is_pinned(&self, glyph: &Glyph, has_notes: bool, is_repaint: bool) -> bool {
        if self.starts_afresh {
            return false;
        }
        let Some(sliced) = &glyph.sliced else { return has_notes };
        let agrees = |new: &Glyph| new.character == glyph.character && shared_pixels(new.area(), glyph.area()) > 0;
        let is_reassigned = sliced.character != glyph.character && !is_repaint && !self.glyphs.iter().any(agrees);
        is_reassigned || sliced.rectangle != rectangle(glyph)
    }

    fn set_line_metrics(&self, font: &mut Font, old: &[Entry]) {
        let estimate = line_metrics(&self.font);
        let is_found_again = |(_, glyph): &Entry| self.glyphs.iter().any(|new| new.area() == glyph.area());
        let last = match font.sliced {
            _ if self.starts_afresh => None,
            // The same boxes gave the same estimate.
            None if !old.is_empty() && old.iter().all(is_found_again) => Some(estimate),
            noted => noted,
        };
        let now = last.map_or(estimate, |last| estimate + (line_metrics(font) - last));
        font.size = now.x;
        font.line_height = now.y;
        font.base = now.z;
        if last.is_none() {
            font.smooth = self.font.smooth;
        }
        font.sliced = Some(estimate);
    }

    fn add_character(&self, data: &mut FontData, mut new: Glyph, old: &[Entry]) {
        if new.area().is_empty() && data.glyphs.iter().any(|(_, it)| it.character == new.character) {
            return;
        }
        data.glyphs.retain(|(_, glyph)| glyph.character != new.character || !glyph.area().is_empty());
        let Some((id, earlier)) = old.iter().find(|(_, it)| it.character == new.character) else {
            data.glyphs.push(new.with_id());
            return;
        };
        let tweak = match &earlier.sliced {
            _ if self.starts_afresh => Vec3::ZERO,
            Some(sliced) => metrics(earlier) - sliced.metrics,
            None if earlier.area() == new.area() => metrics(earlier) - metrics(&new),
            None => Vec3::ZERO,
        };
        new.offset += tweak.truncate();
        new.advance += tweak.z;
        data.glyphs.push((*id, new));
    }
}

/// Whether a glyph that stays takes the place of one that has just been found.
fn stands_in_for(kept: &Glyph, new: &Glyph) -> bool {
    if new.character.code().is_none() {
        return shared_pixels(kept.area(), new.area()) > 0;
    }
    kept.character == new.character || kept.sliced.as_ref().is_some_and(|sliced| sliced.rectangle == rectangle(new))
}

/// The glyph that overlaps `area` most, fitted to it.
fn take_refitted(old: &mut Vec<Entry>, area: Area) -> Option<Entry> {
    let shared = |at: &usize| shared_pixels(old[*at].1.area(), area);
    let at = (0..old.len()).max_by_key(shared).filter(|at| shared(at) > 0)?;
    let (id, mut glyph) = old.swap_remove(at);
    let mut sliced = glyph.sliced.take().unwrap_or_else(|| as_sliced(&glyph));
    let before = metrics(&glyph);
    glyph.crop_to(area);
    sliced.rectangle = rectangle(&glyph);
    sliced.metrics += metrics(&glyph) - before;
    glyph.sliced = Some(sliced);
    Some((id, glyph))
}
