//! Named actions and axes, fed by any window library.
//!
//! A key is named by its place on the keyboard, as in the W3C's `code` without `Key` or `Digit`: `W`, `1`, `Space`,
//! `ShiftLeft`, `ArrowUp`. Buttons are `MouseLeft`, `MouseRight` and `MouseMiddle`. `MouseX`, `MouseY` and `Wheel` are
//! motions. Names that start with `Gamepad` are left for a game to feed. Letter case does not count.

use std::collections::{BTreeMap, BTreeSet};

use crate::runtime::ProjectSettings;
use crate::runtime::key_names::normalized;

/// The state of the keys and the mouse, read by the names that the project binds.
#[derive(Clone, Debug, Default)]
pub struct Input {
    actions: BTreeMap<String, Vec<String>>,
    axes: BTreeMap<String, BTreeMap<String, f32>>,
    down: BTreeSet<String>,
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    motions: BTreeMap<String, f32>,
}

impl Input {
    /// Takes the project's actions and axes, in place of any earlier ones.
    pub fn bind(&mut self, settings: &ProjectSettings) {
        self.actions = settings.actions.clone();
        self.axes = settings.axes.clone();
    }

    /// Takes in a press or a release of a key or a button. A key's repeats are ignored.
    pub fn set_key(&mut self, key: &str, is_down: bool) {
        if is_down && self.down.insert(normalized(key)) {
            self.pressed.insert(normalized(key));
        } else if !is_down && self.down.remove(&normalized(key)) {
            self.released.insert(normalized(key));
        }
    }

    /// Adds to how far `MouseX`, `MouseY`, `Wheel` or another motion has gone in this step.
    pub fn add_motion(&mut self, motion: &str, amount: f32) {
        *self.motions.entry(normalized(motion)).or_default() += amount;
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
        match self.actions.get(action) {
            Some(bound) => bound.iter().any(|key| keys.contains(&normalized(key))),
            None => keys.contains(&normalized(action)),
        }
    }

    /// Whether one of its keys is down. A tap that began and ended within the step counts.
    pub fn held(&self, action: &str) -> bool {
        self.any_of(action, &self.down) || self.pressed(action)
    }

    /// Whether one of its keys went down in this step.
    pub fn pressed(&self, action: &str) -> bool {
        self.any_of(action, &self.pressed)
    }

    /// Whether the last of its keys came up in this step.
    pub fn released(&self, action: &str) -> bool {
        self.any_of(action, &self.released) && !self.any_of(action, &self.down)
    }

    /// The sum of its keys' values, from −1 to 1, and of its motions times theirs.
    pub fn axis(&self, name: &str) -> f32 {
        let motion = |name: &str| self.motions.get(&normalized(name)).copied().unwrap_or(0.0);
        let Some(bound) = self.axes.get(name) else { return motion(name) + f32::from(self.held(name)) };
        let is_held = |key: &str| self.down.contains(&normalized(key)) || self.pressed.contains(&normalized(key));
        let keys: f32 = bound.iter().filter(|(key, _)| is_held(key)).map(|(_, value)| value).sum();
        keys.clamp(-1.0, 1.0) + bound.iter().map(|(name, value)| motion(name) * value).sum::<f32>()
    }
}
