//! Tells what a texture is for from its name, by the habits of Poly Haven, ambientCG, Substance and Material Maker.

use engine_core::assets::{AssetKind, AssetRef};
use engine_core::material::{AlphaMode, Channel, MapKind, Material};
use glam::Vec3;

/// Where a set has two that fill one slot, the later is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A preview, or a map that programs mean different things by, such as a specular one.
    Unused,
    Color,
    NormalDirectX,
    Normal,
    Gloss,
    Roughness,
    Metallic,
    Occlusion,
    Emission,
    Opacity,
    Height,
    /// A map of glass, a coat, sheen or detail.
    Layer(MapKind),
    /// Unity's: metal in red, smoothness in alpha.
    MetallicSmoothness,
    /// glTF's: roughness in green, metal in blue.
    MetallicRoughness,
    /// The same, with occlusion in red.
    Orm,
}

const ENDINGS: [(Role, &str); 17] = [
    (Role::Color, "basecolor basecolour color colour col albedo alb diffuse diff bc d albedotransparency"),
    (Role::NormalDirectX, "normaldx nordx normaldirectx nrmdx"),
    (Role::Normal, "normal normalgl norgl normalopengl nor norm nrm n normals"),
    (Role::Gloss, "gloss glossiness smoothness"),
    (Role::Roughness, "roughness rough rgh r"),
    (Role::Metallic, "metallic metalness metal metalic m"),
    (Role::Occlusion, "ao occlusion ambientocclusion mixedao occ"),
    (Role::Emission, "emission emissive emit e"),
    (Role::Opacity, "opacity alpha"),
    (Role::MetallicSmoothness, "metallicsmoothness"),
    (Role::MetallicRoughness, "metallicroughness roughnessmetallic"),
    (Role::Orm, "arm orm occlusionroughnessmetallic"),
    (Role::Height, "disp displacement height heightmap parallax"),
    (Role::Layer(MapKind::Clearcoat), "clearcoat"),
    (Role::Layer(MapKind::ClearcoatRoughness), "clearcoatroughness"),
    (Role::Layer(MapKind::ClearcoatNormal), "clearcoatnormal"),
    (Role::Unused, "depth bump spec specular preview sss"),
];

/// These count only as one word: `fur_coat_normal` is the normal map of a fur coat.
const LAST_WORDS: [(MapKind, &str); 10] = [
    (MapKind::Transmission, "transmission transmissive"),
    (MapKind::Thickness, "thickness"),
    (MapKind::SpecularColor, "speculartint"),
    (MapKind::Clearcoat, "coatweight coatopacity"),
    (MapKind::ClearcoatRoughness, "coatroughness"),
    (MapKind::ClearcoatNormal, "coatnormal"),
    (MapKind::SheenColor, "sheen sheencolor sheencolour"),
    (MapKind::SheenRoughness, "sheenroughness"),
    (MapKind::DetailColor, "detailalbedo detailcolor detailcolour"),
    (MapKind::DetailNormal, "detailnormal"),
];

/// A resolution, a format, or the word "map".
fn is_noise(word: &str) -> bool {
    let is_resolution = word.strip_suffix('k').is_some_and(|it| it.parse::<u8>().is_ok());
    is_resolution
        || word.parse::<u32>().is_ok_and(|size| size >= 256 && size.is_power_of_two())
        || ["jpg", "png", "exr", "dds", "ktx2", "map", "srgb"].contains(&word)
}

fn without_last_word(name: &str) -> (&str, String) {
    let (rest, word) = name.rsplit_once(['_', '-', ' ', '.']).unwrap_or(("", name));
    (rest, word.to_lowercase())
}

fn without_noise(mut name: &str) -> &str {
    while let (rest, word) = without_last_word(name)
        && is_noise(&word)
    {
        name = rest;
    }
    name
}

impl Role {
    /// The role that a texture's path claims, and the name of its set, which may be empty.
    pub fn of(path: &str) -> Option<(Self, &str)> {
        let mut rest = without_noise(AssetKind::title(path));
        let (set, last) = without_last_word(rest);
        if let Some((kind, _)) = LAST_WORDS.iter().find(|(_, words)| words.split(' ').any(|known| known == last)) {
            return Some((Self::Layer(*kind), without_noise(set)));
        }
        let mut ending = String::new();
        let mut found = None;
        // The longest ending wins: "nor_dx" is not "dx", nor is "metallic_roughness" plain roughness.
        for _ in 0..3 {
            let (before, word) = without_last_word(rest);
            rest = before;
            ending.insert_str(0, &word);
            if let Some((role, _)) = ENDINGS.iter().find(|(_, endings)| endings.split(' ').any(|known| known == ending))
            {
                found = Some((*role, without_noise(rest)));
            }
        }
        found
    }

