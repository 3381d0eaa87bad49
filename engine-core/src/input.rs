//! Named actions and axes, fed by any window library.
//!
//! A key is named by its place on the keyboard, as in the W3C's `code` without `Key` or `Digit`: `W`, `1`, `Space`,
//! `ShiftLeft`, `ArrowUp`. Buttons are `MouseLeft`, `MouseRight` and `MouseMiddle`. `MouseX`, `MouseY` and `Wheel` are
//! motions. A gamepad's are in [`GAMEPAD_NAMES`]. Letter case does not count.

use std::collections::{BTreeMap, BTreeSet};

use crate::runtime::ProjectSettings;
pub use crate::runtime::key_names::GAMEPAD_NAMES;
use crate::runtime::key_names::normalized;

/// A stick or a trigger goes down as a key past the first of these, and comes up below the second.
const PRESS_DEPTH: f32 = 0.5;
const RELEASE_DEPTH: f32 = 0.4;

/// The state of the keys, the mouse and gamepads, read by the names that the project binds.
#[derive(Clone, Debug, Default)]
pub struct Input {
    actions: BTreeMap<String, Vec<String>>,
    axes: BTreeMap<String, BTreeMap<String, f32>>,
    down: BTreeSet<String>,
    pressed: BTreeSet<String>,
    released: BTreeSet<String>,
    motions: BTreeMap<String, f32>,
    analogs: BTreeMap<String, f32>,
}

impl Input {
    /// Takes the project's actions and axes, in place of any earlier ones.
    pub fn bind(&mut self, settings: &ProjectSettings) {
        if self.actions != settings.actions || self.axes != settings.axes {
            self.actions = settings.actions.clone();
            self.axes = settings.axes.clone();
        }
    }

    /// Binds an action that the project does not.
    pub fn bind_default_action(&mut self, name: &str, keys: &[&str]) {
        self.actions.entry(name.to_owned()).or_insert_with(|| keys.iter().map(|key| (*key).to_owned()).collect());
    }

    /// Binds an axis that the project does not.
    pub fn bind_default_axis(&mut self, name: &str, values: &[(&str, f32)]) {
        let bound = || values.iter().map(|(key, value)| ((*key).to_owned(), *value)).collect();
        self.axes.entry(name.to_owned()).or_insert_with(bound);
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

    /// Takes in where a stick or a trigger is, from −1 to 1, until the next call. Past half way it is also a held key.
    pub fn set_analog(&mut self, name: &str, value: f32) {
        let value = if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) };
        self.analogs.insert(normalized(name), value);
        if value.abs() > PRESS_DEPTH {
            self.set_key(name, true);
        } else if value.abs() < RELEASE_DEPTH {
            self.set_key(name, false);
        }
    }

    /// For when the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.analogs.clear();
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

    /// The sum of its keys' and sticks' values, and of its motions times theirs.
    ///
    /// Keys and sticks together stay within ±1, or within the value of a stick that has a greater one.
    pub fn axis(&self, name: &str) -> f32 {
        let Some(bound) = self.axes.get(name) else {
            let analog = self.analogs.get(&normalized(name)).copied();
            return self.motion(name) + analog.unwrap_or_else(|| self.held(name).into());
        };
        let mut held = 0.0;
        let mut limit = 1.0_f32;
        for (key, value) in bound {
            let key = normalized(key);
            if let Some(position) = self.analogs.get(&key).filter(|position| **position != 0.0) {
                held += position * value;
                limit = limit.max(value.abs());
            } else if !self.analogs.contains_key(&key) && (self.down.contains(&key) || self.pressed.contains(&key)) {
                held += value;
            }
        }
        held.clamp(-limit, limit) + self.motion(name)
    }

    /// The part of an axis that comes from motions. A camera can show it at once, before a step takes it in.
    pub fn motion(&self, name: &str) -> f32 {
        let amount = |name: &str| self.motions.get(&normalized(name)).copied().unwrap_or(0.0);
        match self.axes.get(name) {
            Some(bound) => bound.iter().map(|(motion, value)| amount(motion) * value).sum(),
            None => amount(name),
        }
    }
}
