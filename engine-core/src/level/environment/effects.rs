//! The effects that an environment can turn on.

use glam::{Vec3, vec3};

use crate::Reflect;
use crate::reflect::defaults;

/// A glow around what is brighter than the screen. It moves light, and adds none.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Bloom {
    /// The share of the light over the threshold that is scattered.
    #[reflect(range = 0.0..=1.0)]
    pub strength: f32,
    /// Exposed light up to this does not glow. The screen's white is 1.
    #[reflect(range = 0.0.., step = 0.01)]
    pub threshold: f32,
    /// From 0, a tight halo, to 1, a haze over the picture.
    #[reflect(range = 0.0..=1.0)]
    pub spread: f32,
}

/// Less ambient light in corners, and where things touch. Direct light and emission stay as they are.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct AmbientOcclusion {
    /// How far a surface shades its neighbours.
    #[reflect(range = 0.01.., step = 0.01, unit = "m")]
    pub radius: f32,
    /// The power that the open share of the sky is raised to. More is darker.
    #[reflect(range = 0.0..=4.0)]
    pub strength: f32,
}

/// Haze that grows with distance, and mist that lies low. Through a density `d`, `exp(-d × metres)` of the light passes.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Fog {
    /// What far things fade to, whatever the exposure.
    #[reflect(color, label = "Colour")]
    pub color: Vec3,
    /// Of the haze, which is the same everywhere. At 0.02, half is hidden at 35 m.
    #[reflect(range = 0.0.., step = 0.0005, unit = "/m")]
    pub density: f32,
    /// There is no fog nearer to the camera than this.
    #[reflect(range = 0.0.., step = 0.1, unit = "m")]
    pub start: f32,
    /// Of the mist, at its height and below.
    #[reflect(range = 0.0.., step = 0.002, unit = "/m")]
    pub height_density: f32,
    /// Above this height in the world, the mist thins out.
    #[reflect(step = 0.05, unit = "m")]
    pub height: f32,
    /// The mist is half as dense for each such rise.
    #[reflect(range = 0.01.., step = 0.02, unit = "m")]
    pub falloff: f32,
    /// How much the fog covers the background, which it does most at the horizon.
    #[reflect(range = 0.0..=1.0)]
    pub sky: f32,
}

/// Changes to the picture's colours. The first four act on light, and the others on the tone-mapped picture.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct ColorGrading {
    /// White balance, from cool to warm.
    #[reflect(range = -1.0..=1.0)]
    pub temperature: f32,
    /// White balance, from green to magenta.
    #[reflect(range = -1.0..=1.0)]
    pub tint: f32,
    /// About middle grey.
    #[reflect(range = 0.0..=2.0)]
    pub contrast: f32,
    /// 0 is black and white.
    #[reflect(range = 0.0..=2.0)]
    pub saturation: f32,
    /// What black becomes.
    #[reflect(color)]
    pub lift: Vec3,
    /// For red, green and blue. Over 1 brightens the midtones.
    #[reflect(range = 0.1..=10.0, step = 0.005)]
    pub gamma: Vec3,
    /// What white becomes.
    #[reflect(color)]
    pub gain: Vec3,
}

defaults! {
    Bloom { strength: 0.15, threshold: 1.0, spread: 0.5; }
    AmbientOcclusion { radius: 1.0, strength: 1.0; }
    Fog { color: vec3(0.5, 0.56, 0.64), density: 0.02, falloff: 1.0, sky: 1.0; start, height_density, height }
    ColorGrading { contrast: 1.0, saturation: 1.0, gamma: Vec3::ONE, gain: Vec3::ONE; temperature, tint, lift }
}
