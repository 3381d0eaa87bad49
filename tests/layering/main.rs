mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

fn layer(name: &str) -> usize {
    match name {
        "engine-core-derive" | "fixtures" | "logging" | "navmesh" | "physics" | "quake-formats" | "solids" => 0,
        "engine-core" => 1,
        "authoring" | "viewport" => 2,
        "capi" | "shell" => 3,
        "quintet" => 5,
        _app => 4,
    }
}

fn cargo(arguments: &str) -> String {
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn linked(package: &str) -> BTreeSet<String> {
    let tree = cargo(&format!("tree --offline --edges normal --prefix none --package {package}"));
    tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

#[test]
fn dependencies_point_down_and_never_sideways() {
    let metadata: Value = serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    let name = |item: &Value| item["name"].as_str().unwrap().to_owned();
    let packages: BTreeMap<_, _> = metadata["packages"].as_array().unwrap().iter().map(|it| (name(it), it)).collect();
    assert!(packages.contains_key("level-editor"));
    for (package, about) in &packages {
        let needs = about["dependencies"].as_array().unwrap().iter().map(name);
        for needed in needs.filter(|needed| packages.contains_key(needed) && needed != package) {
            assert!(layer(&needed) < layer(package), "{package} depends on {needed}");
        }
    }
}

#[test]
fn the_lower_layers_and_the_command_link_no_window_toolkit() {
    let toolkits = ["egui", "eframe", "winit", "glutin-winit", "x11rb", "wayland-client"];
    let graphics = [&toolkits[..], &["glow", "glutin", "wgpu"]].concat();
    let windowless = ["engine-core --all-features", "authoring", "capi"].map(|package| (package, &graphics[..]));
    for (package, banned) in windowless.into_iter().chain([("cli", &toolkits[..])]) {
        let linked = linked(package);
        assert!(linked.contains("engine-core"));
        assert!(banned.iter().all(|name| !linked.contains(*name)), "{package} links one of {banned:?}");
    }
}

#[test]
fn a_game_links_physics_only_if_it_asks() {
    let is_physics = |name: &String| ["physics", "rapier3d", "parry3d"].contains(&name.as_str());
    assert!(!linked("engine-core").iter().any(is_physics));
    assert!(linked("engine-core --features physics").contains("rapier3d"));
}

#[test]
fn a_game_links_navigation_only_if_it_asks() {
    assert!(!linked("engine-core --features physics,script,watch").contains("navmesh"));
    assert!(linked("engine-core --features navigation").contains("navmesh"));
}

#[test]
fn the_c_library_needs_nothing_of_the_tools() {
    assert!(["authoring", "viewport", "cbindgen"].iter().all(|name| !linked("capi").contains(*name)));
}

#[test]
fn the_player_needs_nothing_of_the_editors() {
    let linked = linked("player");
    assert!(linked.contains("engine-core") && linked.contains("viewport"));
    assert!(["authoring", "shell", "egui", "eframe"].iter().all(|name| !linked.contains(*name)));
}

#[test]
fn no_modules_import_each_other() {
    let metadata: Value = serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    for package in metadata["packages"].as_array().unwrap() {
        let sources = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src");
        if sources.is_dir() {
            assert_eq!(imports::Crate::read(&sources).circular_uses(), [""; 0], "{}", package["name"]);
        }
    }
}

#[test]
fn a_circle_is_found_through_folders_and_through_names_that_are_passed_on() {
    let folder = tempfile::tempdir().unwrap();
    fixtures::write(folder.path(), "lib.rs", "mod a; mod b; mod c; pub use a::Door;");
    fixtures::write(folder.path(), "a.rs", "use crate::{c, b::inner::Key};");
    fixtures::write(folder.path(), "b/mod.rs", "pub mod inner;");
    fixtures::write(folder.path(), "b/inner.rs", "fn open(door: crate::Door) {}");
    fixtures::write(folder.path(), "c.rs", "// use crate::a;");
    assert_eq!(imports::Crate::read(folder.path()).circular_uses(), ["a uses b::inner::Key", "b::inner uses Door"]);
}
