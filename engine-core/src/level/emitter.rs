use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::particle_limits::MAX_PER_EMITTER;
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;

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
    #[reflect(range = 0.0.., step = 0.01, unit = "s")]
    pub lifetime: f32,
    #[reflect(label = "± spread", range = 0.0.., step = 0.01, unit = "s")]
    pub lifetime_spread: f32,
    pub position: Vec3,
    #[reflect(label = "± spread", range = 0.0.., step = 0.01)]
    pub position_spread: Vec3,
    /// Metres a second, in the entity's axes.
    pub velocity: Vec3,
    #[reflect(label = "± spread", range = 0.0..)]
    pub velocity_spread: Vec3,
    /// In the world's axes. Gravity is −9.8 along Y.
    pub acceleration: Vec3,
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub size: f32,
    #[reflect(label = "± spread", range = 0.0.., step = 0.005, unit = "m")]
    pub size_spread: f32,
    /// Multiplies the size.
    #[reflect(label = "Over life")]
    pub size_over_life: Curve,
    #[reflect(range = 0.0..=1.0)]
    pub opacity: f32,
    #[reflect(label = "± spread", range = 0.0..=1.0)]
    pub opacity_spread: f32,
    #[reflect(label = "Colour")]
    pub color_over_life: Gradient,
    /// Without one, a soft dot.
    #[reflect(asset = Texture)]
    pub texture: AssetRef,
    pub blending: Blending,
    /// The same seed gives the same particles.
    pub seed: u32,
}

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

/// In order.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
pub struct Gradient(pub Vec<ColorStop>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub struct ColorStop {
    #[reflect(range = 0.0..=1.0)]
    pub at: f32,
    #[reflect(color, label = "Colour")]
    pub color: Vec4,
}

fn between<T>(keys: &[T], share: f32, key: impl Fn(&T) -> (f32, Vec4)) -> Vec4 {
    let next = keys.partition_point(|it| key(it).0 <= share);
    match (next.checked_sub(1).map(|last| key(&keys[last])), keys.get(next).map(&key)) {
        (Some((start, from)), Some((end, to))) if end > start => from.lerp(to, (share - start) / (end - start)),
        (last, next) => last.or(next).map_or(Vec4::ONE, |(_, value)| value),
    }
}

impl Curve {
    /// 1 if it has no points.
    pub fn at(&self, share: f32) -> f32 {
        between(&self.0, share, |point| (point.x, Vec4::splat(point.y))).x
    }
}

impl Gradient {
    /// White if it has no stops.
    pub fn at(&self, share: f32) -> Vec4 {
        between(&self.0, share, |stop| (stop.at, stop.color))
    }
}

crate::reflect::defaults! {
    ParticleEmitter {
        looping: true, autoplay: true, max_count: 100, interval: 0.03, lifetime: 1.5, velocity: Vec3::Y,
        velocity_spread: vec3(0.3, 0.2, 0.3), size: 0.2, opacity: 1.0,
        size_over_life: Curve(vec![vec2(0.0, 1.0), vec2(1.0, 1.0)]),
        color_over_life: Gradient(vec![ColorStop { at: 0.0, color: Vec4::ONE }, ColorStop { at: 1.0, color: Vec4::ONE.with_w(0.0) }]);
        lifetime_spread, position, position_spread, acceleration, size_spread, opacity_spread, texture, blending, seed
    }
}
crate::document::components!(ParticleEmitter);
