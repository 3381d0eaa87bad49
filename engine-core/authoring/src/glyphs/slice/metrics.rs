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
    glyph.offset.x = (glyph.x - solid.min.x + spacing / 2) as f32;
    glyph.advance = (solid.size().x + spacing) as f32;
}

/// Where on the page the baseline would be, going by the character alone.
pub fn baseline_under(glyph: &Glyph, solid: Area, capital: i32) -> i32 {
    let height = solid.size().y;
    let share = |of: i32, share: f32| (of as f32 * share).round() as i32;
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

/// Whether a glyph is tall, and stands on the baseline.
fn stands(glyph: &Glyph, solid: Area, capital: i32) -> bool {
    baseline_under(glyph, solid, capital) == solid.max.y && solid.size().y * 2 > capital
}

fn is_digit(glyph: &Glyph) -> bool {
    glyph.character.0.starts_with(|letter: char| letter.is_ascii_digit())
}

/// What is measured over a whole sheet, in pixels.
struct Sheet<'a> {
    ink: &'a Ink,
    frame: Frame,
    /// The height of a capital.
    capital: i32,
    /// From the top of a cell to the baseline.
    base_in_cell: i32,
    widest_digit: i32,
    /// Most glyphs fill the width of their boxes, which so leave no room between them.
    is_tight: bool,
}

impl<'a> Sheet<'a> {
    fn measure(rows: &[Vec<Glyph>], ink: &'a Ink, frame: Frame) -> Self {
        let inked: Vec<_> =
            rows.iter().flatten().filter_map(|glyph| Some((glyph, ink.solid_extent(glyph.area())?))).collect();
        let is_capital = |glyph: &Glyph| {
            is_digit(glyph) || glyph.character.0.starts_with(|letter: char| letter.is_ascii_uppercase())
        };
        let capitals = inked.iter().filter(|(glyph, _)| is_capital(glyph));
        let capital = middle(capitals.map(|(_, solid)| solid.size().y))
            .or_else(|| middle(inked.iter().map(|(_, solid)| solid.size().y)))
            .unwrap_or(8);
        let standing = inked.iter().filter(|(glyph, solid)| stands(glyph, *solid, capital));
        let digits = inked.iter().filter(|(glyph, _)| is_digit(glyph));
        let touching = inked.iter().filter(|(glyph, solid)| solid.size().x == glyph.width).count();
        Self {
            ink,
            frame,
            capital,
            base_in_cell: middle(standing.map(|(glyph, solid)| solid.max.y - glyph.y)).unwrap_or(capital),
            widest_digit: digits.map(|(_, solid)| solid.size().x).max().unwrap_or(0),
            is_tight: touching * 2 > inked.len(),
        }
    }

    /// The advance of a space.
    fn space(&self) -> f32 {
        (self.capital as f32 * 0.45).round().max(2.0)
    }

    fn is_near(&self, a: i32, b: i32) -> bool {
        (a - b).abs() <= 1 + self.capital / 30
    }

    /// The baseline of a row, if the artist kept to one.
    fn ruled_line(&self, row: &[Glyph]) -> Option<i32> {
        let inked = row.iter().filter_map(|glyph| Some((glyph, self.ink.solid_extent(glyph.area())?)));
        let standing = inked.filter(|(glyph, solid)| stands(glyph, *solid, self.capital));
        let bottoms: Vec<_> = standing.map(|(_, solid)| solid.max.y).collect();
        let line = middle(bottoms.iter().copied())?;
        let on_line = bottoms.iter().filter(|bottom| self.is_near(**bottom, line)).count();
        (on_line * 10 >= bottoms.len() * 7).then_some(line)
    }

    /// Where on the page a glyph's baseline is. A glyph that strays from the `ruled` line gets its own.
    fn baseline(&self, glyph: &Glyph, solid: Area, ruled: Option<i32>) -> i32 {
        if self.frame != Frame::None {
            return glyph.y + self.base_in_cell;
        }
        let own = baseline_under(glyph, solid, self.capital);
        let may_dip = ["J", "f", ""].contains(&glyph.character.0.as_str());
        let strays = |line: i32| stands(glyph, solid, self.capital) && !may_dip && !self.is_near(own, line);
        ruled.filter(|line| !strays(*line)).unwrap_or(own)
    }

    /// Sets a glyph's advance, and its offset from the baseline.
    fn place(&self, glyph: &mut Glyph, ruled: Option<i32>) {
        let Some(solid) = self.ink.solid_extent(glyph.area()) else {
            glyph.offset.y = -self.base_in_cell as f32;
            glyph.advance = if self.frame == Frame::Box { glyph.width as f32 } else { self.space() };
            return;
        };
        glyph.offset.y = (glyph.y - self.baseline(glyph, solid, ruled)) as f32;
        let spacing = spacing(self.capital);
        match self.frame {
            Frame::Box if self.is_tight => glyph.advance = (glyph.width + spacing) as f32,
            Frame::Box => glyph.advance = glyph.width as f32,
            // Digits in cells share a width, so that a counter does not jitter.
            Frame::Cell if is_digit(glyph) => space_out(glyph, solid, spacing + self.widest_digit - solid.size().x),
            Frame::Cell | Frame::None => space_out(glyph, solid, spacing),
        }
    }

    /// The font's base and line height, once the glyphs have been placed.
    fn line_metrics(&self, rows: &[Vec<Glyph>]) -> (f32, f32) {
        let glyphs = || rows.iter().flatten();
        if self.frame != Frame::None {
            return (self.base_in_cell as f32, glyphs().map(|glyph| glyph.height).max().unwrap_or(1) as f32);
        }
        let from_baseline = |glyph: &Glyph, y: i32| glyph.offset.y - glyph.y as f32 + y as f32;
        let above = glyphs().map(|glyph| -from_baseline(glyph, glyph.area().min.y)).fold(1.0, f32::max);
        let below = glyphs().map(|glyph| from_baseline(glyph, glyph.area().max.y)).fold(0.0, f32::max);
        (above, above + below + spacing(self.capital) as f32)
    }
}

/// Sets each glyph's offset and advance. Returns the font's metrics, and the advance of a space.
pub fn estimate(rows: &mut [Vec<Glyph>], ink: &Ink, frame: Frame, is_monospace: bool) -> (Font, f32) {
    let sheet = Sheet::measure(rows, ink, frame);
    for row in rows.iter_mut() {
        let ruled = sheet.ruled_line(row);
        for glyph in row {
            sheet.place(glyph, ruled);
        }
    }
    let (base, line_height) = sheet.line_metrics(rows);
    let width = |glyph: &Glyph| if frame == Frame::Cell { glyph.width as f32 } else { glyph.advance };
    let widest = rows.iter().flatten().map(width).fold(0.0, f32::max);
    for glyph in rows.iter_mut().flatten() {
        glyph.offset.y += base;
        if is_monospace {
            glyph.offset.x =
                if frame == Frame::Cell { 0.0 } else { glyph.offset.x + ((widest - glyph.advance) / 2.0).floor() };
            glyph.advance = widest;
        }
    }
    let size = (sheet.capital as f32 / 0.7).round();
    let font = Font { size, line_height, base, smooth: !ink.is_crisp(), ..Font::default() };
    (font, if is_monospace { widest } else { sheet.space() })
}
