//! How each of a surface's maps reaches the shader.

use engine_core::material::{Channel, MapKind};

/// The uniforms for the distinct images of a variant. It can have no more.
pub const IMAGE_UNIFORMS: [&str; 16] = [
    "u_image_0",
    "u_image_1",
    "u_image_2",
    "u_image_3",
    "u_image_4",
    "u_image_5",
    "u_image_6",
    "u_image_7",
    "u_image_8",
    "u_image_9",
    "u_image_10",
    "u_image_11",
    "u_image_12",
    "u_image_13",
    "u_image_14",
    "u_image_15",
];

/// Defined in a variant that reads this kind of map.
fn define(kind: MapKind) -> &'static str {
    match kind {
        MapKind::Color => "BASE_COLOR_MAP",
        MapKind::Normal => "NORMAL_MAP",
        MapKind::Roughness => "ROUGHNESS_MAP",
        MapKind::Metallic => "METALLIC_MAP",
        MapKind::Emission => "EMISSION_MAP",
        MapKind::Opacity => "OPACITY_MAP",
        MapKind::Occlusion => "OCCLUSION_MAP",
        MapKind::Height => "HEIGHT_MAP",
        MapKind::Transmission => "TRANSMISSION_MAP",
        MapKind::Thickness => "THICKNESS_MAP",
        MapKind::Specular => "SPECULAR_MAP",
        MapKind::SpecularColor => "SPECULAR_COLOR_MAP",
        MapKind::Clearcoat => "CLEARCOAT_MAP",
        MapKind::ClearcoatRoughness => "CLEARCOAT_ROUGHNESS_MAP",
        MapKind::ClearcoatNormal => "CLEARCOAT_NORMAL_MAP",
        MapKind::SheenColor => "SHEEN_COLOR_MAP",
        MapKind::SheenRoughness => "SHEEN_ROUGHNESS_MAP",
        MapKind::DetailColor => "DETAIL_COLOR_MAP",
        MapKind::DetailNormal => "DETAIL_NORMAL_MAP",
    }
}

/// Where a variant reads a map. Maps that share both an image and a placing cost one read between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapSource {
    /// An index into [`IMAGE_UNIFORMS`].
    pub image: u8,
    /// An index into the matrices of `u_placings`.
    pub placing: u8,
    pub channel: u8,
}

/// The maps that a variant reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MapSet([Option<MapSource>; MapKind::ALL.len()]);

impl MapSet {
    /// Each with an image and a placing of its own, for as long as there are images.
    pub fn of(is_read: impl Fn(MapKind) -> bool) -> Self {
        let mut maps = Self::default();
        for (index, kind) in (0..).zip(MapKind::ALL.into_iter().filter(|kind| is_read(*kind))) {
            let image = index % IMAGE_UNIFORMS.len() as u8;
            maps.insert(kind, MapSource { image, placing: index, channel: Channel::Red as u8 });
        }
        maps
    }

    pub fn insert(&mut self, kind: MapKind, source: MapSource) {
        self.0[kind as usize] = Some(source);
    }

    pub fn contains(self, kind: MapKind) -> bool {
        self.0[kind as usize].is_some()
    }

    pub fn sources(self) -> impl Iterator<Item = (MapKind, MapSource)> {
        MapKind::ALL.into_iter().filter_map(move |kind| Some((kind, self.0[kind as usize]?)))
    }

    /// The GLSL that names these maps, as `surface/maps.glsl` expects.
    pub fn declarations(self) -> String {
        let Some(last_image) = self.sources().map(|(_, source)| source.image).max() else { return String::new() };
        let last_placing = self.sources().map(|(_, source)| source.placing).max().unwrap_or(0);
        let images = IMAGE_UNIFORMS[..=usize::from(last_image)].join(", ");
        let mut text = format!("uniform sampler2D {images};\nuniform mat3 u_placings[{}];\n", last_placing + 1);
        for (kind, MapSource { image, placing, channel }) in self.sources() {
            let name = define(kind);
            text += &format!("#define {name} {}, u_placings[{placing}]\n", IMAGE_UNIFORMS[usize::from(image)]);
            text += &format!("#define {name}_CHANNEL {channel}\n");
        }
        text
    }
}
