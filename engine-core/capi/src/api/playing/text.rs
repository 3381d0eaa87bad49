//! Text
//!
//! This is for your own interface, and needs no level. The words in a level come as parts.

use std::ffi::c_char;
use std::sync::Arc;

use engine_core::assets::AssetKind;
use engine_core::font::{self, Direction, Justify, LoadedFont, Quad};

use crate::api::basics::{quintet_font, quintet_game, quintet_image};
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::handle::{Kind, MAX_OF_A_KIND};
use crate::boundary::pointers::{In, Out, Text};
use crate::boundary::table::Table;
use crate::math::{quintet_vec2, quintet_vec4};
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

/// Which way a paragraph reads. Only a shaped font orders letters by it.
#[repr(C)]
pub enum quintet_direction {
    /// As its first letter does.
    QUINTET_DIRECTION_AUTO = 0,
    QUINTET_DIRECTION_LEFT_TO_RIGHT = 1,
    QUINTET_DIRECTION_RIGHT_TO_LEFT = 2,
}

/// The bits of a style's `flags`.
#[repr(C)]
pub enum quintet_text_flag {
    /// Obeys tags: the font's styles as `[bold]...[/bold]`, `[icon=coin]` and `[color=#f80]...[/color]`. `[[` is a bracket.
    QUINTET_TEXT_MARKUP = 1,
    /// Left and right change places for `justify` in a paragraph that reads from right to left.
    QUINTET_TEXT_MIRROR_JUSTIFY = 2,
}

/// The bits of a glyph's `flags`.
#[repr(C)]
pub enum quintet_glyph_flag {
    /// It is part of a run that reads from right to left.
    QUINTET_GLYPH_RIGHT_TO_LEFT = 1,
    /// The font lacks the right glyph, so this is its fallback or is blank.
    QUINTET_GLYPH_ABSENT = 2,
    /// It is only the outline and shadow of a glyph that comes later in the list.
    QUINTET_GLYPH_BACK = 4,
    /// Its sheet holds colours and coverage, though the font is a distance field.
    QUINTET_GLYPH_PICTURE = 8,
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
    /// It is an MTSDF: the alpha of its sheets is the true distance, for outlines and glows.
    pub has_true_distance: bool,
    pub reserved: [u64; 4],
}

/// An outline, glow or shadow of a distance-field font: draw a text's glyphs with it, before drawing them as they are.
#[repr(C)]
pub struct quintet_underlay {
    pub color: quintet_vec4,
    /// To the right and down, in the font's pixels.
    pub offset: quintet_vec2,
    /// These three are as a material's.
    pub distance_outset: f32,
    pub distance_softness: f32,
    pub is_distance_hollow: bool,
    pub reserved: [u64; 2],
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
    /// Any of quintet_text_flag.
    pub flags: u16,
    /// A quintet_direction.
    pub direction: u16,
    /// A tag such as "ur", which chooses among a shaped font's forms. If it is empty, the font's is used.
    pub language: [c_char; 8],
    pub reserved: [u64; 3],
}

/// One glyph's rectangle, from the top left of the block, with Y down. That of a space has no area.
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
    /// The Unicode code point that its cluster starts with.
    pub character: u32,
    /// Counted from 0.
    pub line: u32,
    /// The byte of the text at which its cluster starts. A ligature has one cluster, as has a letter with its marks.
    pub cluster: u32,
    /// Its glyph id in its typeface. It is 0 in a font that is not shaped, and for an icon.
    pub index: u16,
    /// Any of quintet_glyph_flag.
    pub flags: u16,
    /// The colour that markup gives it, as sRGB and opacity. Without any it is white.
    pub color: [u8; 4],
}

