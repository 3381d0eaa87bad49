//! The component that shows words in a level.

use glam::Vec4;

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::model::Facing;

/// Words in the level, written in the entity's XY plane and read from +Z.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "text-t")]
pub struct Text {
    /// What it says. It can have several lines.
    #[reflect(multiline)]
    pub text: String,
    /// Obeys tags: the font's styles as `[bold]…[/bold]`, `[icon=coin]` and `[color=#f80]…[/color]`. `[[` is a bracket.
    pub markup: bool,
    /// The font that it is written in.
    #[reflect(asset = Font)]
    pub font: AssetRef,
    /// The em size. The screen counts as 10 m high.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub size: f32,
    /// Multiplies the colours of the font.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
    /// A border around the letters. The font has to be a distance field.
    pub outline: Option<TextOutline>,
    /// Light around the letters. The font has to be a distance field, and MTSDF looks best.
    pub glow: Option<TextGlow>,
    /// Which end of each line lies at the entity's origin.
    pub justify: Justify,
    /// Which way its paragraphs read. Only a shaped font orders letters by it.
    pub direction: Direction,
    /// A tag such as `ur` or `sr`, which chooses among a shaped font's forms. Without one, the font's is used.
    pub language: String,
    /// Added between characters, but not between letters that join.
    #[reflect(label = "Spacing", step = 0.002, unit = "em")]
    pub character_spacing: f32,
    /// Multiplies the font's line height.
    #[reflect(step = 0.01, unit = "×")]
    pub line_spacing: f32,
    /// Breaks lines that are longer than this.
    #[reflect(range = 0.0.., unit = "m")]
    pub wrap: Option<f32>,
    /// Whether it turns with its entity, faces the camera, or stays on the screen.
    pub facing: Facing,
    /// Lights and shadows fall on it, as on paint.
    pub lit: bool,
}

/// Which end of each line lies at the entity's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Justify {
    /// Lines start at the origin.
    Left,
    /// Lines are centred on the origin.
    #[default]
    #[reflect(label = "Centre")]
    Center,
    /// Lines end at the origin.
    Right,
    /// As Left, or as Right in a paragraph that reads from right to left.
    Start,
    /// As Right, or as Left in a paragraph that reads from right to left.
    End,
}

impl Justify {
    /// The share of a line that lies to the left of the origin.
    pub(super) fn share(self, is_rtl: bool) -> f32 {
        match (self, is_rtl) {
            (Self::Left, _) | (Self::Start, false) | (Self::End, true) => 0.0,
            (Self::Center, _) => 0.5,
            (Self::Right, _) | (Self::Start, true) | (Self::End, false) => 1.0,
        }
    }
}

/// Which way a paragraph reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Direction {
    /// As its first letter does.
    #[default]
    #[reflect(label = "Automatic")]
    Auto,
    /// As English does, whatever it starts with.
    LeftToRight,
    /// As Arabic and Hebrew do, whatever it starts with.
    RightToLeft,
}

/// A border around a text's letters.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct TextOutline {
    /// How far it reaches beyond the letters. The font's range sets the limit.
    #[reflect(range = 0.0..=1.0, step = 0.001, unit = "em")]
    pub width: f32,
    /// Its colour and opacity.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
    /// The share of its width that it fades over.
    #[reflect(range = 0.0..=1.0)]
    pub softness: f32,
}

/// Light around a text's letters, behind their outline.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct TextGlow {
    /// How far it reaches beyond the letters. The font's range sets the limit.
    #[reflect(range = 0.0..=1.0, step = 0.001, unit = "em")]
    pub width: f32,
    /// Its colour and opacity.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
    /// The share of its width that it fades over.
    #[reflect(range = 0.0..=1.0)]
    pub softness: f32,
}

crate::reflect::defaults! {
    TextOutline { width: 0.03, color: Vec4::W; softness }
    TextGlow { width: 0.15, color: Vec4::new(1.0, 0.6, 0.1, 0.6), softness: 1.0; }
    Text { size: 0.5, color: Vec4::ONE, line_spacing: 1.0; text, font, outline, glow, justify,
        markup, direction, language, character_spacing, wrap, facing, lit }
}

crate::document::components!(Text);

impl Text {
    /// How many characters of one text are laid out.
    pub const MAX_SHOWN: usize = 100_000;

    /// Its text, up to [`Self::MAX_SHOWN`] characters.
    pub fn shown(&self) -> &str {
        if self.text.len() <= Self::MAX_SHOWN {
            return &self.text;
        }
        match self.text.char_indices().nth(Self::MAX_SHOWN) {
            Some((end, _)) => &self.text[..end],
            None => &self.text,
        }
    }
}
