//! A running game makes do with the last good version of a file that breaks.

use std::fs;
use std::path::PathBuf;

use engine_core::assets::handle_path;
use engine_core::runtime::Game;
use glam::Vec3;
use serde_json::json;

use super::redeclaring::{DECLARATIONS, declare_door};
use super::{LEVEL, Project, play};

fn files_with_problems(game: &Game) -> Vec<PathBuf> {
    let mut files: Vec<_> = game.problems().into_iter().map(|problem| problem.path).collect();
    files.dedup();
    files
}

/// Breaks an asset in each way and mends it, and calls `check` after each reload.
fn break_and_mend(project: &Project, name: &str, game: &mut Game, check: impl Fn(&mut Game)) {
    let asset = project.root.join(name);
    for file in [asset.clone(), handle_path(&asset)] {
        let whole = fs::read(&file).unwrap();
        for broken in [Some(&whole[..whole.len() / 2]), Some(&[][..]), None] {
            match broken {
                Some(bytes) => fs::write(&file, bytes).unwrap(),
                None => fs::remove_file(&file).unwrap(),
            }
            assert!(game.reload() && !game.reload());
            let blamed = if broken.is_some() { &file } else { &asset };
            assert_eq!(files_with_problems(game), std::slice::from_ref(blamed));
            check(game);
            fs::write(&file, &whole).unwrap();
            assert!(game.reload());
            assert_eq!(game.problems(), []);
            check(game);
        }
    }
}

fn with_nested_prefabs() -> Project {
    let project = Project::new();
    declare_door(&project, "Door", "90.0");
    project.asset("leaf.level.ron", 72, fixtures::level(&[(1, r#"name: "Leaf", Door: ()"#)]));
    project.asset("gate.level.ron", 71, fixtures::level(&[(2, r#"name: "Hinge", Prefab: (level: "@72")"#)]));
    project.level(&[(3, r#"name: "Gate", Prefab: (level: "@71")"#)]);
    project
}

#[test]
fn broken_declarations_and_prefabs_leave_entities_as_they_are() {
    let project = with_nested_prefabs();
    let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
    let leaf = game.find("Leaf").unwrap();
    game.set_position(leaf, Vec3::X);
    game.set_json(leaf, "Door", &json!({ "speed": 555 })).unwrap();
    game.take_changes();
    for name in [DECLARATIONS, "leaf.level.ron", "gate.level.ron", LEVEL] {
        break_and_mend(&project, name, &mut game, |game| {
            assert_eq!(game.get_json(leaf, "Door"), Some(json!({ "swing": 90.0, "speed": 555.0 })));
            assert_eq!(game.world_from_local(leaf).unwrap().translation.x, 1.0);
            assert_eq!(game.take_changes(), []);
        });
    }
}

#[test]
fn other_edits_show_while_a_prefab_is_broken_and_a_deleted_one_is_emptied() {
    let project = with_nested_prefabs();
    let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
    let leaf = game.find("Leaf").unwrap();
    let file = fixtures::write(&project.root, "leaf.level.ron", "(kind: Lev");
    declare_door(&project, "Door", "20.0");
    assert!(game.reload());
    assert_eq!(game.get_json(leaf, "Door").unwrap()["swing"], 20.0);

    fs::remove_file(handle_path(&file)).unwrap();
    fs::remove_file(file).unwrap();
    assert!(game.reload());
    assert!(!game.is_alive(leaf) && game.find("Hinge").is_some() && !game.problems().is_empty());
}

#[test]
fn declarations_that_are_broken_from_the_start_are_a_problem() {
    let project = with_nested_prefabs();
    let file = fixtures::write(&project.root, DECLARATIONS, "(kind: Components, records: {");
    assert_eq!(files_with_problems(&Game::open(&project.root).unwrap()), [file]);
}

#[test]
fn a_material_keeps_what_it_inherits_from_a_broken_parent() {
    let project = Project::new();
    project.asset("square.gltf", 75, fixtures::square([1.0; 3]).to_string());
    project.asset("base.material.ron", 51, fixtures::material("roughness: 0.25"));
    project.asset("paint.material.ron", 50, fixtures::material(r#"inherits: "@51""#));
    project.level(&[(1, r#"name: "Square", Mesh: (model: "@75", materials: ["@50"])"#)]);
    let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
    let square = game.find("Square").unwrap();
    for name in ["base.material.ron", "paint.material.ron"] {
        break_and_mend(&project, name, &mut game, |game| {
            assert_eq!(game.look(square).unwrap().surfaces()[0].roughness, 0.25);
        });
    }
}

#[test]
fn a_graph_keeps_the_clips_of_a_broken_model() {
    let project = Project::new();
    project.asset("walker.gltf", 90, fixtures::walker().to_string());
    project.asset("walker.anim.ron", 93, fixtures::graph(&[(5, r#"name: "Down", plays down"#)]));
    project.level(&[(1, r#"name: "Hero", Mesh: (model: "@90"), Animator: (graph: "@93")"#)]);
    let mut game = play(Game::open(&project.root).unwrap(), LEVEL);
    let hero = game.find("Hero").unwrap();
    break_and_mend(&project, "walker.gltf", &mut game, |game| {
        game.tick(0.01);
        assert!(game.look(hero).unwrap().bounds().center().y < -0.5);
    });
}
