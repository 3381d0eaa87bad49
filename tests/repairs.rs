//! `scan`, `list`, `move` and `check` on projects that other programs have rearranged.

mod common;

use std::fs;
use std::path::Path;

use common::{Ran, quintet, with_project};
use fixtures::{json, level, png, square, textured_square, write};

const MODEL: &str = "my kit/Tür groß.gltf";
const TEXTURE: &str = "my kit/木 目.png";
const LEVEL: &str = "my kit/étage un.level.ron";

/// A level that shows a model that shows a texture.
struct Game(tempfile::TempDir);

impl Game {
    fn new() -> Self {
        let game = Self(with_project());
        write(&game.at(""), TEXTURE, png([200, 30, 30, 255]));
        write(&game.at(""), MODEL, textured_square("木%20目.png").to_string());
        game.run(&["scan"]).ok();
        write(&game.at(""), LEVEL, level(&[(1, &format!("name: \"Door\", Mesh: (model: \"{}\")", game.id(MODEL)))]));
        game.run(&["scan"]).ok();
        game
    }

    fn at(&self, path: &str) -> std::path::PathBuf {
        self.0.path().join("game").join(path)
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        quintet(&self.at(""), arguments)
    }

    #[track_caller]
    fn id(&self, path: &str) -> String {
        let all = self.run(&["list", "--json"]).json();
        all.as_array().unwrap().iter().find(|entry| entry["path"] == path).unwrap()["id"].as_str().unwrap().to_owned()
    }

    fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.at(to).parent().unwrap()).unwrap();
        fs::rename(self.at(from), self.at(to)).unwrap();
    }

    fn forget_cache(&self) {
        fs::remove_dir_all(self.at(".quintet")).unwrap();
    }

    /// The colour that a level shows, after checking that nothing in the project is amiss.
    #[track_caller]
    fn color_of(&self, level: &str) -> [u8; 3] {
        assert_eq!(self.run(&["check", "--json"]).json(), json!([]));
        assert_eq!(self.run(&["render", level, "-o", "../out.png", "--size", "32x32"]).ok().err, "");
        image::open(self.at("../out.png")).unwrap().to_rgb8().get_pixel(16, 16).0
    }
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().flatten() {
        write(to, entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
}

#[test]
fn a_file_moved_with_its_handle_keeps_its_id_and_no_document_changes() {
    let game = Game::new();
    let id = game.id(MODEL);
    let text = fs::read(game.at(LEVEL)).unwrap();
    game.rename(MODEL, "дом/new door.gltf");
    game.rename(&format!("{MODEL}.handle"), "дом/new door.gltf.handle");
    assert!(game.run(&["scan"]).ok().out.contains("to дом/new door.gltf"));
    assert_eq!((game.id("дом/new door.gltf"), fs::read(game.at(LEVEL)).unwrap()), (id, text));
    assert_eq!(game.color_of(LEVEL), [200, 30, 30]);
}

#[test]
fn a_file_moved_alone_is_known_by_its_content_even_with_no_cache() {
    let game = Game::new();
    let ids = [game.id(MODEL), game.id(TEXTURE)];
    game.rename(MODEL, "a b/ö.gltf");
    game.rename(TEXTURE, "c d/ü.png");
    game.forget_cache();
    game.run(&["scan"]).ok();
    assert_eq!([game.id("a b/ö.gltf"), game.id("c d/ü.png")], ids);
    assert_eq!(game.color_of(LEVEL), [200, 30, 30]);
}

#[test]
fn a_file_moved_alone_and_edited_is_known_by_its_name() {
    let game = Game::new();
    let id = game.id(TEXTURE);
    fs::remove_file(game.at(TEXTURE)).unwrap();
    write(&game.at(""), "paint shop/木 目.png", png([0, 0, 250, 255]));
    game.forget_cache();
    game.run(&["scan"]).ok();
    assert_eq!((game.id("paint shop/木 目.png"), game.color_of(LEVEL)), (id, [0, 0, 250]));
}

#[test]
fn a_deleted_handle_comes_back_with_its_id() {
    let game = Game::new();
    let id = game.id(MODEL);
    fs::remove_file(game.at(&format!("{MODEL}.handle"))).unwrap();
    assert!(game.run(&["scan"]).ok().out.contains("restored the handle"));
    assert_eq!(game.id(MODEL), id);
}

#[test]
fn a_copied_folder_gets_new_ids_and_refers_to_itself() {
    let game = Game::new();
    let ids = [MODEL, TEXTURE, LEVEL].map(|path| game.id(path));
    // It sorts before the original, so order alone cannot tell them apart.
    copy_folder(&game.at("my kit"), &game.at("a copy ü"));
    assert!(game.run(&["check"]).out.contains("the same id"));
    game.forget_cache();
    game.run(&["scan"]).ok();
    let copy = |path: &str| path.replace("my kit", "a copy ü");
    assert_eq!([MODEL, TEXTURE, LEVEL].map(|path| game.id(path)), ids);
    assert!([MODEL, TEXTURE, LEVEL].iter().all(|path| !ids.contains(&game.id(&copy(path)))));
    write(&game.at(""), &copy(TEXTURE), png([0, 200, 0, 255]));
    assert_eq!((game.color_of(LEVEL), game.color_of(&copy(LEVEL))), ([200, 30, 30], [0, 200, 0]));
}

#[test]
fn two_equal_candidates_are_a_question_that_move_answers() {
    let game = Game::new();
    let id = game.id(TEXTURE);
    game.rename(TEXTURE, "one ä.png");
    fs::copy(game.at("one ä.png"), game.at("two ä.png")).unwrap();
    game.run(&["scan"]).fails_saying(&["木 目.png", "one ä.png or two ä.png"]);
    assert!(!game.at("one ä.png.handle").exists() && !game.at("two ä.png.handle").exists());
    game.run(&["move", TEXTURE, "two ä.png"]).ok();
    assert!(game.id("two ä.png") == id && game.id("one ä.png") != id);
    assert_eq!(game.color_of(LEVEL), [200, 30, 30]);
}

#[test]
fn programs_that_scan_at_once_agree() {
    let game = Game::new();
    for number in 0..60 {
        write(&game.at(""), &format!("née {number}.png"), png([number, 0, 0, 255]));
    }
    copy_folder(&game.at("my kit"), &game.at("copy"));
    let scan = || authoring::project::Scanner::new(&game.at("")).repair().0.catalog;
    let catalogs = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(scan)).map(|scan| scan.join().unwrap()));
    assert!(catalogs.iter().all(|catalog| *catalog == catalogs[0] && catalog.entries().count() == 66));
    assert_eq!(game.run(&["scan"]).ok().out, "");
}

