//! What all of a font's glyphs share.

use glam::{Vec2, Vec3, Vec4};

use super::Letter;
use crate::Reflect;
use crate::assets::AssetRef;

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
    /// A capital stands in for a small letter that the font lacks.
    #[reflect(label = "Capitals stand in")]
    pub capitals: bool,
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
    /// The baked characters that lost their colours.
    #[reflect(hidden)]
    pub uncolored: String,
    /// Why the last bake left some effects out.
    #[reflect(hidden)]
    pub left_out: Vec<String>,
    /// The characters that the last bake was asked for, and that no typeface has.
    #[reflect(hidden)]
    pub lacking: String,
    /// The hash of the strings that it was last baked for.
    #[reflect(hidden)]
    pub baked_strings: String,
    /// The hash of the textures that last filled its letters.
    #[reflect(hidden)]
    pub baked_textures: String,
    /// The hashes of the typefaces that it was last baked from.
    #[reflect(hidden)]
    pub baked_typefaces: String,
    /// The manual changes to glyphs that the last bake did not make. They apply again when their glyphs come back.
    #[reflect(hidden)]
    pub dormant_fixes: Vec<GlyphFix>,
    /// The metrics of its styles, as last baked.
    #[reflect(hidden)]
    pub styles: Vec<StyleMetrics>,
    /// The outlines, glows and shadows that a distance field was last baked with, from back to front.
    #[reflect(hidden)]
    pub underlays: Vec<Underlay>,
    /// In ems above the baseline: its typeface's ascender and descender, and the middle of an underline. Then its thickness.
    #[reflect(hidden)]
    pub typeface_metrics: Option<Vec4>,
    /// The size, line height and baseline as last sliced.
    #[reflect(hidden)]
    pub sliced: Option<Vec3>,
    /// The settings for slicing, as RON.
    #[reflect(hidden)]
    pub slicing: String,
}

/// What was changed by hand in one baked glyph.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct GlyphFix {
    /// The glyph's style, if not the font's plain one.
    pub style: String,
    /// The glyph's character, if it has one.
    pub character: Letter,
    /// For a glyph without a character, the name of its typeface and how many glyphs that has.
    pub typeface: String,
    /// For a glyph without a character, its id in that typeface.
    pub index: u16,
    /// The name that it was given.
    pub name: String,
    /// What was added to its offset (X and Y) and its advance (Z).
    pub change: Vec3,
    /// The em size at which that was added.
    pub size: f32,
}

/// How large one of a font's styles is, in the font's pixels.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(one_line)]
pub struct StyleMetrics {
    /// The tag that marked-up text switches to it with.
    pub name: String,
    /// Its em size.
    pub size: f32,
    /// The height of a line that is all in this style.
    pub line_height: f32,
    /// From the top of such a line down to where letters stand.
    pub base: f32,
}

/// A wider, softer or shifted copy of a distance-field text, which lies behind it. Lengths are in the font's pixels.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Underlay {
    /// The style whose glyphs have it, or all of them.
    pub style: Option<String>,
    /// Its colour and opacity.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
    /// How far beyond the glyph it ends.
    pub width: f32,
    /// How much of that it fades over. With more than the width, it starts to fade inside the glyph.
    pub softness: f32,
    /// How far it lies to the right, and below.
    pub offset: Vec2,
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
    /// MSDF with the true distance in alpha, which gives round outlines and soft glows.
    #[reflect(label = "MTSDF")]
    Mtsdf {
        /// The distance between the darkest and the brightest value.
        #[reflect(default = 4.0, range = 0.1.., unit = "px")]
        range: f32,
    },
}

impl Field {
    /// Whether the distance is the median of red, green and blue.
    pub fn has_channels(self) -> bool {
        matches!(self, Self::Msdf { .. } | Self::Mtsdf { .. })
    }

    /// The range of a distance field in pixels, or `None` for a bitmap.
    pub fn range(self) -> Option<f32> {
        match self {
            Self::Bitmap => None,
            Self::Sdf { range } | Self::Msdf { range } | Self::Mtsdf { range } => Some(range),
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

crate::reflect::defaults! {
    Font { size: 32.0, line_height: 32.0, base: 26.0, smooth: true;
        fallback, capitals, field, pages, covers, notes, baked, baked_with, uncolored, left_out, lacking,
        baked_strings, baked_textures, baked_typefaces, dormant_fixes, styles, underlays, typeface_metrics, sliced,
        slicing }
}
