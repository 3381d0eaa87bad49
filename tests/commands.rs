mod common;

use std::fs;

use common::{quintet, with_project};
use engine_core::document::Document;
use fixtures::{json, write};

#[test]
fn new_refuses_an_existing_project_and_wrong_usage_is_status_two() {
    let folder = with_project();
    quintet(folder.path(), &["new", "game"]).fails_saying(&["game", "already a project"]);
    quintet(folder.path(), &["new", "game/inner"]).fails_saying(&["cannot nest"]);
    quintet(folder.path(), &["import", ".", "--into", "game/.hidden"]).fails_saying(&["starts with a dot"]);
    assert_eq!(quintet(folder.path(), &["new"]).status, 2);
    assert_eq!(quintet(folder.path(), &["render", "a.glb", "-o", "a.png", "--size", "0x5"]).status, 2);
}

#[test]
fn the_demo_is_whole_canonical_and_renders() {
    let folder = tempfile::tempdir().unwrap();
    quintet(folder.path(), &["new", "demo", "--demo"]).ok();
    let crypt = quintet(folder.path(), &["info", "demo/levels/crypt.level.ron", "--json"]).json();
    assert!(crypt["brushes"].as_u64().unwrap() > 100 && crypt["triangles"].as_u64().unwrap() > 2000);
    let level = "demo/levels/courtyard.level.ron";
    let facts = quintet(folder.path(), &["info", level, "--json"]).json();
    assert!(facts["entities"].as_u64().unwrap() > 100 && facts["components"]["Camera"] == 1);
    let loaded = Document::read(&folder.path().join(level), &engine_core::level::format()).unwrap();
    assert_eq!(loaded.document.to_ron(), fs::read_to_string(folder.path().join(level)).unwrap());
    assert_eq!(quintet(folder.path(), &["render", level, "-o", "out.png", "--size", "320x200"]).ok().err, "");
    let picture = image::open(folder.path().join("out.png")).unwrap().to_rgb8();
    assert_eq!(picture.dimensions(), (320, 200));
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 2000);
}

#[test]
fn build_says_what_it_wrote_from_any_folder_and_names_what_is_broken() {
    let folder = with_project();
    let root = folder.path().join("game");
    fixtures::write_asset(&root, "art/a.png", 1, "Texture", fixtures::png([1; 4]));
    let first = quintet(folder.path(), &["build", "game", "-o", "out"]).ok();
    assert_eq!((&*first.out, &*first.err), ("Built 1 asset into out: wrote 3 files.\n", ""));
    let second = quintet(&root.join("art"), &["build", "-o", "../../out", "--json"]).json();
    assert_eq!((&second["assets"], &second["built"], &second["written"]), (&json!(1), &json!([]), &json!([])));

    write(&root, "art/a.png", "No image");
    quintet(folder.path(), &["build", "game", "-o", "out"]).fails_saying(&["a.png", "failed with 1 error"]);
    quintet(folder.path(), &["build", "game", "-o", "game", "--watch"]).fails_saying(&["the project itself"]);
    quintet(folder.path(), &["build", "-o", "out"]).fails_saying(&["not in a project"]);
    assert_eq!(quintet(folder.path(), &["build", "game"]).status, 2);
}

#[test]
fn import_copies_what_a_model_needs_and_unpacks_its_nodes() {
    let folder = with_project();
    let mut model = fixtures::textured_square("../shared%20maps/r%C3%B6d.png");
    model["nodes"] = json!([{ "name": "Root", "children": [1], "scale": [2, 2, 2] }, { "mesh": 0, "translation": [1, 0, 0] }, { "name": "Unused" }]);
    write(folder.path(), "art/sign/sign.v2.gltf", model.to_string());
    write(folder.path(), "art/shared maps/röd.png", fixtures::png([255, 0, 0, 255]));
    let ran = quintet(folder.path(), &["import", "art/sign/sign.v2.gltf", "--into", "game/new/place", "--level"]).ok();
    assert_eq!(ran.out, "new/place/sign.v2.gltf\nnew/place/sign.v2.level.ron\n");
    fs::remove_dir_all(folder.path().join("art")).unwrap();

    let level = "game/new/place/sign.v2.level.ron";
    let facts = quintet(folder.path(), &["info", level, "--json"]).json();
    let components = json!({ "Mesh": 1, "Transform": 2 });
    let wanted = json!({
        "entities": 2,
        "triangles": 2,
        "bounds": [[1.0, -1.0, 0.0], [3.0, 1.0, 0.0]],
        "components": components,
        "brushes": 0,
        "patches": 0,
        "brush_volume": 0.0,
        "brush_bounds": null,
        "colliders": { "static": 1, "moved": 0, "dynamic": 0, "trigger": 0 },
    });
    assert_eq!(facts, wanted);
    quintet(folder.path(), &["render", level, "-o", "out.png", "--size", "64x64"]).ok();
    assert_eq!(image::open(folder.path().join("out.png")).unwrap().to_rgb8().get_pixel(32, 32).0, [255, 0, 0]);
    assert!(folder.path().join("game/new/place/röd.png.handle").exists());
}

