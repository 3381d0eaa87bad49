//! A light, as a model's node or a level's entity has one.

use glam::{Vec3, vec3};

use crate::Reflect;
use crate::document::Component;

/// In kelvin: the temperature that counts as white.
const WHITE_TEMPERATURE: f32 = 6500.0;
/// What red, green and blue each add to luminance.
const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);

/// Lights the level. A sun or spot shines along the entity's −Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "lightbulb")]
pub struct Light {
    /// Whether it is a sun, a bulb or a spotlight.
    pub kind: LightKind,
    /// Tints the light. Intensity sets how bright it is.
    #[reflect(color, label = "Colour")]
    pub color: Vec3,
    /// Warms or cools the colour, and keeps its brightness. A candle has 1900 K and a bulb 2700 K; 6500 K changes nothing.
    #[reflect(range = 1000.0..=15000.0, step = 10.0, unit = "K")]
    pub temperature: f32,
    /// Lux for a sun, candela for the others, as in glTF. About 3 lux looks like daylight.
    #[reflect(range = 0.0.., step = 0.1)]
    pub intensity: f32,
    /// Whether things block this light. Of several suns, only one casts shadows.
    pub shadows: bool,
    /// The radius of a point or spot light, within which nothing casts a shadow. Left automatic, the lamp that holds
    /// the light casts none.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub size: Option<f32>,
    /// It gives no light, but is still exported.
    pub hidden: bool,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::default(),
            color: Vec3::ONE,
            temperature: WHITE_TEMPERATURE,
            intensity: 10.0,
            shadows: true,
            size: None,
            hidden: false,
        }
    }
}

impl Light {
    /// The key, among a glTF light's extras, for the fields that glTF has no place for.
    #[doc(hidden)]
    pub const GLTF_EXTRAS: &str = "quintet_light";

    /// The linear colour that it shines with: [`Self::color`] at [`Self::temperature`].
    ///
    /// It has the luminance of `color`, so a channel may be above one.
    pub fn emitted_color(&self) -> Vec3 {
        if self.temperature == WHITE_TEMPERATURE || self.temperature.is_nan() {
            return self.color;
        }
        let color = self.color.max(Vec3::ZERO);
        let tinted = color * black_body(self.temperature) / black_body(WHITE_TEMPERATURE);
        let scale = color.dot(LUMINANCE) / tinted.dot(LUMINANCE);
        if scale.is_finite() { tinted * scale } else { color }
    }

    /// The radius that an automatic [`Self::size`] has where no lamp is around the light. Zero for a sun.
    pub fn least_automatic_size(&self) -> f32 {
        match self.kind {
            LightKind::Sun => 0.0,
            LightKind::Point { range } => (range * 0.01).clamp(0.0, 0.05),
            // Spot lights are often sunk into a ceiling.
            LightKind::Spot { range, .. } => (range * 0.01).clamp(0.0, 0.1),
        }
    }
}

/// The linear sRGB colour of a black body, by Krystek's fit to the Planckian locus.
fn black_body(kelvin: f32) -> Vec3 {
    let kelvin = kelvin.clamp(1000.0, 15000.0);
    let powers = vec3(1.0, kelvin, kelvin * kelvin);
    let u =
        powers.dot(vec3(0.860_117_8, 1.541_182_5e-4, 1.286_412e-7)) / powers.dot(vec3(1.0, 8.424_202e-4, 7.081_452e-7));
    let v = powers.dot(vec3(0.317_398_7, 4.228_062_4e-5, 4.204_817e-8))
        / powers.dot(vec3(1.0, -2.897_418e-5, 1.614_560_5e-7));
    let xyz = vec3(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v) / (2.0 * v);
    let red = xyz.dot(vec3(3.2406, -1.5372, -0.4986));
    let green = xyz.dot(vec3(-0.9689, 1.8758, 0.0415));
    let blue = xyz.dot(vec3(0.0557, -0.2040, 1.0570));
    // Below 1900 K it lies outside sRGB. A trace of each channel stays, so that no colour is turned black.
    vec3(red, green, blue).max(Vec3::splat(1e-4))
}

/// The way that a light spreads.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum LightKind {
    /// Parallel light from far away.
    Sun,
    /// Shines in all directions.
    Point {
        /// The light fades to nothing at this distance.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        range: f32,
    },
    /// Shines in a cone.
    Spot {
        /// The light fades to nothing at this distance.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        range: f32,
        /// From the axis to where the light starts to fade.
        #[reflect(default = 25.0, range = 0.0..=90.0, unit = "°")]
        inner_angle: f32,
        /// From the axis to the edge of the cone.
        #[reflect(default = 35.0, range = 0.0..=90.0, unit = "°")]
        outer_angle: f32,
    },
}

impl Default for LightKind {
    fn default() -> Self {
        Self::Point { range: 10.0 }
    }
}

impl LightKind {
    /// How far a point or spot light reaches. `None` for a sun.
    pub fn range(self) -> Option<f32> {
        match self {
            Self::Sun => None,
            Self::Point { range } | Self::Spot { range, .. } => Some(range),
        }
    }
}

crate::document::components!(Light);
