//! A character, as a font's file spells it.

use crate::Reflect;

/// One character, as itself or as `U+00E9`. `notdef` is the glyph that BMFont numbers −1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct Letter(pub String);

impl Letter {
    /// From a Unicode code point. Any negative number is `notdef`.
    pub fn from_code(code: i32) -> Self {
        if code < 0 {
            return Self("notdef".into());
        }
        match char::from_u32(code as u32) {
            Some(letter) if !letter.is_control() => Self(letter.into()),
            _ => Self(format!("U+{code:04X}")),
        }
    }

    /// Its Unicode code point, or −1 for `notdef`. `None` if it is empty, or is not one character.
    pub fn code(&self) -> Option<i32> {
        let mut letters = self.0.chars();
        let first = letters.next()?;
        if letters.next().is_none() {
            return Some(first as i32);
        }
        if self.0 == "notdef" {
            return Some(-1);
        }
        let digits = self.0.strip_prefix("U+").or(self.0.strip_prefix("u+"))?;
        i32::from_str_radix(digits, 16).ok()
    }

    /// A name to show for it, which is visible even for a space.
    pub fn label(&self) -> String {
        match self.code().and_then(|code| char::from_u32(code as u32)) {
            Some(' ') => "space".into(),
            Some(letter) if letter.is_whitespace() || letter.is_control() => format!("U+{:04X}", letter as u32),
            Some(letter) => letter.into(),
            None if self.0.is_empty() => "unassigned".into(),
            None => self.0.clone(),
        }
    }
}

impl From<char> for Letter {
    fn from(letter: char) -> Self {
        Self::from_code(letter as i32)
    }
}
