//! The settings of a bake.

use glam::{Vec2, Vec4};

use super::{Axis, Field, Letter};
use crate::Reflect;
use crate::assets::AssetRef;
use crate::font::effects::GlyphEffect;

/// How glyphs are made from an outline font.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "fire")]
pub struct Bake {
    /// The outline font to draw the glyphs from.
    #[reflect(asset = Typeface)]
    pub typeface: AssetRef,
    /// Which font of a collection, by its name or its number from 0. A fallback that has this one uses it too.
    #[reflect(placeholder = "The first")]
    pub member: String,
    /// A named instance of a variable typeface, such as Bold.
    #[reflect(placeholder = "The default")]
    pub instance: String,
    /// Places on the axes of a variable typeface. They take the place of the instance's.
    pub axes: Vec<Axis>,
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
    /// String tables, or folders of them, from the project's root. Just the glyphs that they need are baked.
    #[reflect(hidden)]
    pub strings: Vec<String>,
    /// Characters to leave out.
    pub except: String,
    /// Tried in turn for what the typeface lacks.
    #[reflect(asset = Typeface)]
    pub fallbacks: Vec<AssetRef>,
    /// Whether ligatures, joined forms and marks are baked and laid out.
    pub shaping: Shaping,
    /// OpenType features to switch on or off, such as smcp, ss01, -liga, salt=2. They make the font shaped.
    #[reflect(placeholder = "smcp, -liga")]
    pub features: String,
    /// The language whose forms are used, such as sr, ur or zh-Hant. It makes the font shaped.
    #[reflect(placeholder = "Any")]
    pub language: String,
    /// Further sizes and typefaces on the same pages, which marked-up text switches to. They make the font shaped.
    pub styles: Vec<Style>,
    /// Pictures to bake as characters.
    pub icons: Vec<Icon>,
    /// A border around each glyph.
    pub outline: Option<Outline>,
    /// A drop shadow behind each glyph.
    pub shadow: Option<Shadow>,
    /// The fills, outlines and other effects of its glyphs, from the front.
    #[reflect(hidden)]
    pub effects: Vec<GlyphEffect>,
    /// Empty pixels inside each rectangle.
    #[reflect(range = 0..=64, unit = "px")]
    pub padding: u8,
    /// The most that a page measures. A single page is made as small as it can be.
    #[reflect(range = 16..=8192, unit = "px")]
    pub page_size: u16,
    /// Takes the typeface's kerning pairs too.
    pub kerning: bool,
}

impl Bake {
    /// The settings of a new font, which is shaped if its characters need it.
    pub fn new(typeface: AssetRef) -> Self {
        Self { typeface, shaping: Shaping::WhenNeeded, ..Self::default() }
    }

    /// The settings that the glyphs of one of its styles are baked with.
    #[doc(hidden)]
    pub fn in_style(&self, style: &Style) -> Self {
        let mut styled = self.clone();
        styled.styles.clear();
        styled.size = style.size.unwrap_or(self.size);
        styled.features = format!("{} {}", self.features, style.features);
        if style.typeface.is_set() {
            styled.typeface = style.typeface.clone();
            styled.fallbacks.insert(0, self.typeface.clone());
        }
        if style.typeface.is_set() || !style.member.is_empty() {
            styled.member.clone_from(&style.member);
        }
        if style.typeface.is_set() || !style.instance.is_empty() {
            styled.instance.clone_from(&style.instance);
            styled.axes.clear();
        }
        styled.axes.extend(style.axes.iter().cloned());
        if let Some(effects) = &style.effects {
            styled.effects.clone_from(effects);
        }
        styled
    }
}

/// Whether a font is baked by glyph, and laid out by its typefaces' own rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Shaping {
    /// One glyph for each character, and whole pixels, as BMFont has it.
    #[default]
    Off,
    /// Only if it has characters that join, combine or run from right to left.
    WhenNeeded,
    /// Always, which also gives Latin text its ligatures.
    On,
}

/// Another size or typeface on the font's pages. What it leaves empty is as in the font.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Style {
    /// The tag that marked-up text switches to it with: bold for [bold]…[/bold].
    pub name: String,
    /// Its em size.
    #[reflect(range = 4.0.., step = 0.2, unit = "px")]
    pub size: Option<f32>,
    /// The outline font to draw it from. The font's own is then its first fallback.
    #[reflect(asset = Typeface)]
    pub typeface: AssetRef,
    /// Which font of a collection, by its name or its number from 0.
    pub member: String,
    /// A named instance of a variable typeface, such as Bold.
    pub instance: String,
    /// Places on the axes of a variable typeface.
    pub axes: Vec<Axis>,
    /// OpenType features, besides the font's.
    pub features: String,
    /// Bakes only these characters, such as the digits of a score.
    #[reflect(placeholder = "Those of the font")]
    pub characters: String,
    /// Its own effects, in place of the font's.
    #[reflect(hidden)]
    pub effects: Option<Vec<GlyphEffect>>,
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
    /// MSDF with the true distance in alpha, which gives round outlines and soft glows.
    #[reflect(label = "MTSDF")]
    Mtsdf {
        /// The distance between the darkest and the brightest value.
        #[reflect(default = 4.0, range = 1.0..=64.0, unit = "px")]
        range: f32,
    },
}

impl BakeMode {
    /// What the pages then hold.
    pub fn field(self) -> Field {
        match self {
            Self::Bitmap | Self::Mono => Field::Bitmap,
            Self::Sdf { range } => Field::Sdf { range },
            Self::Msdf { range } => Field::Msdf { range },
            Self::Mtsdf { range } => Field::Mtsdf { range },
        }
    }

    /// The range of a distance field in pixels, or `None` for a bitmap.
    pub fn range(self) -> Option<f32> {
        self.field().range()
    }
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
    /// What marked-up text calls it, as in [icon=coin]. With a name, it needs no character.
    pub name: String,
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
    Bake { size: 32.0, presets: Presets::Ascii | Presets::Latin1, page_size: 1024, kerning: true;
        typeface, member, instance, axes, mode, characters, ranges, text_file, strings, except, fallbacks,
        shaping, features, language, styles, icons, outline, shadow, effects, padding }
    Outline { width: 2.0, color: Vec4::W; }
    Shadow { offset: Vec2::splat(2.0), blur: 1.0, color: Vec4::W * 0.7; }
}
