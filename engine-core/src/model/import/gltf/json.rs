//! The parts of glTF's JSON that are read. Every field has a default: `mod.rs` checks what matters.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use crate::model::Extras;

/// Declares structs with public fields, which are read from camel case and may all be left out.
macro_rules! objects {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$attribute])* pub $field: $type,)* }
    )*};
}

pub type Attributes = BTreeMap<String, usize>;

objects! {
    struct Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
    }
    struct Asset { version: String, generator: Value, copyright: Value, extras: Value, }
    struct RootExtensions {
        #[serde(rename = "KHR_lights_punctual")] punctual: Lights,
        #[serde(rename = "KHR_materials_variants")] variants: Variants,
        #[serde(rename = "OMI_physics_shape")] omi_shapes: Value,
        #[serde(rename = "OMI_physics_body")] omi_bodies: Value,
        #[serde(rename = "KHR_implicit_shapes")] khronos_shapes: Value,
        #[serde(rename = "KHR_physics_rigid_bodies")] khronos_bodies: Value,
        #[serde(rename = "VRM")] vrm_0: Value,
        #[serde(rename = "VRMC_vrm")] vrm_1: Value,
        #[serde(rename = "VRMC_vrm_animation")] vrm_animation: Value,
    }
    struct Variants { variants: Vec<Variant>, }
    struct Variant { name: Option<String>, }
    struct Lights { lights: Vec<Light>, }
    struct Light {
        r#type: String,
        color: Option<Vec3>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
        extras: Value,
    }
    struct Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32>, }
    struct Camera { perspective: Option<Lens>, orthographic: Option<Lens>, extras: Value, }
    struct Lens { yfov: f32, ymag: f32, znear: f32, zfar: Option<f32>, }
    struct Scene { nodes: Vec<usize>, extras: Value, }
    struct Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<Mat4>,
        translation: Vec3,
        rotation: Quat,
        scale: Option<Vec3>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Vec<f32>,
        extensions: NodeExtensions,
        extras: Value,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] punctual: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
        #[serde(rename = "OMI_physics_body")] omi_body: Option<Value>,
        #[serde(rename = "KHR_physics_rigid_bodies")] khronos_body: Option<Value>,
    }
    struct Visibility { visible: Option<bool>, }
    struct NodeLight { light: usize, }
    struct Instancing { attributes: Attributes, }
    struct Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f32>, extras: Value, }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
        extras: Value,
    }
    struct Lod { indices: usize, error: f32, }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Value>,
        #[serde(rename = "KHR_materials_variants")] variants: VariantMappings,
    }
    struct VariantMappings { mappings: Vec<VariantMapping>, }
    struct VariantMapping { material: usize, variants: Vec<usize>, }
    struct Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize>, }
    struct Animation { name: Option<String>, samplers: Vec<Keys>, channels: Vec<Channel>, extensions: Value, extras: Value, }
    struct Keys { input: usize, output: usize, interpolation: String, }
    struct Channel { sampler: usize, target: Target, }
    struct Target { node: Option<usize>, path: String, extensions: TargetExtensions, }
    struct TargetExtensions { #[serde(rename = "KHR_animation_pointer")] pointer: Pointer, }
    struct Pointer { pointer: String, }
    struct Material {
        name: Option<String>,
        pbr_metallic_roughness: Pbr,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: Vec3,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
        extras: Value,
    }
    struct Pbr {
        base_color_factor: Option<Vec4>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")] emission: Emission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<Glossy>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
        #[serde(rename = "KHR_materials_volume")] volume: Volume,
        #[serde(rename = "KHR_materials_ior")] ior: Ior,
        #[serde(rename = "KHR_materials_specular")] specular: Specular,
        #[serde(rename = "KHR_materials_clearcoat")] clearcoat: Clearcoat,
        #[serde(rename = "KHR_materials_sheen")] sheen: Option<Sheen>,
    }
    struct Transmission { transmission_factor: f32, transmission_texture: Option<TextureUse>, }
    struct Volume {
        thickness_factor: f32,
        thickness_texture: Option<TextureUse>,
        attenuation_distance: Option<f32>,
        attenuation_color: Option<Vec3>,
    }
    struct Ior { ior: Option<f32>, }
    struct Specular {
        specular_factor: Option<f32>,
        specular_texture: Option<TextureUse>,
        specular_color_factor: Option<Vec3>,
        specular_color_texture: Option<TextureUse>,
    }
    struct Clearcoat {
        clearcoat_factor: f32,
        clearcoat_texture: Option<TextureUse>,
        clearcoat_roughness_factor: f32,
        clearcoat_roughness_texture: Option<TextureUse>,
        clearcoat_normal_texture: Option<TextureUse>,
    }
    struct Sheen {
        sheen_color_factor: Vec3,
        sheen_color_texture: Option<TextureUse>,
        sheen_roughness_factor: f32,
        sheen_roughness_texture: Option<TextureUse>,
    }
    struct OwnExtras {
        height_texture: Option<TextureUse>,
        parallax_depth: Option<f32>,
        detail_color_texture: Option<TextureUse>,
        detail_normal_texture: Option<TextureUse>,
        normal_texture_is_stand_in: bool,
        additive: Option<Pbr>,
        triplanar: Option<Triplanar>,
    }
    struct Triplanar { space: String, sharpness: Option<f32>, }
    struct Emission { emissive_strength: Option<f32>, }
    struct Glossy {
        diffuse_factor: Option<Vec4>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<Vec3>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    struct TextureUse {
        index: usize,
        tex_coord: usize,
        #[serde(alias = "scale")] strength: Option<f32>,
        extensions: TextureUseExtensions,
    }
    struct TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: UvTransform, }
    struct UvTransform { offset: Vec2, rotation: f32, scale: Option<Vec2>, tex_coord: Option<usize>, }
    struct Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions, }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")] webp: Source,
        #[serde(rename = "KHR_texture_basisu")] basis: Source,
        #[serde(rename = "MSFT_texture_dds")] dds: Source,
        #[serde(rename = "QUINTET_texture_ktx2")] ktx2: Source,
    }
    struct Source { source: Option<usize>, }
    struct Image { uri: Option<String>, buffer_view: Option<usize>, }
    struct Sampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32, }
    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    struct Sparse { count: usize, indices: SparseData, values: SparseData, }
    struct SparseData { buffer_view: usize, byte_offset: usize, component_type: u32, }
    struct View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: ViewExtensions,
    }
    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    struct Buffer { uri: Option<String>, }
}

/// Extras may be any JSON. What is not an object gets a name.
pub fn extras(given: &Value) -> Extras {
    match given {
        Value::Null => Extras::new(),
        Value::Object(fields) => fields.clone(),
        other => Extras::from_iter([("extras".to_owned(), other.clone())]),
    }
}

/// `items[index]`, or an error that names what was asked for.
pub fn item<'a, T>(items: &'a [T], index: usize, noun: &str) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("{noun} {index} is used but does not exist"))
}

/// glTF lets an integer be written as `3.0`. Few files do that, so it is the second try.
pub fn parse(text: &str) -> serde_json::Result<Root> {
    serde_json::from_str(text).or_else(|first_error| {
        let mut value = serde_json::from_str(text)?;
        make_integers(&mut value);
        serde_json::from_value(value).or(Err(first_error))
    })
}

/// Turns each number that could be an index or a count into an integer.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                make_integers(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                make_integers(field);
            }
        }
        _ => {
            if let Some(number) = value.as_f64()
                && number == f64::from(number as u32)
            {
                *value = (number as u32).into();
            }
        }
    }
}
