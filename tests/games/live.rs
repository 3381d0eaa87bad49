//! What is saved shows in the running game.

use std::time::{Duration, Instant};

use engine_core::level::{Light, Transform};
use glam::{Vec3, Vec4};

use crate::{LEVEL, Play, Project, assert_near};

pub fn watching(project: &Project) -> Play {
    let mut play = project.play(LEVEL);
    play.game.watch().unwrap();
    play
}

#[track_caller]
pub fn until(play: &mut Play, holds: impl Fn(&Play) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds(play) {
        assert!(Instant::now() < deadline, "the change never showed");
        std::thread::sleep(Duration::from_millis(5));
        play.step();
    }
}

#[test]
fn a_saved_level_changes_only_what_was_edited() {
    let project = Project::new();
    let gate = (4, r#"name: "Gate", Prefab: (level: "@71")"#);
    project.asset("gate.level.ron", 71, fixtures::level(&[(1, r#"name: "Post""#)]));
    project.level(&[(1, r#"name: "Hero", Light: (intensity: 1)"#), (2, r#"name: "Old""#), gate]);
    let play = &mut watching(&project);
    let hero = play.entity("Hero");
    let shot = play.game.spawn("Shot", Transform::default());
    play.game.set_position(hero, Vec3::X);

    project.level(&[(1, r#"name: "Hero", Transform: (scale: (2, 2, 2)), Light: ()"#), (3, r#"name: "New""#), gate]);
    until(play, |it| it.game.find("New").is_some());
    assert!(play.game.find("Old").is_none() && play.game.is_alive(shot));
    assert_eq!(play.game.get(hero), Some(Light::default()));
    assert_near(play.game.get::<Transform>(hero).unwrap().scale, [2.0; 3]);
    assert_near(play.position("Hero"), [1.0, 0.0, 0.0]);

    project.asset("gate.level.ron", 71, fixtures::level(&[(1, r#"name: "Pillar""#)]));
    until(play, |it| it.game.find("Pillar").is_some());
    project.asset(LEVEL, 70, "(kind: Level, version: 1, records: {");
    until(play, |it| !it.game.problems().is_empty());
    assert!(play.game.is_alive(hero));
}

#[test]
fn saved_materials_textures_graphs_and_bindings_show() {
    let project = Project::new().with_walker();
    project.asset("paint.png", 52, fixtures::png([255, 0, 0, 255]));
    project.asset("base.material.ron", 51, fixtures::material(r#"base_color_texture: "@52""#));
    project.asset("paint.material.ron", 50, fixtures::material(r#"inherits: "@51""#));
    project.level(&[(1, r#"name: "Hero", Mesh: (model: "@90", materials: ["@50"]), Animator: (graph: "@93")"#)]);
    let play = &mut watching(&project);
    let surface = |it: &Play| it.game.look(it.entity("Hero")).unwrap().surfaces()[0].clone();

    project.asset(
        "base.material.ron",
        51,
        fixtures::material(r#"base_color: (0, 0, 0, 1), base_color_texture: "@52""#),
    );
    until(play, |it| surface(it).base_color == Vec4::W);
    project.asset("paint.png", 52, fixtures::png([0, 255, 0, 255]));
    until(play, |it| surface(it).base_color_map.as_ref().unwrap().image.to_srgb()[(0, 0)].0 == [0, 255, 0, 255]);
    project.asset("walker.anim.ron", 93, fixtures::graph(&[(5, r#"name: "Down", plays down"#)]));
    until(play, |it| it.game.look(it.entity("Hero")).unwrap().bounds().center().y < -0.5);
    fixtures::write(project.root(), "project.ron", r#"(actions: { "duck": ["C"] })"#);
    until(play, |it| it.game.settings().actions.contains_key("duck"));
}

#[test]
fn a_saved_script_starts_again_with_its_memory_and_a_broken_one_leaves_the_last_running() {
    let project = Project::new();
    project.asset("me.rhai", 60, "fn start() { this.kept = 5; throw 1; }");
    project.level(&[(1, r#"name: "Me", Script: (script: "@60")"#)]);
    let play = &mut watching(&project);
    assert_eq!(play.step().len(), 1);

    let script = "fn start() { this.entity.position.y = this.kept; } fn update(s) { this.entity.position.x += 1; }";
    project.asset("me.rhai", 60, script);
    until(play, |it| it.position("Me").y == 5.0);
    assert_eq!(play.scripts.problems().count(), 0);

    project.asset("me.rhai", 60, "\n\nfn update(");
    until(play, |it| it.scripts.problems().any(|problem| problem.line == Some(3)));
    let before = play.position("Me").x;
    play.run(2);
    assert_eq!(play.position("Me").x, before + 2.0);
}
