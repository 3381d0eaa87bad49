//! Gives boxes their characters.

use engine_core::document::RecordId;
use engine_core::font::{FontData, Glyph, Letter};

use super::slice::{self, Ink};

pub const PRESETS: [(&str, &str); 6] = [
    (
        "ASCII, from the space",
        " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~",
    ),
    ("A–Z", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    ("A–Z 0–9", "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"),
    ("A–Z a–z", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"),
    ("A–Z a–z 0–9", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"),
    ("0–9", "0123456789"),
];

/// The glyphs of a page that have a box, in reading order.
pub fn in_order(data: &FontData, page: u16) -> Vec<RecordId> {
    let mut boxed: Vec<_> =
        data.glyphs.iter().filter(|(_, glyph)| glyph.page == page && !glyph.area().is_empty()).collect();
    let areas = slice::rows(boxed.iter().map(|(_, it)| it.area()).collect()).concat();
    let places: rustc_hash::FxHashMap<_, _> = areas.into_iter().zip(0..).collect();
    boxed.sort_by_key(|(id, it)| (places.get(&it.area()), *id));
    boxed.into_iter().map(|(id, _)| *id).collect()
}

fn glyph(data: &FontData, id: RecordId) -> Option<&Glyph> {
    data.glyphs.iter().find(|(known, _)| *known == id).map(|(_, glyph)| glyph)
}

/// Gives each of `ids` the next of `letters`, while those last. One that stood as its old character should, is moved
/// to stand as its new one should.
pub fn assign(data: &mut FontData, ids: &[RecordId], letters: impl IntoIterator<Item = Letter>, ink: &Ink) {
    let before = data.clone();
    let stood = |glyph: &Glyph| {
        let mut placed = glyph.clone();
        slice::stand(&mut placed, ink, &before);
        placed.offset.y
    };
    // Boxes that share a baseline on the sheet were placed by that, and stay.
    let baseline = |glyph: &Glyph| glyph.y as f32 - glyph.offset.y;
    let is_ruled = |own: &Glyph| {
        let is_on_same_line = |other: &Glyph| other.page == own.page && baseline(other) == baseline(own);
        let has_other_bottom = |other: &Glyph| other.y + other.height != own.y + own.height;
        before.glyphs.iter().filter(|(_, other)| is_on_same_line(other) && has_other_bottom(other)).count() > 1
    };
    for (id, character) in ids.iter().zip(letters) {
        let Some((_, glyph)) = data.glyphs.iter_mut().find(|(known, _)| known == id) else { continue };
        let is_guessed =
            glyph.offset.y == stood(glyph) && !is_ruled(glyph) && ink.full_extent(glyph.area()) == Some(glyph.area());
        glyph.character = character;
        if is_guessed {
            glyph.offset.y = stood(glyph);
        }
    }
}

/// Mends a slip. With `later`, the first of `ids` gets no character and the rest take that of the box before them.
/// Otherwise its character is dropped, and the rest take that of the box after.
pub fn shift(data: &mut FontData, ids: &[RecordId], later: bool, ink: &Ink) {
    let mut letters: Vec<_> = ids.iter().filter_map(|id| Some(glyph(data, *id)?.character.clone())).collect();
    if later {
        letters.insert(0, Letter::default());
    } else {
        letters.push(Letter::default());
        letters.remove(0);
    }
    assign(data, ids, letters, ink);
}
