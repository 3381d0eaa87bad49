//! No command writes over a file that is not its own, and each writes all of its files or none.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use authoring::import::{OnClash, Plan};
use authoring::project::Scanner;
use engine_core::assets::files_under;
use engine_core::safe_write::Batch;
use fixtures::{json, write};

use crate::common::{quintet, with_project};
use crate::disks::set_read_only;
use crate::with_samples;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    files_under(folder).map(|file| (file.clone(), fs::read(file).unwrap())).collect()
}

fn run(folder: &Path, line: &str) -> crate::common::Ran {
    quintet(folder, &line.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn assert_refused(folder: &Path, line: &str, words: &[&str]) {
    let before = snapshot(folder);
    run(folder, line).fails_saying(words);
    assert!(snapshot(folder) == before, "`{line}` changed a file");
}

/// A triangle whose buffer is a file of its own.
fn write_model(folder: &Path, name: &str, buffer: &str, size: f32) {
    write(folder, buffer, bytemuck::cast_slice::<f32, u8>(&[0.0, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0]));
    let model = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": buffer, "byteLength": 36 }],
    });
    write(folder, name, model.to_string());
}

#[test]
fn an_input_is_never_an_output() {
    let (_folder, root) = with_samples();
    for line in [
        "export yard.level.ron -o yard.level.ron --format json",
        "export yard.level.ron -o lamp.level.ron --format json",
        "export yard.level.ron -o hero.gltf",
        "export hero.gltf -o ./hero.gltf",
        "export sign.font.ron -o ink.png --format bmfont-text",
        "simulate hero.anim.ron --seconds 0.1 --trace hero.anim.ron",
        "simulate hero.anim.ron --seconds 0.1 --trace hero.gltf",
        "render paint.material.ron -o ink.png",
        "merge plain.material.ron paint.material.ron plain.material.ron -o plain.material.ron",
    ] {
        assert_refused(&root, line, &["its own source", "nothing was written"]);
    }
}

#[test]
fn nor_is_another_asset_or_what_one_uses() {
    let (_folder, root) = with_samples();
    write(&root, "unused.png", fixtures::png([1; 4]));
    write_model(&root, "rock.gltf", "rock.bin", 1.0);
    for (line, cause) in [
        ("render rock.gltf -o unused.png", "another texture"),
        ("render rock.gltf -o ink.png", "uses this file"),
        ("export lamp.level.ron -o rock.gltf", "another model"),
        ("export sign.font.ron -o rock.bin", "rock.gltf uses this file"),
        ("export rock.gltf -o yard.level.ron --format json", "another level"),
        ("export rock.gltf -o project.ron --format json", "the project's own records"),
        ("export rock.gltf -o ink.png.handle --format json", "the project's own records"),
        ("merge lamp.level.ron lamp.level.ron lamp.level.ron -o yard.level.ron", "another level"),
    ] {
        assert_refused(&root, line, &[cause]);
    }
}

#[test]
#[cfg(unix)]
fn a_link_hides_nothing() {
    let (folder, root) = with_samples();
    std::os::unix::fs::symlink(root.join("ink.png"), folder.path().join("shot.png")).unwrap();
    write(folder.path(), "rock.obj", TRIANGLE);
    assert_refused(folder.path(), "render rock.obj -o shot.png", &["uses this file"]);
}

#[test]
fn outside_a_project_a_model_and_its_texture_are_spared_too() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "sign.gltf", fixtures::textured_square("maps/sign.png").to_string());
    write(folder.path(), "maps/sign.png", fixtures::png([9; 4]));
    write(folder.path(), "rock.obj", TRIANGLE);
    assert_refused(folder.path(), "render sign.gltf -o maps/sign.png", &["its own source"]);
    assert_refused(folder.path(), "render rock.obj -o maps/sign.png", &["sign.gltf uses this file"]);
    assert_refused(folder.path(), "export rock.obj -o sign.gltf", &["another model"]);
}

