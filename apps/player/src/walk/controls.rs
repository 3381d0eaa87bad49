//! The walk test's keys. A project can bind any of these names itself.

use engine_core::input::Input;
use engine_core::runtime::ProjectSettings;

pub const FORWARD: &str = "walker.forward";
pub const RIGHT: &str = "walker.right";
pub const UP: &str = "walker.up";
/// These two are in degrees a step.
pub const TURN: &str = "walker.turn";
pub const TILT: &str = "walker.tilt";

pub const RUN: &str = "walker.run";
pub const JUMP: &str = "walker.jump";
pub const VIEW: &str = "walker.view";
pub const FLY: &str = "walker.fly";
pub const RETURN: &str = "walker.return";
pub const HELP: &str = "walker.help";

const AXES: [(&str, &[(&str, f32)]); 5] = [
    (FORWARD, &[("W", 1.0), ("S", -1.0), ("ArrowUp", 1.0), ("ArrowDown", -1.0), ("GamepadLeftY", 1.0)]),
    (RIGHT, &[("D", 1.0), ("A", -1.0), ("ArrowRight", 1.0), ("ArrowLeft", -1.0), ("GamepadLeftX", 1.0)]),
    (UP, &[("E", 1.0), ("Q", -1.0), ("GamepadRightBumper", 1.0), ("GamepadLeftBumper", -1.0)]),
    (TURN, &[("MouseX", 0.15), ("GamepadRightX", 3.0)]),
    (TILT, &[("MouseY", 0.15), ("GamepadRightY", -2.0)]),
];

const ACTIONS: [(&str, &[&str]); 6] = [
    (RUN, &["ShiftLeft", "ShiftRight", "GamepadRightTrigger", "GamepadLeftStick"]),
    (JUMP, &["Space", "GamepadSouth"]),
    (VIEW, &["V", "GamepadNorth"]),
    (FLY, &["F", "GamepadEast"]),
    (RETURN, &["R", "GamepadSelect"]),
    (HELP, &["H", "GamepadStart"]),
];

pub fn bind_defaults(input: &mut Input) {
    for (name, values) in AXES {
        input.bind_default_axis(name, values);
    }
    for (name, keys) in ACTIONS {
        input.bind_default_action(name, keys);
    }
}

/// What a hint calls an action's first key.
fn key_of<'a>(settings: &'a ProjectSettings, action: &str) -> &'a str {
    let default = || ACTIONS.iter().find(|(name, _)| *name == action).map(|(_, keys)| keys[0]);
    let own = settings.actions.get(action).and_then(|keys| keys.first()).map(String::as_str);
    match own.or_else(default).unwrap_or_default() {
        "ShiftLeft" => "Shift",
        key => key,
    }
}

pub fn hint(settings: &ProjectSettings, is_flying: bool) -> String {
    let [run, jump, view, fly, back, help] = [RUN, JUMP, VIEW, FLY, RETURN, HELP].map(|name| key_of(settings, name));
    let moves = if is_flying {
        format!("WASD flies, E and Q go up and down, {run} is faster.\n{fly} lands")
    } else {
        format!("Click to look around. WASD walks, {run} runs, {jump} jumps.\n{fly} flies")
    };
    format!("{moves}, {view} switches the view, {back} returns, {help} shows this.")
}
