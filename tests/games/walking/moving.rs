//! The walker's keys and its camera.

use super::*;

const WALL: (u32, &str) = (5, "Transform: (position: (0, 0, -2)), Blockout: (size: (20, 3, 0.2))");

#[test]
fn it_walks_runs_and_jumps_as_the_settings_say_with_no_bindings() {
    let mut walk = Walk::of(&[FLOOR, START]);
    assert_at(walk.hold(&["W"], 60), [0.0, 0.0, -4.0]);
    assert_at(walk.hold(&["S", "ShiftLeft"], 60), [0.0, 0.0, 3.0]);
    let before = walk.feet();
    assert!((walk.hold(&["W", "D"], 60).distance(before) - 4.0).abs() < 0.05);
    walk.tap("Space");
    let highest = (0..70).map(|_| walk.hold(&[], 1).y).fold(0.0, f32::max);
    assert!((highest - 1.0).abs() < 0.03 && walk.feet().y < 0.02, "{highest}");
}

#[test]
fn it_flies_through_a_wall_lands_and_returns_to_the_start() {
    let mut walk = Walk::of(&[FLOOR, START, WALL]);
    assert_at(walk.hold(&["W"], 60), [0.0, 0.0, -1.6]);
    walk.tap("F");
    assert_at(walk.hold(&["W", "E"], 30), [0.0, 3.0, -4.6]);
    assert_at(walk.hold(&[], 30), [0.0, 3.0, -4.6]);
    walk.tap("F");
    assert_at(walk.hold(&[], 90), [0.0, 0.0, -4.6]);
    walk.tap("R");
    assert_at(walk.feet(), [0.0; 3]);
}

#[test]
fn it_comes_back_after_falling_out_of_the_level_but_not_from_a_long_drop_within_it() {
    let pit = (5, "Transform: (position: (0, -61, -30)), Blockout: (size: (20, 1, 60))");
    let mut walk = Walk::of(&[FLOOR, START, pit]);
    walk.hold(&["W"], 180);
    assert!((walk.hold(&[], 300).y + 60.0).abs() < 0.05, "{}", walk.feet());
    walk.hold(&["D"], 180);
    assert_at(walk.hold(&[], 200), [0.0; 3]);
}

#[test]
fn the_third_person_camera_is_behind_and_stays_on_the_walkers_side_of_a_wall() {
    let project = project_with(&[FLOOR, START, WALL]);
    fixtures::write(project.root(), "project.ron", "(walker: (view: ThirdPerson))");
    let mut walk = Walk::open(project, LEVEL, Arguments::default());
    assert!(walk.camera().z > 3.0);
    walk.session.input.add_motion("MouseX", 180.0 / 0.15);
    walk.run(1);
    assert!((-1.8..-1.6).contains(&walk.camera().z), "{}", walk.camera());
    walk.tap("V");
    assert_at(walk.camera(), [0.0, 1.66, 0.0]);
}

#[test]
fn the_camera_is_even_between_steps_and_on_stairs() {
    const FRAME: f32 = 1.0 / 144.0;
    let stairs = (5, "Transform: (position: (0, 0, -5)), Blockout: (size: (2, 3, 5), shape: Stairs(rise: 0.3))");
    let landing = (6, "Transform: (position: (0, 0, -12.5)), Blockout: (size: (2, 3, 10))");
    let mut walk = Walk::of(&[FLOOR, START, stairs, landing]);
    walk.session.input.set_key("W", true);
    walk.run(5);
    let mut moves = Vec::new();
    for _ in 0..400 {
        let before = walk.camera();
        walk.session.advance(FRAME);
        moves.push(walk.camera() - before);
    }
    assert!((walk.camera().y - 4.656).abs() < 0.02, "{}", walk.camera());
    // The stairs rise 1.7 cm in a frame on average.
    for step in moves {
        assert!((step.z + 4.0 * FRAME).abs() < 0.004 && (-1e-3..0.03).contains(&step.y), "{step}");
    }
}

#[test]
fn the_camera_keeps_up_with_a_lift_and_shows_the_mouse_before_the_next_step() {
    let lift = (1, r#"Transform: (position: (0, -1, 0)), Blockout: (size: (4, 1, 4)), Script: (script: "@60")"#);
    let project = project_with(&[lift, START]);
    project.asset("lift.rhai", 60, "fn update(seconds) { this.entity.position.y += 3 * seconds; }");
    let mut walk = Walk::open(project, LEVEL, Arguments::default());
    walk.run(60);
    assert!(walk.feet().y > 3.0);
    assert_at(walk.camera() - walk.feet(), [0.0, 1.66, 0.0]);

    walk.session.input.add_motion("MouseX", 90.0 / 0.15);
    for seconds in [0.0, STEP] {
        walk.session.advance(seconds);
        assert_at(walk.session.camera_view(Vec2::ONE).orientation * Vec3::NEG_Z, [1.0, 0.0, 0.0]);
    }
}

#[test]
fn the_hint_goes_by_itself_and_a_key_brings_it_back() {
    let mut walk = Walk::of(&[FLOOR, START]);
    assert!(walk.session.hint().unwrap().contains("Space jumps"));
    walk.run(600);
    assert_eq!(walk.session.hint(), None);
    walk.tap("H");
    assert!(walk.session.hint().is_some());
}
