//! Estimates baselines and advances, from the ink and from what each character is known to look like.

use engine_core::font::{Area, Font, Glyph};

use super::Ink;

/// What a glyph's rectangle tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    /// Nothing: it only holds the ink.
    None,
    /// Its top is the top of the line.
    Cell,
    /// That, and its width is the advance.
    Box,
}

pub fn middle(numbers: impl Iterator<Item = i32>) -> Option<i32> {
    let mut all: Vec<_> = numbers.collect();
    all.sort_unstable();
    all.get(all.len() / 2).copied()
}

/// Between the ink of two glyphs, for capitals of this height.
pub fn spacing(capital: i32) -> i32 {
    ((capital as f32 * 0.12).round() as i32).max(1)
}

pub fn space_out(glyph: &mut Glyph, solid: Area, spacing: i32) {
    (glyph.offset.x, glyph.advance) = ((glyph.x - solid.min.x + spacing / 2) as f32, (solid.size().x + spacing) as f32);
}

/// Where on the page the baseline would be, going by the character alone.
pub fn baseline_under(glyph: &Glyph, solid: Area, capital: i32) -> i32 {
    let (height, share) = (solid.size().y, |of: i32, share: f32| (of as f32 * share).round() as i32);
    match glyph.character.0.chars().next().unwrap_or('H') {
        'g' | 'p' | 'q' | 'y' | 'ý' | 'ÿ' | 'ç' | 'µ' | 'у' | 'р' => solid.max.y - share(height, 0.27),
        'j' | 'Ç' | ';' | '(' | ')' | '[' | ']' | '{' | '}' | '|' | '@' => solid.max.y - share(height, 0.18),
        'Q' | '$' | '/' | '\\' => solid.max.y - (height - capital).clamp(0, height / 5),
        ',' => solid.max.y - height / 2,
        '_' => solid.min.y - 1,
        '"' | '\'' | '`' | '^' | '*' | '°' | '“' | '”' | '‘' | '’' => solid.min.y + capital,
        '-' | '–' | '—' | '+' | '=' | '~' | '<' | '>' | '×' | '÷' | '·' | '•' => {
            solid.min.y + height / 2 + share(capital, 0.42)
        }
        _ => solid.max.y,
    }
}

/// Sets each glyph's offset and advance. Returns the font's metrics, and the advance of a space.
pub fn estimate(rows: &mut [Vec<Glyph>], ink: &Ink, frame: Frame, is_monospace: bool) -> (Font, f32) {
    let solid = |glyph: &Glyph| ink.solid_extent(glyph.area());
    let inked: Vec<_> = rows.iter().flatten().filter_map(|glyph| Some((glyph.clone(), solid(glyph)?))).collect();
    let heights = |is_kind: fn(char) -> bool| {
        middle(inked.iter().filter(|(it, _)| it.character.0.starts_with(is_kind)).map(|(_, solid)| solid.size().y))
    };
    let capital = heights(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
        .or_else(|| middle(inked.iter().map(|(_, solid)| solid.size().y)))
        .unwrap_or(8);
    let stands = |(glyph, solid): &(Glyph, Area)| {
        baseline_under(glyph, *solid, capital) == solid.max.y && solid.size().y * 2 > capital
    };
    let touching = inked.iter().filter(|(glyph, solid)| solid.size().x == glyph.width).count();
    let in_cell =
        middle(inked.iter().filter(|it| stands(it)).map(|(glyph, solid)| solid.max.y - glyph.y)).unwrap_or(capital);
    let figure = inked
        .iter()
        .filter(|(it, _)| it.character.0.starts_with(|it: char| it.is_ascii_digit()))
        .map(|(_, solid)| solid.size().x)
        .max()
        .unwrap_or(0);
    let (spacing, space) = (spacing(capital), (capital as f32 * 0.45).round().max(2.0));

    for row in rows.iter_mut() {
        let bottoms: Vec<_> = row
            .iter()
            .filter_map(|it| Some((it.clone(), solid(it)?)))
            .filter(stands)
            .map(|(_, solid)| solid.max.y)
            .collect();
        let is_near = |a: i32, b: i32| (a - b).abs() <= 1 + capital / 30;
        // Where the artist kept to a line, that is the baseline. Scattered glyphs each get their own.
        let ruled = middle(bottoms.iter().copied())
            .filter(|line| bottoms.iter().filter(|it| is_near(**it, *line)).count() * 10 >= bottoms.len() * 7);
        for glyph in row {
            let Some(solid) = solid(glyph) else {
                (glyph.offset.y, glyph.advance) =
                    (-in_cell as f32, if frame == Frame::Box { glyph.width as f32 } else { space });
                continue;
            };
            let (own, may_dip) = (
                baseline_under(glyph, solid, capital),
                ["J", "f"].contains(&glyph.character.0.as_str()) || glyph.character.0.is_empty(),
            );
            let strays = |line: &i32| stands(&(glyph.clone(), solid)) && !may_dip && !is_near(own, *line);
            let baseline = if frame == Frame::None {
                ruled.filter(|line| !strays(line)).unwrap_or(own)
            } else {
                glyph.y + in_cell
            };
            glyph.offset.y = (glyph.y - baseline) as f32;
            // Digits in cells share a width, so that a counter does not jitter.
            let spare = if frame == Frame::Cell && glyph.character.0.starts_with(|it: char| it.is_ascii_digit()) {
                figure - solid.size().x
            } else {
                0
            };
            match frame {
                Frame::Box => {
                    glyph.advance = (glyph.width + if touching * 2 > inked.len() { spacing } else { 0 }) as f32
                }
                _ => space_out(glyph, solid, spacing + spare),
            }
        }
    }

    let drawn = || {
        rows.iter().flatten().filter_map(|glyph| {
            Some((
                glyph.offset.y - glyph.y as f32,
                if frame == Frame::None { glyph.area() } else { ink.full_extent(glyph.area())? },
            ))
        })
    };
    let above = drawn().map(|(shift, area)| -(shift + area.min.y as f32)).fold(1.0, f32::max);
    let below = drawn().map(|(shift, area)| shift + area.max.y as f32).fold(0.0, f32::max);
    let (base, line_height) = match frame {
        Frame::None => (above, above + below + spacing as f32),
        _ => (in_cell as f32, rows.iter().flatten().map(|glyph| glyph.height).max().unwrap_or(1) as f32),
    };
    let widest = rows
        .iter()
        .flatten()
        .map(|glyph| if frame == Frame::Cell { glyph.width as f32 } else { glyph.advance })
        .fold(0.0, f32::max);
    for glyph in rows.iter_mut().flatten() {
        glyph.offset.y += base;
        if is_monospace {
            glyph.offset.x =
                if frame == Frame::Cell { 0.0 } else { glyph.offset.x + ((widest - glyph.advance) / 2.0).floor() };
            glyph.advance = widest;
        }
    }
    let font =
        Font { size: (capital as f32 / 0.7).round(), line_height, base, smooth: !ink.is_crisp(), ..Font::default() };
    (font, if is_monospace { widest } else { space })
}
