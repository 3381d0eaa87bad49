//! The keyboard: what a press means on any layout, which keys are down, and the user's file of keys.

pub(crate) mod file;
pub(crate) mod layout;
pub(crate) mod press;
pub(crate) mod shortcut;

use egui::{Event, Key, KeyboardShortcut};

use self::layout::KeyLayout;
use self::press::Press;

#[derive(Default)]
pub struct Keyboard {
    pub layout: KeyLayout,
    /// Those of this frame.
    pub presses: Vec<Press>,
    down: Vec<Down>,
}

/// A key that has not been let go yet.
struct Down {
    press: Press,
    began_in_drag: bool,
    has_run_action: bool,
}

impl Keyboard {
    /// Takes in a frame's events.
    pub fn read(&mut self, events: &[Event], is_button_down: bool) {
        self.presses.clear();
        for (index, event) in events.iter().enumerate() {
            let text = match events.get(index + 1) {
                Some(Event::Text(text)) => text.chars().next(),
                _ => None,
            };
            match event {
                Event::WindowFocused(false) => self.down.clear(),
                Event::Key { key, physical_key, pressed: false, .. } => {
                    self.down.retain(|down| down.press.place != physical_key.unwrap_or(*key));
                }
                Event::Key { physical_key: Some(place), .. } => self.layout.learn(*place, text),
                _ => {}
            }
            let Some(mut press) = Press::of(event, text, &self.layout) else { continue };
            // egui reports no release for a key that it has turned into Cut, Copy or Paste.
            if matches!(event, Event::Key { .. }) {
                press.is_repeat = self.down_at(press.place).is_some();
                if !press.is_repeat {
                    self.down.push(Down { press: press.clone(), began_in_drag: is_button_down, has_run_action: false });
                }
            }
            self.presses.push(press);
        }
    }

    fn down_at(&self, place: Key) -> Option<&Down> {
        self.down.iter().find(|down| down.press.place == place)
    }

    /// Whether this repeats a key that went down during a drag or a flight, and so is no command.
    pub fn is_left_from_drag(&self, press: &Press) -> bool {
        press.is_repeat && self.down_at(press.place).is_some_and(|down| down.began_in_drag)
    }

    /// A key that has run an action does not also count as held.
    pub fn note_action(&mut self, press: &Press) {
        for down in self.down.iter_mut().filter(|down| down.press.place == press.place) {
            down.has_run_action = true;
        }
    }

    pub fn is_held(&self, shortcut: &KeyboardShortcut) -> bool {
        self.down.iter().any(|down| !down.has_run_action && down.press.holds(shortcut))
    }

    /// A tap that began and ended within this frame counts too.
    pub fn is_place_down(&self, place: Key) -> bool {
        self.down_at(place).is_some() || self.presses.iter().any(|press| press.place == place)
    }
}
