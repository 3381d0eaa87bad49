//! `quintet path`, and navigation meshes as exports.

use std::f64::consts::SQRT_2;

use serde_json::{Value, json};

use crate::common::{Ran, quintet};
use crate::{LEVEL, Project};

const AGENTS: &str = r#"(kind: Project, version: 1, agents: [
    (name: "guard"),
    (name: "big cat", radius: 0.2, jump_distance: 2, jump_height: 1, drop_height: 3),
])"#;

/// A floor with a wall across most of it, and a platform beyond a gap.
fn yard() -> Project {
    let project = Project::new();
    let mut obj = String::new();
    for (index, [west, east, north, south, top]) in
        [[-10, 10, -10, 10, 0], [0, 1, -10, 5, 3], [11, 15, -2, 2, 0]].into_iter().enumerate()
    {
        for corner in 0..8 {
            obj += &format!(
                "v {} {} {}\n",
                [west, east][corner & 1],
                [-1, top][corner >> 1 & 1],
                [north, south][corner >> 2]
            );
        }
        for face in [[1, 5, 7, 3], [2, 4, 8, 6], [1, 2, 6, 5], [3, 7, 8, 4], [1, 3, 4, 2], [5, 6, 8, 7]] {
            obj += &format!("f {}\n", face.map(|corner| (index * 8 + corner).to_string()).join(" "));
        }
    }
    project.asset("yard.obj", 90, obj);
    project.level(&[(1, r#"name: "Yard", Mesh: (model: "@90")"#)]);
    fixtures::write(project.root(), "project.ron", AGENTS);
    project
}

fn run(project: &Project, command: &str, options: &[&str]) -> Ran {
    quintet(project.root(), &[&[command, LEVEL], options].concat())
}

fn files_in(folder: &std::path::Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_path_goes_round_a_wall_and_writes_nothing() {
    let project = yard();
    let before = files_in(project.root());
    let found = run(&project, "path", &["--from=-5,0,0", "--to", "6,0,0", "--agent", "0.5,2,0.4,45", "--json"]).json();
    let points: Vec<glam::Vec3> = serde_json::from_value(found["points"].clone()).unwrap();
    assert!(points[0].abs_diff_eq(glam::Vec3::X * -5.0, 0.01), "{found}");
    assert!(points[points.len() - 1].abs_diff_eq(glam::Vec3::X * 6.0, 0.01), "{found}");
    assert_eq!(found["steps"], json!(vec!["walk"; points.len() - 1]));
    let extra = found["length"].as_f64().unwrap() - (10.0 * SQRT_2 + 1.0);
    assert!((0.5..1.3).contains(&extra), "{found}");
    let said = run(&project, "path", &["--from", "-5,0,0", "--to", "-5,0,-3"]).ok().out;
    assert_eq!(said, "-5.000,0.000,0.000\n-5.000,0.000,-3.000\n3.00 m, or 3.00 m as seen from above.\n");
    assert_eq!(files_in(project.root()), before);
}

#[test]
fn only_an_agent_that_jumps_crosses_a_gap() {
    let project = yard();
    let across = |agent: &[&str]| run(&project, "path", &[&["--from=5,0,0", "--to=13,0,0", "--json"], agent].concat());
    for agent in [&[][..], &["--agent=guard"], &["--agent=0.2,1.8,0.35,45"]] {
        assert_eq!(across(agent).json(), json!({ "points": null }));
    }
    for agent in ["--agent=big cat", "--agent=walker"] {
        assert_eq!(across(&[agent]).json()["steps"], json!(["walk", "jump", "walk"]));
    }
    across(&["--agent=ogre"]).fails_saying(&["ogre", "\"guard\", \"big cat\", \"walker\""]);
}

#[test]
fn a_point_far_from_the_mesh_has_no_way_and_a_bad_argument_is_wrong_usage() {
    let project = yard();
    let ran = run(&project, "path", &["--from=5,1.5,0", "--to=5,9,0"]).ok();
    assert_eq!(ran.out, "There is no way.\n");
    assert!(ran.err.contains("1.30 m sideways and 1.80 m up or down of --to") && !ran.err.contains("--from"));
    for (option, words) in [
        ("--from=1,2", "three numbers"),
        ("--from=1,nan,2", "three numbers"),
        ("--agent=0.5,2", "four numbers"),
        ("--agent=-1,2,0.4,45", "radius is -1"),
        ("--agent=0.5,2,0.4,91", "slope is 91"),
    ] {
        let ran = run(&project, "path", &[option, "--to=0,0,0"]);
        assert!(ran.status == 2 && ran.err.contains(words), "{option}: {}", ran.err);
    }
    quintet(project.root(), &["path", "yard.obj", "--from=0,0,0", "--to=1,0,0"]).fails_saying(&["not a level"]);
}

#[test]
fn a_model_that_is_missing_is_a_warning() {
    let project = yard();
    std::fs::remove_file(project.root().join("yard.obj")).unwrap();
    let ran = run(&project, "path", &["--from=5,0,0", "--to=6,0,0"]).ok();
    assert!(ran.err.lines().count() > 2, "{}", ran.err);
    let said = run(&project, "export", &["-o", "yard.nav.json"]).ok().err;
    assert!(said.contains("the agent \"guard\" has nowhere to stand"), "{said}");
}

#[test]
fn the_json_export_has_each_agents_polygons_and_links() {
    let project = yard();
    run(&project, "export", &["-o", "yard.nav.json"]).ok();
    let bytes = std::fs::read(project.root().join("yard.nav.json")).unwrap();
    let export: Value = serde_json::from_slice(&bytes).unwrap();
    let [guard, cat] = &export["agents"].as_array().unwrap()[..] else { panic!("{export}") };
    assert_eq!((&guard["name"], &guard["links"], &cat["radius"]), (&json!("guard"), &json!([]), &json!(0.2)));
    let polygon = |index: &Value| &cat["polygons"][index.as_u64().unwrap() as usize];
    let links = cat["links"].as_array().unwrap();
    let across = links.iter().find(|link| link["kind"] == "jump").unwrap();
    assert_ne!(polygon(&across["from_polygon"])["island"], polygon(&across["to_polygon"])["island"]);
    assert!(links.iter().any(|link| link["kind"] == "drop" && link["two_way"] == false));
    for (index, own) in cat["polygons"].as_array().unwrap().iter().enumerate() {
        for neighbour in own["neighbours"].as_array().unwrap().iter().filter(|it| !it.is_null()) {
            assert!(polygon(neighbour)["neighbours"].as_array().unwrap().contains(&json!(index)));
        }
    }
    run(&project, "export", &["-o", "yard.nav.json"]).ok();
    assert_eq!(std::fs::read(project.root().join("yard.nav.json")).unwrap(), bytes);
}

#[test]
fn detour_gets_a_file_for_each_agent_and_replaces_only_its_own() {
    let project = yard();
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("yard.navmesh");
    let export = |options: &[&str]| run(&project, "export", &[&["-o", out.to_str().unwrap()], options].concat());
    export(&[]).ok();
    export(&[]).ok();
    assert_eq!(files_in(folder.path()), ["yard.big_cat.navmesh", "yard.navmesh"]);
    let cats = std::fs::read(folder.path().join("yard.big_cat.navmesh")).unwrap();
    assert!(cats.starts_with(b"TESM") && cats != std::fs::read(&out).unwrap());
    export(&["--agent", "big cat"]).ok();
    assert_eq!(std::fs::read(&out).unwrap(), cats);

    fixtures::write(folder.path(), "yard.big_cat.navmesh", "TESM from RecastDemo");
    export(&[]).ok();
    assert_eq!(files_in(folder.path()), ["yard.big_cat.navmesh", "yard.navmesh", "yard_2.big_cat.navmesh"]);
    fixtures::write(project.root(), "theirs.navmesh", "TESM from RecastDemo");
    run(&project, "export", &["-o", "theirs.navmesh"]).fails_saying(&["did not make"]);
    run(&project, "export", &["-o", "yard.glb", "--agent=guard"]).fails_saying(&["is for an agent"]);
}

#[test]
fn the_obj_export_is_a_model_of_the_ground_and_never_replaces_another() {
    let project = yard();
    run(&project, "export", &["-o", "yard.obj", "--format", "nav.obj"]).fails_saying(&["source"]);
    for _ in 0..2 {
        run(&project, "export", &["-o", "yard.nav.obj"]).ok();
    }
    let facts = quintet(project.root(), &["info", "yard.nav.obj", "--json"]).json();
    let [min, max]: [glam::Vec3; 2] = serde_json::from_value(facts["bounds"].clone()).unwrap();
    assert!(min.abs_diff_eq([-9.8, 0.0, -9.8].into(), 0.1) && max.abs_diff_eq([14.8, 3.0, 9.8].into(), 0.1), "{facts}");
}
