//! A material's fields. Their doc comments are the inspector's tooltips.

use glam::{Vec2, Vec3, Vec4};

use super::{Channel, Filter, MapPlacing, Mapping, UvSet, Wrap};
use crate::Reflect;
use crate::assets::AssetRef;
use crate::document::Component;

/// A metallic-roughness material, as in glTF. Each texture multiplies its number or colour.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(icon = "sphere")]
pub struct Material {
    /// A material that gives this one every field that it does not set itself.
    #[reflect(asset = Material)]
    pub inherits: AssetRef,

    /// The colour, and in alpha the opacity.
    #[reflect(color, label = "Base colour")]
    pub base_color: Vec4,
    /// Read as sRGB.
    #[reflect(asset = Texture, label = "Colour map")]
    pub base_color_texture: AssetRef,

    /// 0 for paint, wood or stone, and 1 for bare metal.
    #[reflect(range = 0.0..=1.0)]
    pub metallic: f32,
    /// Bright where it is metal. It multiplies Metallic.
    #[reflect(asset = Texture, label = "Metallic map")]
    pub metallic_texture: AssetRef,
    /// Packed maps, such as ARM and ORM, have it in blue.
    #[reflect(label = "Metallic in")]
    pub metallic_channel: Channel,

    /// 0 is a mirror, and 1 is matt.
    #[reflect(range = 0.0..=1.0)]
    pub roughness: f32,
    /// Bright where it is matt. It multiplies Roughness.
    #[reflect(asset = Texture, label = "Roughness map")]
    pub roughness_texture: AssetRef,
    /// Packed maps, such as ARM and ORM, have it in green.
    #[reflect(label = "Roughness in")]
    pub roughness_channel: Channel,
    /// The map holds gloss or smoothness, which is the opposite of roughness.
    #[reflect(label = "Is gloss")]
    pub roughness_is_gloss: bool,

    /// In tangent space.
    #[reflect(asset = Texture, label = "Normal map")]
    pub normal_texture: AssetRef,
    /// How steep the bumps are.
    #[reflect(label = "Bump strength", step = 0.01)]
    pub normal_strength: f32,

    /// Gives the other maps depth, by parallax. White lies on the surface, and black deepest below it.
    #[reflect(asset = Texture, label = "Height map")]
    pub height_texture: AssetRef,
    /// The channel of the height map that is read. Red suits a grey image.
    #[reflect(label = "Height in")]
    pub height_channel: Channel,
    /// How deep black lies, as a share of one repeat. 0.03 is 3 cm on a texture that covers a metre.
    #[reflect(range = 0.0..=0.2, step = 0.001, label = "Depth")]
    pub parallax_depth: f32,

    /// Fine grain over the base colour. Middle grey changes nothing, darker darkens and lighter lightens.
    #[reflect(asset = Texture, label = "Detail colour")]
    pub detail_color_texture: AssetRef,
    /// How much of the detail colour applies.
    #[reflect(range = 0.0..=1.0, label = "Detail amount")]
    pub detail_color_strength: f32,
    /// Fine bumps on top of those of the normal map.
    #[reflect(asset = Texture, label = "Detail normals")]
    pub detail_normal_texture: AssetRef,
    /// How steep the fine bumps are.
    #[reflect(label = "Detail bumps", step = 0.01)]
    pub detail_normal_strength: f32,
    /// How many times the detail maps repeat within one repeat of the others.
    #[reflect(step = 0.05)]
    pub detail_tiling: Vec2,

    /// Darkens the light of the sky in creases.
    #[reflect(asset = Texture, label = "Occlusion map")]
    pub occlusion_texture: AssetRef,
    /// Packed maps, such as ARM and ORM, have it in red.
    #[reflect(label = "Occlusion in")]
    pub occlusion_channel: Channel,
    /// How much the occlusion map darkens. 0 turns it off.
    #[reflect(range = 0.0..=1.0, label = "Darkening")]
    pub occlusion_strength: f32,
    /// For occlusion baked on the model's second UV set. It is then not tiled.
    #[reflect(label = "On UV set 2")]
    pub occlusion_is_baked: bool,

    /// The colour that it glows in. It lights nothing else.
    #[reflect(color)]
    pub emission: Vec3,
    /// Multiplies the emission colour.
    #[reflect(range = 0.0.., step = 0.05, label = "Glow strength")]
    pub emission_strength: f32,
    /// Read as sRGB.
    #[reflect(asset = Texture, label = "Emission map")]
    pub emission_texture: AssetRef,

