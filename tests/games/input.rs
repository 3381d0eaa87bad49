use engine_core::input::Input;
use engine_core::runtime::ProjectSettings;

use crate::Project;
use crate::common::quintet;

fn bound_input() -> Input {
    let mut input = Input::default();
    input.bind(&ProjectSettings::read(Project::new().root()).unwrap());
    input
}

fn states(input: &Input, action: &str) -> [bool; 3] {
    [input.pressed(action), input.held(action), input.released(action)]
}

#[test]
fn a_press_and_a_release_are_each_seen_by_one_step() {
    let mut input = bound_input();
    input.set_key("Space", true);
    assert_eq!(states(&input, "jump"), [true, true, false]);
    input.end_step();
    input.set_key("Space", true);
    assert_eq!(states(&input, "jump"), [false, true, false]);
    input.set_key("Space", false);
    assert_eq!(states(&input, "jump"), [false, false, true]);
    input.end_step();
    assert_eq!(states(&input, "jump"), [false; 3]);

    for is_down in [true, false] {
        input.set_key("MouseLeft", is_down);
    }
    assert_eq!(states(&input, "use"), [true; 3]);
}

#[test]
fn an_action_is_released_with_the_last_of_its_keys() {
    let mut input = bound_input();
    for key in ["KeyE", "MouseLeft"] {
        input.set_key(key, true);
    }
    input.end_step();
    input.set_key("KeyE", false);
    assert_eq!(states(&input, "use"), [false, true, false]);
    input.release_all();
    assert_eq!(states(&input, "use"), [false, false, true]);
}

#[test]
fn an_axis_sums_its_keys_within_one_and_scales_its_motions() {
    let mut input = bound_input();
    for key in ["KeyW", "ArrowUp", "KeyA", "KeyD"] {
        input.set_key(key, true);
    }
    for amount in [60.0, 40.0] {
        input.add_motion("MouseX", amount);
    }
    assert_eq!(["forward", "right", "turn"].map(|it| input.axis(it).round()), [1.0, 0.0, 15.0]);
    input.end_step();
    assert_eq!(["forward", "turn"].map(|it| input.axis(it)), [1.0, 0.0]);
}

#[test]
fn check_finds_a_misspelt_key_and_a_broken_project_file() {
    let project = Project::new();
    fixtures::write(
        project.root(),
        "project.ron",
        "(\n  actions: {\n    \"jump\": [\"F1\", \"Spcae\", \"Digit1\"],\n}\n)",
    );
    let found = quintet(project.root(), &["check", "--json"]).json();
    assert_eq!((found.as_array().unwrap().len(), &found[0]["line"]), (1, &3.into()), "{found}");
    assert!(found[0]["message"].as_str().unwrap().contains("Spcae"));

    fixtures::write(project.root(), "project.ron", "(\n  actions: 3,\n)");
    let ran = quintet(project.root(), &["check"]);
    assert!(ran.status == 1 && [ran.out, ran.err].concat().contains("project.ron:2"));
}

#[test]
fn a_stick_adds_to_keys_within_one_unless_its_own_value_is_greater() {
    let mut input = bound_input();
    input.set_analog("GamepadLeftY", 0.25);
    input.set_analog("GamepadRightX", -1.0);
    input.end_step();
    assert_eq!(["forward", "turn", "GamepadLeftY"].map(|it| input.axis(it)), [0.25, -3.0, 0.25]);
    input.set_key("W", true);
    assert_eq!(input.axis("forward"), 1.0);
    input.release_all();
    input.end_step();
    assert_eq!(["forward", "turn"].map(|it| input.axis(it)), [0.0; 2]);
}

#[test]
fn a_trigger_is_a_key_that_does_not_flicker_at_half_way() {
    let mut input = bound_input();
    let seen = [0.45, 0.55, 0.45, 0.55, 0.3].map(|depth| {
        input.end_step();
        input.set_analog("GamepadRightTrigger", depth);
        states(&input, "run")
    });
    let held = [false, true, false];
    assert_eq!(seen, [[false; 3], [true, true, false], held, held, [false, false, true]]);
}
