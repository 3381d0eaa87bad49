//! Makes material files from sets of textures.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind, Entry};
use engine_core::image::{NormalConvention, TextureSettings};
use engine_core::material::Material;
use engine_core::{Diagnostic, Reflect};

use super::Role;
use crate::project::{Index, Operation, folder_of, is_within, joined, name_of};

fn add_material(
    operation: &mut Operation,
    index: &Index,
    stem: &str,
    material: &Material,
    textures: &[Entry],
) -> Result<AssetId, Diagnostic> {
    let mut document = material.to_document();
    document.asset_paths.extend(textures.iter().map(|entry| (entry.id, entry.path.clone())));
    operation
        .add_asset(index, &format!("{stem}{}", AssetKind::Material.suffixes()[0]), document.to_ron().as_bytes())
        .map(|entry| entry.id)
}

/// A material beside each set of textures among `paths`, which may be folders.
pub fn materials_from_textures(index: &Index, paths: &[String]) -> Result<(Operation, Vec<AssetId>), Diagnostic> {
    let is_wanted =
        |entry: &&Entry| entry.kind == AssetKind::Texture && paths.iter().any(|path| is_within(&entry.path, path));
    let textures: Vec<_> = index.catalog.entries().filter(is_wanted).cloned().collect();
    let mut sets = BTreeMap::<String, (String, BTreeMap<Role, &Entry>)>::new();
    for entry in &textures {
        let alone = (textures.len() == 1).then_some((Role::Color, AssetKind::title(&entry.path)));
        if let Some((role, name)) = Role::of(&entry.path).or(alone).filter(|(role, _)| *role != Role::Unused) {
            let folder = folder_of(&entry.path);
            let stem = joined(
                folder,
                [name, name_of(folder), "Material"].into_iter().find(|name| !name.is_empty()).unwrap_or_default(),
            );
            sets.entry(stem.to_lowercase()).or_insert((stem, BTreeMap::new())).1.insert(role, entry);
        }
    }
    if sets.is_empty() {
        let cause = "no texture here is named for its use, as in stone_diff or Stone_BaseColor";
        return Err(Diagnostic::error(index.file(paths.first().map_or("", String::as_str)), cause));
    }
    let mut operation = Operation::named("Make a material from textures");
    let mut made = Vec::new();
    for (stem, set) in sets.values() {
        let mut material = Material::default();
        for (role, entry) in set {
            role.fill(&mut material, &entry.id.into());
        }
        if let Some(mut handle) =
            set.get(&Role::NormalDirectX).and_then(|entry| index.handles.get(&entry.path)).cloned()
        {
            let settings = TextureSettings { normals: NormalConvention::DirectX, ..handle.settings() };
            handle.set_settings_value(&TextureSettings::schema(), &settings.to_value());
            operation.set_handle(index, &handle)?;
        }
        made.push(add_material(&mut operation, index, stem, &material, &textures)?);
    }
    Ok((operation, made))
}
