//! The characters that a shaper itself puts in the place of others, before it looks at GSUB.

use std::collections::BTreeSet;

use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider, Tag};
use unicode_normalization::char::{compose, decompose_canonical, is_combining_mark};

use super::scripts::{is_arabic, is_complex, is_hebrew};

const DOTTED_CIRCLE: char = '\u{25cc}';

/// Characters that bring others along, though Unicode does not decompose them canonically.
const COMPANIONS: [(&str, &str); 4] = [
    // SARA AM is drawn as NIKHAHIT and SARA AA, in Thai and in Lao.
    ("\u{e33}", "\u{e4d}\u{e32}"),
    ("\u{eb3}", "\u{ecd}\u{eb2}"),
    // The left half of Khmer's split vowels.
    ("\u{17be}\u{17bf}\u{17c0}\u{17c4}\u{17c5}", "\u{17c1}"),
    // Bengali YA is joined to a nukta, against Unicode's rule.
    ("\u{9bc}", "\u{9df}"),
];

pub fn decomposed(character: char) -> Vec<char> {
    let mut parts = Vec::new();
    decompose_canonical(character, |part| parts.push(part));
    parts
}

/// All that `base` becomes by taking on some of `marks`, in steps that `allows` accepts.
fn compositions(base: char, marks: &[char], allows: impl Fn(char) -> bool) -> BTreeSet<char> {
    let mut found = BTreeSet::new();
    let mut waiting = vec![base];
    while let Some(base) = waiting.pop() {
        for composed in marks.iter().filter_map(|mark| compose(base, *mark)) {
            if allows(composed) && found.insert(composed) {
                waiting.push(composed);
            }
        }
    }
    found
}

fn is_later_jamo(character: char) -> bool {
    matches!(character, '\u{1160}'..='\u{11ff}' | '\u{d7b0}'..='\u{d7ff}')
}

/// How a shaper takes characters apart and puts them together, given what may follow them.
struct Normalizer<F> {
    has: F,
    marks: Vec<char>,
    jamo: Vec<char>,
}

impl<F: Fn(char) -> bool> Normalizer<F> {
    fn new(characters: &BTreeSet<char>, has: F) -> Self {
        let marks = characters.iter().copied().filter(|it| is_combining_mark(*it));
        let marks: BTreeSet<_> = marks.flat_map(decomposed).collect();
        let jamo = characters.iter().copied().filter(|it| is_later_jamo(*it)).collect();
        Self { has, marks: marks.into_iter().collect(), jamo }
    }

    /// What else `character` may turn into.
    fn forms(&self, character: char) -> Vec<char> {
        let is_hangul = matches!(character, '\u{1100}'..='\u{11ff}' | '\u{ac00}'..='\u{d7a3}');
        let followers = if is_hangul { &self.jamo } else { &self.marks };
        let is_simple = !is_complex(character);
        // The shapers of South Asian scripts take apart even a character that stands alone.
        if (self.has)(character) && followers.is_empty() && (is_simple || is_arabic(character)) {
            return Vec::new();
        }
        let mut parts = decomposed(character);
        let composed = compositions(parts[0], &[&parts[1..], &followers[..]].concat(), |_| true);
        if is_simple && !is_hangul && parts.len() > 1 {
            let is_put_together_again = compositions(parts[0], &parts[1..], &self.has).contains(&character);
            let is_disturbed = composed != compositions(parts[0], &parts[1..], |_| true);
            if is_put_together_again && !is_disturbed {
                return Vec::new();
            }
        }
        parts.extend(composed);
        parts
    }
}

/// `characters`, and all that a shaper may ask `font` for in a text of them. The font need not have those.
pub fn reach(font: &FontRef, characters: &BTreeSet<char>) -> BTreeSet<char> {
    let map = font.charmap();
    let has = |character: char| map.map(character).is_some();
    let normalizer = Normalizer::new(characters, has);
    // A space also stands in for other spaces, and for invisible characters.
    let mut all = BTreeSet::from([' ']);
    for &character in characters {
        all.insert(character);
        if let Some(mirrored) = unicode_bidi_mirroring::get_mirrored(character) {
            all.insert(mirrored);
            all.extend(normalizer.forms(mirrored));
        }
        all.extend(normalizer.forms(character));
        if character == '\u{2011}' && !has(character) {
            all.insert('\u{2010}');
        }
    }
    for (causes, companions) in COMPANIONS {
        if causes.chars().any(|cause| all.contains(&cause)) {
            all.extend(companions.chars());
        }
    }
    // It is shown under a mark that has no letter to stand on.
    let has_syllables = all.iter().any(|it| is_complex(*it) && !is_arabic(*it) && !is_hebrew(*it));
    if has_syllables || !normalizer.marks.is_empty() {
        all.insert(DOTTED_CIRCLE);
    }
    add_forms_of_old_fonts(font, &mut all);
    all
}

/// A typeface without layout tables for Hebrew or Thai holds its marked letters and shifted marks as characters.
fn add_forms_of_old_fonts(font: &FontRef, all: &mut BTreeSet<char>) {
    let places_hebrew = font.gpos().and_then(|gpos| gpos.script_list());
    if !places_hebrew.is_ok_and(|scripts| scripts.index_for_tag(Tag::new(b"hebr")).is_some()) {
        for form in '\u{fb1d}'..='\u{fb4f}' {
            if decomposed(form).iter().all(|part| all.contains(part)) {
                all.insert(form);
            }
        }
    }
    let shapes_thai = font.gsub().and_then(|gsub| gsub.script_list());
    let has_thai = all.range('\u{e01}'..='\u{e5b}').next().is_some();
    if has_thai && !shapes_thai.is_ok_and(|scripts| scripts.index_for_tag(Tag::new(b"thai")).is_some()) {
        all.extend(('\u{f700}'..='\u{f71a}').chain('\u{f884}'..='\u{f89e}'));
    }
}
