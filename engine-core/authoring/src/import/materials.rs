//! Makes material files: from sets of textures, and from the materials inside a model.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, AssetRef, Entry, Load, Sources};
use engine_core::image::{Image, ImageCache, NormalConvention, TextureSettings};
use engine_core::material::{Alpha, AlphaMode, Map, MapKind, MapPlacing, Material, Surface, UvSet};
use engine_core::model::Model;
use engine_core::{Diagnostic, Reflect};

use super::Role;
use crate::project::{Index, Operation, folder_of, is_within, joined, name_of};

/// Where extracted materials go.
const FOLDER: &str = "materials";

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

/// A file for each of a model's materials, by name. Images inside the model become textures.
pub fn extract_materials(index: &Index, model: AssetId) -> Result<(Operation, BTreeMap<String, AssetId>), Diagnostic> {
    let file = index.catalog.file(model).ok_or_else(|| Diagnostic::error(index.root(), "the model is missing"))?;
    let images = ImageCache::default();
    let model = Model::load(&file, &Sources { catalog: index.catalog.clone(), images: Some(images.clone()) })?;
    // A material turns an image upright, and a model does not.
    let linked = |image: &Arc<Image>| {
        let file =
            images.file_of(image).filter(|file| !std::fs::read(file).is_ok_and(|it| Image::is_stored_turned(&it)))?;
        index.catalog.at(&index.catalog.relative(&crate::paths::normalized(&file))?).cloned()
    };
    let mut textures = Vec::<Entry>::new();
    let mut shown = Vec::<Arc<Image>>::new();
    let mut operation = Operation::named("Extract materials");
    let mut made = BTreeMap::new();
    for surface in &model.materials {
        let stem = joined(
            FOLDER,
            surface.name.replace(|letter: char| !letter.is_alphanumeric() && !" -_()".contains(letter), "_").trim(),
        );
        let material = material_like(surface, |map, ending| {
            if let Some(known) = shown.iter().position(|image| Arc::ptr_eq(image, &map.image)) {
                return Ok(textures[known].id.into());
            }
            let entry = match (linked(&map.image), &map.image.jpeg) {
                (Some(entry), _) => entry,
                (None, Some(jpeg)) => operation.add_asset(index, &format!("{stem}_{ending}.jpg"), jpeg)?,
                (None, None) => {
                    let png = crate::glyphs::packing::png(&map.image.to_srgb());
                    operation.add_asset(index, &format!("{stem}_{ending}.png"), &png)?
                }
            };
            shown.push(map.image.clone());
            Ok(textures.push_mut(entry).id.into())
        })?;
        made.insert(surface.name.clone(), add_material(&mut operation, index, &stem, &material, &textures)?);
    }
    Ok((operation, made))
}

fn material_like(
    surface: &Surface,
    mut texture: impl FnMut(&Map, &str) -> Result<AssetRef, Diagnostic>,
) -> Result<Material, Diagnostic> {
    let mut slot = |map: &Option<Map>, ending| map.as_ref().map_or(Ok(AssetRef::default()), |map| texture(map, ending));
    let glow = surface.emission.max_element().max(1.0);
    let mut material = Material {
        base_color: surface.base_color,
        base_color_texture: slot(&surface.base_color_map, "color")?,
        metallic: surface.metallic,
        metallic_texture: slot(&surface.metallic_map, "metallic_roughness")?,
        roughness: surface.roughness,
        roughness_texture: slot(&surface.roughness_map, "roughness")?,
        roughness_is_gloss: surface.is_gloss,
        opacity_texture: slot(&surface.opacity_map, "opacity")?,
        normal_texture: slot(&surface.normal_map, "normal")?,
        normal_strength: surface.normal_strength,
        occlusion_texture: slot(&surface.occlusion_map, "occlusion")?,
        occlusion_strength: surface.occlusion_strength,
        emission: surface.emission / glow,
        emission_strength: glow,
        emission_texture: slot(&surface.emission_map, "emission")?,
        double_sided: surface.double_sided,
        unlit: surface.unlit,
        ..Material::default()
    };
    match surface.alpha {
        Alpha::Opaque => {}
        Alpha::CutOut(cut_off) => {
            material.alpha_mode = AlphaMode::CutOut;
            material.alpha_cut_off = cut_off;
        }
        Alpha::Blend => material.alpha_mode = AlphaMode::Blend,
    }
    for (kind, map) in surface.maps() {
        match kind {
            MapKind::Metallic => material.metallic_channel = map.channel,
            MapKind::Roughness => material.roughness_channel = map.channel,
            MapKind::Opacity => material.opacity_channel = map.channel,
            MapKind::Occlusion => material.occlusion_channel = map.channel,
            MapKind::Color | MapKind::Normal | MapKind::Emission => {}
        }
    }
    place_maps(&mut material, surface);
    Ok(material)
}

/// The first map gives the placing that all share. Any that lies otherwise keeps its own.
fn place_maps(material: &mut Material, surface: &Surface) {
    let placings: Vec<_> = surface.maps().map(|(kind, map)| MapPlacing::of(kind, map)).collect();
    let Some(shared) = placings.first() else { return };
    material.uv_tiling = shared.tiling;
    material.uv_offset = shared.offset;
    material.uv_rotation = shared.rotation;
    material.uv_set = shared.uv_set;
    material.filter = shared.filter;
    material.wrap_u = shared.wrap_u;
    material.wrap_v = shared.wrap_v;
    let is_baked = |own: &MapPlacing| own.map == MapKind::Occlusion && own.uv_set == UvSet::Second;
    material.occlusion_is_baked = shared.uv_set == UvSet::First && placings.iter().any(is_baked);
    material.own_placings = placings.iter().copied().filter(|own| *own != material.placing(own.map)).collect();
}
