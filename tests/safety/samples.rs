//! Every release must open `tests/samples` whole. Those files are never changed; a new format version adds a folder.
//!
//! `next` holds what has been added since the last release. Its files join the project in `v1`, and use its assets.

use std::path::PathBuf;

use authoring::project::Scanner;
use engine_core::animation::Graph;
use engine_core::assets::{AssetKind, HandleFile, Load, Sources, files_under};
use engine_core::font::FontData;
use engine_core::image::{NormalConvention, TextureSettings};
use engine_core::level::{Blockout, Brush, BrushRole, Layer, Light, Mesh, Patch, ResolvedLevel};
use engine_core::material::{LoadedMaterial, Material};
use engine_core::model::ModelSettings;
use engine_core::reflect::Value;
use engine_core::runtime::ProjectSettings;

use crate::common::quintet;
use crate::{id, open, sample, with_samples};

/// A copy of the project, with the files of `next`.
fn with_all_samples() -> (tempfile::TempDir, PathBuf) {
    let (folder, root) = with_samples();
    for file in files_under(&sample("").with_file_name("next")) {
        std::fs::copy(&file, root.join(file.file_name().unwrap())).unwrap();
    }
    (folder, root)
}

/// Whether anything in it is kept as text because no schema explains it. An override's value and a default are text.
fn has_unknown(value: &Value) -> bool {
    match value {
        Value::Raw(_) => true,
        Value::Struct(fields) | Value::Variant(_, fields) => {
            fields.iter().any(|(name, value)| !["value", "default"].contains(&name.as_str()) && has_unknown(value))
        }
        Value::List(items) => items.iter().any(has_unknown),
        Value::Option(inner) => inner.as_deref().is_some_and(has_unknown),
        _ => false,
    }
}

#[test]
fn every_document_is_understood_whole_and_saves_as_it_was() {
    let (_folder, root) = with_all_samples();
    for file in files_under(&root).filter(|file| AssetKind::of(file).and_then(AssetKind::format).is_some()) {
        let document = open(&file);
        assert!(document.records().all(|(_, it)| !has_unknown(&Value::Struct(it.clone()))), "{}", file.display());
        assert_eq!(document.to_ron(), std::fs::read_to_string(&file).unwrap());
    }
}

#[test]
fn the_samples_hold_every_component_of_every_kind() {
    let (_folder, root) = with_all_samples();
    for (kind, format) in AssetKind::ALL.iter().filter_map(|kind| Some((*kind, kind.format()?))) {
        let all: Vec<_> =
            files_under(&root).filter(|file| AssetKind::of(file) == Some(kind)).map(|it| open(&it)).collect();
        for name in format.components().map(|it| &it.about.name) {
            assert!(all.iter().flat_map(|it| it.records()).any(|(_, it)| it.get(name).is_some()), "{name}");
        }
    }
}

#[test]
fn the_project_has_no_problem_and_needs_no_repair() {
    let (_folder, root) = with_all_samples();
    assert_eq!(quintet(&root, &["check", "--json"]).json(), fixtures::json!([]));
    assert_eq!(Scanner::new(&root).repair().1, [""; 0]);
}

#[test]
fn a_game_gets_the_values_that_were_saved() {
    let sources = Sources::for_project(&sample("project.ron"));
    let level = ResolvedLevel::load(&sample("yard.level.ron"), &sources).unwrap().document;
    assert_eq!((level.len(), level.component::<Light>(id(2).within(id(10))).unwrap().intensity), (12, 25.0));
    let material =
        Material::from_fields(&LoadedMaterial::load(&sample("paint.material.ron"), &sources).unwrap().fields);
    assert_eq!((material.roughness, material.uv_rotation), (0.25, 90.0));
    let font = FontData::read(&sample("sign.font.ron")).unwrap().0;
    assert_eq!((font.glyph(&'B'.into()).unwrap().1.advance, font.pairs[0].1.amount), (7.0, -1.0));
    let played =
        quintet(&sample(""), &["simulate", "hero.anim.ron", "--seconds", "1", "--set", "0.5:jump=true", "--json"]);
    assert_eq!(played.json()["transitions"][0]["to"], "Jump");

    let project = ProjectSettings::read(&sample("")).unwrap();
    assert_eq!((&*project.player, &*project.actions["jump"][0], project.axes["forward"]["S"]), ("Hero", "Space", -1.0));
    let [model, texture] = ["hero.gltf", "ink.png"].map(|name| HandleFile::of(&sample(name)).unwrap());
    let ModelSettings { scale, z_is_up, cuts, .. } = model.settings();
    assert_eq!((scale, z_is_up, cuts[0].end, &model.links["ink.png"]), (0.5, true, 0.5, &fixtures::id(908)));
    let TextureSettings { normals, size_limit, .. } = texture.settings();
    assert_eq!((normals, size_limit), (NormalConvention::DirectX, Some(512)));
}

#[test]
fn a_game_gets_the_values_of_what_was_added_since() {
    let (_folder, root) = with_all_samples();
    let sources = Sources::for_project(&root.join("project.ron"));
    let level = ResolvedLevel::load(&root.join("hall.level.ron"), &sources).unwrap().document;
    assert_eq!((level.len(), level.record(id(2).within(id(23))).unwrap().parent()), (4, Some(id(21))));
    assert_eq!(level.component::<Layer>(id(21)).unwrap().name, "Ground floor");
    assert!(level.component::<Blockout>(id(21)).is_some_and(|it| it.material.is_set() && it.texture_lock));
    let graph = Graph::load(&root.join("guard.anim.ron"), &sources).unwrap();
    assert_eq!(graph.appearance.hidden_meshes.0, ["hand"]);
    assert_eq!(level.component::<Mesh>(id(22)).unwrap().hidden_meshes, graph.appearance.hidden_meshes);
}

#[test]
fn a_game_gets_the_brushes_that_were_saved() {
    let (_folder, root) = with_all_samples();
    let cellar = open(&root.join("cellar.level.ron"));
    let ramp: Brush = cellar.component(id(31)).unwrap();
    assert!((ramp.solid().unwrap().volume() - 4.000000002).abs() < 1e-12);
    assert_eq!(ramp.faces[2].uv.at([1.0, -1.0, -1.0].into()).to_array(), [-0.5, 1.25]);
    assert_eq!((ramp.faces[4].uv.counts_texels, ramp.faces[4].value), (true, 3));
    assert_eq!(cellar.component::<Brush>(id(32)).unwrap().role, BrushRole::Cut);
    assert!(!cellar.component::<Patch>(id(33)).unwrap().mesh().unwrap().triangles.is_empty());
}

#[test]
fn simulate_sets_a_vector_and_records_it() {
    let (_folder, root) = with_all_samples();
    let arguments = "simulate stork.anim.ron --seconds 1 --trace a.trace.ron --json --set 0.5:fish=1,-2,3";
    quintet(&root, &arguments.split(' ').collect::<Vec<_>>()).json();
    let graph = Graph::load(&root.join("stork.anim.ron"), &Sources::for_project(&root.join("project.ron"))).unwrap();
    let mut fish = Vec::new();
    let trace = engine_core::animation::Trace::read(&root.join("a.trace.ron")).unwrap();
    trace.replay(&graph.into(), |animator, _| fish.push(animator.vector(0).unwrap().to_array()));
    assert_eq!(fish[29..31], [[0.0, 0.5, 1.0], [1.0, -2.0, 3.0]]);
}
