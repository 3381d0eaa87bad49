//! Names the glyphs that only shaping reaches, after the characters that they come from: "fi", or "ب initial".

use engine_core::document::RecordId;
use engine_core::font::{Face, FontData};
use rustc_hash::FxHashMap;
use skrifa::FontRef;
use skrifa::raw::tables::gsub::{Gsub, SingleSubst, SubstitutionSubtables};
use skrifa::raw::tables::layout::CoverageTable;
use skrifa::raw::types::{BigEndian, GlyphId16, Tag};
use skrifa::raw::{ReadError, TableProvider};

/// A form of a form of a ligature needs a pass for each step that its lookups take out of order.
const PASSES: usize = 3;
/// Past this many substitutions, the rest of a face's forms keep their numbers.
const MAX_SUBSTITUTIONS: usize = 2_000_000;
const MAX_NAME_BYTES: usize = 64;

/// The word for the feature that gathers every alternate. Its lookups are passed over, as the others say more.
const ANY_ALTERNATE: &str = "alternate";

const FORM_WORDS: [(&[u8; 4], &str); 13] = [
    (b"aalt", ANY_ALTERNATE),
    (b"init", "initial"),
    (b"medi", "medial"),
    (b"fina", "final"),
    (b"isol", "isolated"),
    (b"half", "half"),
    (b"rphf", "reph"),
    (b"blwf", "below"),
    (b"smcp", "small cap"),
    (b"c2sc", "small cap"),
    (b"tnum", "tabular"),
    (b"onum", "old style"),
    (b"locl", "local"),
];

#[derive(Clone)]
struct Name {
    characters: String,
    form: &'static str,
}

/// The names of one face's glyphs, as far as they are known.
struct Naming {
    names: FxHashMap<u16, Name>,
    substitutions_left: usize,
}

/// A name for each glyph that has no character, if the substitutions that lead to it can be followed.
pub fn names(data: &FontData) -> FxHashMap<RecordId, String> {
    let mut names = FxHashMap::default();
    for (_, face) in &data.faces {
        name_forms_of(face, data, &mut names);
    }
    names
}

fn name_forms_of(face: &Face, data: &FontData, names: &mut FxHashMap<RecordId, String>) {
    let mut naming = Naming { names: FxHashMap::default(), substitutions_left: MAX_SUBSTITUTIONS };
    let mut forms = Vec::new();
    for (id, glyph) in data.glyphs.iter().filter(|(_, glyph)| glyph.face == face.number && glyph.style == face.style) {
        let Some(index) = glyph.index else { continue };
        if glyph.character.0.is_empty() {
            forms.push((*id, index));
        } else {
            naming.names.entry(index).or_insert(Name { characters: glyph.character.0.clone(), form: "" });
        }
    }
    if forms.is_empty() {
        return;
    }
    let Ok(tables) = face.sfnt() else { return };
    let Ok(gsub) = FontRef::new(&tables).and_then(|font| font.gsub()) else { return };
    // What a damaged table hides goes unnamed.
    _ = naming.follow(&gsub);
    for (id, index) in forms {
        if let Some(Name { characters, form }) = naming.names.get(&index) {
            names.insert(id, format!("{characters} {form}").trim_end().to_owned());
        }
    }
}

/// The word for what each lookup makes, by the lookup's number.
fn form_words(gsub: &Gsub) -> Result<FxHashMap<usize, &'static str>, ReadError> {
    let list = gsub.feature_list()?;
    let mut words = FxHashMap::<usize, &'static str>::default();
    for record in list.feature_records() {
        let Some((_, word)) = FORM_WORDS.iter().find(|(tag, _)| record.feature_tag() == Tag::new(tag)) else {
            continue;
        };
        for lookup in record.feature(list.offset_data())?.lookup_list_indices() {
            let known = words.entry(usize::from(lookup.get())).or_insert(*word);
            if *known == ANY_ALTERNATE {
                *known = *word;
            }
        }
    }
    Ok(words)
}

/// Each glyph with the number of its entry. A baked face's coverages leave gaps in those.
fn covered(coverage: CoverageTable<'_>) -> Vec<(GlyphId16, usize)> {
    let glyphs = coverage.iter().take(usize::from(u16::MAX));
    glyphs.filter_map(|glyph| Some((glyph, usize::from(coverage.get(glyph)?)))).collect()
}

