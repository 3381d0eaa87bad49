//! What a press may mean, on any layout.
//!
//! egui gives the key that is named by what the press types. Where it has no such key, as for `ф`, `é` or a dead key,
//! it gives the key's place instead. That serves for letters. Digits and punctuation need the rules here.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::layout::KeyLayout;
use super::shortcut::{is_modifier, plain_modifiers};

/// In the digit row these are typed with AltGr, which egui does not report.
const ALT_GR_SYMBOLS: &str = "[]{}|\\`";

#[derive(Clone, Debug)]
pub struct Press {
    pub event: Event,
    /// The key that a US keyboard has there.
    pub place: Key,
    /// The shortcuts that it may stand for, the likeliest first. There is at least one.
    pub meanings: Vec<KeyboardShortcut>,
    pub is_repeat: bool,
}

/// What a key types, if it is a letter, a digit or punctuation.
fn character(key: Key) -> Option<char> {
    match key {
        Key::Minus => Some('-'),
        Key::Quote => Some('\''),
        _ => key.symbol_or_name().parse().ok().filter(char::is_ascii),
    }
}

impl Press {
    /// `text` is what it typed, if anything. `None` for an event that is no press, and for a modifier key.
    pub fn of(event: &Event, text: Option<char>, layout: &KeyLayout) -> Option<Self> {
        let (key, place, modifiers) = match event {
            Event::Key { key, physical_key, modifiers, pressed: true, .. } if !is_modifier(*key) => {
                (*key, physical_key.unwrap_or(*key), plain_modifiers(*modifiers))
            }
            Event::Cut => (Key::X, Key::X, Modifiers::COMMAND),
            Event::Copy => (Key::C, Key::C, Modifiers::COMMAND),
            Event::Paste(_) => (Key::V, Key::V, Modifiers::COMMAND),
            _ => return None,
        };
        let meanings = meanings(KeyboardShortcut::new(modifiers, key), place, text, layout);
        Some(Self { event: event.clone(), place, meanings, is_repeat: false })
    }

    /// Whether keeping this down holds `shortcut`. Shift and Alt may be down as well, as they are in many drags.
    pub fn holds(&self, shortcut: &KeyboardShortcut) -> bool {
        let wanted = shortcut.modifiers;
        self.meanings.iter().any(|meaning| {
            meaning.logical_key == shortcut.logical_key
                && meaning.modifiers.command == wanted.command
                && meaning.modifiers.matches_logically(wanted)
        })
    }
}

fn meanings(typed: KeyboardShortcut, place: Key, text: Option<char>, layout: &KeyLayout) -> Vec<KeyboardShortcut> {
    let (Some(symbol), Some(at_place)) = (character(typed.logical_key), character(place)) else { return vec![typed] };
    let unshifted = KeyboardShortcut::new(Modifiers { shift: false, ..typed.modifiers }, typed.logical_key);
    let by_place = KeyboardShortcut::new(typed.modifiers, place);
    // Otherwise egui has only given the place.
    let is_really_typed = typed.logical_key != place || text == Some(symbol);
    let mut all = if symbol.is_ascii_alphabetic() || !is_really_typed {
        vec![typed]
    } else if symbol.is_ascii_digit() {
        // AZERTY types its digits with Shift.
        vec![typed, unshifted]
    } else if at_place.is_ascii_digit() && !ALT_GR_SYMBOLS.contains(symbol) {
        vec![by_place, unshifted, typed]
    } else if at_place.is_ascii_punctuation() || (at_place.is_ascii_alphabetic() && layout.is_other_alphabet) {
        vec![unshifted, typed, by_place]
    } else {
        vec![unshifted, typed]
    };
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keyboard::shortcut::written;

    fn meant(key: Key, place: Key, modifiers: Modifiers, text: char, layout: &KeyLayout) -> String {
        let event = Event::Key { key, physical_key: Some(place), pressed: true, repeat: false, modifiers };
        let press = Press::of(&event, Some(text), layout).unwrap();
        press.meanings.iter().map(written).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_press_means_its_label_its_digit_or_its_place() {
        let plain = Modifiers::NONE;
        let shift = Modifiers::SHIFT;
        let cases = [
            // US
            (Key::Exclamationmark, Key::Num1, shift, '!', "Shift+1, Exclamationmark, Shift+Exclamationmark"),
            (Key::Num3, Key::Num3, shift, '#', "Shift+3"),
            (Key::Comma, Key::Comma, shift, '<', "Shift+Comma"),
            (Key::End, Key::Num1, plain, ' ', "End"),
            // AZERTY
            (Key::Z, Key::W, plain, 'z', "Z"),
            (Key::Num1, Key::Num1, plain, '&', "1"),
            (Key::Num1, Key::Num1, shift, '1', "Shift+1, 1"),
            (Key::Quote, Key::Num4, plain, '\'', "4, Quote"),
            (Key::Minus, Key::Num6, Modifiers::ALT, '-', "Alt+6, Alt+Minus"),
            (Key::OpenBracket, Key::Num5, plain, '[', "OpenBracket"),
            (Key::Comma, Key::M, plain, ',', "Comma"),
            (Key::Period, Key::Comma, shift, '.', "Period, Shift+Period, Shift+Comma"),
            (Key::Colon, Key::Period, plain, ':', "Colon, Period"),
            // Russian
            (Key::Q, Key::Q, shift, 'Й', "Shift+Q"),
        ];
        for (key, place, modifiers, text, expected) in cases {
            assert_eq!(meant(key, place, modifiers, text, &KeyLayout::default()), expected);
        }
    }

    #[test]
    fn punctuation_in_a_letters_place_is_that_letter_in_another_alphabet() {
        let mut bulgarian = KeyLayout::default();
        bulgarian.learn(Key::W, Some('у'));
        assert_eq!(meant(Key::Comma, Key::Q, Modifiers::NONE, ',', &bulgarian), "Comma, Q");
    }
}
