//! Reads glTF 2.0. It forgives what it can draw anyway, and names the cause of what it cannot.

mod clips;
mod data;
mod json;
mod left_out;
mod materials;
mod nodes;
mod primitive;

use std::path::Path;
use std::sync::Arc;

use glam::Mat4;

use self::data::Data;
use self::json::item;
use super::exposure;
use crate::material::Surface;
use crate::model::deform::{Primitive, Skin};
use crate::model::link::Links;
use crate::model::{Mesh, Model, Part, plain_surface, unique_names};
use crate::{Diagnostic, text};

/// The JSON and the binary chunk of a `.glb`. Any other file is all JSON.
pub fn split_glb(bytes: &[u8]) -> Result<(&[u8], &[u8]), String> {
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
        Some(b"BIN\0") => Ok((json, chunk(rest).ok_or("the file is cut off")?.0)),
        _ => Ok((json, &[])),
    }
}

pub(super) fn read(path: &Path, links: &Links) -> Result<Model, Diagnostic> {
    let fail = |cause: String| Diagnostic::error(path, cause);
    let bytes = text::read_file_from(links.files(), path)?;
    let (json, binary) = split_glb(&bytes).map_err(fail)?;
    let not_text = |problem: Diagnostic| Diagnostic {
        message: format!("this is not a glTF file: {}", problem.message),
        ..problem
    };
    let json = text::decode(json, path).map_err(not_text)?;
    let root: json::Root = json::parse(json.trim_end_matches('\0')).map_err(|error| {
        if error.is_eof() {
            fail("the file is cut off".into())
        } else {
            fail(format!("this is not valid glTF: {error}"))
        }
    })?;
    if !root.asset.version.starts_with('2') {
        return Err(fail("this is not glTF 2: `asset.version` should be \"2.0\"".into()));
    }
    build(&Data::new(&root, links, binary, bytes.len())).map_err(fail)
}

/// Its copyright. Sketchfab leaves that empty, and gives the credit that its licences ask for as extras.
fn credit(asset: &json::Asset) -> String {
    let parts = ["author", "license", "source"].into_iter().filter_map(|key| asset.extras[key].as_str());
    asset.copyright.as_str().map_or_else(|| parts.collect::<Vec<_>>().join(", "), str::to_owned)
}

fn morph_names(mesh: &json::Mesh) -> Vec<String> {
    let names = mesh.extras["targetNames"].as_array().into_iter().flatten();
    names.map(|name| name.as_str().unwrap_or_default().to_owned()).collect()
}

fn build(data: &Data) -> Result<Model, String> {
    let root = data.root;
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    uris.flatten().for_each(|uri| _ = data.links.find(uri));
    let materials = materials::read(data);
    let names = unique_names(root.meshes.iter().map(|mesh| mesh.name.as_deref()), "Mesh");
    let meshes = root.meshes.iter().zip(names).map(|(mesh, name)| match primitives(data, mesh, &materials) {
        Ok(primitives) => {
            Ok(Mesh { morph_names: morph_names(mesh), ..Mesh::new(name, primitives, mesh.weights.clone()) })
        }
        Err(cause) => Err(format!("mesh \"{name}\": {cause}")),
    });
    let mut model = Model {
        meshes: meshes.collect::<Result<_, _>>()?,
        nodes: nodes::read(data)?,
        skins: root.skins.iter().map(|given| skin(data, given)).collect::<Result<_, _>>()?,
        clips: clips::read(data)?,
        materials,
        copyright: credit(&root.asset),
        extras: root.scenes.get(root.scene.unwrap_or(0)).map(|scene| json::extras(&scene.extras)).unwrap_or_default(),
        ..Model::default()
    };
    let tops: Vec<usize> = (0..model.nodes.len()).filter(|index| model.nodes[*index].parent.is_none()).collect();
    model.node_order = nodes::descend(root, &tops)?;
    if model.node_order.len() < model.nodes.len() {
        return Err("its nodes form a cycle".into());
    }
    model.scene_nodes = if root.scenes.is_empty() {
        model.node_order.clone()
    } else {
        nodes::descend(root, &item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes)?
    };
    for &index in &model.node_order {
        model.nodes[index].is_hidden |= model.nodes[index].parent.is_some_and(|parent| model.nodes[parent].is_hidden);
    }
    let generator = root.asset.generator.as_str().unwrap_or_default();
    model.exposure = exposure::exposure_for(&model.nodes, generator.contains("Blender") || generator == "Quintet");
    left_out::note(root, &model.scene_nodes, &data.links.left_out);
    // Each use of a mesh costs its parts, and a deformed one its vertices too.
    for node in &model.nodes {
        for primitive in node.mesh.iter().flat_map(|mesh| &model.meshes[*mesh].primitives) {
            let copied = if primitive.deformation.is_empty() {
                0
            } else {
                primitive.geometry.positions.len() + primitive.geometry.indices.len()
            };
            data.spend(node.instances.len() + copied + 1, size_of::<Part>())?;
        }
    }
    Ok(model)
}

fn primitives(data: &Data, mesh: &json::Mesh, materials: &[Arc<Surface>]) -> Result<Vec<Primitive>, String> {
    let read = |given: &json::Primitive| {
        let surface =
            given.material.map_or(Ok(plain_surface()), |index| item(materials, index, "material").cloned())?;
        let (geometry, deformation) = primitive::read(data, given)?;
        Ok(Primitive::new(geometry, surface, deformation))
    };
    mesh.primitives.iter().map(read).collect()
}

fn skin(data: &Data, skin: &json::Skin) -> Result<Skin, String> {
    let binds: Vec<[f32; 16]> =
        skin.inverse_bind_matrices.map(|index| data.accessor(index)).transpose()?.unwrap_or_default().elements();
    let joint = |(index, node): (usize, &usize)| {
        item(&data.root.nodes, *node, "node")
            .map(|_| (*node, binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array)))
    };
    skin.joints.iter().enumerate().map(joint).collect::<Result<_, _>>().map(Skin)
}
