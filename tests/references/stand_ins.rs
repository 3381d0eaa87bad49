//! A reference whose id nothing has goes to the asset at its recorded path, and says so.

use std::fs;

use engine_core::runtime::Game;
use fixtures::{id, png, write_asset};

use crate::Project;

const WARNING: &str = "by an id that no asset has";

/// A document's text with the recorded paths of these ids.
fn with_recorded_paths(text: String, paths: &[(u32, &str)]) -> String {
    let paths: Vec<_> = paths.iter().map(|(number, path)| format!("{:?}: {path:?}", id(*number))).collect();
    text.replace("records:", &format!("assets: {{{}}}, records:", paths.join(", ")))
}

/// Each document knows what it uses by an id in the fifties, while the handles hold ids in the sixties.
fn merged() -> Project {
    let project = Project::new();
    let root = project.at("");
    write_asset(&root, "brick.png", 61, "Texture", png([200, 30, 30, 255]));
    write_asset(&root, "sign.gltf", 62, "Model", fixtures::square([1.0; 3]).to_string());
    let material = fixtures::material(r#"unlit: true, base_color_texture: "@51""#);
    write_asset(&root, "wall.material.ron", 63, "Material", with_recorded_paths(material, &[(51, "brick.png")]));
    let prefab = fixtures::level(&[(1, r#"name: "Sign", Mesh: (model: "@52", materials: ["@53"])"#)]);
    write_asset(
        &root,
        "sign.level.ron",
        64,
        "Level",
        with_recorded_paths(prefab, &[(52, "sign.gltf"), (53, "wall.material.ron")]),
    );
    let level = fixtures::level(&[(1, r#"Prefab: (level: "@54")"#)]);
    write_asset(&root, "yard.level.ron", 65, "Level", with_recorded_paths(level, &[(54, "sign.level.ron")]));
    project
}

impl Project {
    /// The colour in the middle of the yard, and what `render` said.
    #[track_caller]
    fn rendered(&self) -> ([u8; 3], String) {
        let ran = self.run(&["render", "yard.level.ron", "-o", "../out.png", "--size", "32x32"]).ok();
        (image::open(self.at("../out.png")).unwrap().to_rgb8().get_pixel(16, 16).0, ran.err)
    }
}

#[test]
fn every_reader_finds_a_stand_in_and_warns_and_writes_nothing() {
    let project = merged();
    let before = project.all_bytes();
    let problems = project.problems();
    assert!(
        problems.len() == 4 && problems.iter().all(|it| it.starts_with("warning") && it.contains(WARNING)),
        "{problems:?}"
    );

    let (color, said) = project.rendered();
    assert!(color == [200, 30, 30] && said.contains(WARNING), "{color:?} {said}");
    let info = project.run(&["info", "yard.level.ron", "--json"]);
    assert!(info.err.contains(WARNING) && info.json()["triangles"] == 2);
    assert!(project.run(&["export", "yard.level.ron", "-o", "../yard.json"]).ok().err.contains(WARNING));
    assert!(project.read("../yard.json").contains("sign.gltf"));
    project.run(&["export", "yard.level.ron", "-o", "../yard.gltf"]).ok();
    let exported: fixtures::Value = serde_json::from_str(&project.read("../yard.gltf")).unwrap();
    assert_eq!(exported["images"].as_array().unwrap().len(), 1);

    let mut game = Game::open(project.at("")).unwrap();
    game.load_level("yard.level.ron").unwrap();
    assert!(game.look(game.find("Sign").unwrap()).unwrap().surfaces()[0].base_color_map.is_some());
    assert!(!game.problems().is_empty() && game.problems().iter().all(|it| it.message.contains(WARNING)));

    let index = authoring::project::Scanner::new(&project.at("")).repair().0;
    assert!(index.dependents(&["brick.png".into()]).into_iter().eq(["wall.material.ron"]));
    assert!(project.all_bytes() == before);
}

#[test]
fn a_scan_makes_stand_ins_permanent() {
    let project = merged();
    assert!(project.scan().contains("gave wall.material.ron the ids"));
    assert!(
        project.read("wall.material.ron").contains(&id(61)) && !project.read("wall.material.ron").contains(&id(51))
    );
    assert_eq!((project.problems(), project.rendered()), (vec![], ([200, 30, 30], String::new())));
    assert_eq!(project.scan(), "");
}

#[test]
fn a_stand_in_is_followed_when_it_moves() {
    let project = merged();
    project.run(&["move", "brick.png", "textures/"]).ok();
    project.move_by_hand("sign.gltf", "board.gltf");
    authoring::project::Scanner::new(&project.at("")).repair();
    assert_eq!(project.rendered().0, [200, 30, 30]);
}

#[test]
fn a_file_known_to_be_another_is_never_made_permanent_and_yields_to_the_real_one() {
    let project = merged();
    project.write("moss.png", png([0, 200, 0, 255]));
    project.scan();
    project.delete("brick.png");
    project.run(&["move", "moss.png", "brick.png"]).ok();
    for _ in 0..2 {
        project.scan();
    }
    assert!(project.read("wall.material.ron").contains(&id(61)) && project.problems()[0].contains(WARNING));
    project.restore("brick.png");
    assert_eq!((project.problems(), project.rendered().0), (vec![], [200, 30, 30]));
}

#[test]
fn a_file_that_took_over_the_old_path_of_a_deleted_asset_does_not_stand_in() {
    let project = merged();
    project.scan();
    project.run(&["move", "brick.png", "old/"]).ok();
    project.write("brick.png", png([0, 200, 0, 255]));
    project.delete("old/brick.png");
    fs::remove_dir_all(project.at(".quintet")).unwrap();
    let problems = project.problems();
    assert!(problems.len() == 1 && problems[0].contains("old/brick.png is missing"), "{problems:?}");
    assert_eq!(project.rendered().0, [255; 3]);
}

#[test]
fn a_fonts_page_and_a_graphs_model_have_stand_ins_too() {
    let project = Project::new();
    project.write("a.ttf", fixtures::typeface());
    project.run(&["font", "bake", "a.ttf", "--size", "16", "-o", "a.font.ron"]).ok();
    let page = project.id("a_0.png").to_string();
    project.write("a_0.png.handle", project.read("a_0.png.handle").replace(&page, &id(7)));
    write_asset(&project.at(""), "walker.gltf", 8, "Model", fixtures::walker().to_string());
    let graph = with_recorded_paths(fixtures::graph(&[(1, r#"name: "Walk", plays walk"#)]), &[(90, "walker.gltf")]);
    write_asset(&project.at(""), "walker.anim.ron", 9, "Graph", graph);
    assert!(project.problems().iter().all(|it| it.starts_with("warning")), "{:?}", project.problems());
    for arguments in [
        &["info", "a.font.ron"][..],
        &["export", "a.font.ron", "-o", "../out/a.fnt"],
        &["render", "a.font.ron", "-o", "../a.png"],
        &["export", "walker.anim.ron", "-o", "../walker.json"],
    ] {
        let said = project.run(arguments).ok().err;
        assert!(!said.is_empty() && said.lines().all(|line| line.contains(WARNING)), "{arguments:?}: {said}");
    }
    assert_eq!(fs::read_dir(project.at("../out")).unwrap().count(), 2);
}

#[test]
fn a_file_that_the_other_branch_has_moved_stands_in_for_its_stray_handle() {
    let project = merged();
    let hash = engine_core::text::content_hash(&png([200, 30, 30, 255]));
    project.run(&["move", "brick.png", "textures/"]).ok();
    let material = fixtures::material(r#"unlit: true, base_color_texture: "@51""#);
    project.write("wall.material.ron", with_recorded_paths(material, &[(51, "brick.png")]));
    let stray = format!(r#"(id: "{}", path: "brick.png", kind: Texture, hash: "{hash:016x}")"#, id(51));
    project.write("brick.png.handle", stray);
    project.scan();
    assert!(project.read("wall.material.ron").contains(&id(61)));
    assert_eq!(project.rendered().0, [200, 30, 30]);
}
