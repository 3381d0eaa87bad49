//! Reads glTF 2.0. It forgives what it can draw anyway, and names the cause of what it cannot.

mod clips;
mod data;
mod json;
mod layers;
mod left_out;
mod materials;
mod nodes;
mod physics;
mod primitive;
mod variants;
mod vrm;

use std::path::Path;
use std::sync::Arc;

use glam::{Affine3A, Mat4};
use serde::Deserialize;

use self::data::Data;
use self::json::item;
use super::exposure;
use crate::material::Surface;
use crate::model::deform::{Primitive, Skin};
use crate::model::link::Links;
use crate::model::{BuiltModel, Mesh, Model, Part, plain_surface, unique_names};
use crate::{Diagnostic, text};

/// The JSON and the binary chunk of a `.glb`. Any other file is all JSON.
pub fn split_glb(bytes: &[u8]) -> Result<(&[u8], &[u8]), String> {
    /// The data of the first chunk, and what follows it.
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(8..)?.split_at_checked(length as usize)
    }
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, &[]));
    }
    if bytes.get(4).is_some_and(|version| *version != 2) {
        return Err("only glTF 2 is read".into());
    }
    let (json, rest) = bytes.get(12..).and_then(chunk).ok_or("the file is cut off")?;
    match rest.get(4..8) {
        Some(b"BIN\0") => {
            let (binary, _) = chunk(rest).ok_or("the file is cut off")?;
            Ok((json, binary))
        }
        _ => Ok((json, &[])),
    }
}

pub(super) fn read(path: &Path, links: &Links) -> Result<Model, Diagnostic> {
    let fail = |cause: String| Diagnostic::error(path, cause);
    let bytes = text::read_file_from(links.files(), path)?;
    let (json, binary) = split_glb(&bytes).map_err(fail)?;
    let root = parse(json, path)?;
    if !root.asset.version.starts_with('2') {
        return Err(fail("this is not glTF 2: `asset.version` should be \"2.0\"".into()));
    }
    build(&Data::new(&root, links, binary, bytes.len())).map_err(fail)
}

fn parse(json: &[u8], path: &Path) -> Result<json::Root, Diagnostic> {
    let not_text = |problem: Diagnostic| Diagnostic {
        message: format!("this is not a glTF file: {}", problem.message),
        ..problem
    };
    let json = text::decode(json, path).map_err(not_text)?;
    json::parse(json.trim_end_matches('\0')).map_err(|error| {
        let cause =
            if error.is_eof() { "the file is cut off".into() } else { format!("this is not valid glTF: {error}") };
        Diagnostic::error(path, cause)
    })
}

/// The file's copyright. Sketchfab leaves that empty, and gives the credit that its licences ask for as extras.
fn credit(asset: &json::Asset) -> String {
    if let Some(copyright) = asset.copyright.as_str() {
        return copyright.to_owned();
    }
    let parts = ["author", "license", "source"].into_iter().filter_map(|key| asset.extras[key].as_str());
    parts.collect::<Vec<_>>().join(", ")
}

fn morph_names(mesh: &json::Mesh) -> Vec<String> {
    let names = mesh.extras["targetNames"].as_array().into_iter().flatten();
    names.map(|name| name.as_str().unwrap_or_default().to_owned()).collect()
}

fn build(data: &Data) -> Result<Model, String> {
    let root = data.root;
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    // Each file counts as used, even one that is never read.
    for uri in uris.flatten() {
        data.links.find(uri);
    }
    let materials = materials::read(data);
    let default_scene = root.scenes.get(root.scene.unwrap_or(0));
    let mut model = Model {
        meshes: meshes(data, &materials)?,
        nodes: nodes::read(data)?,
        skins: root.skins.iter().map(|given| skin(data, given)).collect::<Result<_, _>>()?,
        clips: clips::read(data)?,
        materials,
        texture_marks: materials::texture_marks(data),
        variants: variants::names(root),
        declared_bones: vrm::bones(root),
        copyright: credit(&root.asset),
        extras: default_scene.map(|scene| json::extras(&scene.extras)).unwrap_or_default(),
        ..Model::default()
    };
    order_nodes(root, &mut model)?;
    hide_children_of_hidden_nodes(&mut model);
    let generator = root.asset.generator.as_str().unwrap_or_default();
    let is_in_blender_units = generator.contains("Blender") || generator == "Quintet";
    model.exposure = exposure::exposure_for(&model.nodes, is_in_blender_units);
    left_out::note(root, &model.scene_nodes, &data.links.left_out);
    // Another program may keep these extras, and renumber what they refer to.
    if generator == "Quintet" {
        restore_if_built(root, &mut model)?;
    }
    spend_on_figures(data, &model)?;
    Ok(model)
}

