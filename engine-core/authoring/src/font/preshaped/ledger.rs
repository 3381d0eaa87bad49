//! What an export remembers for the next one: the tables that it wrote, and the character that each form was given.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

/// That of the basic plane is used up first, since some engines' characters have 16 bits.
const PRIVATE_USE: [RangeInclusive<char>; 3] =
    ['\u{e000}'..='\u{f8ff}', '\u{f0000}'..='\u{ffffd}', '\u{100000}'..='\u{10fffd}'];

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ledger {
    /// By their paths in the project.
    pub tables: BTreeSet<String>,
    /// The name of a form, under its character's code in hexadecimal.
    characters: BTreeMap<String, String>,
}

impl Ledger {
    /// An empty one if there is no such file.
    pub fn read(file: &Path) -> Result<Self, Diagnostic> {
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let bytes = text::read_file(file)?;
        serde_json::from_str(&text::decode(&bytes, file)?).map_err(|error| {
            let cause =
                "this is not what an export left here, so nothing was written; remove it, or choose another name";
            Diagnostic::error(file, cause).at_line(error.line())
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into_bytes()
    }

    /// A character for each form, and none of `taken`. A form keeps the one that it had. `None` if there are too few.
    pub fn assign(&mut self, forms: &[String], mut taken: BTreeSet<char>) -> Option<Vec<char>> {
        // Those beyond the basic plane come back to it once it has room for all.
        let room = PRIVATE_USE[0].clone().filter(|character| !taken.contains(character)).count();
        let areas = if forms.len() <= room { &PRIVATE_USE[..1] } else { &PRIVATE_USE[..] };
        let is_private = |character: &char| areas.iter().any(|area| area.contains(character));
        let mut earlier = BTreeMap::new();
        for (code, form) in std::mem::take(&mut self.characters) {
            let character = u32::from_str_radix(&code, 16).ok().and_then(char::from_u32);
            earlier.extend(character.filter(is_private).map(|character| (form, character)));
        }
        let mut kept = Vec::new();
        for form in forms {
            match earlier.get(form) {
                Some(character) if taken.insert(*character) => kept.push(Some(*character)),
                _ => kept.push(None),
            }
        }
        let mut free = PRIVATE_USE.into_iter().flatten().filter(|character| !taken.contains(character));
        let characters: Vec<_> = kept.into_iter().map(|kept| kept.or_else(|| free.next())).collect::<Option<_>>()?;
        let codes = characters.iter().map(|character| format!("{:04X}", u32::from(*character)));
        self.characters = codes.zip(forms.iter().cloned()).collect();
        Some(characters)
    }
}
