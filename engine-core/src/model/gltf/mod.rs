//! Reads glTF 2.0. It forgives what it can draw anyway, and names the cause of what it cannot.

mod data;
mod figures;
mod json;
mod materials;
mod nodes;
mod primitive;

use std::path::Path;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use self::data::Data;
use super::{Clip, Mesh, Model, link};
use crate::image::ImageCache;
use crate::{Diagnostic, text};

const UNDERSTOOD: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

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

pub fn load(path: &Path, images: Option<&ImageCache>) -> Result<Model, Diagnostic> {
    let fail = |cause: String| Diagnostic::error(path, cause);
    let bytes = text::read_file(path)?;
    let (json, binary) = split_glb(&bytes).map_err(fail)?;
    let json = text::decode(json, path).map_err(|_| fail("this is not a glTF file".into()))?;
    let root: json::Root = serde_json::from_str(json.trim_end_matches('\0')).map_err(|error| match error.is_eof() {
        true => fail("the file is cut off".into()),
        false => fail(format!("this is not valid glTF: {error}")),
    })?;
    if !root.asset.version.starts_with('2') {
        return Err(fail("this is not glTF 2: `asset.version` should be \"2.0\"".into()));
    }
    let unknown = root.extensions_required.iter().filter(|name| !UNDERSTOOD.contains(&name.as_str()));
    let mut warnings: Vec<_> =
        unknown.map(|name| format!("{name} is not supported; the model may look wrong")).collect();
    let data = Data::new(&root, path.parent().unwrap_or(Path::new("")), binary, bytes.len());
    let mut model = build(&data, images, &mut warnings).map_err(fail)?;
    model.warnings = warnings.into_iter().map(|cause| Diagnostic::warning(path, cause)).collect();
    Ok(model)
}

fn build(data: &Data, images: Option<&ImageCache>, warnings: &mut Vec<String>) -> Result<Model, String> {
    let root = data.root;
    let materials = materials::read(data, images, warnings);
    let plain = Arc::new(crate::material::Surface { name: "Default".into(), ..Default::default() });
    let builder = figures::Builder { data, materials: &materials, plain };
    let names = unique_names(root.meshes.iter().map(|mesh| mesh.name.as_deref()), "Mesh");
    let meshes = root.meshes.iter().zip(names).map(|(mesh, name)| {
        let figure = builder.mesh(mesh, &mesh.weights, &[]).map_err(|cause| format!("mesh \"{name}\": {cause}"))?;
        Ok::<_, String>(Mesh { name, figure: Arc::new(figure) })
    });
    let uris = root.buffers.iter().map(|buffer| &buffer.uri).chain(root.images.iter().map(|image| &image.uri));
    let mut model = Model {
        meshes: meshes.collect::<Result<_, _>>()?,
        nodes: nodes::read(root)?,
        materials: materials.clone(),
        joints: root.skins.iter().flat_map(|skin| &skin.joints).collect::<FxHashSet<_>>().len(),
        clips: root.animations.iter().map(|animation| clip(data, animation)).collect::<Result<_, _>>()?,
        files: uris.flatten().filter_map(|uri| link::resolve(data.folder, uri)).collect(),
        ..Model::default()
    };

    let tops: Vec<usize> = (0..model.nodes.len()).filter(|index| model.nodes[*index].parent.is_none()).collect();
    let everything = nodes::descend(root, &tops)?;
    if everything.len() < model.nodes.len() {
        return Err("its nodes form a cycle".into());
    }
    let mut world_from_node = vec![Affine3A::IDENTITY; model.nodes.len()];
    for &index in &everything {
        let node = &model.nodes[index];
        let local = Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation);
        world_from_node[index] = node.parent.map_or(local, |parent| world_from_node[parent] * local);
    }
    model.scene_nodes = match root.scenes.is_empty() {
        true => everything,
        false => nodes::descend(root, &json::item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes)?,
    };
    builder.scene(&mut model, &world_from_node)?;
    Ok(model)
}

fn clip(data: &Data, animation: &json::Animation) -> Result<Clip, String> {
    let mut duration = 0.0_f64;
    for input in animation.samplers.iter().map(|keys| keys.input).collect::<FxHashSet<_>>() {
        duration = data.accessor(input)?.values.into_iter().fold(duration, f64::max);
    }
    Ok(Clip { name: animation.name.clone(), duration: duration as f32 })
}

/// Gives the nameless a name, and repeats a number.
fn unique_names<'a>(given: impl Iterator<Item = Option<&'a str>>, noun: &str) -> Vec<String> {
    let (mut taken, mut counts) = (FxHashSet::default(), FxHashMap::<&str, usize>::default());
    let unique = |name: Option<&'a str>| {
        let base = name.filter(|name| !name.is_empty());
        let count = counts.entry(base.unwrap_or_default()).or_default();
        loop {
            *count += 1;
            let base = base.unwrap_or(noun);
            let name = if *count == 1 { base.to_owned() } else { format!("{base} {count}") };
            if taken.insert(name.clone()) {
                return name;
            }
        }
    };
    given.map(unique).collect()
}
