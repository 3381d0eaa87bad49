//! How well a font covers its string tables, language by language.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::document::Document;
use engine_core::font::{self, Bake, Font, FontData, LoadedFont, Text};
use engine_core::text::{self, counted};
use rayon::prelude::*;

use crate::strings::{Entry, Tables, language, message};

const MAX_LISTED: usize = 12;

#[derive(Default)]
pub struct Coverage {
    pub tables: Tables,
    /// In the order of their tags.
    pub languages: Vec<Language>,
    /// The tables need other glyphs than when the font was baked.
    pub is_behind: bool,
}

pub struct Language {
    pub tag: String,
    pub strings: Vec<Covered>,
    /// What the font cannot draw, in any of them.
    pub missing: BTreeSet<char>,
}

/// A string, by its place in [`Coverage::tables`].
pub struct Covered {
    pub table: usize,
    pub entry: usize,
    pub missing: BTreeSet<char>,
}

/// The files and folders that a font's document names.
pub fn paths_of(document: &Document) -> Vec<String> {
    document.all::<Bake>().flat_map(|(_, settings)| settings.strings).collect()
}

/// Whether this is a baked font whose tables have changed since. Those that cannot be read count as changed.
pub fn is_behind(document: &Document, root: &Path) -> bool {
    let paths = paths_of(document);
    let mut fonts = document.all::<Font>();
    fonts.any(|(_, font)| has_changed(&font, &Tables::read(root, &paths)))
}

fn has_changed(font: &Font, tables: &Tables) -> bool {
    font.baked.is_some() && (tables.first_error().is_some() || font.baked_strings != tables.fingerprint())
}

impl Coverage {
    /// Reads the tables through the catalog, so a build knows that it depends on them.
    pub fn of(data: &FontData, paths: &[String], catalog: &Catalog) -> Self {
        let tables = Tables::read_from(catalog.files(), catalog.root(), paths);
        let mut places = BTreeMap::<&str, Vec<(usize, usize)>>::new();
        for (table, read) in tables.tables.iter().enumerate() {
            for (entry, string) in read.entries.iter().enumerate() {
                places.entry(&string.language).or_default().push((table, entry));
            }
        }
        let font = if places.is_empty() { LoadedFont::default() } else { LoadedFont::without_pages(data) };
        let mut languages = Vec::new();
        for (tag, places) in places {
            let covered = |(table, entry): (usize, usize)| {
                let missing = missing_from(&font, &tables.tables[table].entries[entry]);
                Covered { table, entry, missing }
            };
            let strings: Vec<_> = places.into_par_iter().map(covered).collect();
            let missing = strings.iter().flat_map(|string| &string.missing).copied().collect();
            languages.push(Language { tag: tag.to_owned(), strings, missing });
        }
        Self { is_behind: has_changed(&data.font, &tables), tables, languages }
    }

    pub fn entry(&self, string: &Covered) -> &Entry {
        &self.tables.tables[string.table].entries[string.entry]
    }

    pub fn is_complete(&self) -> bool {
        self.languages.iter().all(|language| language.missing.is_empty())
    }

    /// The faults of the tables, and a warning for each language that lacks something. `font` is the font's file.
    pub fn problems(&self, font: &Path) -> Vec<Diagnostic> {
        let mut problems = self.tables.problems.clone();
        for language in &self.languages {
            let Some(example) = language.strings.iter().find(|string| !string.missing.is_empty()) else { continue };
            let entry = self.entry(example);
            let cause = format!(
                "for {} it lacks {}; see \"{}\" at {}:{} ({} of {})",
                language::label(&language.tag),
                with_codes(&language.missing),
                text::visible(&entry.key),
                self.tables.tables[example.table].path,
                entry.line,
                language.incomplete(),
                counted(language.strings.len(), "string"),
            );
            problems.push(Diagnostic::warning(font, cause));
        }
        problems
    }

    /// For a saved font. An open one is baked again by itself.
    pub fn staleness(&self, font: &Path) -> Option<Diagnostic> {
        if !self.is_behind || self.tables.first_error().is_some() {
            return None;
        }
        let cause = "its string tables have changed since it was baked; open and save it, or run `quintet font bake`";
        Some(Diagnostic::warning(font, cause))
    }
}

impl Language {
    /// How many of its strings cannot be drawn whole.
    pub fn incomplete(&self) -> usize {
        self.strings.iter().filter(|string| !string.missing.is_empty()).count()
    }
}

fn missing_from(font: &LoadedFont, entry: &Entry) -> BTreeSet<char> {
    let mut missing = BTreeSet::new();
    for line in message::shown(&entry.text) {
        if !line.chars().all(|letter| message::is_plain(letter) && font.has(letter)) {
            missing.extend(font.lacking(&Text { text: line, language: entry.language.clone(), ..Text::default() }));
        }
    }
    missing
}

/// Such as "2 characters: é (U+00E9) ß (U+00DF)".
pub fn with_codes(characters: &BTreeSet<char>) -> String {
    let mut listed = format!("{}:", counted(characters.len(), "character"));
    for character in characters.iter().take(MAX_LISTED) {
        let label = font::Letter::from(*character).label();
        let code = format!("U+{:04X}", u32::from(*character));
        listed.push_str(&if label == code { format!(" {code}") } else { format!(" {label} ({code})") });
    }
    if characters.len() > MAX_LISTED {
        listed.push_str(" …");
    }
    listed
}