impl Font {
    fn glyph(&self, quad: &Quad, scale: f32, is_back: bool) -> quintet_glyph {
        use quintet_glyph_flag::*;
        let is_picture = self.loaded.distance_range(quad.sheet) != self.loaded.font.field.range();
        let flag = |is_set: bool, flag: quintet_glyph_flag| if is_set { flag as u16 } else { 0 };
        let [red, green, blue] = font::srgb_of(quad.color.truncate());
        quintet_glyph {
            image: self.sheets.get(quad.sheet).copied().unwrap_or(0),
            top_left: (quad.corners[0] * scale).into(),
            bottom_right: (quad.corners[1] * scale).into(),
            uv_top_left: quad.uvs[0].into(),
            uv_bottom_right: quad.uvs[1].into(),
            pen: (quad.pen * scale).into(),
            advance: quad.advance * scale,
            character: quad.character.into(),
            line: quad.line as u32,
            cluster: quad.cluster as u32,
            index: quad.index.unwrap_or(0),
            flags: flag(quad.is_rtl, QUINTET_GLYPH_RIGHT_TO_LEFT)
                | flag(quad.is_absent, QUINTET_GLYPH_ABSENT)
                | flag(is_back, QUINTET_GLYPH_BACK)
                | flag(is_picture, QUINTET_GLYPH_PICTURE),
            color: [red, green, blue, (quad.color.w * 255.0).round() as u8],
        }
    }
}

fn styled(words: &str, style: quintet_text_style, font: &LoadedFont) -> Outcome<font::Text> {
    checks::unused(&style.reserved, "style")?;
    let unless_zero = |number: f32| (number != 0.0).then_some(number);
    let has_markup = style.flags & quintet_text_flag::QUINTET_TEXT_MARKUP as u16 != 0;
    let is_mirrored = style.flags & quintet_text_flag::QUINTET_TEXT_MIRROR_JUSTIFY as u16 != 0;
    let [left, right] = if is_mirrored { [Justify::Start, Justify::End] } else { [Justify::Left, Justify::Right] };
    let justify = [left, Justify::Center, right].get(style.justify as usize).copied();
    let directions = [Direction::Auto, Direction::LeftToRight, Direction::RightToLeft];
    let direction = directions.get(usize::from(style.direction)).copied();
    let language = style.language.iter().map(|byte| byte.to_ne_bytes()[0]).take_while(|byte| *byte != 0);
    let text = font::Text {
        text: words.to_owned(),
        size: unless_zero(checks::not_negative(style.size, "style.size")?).unwrap_or(font.font.size.max(1.0)),
        wrap: unless_zero(checks::not_negative(style.wrap, "style.wrap")?),
        character_spacing: checks::finite(style.character_spacing, "style.character_spacing")?,
        line_spacing: unless_zero(checks::finite(style.line_spacing, "style.line_spacing")?).unwrap_or(1.0),
        justify: justify.ok_or_else(|| Failure::bad_argument("`style.justify` is not a quintet_justify"))?,
        direction: direction.ok_or_else(|| Failure::bad_argument("`style.direction` is not a quintet_direction"))?,
        language: language.map(char::from).collect(),
        markup: has_markup,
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
            has_true_distance: matches!(own.field, font::Field::Mtsdf { .. }),
            reserved: [0; _],
        })
    })
}

/// Lists what the plain style of a distance-field font was baked to have behind its letters, from back to front.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_font_underlays(
    font: quintet_font,
    out: Out<quintet_underlay>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let font = FONTS.take(font)?;
        let own = &font.loaded.font;
        let underlays = own.underlays_of(&font::Text::default());
        out.extend(underlays.iter().filter(|underlay| own.has_underlay(0, underlay)).map(|underlay| {
            let edge = underlay.edge(own.field);
            quintet_underlay {
                color: underlay.color.into(),
                offset: underlay.offset.into(),
                distance_outset: edge.outset,
                distance_softness: edge.softness,
                is_distance_hollow: edge.is_hollow,
                reserved: [0; _],
            }
        }));
        Ok(())
    })
}

/// Lists the glyphs of a text of up to 100,000 characters, shaped and kerned, line by line and from left to right.
/// Draw them in that order. `size` gets the width and the height of the block. It and `style` may be NULL. It allocates,
/// so keep the glyphs of a text that stays the same.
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
        out.extend(layout.backs.iter().map(|quad| font.glyph(quad, scale, true)));
        out.extend(layout.quads.iter().map(|quad| font.glyph(quad, scale, false)));
        Ok(())
    })
}
