//! Sets kerning pairs, and suggests them from the shapes of glyphs.

use std::collections::BTreeSet;

use engine_core::document::RecordId;
use engine_core::font::{FontData, Glyph, Kerning, Letter};
use glam::ivec2;

use super::slice::Ink;

/// Suggestions are for this many glyphs at most, as pairs grow with the square.
const MAX_GLYPHS: usize = 160;

/// Of several records for one pair, the one that counts.
pub fn find(data: &FontData, codes: [i32; 2]) -> Option<&(RecordId, Kerning)> {
    data.pairs.iter().rfind(|(_, pair)| pair.codes() == Some(codes))
}

pub fn amount(data: &FontData, codes: [i32; 2]) -> f32 {
    find(data, codes).map_or(0.0, |(_, pair)| pair.amount)
}

/// Zero removes a pair, unless the next bake would bring it back.
pub fn set(data: &mut FontData, [first, second]: [i32; 2], amount: f32) {
    if data.pairs.iter().all(|(_, pair)| pair.codes() != Some([first, second])) {
        data.pairs.push(
            Kerning { first: Letter::from_code(first), second: Letter::from_code(second), ..Kerning::default() }
                .with_id(),
        );
    }
    data.pairs.retain_mut(|(_, pair)| {
        if pair.codes() != Some([first, second]) {
            return true;
        }
        pair.amount = amount;
        amount != 0.0 || pair.baked.is_some()
    });
}

/// For each row of a line: the room from the pen to the ink, and from the ink to the next pen.
fn sides(glyph: &Glyph, ink: &Ink, rows: i32) -> Vec<Option<[f32; 2]>> {
    let area = glyph.area().intersection(ink.whole);
    let row = |row: i32| {
        let y = Some(glyph.y.saturating_add(row).saturating_sub(glyph.offset.y as i32))
            .filter(|y| (area.min.y..area.max.y).contains(y))?;
        let mut inked = (area.min.x..area.max.x)
            .filter(|x| ink.at(ivec2(*x, y)) >= 128)
            .map(|x| (x - glyph.x) as f32 + glyph.offset.x);
        let first = inked.next()?;
        Some([first, glyph.advance - inked.next_back().unwrap_or(first) - 1.0])
    };
    (0..rows).map(row).collect()
}

/// Pairs, not kerned yet, that leave a clearly wider gap than is usual in this font. `inks` are the pages'.
pub fn suggest(data: &FontData, inks: &[Option<&Ink>]) -> Vec<Kerning> {
    let size = data.font.size;
    let rows = (data.font.line_height as i32).clamp(1, 2048);
    let is_kerned = |letter: char| letter.is_alphabetic() || ".,".contains(letter);
    let is_wanted = |glyph: &&Glyph| glyph.character.0.chars().count() == 1 && glyph.character.0.starts_with(is_kerned);
    let wanted = data.glyphs.iter().map(|(_, glyph)| glyph).filter(is_wanted);
    let shapes: Vec<_> = wanted
        .filter_map(|glyph| Some((glyph, sides(glyph, (*inks.get(usize::from(glyph.page))?)?, rows))))
        .take(MAX_GLYPHS)
        .collect();
    // A stroke a little above or below still counts, or a full stop would slide right under a T.
    let reach = (size * 0.12).ceil().min(32.0) as usize;
    let gap = |left: &[Option<[f32; 2]>], right: &[Option<[f32; 2]>]| {
        let near =
            |row: usize| (row.saturating_sub(reach)..right.len().min(row + reach + 1)).map(move |other| (row, other));
        (0..left.len())
            .flat_map(near)
            .filter_map(|(row, other)| Some(left[row]?[1] + right[other]?[0] + row.abs_diff(other) as f32 * 0.5))
            .reduce(f32::min)
    };
    let gaps: Vec<_> =
        shapes.iter().flat_map(|a| shapes.iter().filter_map(move |b| Some((a.0, b.0, gap(&a.1, &b.1)?)))).collect();
    let mut sorted: Vec<_> = gaps.iter().map(|(.., gap)| *gap).collect();
    sorted.sort_by(f32::total_cmp);
    let usual = sorted.get(sorted.len() / 2).copied().unwrap_or(0.0);
    let known: BTreeSet<_> = data.pairs.iter().map(|(_, pair)| pair.codes()).collect();
    let pair = |(first, second, gap): (&Glyph, &Glyph, f32)| {
        let amount = -((gap - usual) * 0.6).min(size * 0.14).round();
        let is_noticeable = amount <= -(size * 0.05).max(1.0);
        is_noticeable.then(|| Kerning {
            first: first.character.clone(),
            second: second.character.clone(),
            amount,
            baked: None,
        })
    };
    gaps.into_iter().filter_map(pair).filter(|pair| !known.contains(&pair.codes())).collect()
}
