//! Names what a glTF file holds that Quintet does not support.

use rustc_hash::FxHashSet;

use super::json;
use crate::model::Geometry;
use crate::model::link::LeftOut;

const UNDERSTOOD: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    // Only for a node's pose. Each channel that points at something else is noted by itself.
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_implicit_shapes",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    "OMI_physics_body",
    "OMI_physics_shape",
    "QUINTET_packed_clips",
    "QUINTET_texture_ktx2",
];

fn is_read(attribute: &str) -> bool {
    match attribute.split_once('_') {
        None => ["POSITION", "NORMAL", "TANGENT"].contains(&attribute),
        Some(("TEXCOORD", set)) => set.parse().is_ok_and(|set: usize| set < Geometry::UV_SETS),
        Some(("COLOR", set)) => set == "0",
        Some((kind, _)) => ["JOINTS", "WEIGHTS"].contains(&kind),
    }
}

/// `scene_nodes` are those of the default scene.
pub fn note(root: &json::Root, scene_nodes: &[usize], left_out: &LeftOut) {
    for extension in root.extensions_used.iter().chain(&root.extensions_required) {
        if !UNDERSTOOD.contains(&extension.as_str()) {
            left_out.note(extension);
        }
    }
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for attribute in primitive.attributes.keys().filter(|attribute| !is_read(attribute)) {
            left_out.note(format!("the vertex attribute {attribute}"));
        }
        let morphed = primitive.targets.iter().flat_map(json::Attributes::keys);
        for attribute in morphed.filter(|attribute| attribute.contains('_')) {
            left_out.note(format!("morphs of {attribute}"));
        }
    }
    if root.extensions.khronos_bodies.get("physicsJoints").is_some() {
        left_out.note("physics joints");
    }
    let shown: FxHashSet<_> = scene_nodes.iter().collect();
    if root.scenes.iter().flat_map(|scene| &scene.nodes).any(|node| !shown.contains(node)) {
        left_out.note("scenes other than the default one");
    }
}
