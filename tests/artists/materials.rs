//! Glass, coats, sheen and the rest, from file to file.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;

use authoring::presets::Preset;
use engine_core::assets::{AssetRef, Load, Sources};
use engine_core::document::Document;
use engine_core::material::{self, Alpha, Channel, LoadedMaterial, MapKind, Mapping, Material, Surface};
use glam::{Vec2, Vec3, vec2};
use serde_json::{Value, json};

use crate::{Export, Studio, assert_near, geometry, load, png, warnings};

const WITH_MATERIAL: &str = r#"Mesh: (materials: ["@51"])"#;

/// A project whose material 51 has these fields, and whose texture 50 has another number in each channel.
fn studio_with(fields: &str) -> Studio {
    let studio = Studio::new();
    studio.asset("packed.png", 50, png(&[[40, 90, 160, 220], [250, 10, 70, 130]]));
    studio.asset("a.material.ron", 51, fixtures::material(fields));
    studio
}

fn surface_of(studio: &Studio, name: &str) -> Arc<Surface> {
    let file = studio.path(name);
    let loaded = LoadedMaterial::load(&file, &Sources::for_project(&file)).unwrap();
    assert!(loaded.warnings.is_empty(), "{:?}", loaded.warnings);
    loaded.surface
}

fn exported(fields: &str) -> Export {
    studio_with(fields).export_level(&[(1, WITH_MATERIAL)])
}

/// Its numbers, without its maps.
fn factors(surface: &Surface) -> Material {
    let mut bare = surface.clone();
    for kind in MapKind::ALL {
        *bare.map_mut(kind) = None;
    }
    let Ok(material) = Material::from_surface(&bare, |_, _| Ok::<_, Infallible>(AssetRef::default()));
    material
}

/// What a renderer would read from each map at a few points.
fn readings(surface: &Surface) -> Vec<(MapKind, usize, Vec<f32>)> {
    let mut all = Vec::new();
    for (kind, map) in surface.maps() {
        let mut values = Vec::new();
        for uv in [vec2(0.25, 0.5), vec2(0.61, 0.13), vec2(0.83, 0.77)] {
            let texel = map.sample(uv, kind.is_color());
            if kind.is_color() || kind.is_normal() {
                values.extend(texel.truncate().to_array());
            } else {
                values.push(texel[map.channel as usize]);
            }
        }
        all.push((kind, map.uv_set, values));
    }
    all
}

#[track_caller]
fn assert_alike(found: &Surface, wanted: &Surface) {
    assert_eq!(factors(found), factors(wanted), "{}", wanted.name);
    let kinds = |surface| readings(surface).into_iter().map(|(kind, set, _)| (kind, set)).collect::<Vec<_>>();
    assert_eq!(kinds(found), kinds(wanted), "{}", wanted.name);
    for ((.., found), (.., wanted)) in readings(found).iter().zip(readings(wanted)) {
        assert_near(found, &wanted);
    }
}

/// Every layer is on, and every map of theirs is read from a channel that glTF does not have it in.
const EVERYTHING: &str = r#"
    transmission: 0.9, transmission_texture: "@50", transmission_channel: Blue,
    thickness: 0.25, thickness_texture: "@50", thickness_channel: Red,
    attenuation_color: (0.5, 0.25, 1.0), attenuation_distance: 2.0, ior: 1.33,
    specular: 0.75, specular_texture: "@50", specular_color: (2.0, 1.0, 0.5), specular_color_texture: "@50",
    clearcoat: 0.8, clearcoat_texture: "@50", clearcoat_channel: Alpha,
    clearcoat_roughness: 0.3, clearcoat_roughness_texture: "@50", clearcoat_roughness_channel: Blue,
    clearcoat_normal_texture: "@50", clearcoat_normal_strength: 0.5,
    sheen_color: (0.1, 0.2, 0.3), sheen_color_texture: "@50", sheen_roughness: 0.6, sheen_roughness_texture: "@50",
    height_texture: "@50", height_channel: Green, parallax_depth: 0.05,
    detail_color_texture: "@50", detail_color_strength: 0.5, detail_normal_texture: "@50", detail_normal_strength: 2.0,
    detail_tiling: (3.0, 5.0), uv_tiling: (2.0, 1.0),
    own_placings: [(map: Thickness, offset: (0.5, 0.0), rotation: 30.0, uv_set: Second)]"#;

