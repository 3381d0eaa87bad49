//! How each of a surface's maps reaches the shader.

use engine_core::material::MapKind;

use super::units;

pub struct MapSlot {
    pub kind: MapKind,
    /// Defined in a variant that reads this map.
    pub define: &'static str,
    pub sampler_uniform: &'static str,
    /// The uniform for the matrix that places it on the UVs.
    pub transform_uniform: &'static str,
    /// The uniform that picks one of its channels.
    pub channel_uniform: &'static str,
}

macro_rules! slot {
    ($kind:ident, $define:literal, $uniform:literal) => {
        MapSlot {
            kind: MapKind::$kind,
            define: $define,
            sampler_uniform: $uniform,
            transform_uniform: concat!($uniform, "_uv"),
            channel_uniform: concat!($uniform, "_channel"),
        }
    };
}

pub const MAP_SLOTS: &[MapSlot] = &[
    slot!(Color, "BASE_COLOR_MAP", "u_base_color_map"),
    slot!(Metallic, "METALLIC_MAP", "u_metallic_map"),
    slot!(Roughness, "ROUGHNESS_MAP", "u_roughness_map"),
    slot!(Normal, "NORMAL_MAP", "u_normal_map"),
    slot!(Occlusion, "OCCLUSION_MAP", "u_occlusion_map"),
    slot!(Emission, "EMISSION_MAP", "u_emission_map"),
    slot!(Opacity, "OPACITY_MAP", "u_opacity_map"),
];

/// The maps that a variant reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MapSet([bool; MAP_SLOTS.len()]);

impl MapSet {
    pub fn of(is_read: impl Fn(MapKind) -> bool) -> Self {
        Self(std::array::from_fn(|index| is_read(MAP_SLOTS[index].kind)))
    }

    pub fn contains(self, kind: MapKind) -> bool {
        self.slots().any(|(_, slot)| slot.kind == kind)
    }

    /// Each map in it, with its texture unit.
    pub fn slots(self) -> impl Iterator<Item = (u32, &'static MapSlot)> {
        let all = (units::FIRST_MAP..).zip(MAP_SLOTS);
        all.zip(self.0).filter(|(_, is_read)| *is_read).map(|(slot, _)| slot)
    }
}
