//! What a font's records hold. Their doc comments are the inspector's tooltips.

use glam::{Vec2, Vec3, Vec4};

use super::Area;
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::{Component, RecordId};

/// One character, as itself or as `U+00E9`. `notdef` is the glyph that BMFont numbers −1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct Letter(pub String);

impl Letter {
    /// From a Unicode code point. Any negative number is `notdef`.
    pub fn from_code(code: i32) -> Self {
        if code < 0 {
            return Self("notdef".into());
        }
        match char::from_u32(code as u32) {
            Some(letter) if !letter.is_control() => Self(letter.into()),
            _ => Self(format!("U+{code:04X}")),
        }
    }

    /// Its Unicode code point, or −1 for `notdef`. `None` if it is empty, or is not one character.
    pub fn code(&self) -> Option<i32> {
        let mut letters = self.0.chars();
        let first = letters.next()?;
        if letters.next().is_none() {
            return Some(first as i32);
        }
        if self.0 == "notdef" {
            return Some(-1);
        }
        let digits = self.0.strip_prefix("U+").or(self.0.strip_prefix("u+"))?;
        i32::from_str_radix(digits, 16).ok()
    }

    /// A name to show for it, which is visible even for a space.
    pub fn label(&self) -> String {
        match self.code().and_then(|code| char::from_u32(code as u32)) {
            Some(' ') => "space".into(),
            Some(letter) if letter.is_whitespace() || letter.is_control() => format!("U+{:04X}", letter as u32),
            Some(letter) => letter.into(),
            None if self.0.is_empty() => "unassigned".into(),
            None => self.0.clone(),
        }
    }
}

impl From<char> for Letter {
    fn from(letter: char) -> Self {
        Self::from_code(letter as i32)
    }
}

/// The metrics and pages that all of a font's glyphs share.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "text-aa")]
pub struct Font {
    /// The em size that the glyphs were drawn at. Text is scaled from this.
    #[reflect(range = 1.0.., step = 0.2, unit = "px")]
    pub size: f32,
    /// From the top of one line to the top of the next.
    #[reflect(range = 0.0.., step = 0.2, unit = "px")]
    pub line_height: f32,
    /// From the top of a line down to where letters stand.
    #[reflect(label = "Baseline", step = 0.2, unit = "px")]
    pub base: f32,
    /// Stands in for any character that the font lacks. Without one, those are skipped.
    pub fallback: Letter,
    /// What the pages hold.
    #[reflect(label = "Pixels")]
    pub field: Field,
    /// Switch it off for pixel art.
    pub smooth: bool,
    /// The images that hold the glyphs.
    pub pages: Vec<Page>,
    /// Text files, from the project's root. Any character in them that the font lacks is a problem.
    #[reflect(label = "Must cover")]
    pub covers: Vec<String>,
    /// What its BMFont file said, kept for exporting.
    #[reflect(hidden)]
    pub notes: Notes,
    /// The line height and baseline as last baked.
    #[reflect(hidden)]
    pub baked: Option<Vec2>,
    /// The hash of the settings that it was last baked with.
    #[reflect(hidden)]
    pub baked_with: String,
    /// The baked characters that their typeface draws in colour.
    #[reflect(hidden)]
    pub uncolored: String,
    /// The size, line height and baseline as last sliced.
    #[reflect(hidden)]
    pub sliced: Option<Vec3>,
    /// The settings for slicing, as RON.
    #[reflect(hidden)]
    pub slicing: String,
}

/// What the pixels of a font's pages hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Field {
    /// The glyphs' own colours and coverage.
    #[default]
    Bitmap,
    /// Distance to the outline, in alpha. It stays smooth at any size.
    #[reflect(label = "SDF")]
    Sdf {
        /// The distance between the darkest and the brightest value.
        #[reflect(default = 4.0, range = 0.1.., unit = "px")]
        range: f32,
    },
    /// Three distances, whose median keeps corners sharp too.
    #[reflect(label = "MSDF")]
    Msdf {
        /// The distance between the darkest and the brightest value.
        #[reflect(default = 4.0, range = 0.1.., unit = "px")]
        range: f32,
    },
}

impl Field {
    /// The range of a distance field in pixels, or `None` for a bitmap.
    pub fn range(self) -> Option<f32> {
        match self {
            Self::Bitmap => None,
            Self::Sdf { range } | Self::Msdf { range } => Some(range),
        }
    }
}

