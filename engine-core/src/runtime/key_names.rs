//! The names of keys, buttons and motions, as `project.ron` and scripts write them.

/// The buttons, triggers and sticks of a gamepad. The four on the right are named by their places.
pub const GAMEPAD_NAMES: [&str; 20] = [
    "GamepadSouth",
    "GamepadEast",
    "GamepadWest",
    "GamepadNorth",
    "GamepadUp",
    "GamepadDown",
    "GamepadLeft",
    "GamepadRight",
    "GamepadLeftBumper",
    "GamepadRightBumper",
    "GamepadSelect",
    "GamepadStart",
    "GamepadLeftStick",
    "GamepadRightStick",
    "GamepadLeftTrigger",
    "GamepadRightTrigger",
    "GamepadLeftX",
    "GamepadLeftY",
    "GamepadRightX",
    "GamepadRightY",
];

/// In lower case, and without `Key` or `Digit` in front.
pub(crate) fn normalized(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    lower.trim_start_matches("key").trim_start_matches("digit").to_owned()
}

/// Whether a key, a button or a motion has this name.
pub(crate) fn is_key(name: &str) -> bool {
    const WHOLE: &str = "space enter tab escape backspace delete insert home end pageup pagedown capslock numlock \
        scrolllock pause printscreen contextmenu backquote backslash bracketleft bracketright comma equal minus period \
        quote semicolon slash arrowup arrowdown arrowleft arrowright shiftleft shiftright controlleft controlright \
        altleft altright superleft superright mouseleft mouseright mousemiddle mouseback mouseforward mousex mousey wheel";
    const FAMILIES: [&str; 6] = ["numpad", "intl", "media", "audio", "browser", "gamepad"];
    let name = normalized(name);
    matches!(name.as_bytes(), [b'a'..=b'z' | b'0'..=b'9'])
        || name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
        || WHOLE.split(' ').any(|known| known == name)
        || FAMILIES.iter().any(|family| name.starts_with(family))
}

/// Whether a name is for a gamepad, but is none of [`GAMEPAD_NAMES`]. Only a game's own code can feed it.
pub(crate) fn is_unknown_on_gamepad(name: &str) -> bool {
    normalized(name).starts_with("gamepad") && !GAMEPAD_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}