#[test]
fn earlier_outputs_are_replaced_even_once_they_are_assets() {
    let (_folder, root) = with_samples();
    let lines = [
        "export lamp.level.ron -o out.gltf",
        "export lamp.level.ron -o out.glb",
        "export lamp.level.ron -o out.json",
        "export sign.font.ron -o out.fnt",
        "export sign.font.ron -o out.xml",
        "render lamp.level.ron -o out.png --size 16x16",
        "simulate hero.anim.ron --seconds 0.1 --trace out.trace.ron",
    ];
    let run_all = || {
        for line in lines {
            run(&root, line).ok();
        }
        run(&root, "scan").ok();
        snapshot(&root)
    };
    let first = run_all();
    write(&root, "ink.png", fixtures::png([7; 4]));
    let second = run_all();
    assert!(first.keys().eq(second.keys()));
    assert_ne!(first[&root.join("out_0.png")], second[&root.join("out_0.png")]);
    assert_refused(&root, "export hero.gltf -o out.glb", &["another model"]);
}

#[test]
fn a_picture_that_was_painted_on_is_no_longer_an_output() {
    let (_folder, root) = with_samples();
    run(&root, "render lamp.level.ron -o icon.png --size 16x16").ok();
    let mut picture = image::open(root.join("icon.png")).unwrap().to_rgba8();
    picture[(0, 0)].0[0] ^= 255;
    picture.save(root.join("icon.png")).unwrap();
    assert_refused(&root, "render lamp.level.ron -o icon.png --size 16x16", &["another texture"]);
}