/// What a BMFont file says and layout does not need. It is written back on export.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Notes {
    /// The glyphs were drawn bold.
    pub bold: bool,
    /// The glyphs were drawn italic.
    pub italic: bool,
    /// The size was negative, which means the height of characters and not of a line.
    pub matches_height: bool,
    /// The empty pixels inside each rectangle: top, right, bottom and left.
    pub padding: Vec4,
    /// The pixels between rectangles, across and down.
    pub spacing: Vec2,
    /// The thickness of the glyphs' outline, in pixels.
    pub outline: f32,
    /// What alpha, red, green and blue hold.
    pub channels: Vec4,
    /// Each glyph lies in one channel of its page.
    pub packed: bool,
    /// The width and height of a page, for when the images are missing.
    pub page_size: Vec2,
}

/// One image that holds glyphs.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Page {
    /// The texture that the glyphs are cut from.
    #[reflect(asset = Texture)]
    pub image: AssetRef,
    /// Without an image, a file of this name beside the font is used.
    #[reflect(unless = "image")]
    pub file: String,
    /// Pixels of just this colour frame the glyphs, and are transparent.
    #[reflect(color, label = "Key colour")]
    pub key: Option<Vec3>,
    /// The nearer a pixel is to this, the more transparent. An opaque page is taken to be on black.
    #[reflect(color)]
    pub background: Option<Vec3>,
    /// The hash of the image, if Quintet made it.
    #[reflect(hidden)]
    pub generated: String,
}

/// One character's rectangle on a page, and how it sits in a line.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "text-t")]
pub struct Glyph {
    /// Any one character, or its code as U+00E9.
    pub character: Letter,
    /// Which of the font's pages it is on, counting from 0.
    pub page: u16,
    /// The left edge of its rectangle on the page.
    #[reflect(unit = "px")]
    pub x: i32,
    /// The top edge of its rectangle on the page.
    #[reflect(unit = "px")]
    pub y: i32,
    /// The width of its rectangle.
    #[reflect(range = 0.., unit = "px")]
    pub width: i32,
    /// The height of its rectangle.
    #[reflect(range = 0.., unit = "px")]
    pub height: i32,
    /// From the pen and the top of the line, to the rectangle's top left corner.
    #[reflect(step = 0.2, unit = "px")]
    pub offset: Vec2,
    /// How far the pen moves on.
    #[reflect(step = 0.2, unit = "px")]
    pub advance: f32,
    /// In a packed font: 1 for blue, 2 for green, 4 for red or 8 for alpha.
    #[reflect(hidden)]
    pub channel: u8,
    /// The offset and advance as last baked. What differs from them is a manual change.
    #[reflect(hidden)]
    pub baked: Option<Vec3>,
    /// What slicing last made of it, if it came from a painted sheet.
    #[reflect(hidden)]
    pub sliced: Option<AsSliced>,
}

/// A glyph as it was last sliced. What differs from this is a manual change.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct AsSliced {
    /// The character that slicing gave it.
    pub character: Letter,
    /// Its corner, width and height.
    pub rectangle: Vec4,
    /// Its offset and advance.
    pub metrics: Vec3,
}

impl Glyph {
    /// Its rectangle on its page.
    pub fn area(&self) -> Area {
        Area::new(self.x, self.y, self.width, self.height)
    }

    /// Changes the rectangle, and leaves the offset as it is.
    #[doc(hidden)]
    pub fn set_area(&mut self, area: Area) {
        self.x = area.min.x;
        self.y = area.min.y;
        self.width = area.size().x;
        self.height = area.size().y;
    }

    /// Changes the rectangle, and leaves the ink where it was in a line of text.
    #[doc(hidden)]
    pub fn crop_to(&mut self, area: Area) {
        self.offset += area.min.as_vec2() - self.area().min.as_vec2();
        self.set_area(area);
    }

    /// Pairs it with an id that is the same for whoever adds this character, so that their files merge.
    #[doc(hidden)]
    pub fn with_id(self) -> (RecordId, Self) {
        (RecordId::derived(format!("glyph {:?}", self.character.code()).as_bytes()), self)
    }
}

/// Moves the second of two characters closer to the first, or further off.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "arrows-in-line-horizontal")]
pub struct Kerning {
    /// The character on the left.
    pub first: Letter,
    /// The character on the right, which is moved.
    pub second: Letter,
    /// A negative amount brings them closer.
    #[reflect(step = 0.2, unit = "px")]
    pub amount: f32,
    /// The amount as last baked. One that differs from it is a manual change.
    #[reflect(hidden)]
    pub baked: Option<f32>,
}

impl Kerning {
    /// The [`Letter::code`] of both characters, if both have one.
    pub fn codes(&self) -> Option<[i32; 2]> {
        Some([self.first.code()?, self.second.code()?])
    }

    /// See [`Glyph::with_id`].
    #[doc(hidden)]
    pub fn with_id(self) -> (RecordId, Self) {
        (RecordId::derived(format!("pair {:?}", self.codes()).as_bytes()), self)
    }
}

