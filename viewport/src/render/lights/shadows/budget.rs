//! How fine a shadow map each point and spot light gets.
//!
//! The choice depends on the scene and on where the camera is, and never on earlier pictures or on which way the camera
//! looks. It has no jumps: a light near the end of a tier's budget blends that tier with the next coarser one.

use glam::Vec3;

use crate::camera::CameraView;
use crate::render::resources::shadow_atlas::TIERS;
use crate::scene::{PlacedLight, Scene};

/// The share of the way to a tier's limit over which it fades.
const FADE: f32 = 0.25;

/// A tier, and how much of a light's shadow comes from it.
#[derive(Clone, Copy)]
pub struct Share {
    pub tier: usize,
    pub weight: f32,
}

pub struct Budget<'a> {
    view: &'a CameraView,
    center: Vec3,
    /// By tier, the remoteness of the first light that it has no room for. `None` if it has room for all.
    limits: [Option<f32>; TIERS.len()],
}

impl<'a> Budget<'a> {
    pub fn new(scene: &Scene, view: &'a CameraView) -> Self {
        // How far back a flat view's camera stands makes no difference to its picture.
        let center = if view.is_orthographic() { view.focus_point() } else { view.position };
        let mut all: Vec<f32> = scene.all_lights().filter_map(|light| remoteness(light, center)).collect();
        all.sort_unstable_by(f32::total_cmp);
        Self { view, center, limits: TIERS.map(|tier| all.get(tier.budget).copied()) }
    }

    /// None, one or two. What their weights lack of one is unshadowed.
    pub fn shares(&self, light: &PlacedLight) -> Vec<Share> {
        let Some(remoteness) = remoteness(light, self.center) else { return Vec::new() };
        let mut level = 0.0;
        for (tier, limit) in self.limits.iter().enumerate() {
            level += match limit {
                Some(limit) => fade(remoteness / limit).min(self.need_for(tier, light)),
                None => 1.0,
            };
        }
        // At a level of one it has the coarsest tier alone, and at three the finest.
        let all = (0..TIERS.len()).map(|tier| Share { tier, weight: 1.0 - (level - 1.0 - tier as f32).abs() });
        all.filter(|share| share.weight > 0.0).collect()
    }

    /// From one down to zero, for a light so small in the picture that the next coarser tier is as good.
    fn need_for(&self, tier: usize, light: &PlacedLight) -> f32 {
        let Some(coarser) = tier.checked_sub(1) else { return 1.0 };
        let half_height = self.view.half_extent(light.position().distance(self.center)).y;
        let range_on_screen = light.range() * self.view.size.y / (2.0 * half_height);
        fade(TIERS[coarser].side as f32 / range_on_screen)
    }
}

/// The lower it is, the more a light's shadows matter. `None` if it casts none.
///
/// Intensity has no part in it, so that a light which flickers keeps its map.
fn remoteness(light: &PlacedLight, center: Vec3) -> Option<f32> {
    let casts_shadows = light.light.shadows && light.range() > 0.0;
    casts_shadows.then(|| (light.position().distance(center) + 1.0) / light.range().sqrt())
}

/// One well below a `ratio` of one, and zero from there on.
fn fade(ratio: f32) -> f32 {
    if ratio < 1.0 { ((1.0 - ratio) / FADE).min(1.0) } else { 0.0 }
}
