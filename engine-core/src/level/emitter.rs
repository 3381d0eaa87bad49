//! The settings of a particle emitter. `particles.rs` plays them.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::particle_limits::MAX_PER_EMITTER;
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;
use crate::image::{ColorStop, Gradient, interpolate};

/// Sends out small pictures that face the camera. Each value starts anywhere within its spread, either way.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "sparkle")]
pub struct ParticleEmitter {
    /// Otherwise it sends out the most that it can hold, once, and ends with the last of them.
    pub looping: bool,
    /// Otherwise it waits for the game to fire it.
    pub autoplay: bool,
    /// A new particle beyond this takes the place of the oldest.
    #[reflect(range = 1..=MAX_PER_EMITTER, step = 1.0)]
    pub max_count: u32,
    /// From one particle to the next. With none, they come in a burst.
    #[reflect(range = 0.0.., step = 0.001, unit = "s")]
    pub interval: f32,
    /// How long each particle lasts.
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub lifetime: f32,
    /// How much longer or shorter a particle may last.
    #[reflect(label = "± spread", range = 0.0.., step = 0.01, unit = "s")]
    pub lifetime_spread: f32,
    /// Where particles start, relative to the entity.
    pub position: Vec3,
    /// How far from there a particle may start, along each axis.
    #[reflect(label = "± spread", range = 0.0.., step = 0.01)]
    pub position_spread: Vec3,
    /// Metres a second, in the entity's axes.
    pub velocity: Vec3,
    /// How much a particle's velocity may differ, along each axis.
    #[reflect(label = "± spread", range = 0.0..)]
    pub velocity_spread: Vec3,
    /// In the world's axes. Gravity is −9.8 along Y.
    pub acceleration: Vec3,
    /// How wide each particle is.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub size: f32,
    /// How much wider or narrower a particle may be.
    #[reflect(label = "± spread", range = 0.0.., step = 0.005, unit = "m")]
    pub size_spread: f32,
    /// Multiplies the size.
    #[reflect(label = "Over life")]
    pub size_over_life: Curve,
    /// From 0, which is invisible, to 1. It multiplies the colour's alpha.
    #[reflect(range = 0.0..=1.0)]
    pub opacity: f32,
    /// How much a particle's opacity may differ.
    #[reflect(label = "± spread", range = 0.0..=1.0)]
    pub opacity_spread: f32,
    /// From a particle's birth to its end.
    #[reflect(label = "Colour")]
    pub color_over_life: Gradient,
    /// Without one, a soft dot.
    #[reflect(asset = Texture)]
    pub texture: AssetRef,
    /// How particles mix with what is behind them.
    pub blending: Blending,
    /// Above 0, particles give off light, this many times their colour, which is exposed and can bloom. At 0 they are
    /// painted over the picture in their own colours.
    #[reflect(range = 0.0.., step = 0.02)]
    pub glow: f32,
    /// The same seed gives the same particles.
    pub seed: u32,
}

/// How particles mix with what is behind them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Blending {
    /// Covers what is behind, as smoke does.
    #[default]
    Alpha,
    /// Adds light, as fire does.
    Additive,
}

/// Points of a share of life and a value, in order, joined by straight lines.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Curve(pub Vec<Vec2>);

impl Curve {
    /// The value at a share of life, or 1 if it has no points.
    pub fn at(&self, share: f32) -> f32 {
        interpolate(&self.0, share, |point| (point.x, Vec4::splat(point.y))).x
    }
}

impl Default for ParticleEmitter {
    fn default() -> Self {
        let opaque = ColorStop { at: 0.0, color: Vec4::ONE };
        let faded = ColorStop { at: 1.0, color: Vec4::ONE.with_w(0.0) };
        Self {
            looping: true,
            autoplay: true,
            max_count: 100,
            interval: 0.03,
            lifetime: 1.5,
            lifetime_spread: 0.0,
            position: Vec3::ZERO,
            position_spread: Vec3::ZERO,
            velocity: Vec3::Y,
            velocity_spread: vec3(0.3, 0.2, 0.3),
            acceleration: Vec3::ZERO,
            size: 0.2,
            size_spread: 0.0,
            size_over_life: Curve(vec![vec2(0.0, 1.0), vec2(1.0, 1.0)]),
            opacity: 1.0,
            opacity_spread: 0.0,
            color_over_life: Gradient(vec![opaque, faded]),
            texture: AssetRef::default(),
            blending: Blending::default(),
            glow: 0.0,
            seed: 0,
        }
    }
}

crate::document::components!(ParticleEmitter);
