//! What the demo's models are made of.

use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Substance {
    Sandstone,
    Limestone,
    Paving,
    Plaster,
    Terracotta,
    Wood,
    Iron,
    Brass,
    Grass,
    Leaves,
    Cypress,
    Blossom,
    Oranges,
    Cloth,
    Glass,
    Water,
    Flame,
    Skin,
}

struct Appearance {
    /// As `0xRRGGBB`.
    srgb: u32,
    roughness: f32,
    /// How much one piece differs in shade from the next.
    variation: f32,
}

fn linear_from_srgb(byte: u8) -> f32 {
    let linear = ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
    (linear * 1e3).round() / 1e3
}

impl Substance {
    fn appearance(self) -> Appearance {
        let (srgb, roughness, variation) = match self {
            Self::Sandstone => (0xd2ab7c, 0.9, 0.28),
            Self::Limestone => (0xeadfc8, 0.8, 0.14),
            Self::Paving => (0xb9a893, 0.85, 0.3),
            Self::Plaster => (0xf0dcb8, 0.95, 0.0),
            Self::Terracotta => (0xc8633c, 0.75, 0.4),
            Self::Wood => (0x96653d, 0.7, 0.3),
            Self::Iron => (0x3a3b40, 0.5, 0.0),
            Self::Brass => (0xe8bb60, 0.3, 0.0),
            Self::Grass => (0x7fa548, 1.0, 0.1),
            Self::Leaves => (0x679c41, 0.9, 0.4),
            Self::Cypress => (0x3f7447, 0.9, 0.3),
            Self::Blossom => (0xe8609a, 0.9, 0.4),
            Self::Oranges => (0xffa02c, 0.5, 0.1),
            Self::Cloth => (0x25709c, 0.9, 0.1),
            Self::Glass => (0x26384a, 0.1, 0.2),
            Self::Water => (0x38b4cf, 0.06, 0.0),
            Self::Flame => (0xffd590, 1.0, 0.0),
            Self::Skin => (0xe9b48c, 0.7, 0.0),
        };
        Appearance { srgb, roughness, variation }
    }

    pub fn variation(self) -> f32 {
        self.appearance().variation
    }

    /// The base colour, in linear RGBA.
    pub fn color(self) -> glam::Vec4 {
        let [_, red, green, blue] = self.appearance().srgb.to_be_bytes().map(linear_from_srgb);
        let alpha = if self == Self::Water { 0.8 } else { 1.0 };
        glam::vec4(red, green, blue, alpha)
    }

    pub fn roughness(self) -> f32 {
        self.appearance().roughness
    }

    pub fn to_gltf(self) -> Value {
        let rounded = |number: f32| (f64::from(number) * 1e3).round() / 1e3;
        let mut material = json!({
            "name": format!("{self:?}"),
            "pbrMetallicRoughness": {
                "baseColorFactor": self.color().to_array().map(rounded),
                "metallicFactor": u8::from(self == Self::Brass),
                "roughnessFactor": rounded(self.roughness()),
            },
        });
        match self {
            Self::Water => material["alphaMode"] = "BLEND".into(),
            Self::Flame => material["emissiveFactor"] = json!([1.0, 0.62, 0.2]),
            Self::Cloth => material["doubleSided"] = true.into(),
            _ => {}
        }
        material
    }
}