    /// How much light passes through, tinted by the base colour. 1 is glass or water. Reflections stay as strong.
    #[reflect(range = 0.0..=1.0)]
    pub transmission: f32,
    /// Bright where light passes through. It multiplies Transmission.
    #[reflect(asset = Texture, label = "Transmission map")]
    pub transmission_texture: AssetRef,
    /// glTF has it in red.
    #[reflect(label = "Transmission in")]
    pub transmission_channel: Channel,
    /// How far light travels inside, before the object is scaled. 0 is a thin sheet, which bends and absorbs nothing.
    #[reflect(range = 0.0.., step = 0.005, unit = "m")]
    pub thickness: f32,
    /// Bright where it is thick. It multiplies Thickness.
    #[reflect(asset = Texture, label = "Thickness map")]
    pub thickness_texture: AssetRef,
    /// glTF has it in green.
    #[reflect(label = "Thickness in")]
    pub thickness_channel: Channel,
    /// The colour that white light turns into on its way through. White absorbs nothing.
    #[reflect(color, label = "Inner colour")]
    pub attenuation_color: Vec3,
    /// How far light travels inside until it has the inner colour.
    #[reflect(range = 0.0001.., step = 0.01, unit = "m", label = "Colour distance")]
    pub attenuation_distance: f32,

    /// The index of refraction: how much it bends and reflects light. Water has 1.33, glass 1.5 and diamond 2.42.
    #[reflect(range = 1.0.., step = 0.005, label = "IOR")]
    pub ior: f32,
    /// How strongly a non-metal reflects. 0 turns its reflections off.
    #[reflect(range = 0.0..=1.0)]
    pub specular: f32,
    /// Bright where it reflects. It multiplies Specular.
    #[reflect(asset = Texture, label = "Specular map")]
    pub specular_texture: AssetRef,
    /// glTF has it in alpha. Red suits a grey image.
    #[reflect(label = "Specular in")]
    pub specular_channel: Channel,
    /// Tints what a non-metal reflects when it is seen head on.
    #[reflect(color, label = "Specular tint")]
    pub specular_color: Vec3,
    /// Read as sRGB. It multiplies the specular tint.
    #[reflect(asset = Texture, label = "Tint map")]
    pub specular_color_texture: AssetRef,

    /// A clear layer on top, with reflections of its own, as on car paint or varnished wood.
    #[reflect(range = 0.0..=1.0)]
    pub clearcoat: f32,
    /// Bright where it is coated. It multiplies Clearcoat.
    #[reflect(asset = Texture, label = "Coat map")]
    pub clearcoat_texture: AssetRef,
    /// glTF has it in red.
    #[reflect(label = "Coat in")]
    pub clearcoat_channel: Channel,
    /// 0 is a polished coat, and 1 a matt one.
    #[reflect(range = 0.0..=1.0, label = "Coat roughness")]
    pub clearcoat_roughness: f32,
    /// Bright where the coat is matt. It multiplies Coat roughness.
    #[reflect(asset = Texture, label = "Coat rough map")]
    pub clearcoat_roughness_texture: AssetRef,
    /// glTF has it in green.
    #[reflect(label = "Coat rough in")]
    pub clearcoat_roughness_channel: Channel,
    /// The coat's own bumps. Without them it lies smooth over those of the normal map.
    #[reflect(asset = Texture, label = "Coat normals")]
    pub clearcoat_normal_texture: AssetRef,
    /// How steep the coat's bumps are.
    #[reflect(label = "Coat bumps", step = 0.01)]
    pub clearcoat_normal_strength: f32,

    /// The soft shine of fibres toward the edges, as on velvet. Black turns it off.
    #[reflect(color, label = "Sheen")]
    pub sheen_color: Vec3,
    /// Read as sRGB. It multiplies Sheen.
    #[reflect(asset = Texture, label = "Sheen map")]
    pub sheen_color_texture: AssetRef,
    /// Low keeps the sheen to the edges, and high spreads it like dust.
    #[reflect(range = 0.0..=1.0)]
    pub sheen_roughness: f32,
    /// Bright where the sheen spreads. It multiplies Sheen roughness.
    #[reflect(asset = Texture, label = "Sheen rough map")]
    pub sheen_roughness_texture: AssetRef,
    /// glTF has it in alpha. Red suits a grey image.
    #[reflect(label = "Sheen rough in")]
    pub sheen_roughness_channel: Channel,

