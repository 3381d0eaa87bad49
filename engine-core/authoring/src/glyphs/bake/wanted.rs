//! The characters, strings and icons that a bake is asked for.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use engine_core::font::{Bake, Icon, Letter, Presets, Style};
use engine_core::{Diagnostic, Severity};

use crate::strings::Tables;

const PRESETS: [(Presets, &[RangeInclusive<char>]); 7] = [
    (Presets::Ascii, &[' '..='~']),
    (Presets::Latin1, &['\u{a0}'..='ÿ']),
    (Presets::LatinExtended, &['Ā'..='ɏ', 'Ḁ'..='ỿ']),
    (Presets::Greek, &['΄'..='ώ']),
    (Presets::Cyrillic, &['Ѐ'..='џ', 'Ґ'..='ґ']),
    (Presets::Punctuation, &['‐'..='‧', '‰'..='›', '€'..='€', '™'..='™']),
    (Presets::Kana, &['\u{3000}'..='ヿ']),
];

/// Icons that have only a name are given characters from here on, in a private-use plane.
const FIRST_ICON_CODE: i32 = 0xF0000;

#[derive(Clone, Default)]
pub struct Wanted {
    /// Asked for one by one, so that each is missed if no typeface has it.
    pub named: BTreeSet<char>,
    /// Those that come with a preset or a range.
    pub ranged: BTreeSet<char>,
    /// Each string of the tables, after its language.
    pub strings: Vec<(String, String)>,
    /// Left out on purpose, or taken by an icon.
    pub barred: BTreeSet<char>,
}

impl Wanted {
    pub fn of(settings: &Bake, root: &Path, font: &Path) -> Result<Self, Diagnostic> {
        let mut named: BTreeSet<_> = settings.characters.chars().filter(|it| !it.is_control()).collect();
        if !settings.text_file.is_empty() {
            named.extend(crate::glyphs::characters_in(root, &settings.text_file)?);
        }
        let mut ranged = ranged(settings).map_err(|cause| Diagnostic::error(font, cause))?;
        let tables = Tables::read(root, &settings.strings);
        if let Some(error) = tables.problems.iter().find(|problem| problem.severity == Severity::Error) {
            return Err(error.clone());
        }
        let mut barred: BTreeSet<_> = settings.except.chars().collect();
        barred.extend(icons(settings).iter().filter_map(|icon| char::from_u32(icon.character.code()? as u32)));
        named.retain(|it| !barred.contains(it));
        ranged.retain(|it| !barred.contains(it));
        Ok(Self { named, ranged, strings: tables.needed(), barred })
    }

    pub fn in_style(&self, style: &Style) -> Self {
        if style.characters.is_empty() {
            return self.clone();
        }
        let named = style.characters.chars().filter(|it| !it.is_control() && !self.barred.contains(it)).collect();
        Self { named, barred: self.barred.clone(), ..Self::default() }
    }

    /// Those that any text may be made of.
    pub fn loose_characters(&self) -> BTreeSet<char> {
        &self.named | &self.ranged
    }

    /// The loose characters, and those of the strings.
    pub fn characters(&self) -> BTreeSet<char> {
        let mut all = self.loose_characters();
        for (_, text) in &self.strings {
            all.extend(text.chars().filter(|it| !it.is_control() && !self.barred.contains(it)));
        }
        all
    }
}

fn ranged(settings: &Bake) -> Result<BTreeSet<char>, String> {
    let presets = PRESETS.iter().filter(|(preset, _)| settings.presets.contains(*preset));
    let mut ranged: BTreeSet<_> = presets.flat_map(|(_, ranges)| ranges.iter().cloned().flatten()).collect();
    for range in settings.ranges.split([',', ' ']).filter(|it| !it.is_empty()) {
        let code = |text: &str| {
            char::from_u32(u32::from_str_radix(text.trim_start_matches("U+").trim_start_matches("0x"), 16).ok()?)
        };
        let (first, last) = range.split_once(['-', '–']).unwrap_or((range, range));
        let Some((first, last)) = code(first).zip(code(last)) else {
            return Err(format!("\"{range}\" is not a range of codes, such as 2190-21FF"));
        };
        ranged.extend((first..=last).filter(|it| !it.is_control()));
    }
    Ok(ranged)
}

/// Those that are complete, each with a character.
pub fn icons(settings: &Bake) -> Vec<Icon> {
    let mut icons = settings.icons.clone();
    for (code, icon) in (FIRST_ICON_CODE..).zip(&mut icons) {
        if icon.character.0.is_empty() && !icon.name.is_empty() {
            icon.character = Letter::from_code(code);
        }
    }
    icons.retain(|icon| icon.character.code().is_some() && icon.image.is_set());
    icons
}
