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
    /// The font that it is written in.
    #[reflect(asset = Font)]
    pub font: AssetRef,
    /// The em size. The screen counts as 10 m high.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub size: f32,
    /// Multiplies the colours of the font.
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
    /// Which end of each line lies at the entity's origin.
    pub justify: Justify,
    /// Added between characters.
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
}

crate::reflect::defaults! {
    Text { size: 0.5, color: Vec4::ONE, line_spacing: 1.0; text, font, justify, character_spacing, wrap, facing, lit }
}

crate::document::components!(Text);

impl Text {
    /// How many characters of one text are laid out.
    pub const MAX_SHOWN: usize = 100_000;

    /// Its text, up to [`Self::MAX_SHOWN`] characters.
    pub fn shown(&self) -> &str {
        match self.text.char_indices().nth(Self::MAX_SHOWN) {
            Some((end, _)) => &self.text[..end],
            None => &self.text,
        }
    }
}
