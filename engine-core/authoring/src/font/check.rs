//! What is wrong with a font's glyphs.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::font::{Area, Field, FontData, Glyph};

use super::slice::Ink;

/// Of each kind, so that one wrong setting does not bury the rest.
const MOST: usize = 50;

/// `inks` are the pages', where they could be read.
pub fn glyphs(data: &FontData, inks: &[Option<&Ink>], path: &Path) -> Vec<Diagnostic> {
    let (name, ink_of) = (
        |glyph: &Glyph| format!("\"{}\"", glyph.character.label()),
        |glyph: &Glyph| *inks.get(usize::from(glyph.page))?,
    );
    let own = data.glyphs.iter().filter_map(|(id, glyph)| {
        let cause = match ink_of(glyph) {
            _ if glyph.character.code().is_none() && !glyph.character.0.is_empty() => "is not one character",
            _ if glyph.area().is_empty() => return None,
            _ if usize::from(glyph.page) >= data.font.pages.len() => "is on a page that the font does not have",
            Some(ink) if ink.whole.intersection(glyph.area()) != glyph.area() => "reaches off its page",
            _ => return None,
        };
        Some(Diagnostic::error(path, format!("{} {cause}", name(glyph))).about(*id))
    });
    let twins = data
        .glyphs
        .windows(2)
        .filter(|pair| pair[0].1.character.code().is_some_and(|code| pair[1].1.character.code() == Some(code)));
    let twins = twins.map(|pair| {
        Diagnostic::error(path, format!("{} has a duplicate: two glyphs have this character", name(&pair[1].1)))
            .about(pair[1].0)
    });
    let mut problems: Vec<_> = own.take(MOST).chain(twins.take(MOST)).collect();

    let mut boxed: Vec<_> = data.glyphs.iter().filter(|(_, it)| !it.area().is_empty()).collect();
    boxed.sort_by_key(|(id, it)| (it.page, it.channel, it.x, *id));
    let (mut overlaps, mut bleeding) = (Vec::new(), Vec::new());
    for (at, (id, a)) in boxed.iter().enumerate() {
        let beside = boxed[at + 1..]
            .iter()
            .take_while(|(_, b)| (b.page, b.channel) == (a.page, a.channel) && b.x <= a.area().max.x);
        // Two characters may well share one picture.
        for (_, b) in beside.filter(|(_, b)| b.area() != a.area()) {
            let has_ink = |area: Area| ink_of(a).is_some_and(|ink| ink.full_extent(area).is_some());
            if !a.area().intersection(b.area()).is_empty() {
                overlaps.extend((overlaps.len() < MOST).then(|| {
                    Diagnostic::warning(path, format!("the rectangles of {} and {} overlap", name(a), name(b)))
                        .about(*id)
                }));
            } else if data.font.smooth
                && data.font.field == Field::Bitmap
                && !data.font.notes.packed
                && (has_ink(a.area().grown(1).intersection(b.area()))
                    || has_ink(b.area().grown(1).intersection(a.area())))
            {
                bleeding.push((*id, format!("{} and {}", name(a), name(b))));
            }
        }
    }
    problems.extend(overlaps);
    problems.extend(bleeding.first().map(|(id, names)| {
        let others = if bleeding.len() > 1 {
            format!(" (and {})", engine_core::text::counted(bleeding.len() - 1, "more pair"))
        } else {
            String::new()
        };
        Diagnostic::warning(
            path,
            format!(
                "{names} are close enough to bleed in an exported font{others}; Font › Repack the glyphs parts them"
            ),
        )
        .about(*id)
    }));
    problems
}

/// The characters that the font's text files need and it lacks.
pub fn coverage(data: &FontData, root: &Path, path: &Path) -> Vec<Diagnostic> {
    let lacking = |file: &String| match super::characters_in(root, file) {
        Ok(mut needed) => {
            needed.retain(|letter| data.glyph(&(*letter).into()).is_none());
            (!needed.is_empty()).then(|| {
                Diagnostic::warning(
                    path,
                    format!("of {file} it lacks {}", engine_core::font::listed(needed.into_iter())),
                )
            })
        }
        Err(problem) => Some(Diagnostic::warning(path, format!("{file}: {}", problem.message))),
    };
    data.font.covers.iter().filter(|file| !file.is_empty()).filter_map(lacking).collect()
}
