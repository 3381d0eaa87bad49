//! What is wrong with a font's glyphs.

use std::path::Path;

use engine_core::Diagnostic;
use engine_core::document::RecordId;
use engine_core::font::{Area, Field, FontData, Glyph};
use engine_core::text::counted;

use super::bake::is_complex;
use super::slice::Ink;

/// Of each kind, so that one wrong setting does not bury the rest.
const MAX_PROBLEMS: usize = 50;

/// `inks` are the pages', where they could be read.
pub fn glyphs(data: &FontData, inks: &[Option<&Ink>], path: &Path) -> Vec<Diagnostic> {
    let error = |id: RecordId, glyph: &Glyph, cause: &str| {
        Diagnostic::error(path, format!("{} {cause}", name(glyph))).about(id)
    };
    let faulty = data.glyphs.iter().filter_map(|(id, glyph)| Some(error(*id, glyph, fault_of(glyph, data, inks)?)));
    let have_same_code = |a: &Glyph, b: &Glyph| {
        a.style == b.style && a.character.code().is_some_and(|code| b.character.code() == Some(code))
    };
    let twins = data.glyphs.windows(2).filter(|pair| have_same_code(&pair[0].1, &pair[1].1));
    let twins = twins.map(|pair| error(pair[1].0, &pair[1].1, "has a duplicate: two glyphs have this character"));
    let mut problems: Vec<_> = faulty.take(MAX_PROBLEMS).chain(twins.take(MAX_PROBLEMS)).collect();
    problems.extend(crowding(data, inks, path));
    problems
}

fn name(glyph: &Glyph) -> String {
    format!("\"{}\"", glyph.label())
}

fn ink_of<'a>(glyph: &Glyph, inks: &[Option<&'a Ink>]) -> Option<&'a Ink> {
    *inks.get(usize::from(glyph.page))?
}

fn fault_of(glyph: &Glyph, data: &FontData, inks: &[Option<&Ink>]) -> Option<&'static str> {
    if glyph.character.code().is_none() && !glyph.character.0.is_empty() {
        return Some("is not one character");
    }
    let area = glyph.area();
    if area.is_empty() {
        return None;
    }
    if usize::from(glyph.page) >= data.font.pages.len() {
        return Some("is on a page that the font does not have");
    }
    (ink_of(glyph, inks)?.whole.intersection(area) != area).then_some("reaches off its page")
}

/// Warns of rectangles that overlap, and of those so close that filtering mixes their ink.
fn crowding(data: &FontData, inks: &[Option<&Ink>], path: &Path) -> Vec<Diagnostic> {
    let mut boxed: Vec<_> = data.glyphs.iter().filter(|(_, glyph)| !glyph.area().is_empty()).collect();
    boxed.sort_by_key(|(id, glyph)| (glyph.page, glyph.channel, glyph.x, *id));
    let can_bleed = data.font.smooth && data.font.field == Field::Bitmap && !data.font.notes.packed;
    let mut problems = Vec::new();
    let mut bleeding = Vec::new();
    for (at, (id, a)) in boxed.iter().enumerate() {
        let beside = boxed[at + 1..]
            .iter()
            .take_while(|(_, b)| (b.page, b.channel) == (a.page, a.channel) && b.x <= a.area().max.x);
        let has_ink = |area: Area| ink_of(a, inks).is_some_and(|ink| ink.full_extent(area).is_some());
        let touches_ink = |own: &Glyph, other: &Glyph| has_ink(own.area().grown(1).intersection(other.area()));
        // Two characters may well share one picture.
        for (_, b) in beside.filter(|(_, b)| b.area() != a.area()) {
            if !a.area().intersection(b.area()).is_empty() {
                if problems.len() < MAX_PROBLEMS {
                    let cause = format!("the rectangles of {} and {} overlap", name(a), name(b));
                    problems.push(Diagnostic::warning(path, cause).about(*id));
                }
            } else if can_bleed && (touches_ink(a, b) || touches_ink(b, a)) {
                bleeding.push((*id, format!("{} and {}", name(a), name(b))));
            }
        }
    }
    if let [(id, names), more @ ..] = &bleeding[..] {
        let others =
            if more.is_empty() { String::new() } else { format!(" (and {})", counted(more.len(), "more pair")) };
        let cause = format!("{names} are close enough to bleed in an exported font{others}");
        problems.push(Diagnostic::warning(path, format!("{cause}; Font › Repack the glyphs parts them")).about(*id));
    }
    problems
}

/// What the last bake could not do: characters that no typeface has, and scripts that were not shaped.
pub fn baking(data: &FontData, path: &Path) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let is_lacking = |character: &char| data.glyph(&(*character).into()).is_none();
    let lacking: Vec<_> = data.font.lacking.chars().filter(is_lacking).collect();
    if !lacking.is_empty() {
        let cause = format!("no typeface has {}; add a fallback typeface", with_code_points(&lacking));
        problems.push(Diagnostic::warning(path, cause).about(data.id));
    }
    if data.font.baked.is_some() && !data.is_shaped() {
        let characters = data.glyphs.iter().filter_map(|(_, glyph)| char::from_u32(glyph.character.code()? as u32));
        if let Some(example) = characters.filter(|it| is_complex(*it)).find(|it| it.is_alphabetic()) {
            let cause = format!(
                "letters such as {example} (U+{:04X}) need shaping, or they come out unjoined or in the wrong order; \
                set Shaping to On, or bake with --shape",
                u32::from(example)
            );
            problems.push(Diagnostic::warning(path, cause).about(data.id));
        }
    }
    problems
}

/// The codes come first, so that the list reads the same way in any script.
fn with_code_points(characters: &[char]) -> String {
    const MAX_LISTED: usize = 64;
    let label = |character: &char| format!("U+{:04X} {character}", u32::from(*character));
    let labels: Vec<_> = characters.iter().take(MAX_LISTED).map(label).collect();
    let more = if characters.len() > MAX_LISTED { " …" } else { "" };
    format!("{}: {}{more}", counted(characters.len(), "character"), labels.join(", "))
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
