//! Which sun and environment light a level that places others.

use engine_core::level::{self, Environment, Light};
use engine_core::runtime::Game;

use crate::Project;

fn open(project: &Project) -> Game {
    project.scan();
    let mut game = Game::open(project.at("")).unwrap();
    game.load_level("yard.level.ron").unwrap();
    game
}

#[test]
fn a_new_level_brings_no_light_when_it_is_placed() {
    let project = Project::new();
    fixtures::write_asset(&project.at(""), "orb.level.ron", 7, "Level", level::blank().to_ron());
    project.write("yard.level.ron", fixtures::level(&[(1, r#"name: "Orb", Prefab: (level: "@7")"#)]));
    let mut game = open(&project);
    assert_eq!((game.entities().count(), project.problems()), (1, Vec::new()));
    game.load_level("orb.level.ron").unwrap();
    assert!(game.all::<Light>().count() == 1 && Environment::of(game.document()).is_some());
}

#[test]
fn an_instance_lacks_what_is_marked_and_all_below_that() {
    let project = Project::new();
    let rig = (1, r#"name: "Rig", NotInInstances: ()"#);
    let lamp =
        fixtures::level(&[rig, (2, r#"name: "Floor", parent: "@1""#), (3, r#"name: "Sun", Light: (kind: Sun)"#)]);
    fixtures::write_asset(&project.at(""), "lamp.level.ron", 7, "Level", lamp);
    project.write("yard.level.ron", fixtures::level(&[(1, r#"name: "Lamp", Prefab: (level: "@7")"#)]));
    let game = open(&project);
    assert_eq!(Vec::from_iter(game.entities().filter_map(|entity| game.name(entity))), ["Lamp", "Sun"]);
}

#[test]
fn a_levels_own_environment_wins_and_the_warning_names_it() {
    let project = Project::new();
    let dusk = fixtures::level(&[(1, r#"name: "Dusk", Environment: (exposure: 1)"#)]);
    fixtures::write_asset(&project.at(""), "dusk.level.ron", 7, "Level", dusk);
    // No id comes after this one.
    let own = fixtures::level(&[
        (1, r#"name: "Hut", Prefab: (level: "@7")"#),
        (2, r#"name: "Noon", Environment: (exposure: 2)"#),
    ]);
    project.write("yard.level.ron", own.replace(&fixtures::id(2), "ffffffff-ffff-4fff-bfff-ffffffffffff"));
    let mut game = open(&project);
    assert_eq!(Environment::of(game.document()).unwrap().exposure, 2.0);
    let problems = project.problems();
    assert!(
        problems.len() == 1 && problems[0].contains(r#"has no effect, as the level uses its own "Noon""#),
        "{problems:?}"
    );
    game.destroy(game.find("Noon").unwrap());
    assert_eq!(Environment::of(game.document()).unwrap().exposure, 1.0);
}
