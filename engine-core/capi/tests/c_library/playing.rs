//! What C programs get, against what Rust does.

use std::path::Path;
use std::sync::Arc;

use authoring::simulation::{Setting, Simulation};
use engine_core::animation::{Graph, Trace};
use engine_core::assets::{Load, Sources};
use engine_core::level::{Environment, Light};
use engine_core::runtime::Game;
use serde_json::Value;

use crate::program::{Program, demo};

/// The line that `drawing.c` prints for a level.
fn summary(level: &str) -> String {
    let mut game = Game::open(demo()).unwrap();
    game.load_level(level).unwrap();
    let looks: Vec<_> = game.entities().filter_map(|entity| game.look(entity)).collect();
    let triangles: usize = looks.iter().map(|look| look.triangles()).sum();
    let lights = game.all::<Light>().count() + looks.iter().map(|look| look.figure().lights.len()).sum::<usize>();
    let entities = game.entities().count();
    let emitters = game.particles().count();
    let sky = Environment::of(game.document()).unwrap_or_default().intensity;
    format!("{level}: {entities} entities, {triangles} triangles, {lights} lights, {emitters} emitters, sky {sky:.3}\n")
}

#[test]
fn a_renderer_sees_what_rust_does_in_a_project_and_in_its_build() {
    let built = tempfile::tempdir().unwrap();
    authoring::build::build(&demo(), built.path()).unwrap();
    let expected = ["levels/courtyard.level.ron", "levels/crypt.level.ron"].map(summary).concat();
    let program = Program::named("drawing.c");
    assert_eq!(program.run([demo()]), expected);
    assert_eq!(program.run([built.path()]), expected);
}

#[test]
fn packed_clips_carry_the_hero_as_far_as_his_own() {
    let folder = tempfile::tempdir().unwrap();
    let [project, built, trace] = ["project", "built", "hero.trace.ron"].map(|name| folder.path().join(name));
    authoring::project::create_demo(&project).unwrap();
    let settings = std::fs::read_to_string(project.join("project.ron")).unwrap();
    let packing = settings.replacen("version: 1,", "version: 1, build: (navigation: Never, packed_clips: true),", 1);
    assert_ne!(packing, settings);
    std::fs::write(project.join("project.ron"), packing).unwrap();
    authoring::build::build(&project, &built).unwrap();
    let program = Program::named("simulate.c");
    let [own, packed] = [project, built].map(|game| {
        let arguments = [game.to_str().unwrap(), trace.to_str().unwrap(), "120", "0", "forward", "2"];
        let played: Value = serde_json::from_str(&program.run(arguments)).unwrap();
        played["root_motion"][2].as_f64().unwrap()
    });
    assert!(own.abs() > 1.0 && (packed - own).abs() < 1e-4, "{own} {packed}");
}

#[test]
fn the_demo_can_be_played() {
    Program::named("playing.c").run([demo()]);
}

#[test]
fn each_mistake_has_its_status_and_its_message() {
    Program::named("mistakes.c").run([demo()]);
}

#[test]
#[cfg(target_env = "gnu")]
fn a_steady_tick_and_the_reads_of_a_frame_allocate_nothing() {
    let counts = Program::unsanitized("allocations.c").run([demo()]);
    assert_eq!(counts, "levels/courtyard.level.ron: 0\nalone: 0\nlevels/crypt.level.ron: 0\n");
}

#[test]
fn a_graph_plays_as_quintet_simulate_plays_it() {
    const TICKS: u32 = 360;
    let settings =
        [(10, "forward", 2.0), (60, "jump", 1.0), (130, "wave", 1.0), (150, "right", -1.5), (200, "forward", 4.0)];
    let folder = tempfile::tempdir().unwrap();
    let root = demo();
    let file = root.join("characters/hero.anim.ron");
    let graph = Arc::new(Graph::load(&file, &Sources::for_project(&file).untextured()).unwrap());
    assert!(graph.needs_ground());
    let timed = settings.map(|(tick, name, value)| (f64::from(tick) / 60.0, name.to_owned(), Setting::Number(value)));
    let simulation = Simulation {
        seconds: f64::from(TICKS) / 60.0,
        rate: 60.0,
        settings: timed.into(),
        is_traced: true,
        ..Simulation::default()
    };
    let expected = simulation.play(graph).unwrap();
    assert!(expected.transitions.len() >= 4 && expected.events.len() >= 10);

    let trace = folder.path().join("hero.trace.ron");
    let mut arguments = vec![root.display().to_string(), trace.display().to_string(), TICKS.to_string()];
    for (tick, name, value) in settings {
        arguments.extend([tick.to_string(), name.to_owned(), value.to_string()]);
    }
    let played: Value = serde_json::from_str(&Program::named("simulate.c").run(arguments)).unwrap();
    assert_eq!(played["transitions"], expected.to_json()["transitions"]);
    assert_eq!(played["events"], expected.to_json()["events"]);
    for (axis, metres) in expected.travel.translation.to_array().into_iter().enumerate() {
        assert!((played["root_motion"][axis].as_f64().unwrap() - f64::from(metres)).abs() < 1e-4, "{played}");
    }
    assert_eq!(Trace::read(&trace).unwrap().to_ron(), expected.trace.unwrap().to_ron());
}

/// A project with a textured cube.
fn write_room(root: &Path, x: u8, color: [u8; 4]) {
    let cube = format!(r#"name: "Cube", Transform: (position: ({x}, 0, 0)), Mesh: (materials: ["@51"])"#);
    fixtures::write(root, "project.ron", "(kind: Project, version: 1)");
    fixtures::write_asset(root, "room.level.ron", 50, "Level", fixtures::level(&[(1, &cube)]));
    fixtures::write_asset(
        root,
        "art/paint.material.ron",
        51,
        "Material",
        fixtures::material(r#"base_color_texture: "@52""#),
    );
    fixtures::write_asset(root, "art/paint.png", 52, "Texture", fixtures::png(color));
}

#[test]
fn edits_are_taken_in_through_the_hosts_reader_and_from_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let [before, after, built_before, built_after] = ["a", "b", "c", "d"].map(|name| folder.path().join(name));
    write_room(&before, 0, [255, 0, 0, 255]);
    write_room(&after, 5, [0, 255, 0, 255]);
    authoring::build::build(&before, &built_before).unwrap();
    authoring::build::build(&after, &built_after).unwrap();
    let program = Program::named("reader.c");
    program.run([Path::new("project"), &before, &after]);
    program.run([Path::new("built"), &built_before, &built_after]);
}