    /// Whether it is solid, has holes, fades, or adds its light.
    #[reflect(label = "Alpha")]
    pub alpha_mode: AlphaMode,
    /// Where opacity is below this, there is a hole.
    #[reflect(range = 0.0..=1.0, label = "Cut-off")]
    pub alpha_cut_off: f32,
    /// For opacity that is not in the colour map's alpha.
    #[reflect(asset = Texture, label = "Opacity map")]
    pub opacity_texture: AssetRef,
    /// The channel of the opacity map that is read. Red suits a grey image.
    #[reflect(label = "Opacity in")]
    pub opacity_channel: Channel,
    /// Shows the back of each face too.
    #[reflect(label = "Double-sided")]
    pub double_sided: bool,
    /// Shows the base colour as it is, whatever the light.
    pub unlit: bool,

    /// Whether the textures follow the model's UVs, or are cast on from three sides.
    pub mapping: Mapping,
    /// How sharply one side's texture gives way to the next.
    #[reflect(range = 1.0..=32.0, label = "Sharpness")]
    pub triplanar_sharpness: f32,
    /// How many times the textures repeat. With triplanar mapping, how many times in a metre.
    #[reflect(label = "Tiling", step = 0.02)]
    pub uv_tiling: Vec2,
    /// Slides the textures. 1 is a whole repeat.
    #[reflect(label = "Offset", step = 0.005)]
    pub uv_offset: Vec2,
    /// Counter-clockwise, about the UV origin.
    #[reflect(label = "Rotation", unit = "°", step = 0.5)]
    pub uv_rotation: f32,
    /// A model with only one set uses that.
    #[reflect(label = "UV set")]
    pub uv_set: UvSet,
    /// Whether the textures look smooth, or show their pixels.
    pub filter: Filter,
    /// What lies beyond a texture's left and right edges.
    #[reflect(label = "Wrap U")]
    pub wrap_u: Wrap,
    /// What lies beyond a texture's top and bottom edges.
    #[reflect(label = "Wrap V")]
    pub wrap_v: Wrap,
    /// Maps that lie otherwise than the rest, as a fine normal map over a coarse colour map does.
    #[reflect(label = "Placed apart")]
    pub own_placings: Vec<MapPlacing>,
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum AlphaMode {
    /// Solid, whatever its opacity.
    #[default]
    Opaque,
    /// Solid or a hole, as for leaves and fences.
    #[reflect(label = "Cut-out")]
    CutOut,
    /// Fades, reflections and all, as for smoke and ghosts. Glass uses Transmission instead.
    Blend,
    /// Adds its light to what is behind, as for flames and holograms. Black is invisible.
    Additive,
}

impl Component for Material {
    const NAME: &'static str = "Material";
}

crate::reflect::defaults! {
    Material {
        base_color: Vec4::ONE,
        metallic_channel: Channel::Blue,
        roughness: 0.7,
        roughness_channel: Channel::Green,
        normal_strength: 1.0,
        parallax_depth: 0.03,
        detail_color_strength: 1.0,
        detail_normal_strength: 1.0,
        detail_tiling: Vec2::splat(8.0),
        occlusion_strength: 1.0,
        emission_strength: 1.0,
        thickness_channel: Channel::Green,
        attenuation_color: Vec3::ONE,
        attenuation_distance: 1.0,
        ior: 1.5,
        specular: 1.0,
        specular_color: Vec3::ONE,
        clearcoat_roughness_channel: Channel::Green,
        clearcoat_normal_strength: 1.0,
        sheen_roughness: 0.5,
        alpha_cut_off: 0.5,
        triplanar_sharpness: 4.0,
        uv_tiling: Vec2::ONE;
        inherits, base_color_texture, metallic, metallic_texture, roughness_texture, roughness_is_gloss, normal_texture,
        height_texture, height_channel, detail_color_texture, detail_normal_texture, occlusion_texture,
        occlusion_channel, occlusion_is_baked, emission, emission_texture, transmission, transmission_texture,
        transmission_channel, thickness, thickness_texture, specular_texture, specular_channel, specular_color_texture,
        clearcoat, clearcoat_texture, clearcoat_channel, clearcoat_roughness, clearcoat_roughness_texture,
        clearcoat_normal_texture, sheen_color, sheen_color_texture, sheen_roughness_texture, sheen_roughness_channel,
        alpha_mode, opacity_texture, opacity_channel, double_sided, unlit, mapping, uv_offset, uv_rotation, uv_set,
        filter, wrap_u, wrap_v, own_placings
    }
}