impl Naming {
    fn follow(&mut self, gsub: &Gsub) -> Result<(), ReadError> {
        let words = form_words(gsub)?;
        let list = gsub.lookup_list()?;
        for _ in 0..PASSES {
            for (number, lookup) in list.lookups().iter().enumerate() {
                let word = words.get(&number).copied();
                if word != Some(ANY_ALTERNATE) {
                    self.follow_lookup(lookup?.subtables()?, word)?;
                }
            }
        }
        Ok(())
    }

    fn follow_lookup(&mut self, lookup: SubstitutionSubtables, word: Option<&'static str>) -> Result<(), ReadError> {
        match lookup {
            SubstitutionSubtables::Single(tables) => {
                for table in tables.iter() {
                    self.follow_single(table?, word)?;
                }
            }
            SubstitutionSubtables::Multiple(tables) => {
                for table in tables.iter() {
                    let table = table?;
                    for (from, number) in covered(table.coverage()?) {
                        self.derive_each(
                            from,
                            table.sequences().get(number)?.substitute_glyph_ids(),
                            word.unwrap_or("part"),
                        )?;
                    }
                }
            }
            SubstitutionSubtables::Alternate(tables) => {
                for table in tables.iter() {
                    let table = table?;
                    for (from, number) in covered(table.coverage()?) {
                        self.derive_each(
                            from,
                            table.alternate_sets().get(number)?.alternate_glyph_ids(),
                            word.unwrap_or("variant"),
                        )?;
                    }
                }
            }
            SubstitutionSubtables::Ligature(tables) => {
                for table in tables.iter() {
                    let table = table?;
                    for (first, number) in covered(table.coverage()?) {
                        for ligature in table.ligature_sets().get(number)?.ligatures().iter() {
                            let ligature = ligature?;
                            self.join(first, ligature.component_glyph_ids(), ligature.ligature_glyph(), word)?;
                        }
                    }
                }
            }
            // The others only say where lookups of those kinds apply.
            _ => {}
        }
        Ok(())
    }

    fn follow_single(&mut self, table: SingleSubst, word: Option<&'static str>) -> Result<(), ReadError> {
        match table {
            SingleSubst::Format1(table) => {
                for from in table.coverage()?.iter() {
                    let to = GlyphId16::new(from.to_u16().wrapping_add_signed(table.delta_glyph_id()));
                    self.derive(from, to, word)?;
                }
            }
            SingleSubst::Format2(table) => {
                for (from, number) in covered(table.coverage()?) {
                    let to = table.substitute_glyph_ids().get(number).ok_or(ReadError::OutOfBounds)?;
                    self.derive(from, to.get(), word)?;
                }
            }
        }
        Ok(())
    }

    fn count_substitution(&mut self) -> Result<(), ReadError> {
        self.substitutions_left = self.substitutions_left.checked_sub(1).ok_or(ReadError::OutOfBounds)?;
        Ok(())
    }

    fn derive_each(
        &mut self,
        from: GlyphId16,
        results: &[BigEndian<GlyphId16>],
        word: &'static str,
    ) -> Result<(), ReadError> {
        results.iter().try_for_each(|to| self.derive(from, to.get(), Some(word)))
    }

    fn derive(&mut self, from: GlyphId16, to: GlyphId16, word: Option<&'static str>) -> Result<(), ReadError> {
        self.count_substitution()?;
        if let Some(source) = self.names.get(&from.to_u16()) {
            let inherited = if source.form.is_empty() { "variant" } else { source.form };
            let name = Name { characters: source.characters.clone(), form: word.unwrap_or(inherited) };
            self.names.entry(to.to_u16()).or_insert(name);
        }
        Ok(())
    }

    fn join(
        &mut self,
        first: GlyphId16,
        rest: &[BigEndian<GlyphId16>],
        ligature: GlyphId16,
        word: Option<&'static str>,
    ) -> Result<(), ReadError> {
        self.count_substitution()?;
        let mut characters = String::new();
        for part in std::iter::once(first).chain(rest.iter().map(|part| part.get())) {
            let Some(name) = self.names.get(&part.to_u16()) else { return Ok(()) };
            characters.push_str(&name.characters);
            if characters.len() > MAX_NAME_BYTES {
                return Ok(());
            }
        }
        self.names.entry(ligature.to_u16()).or_insert(Name { characters, form: word.unwrap_or("") });
        Ok(())
    }
}
