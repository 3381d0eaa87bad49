//! Chooses the face for each character, so that a cluster comes from one face wherever one has all of it.

use harfrust::UnicodeBuffer;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use unicode_segmentation::UnicodeSegmentation;

use super::characters::{Traits, is_invisible};
use super::face::{Setting, ShapingFace};
use super::table::GlyphTable;

/// Asks for the character before it as an emoji.
const EMOJI_SELECTOR: char = '\u{fe0f}';
const FIRST_PICTOGRAPH: char = '\u{1f000}';

/// One character of a paragraph.
#[derive(Clone, Copy)]
pub struct Letter {
    pub offset: usize,
    pub character: char,
    pub traits: Traits,
    pub style: u16,
    /// `None` if it is not shaped.
    pub face: Option<u16>,
    /// The font has a glyph for just this character.
    pub is_known: bool,
    /// Its bidirectional embedding level.
    pub level: u8,
}

pub struct Fallback<'a> {
    table: &'a GlyphTable,
    /// The face that was found for each cluster in each style.
    found: FxHashMap<(u16, &'a str), Option<u16>>,
}

impl<'a> Fallback<'a> {
    pub fn new(table: &'a GlyphTable) -> Self {
        Self { table, found: FxHashMap::default() }
    }

    /// `letters` are the characters of `paragraph`, each with the face that has it alone.
    pub fn choose_faces(&mut self, paragraph: &'a str, letters: &mut [Letter]) {
        if are_of_one_face(letters) {
            return;
        }
        let mut start = 0;
        let mut previous = None;
        for cluster in paragraph.graphemes(true) {
            let end = start + cluster.chars().count();
            let letters = &mut letters[start..end];
            start = end;
            let needs_choice = !are_of_one_face(letters) || letters.iter().any(|it| is_invisible(it.character));
            if needs_choice && !letters[0].character.is_control() {
                self.choose_face(cluster, letters, previous);
            }
            previous = letters.last().and_then(|letter| letter.face);
        }
    }

    fn choose_face(&mut self, cluster: &'a str, letters: &mut [Letter], mut previous: Option<u16>) {
        let first = letters[0];
        let is_icon = first.is_known && first.face.is_none();
        let is_blank = letters.iter().all(|letter| is_invisible(letter.character));
        // What is invisible stays in the run that it lies in.
        let stays = is_icon || (is_blank && previous.is_some());
        let whole = if stays { None } else { self.face_with_all_of(cluster, letters) };
        for letter in letters {
            if whole.is_some() {
                letter.face = whole;
            } else if is_invisible(letter.character) {
                letter.face = previous;
            }
            previous = letter.face;
        }
    }

    fn face_with_all_of(&mut self, cluster: &'a str, letters: &[Letter]) -> Option<u16> {
        let table = self.table;
        *self.found.entry((letters[0].style, cluster)).or_insert_with(|| {
            let faces = table.style_then_plain(letters[0].style).flat_map(|style| &style.faces);
            let mut able = faces.filter_map(|slot| {
                let glyphs = glyph_count(table, &table.faces[usize::from(*slot)], letters)?;
                Some((*slot, glyphs))
            });
            // A face that knows an emoji sequence makes one glyph of it.
            let is_emoji =
                cluster.chars().any(|character| character == EMOJI_SELECTOR || character >= FIRST_PICTOGRAPH);
            let best = if is_emoji { able.min_by_key(|(_, glyphs)| *glyphs) } else { able.next() };
            best.map(|(slot, _)| slot)
        })
    }
}

fn are_of_one_face(letters: &[Letter]) -> bool {
    letters.iter().all(|letter| letter.is_known && letter.face == letters[0].face)
}

/// How many glyphs a face makes of a cluster, if it can draw them all.
fn glyph_count(table: &GlyphTable, face: &ShapingFace, letters: &[Letter]) -> Option<usize> {
    let mut buffer = UnicodeBuffer::new();
    for letter in letters {
        buffer.add(table.entry(letter.style, letter.character).map_or(letter.character, |entry| entry.shown), 0);
    }
    let traits = letters[0].traits;
    let setting =
        Setting { script: traits.script, is_rtl: traits.is_rtl(), is_spaced: false, language: SmolStr::default() };
    let shaped = face.shape(buffer, &setting)?;
    let is_whole = shaped.glyph_infos().iter().all(|info| face.can_draw(info.glyph_id));
    is_whole.then_some(shaped.len())
}
