//! Tells what a texture is for from its name, by the habits of Poly Haven, ambientCG, Substance and Material Maker.

use engine_core::assets::{AssetKind, AssetRef};
use engine_core::material::{AlphaMode, Channel, Material};
use glam::Vec3;

/// Where a set has two that fill one slot, the later is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Height and the like, which no slot takes.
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
    /// Unity's: metal in red, smoothness in alpha.
    MetallicSmoothness,
    /// glTF's: roughness in green, metal in blue.
    MetallicRoughness,
    /// The same, with occlusion in red.
    Orm,
}

const ENDINGS: [(Role, &str); 13] = [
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
    (Role::Unused, "disp displacement height heightmap depth bump spec specular preview sss"),
];

/// A resolution, a format, or the word "map".
fn is_noise(word: &str) -> bool {
    let is_resolution = word.strip_suffix('k').is_some_and(|it| it.parse::<u8>().is_ok());
    is_resolution
        || word.parse::<u32>().is_ok_and(|size| size >= 256 && size.is_power_of_two())
        || ["jpg", "png", "map", "srgb"].contains(&word)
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
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Role;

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
            ("tiles_heightmap.png", Role::Unused, "tiles"),
            ("albedo.png", Role::Color, ""),
        ] {
            assert_eq!(Role::of(name), Some((role, set)), "{name}");
        }
        assert_eq!(Role::of("Bricks097.png"), None);
    }
}