#[test]
fn a_companion_takes_another_name_where_its_own_is_taken() {
    let (_folder, root) = with_samples();
    write_model(&root, "tiles.gltf", "out.bin", 1.0);
    write(&root, "out.schema.json", r#"{ "title": "The game's own" }"#);
    let before = snapshot(&root);
    for _ in 0..2 {
        run(&root, "export tiles.gltf -o out.gltf").ok();
        run(&root, "export tiles.gltf -o out.json").ok();
    }
    let mut added = snapshot(&root);
    added.retain(|file, bytes| before.get(file) != Some(bytes));
    let names: Vec<_> = added.keys().map(|file| file.file_name().unwrap()).collect();
    assert_eq!(names, ["out.gltf", "out.json", "out_2.bin", "out_2.schema.json"]);
    assert_eq!(run(&root, "info out.gltf --json").json()["triangles"], 1);
    assert!(fs::read_to_string(root.join("out.json")).unwrap().contains("out_2.schema.json"));
}

#[test]
fn an_exported_font_shares_no_page_with_a_font_of_the_project() {
    let folder = with_project();
    let root = folder.path().join("game");
    write(&root, "a.ttf", fixtures::typeface());
    run(&root, "font bake a.ttf --size 16 -o a.font.ron").ok();
    run(&root, "font bake a.ttf --size 20 -o b.font.ron").ok();
    let page_of_b = fs::read(root.join("b_0.png")).unwrap();
    run(&root, "export a.font.ron -o a.fnt").ok();
    run(&root, "export a.font.ron -o b.fnt").ok();
    let exported = fs::read(root.join("a_0.png")).unwrap();
    run(&root, "font bake a.ttf --size 24 -o a.font.ron").ok();
    for (font, page) in [("a.fnt", "a_page0.png"), ("b.fnt", "b_page0.png")] {
        assert!(fs::read_to_string(root.join(font)).unwrap().contains(page));
        assert!(fs::read(root.join(page)).unwrap() == exported);
    }
    assert!(fs::read(root.join("b_0.png")).unwrap() == page_of_b);
}

#[test]
fn an_export_that_cannot_write_one_file_writes_none() {
    let (_folder, root) = with_samples();
    write_model(&root, "rock.gltf", "rock.bin", 1.0);
    for (line, out) in [("export rock.gltf -o out.gltf", "out.gltf"), ("export sign.font.ron -o out.fnt", "out.fnt")] {
        run(&root, line).ok();
        write_model(&root, "rock.gltf", "rock.bin", 2.0);
        write(&root, "ink.png", fixtures::png([out.len() as u8; 4]));
        set_read_only(&root.join(out), true);
        assert_refused(&root, line, &[out, "read-only"]);
    }
}

#[test]
fn a_batch_that_fails_at_its_last_file_takes_back_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let old = write(folder.path(), "old", "before");
    let mut batch = Batch::default();
    batch.replace(&old, b"after").unwrap();
    batch.create(&folder.path().join("new"), b"after").unwrap();
    batch.create(&folder.path().join("raced"), b"ours").unwrap();
    let raced = write(folder.path(), "raced", "theirs");
    assert_eq!(batch.commit().unwrap_err().path, raced);
    assert_eq!([old, raced].map(|file| fs::read_to_string(file).unwrap()), ["before", "theirs"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn two_models_cannot_make_one_level() {
    let folder = with_project();
    write(folder.path(), "Wall.obj", TRIANGLE);
    write(folder.path(), "Wall.gltf", fixtures::square([1.0; 3]).to_string());
    assert_refused(folder.path(), "import Wall.obj Wall.gltf --into game --level", &["Wall.obj", "Wall.gltf", "both"]);
}

#[test]
fn of_two_imports_of_one_name_only_the_first_is_made() {
    let folder = with_project();
    let root = folder.path().canonicalize().unwrap().join("game");
    let mut scanner = Scanner::new(&root);
    let [first, second] = [1, 2].map(|number| {
        let own = write(folder.path(), &format!("{number}/{number}.png"), fixtures::png([number + 10; 4]));
        let shared = write(folder.path(), &format!("{number}/t.png"), fixtures::png([number; 4]));
        Plan::new(&[own, shared], &root, &scanner.survey())
    });
    first.run(&mut scanner, OnClash::Replace, |_| ()).unwrap();
    let before = snapshot(&root);
    assert_eq!(second.run(&mut scanner, OnClash::Replace, |_| ()).unwrap_err().path, root.join("t.png"));
    assert!(snapshot(&root) == before);
}

#[test]
fn an_import_that_was_cut_off_after_any_file_runs_again() {
    let written = ["rock.bin", "rock.gltf.handle", "rock.gltf", "rock.level.ron.handle", "rock.level.ron"];
    for count in 0..=written.len() {
        let folder = with_project();
        let root = folder.path().join("game");
        write_model(folder.path(), "rock.gltf", "rock.bin", 1.0);
        run(folder.path(), "import rock.gltf --into game --level").ok();
        for name in &written[count..] {
            fs::remove_file(root.join(name)).unwrap();
        }
        let litter = write(&root, ".quintet-import-abc.tmp", "half a file");
        run(folder.path(), "import rock.gltf --into game --level").ok();
        assert_eq!(run(&root, "info rock.level.ron --json").json()["triangles"], 1);
        assert_eq!(run(&root, "check --json").json(), json!([]));
        assert!(!litter.exists());
    }
}

#[test]
fn an_import_replaces_no_edited_level_and_no_other_models_buffer() {
    let folder = with_project();
    write_model(folder.path(), "rock.gltf", "scene.bin", 1.0);
    run(folder.path(), "import rock.gltf --into game --level").ok();
    let level = folder.path().join("game/rock.level.ron");
    fs::write(&level, format!("// Edited\n{}", fs::read_to_string(&level).unwrap())).unwrap();
    assert_refused(folder.path(), "import rock.gltf --into game --level", &["rock.level.ron", "--overwrite"]);
    write_model(folder.path(), "tree.gltf", "scene.bin", 2.0);
    assert_refused(folder.path(), "import tree.gltf --into game --overwrite", &["rock.gltf uses this file"]);
    run(folder.path(), "import rock.gltf --into game --overwrite").ok();
}

#[test]
fn a_project_is_not_made_around_another() {
    let folder = with_project();
    assert_refused(folder.path(), "new .", &["game", "projects cannot nest"]);
}

#[test]
fn a_file_of_the_project_that_another_program_made_is_not_replaced() {
    let (_folder, root) = with_samples();
    write(&root, "balance.json", r#"{ "gold": 10 }"#);
    write(&root, "hud.fnt", "common lineHeight=8\npage id=0 file=\"letters.png\"\nchar id=65");
    for line in [
        "export yard.level.ron -o balance.json",
        "export sign.font.ron -o hud.fnt",
        "simulate hero.anim.ron --seconds 0.1 --trace balance.json",
    ] {
        assert_refused(&root, line, &["Quintet did not make"]);
    }
}

#[test]
fn an_import_replaces_no_other_models_texture() {
    let folder = with_project();
    for (name, color) in [("rock", [255, 0, 0, 255]), ("tree", [0, 255, 0, 255])] {
        write(folder.path(), &format!("{name}/{name}.gltf"), fixtures::textured_square("color.png").to_string());
        write(folder.path(), &format!("{name}/color.png"), fixtures::png(color));
    }
    run(folder.path(), "import rock/rock.gltf --into game").ok();
    assert_refused(folder.path(), "import tree/tree.gltf --into game --overwrite", &["rock.gltf uses this file"]);
    write(folder.path(), "rock/color.png", fixtures::png([0, 0, 255, 255]));
    run(folder.path(), "import rock/rock.gltf --into game --overwrite").ok();
}
