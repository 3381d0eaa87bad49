//! After a reload, entities read as on a fresh load, and those that read differently are listed as changed.

use std::fs;

use engine_core::assets::handle_path;
use engine_core::level::Light;
use engine_core::runtime::Game;
use serde_json::json;

use super::Project;

pub const DECLARATIONS: &str = "game.components.ron";

fn declare(project: &Project, component: &str, first_field: &str) {
    let records = fixtures::level(&[
        (1, &format!(r#"name: "{component}", Declaration: ()"#)),
        (2, &format!(r#"parent: "@1", order: "A", {first_field}"#)),
        (3, r#"name: "speed", parent: "@1", order: "B", Property: (default: 1.0)"#),
    ]);
    project.asset(DECLARATIONS, 60, records.replace("kind: Level", "kind: Components"));
}

pub fn declare_door(project: &Project, component: &str, swing: &str) {
    declare(project, component, &format!(r#"name: "swing", Property: (default: {swing})"#));
}

/// Reloads the games, and checks that each lists just the entity of this name.
#[track_caller]
fn reload_changing(project: &Project, games: &mut [Game; 2], name: &str) {
    project.build();
    for game in games {
        game.take_changes();
        assert!(game.reload());
        assert_eq!(game.take_changes(), [game.find(name).unwrap()]);
    }
}

#[test]
fn a_new_default_or_name_is_a_change_even_after_an_edit() {
    let project = Project::new();
    declare_door(&project, "Door", "90.0");
    project.level(&[(1, r#"name: "Leaf", Door: ()"#), (2, r#"name: "Wall""#)]);
    let mut games = project.games();
    let doors = |games: &[Game; 2]| games.each_ref().map(|game| game.get_json(game.find("Leaf").unwrap(), "Door"));

    project.level(&[(1, r#"name: "Leaf", Door: (speed: 2.0)"#), (2, r#"name: "Wall""#)]);
    reload_changing(&project, &mut games, "Leaf");
    declare_door(&project, "Door", "20.0");
    reload_changing(&project, &mut games, "Leaf");
    assert_eq!(doors(&games), [(); 2].map(|()| Some(json!({ "swing": 20.0, "speed": 2.0 }))));

    declare(&project, "Door", r#"name: "angle", Property: (default: 20.0, formerly: ["swing"])"#);
    reload_changing(&project, &mut games, "Leaf");
    assert_eq!(doors(&games), [(); 2].map(|()| Some(json!({ "angle": 20.0, "speed": 2.0 }))));
}

#[test]
fn a_moved_asset_is_a_change_of_those_that_refer_to_it() {
    let project = Project::new();
    let prefab = fixtures::level(&[(1, r#"name: "Flame""#)]);
    project.asset("torch.level.ron", 71, &prefab);
    project.level(&[(2, r#"name: "Torch", Prefab: (level: "@71")"#), (3, r#"name: "Wall""#)]);
    let mut games = project.games();
    let old = project.root.join("torch.level.ron");
    fs::remove_file(handle_path(&old)).unwrap();
    fs::remove_file(old).unwrap();
    project.asset("lamp.level.ron", 71, &prefab);
    reload_changing(&project, &mut games, "Torch");
}

#[test]
fn a_built_in_component_follows_whether_a_declaration_has_its_name() {
    let project = Project::new();
    declare_door(&project, "Door", "90.0");
    project.level(&[(1, r#"name: "Lamp", Light: ()"#), (2, r#"name: "Wall""#)]);
    let mut games = project.games();
    for (declared, is_light) in [("Light", false), ("Door", true)] {
        declare_door(&project, declared, "90.0");
        reload_changing(&project, &mut games, "Lamp");
        for (game, fresh) in games.iter().zip(project.games()) {
            let lamp = game.find("Lamp").unwrap();
            assert_eq!(game.document().record(lamp.id()).unwrap().has::<Light>(), is_light);
            assert_eq!(game.get_json(lamp, "Light"), fresh.get_json(fresh.find("Lamp").unwrap(), "Light"));
        }
    }
}