#[test]
fn move_keeps_references_and_never_overwrites() {
    let game = Game::new();
    game.run(&["move", TEXTURE, "textures é/"]).ok();
    game.run(&["move", "my kit", "kits/ours"]).ok();
    assert_eq!(game.color_of("kits/ours/étage un.level.ron"), [200, 30, 30]);
    write(&game.at(""), "taken.png", png([1; 4]));
    game.run(&["move", "textures é/木 目.png", "Taken.png"]).fails_saying(&["already there"]);
    game.run(&["move", "kits", "kits/ours"]).fails_saying(&["inside itself"]);
    game.run(&["move", "taken.png", "taken.gltf"]).fails_saying(&["ending"]);
    let found = game.run(&["list", "--search", "tür", "--kind", "model", "--json"]).json();
    assert_eq!((found.as_array().unwrap().len(), &found[0]["path"]), (1, &json!("kits/ours/Tür groß.gltf")));
}

#[test]
fn a_reference_to_a_part_survives_an_export_that_reorders_the_parts() {
    let game = Game::new();
    let export = |names: [(&str, f32); 2]| {
        let mut model = square([0.0; 3]);
        let paint = model["materials"][0].clone();
        model["materials"] = names
            .iter()
            .map(|(name, green)| {
                let mut paint = paint.clone();
                paint["name"] = json!(name);
                paint["pbrMetallicRoughness"]["baseColorFactor"][1] = json!(green);
                paint
            })
            .collect();
        write(&game.at(""), MODEL, model.to_string());
        game.run(&["scan"]).ok();
    };
    write(
        &game.at(""),
        LEVEL,
        level(&[(
            1,
            &format!("Mesh: (model: \"{0}#mesh/Square\", materials: [\"{0}#material/Moss\"])", game.id(MODEL)),
        )]),
    );
    for order in [[("Tar", 0.0), ("Moss", 1.0)], [("Moss", 1.0), ("Tar", 0.0)]] {
        export(order);
        assert_eq!(game.color_of(LEVEL), [0, 255, 0]);
    }
    export([("Tar", 0.0), ("Lichen", 1.0)]);
    assert!(game.run(&["check"]).out.contains("no material named \"Moss\""));
}

