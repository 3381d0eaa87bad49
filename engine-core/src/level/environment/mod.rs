//! A level's sky, exposure, tone mapping and effects.

mod effects;

pub use effects::{AmbientOcclusion, Bloom, ColorGrading, Fog};
use glam::Vec3;

use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::{Component, Document, RecordId};

/// The sky that lights the level, and how light becomes a picture. A level uses one.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "cloud-sun")]
pub struct Environment {
    /// A panorama, best an HDR one, twice as wide as it is high. Without one, a built-in sky is used.
    #[reflect(asset = Texture)]
    pub sky: AssetRef,
    /// Multiplies the sky's light.
    #[reflect(range = 0.0.., step = 0.01)]
    pub intensity: f32,
    /// Multiplies the glow of materials, which a low exposure would otherwise put out.
    #[reflect(range = 0.0.., step = 0.01)]
    pub glow: f32,
    /// Turns the sky about the Y axis.
    #[reflect(unit = "°", step = 1.0)]
    pub rotation: f32,
    /// What is seen where nothing else is.
    pub background: Background,
    /// Each stop doubles the brightness of the picture.
    #[reflect(range = -24.0..=24.0, step = 0.02, unit = "EV")]
    pub exposure: f32,
    /// How light that is brighter than the screen is brought into range.
    pub tone_mapping: ToneMapping,
    /// A glow around what is brighter than the screen.
    pub bloom: Option<Bloom>,
    /// Less ambient light in corners, and where things touch.
    #[reflect(label = "Occlusion")]
    pub ambient_occlusion: Option<AmbientOcclusion>,
    /// Haze that grows with distance, and mist that lies low.
    pub fog: Option<Fog>,
    /// White balance, contrast and saturation, and the colours of shadows, midtones and highlights.
    #[reflect(label = "Colour grading")]
    pub color_grading: Option<ColorGrading>,
}

/// What is seen where nothing else is.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum Background {
    /// The sky that lights the level.
    Sky {
        /// From 0, which is sharp, to 1.
        #[reflect(range = 0.0..=1.0)]
        blur: f32,
    },
    /// One flat colour. The sky still gives its light.
    #[reflect(label = "Colour")]
    Color {
        /// What fills the background.
        #[reflect(color, label = "Colour")]
        color: Vec3,
    },
}

/// How light that is brighter than the screen is brought into range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum ToneMapping {
    /// Base colours come out as they went in.
    #[default]
    #[reflect(label = "Khronos PBR Neutral")]
    Neutral,
    /// The contrast of film.
    #[reflect(label = "ACES")]
    Aces,
    /// Very bright colours keep their hue as they fade to white.
    #[reflect(label = "AgX")]
    AgX,
    /// Soft and low in contrast.
    Reinhard,
    /// What is too bright is cut off.
    Off,
}

impl Default for Background {
    fn default() -> Self {
        Self::Sky { blur: 0.0 }
    }
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: AssetRef::default(),
            intensity: 1.0,
            glow: 1.0,
            rotation: 0.0,
            background: Background::default(),
            exposure: 0.0,
            tone_mapping: ToneMapping::default(),
            bloom: None,
            ambient_occlusion: None,
            fog: None,
            color_grading: None,
        }
    }
}

impl Environment {
    /// What a new one starts as: with bloom and ambient occlusion. The default, which files are read against, has neither.
    pub fn with_effects() -> Self {
        Self { bloom: Some(Bloom::default()), ambient_occlusion: Some(AmbientOcclusion::default()), ..Self::default() }
    }

    /// The one that a level uses. Its own comes before any that a prefab supplies.
    pub fn of(level: &Document) -> Option<Self> {
        level.component(Self::in_force(level, level.all::<Self>().map(|(id, _)| id))?)
    }

    /// Which of these entities with an environment a level uses: the one inside the fewest prefabs, then the least id.
    pub fn in_force(level: &Document, entities: impl IntoIterator<Item = RecordId>) -> Option<RecordId> {
        entities.into_iter().min_by_key(|id| (level.suppliers(*id).count(), *id))
    }

    /// What its exposure multiplies light by.
    pub fn exposure_factor(&self) -> f32 {
        self.exposure.clamp(-30.0, 30.0).exp2()
    }
}

crate::document::components!(Environment);
