//! Reads maps as a renderer would, to combine several into one image.

use glam::{Affine2, UVec2, Vec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::{Map, Wrap};

/// A combined image grows to keep the detail of a map that repeats within it, but no further than this.
const MAX_GROWN_SIDE: u32 = 4096;
/// As fine as a graphics card blends between two texels.
const SUBTEXELS: f32 = 256.0;

impl Wrap {
    /// The texel that `index` stands for, along a side of `length` texels.
    fn texel(self, index: f32, length: u32) -> u32 {
        let index = index as i64;
        let length = i64::from(length);
        if (0..length).contains(&index) {
            return index as u32;
        }
        let wrapped = match self {
            Self::Repeat => index.rem_euclid(length),
            Self::Clamp => index.clamp(0, length - 1),
            Self::Mirror => {
                let within_pair = index.rem_euclid(2 * length);
                within_pair.min(2 * length - 1 - within_pair)
            }
        };
        wrapped as u32
    }
}

impl Map {
    fn size(&self) -> UVec2 {
        UVec2::new(self.image.width, self.image.height)
    }

    /// Its linear values at a point, by its own transform, wrapping and filter.
    #[doc(hidden)]
    pub fn sample(&self, uv: Vec2, is_color: bool) -> Vec4 {
        let size = self.size();
        let [wrap_u, wrap_v] = self.sampler.wrap;
        let texel = |at: Vec2| self.image.texel(wrap_u.texel(at.x, size.x), wrap_v.texel(at.y, size.y), is_color);
        let place = self.transform.transform_point2(uv) * size.as_vec2();
        if self.sampler.nearest_when_magnified {
            return texel(place.floor());
        }
        let place = ((place - 0.5) * SUBTEXELS).round() / SUBTEXELS;
        let corner = place.floor();
        let share = place - corner;
        if share == Vec2::ZERO {
            return texel(corner);
        }
        let row = |left: Vec2| texel(left).lerp(texel(left + Vec2::X), share.x);
        row(corner).lerp(row(corner + Vec2::Y), share.y)
    }
}

/// Several maps that are to be combined into one image, laid over the one that repeats least.
#[derive(Clone)]
pub struct Alignment {
    /// The map that repeats least. The combined image takes its transform, UV set and sampler.
    pub carrier: Map,
    /// The maps, with transforms that start from the combined image's own UVs.
    pub layers: Vec<Map>,
    /// Whether the combined image is right everywhere. If not, it is right only within its first repeat, or not at all.
    pub is_exact: bool,
    size: UVec2,
}

impl Alignment {
    /// Aligns `maps`. `None` if there are none.
    pub fn of<'a>(maps: impl IntoIterator<Item = &'a Map>) -> Option<Self> {
        let mut layers: Vec<Map> = maps.into_iter().cloned().collect();
        let repeats = |map: &Map| map.transform.matrix2.determinant().abs();
        let carrier = layers.iter().min_by(|a, b| repeats(a).total_cmp(&repeats(b)))?.clone();
        let mut size = UVec2::ONE;
        let mut is_exact = true;
        for layer in &mut layers {
            let relative = layer.transform * carrier.transform.inverse();
            let is_same = layer.transform == carrier.transform || !relative.is_finite();
            layer.transform = if is_same { Affine2::IDENTITY } else { relative };
            let axes = layer.transform.matrix2;
            let detail = layer.size().as_vec2() * Vec2::new(axes.x_axis.length(), axes.y_axis.length());
            size = size.max(detail.round().as_uvec2().min(layer.size().max(UVec2::splat(MAX_GROWN_SIDE))));
            let repeats_whole = axes.to_cols_array().iter().all(|times| (times - times.round()).abs() < 1e-3);
            is_exact &= layer.uv_set == carrier.uv_set && repeats_whole;
        }
        Some(Self { carrier, layers, is_exact, size })
    }

    /// The combined image. `texel` is given the UV of each pixel's centre.
    pub fn paint(&self, texel: impl Fn(Vec2) -> [u8; 4] + Sync) -> RgbaImage {
        let mut image = RgbaImage::new(self.size.x, self.size.y);
        image.par_chunks_mut(self.size.x as usize * 4).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
                *pixel = texel((Vec2::new(x as f32, y as f32) + 0.5) / self.size.as_vec2());
            }
        });
        image
    }

    /// A map of the combined image.
    pub fn map(&self, image: RgbaImage) -> Map {
        Map { image: std::sync::Arc::new(image.into()), ..self.carrier.clone() }
    }
}