#[test]
fn every_field_comes_back_from_an_export() {
    let studio = studio_with(EVERYTHING);
    let export = studio.export_level(&[(1, WITH_MATERIAL)]);
    assert_eq!((export.warnings.as_str(), warnings(&export.model)), ("", vec![]));
    let original = surface_of(&studio, "game/a.material.ron");
    assert_eq!(original.maps().count(), 12);
    assert_alike(&export.model.materials[0], &original);
    assert!(export.model.materials[0].extras.is_empty());

    let written = &export.json["materials"][0];
    let names = ["transmission", "volume", "ior", "specular", "clearcoat", "sheen"];
    for name in names.map(|name| format!("KHR_materials_{name}")) {
        assert!(written["extensions"][&name].is_object(), "{name}");
        assert!(export.json["extensionsUsed"].as_array().unwrap().contains(&name.into()));
    }
    assert_eq!(written["normalTexture"], written["extras"]["quintet"]["detailNormalTexture"]);
}

#[test]
fn a_surface_becomes_the_material_that_it_came_from() {
    let studio = studio_with(EVERYTHING);
    let document = Document::read(&studio.path("game/a.material.ron"), &material::format()).unwrap().document;
    let written = Material::from_fields(&Material::own_fields(&document).1);
    let surface = surface_of(&studio, "game/a.material.ron");
    let Ok(back) = Material::from_surface(&surface, |kind, _| Ok::<_, Infallible>(written.texture(kind).clone()));
    assert_eq!(back, written);
}