#[test]
fn import_overwrites_only_when_told_and_keeps_the_id() {
    let folder = with_project();
    let import = |more: &[&str]| quintet(folder.path(), &[&["import", "a.png", "--into", "game"], more].concat());
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    write(folder.path(), "a.png", fixtures::png([1; 4]));
    import(&[]).ok();
    import(&[]).ok();
    let handle = read("game/a.png.handle");
    write(folder.path(), "a.png", fixtures::png([2; 4]));
    import(&[]).fails_saying(&["a.png", "--overwrite"]);
    assert_eq!(read("game/a.png"), fixtures::png([1; 4]));
    import(&["--overwrite"]).ok();
    assert_eq!((read("game/a.png"), read("game/a.png.handle")), (read("a.png"), handle));
}

#[test]
fn bad_input_names_the_file_and_the_cause() {
    let folder = with_project();
    let model = fixtures::square([1.0; 3]).to_string();
    for (name, contents, cause) in [
        ("empty.glb", "", "empty"),
        ("half.gltf", &model[..200], "cut off"),
        ("lfs.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("text.png", "hello", "not a PNG"),
        ("merge.level.ron", "(\n<<<<<<< HEAD\n", "conflict markers"),
    ] {
        write(folder.path(), name, contents);
        quintet(folder.path(), &["info", name]).fails_saying(&[name, cause]);
        quintet(folder.path(), &["render", name, "-o", "out.png"]).fails_saying(&[name, cause]);
        quintet(folder.path(), &["import", name, "--into", "game"]).fails_saying(&[name, cause]);
        assert!(!folder.path().join("game").join(name).exists());
    }
    quintet(folder.path(), &["info", "gone.glb"]).fails_saying(&["gone.glb", "no such file"]);
    quintet(folder.path(), &["import", "half.gltf", "--into", "elsewhere"])
        .fails_saying(&["elsewhere", "not in a project"]);
}

#[test]
fn looking_at_a_file_outside_a_project_writes_nothing_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "loose/a.gltf", fixtures::square([1.0; 3]).to_string());
    assert!(quintet(folder.path(), &["info", "loose/a.gltf"]).ok().out.starts_with("triangles: 2\n"));
    quintet(folder.path(), &["render", "loose/a.gltf", "-o", "out.png"]).ok();
    assert_eq!(fs::read_dir(folder.path().join("loose")).unwrap().count(), 1);
}

