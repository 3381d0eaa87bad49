//! What a probe sees, blurred for each roughness, as octahedral maps.

use std::sync::{Arc, LazyLock};

use engine_core::image::{Image, Pixels};
use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::scene::sky::prefiltered;

/// In texels. `probes.glsl` has the same constant.
const MIN_SIDE: usize = 16;

#[derive(Debug)]
pub struct ProbeMap {
    /// Of the sharpest level, in texels.
    pub side: usize,
    /// From a mirror's to that of a roughness of 1. That lobe is the cosine's, so the last is the diffuse light too.
    pub levels: Vec<Vec<Vec4>>,
    /// The largest number in them.
    pub brightest: f32,
}

impl ProbeMap {
    pub const MAX_SIDE: usize = 256;

    pub fn of(panorama: &Image) -> Self {
        let side = (panorama.height as usize).clamp(MIN_SIDE, Self::MAX_SIDE);
        let levels = prefiltered(panorama, |level| directions(side_at(side, level)));
        let brightest = levels.iter().flatten().map(|light| light.max_element()).fold(0.0, f32::max);
        Self { side, levels, brightest }
    }

    /// No light at all.
    pub fn black() -> &'static Arc<Self> {
        static BLACK: LazyLock<Arc<ProbeMap>> =
            LazyLock::new(|| Arc::new(ProbeMap::of(&Image::new(2, 1, Pixels::Floats(vec![0.0; 8])))));
        &BLACK
    }

    pub fn side_of(&self, level: usize) -> usize {
        side_at(self.side, level)
    }
}

fn side_at(sharpest: usize, level: usize) -> usize {
    (sharpest >> level).max(MIN_SIDE)
}

/// The outermost texels lie right on the map's edges. So those that meet there are equal, and filtering shows no seam.
fn directions(side: usize) -> Vec<Vec3> {
    let place = |index: usize| vec2((index % side) as f32, (index / side) as f32) / (side - 1) as f32;
    (0..side * side).map(|index| direction_at(place(index) * 2.0 - 1.0)).collect()
}

/// Up is in the middle, and down is in the corners.
fn direction_at(place: Vec2) -> Vec3 {
    let up = 1.0 - place.x.abs() - place.y.abs();
    let folded = place + place.signum() * up.min(0.0);
    vec3(folded.x, up, folded.y).normalize()
}
