//! The effects that a font's glyphs are baked with. Lengths are in percent of the em, so they scale with the font.

use glam::{Vec2, Vec4};

use crate::Reflect;
use crate::assets::AssetRef;
use crate::image::{ColorStop, Gradient};

/// One layer of a look. The first of a list lies in front.
#[derive(Clone, Debug, PartialEq, Reflect)]
pub struct GlyphEffect {
    /// Switch it off to keep its settings without baking it.
    pub enabled: bool,
    /// What it paints.
    pub kind: EffectKind,
}

/// What an effect paints. Fills, inner glows and bevels lie on the letter, and the others around it.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub enum EffectKind {
    /// Fills the letter with one colour.
    #[reflect(label = "Colour")]
    Fill {
        /// A clear colour leaves the letter hollow.
        #[reflect(default = Vec4::ONE, color, label = "Colour")]
        color: Vec4,
    },
    /// Fills the letter with colours that fade into each other, alike in every letter.
    Gradient {
        /// From the gradient's start to its end.
        #[reflect(default = white_to_grey(), label = "Colours")]
        colors: Gradient,
        /// 0 runs down the line, and 90 from left to right across each letter.
        #[reflect(range = -180.0..=180.0, unit = "°")]
        angle: f32,
        /// The height that it is spread over.
        span: GradientSpan,
    },
    /// Fills the letter with a repeating image.
    Texture {
        /// The image to repeat.
        #[reflect(asset = Texture)]
        image: AssetRef,
        /// The height of one repeat, in percent of the em.
        #[reflect(default = 100.0, range = 5.0..=400.0, unit = "%")]
        height: f32,
        /// Multiplies the image's colours and opacity.
        #[reflect(default = Vec4::ONE, color)]
        tint: Vec4,
    },
    /// Lights the letter's edges as if it were raised or sunken.
    Bevel {
        /// How far the slope reaches into the letter, in percent of the em.
        #[reflect(default = 4.0, range = 0.0..=25.0, unit = "%")]
        width: f32,
        /// How steep the slope is. Below 0 the letter is sunken.
        #[reflect(default = 1.0, range = -4.0..=4.0, unit = "×")]
        depth: f32,
        /// Where the light comes from, anticlockwise from the right.
        #[reflect(default = 120.0, range = -180.0..=180.0, unit = "°")]
        light: f32,
        /// The colour of slopes that face the light.
        #[reflect(default = Vec4::ONE.with_w(0.8), color)]
        highlight: Vec4,
        /// The colour of slopes that face away from it.
        #[reflect(default = Vec4::W * 0.7, color)]
        shade: Vec4,
    },
    /// Fades inwards from the letter's edge. With an offset and a dark colour, it is an inner shadow.
    #[reflect(label = "Inner glow")]
    InnerGlow {
        /// How far it reaches, in percent of the em.
        #[reflect(default = 6.0, range = 0.0..=25.0, unit = "%")]
        size: f32,
        /// Moves it right and down, in percent of the em.
        #[reflect(range = -25.0..=25.0, unit = "%")]
        offset: Vec2,
        /// Its colour and opacity at the edge.
        #[reflect(default = Vec4::new(1.0, 0.35, 0.03, 1.0), color, label = "Colour")]
        color: Vec4,
    },
    /// A border around the letter, and around the outlines above this one.
    Outline {
        /// Its thickness, in percent of the em.
        #[reflect(default = 5.0, range = 0.0..=25.0, unit = "%")]
        width: f32,
        /// Its colour and opacity.
        #[reflect(default = Vec4::W, color, label = "Colour")]
        color: Vec4,
    },
    /// Solid sides, as if the letter and the outlines above this were a block.
    Extrusion {
        /// How far the block reaches right and down, in percent of the em.
        #[reflect(default = Vec2::new(4.0, 8.0), range = -25.0..=25.0, unit = "%")]
        offset: Vec2,
        /// Its colour and opacity.
        #[reflect(default = Vec4::W, color, label = "Colour")]
        color: Vec4,
    },
    /// Light around the letter, and around the outlines above this.
    #[reflect(label = "Outer glow")]
    Glow {
        /// How far it reaches, in percent of the em.
        #[reflect(default = 20.0, range = 0.0..=50.0, unit = "%")]
        size: f32,
        /// A stronger glow stays bright further out.
        #[reflect(default = 2.0, range = 0.0..=8.0, unit = "×")]
        strength: f32,
        /// Its colour and opacity.
        #[reflect(default = Vec4::new(1.0, 0.6, 0.1, 1.0), color, label = "Colour")]
        color: Vec4,
    },
    /// The shadow of the letter, and of the outlines above this.
    Shadow {
        /// How far it lies right and down, in percent of the em.
        #[reflect(default = Vec2::splat(5.0), range = -25.0..=25.0, unit = "%")]
        offset: Vec2,
        /// How far its edge fades, in percent of the em.
        #[reflect(default = 8.0, range = 0.0..=50.0, unit = "%")]
        blur: f32,
        /// Its colour and opacity.
        #[reflect(default = Vec4::W * 0.7, color, label = "Colour")]
        color: Vec4,
    },
    /// Paints nothing.
    #[default]
    Nothing,
}

/// The height that a gradient is spread over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum GradientSpan {
    /// From the top of the capitals to the baseline.
    #[default]
    Capitals,
    /// From the typeface's ascent to its descent.
    Line,
}

fn white_to_grey() -> Gradient {
    let grey = Vec4::new(0.2, 0.2, 0.2, 1.0);
    Gradient(vec![ColorStop { at: 0.0, color: Vec4::ONE }, ColorStop { at: 1.0, color: grey }])
}

crate::reflect::defaults! {
    GlyphEffect { enabled: true; kind }
}

impl GlyphEffect {
    /// The most that one look holds.
    pub const MAX_COUNT: usize = 32;
}

impl From<EffectKind> for GlyphEffect {
    fn from(kind: EffectKind) -> Self {
        Self { enabled: true, kind }
    }
}

impl EffectKind {
    /// Whether it is painted on the letter, and not around it.
    pub fn is_on_letter(&self) -> bool {
        self.is_fill() || matches!(self, Self::Bevel { .. } | Self::InnerGlow { .. })
    }

    /// Whether it takes the place of the letter's plain white.
    pub fn is_fill(&self) -> bool {
        matches!(self, Self::Fill { .. } | Self::Gradient { .. } | Self::Texture { .. })
    }
}