fn restore_if_built(root: &json::Root, model: &mut Model) -> Result<(), String> {
    let Some(given) = root.asset.extras.get(BuiltModel::KEY) else { return Ok(()) };
    let built =
        BuiltModel::deserialize(given).map_err(|error| format!("its {} is damaged: {error}", BuiltModel::KEY))?;
    let matrix = match built.root_node {
        Some(index) => item(&root.nodes, index, "node")?.matrix,
        None => None,
    };
    built.restore(model, matrix.map_or(Affine3A::IDENTITY, Affine3A::from_mat4))
}

/// Lists all nodes, and those of the default scene, parents first.
fn order_nodes(root: &json::Root, model: &mut Model) -> Result<(), String> {
    let tops: Vec<usize> = (0..model.nodes.len()).filter(|index| model.nodes[*index].parent.is_none()).collect();
    model.node_order = nodes::descend(root, &tops)?;
    if model.node_order.len() < model.nodes.len() {
        return Err("its nodes form a cycle".into());
    }
    model.scene_nodes = if root.scenes.is_empty() {
        model.node_order.clone()
    } else {
        let scene = item(&root.scenes, root.scene.unwrap_or(0), "scene")?;
        nodes::descend(root, &scene.nodes)?
    };
    Ok(())
}

fn hide_children_of_hidden_nodes(model: &mut Model) {
    for &index in &model.node_order {
        if model.nodes[index].parent.is_some_and(|parent| model.nodes[parent].is_hidden) {
            model.nodes[index].is_hidden = true;
        }
    }
}

/// Charges the memory budget for the figures that will be built.
///
/// Each use of a mesh costs its parts, and a deformed one its vertices too.
fn spend_on_figures(data: &Data, model: &Model) -> Result<(), String> {
    for node in &model.nodes {
        let Some(mesh) = node.mesh else { continue };
        for Primitive { geometry, deformation, .. } in &model.meshes[mesh].primitives {
            let copied = if deformation.is_empty() { 0 } else { geometry.positions.len() + geometry.indices.len() };
            data.spend(node.instances.len() + copied + 1, size_of::<Part>())?;
        }
    }
    Ok(())
}

fn meshes(data: &Data, materials: &[Arc<Surface>]) -> Result<Vec<Mesh>, String> {
    let names = unique_names(data.root.meshes.iter().map(|mesh| mesh.name.as_deref()), "Mesh");
    let mut meshes = Vec::new();
    for (given, name) in data.root.meshes.iter().zip(names) {
        let primitives = primitives(data, given, materials).map_err(|cause| format!("mesh \"{name}\": {cause}"))?;
        meshes.push(Mesh { morph_names: morph_names(given), ..Mesh::new(name, primitives, given.weights.clone()) });
    }
    Ok(meshes)
}

fn primitives(data: &Data, mesh: &json::Mesh, materials: &[Arc<Surface>]) -> Result<Vec<Primitive>, String> {
    let mut primitives = Vec::new();
    for given in &mesh.primitives {
        let surface = match given.material {
            Some(index) => item(materials, index, "material")?.clone(),
            None => plain_surface(),
        };
        let (geometry, deformation) = primitive::read(data, given)?;
        let variant_materials = variants::materials_of(data, given);
        primitives.push(Primitive { variant_materials, ..Primitive::new(geometry, surface, deformation) });
    }
    Ok(primitives)
}

fn skin(data: &Data, skin: &json::Skin) -> Result<Skin, String> {
    let inverse_binds: Vec<[f32; 16]> = data.elements(skin.inverse_bind_matrices)?;
    let mut joints = Vec::new();
    for (index, &node) in skin.joints.iter().enumerate() {
        item(&data.root.nodes, node, "node")?;
        joints.push((node, inverse_binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array)));
    }
    Ok(Skin(joints))
}
