//! The export for engines that cannot shape: a BMFont, and the string tables spelled in its glyphs.

mod form;
mod ledger;
mod pieces;
mod typesetter;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::font::FontData;
use engine_core::text::{counted, visible};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::form::Form;
use self::ledger::Ledger;
use self::pieces::{Piece, number_arguments, restore_order};
use self::typesetter::{Metrics, Typesetter};
use super::export::{self, Variant};
use crate::glyphs::coverage::Coverage;
use crate::outputs::{Monitor, Outputs};
use crate::paths::resolved;
use crate::strings::message::{Message, has_right_to_left};
use crate::strings::{Entry, Table, Tables};

/// For each table, for each string, what it became, unless it stays as it is.
type Typeset = Vec<Vec<Option<Vec<Piece>>>>;

pub struct Preshaping<'a> {
    pub data: &'a FontData,
    /// The font's file.
    pub source: &'a Path,
    pub catalog: &'a Catalog,
    /// The bytes of the pages that have not been saved.
    pub unsaved: &'a [Option<Arc<[u8]>>],
    /// The font's string tables.
    pub paths: &'a [String],
    /// Right-to-left strings are broken into lines of at most this many pixels.
    pub width: Option<f32>,
}

/// Where the tables go, each under its path in the project.
pub fn folder_for(out: &Path) -> PathBuf {
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push("_strings");
    out.with_file_name(name)
}

