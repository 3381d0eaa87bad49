//! The demo, played step by step with its own scripts.

use authoring::project::DEMO_LEVEL;
use engine_core::level::Transform;
use glam::{Vec3, vec3};

use crate::{Play, Project};

const TERRACE: f32 = 2.2;
const MEADOW: f32 = 1.0;

fn hold(play: &mut Play, keys: &[&str], steps: usize) -> Vec3 {
    for key in keys {
        play.input.set_key(key, true);
    }
    play.run(steps);
    play.input.release_all();
    play.position("Hero")
}

fn turn(play: &mut Play, degrees: f32) {
    play.input.add_motion("MouseX", degrees / play.game.settings().axes["turn"]["MouseX"]);
    play.run(1);
}

fn swings(play: &Play) -> [f32; 2] {
    ["Left leaf", "Right leaf"].map(|name| play.game.get::<Transform>(play.entity(name)).unwrap().rotation.y)
}

#[test]
fn the_hero_climbs_the_stairs_and_the_gate_opens_for_him_and_shuts_behind() {
    let project = Project::demo();
    let play = &mut project.play(DEMO_LEVEL);
    let start = hold(play, &[], 30);
    assert!((start.y - MEADOW).abs() < 0.05 && play.game.find("Keys").is_some(), "{start}");
    assert_eq!((swings(play), play.game.problems()), ([0.0, 180.0], vec![]));

    let through = hold(play, &["W"], 150);
    assert!(through.z < 9.5 && (through.y - TERRACE).abs() < 0.05 && (through.x - start.x).abs() < 0.1, "{through}");
    assert_eq!(swings(play), [90.0, 90.0]);
    hold(play, &["W"], 70);
    hold(play, &[], 60);
    assert_eq!(swings(play), [0.0, 180.0]);

    turn(play, 180.0);
    let back = hold(play, &["W"], 220);
    assert!(back.z > 12.5 && (back.y - MEADOW).abs() < 0.05, "{back}");
    hold(play, &[], 200);
    assert_eq!(play.game.find("Keys"), None);
}

#[test]
fn walls_stop_the_hero_even_at_a_run_and_the_camera_stays_on_his_side() {
    let project = Project::demo();
    let play = &mut project.play(DEMO_LEVEL);
    play.game.set_position(play.entity("Hero"), vec3(0.0, TERRACE, -8.0));
    let stopped = hold(play, &["W", "ShiftLeft"], 120);
    assert!((-9.45..-9.2).contains(&stopped.z) && (stopped.y - TERRACE).abs() < 0.05, "{stopped}");
    turn(play, 180.0);
    assert!(play.position("Camera").z > -9.7, "{}", play.position("Camera"));

    // He faces +Z, so his right is −X.
    assert!(hold(play, &["D"], 60).x < stopped.x - 1.0);
}

#[test]
fn the_hero_jumps_lands_and_comes_home_after_falling_off_the_world() {
    let project = Project::demo();
    let play = &mut project.play(DEMO_LEVEL);
    let start = hold(play, &[], 10);
    assert!(hold(play, &["Space"], 20).y > start.y + 0.5);
    assert!(hold(play, &[], 60).abs_diff_eq(start, 0.01));

    play.game.set_position(play.entity("Hero"), vec3(30.0, 0.0, 0.0));
    assert!(hold(play, &[], 200).abs_diff_eq(start, 0.05));
}