#[test]
fn check_names_each_fault_and_writes_no_handle() {
    let game = Game::new();
    fs::remove_file(game.at(MODEL)).unwrap();
    write(&game.at(""), "lamp.level.ron", level(&[(1, "name: \"Lamp\",\nLight: (\nintensity: -4.0)")]));
    write(&game.at(""), "Notes.txt", "");
    write(&game.at(""), "notes.txt", "");
    let ran = game.run(&["check", "--json"]);
    let problems: Vec<serde_json::Value> = serde_json::from_str(&ran.out).unwrap();
    let has = |path: &str, severity: &str, words: &str| {
        problems.iter().any(|it| {
            it["path"] == path && it["severity"] == severity && it["message"].as_str().unwrap().contains(words)
        })
    };
    assert!(has(LEVEL, "error", "Tür groß.gltf is missing"), "{problems:#?}");
    assert!(has(&format!("{MODEL}.handle"), "warning", "stray"));
    assert!(has("lamp.level.ron", "error", "-4 is out of range") && problems.iter().any(|it| it["line"] == 4));
    assert!(has("notes.txt", "error", "only by case") || !cfg!(target_os = "linux"));
    assert!(ran.status == 1 && !game.at("lamp.level.ron.handle").exists());
}

#[test]
fn import_brings_an_objs_library_and_shares_an_identical_texture() {
    let game = Game::new();
    let outside = game.0.path();
    write(outside, "art/maps/wood grain.png", png([200, 30, 30, 255]));
    write(outside, "art/quad é.mtl", "newmtl wood\nmap_Kd maps/wood grain.png\n");
    write(
        outside,
        "art/quad.obj",
        "mtllib quad é.mtl\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1 4/1\n",
    );
    game.run(&["import", "../art/quad.obj", "--into", "props"]).ok();
    fs::remove_dir_all(outside.join("art")).unwrap();
    assert_eq!(game.run(&["list", "--kind", "texture"]).ok().out.lines().count(), 1);
    let facts = game.run(&["info", "props/quad.obj", "--json"]).json();
    assert_eq!((&facts["triangles"], &facts["bounds"][1]), (&json!(2), &json!([2.0, 3.0, 0.0])));
    let [red, green, _] = game.color_of("props/quad.obj");
    assert!(red > 2 * green.min(120));
}

#[test]
fn a_namesake_does_not_take_a_deleted_assets_id_and_git_may_bring_a_moved_one_back() {
    let game = Game::new();
    let id = game.id(TEXTURE);
    let files = [TEXTURE.to_owned(), format!("{TEXTURE}.handle")];
    for file in &files {
        fs::remove_file(game.at(file)).unwrap();
    }
    write(&game.at(""), "other/木 目.png", png([1, 2, 3, 255]));
    game.run(&["scan"]).ok();
    assert_ne!(game.id("other/木 目.png"), id);

    let id = game.id(MODEL);
    let files = [MODEL.to_owned(), format!("{MODEL}.handle")];
    let text = fs::read_to_string(game.at(LEVEL))
        .unwrap()
        .replace("records:", &format!("assets: {{{id:?}: {MODEL:?}}}, records:"));
    let committed = files.clone().map(|file| fs::read(game.at(&file)).unwrap());
    write(&game.at(""), LEVEL, text);
    game.run(&["move", MODEL, "a.gltf"]).ok();
    for (file, bytes) in files.iter().zip(committed) {
        write(&game.at(""), file, bytes);
    }
    game.run(&["scan"]).ok();
    assert!(game.id(MODEL) == id && game.id("a.gltf") != id);
}

#[test]
fn one_move_settles_a_whole_unclear_folder() {
    let game = Game::new();
    let id = game.id(MODEL);
    copy_folder(&game.at("my kit"), &game.at("backup"));
    game.rename("my kit", "art");
    game.run(&["scan"]).fails_saying(&["could now be"]);
    game.run(&["move", "my kit", "art"]).ok();
    assert_eq!((game.id("art/Tür groß.gltf"), game.run(&["scan"]).status), (id, 0));
}

#[test]
fn check_finds_bad_import_settings_and_a_circle_of_materials() {
    let game = Game::new();
    let handle = fs::read_to_string(game.at(&format!("{MODEL}.handle"))).unwrap();
    write(
        &game.at(""),
        &format!("{MODEL}.handle"),
        handle.replace("collision_names: true,", "scale: -5, z_upp: true,"),
    );
    fixtures::write_asset(&game.at(""), "a.material.ron", 1, "Material", fixtures::material(r#"inherits: "@2""#));
    fixtures::write_asset(&game.at(""), "b.material.ron", 2, "Material", fixtures::material(r#"inherits: "@1""#));
    let out = game.run(&["check"]).out;
    assert!(
        ["scale: -5 is out of range", "z_upp: this is not a setting", "a.material.ron: what it inherits"]
            .iter()
            .all(|words| out.contains(words)),
        "{out}"
    );
}