#[test]
fn each_field_is_inherited_by_itself() {
    let studio = studio_with(EVERYTHING);
    studio.asset("b.material.ron", 52, fixtures::material(r#"inherits: "@51", ior: 2.4, clearcoat: 0.0"#));
    let parent = surface_of(&studio, "game/a.material.ron");
    let wanted = Surface { ior: 2.4, clearcoat: 0.0, ..Surface::clone(&parent) };
    assert_alike(&surface_of(&studio, "game/b.material.ron"), &wanted);

    studio.run(&["export", "game/b.material.ron", "-o", "b.json"]).ok();
    let json: Value = serde_json::from_slice(&std::fs::read(studio.path("b.json")).unwrap()).unwrap();
    let fields = &json["records"][0]["components"]["Material"];
    assert_eq!([&fields["ior"], &fields["thickness"]], [2.4, 0.25]);
    assert_eq!(fields["sheen_color_texture"], "packed.png");
    let info = studio.run(&["info", "game/b.material.ron"]).ok().out;
    assert!(info.contains("features: transmission, volume, ior, specular, sheen, parallax, detail\n"), "{info}");
}

#[test]
fn a_missing_texture_is_found_in_any_slot() {
    for kind in MapKind::ALL {
        let studio = studio_with(&format!(r#"{}: "@60""#, kind.texture_field()));
        let checked = studio.run(&["check", "game", "--json"]).out;
        assert!(checked.contains("a.material.ron"), "{kind:?}: {checked}");
    }
}

#[test]
fn a_plain_or_unlit_material_gets_no_layers() {
    let plain = &exported("thickness: 0.5, clearcoat_roughness: 0.5").json["materials"][0];
    assert_eq!([&plain["extensions"], &plain["extras"]], [&Value::Null; 2]);
    let unlit = exported("unlit: true, transmission: 1.0, ior: 2.0");
    assert_eq!(unlit.json["materials"][0]["extensions"], json!({ "KHR_materials_unlit": {} }));
}

fn with_extensions(extensions: Value) -> Arc<Surface> {
    let mut model = fixtures::textured_square(&fixtures::data_uri(&png(&[[1, 2, 3, 4]])));
    model["materials"][0]["extensions"] = extensions;
    Studio::new().model("a.gltf", model.to_string()).materials[0].clone()
}

#[test]
fn gltf_has_each_map_in_its_own_channel_and_place() {
    let moved = json!({ "index": 0, "extensions": { "KHR_texture_transform": { "scale": [2, 3], "texCoord": 1 } } });
    let surface = with_extensions(json!({
        "KHR_materials_transmission": { "transmissionTexture": moved },
        "KHR_materials_volume": { "thicknessTexture": moved },
        "KHR_materials_specular": { "specularTexture": moved },
        "KHR_materials_clearcoat": { "clearcoatTexture": moved, "clearcoatRoughnessTexture": moved },
        "KHR_materials_sheen": { "sheenRoughnessTexture": moved },
    }));
    let maps: Vec<_> = surface.maps().skip(1).map(|(_, map)| map).collect();
    let channels: Vec<_> = maps.iter().map(|map| map.channel).collect();
    assert_eq!(channels, [Channel::Red, Channel::Green, Channel::Alpha, Channel::Red, Channel::Green, Channel::Alpha]);
    assert!(maps.iter().all(|map| map.uv_set == 1 && map.transform.transform_point2(Vec2::ONE) == vec2(2.0, 3.0)));
}

#[test]
fn gltfs_infinities_and_wild_numbers_become_finite() {
    let surface = with_extensions(json!({
        "KHR_materials_ior": { "ior": 0 },
        "KHR_materials_transmission": { "transmissionFactor": 7 },
        "KHR_materials_volume": { "thicknessFactor": 1e300, "attenuationColor": [1, 0, 0] },
    }));
    assert_eq!((surface.ior, surface.transmission, surface.attenuation_color), (Surface::MAX_IOR, 1.0, Vec3::ONE));
    assert!(surface.thickness.is_finite() && surface.attenuation_distance.is_finite());
}

#[test]
fn additive_is_blended_by_brightness_for_others_and_comes_back_whole() {
    let studio = studio_with(
        r#"alpha_mode: Additive, unlit: true, base_color: (0.5, 0.25, 0.0, 1.0), base_color_texture: "@53""#,
    );
    studio.asset("flame.png", 53, png(&[[0, 0, 0, 255], [255; 4]]));
    let mut export = studio.export_level(&[(1, WITH_MATERIAL)]);
    assert_alike(&export.model.materials[0], &surface_of(&studio, "game/a.material.ron"));

    export.json["materials"][0]["extras"] = json!({});
    let for_others = &studio.model("out/plain.gltf", export.json.to_string()).materials[0];
    assert_eq!((for_others.alpha, for_others.base_color.to_array()), (Alpha::Blend, [1.0, 0.5, 0.0, 0.5]));
    let pixels = for_others.base_color_map.as_ref().unwrap().image.byte_pixels();
    assert_eq!([pixels[0][3], pixels[1][3]], [0, 255]);
}

#[test]
fn triplanar_is_uvs_in_metres_for_others_and_comes_back_as_it_was() {
    let placed = format!("Transform: (position: (10.0, 0.0, 0.0), scale: (4.0, 1.0, 2.0)), {WITH_MATERIAL}");
    for (mapping, left) in [(Mapping::WorldTriplanar, 8.0), (Mapping::ObjectTriplanar, -2.0)] {
        let studio =
            studio_with(&format!(r#"mapping: {mapping:?}, triplanar_sharpness: 9.0, base_color_texture: "@50""#));
        let model = studio.export_level(&[(1, &placed)]).model;
        assert_eq!((model.materials[0].mapping, model.materials[0].triplanar_sharpness), (mapping, 9.0));
        let cube = geometry(&model);
        let top = cube.uvs[0].iter().zip(&cube.normals).filter(|(_, normal)| normal.y > 0.5).map(|(uv, _)| *uv);
        let corners = [top.clone().reduce(Vec2::min).unwrap(), top.reduce(Vec2::max).unwrap()];
        assert_eq!(corners, [vec2(left, -1.0), vec2(left + 4.0, 1.0)]);
    }
}

#[test]
fn a_preset_replaces_all_of_another_and_keeps_the_textures() {
    for before in Preset::ALL {
        for preset in Preset::ALL {
            let mut material = before.material();
            preset.apply(&mut material);
            assert_eq!(material, preset.material());
        }
    }
    let textured = Material { base_color_texture: fixtures::id(1).parse().unwrap(), ..Material::default() };
    let mut coated = textured.clone();
    Preset::CarPaint.apply(&mut coated);
    assert_eq!((coated.base_color, coated.clearcoat), (textured.base_color, 1.0));
    assert_eq!(coated.base_color_texture, textured.base_color_texture);
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn khronos_samples_come_back_from_an_export() {
    let folder = Path::new(&std::env::var_os("QUINTET_CORPUS").unwrap()).join("materials");
    for name in ["AttenuationTest", "ClearCoatTest", "SpecularTest", "TransmissionRoughnessTest"] {
        let file = folder.join(format!("{name}.glb"));
        let original = load(&file);
        assert_eq!(warnings(&original), Vec::<&str>::new(), "{name}");
        let back = Studio::new().export(file.to_str().unwrap()).model;
        assert_eq!(back.scene.parts.len(), original.scene.parts.len());
        for surface in &original.scene.slots {
            let namesake = back.materials.iter().find(|other| other.name == surface.name).unwrap();
            assert_alike(namesake, surface);
        }
    }
}
