//! Text
//!
//! This is for your own interface, and needs no level. The words in a level come as parts.

use std::sync::Arc;

use engine_core::assets::AssetKind;
use engine_core::font::{self, Justify, LoadedFont};

use crate::api::basics::{quintet_font, quintet_game, quintet_image};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::{Kind, MAX_OF_A_KIND};
use crate::boundary::pointers::{In, Out, Text};
use crate::boundary::table::Table;
use crate::math::quintet_vec2;
use crate::objects::session::GAMES;
use crate::status::quintet_status;

struct Font {
    loaded: Arc<LoadedFont>,
    sheets: Vec<quintet_image>,
}

static FONTS: Table<Font> = Table::new(Kind::Font, MAX_OF_A_KIND);

/// Where shorter lines lie in a block of text.
#[repr(C)]
pub enum quintet_justify {
    QUINTET_JUSTIFY_LEFT = 0,
    QUINTET_JUSTIFY_CENTER = 1,
    QUINTET_JUSTIFY_RIGHT = 2,
}

/// A font's measures, in its own pixels.
#[repr(C)]
pub struct quintet_font_info {
    /// The em size.
    pub size: f32,
    pub line_height: f32,
    /// From the top of a line to its baseline.
    pub base: f32,
    /// As a material's. It is 0 for a bitmap font, whose sheets hold sRGB colours and coverage.
    pub distance_range: f32,
    /// Otherwise it is pixel art, to magnify without filtering.
    pub is_smooth: bool,
    pub reserved: [u64; 4],
}

/// How to lay a text out. Zero is the default for each field.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct quintet_text_style {
    /// The em size, in the units that you want back. With 0 they are the font's pixels.
    pub size: f32,
    /// Breaks lines that are longer than this, by Unicode's rules. With 0, lines end only where the text says.
    pub wrap: f32,
    /// Added between characters, in ems.
    pub character_spacing: f32,
    /// Multiplies the line height. 0 counts as 1.
    pub line_spacing: f32,
    /// A quintet_justify.
    pub justify: u32,
    pub reserved: [u64; 4],
}

/// One character's rectangle, from the top left of the block, with Y down. That of a space has no area.
#[repr(C)]
pub struct quintet_glyph {
    /// The sheet to draw it from, which is an image of the game that the font came from.
    pub image: quintet_image,
    pub top_left: quintet_vec2,
    pub bottom_right: quintet_vec2,
    pub uv_top_left: quintet_vec2,
    pub uv_bottom_right: quintet_vec2,
    /// Where the pen stood, at the top of the line, as for a caret.
    pub pen: quintet_vec2,
    pub advance: f32,
    /// Its Unicode code point.
    pub character: u32,
    /// Counted from 0.
    pub line: u32,
    pub reserved: [u32; 3],
}

fn styled(words: &str, style: quintet_text_style, font: &LoadedFont) -> Outcome<font::Text> {
    checks::unused(&style.reserved, "style")?;
    let unless_zero = |number: f32| (number != 0.0).then_some(number);
    let justify = [Justify::Left, Justify::Center, Justify::Right].get(style.justify as usize).copied();
    let text = font::Text {
        text: words.to_owned(),
        size: unless_zero(checks::not_negative(style.size, "style.size")?).unwrap_or(font.font.size.max(1.0)),
        wrap: unless_zero(checks::not_negative(style.wrap, "style.wrap")?),
        character_spacing: checks::finite(style.character_spacing, "style.character_spacing")?,
        line_spacing: unless_zero(checks::finite(style.line_spacing, "style.line_spacing")?).unwrap_or(1.0),
        justify: justify.ok_or_else(|| Failure::bad_argument("`style.justify` is not a quintet_justify"))?,
        ..font::Text::default()
    };
    if text.shown().len() < words.len() {
        return Err(Failure::bad_argument(format!("`text` is over the limit of {} characters", font::Text::MAX_SHOWN)));
    }
    Ok(text)
}

/// Loads a font. It is yours to release, and its sheets stay in the game until then.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_load_font(game: quintet_game, path: Text, out: Out<quintet_font>) -> quintet_status {
    answer(out, || {
        let mut session = GAMES.take(game)?;
        let (_, loaded) = session.load::<LoadedFont>(path.read("path")?, AssetKind::Font)?;
        let sheets = loaded.sheets.iter().map(|sheet| session.resources.image(sheet)).collect::<Outcome<_>>()?;
        Ok(FONTS.insert(|_| Font { loaded, sheets })?.0)
    })
}

/// Releases a font. The pixels of its sheets go with it, unless the level uses them.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_release_font(font: quintet_font) -> quintet_status {
    act(|| FONTS.remove(font))
}

/// Gives a font's measures.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_describe_font(font: quintet_font, out: Out<quintet_font_info>) -> quintet_status {
    answer(out, || {
        let font = FONTS.take(font)?;
        let own = &font.loaded.font;
        Ok(quintet_font_info {
            size: own.size,
            line_height: own.line_height,
            base: own.base,
            distance_range: own.field.range().unwrap_or(0.0),
            is_smooth: own.smooth,
            reserved: [0; _],
        })
    })
}

/// Lists the glyphs of a text of up to 100,000 characters, kerned, in reading order. `size` gets the width and the height
/// of the block. It and `style` may be NULL. It allocates, so keep the glyphs of a text that stays the same.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_layout_text(
    font: quintet_font,
    text: Text,
    style: In<quintet_text_style>,
    out: Out<quintet_glyph>,
    capacity: usize,
    count: Out<usize>,
    size: Out<quintet_vec2>,
) -> quintet_status {
    size.write_zeros();
    list(out, capacity, count, |out| {
        let font = FONTS.take(font)?;
        let text = styled(text.read("text")?, style.read_optional().unwrap_or_default(), &font.loaded)?;
        let scale = font.loaded.scale(&text);
        let layout = font.loaded.layout(&text);
        size.write((layout.size * scale).into());
        out.extend(layout.quads.iter().map(|quad| quintet_glyph {
            image: font.sheets.get(quad.sheet).copied().unwrap_or(0),
            top_left: (quad.corners[0] * scale).into(),
            bottom_right: (quad.corners[1] * scale).into(),
            uv_top_left: quad.uvs[0].into(),
            uv_bottom_right: quad.uvs[1].into(),
            pen: (quad.pen * scale).into(),
            advance: quad.advance * scale,
            character: quad.character.into(),
            line: quad.line as u32,
            reserved: [0; _],
        }));
        Ok(())
    })
}