#[test]
fn the_demos_hero_walks_jumps_and_poses() {
    let folder = tempfile::tempdir().unwrap();
    quintet(folder.path(), &["new", ".", "--demo"]).ok();
    assert_eq!(quintet(folder.path(), &["check", "--json"]).json(), json!([]));
    let simulate = |more: &[&str]| {
        quintet(folder.path(), &[&["simulate", "characters/hero.anim.ron", "--seconds", "4", "--json"], more].concat())
    };
    for (setting, velocity) in [
        ("0:forward=1.5", [0.0, 1.5]),
        ("0:forward=4", [0.0, 4.0]),
        ("0:forward=-1.5", [0.0, -1.5]),
        ("0:right=1.5", [-1.5, 0.0]),
    ] {
        let result = simulate(&["--set", setting]).json();
        let speeds = [0, 2].map(|axis| result["root_motion"][axis].as_f64().unwrap() / 4.0);
        assert!(
            (0..2).all(|axis| (speeds[axis] - velocity[axis]).abs() < 0.13)
                && result["events"].as_array().unwrap().len() >= 8,
            "{setting}: {result}"
        );
    }
    let jumped = simulate(&["--set", "1:jump=true", "--rate", "30"]).json();
    assert_eq!(
        jumped["transitions"],
        json!([{ "time": 1.0, "from": "Locomotion", "to": "Jump" }, { "time": 1.765, "from": "Jump", "to": "Locomotion" }])
    );
    simulate(&["--set", "0:fly=1"]).fails_saying(&["hero.anim.ron", "no parameter \"fly\"", "forward"]);
    assert_eq!(simulate(&["--set", "soon"]).status, 2);
    simulate(&["--rate", "2000000", "--trace", "long.trace.ron"]).fails_saying(&["hero.anim.ron", "5000000 ticks"]);

    let pose =
        quintet(folder.path(), &["pose", "characters/hero.glb", "--clip", "Walk", "--time", "99", "--json"]).json();
    assert!(
        pose["nodes"]["1"]["name"] == "root"
            && (pose["nodes"]["1"]["position"][2].as_f64().unwrap() - 1.35).abs() < 1e-5
    );
    quintet(folder.path(), &["pose", "characters/hero.glb", "--clip", "40", "--time", "0"])
        .fails_saying(&["no clip", "Walk"]);
    assert_eq!(
        quintet(folder.path(), &["render", "characters/hero.anim.ron", "-o", "out.png", "--size", "64x64"]).ok().err,
        ""
    );
}

/// The file is the demo's hero with its run, as Blender 3.4 exports it.
#[test]
fn an_fbx_character_poses_as_its_gltf_twin_does() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let bounds = |file, clip| {
        serde_json::from_value::<[glam::Vec3; 2]>(
            quintet(root, &["pose", file, "--clip", clip, "--time", "0.25", "--json"]).json()["bounds"].clone(),
        )
        .unwrap()
    };
    let fbx = bounds("tests/fixtures/hero.fbx", "0");
    let gltf = bounds("assets/characters/hero.glb", "Run");
    assert!((0..2).all(|corner| fbx[corner].abs_diff_eq(gltf[corner], 1e-3)), "{fbx:?}");
}

#[test]
fn a_new_project_spells_out_the_default_walker() {
    let folder = tempfile::tempdir().unwrap();
    quintet(folder.path(), &["new", "game"]).ok();
    let settings = engine_core::runtime::ProjectSettings::read(&folder.path().join("game")).unwrap();
    assert_eq!(settings.walker, engine_core::runtime::WalkerSettings::default());
}

#[test]
fn codegen_writes_each_language_once_and_refuses_wrong_usage_and_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| quintet(folder.path(), &arguments.split(' ').collect::<Vec<_>>());
    run("new demo --demo").ok();
    for (options, file, line) in [
        ("--lang c", "types.inc", "} game_Door;"),
        ("--namespace My.Game", "Types.cs", "namespace My.Game"),
        ("--lang rust", "src/types.rs", "pub struct Door {"),
    ] {
        let command = format!("codegen demo {options} -o {file}");
        assert!(run(&command).ok().out.starts_with(&format!("Wrote {file}: ")));
        assert!(fs::read_to_string(folder.path().join(file)).unwrap().contains(line));
        assert_eq!(run(&command).ok().out, format!("{file} is up to date\n"));
    }
    for usage in ["-o a.txt", "-o a.h --lang go", "-o a.h --namespace a.b", "--lang c"] {
        assert_eq!(run(&format!("codegen demo {usage}")).status, 2, "{usage}");
    }
    write(folder.path(), "main.h", "int main(void);");
    run("codegen demo -o main.h").fails_saying(&["main.h", "did not generate"]);
    run("codegen -o a.h").fails_saying(&["not in a project"]);
    write(folder.path(), "demo/game.components.ron", "(");
    run("codegen demo -o a.h").fails_saying(&["game.components.ron"]);
    assert!(!folder.path().join("a.h").exists());
}