    /// The role of a texture that holds only this map.
    pub fn for_map(kind: MapKind) -> Self {
        match kind {
            MapKind::Color => Self::Color,
            MapKind::Normal => Self::Normal,
            MapKind::Roughness => Self::Roughness,
            MapKind::Metallic => Self::Metallic,
            MapKind::Emission => Self::Emission,
            MapKind::Opacity => Self::Opacity,
            MapKind::Occlusion => Self::Occlusion,
            MapKind::Height => Self::Height,
            other => Self::Layer(other),
        }
    }

    /// Fills this role's slots, and sets their factors so that the texture shows as it is.
    pub fn fill(self, material: &mut Material, texture: &AssetRef) {
        let [metallic, roughness, occlusion] = match self {
            Self::Metallic => [Some(Channel::Red), None, None],
            Self::Roughness | Self::Gloss => [None, Some(Channel::Red), None],
            Self::Occlusion => [None, None, Some(Channel::Red)],
            Self::MetallicSmoothness => [Some(Channel::Red), Some(Channel::Alpha), None],
            Self::MetallicRoughness => [Some(Channel::Blue), Some(Channel::Green), None],
            Self::Orm => [Some(Channel::Blue), Some(Channel::Green), Some(Channel::Red)],
            _ => [None; 3],
        };
        if let Some(channel) = metallic {
            material.metallic_texture = texture.clone();
            material.metallic_channel = channel;
            material.metallic = 1.0;
        }
        if let Some(channel) = roughness {
            material.roughness_texture = texture.clone();
            material.roughness_channel = channel;
            material.roughness = 1.0;
            material.roughness_is_gloss = matches!(self, Self::Gloss | Self::MetallicSmoothness);
        }
        if let Some(channel) = occlusion {
            material.occlusion_texture = texture.clone();
            material.occlusion_channel = channel;
        }
        match self {
            Self::Color => material.base_color_texture = texture.clone(),
            Self::Normal | Self::NormalDirectX => material.normal_texture = texture.clone(),
            Self::Emission => {
                material.emission_texture = texture.clone();
                if material.emission == Vec3::ZERO {
                    material.emission = Vec3::ONE;
                }
            }
            Self::Opacity => {
                material.opacity_texture = texture.clone();
                if material.alpha_mode == AlphaMode::Opaque {
                    material.alpha_mode = AlphaMode::CutOut;
                }
            }
            Self::Height => fill_layer(material, MapKind::Height, texture),
            Self::Layer(kind) => fill_layer(material, kind, texture),
            _ => {}
        }
    }
}

/// How thick a volume is where its thickness map is white, until the artist says otherwise.
const FIRST_THICKNESS: f32 = 0.1;

fn fill_layer(material: &mut Material, kind: MapKind, texture: &AssetRef) {
    *material.texture_mut(kind) = texture.clone();
    material.set_channel(kind, Channel::Red);
    match kind {
        MapKind::Transmission => material.transmission = 1.0,
        MapKind::Thickness if material.thickness == 0.0 => material.thickness = FIRST_THICKNESS,
        MapKind::Specular => material.specular = 1.0,
        MapKind::Clearcoat => material.clearcoat = 1.0,
        MapKind::ClearcoatRoughness => material.clearcoat_roughness = 1.0,
        MapKind::SheenColor if material.sheen_color == Vec3::ZERO => material.sheen_color = Vec3::ONE,
        MapKind::SheenRoughness => material.sheen_roughness = 1.0,
        _ => {}
    }
    if matches!(kind, MapKind::ClearcoatRoughness | MapKind::ClearcoatNormal) && material.clearcoat == 0.0 {
        material.clearcoat = 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::{MapKind, Role};

    #[test]
    fn each_makers_names_are_understood() {
        for (name, role, set) in [
            ("rusty_metal_02_diff_4k.jpg", Role::Color, "rusty_metal_02"),
            ("rusty_metal_02_nor_dx_4k.png", Role::NormalDirectX, "rusty_metal_02"),
            ("a/stone_arm_1k.jpg", Role::Orm, "stone"),
            ("Bricks097_1K-JPG_NormalGL.jpg", Role::Normal, "Bricks097"),
            ("Bricks097_1K-JPG_AmbientOcclusion.jpg", Role::Occlusion, "Bricks097"),
            ("Crate Lid_Base_Color.png", Role::Color, "Crate Lid"),
            ("Crate_Mixed_AO.png", Role::Occlusion, "Crate"),
            ("Crate_OcclusionRoughnessMetallic.tga", Role::Orm, "Crate"),
            ("tiles_heightmap.png", Role::Height, "tiles"),
            ("stone_disp_4k.exr", Role::Height, "stone"),
            ("stone_spec_4k.jpg", Role::Unused, "stone"),
            ("Car_CoatNormal.png", Role::Layer(MapKind::ClearcoatNormal), "Car"),
            ("car_clear_coat_roughness.png", Role::Layer(MapKind::ClearcoatRoughness), "car"),
            ("fur_coat_normal.png", Role::Normal, "fur_coat"),
            ("albedo.png", Role::Color, ""),
        ] {
            assert_eq!(Role::of(name), Some((role, set)), "{name}");
        }
        assert_eq!(Role::of("Bricks097.png"), None);
    }
}
