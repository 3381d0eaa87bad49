//! Named actions and axes, fed by any window library.
//!
//! A key is named by its place on the keyboard, as in the W3C's `code` without `Key` or `Digit`: `W`, `1`, `Space`,
//! `ShiftLeft`, `ArrowUp`. Buttons are `MouseLeft`, `MouseRight` and `MouseMiddle`. `MouseX`, `MouseY` and `Wheel` are
//! motions. Names that start with `Gamepad` are left for a game to feed. Letter case does not count.

use std::collections::{BTreeMap, BTreeSet};

use crate::runtime::ProjectSettings;

#[derive(Clone, Debug, Default)]
pub struct Input {
    actions: BTreeMap<String, Vec<String>>,
    axes: BTreeMap<String, BTreeMap<String, f32>>,
    down: BTreeSet<String>,
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    motions: BTreeMap<String, f32>,
}

fn plain(name: &str) -> String {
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
    let name = plain(name);
    matches!(name.as_bytes(), [b'a'..=b'z' | b'0'..=b'9'])
        || name.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok())
        || WHOLE.split(' ').any(|it| it == name)
        || FAMILIES.iter().any(|it| name.starts_with(it))
}

impl Input {
    pub fn bind(&mut self, settings: &ProjectSettings) {
        (self.actions, self.axes) = (settings.actions.clone(), settings.axes.clone());
    }

    /// A key's repeats are passed over.
    pub fn set_key(&mut self, key: &str, is_down: bool) {
        if is_down && self.down.insert(plain(key)) {
            self.pressed.insert(plain(key));
        } else if !is_down && self.down.remove(&plain(key)) {
            self.released.insert(plain(key));
        }
    }

    pub fn add_motion(&mut self, motion: &str, amount: f32) {
        *self.motions.entry(plain(motion)).or_default() += amount;
    }

    /// For when the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.released.append(&mut self.down);
    }

    /// Forgets presses, releases and motions. Each is seen by exactly one step.
    pub fn end_step(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.motions.clear();
    }

    /// Whether an action or an axis has this name.
    pub fn binds(&self, name: &str) -> bool {
        self.actions.contains_key(name) || self.axes.contains_key(name)
    }

    /// A name that is not bound is taken as a key's.
    fn any_of(&self, action: &str, keys: &BTreeSet<String>) -> bool {
        self.actions
            .get(action)
            .map_or(keys.contains(&plain(action)), |bound| bound.iter().any(|key| keys.contains(&plain(key))))
    }

    /// A tap that began and ended within the step counts.
    pub fn held(&self, action: &str) -> bool {
        self.any_of(action, &self.down) || self.pressed(action)
    }

    pub fn pressed(&self, action: &str) -> bool {
        self.any_of(action, &self.pressed)
    }

    pub fn released(&self, action: &str) -> bool {
        self.any_of(action, &self.released) && !self.any_of(action, &self.down)
    }

    /// The sum of its keys' values, from −1 to 1, and of its motions times theirs.
    pub fn axis(&self, name: &str) -> f32 {
        let motion = |name: &str| self.motions.get(&plain(name)).copied().unwrap_or(0.0);
        let Some(bound) = self.axes.get(name) else { return motion(name) + f32::from(self.held(name)) };
        let is_held = |key: &str| self.down.contains(&plain(key)) || self.pressed.contains(&plain(key));
        let keys: f32 = bound.iter().filter(|(key, _)| is_held(key)).map(|(_, value)| value).sum();
        keys.clamp(-1.0, 1.0) + bound.iter().map(|(name, value)| motion(name) * value).sum::<f32>()
    }
}