/// How glyphs are made from an outline font.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "fire")]
pub struct Bake {
    /// The TTF or OTF file to draw the glyphs from.
    #[reflect(asset = Typeface)]
    pub typeface: AssetRef,
    /// The em size.
    #[reflect(range = 4.0.., step = 0.2, unit = "px")]
    pub size: f32,
    /// What the pixels of the pages hold.
    pub mode: BakeMode,
    /// Ready-made sets of characters to bake.
    pub presets: Presets,
    /// Further characters, as themselves.
    #[reflect(multiline)]
    pub characters: String,
    /// Further characters by code, such as 2190-21FF, 20AC.
    pub ranges: String,
    /// A text file, from the project's root. Every character in it is baked.
    pub text_file: String,
    /// Characters to leave out.
    pub except: String,
    /// Tried in turn for what the typeface lacks.
    #[reflect(asset = Typeface)]
    pub fallbacks: Vec<AssetRef>,
    /// Pictures to bake as characters.
    pub icons: Vec<Icon>,
    /// A border around each glyph. Only for antialiased and 1-bit glyphs.
    pub outline: Option<Outline>,
    /// A drop shadow behind each glyph. Only for antialiased and 1-bit glyphs.
    pub shadow: Option<Shadow>,
    /// Empty pixels inside each rectangle.
    #[reflect(range = 0..=64, unit = "px")]
    pub padding: u8,
    /// The most that a page measures. A single page is made as small as it can be.
    #[reflect(range = 16..=8192, unit = "px")]
    pub page_size: u16,
    /// Takes the typeface's kerning pairs too.
    pub kerning: bool,
}

/// What baking puts in the pixels of the pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum BakeMode {
    /// Soft edges. It looks best near the size that it was baked at.
    #[default]
    #[reflect(label = "Antialiased")]
    Bitmap,
    /// Every pixel is on or off.
    #[reflect(label = "1-bit")]
    Mono,
    /// Distance to the outline. It stays smooth at any size.
    #[reflect(label = "SDF")]
    Sdf {
        /// The distance between the darkest and the brightest value.
        #[reflect(default = 4.0, range = 1.0..=64.0, unit = "px")]
        range: f32,
    },
    /// Three distances, whose median keeps corners sharp too.
    #[reflect(label = "MSDF")]
    Msdf {
        /// The distance between the darkest and the brightest value.
        #[reflect(default = 4.0, range = 1.0..=64.0, unit = "px")]
        range: f32,
    },
}

bitflags::bitflags! {
    /// Ready-made sets of characters.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
    #[reflect(flags)]
    pub struct Presets: u16 {
        /// English letters, digits and signs.
        const Ascii = 1;
        /// The accented letters and signs of western Europe.
        const Latin1 = 1 << 1;
        /// Further Latin letters, such as those of Polish, Turkish and Vietnamese.
        const LatinExtended = 1 << 2;
        /// Modern Greek.
        const Greek = 1 << 3;
        /// The letters of Russian, Ukrainian, Serbian and others.
        const Cyrillic = 1 << 4;
        /// Dashes, curly quotes and the like, with € and ™.
        const Punctuation = 1 << 5;
        /// Hiragana, katakana and Japanese punctuation.
        const Kana = 1 << 6;
    }
}

/// A picture that is typed like a character. It is scaled to the height of a line's capitals and descenders.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Icon {
    /// The character that stands for it in a text.
    pub character: Letter,
    /// The picture to show for it.
    #[reflect(asset = Texture)]
    pub image: AssetRef,
}

/// A border around each glyph.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Outline {
    /// How far it reaches beyond the glyph.
    #[reflect(range = 0.0..=32.0, unit = "px")]
    pub width: f32,
    /// Its colour and opacity.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
}

/// A drop shadow behind each glyph.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Shadow {
    /// How far it lies to the right of the glyph, and below it.
    #[reflect(range = -32.0..=32.0, unit = "px")]
    pub offset: Vec2,
    /// How soft its edge is.
    #[reflect(range = 0.0..=16.0, unit = "px")]
    pub blur: f32,
    /// Its colour and opacity.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
}

crate::reflect::defaults! {
    Font { size: 32.0, line_height: 32.0, base: 26.0, smooth: true;
        fallback, field, pages, covers, notes, baked, baked_with, uncolored, sliced, slicing }
    Bake { size: 32.0, presets: Presets::Ascii | Presets::Latin1, page_size: 1024, kerning: true;
        typeface, mode, characters, ranges, text_file, except, fallbacks, icons, outline, shadow, padding }
    Outline { width: 2.0, color: Vec4::W; }
    Shadow { offset: Vec2::splat(2.0), blur: 1.0, color: Vec4::W * 0.7; }
}

crate::document::components!(Font Glyph Kerning Bake);
