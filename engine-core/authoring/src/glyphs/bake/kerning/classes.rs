//! Groups the letters that a typeface kerns alike, so that a large bake shapes one pair for each two groups.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::gpos::{PairPos, PositionSubtables};
use skrifa::raw::tables::kern::SubtableKind;
use skrifa::{FontRef, GlyphId};

use super::Letter;

/// Up to here every pair is shaped, which also finds kerning that a typeface gives by other means than pair tables.
const MAX_UNGROUPED: usize = 100;

/// No group is empty.
pub struct Classes {
    /// By how a letter is kerned against what follows it.
    pub firsts: Vec<Vec<Letter>>,
    pub seconds: Vec<Vec<Letter>>,
}

/// For each glyph, a hash of all that the tables say of it on one side of a pair.
///
/// The quicker `FxHasher` would not do: facts that are all zero leave it as it was.
struct Signatures(FxHashMap<GlyphId, DefaultHasher>);

impl Signatures {
    fn of(letters: &[Letter]) -> Self {
        Self(letters.iter().map(|letter| (letter.glyph, DefaultHasher::default())).collect())
    }

    fn note(&mut self, glyph: impl Into<GlyphId>, fact: impl Hash) {
        if let Some(hasher) = self.0.get_mut(&glyph.into()) {
            fact.hash(hasher);
        }
    }

    fn groups(&self, letters: &[Letter]) -> Vec<Vec<Letter>> {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for letter in letters {
            groups.entry((letter.script, self.0[&letter.glyph].finish())).or_default().push(*letter);
        }
        groups.into_values().collect()
    }
}

fn pair_tables<'a>(font: &FontRef<'a>) -> Vec<PairPos<'a>> {
    let lookups = font.gpos().and_then(|gpos| gpos.lookup_list());
    let mut tables = Vec::new();
    for lookup in lookups.iter().flat_map(|list| list.lookups().iter()).flatten() {
        if let Ok(PositionSubtables::Pair(own)) = lookup.subtables() {
            tables.extend(own.iter().flatten());
        }
    }
    tables
}

fn note_pair_table(number: usize, table: &PairPos, [firsts, seconds]: &mut [Signatures; 2]) -> Option<()> {
    match table {
        PairPos::Format1(table) => {
            for (first, set) in table.coverage().ok()?.iter().zip(table.pair_sets().iter()) {
                if !firsts.0.contains_key(&first.into()) {
                    continue;
                }
                for pair in set.iter().flat_map(|set| set.pair_value_records().iter()).flatten() {
                    let before = pair.value_record1();
                    let after = pair.value_record2();
                    let amounts = [before.x_advance(), before.x_placement(), after.x_placement()];
                    firsts.note(first, (number, pair.second_glyph(), amounts));
                    seconds.note(pair.second_glyph(), (number, first, amounts));
                }
            }
        }
        PairPos::Format2(table) => {
            let classes = table.class_def1().ok()?;
            for first in table.coverage().ok()?.iter() {
                firsts.note(first, (number, classes.get(first)));
            }
            for (second, class) in table.class_def2().ok()?.iter().filter(|(_, class)| *class != 0) {
                seconds.note(second, (number, class));
            }
        }
    }
    Some(())
}

/// Returns whether the older `kern` table holds nothing but plain pairs.
fn note_kern_table(font: &FontRef, [firsts, seconds]: &mut [Signatures; 2]) -> bool {
    for table in font.kern().into_iter().flat_map(|kern| kern.subtables()).flatten() {
        let Ok(SubtableKind::Format0(table)) = table.kind() else { return false };
        for pair in table.pairs() {
            firsts.note(pair.left(), (pair.right(), pair.value()));
            seconds.note(pair.right(), (pair.left(), pair.value()));
        }
    }
    true
}

impl Classes {
    pub fn of(font: &FontRef, letters: &[Letter]) -> Self {
        let mut signatures = [Signatures::of(letters), Signatures::of(letters)];
        let is_understood = note_kern_table(font, &mut signatures) && font.kerx().is_err();
        if letters.len() <= MAX_UNGROUPED || (!is_understood && font.gpos().is_err()) {
            let alone: Vec<_> = letters.iter().map(|letter| vec![*letter]).collect();
            return Self { firsts: alone.clone(), seconds: alone };
        }
        for (number, table) in pair_tables(font).iter().enumerate() {
            note_pair_table(number, table, &mut signatures);
        }
        let [firsts, seconds] = signatures.map(|side| side.groups(letters));
        Self { firsts, seconds }
    }
}
