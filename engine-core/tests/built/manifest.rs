use std::path::Path;

use engine_core::assets::AssetKind;
use engine_core::built::{BuiltAsset, BuiltFile, Manifest};
use engine_core::runtime::{Game, ProjectSettings};

use crate::{DEMO, fuzzed, with_damage};

fn manifest(sources: [(u32, &str); 2]) -> Manifest {
    let mut manifest = Manifest::new(ProjectSettings::read(Path::new(DEMO)).unwrap().to_json());
    for (number, source) in sources {
        let id = fixtures::id(number).parse().unwrap();
        manifest.assets.push(BuiltAsset::new(id, AssetKind::Script, source, source));
        manifest.files.insert(source.to_owned(), BuiltFile::of(source.as_bytes()));
    }
    manifest
}

fn sample() -> String {
    String::from_utf8(manifest([(1, "a.rhai"), (2, "b.rhai")]).to_bytes()).unwrap()
}

fn open(text: &str) -> Result<Game, String> {
    let folder = tempfile::tempdir().unwrap();
    fixtures::write(folder.path(), "manifest.json", text);
    Game::open(folder.path()).map_err(|problem| problem.to_string())
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = open(text).err().expect("a refusal");
    assert!(message.contains("manifest.json: ") && message.contains(cause), "{message}");
}

#[test]
fn its_bytes_do_not_depend_on_the_order_of_its_assets() {
    assert_eq!(manifest([(2, "b.rhai"), (1, "a.rhai")]).to_bytes(), sample().as_bytes());
}

#[test]
fn a_game_gets_its_catalog_and_its_settings_from_it() {
    let game = open(&sample()).unwrap();
    assert_eq!(game.catalog().at("b.rhai").unwrap().id.to_string(), fixtures::id(2));
    let source = ProjectSettings::read(Path::new(DEMO)).unwrap();
    let built = game.settings();
    assert_eq!((&built.player, &built.actions, &built.axes), (&source.player, &source.actions, &source.axes));
    assert_eq!((&built.walker, &built.agents), (&source.walker, &source.agents));
}

#[test]
fn it_holds_none_of_the_settings_of_the_tools() {
    let settings = ProjectSettings::parse(br#"(play: "/home/me/game")"#, Path::new("project.ron")).unwrap();
    assert!(!settings.to_json().to_string().contains("/home/me"));
}

#[test]
fn a_damaged_foreign_or_newer_one_is_refused_with_the_cause() {
    let whole = sample();
    assert_refused("", "empty");
    assert_refused(&whole[..whole.len() / 2], "cut off");
    assert_refused(r#"{ "name": "A web app", "version": "1.0" }"#, "not the manifest of a Quintet build");
    assert_refused(&whole.replace(r#""version": 1"#, r#""version": 2"#), "format version 2");
    assert_refused(r#"{ "kind": "build", "version": 7, "generator": "Quintet", "assets": 1 }"#, "format version 7");
    assert_refused(&whole.replace(r#""script""#, r#""sound""#), "\"sound\" is not a kind of asset");
    assert_refused(&whole.replace(&fixtures::id(2), &fixtures::id(1)), "the same id");
    assert_refused(&whole.replace(r#""source": "b"#, r#""source": "a"#), "a.rhai is listed twice");
    assert_refused(&whole.replace(r#""path": "b"#, r#""path": "c"#), "not among the files");
    assert_refused(&whole.replace(r#""height": 1.8"#, r#""height": -1"#), "`walker.height`");
}

#[test]
fn no_path_may_lead_out_of_the_folder() {
    for path in ["../b.rhai", "/b.rhai", "a/../../b.rhai", r"..\\b.rhai", "a//b.rhai", ""] {
        assert_refused(&sample().replace("b.rhai", path), "inside the folder");
    }
}

#[test]
fn the_nearer_of_a_project_and_a_build_is_opened_and_other_manifests_do_not_count() {
    let project = tempfile::tempdir().unwrap();
    fixtures::write(project.path(), "project.ron", "()");
    fixtures::write(project.path(), "web/manifest.json", r#"{ "name": "A web app" }"#);
    fixtures::write(project.path(), "out/manifest.json", sample());
    let is_build = |path: &str| Game::open(project.path().join(path)).unwrap().manifest().is_some();
    assert_eq!(["", "web", "out", "out/levels/a.level.ron"].map(is_build), [false, false, true, true]);
}

#[test]
fn damaged_files_keep_the_promise_of_the_fuzz_target() {
    with_damage(sample().as_bytes(), fuzzed::manifest);
}
