//! Takes out of `GSUB` and `GPOS` what no reachable glyph can set off, which shaping would try in vain.
//!
//! Lists of subtables and coverages are shortened where they lie. So every offset and index stays as it is.

use std::collections::HashMap;

/// How many subtables and coverage entries are looked at. The largest typefaces have a few hundred thousand.
const MAX_WORK: usize = 20_000_000;
/// Where either table has the offset of its list of lookups.
const LOOKUP_LIST_AT: usize = 8;
/// A lookup with this flag has one more word after its subtables.
const USE_MARK_FILTERING_SET: usize = 0x10;

/// The numbers that a table gives to some types of lookup.
pub struct LookupTypes {
    extension: usize,
    context: usize,
    chained_context: usize,
    /// These have a second coverage, of what the mark goes on.
    attachments: &'static [usize],
}

pub const GSUB: LookupTypes = LookupTypes { extension: 7, context: 5, chained_context: 6, attachments: &[] };
pub const GPOS: LookupTypes = LookupTypes { extension: 9, context: 7, chained_context: 8, attachments: &[4, 5, 6] };

/// `glyphs` are all that can be in a text at any step of shaping, in order. What cannot be read is left as it is.
pub fn pruned(table: &[u8], types: &LookupTypes, glyphs: &[usize]) -> Vec<u8> {
    let mut pruner =
        Pruner { table, types, glyphs, coverages: HashMap::new(), patches: Vec::new(), work_left: MAX_WORK };
    for lookup in pruner.lookups().unwrap_or_default() {
        if let Some(words) = pruner.shortened_list(lookup) {
            // The count follows the lookup's type and flags.
            pruner.patches.push((lookup + 4, words));
        }
    }
    let mut copy = table.to_vec();
    for (start, words) in pruner.patches {
        for (number, word) in words.into_iter().enumerate() {
            copy[start + 2 * number..][..2].copy_from_slice(&(word as u16).to_be_bytes());
        }
    }
    copy
}

/// In a coverage: the first glyph, the last, and the index of the first.
type Range = [usize; 3];

/// Each place is a number of bytes from the start of the table.
struct Pruner<'a> {
    table: &'a [u8],
    types: &'a LookupTypes,
    glyphs: &'a [usize],
    /// Whether the coverage at each place has any of the glyphs.
    coverages: HashMap<usize, bool>,
    /// The words to write at each place, which are never more than were read there.
    patches: Vec<(usize, Vec<usize>)>,
    work_left: usize,
}

impl Pruner<'_> {
    fn word(&self, at: usize) -> Option<usize> {
        Some(u16::from_be_bytes(*self.table.get(at..)?.first_chunk()?).into())
    }

    /// The words that follow a count of them.
    fn counted_words(&mut self, at: usize) -> Option<Vec<usize>> {
        self.words(at + 2, self.word(at)?)
    }

    fn words(&mut self, at: usize, count: usize) -> Option<Vec<usize>> {
        self.work_left = self.work_left.checked_sub(count)?;
        (0..count).map(|number| self.word(at + 2 * number)).collect()
    }

    fn lookups(&mut self) -> Option<Vec<usize>> {
        let list = self.word(LOOKUP_LIST_AT).filter(|offset| *offset != 0)?;
        Some(self.counted_words(list)?.iter().map(|offset| list + offset).collect())
    }

    /// What a lookup holds from its count of subtables on, with only those that can apply.
    fn shortened_list(&mut self, lookup: usize) -> Option<Vec<usize>> {
        let kind = self.word(lookup)?;
        let mut offsets = self.counted_words(lookup + 4)?;
        let after = lookup + 6 + 2 * offsets.len();
        offsets.retain(|offset| self.can_apply(kind, lookup + offset).unwrap_or(true));
        let mut words = vec![offsets.len()];
        words.extend(offsets);
        if self.word(lookup + 2)? & USE_MARK_FILTERING_SET != 0 {
            words.push(self.word(after)?);
        }
        Some(words)
    }

    fn can_apply(&mut self, mut kind: usize, mut subtable: usize) -> Option<bool> {
        if kind == self.types.extension {
            kind = self.word(subtable + 2)?;
            subtable = subtable.checked_add(self.word(subtable + 4)? << 16 | self.word(subtable + 6)?)?;
        }
        for offset in self.needed_coverages(kind, subtable)? {
            if offset != 0 && !self.covers_any(subtable + offset)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The offsets of the coverages that each have to match a glyph for a subtable to apply.
    fn needed_coverages(&mut self, kind: usize, subtable: usize) -> Option<Vec<usize>> {
        let has_one_for_each_glyph = self.word(subtable)? == 3;
        if kind == self.types.context && has_one_for_each_glyph {
            return self.words(subtable + 6, self.word(subtable + 2)?);
        }
        if kind == self.types.chained_context && has_one_for_each_glyph {
            let mut all = Vec::new();
            let mut at = subtable + 2;
            // What comes before, the input, and what comes after.
            for _ in 0..3 {
                let offsets = self.counted_words(at)?;
                at += 2 + 2 * offsets.len();
                all.extend(offsets);
            }
            return Some(all);
        }
        self.words(subtable + 2, if self.types.attachments.contains(&kind) { 2 } else { 1 })
    }

    fn covers_any(&mut self, coverage: usize) -> Option<bool> {
        if let Some(known) = self.coverages.get(&coverage) {
            return Some(*known);
        }
        let (ranges, room) = self.ranges_of(coverage)?;
        let kept = self.narrowed(&ranges)?;
        if 3 * kept.len() <= room {
            let mut words = vec![2, kept.len()];
            words.extend(kept.as_flattened());
            self.patches.push((coverage, words));
        }
        self.coverages.insert(coverage, !kept.is_empty());
        Some(!kept.is_empty())
    }

    /// What a coverage holds, and how many words that takes.
    fn ranges_of(&mut self, coverage: usize) -> Option<(Vec<Range>, usize)> {
        let count = self.word(coverage + 2)?;
        match self.word(coverage)? {
            1 => {
                let glyphs = self.words(coverage + 4, count)?.into_iter();
                Some((glyphs.enumerate().map(|(index, glyph)| [glyph, glyph, index]).collect(), count))
            }
            2 => Some((self.words(coverage + 4, 3 * count)?.as_chunks().0.to_vec(), 3 * count)),
            _ => None,
        }
    }

    /// With only the reachable glyphs, each at the index that it had.
    fn narrowed(&mut self, ranges: &[Range]) -> Option<Vec<Range>> {
        let mut kept = Vec::<Range>::new();
        for &[first, last, first_index] in ranges {
            let later = &self.glyphs[self.glyphs.partition_point(|glyph| *glyph < first)..];
            for &glyph in later.iter().take_while(|glyph| **glyph <= last) {
                self.work_left = self.work_left.checked_sub(1)?;
                let index = first_index + glyph - first;
                match kept.last_mut() {
                    Some([start, end, start_index]) if glyph == *end + 1 && index == *start_index + glyph - *start => {
                        *end = glyph;
                    }
                    _ => kept.push([glyph, glyph, index]),
                }
            }
        }
        Some(kept)
    }
}