impl Preshaping<'_> {
    /// Writes all the files or none. Returns warnings.
    pub fn export(&self, out: &Path, variant: Variant, monitor: &dyn Monitor) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.refuse_bad_request(out, variant)?;
        let coverage = Coverage::of(self.data, self.paths, self.catalog);
        let tables = &coverage.tables;
        if let Some(error) = tables.first_error() {
            return Err(error.clone());
        }
        let mut warnings = coverage.problems(self.source);
        let mut typeset = self.typeset(tables, monitor)?;
        warnings.extend(self.number_arguments(tables, &mut typeset));
        warnings.extend(tables.tables.iter().filter_map(|table| self.doubt_about_bars(table)));

        let ledger_file = out.with_extension("strings.json");
        let mut ledger = Ledger::read(&ledger_file)?;
        let characters = self.characters_for(&typeset, tables, &mut ledger)?;
        let beyond = characters.values().filter(|character| character.len_utf16() > 1).count();
        if beyond > 0 {
            let cause =
                format!("the strings need {} beyond U+FFFF, which libGDX cannot draw", counted(beyond, "character"));
            warnings.push(Diagnostic::warning(self.source, format!("{cause}; give each language a font of its own")));
        }

        let folder = folder_for(out);
        let written_before = ledger.tables.clone();
        ledger.tables.extend(tables.tables.iter().map(|table| table.path.clone()));
        let beside = |outputs: &mut Outputs| {
            let mut files = vec![(ledger_file, ledger.to_bytes(), true)];
            for (table, strings) in tables.tables.iter().zip(&typeset) {
                let bytes = spelled(table, strings, &characters);
                files.push((folder.join(&table.path), bytes, written_before.contains(&table.path)));
            }
            claimed(outputs, out, files)
        };
        let data = self.with_forms(&characters);
        let font = export::Exported {
            data: &data,
            source: self.source,
            catalog: self.catalog,
            unsaved: self.unsaved,
            is_preshaped: true,
        };
        warnings.extend(export::export_with(font, out, variant, monitor, beside)?);
        Ok(warnings)
    }

    fn refuse_bad_request(&self, out: &Path, variant: Variant) -> Result<(), Diagnostic> {
        if self.paths.iter().all(String::is_empty) {
            let cause = "it has no string tables; add some in the Strings panel, or with `quintet font bake --strings`";
            return Err(Diagnostic::error(self.source, cause));
        }
        if variant == Variant::AtlasJson {
            return Err(Diagnostic::error(out, "shaped strings go with a BMFont file; end its name in .fnt"));
        }
        let is_among_tables = |path: &String| {
            let named = resolved(&self.catalog.root().join(path));
            !path.is_empty() && (resolved(out).starts_with(&named) || named.starts_with(resolved(&folder_for(out))))
        };
        if self.paths.iter().any(is_among_tables) {
            let cause = "the shaped strings would lie among the font's own tables, so nothing was written";
            return Err(Diagnostic::error(out, format!("{cause}; choose another folder")));
        }
        Ok(())
    }

    fn typeset(&self, tables: &Tables, monitor: &dyn Monitor) -> Result<Typeset, Diagnostic> {
        let metrics = Metrics::of(self.data);
        let mut typeset = Typeset::new();
        for table in &tables.tables {
            let pieces = |entry: &Entry| -> Result<_, Diagnostic> {
                monitor.advance(0.0)?;
                let typesetter = Typesetter {
                    metrics: &metrics,
                    language: &entry.language,
                    width: self.width,
                    has_fixed_order: entry.has_fixed_order,
                };
                let pieces = typesetter.typeset(&entry.text);
                pieces.map_err(|cause| {
                    Diagnostic::error(self.catalog.root().join(&table.path), cause).at_line(entry.line)
                })
            };
            let strings: Vec<_> = table.entries.par_iter().map(pieces).collect();
            typeset.push(strings.into_iter().collect::<Result<_, _>>()?);
        }
        Ok(typeset)
    }

    /// Returns a warning for each table in which some needed numbers, and for each string that cannot have them.
    fn number_arguments(&self, tables: &Tables, typeset: &mut Typeset) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (table, strings) in tables.tables.iter().zip(typeset) {
            let mut numbered = Vec::new();
            for (entry, pieces) in table.entries.iter().zip(strings) {
                let Some(pieces) = pieces else { continue };
                if entry.has_fixed_order && restore_order(pieces) {
                    let cause = format!(
                        "the format of \"{}\" cannot number its arguments, so they keep their order and show in each \
                         other's places; use named arguments, such as %(name)s or {{name}}",
                        visible(&entry.key)
                    );
                    warnings
                        .push(Diagnostic::warning(self.catalog.root().join(&table.path), cause).at_line(entry.line));
                }
                if number_arguments(pieces) {
                    numbered.push(entry);
                }
            }
            if let Some(first) = numbered.first() {
                let cause = format!(
                    "in {}, such as \"{}\", the arguments changed places and were numbered (%2$s, {{1}}); \
                     Python's % operator, Lua's string.format and Microsoft's printf do not read %2$s, \
                     so use named arguments with those",
                    counted(numbered.len(), "string"),
                    visible(&first.key)
                );
                warnings.push(Diagnostic::warning(self.catalog.root().join(&table.path), cause).at_line(first.line));
            }
        }
        warnings
    }

    /// vue-i18n's tables are JSON. In another kind, a bar may well be meant to be drawn.
    fn doubt_about_bars(&self, table: &Table) -> Option<Diagnostic> {
        if table.path.to_lowercase().ends_with(".json") {
            return None;
        }
        let has_bar = |text: &str| Message::parse(text, 0).lines.iter().any(|line| line.ends_in_bar());
        let entry = table.entries.iter().find(|entry| has_right_to_left(&entry.text) && has_bar(&entry.text))?;
        let cause = format!(
            "in strings such as \"{}\", a bar (|) was taken to part plural forms, which keep their order; \
             for a bar that is drawn, use ¦ or │",
            visible(&entry.key)
        );
        Some(Diagnostic::warning(self.catalog.root().join(&table.path), cause).at_line(entry.line))
    }

    fn characters_for(
        &self,
        typeset: &Typeset,
        tables: &Tables,
        ledger: &mut Ledger,
    ) -> Result<FxHashMap<Form, char>, Diagnostic> {
        let mut characters = FxHashMap::default();
        let mut forms = Vec::new();
        for piece in typeset.iter().flatten().flatten().flatten() {
            if let Piece::Form(form) = piece
                && characters.insert(*form, '\0').is_none()
            {
                forms.push(*form);
            }
        }
        let own = self.data.glyphs.iter().filter_map(|(_, glyph)| char::from_u32(glyph.character.code()? as u32));
        let in_strings = tables.entries().flat_map(|entry| entry.text.chars());
        let taken: BTreeSet<_> = own.chain(in_strings).filter(|character| *character >= '\u{e000}').collect();
        let names: Vec<_> = forms.iter().map(|form| form.name(&self.data.glyphs[form.glyph].1)).collect();
        let Some(assigned) = ledger.assign(&names, taken) else {
            let cause =
                format!("its strings need {}, more than Unicode has free", counted(forms.len(), "private character"));
            return Err(Diagnostic::error(self.source, format!("{cause}; share the tables among several fonts")));
        };
        characters.extend(forms.into_iter().zip(assigned));
        Ok(characters)
    }

    /// The font with a character for each form, and in whole pixels.
    fn with_forms(&self, characters: &FxHashMap<Form, char>) -> FontData {
        let mut data = self.data.clone();
        data.glyphs.retain(|(_, glyph)| glyph.style.is_empty() && glyph.character.code().is_some());
        for (_, glyph) in &mut data.glyphs {
            glyph.offset = glyph.offset.round();
            glyph.advance = glyph.advance.round();
        }
        for (form, character) in characters {
            data.glyphs.push(form.as_character(&self.data.glyphs[form.glyph].1, *character).with_id());
        }
        data.glyphs.sort_by_key(|(_, glyph)| glyph.character.code());
        data
    }
}

fn spelled(table: &Table, strings: &[Option<Vec<Piece>>], characters: &FxHashMap<Form, char>) -> Vec<u8> {
    let mut texts = Vec::new();
    for (entry, pieces) in table.entries.iter().zip(strings) {
        let mut text = if pieces.is_none() { entry.text.clone() } else { String::new() };
        for piece in pieces.iter().flatten() {
            match piece {
                Piece::Text(own) | Piece::Unnumbered(own, _) | Piece::Link(own) => text.push_str(own),
                Piece::Form(form) => text.push(characters[form]),
            }
        }
        texts.push(text);
    }
    table.rewritten(&texts)
}

/// Each file comes with whether an earlier export wrote it. No other may be replaced.
fn claimed(
    outputs: &mut Outputs,
    out: &Path,
    files: Vec<(PathBuf, Vec<u8>, bool)>,
) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
    let mut claimed = Vec::new();
    for (file, bytes, is_own) in files {
        let may_replace = |_| is_own || std::fs::read(&file).is_ok_and(|old| old == bytes);
        if !outputs.claim_beside(out, std::slice::from_ref(&file), may_replace) {
            let cause = "that would replace a file that this export did not make, so nothing was written";
            return Err(Diagnostic::error(&file, format!("{cause}; choose another name")));
        }
        claimed.push((file, bytes));
    }
    Ok(claimed)
}
