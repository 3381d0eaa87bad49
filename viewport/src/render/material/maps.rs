//! Chooses the maps that a draw reads, and binds them.

use std::sync::Arc;

use engine_core::image::ImageUse;
use engine_core::material::{Channel, Map, MapKind, Surface};
use engine_core::model::Geometry;
use glam::Mat3;

use crate::gl::{GlError, Program};
use crate::render::resources::Resources;
use crate::render::shaders::{IMAGE_UNIFORMS, MapSet, MapSource, units};

/// Where the driver lets a shader read too few images, the last ones give way, and their factors apply alone.
const BY_IMPORTANCE: [MapKind; MapKind::ALL.len()] = [
    MapKind::Color,
    MapKind::Opacity,
    MapKind::Emission,
    MapKind::Normal,
    MapKind::Roughness,
    MapKind::Metallic,
    MapKind::Transmission,
    MapKind::Occlusion,
    MapKind::Clearcoat,
    MapKind::SheenColor,
    MapKind::Thickness,
    MapKind::SpecularColor,
    MapKind::Specular,
    MapKind::ClearcoatRoughness,
    MapKind::SheenRoughness,
    MapKind::ClearcoatNormal,
    MapKind::Height,
    MapKind::DetailNormal,
    MapKind::DetailColor,
];

/// The maps of one draw, with each image and each placing listed once.
#[derive(Default)]
pub struct ChosenMaps<'a> {
    pub set: MapSet,
    images: Vec<(&'a Map, ImageUse)>,
    /// The corner that an affine matrix leaves free holds the UV set.
    placings: Vec<Mat3>,
}

impl<'a> ChosenMaps<'a> {
    /// Those of a surface's maps that `is_read` picks, as far as they fit into `max_images`.
    pub fn new(
        surface: &'a Surface,
        geometry: &Geometry,
        max_images: usize,
        is_read: impl Fn(MapKind) -> bool,
    ) -> Self {
        let mut chosen = Self::default();
        for kind in BY_IMPORTANCE {
            let Some(map) = surface.map(kind) else { continue };
            if !is_read(kind) {
                continue;
            }
            let usage = match surface.distance_range {
                Some(_) => ImageUse::DATA,
                None => kind.image_use(surface.alpha, map.sampler),
            };
            let Some(image) = chosen.image_for(map, usage, max_images.min(IMAGE_UNIFORMS.len())) else { continue };
            let placing = chosen.placing_for(map, geometry);
            chosen
                .set
                .insert(kind, MapSource { image: image as u8, placing: placing as u8, channel: map.channel as u8 });
        }
        chosen
    }

    fn image_for(&mut self, map: &'a Map, usage: ImageUse, max_images: usize) -> Option<usize> {
        // Alpha is linear in an image of colours too.
        let reads_only_alpha = !usage.is_color && map.channel == Channel::Alpha;
        let serves = |(other, other_usage): &(&Map, ImageUse)| {
            Arc::ptr_eq(&other.image, &map.image)
                && other.sampler == map.sampler
                && (*other_usage == usage || reads_only_alpha)
        };
        if let Some(shared) = self.images.iter().position(serves) {
            return Some(shared);
        }
        if self.images.len() >= max_images {
            return None;
        }
        self.images.push((map, usage));
        Some(self.images.len() - 1)
    }

    fn placing_for(&mut self, map: &Map, geometry: &Geometry) -> usize {
        let mut placing = Mat3::from(map.transform);
        placing.z_axis.z = uv_set(map, geometry) as f32;
        if let Some(shared) = self.placings.iter().position(|other| *other == placing) {
            return shared;
        }
        self.placings.push(placing);
        self.placings.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.images.is_empty()
    }

    /// Whether one of them uses the third or fourth UV set.
    pub fn need_more_uvs(&self) -> bool {
        self.placings.iter().any(|placing| placing.z_axis.z > 1.0)
    }

    pub fn bind(&self, resources: &mut Resources, program: &Program) -> Result<(), GlError> {
        for ((unit, uniform), (map, usage)) in (units::FIRST_MAP..).zip(IMAGE_UNIFORMS).zip(&self.images) {
            resources.bind_map(unit, map, *usage)?;
            program.set_unit(uniform, unit);
        }
        if !self.placings.is_empty() {
            program.set("u_placings", self.placings.as_slice());
        }
        Ok(())
    }
}

/// The UV set that a map is read with. A geometry that lacks the map's own has to use its first.
pub fn uv_set(map: &Map, geometry: &Geometry) -> usize {
    if geometry.uvs.get(map.uv_set).is_some_and(|uvs| !uvs.is_empty()) { map.uv_set } else { 0 }
}

#[cfg(test)]
mod tests {
    use engine_core::image::{Image, Pixels};

    use super::*;

    fn new_map() -> Map {
        Map::new(Arc::new(Image::new(1, 1, Pixels::Bytes(vec![255; 4]))))
    }

    #[test]
    fn past_the_limit_the_least_important_images_give_way_and_shared_ones_stay() {
        let mut surface = Surface::default();
        for kind in MapKind::ALL {
            *surface.map_mut(kind) = Some(new_map());
        }
        surface.metallic_map = surface.roughness_map.clone();
        surface.height_map = surface.roughness_map.clone();
        surface.sheen_roughness_map = surface.emission_map.clone().map(|map| Map { channel: Channel::Alpha, ..map });
        let chosen = ChosenMaps::new(&surface, &Geometry::default(), 5, |_| true);
        let kept: Vec<MapKind> = chosen.set.sources().map(|(kind, _)| kind).collect();
        use MapKind::{Color, Emission, Height, Metallic, Normal, Opacity, Roughness, SheenRoughness};
        assert_eq!(kept, [Color, Normal, Roughness, Metallic, Emission, Opacity, Height, SheenRoughness]);
        assert_eq!(chosen.images.len(), 5);
        assert_eq!(chosen.placings.len(), 1);
    }
}
