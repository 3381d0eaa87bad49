//! Which letter is where on the user's keyboard. A place is named by the key that a US keyboard has there.

use std::collections::BTreeMap;

use egui::Key;

/// Greek, Cyrillic and the other alphabets lie beyond this.
const LAST_LATIN_LETTER: char = '\u{24f}';

#[derive(Default)]
pub struct KeyLayout {
    letters: BTreeMap<Key, Key>,
    /// The last letter typed was of another alphabet than the Latin one.
    pub is_other_alphabet: bool,
}

impl KeyLayout {
    /// The Latin letter at `place`, as far as that is known, or else the place's own name.
    pub fn label_at(&self, place: Key) -> Key {
        self.letters.get(&place).copied().unwrap_or(place)
    }

    /// Notes what the key at `place` has just typed.
    pub fn learn(&mut self, place: Key, text: Option<char>) {
        let Some(letter) = text.filter(|letter| letter.is_alphabetic()) else { return };
        if let Some(key) = Key::from_name(&letter.to_string()) {
            self.is_other_alphabet = false;
            // Most layouts exchange letters in pairs, and a wrong guess lasts only until that key is pressed.
            let former_place = self.letters.iter().find(|(_, label)| **label == key).map_or(key, |(other, _)| *other);
            self.letters.insert(former_place, self.label_at(place));
            self.letters.insert(place, key);
        } else if letter > LAST_LATIN_LETTER {
            self.is_other_alphabet = true;
            self.letters.clear();
        }
    }

    /// Asks the X server, so that the letters are known before any is typed. Other systems cannot be asked.
    pub fn ask_system(&mut self) {
        if let Some(letters) = system::letters() {
            self.letters = letters;
        }
    }
}

#[cfg(all(unix, not(target_vendor = "apple")))]
mod system {
    use std::collections::BTreeMap;

    use egui::Key;
    use x11rb::protocol::xproto::ConnectionExt;

    /// The rows of letters, each with the keycode of its first key.
    const ROWS: [(u8, &str); 3] = [(24, "qwertyuiop"), (38, "asdfghjkl;"), (52, "zxcvbnm")];

    pub fn letters() -> Option<BTreeMap<Key, Key>> {
        let (connection, _) = x11rb::connect(None).ok()?;
        let mut letters = BTreeMap::new();
        for (first, places) in ROWS {
            let mapping = connection.get_keyboard_mapping(first, places.len() as u8).ok()?.reply().ok()?;
            let unshifted = mapping.keysyms.iter().step_by(usize::from(mapping.keysyms_per_keycode).max(1));
            for (place, keysym) in places.chars().zip(unshifted) {
                // The keysym of an ASCII letter is its code.
                if let Some(letter) = char::from_u32(*keysym).filter(char::is_ascii_alphabetic) {
                    letters.insert(Key::from_name(&place.to_string())?, Key::from_name(&letter.to_string())?);
                }
            }
        }
        Some(letters)
    }
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
mod system {
    pub fn letters() -> Option<std::collections::BTreeMap<egui::Key, egui::Key>> {
        None
    }
}
