//! Chooses a glyph for each character, and breaks the text into lines by Unicode's rules.

use std::borrow::Cow;
use std::collections::BTreeSet;

use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_normalization::UnicodeNormalization;

use super::LoadedFont;
use super::load::Placed;

const SOFT_HYPHEN: char = '\u{ad}';
/// The width of a space in ems, for a font that has none.
const SPACE_WIDTH: f32 = 0.3;
const SPACES_IN_A_TAB: f32 = 4.0;

/// A character with its glyph.
#[derive(Clone, Copy)]
pub struct Item {
    pub character: char,
    /// The code that it is kerned as.
    code: i32,
    pub glyph: Placed,
    /// Where it starts along its line.
    pub pen: f32,
    ending: Ending,
}

/// Whether a line ends after a character.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Never,
    IfFull,
    /// As `IfFull`, but a hyphen is added.
    IfFullAtSoftHyphen,
}

/// Whether it takes no room: a control, or one of Unicode's default ignorable characters that real text holds.
fn is_invisible(character: char) -> bool {
    let is_ignorable = matches!(character,
        SOFT_HYPHEN | '\u{34f}' | '\u{61c}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}');
    is_ignorable || (character.is_control() && character != '\t')
}

/// A space that is dropped at the end of a line.
fn is_gap(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

/// With accents joined to their letters, if that leaves fewer characters that the font lacks.
fn composed<'a>(text: &'a str, has: &impl Fn(char) -> bool) -> Cow<'a, str> {
    let lacking = |text: &str| text.chars().filter(|character| !has(*character)).count();
    if text.is_ascii() || unicode_normalization::is_nfc(text) {
        return text.into();
    }
    let joined: String = text.nfc().collect();
    if lacking(&joined) < lacking(text) { joined.into() } else { text.into() }
}

/// The characters of `text` that need a glyph, and that a font does not have.
pub fn lacking_characters(text: &str, has: impl Fn(char) -> bool) -> BTreeSet<char> {
    let needs_glyph = |character: &char| !is_invisible(*character) && !character.is_whitespace();
    composed(text, &has).chars().filter(needs_glyph).filter(|character| !has(*character)).collect()
}

impl LoadedFont {
    fn own_glyph(&self, code: i32) -> Option<(i32, Placed)> {
        Some((code, *self.glyphs.get(&code)?))
    }

    /// The width of a kind of space that the font lacks.
    fn space_width(&self, space: char) -> f32 {
        let em = self.font.size;
        let advance = |character: char| self.glyphs.get(&(character as i32)).map(|glyph| glyph.advance);
        let monospaced = advance('i').filter(|narrow| advance('M').or(advance('m')) == Some(*narrow));
        let plain = advance(' ').or(monospaced).unwrap_or((em * SPACE_WIDTH).round());
        match space {
            '\t' => plain * SPACES_IN_A_TAB,
            '\u{2001}' | '\u{2003}' | '\u{3000}' => em,
            '\u{2000}' | '\u{2002}' => em / 2.0,
            '\u{2004}' => em / 3.0,
            '\u{2005}' => em / 4.0,
            '\u{2006}' => em / 6.0,
            '\u{2007}' => advance('0').unwrap_or(plain),
            '\u{2008}' => advance('.').unwrap_or(plain),
            '\u{2009}' => em / 5.0,
            '\u{200a}' => em / 16.0,
            '\u{202f}' => plain / 2.0,
            _ => plain,
        }
    }

    /// `None` for a character that is skipped.
    fn item(&self, character: char) -> Option<Item> {
        let (code, glyph) = self.glyph_for(character)?;
        Some(Item { character, code, glyph, pen: 0.0, ending: Ending::Never })
    }

    /// The glyph that shows a character, with the code that it is kerned as.
    fn glyph_for(&self, character: char) -> Option<(i32, Placed)> {
        let own = self.own_glyph(character as i32);
        if is_invisible(character) {
            // Icons are often given the codes of controls.
            let may_be_icon = character.is_control() && !character.is_whitespace();
            return if may_be_icon { own } else { None };
        }
        if own.is_some() {
            return own;
        }
        if character.is_whitespace() {
            return Some((' ' as i32, Placed { advance: self.space_width(character), ..Placed::default() }));
        }
        self.own_glyph(self.font.fallback.code()?)
    }

    /// Splits the text at its own line ends, and marks where else a line may end.
    fn paragraphs(&self, text: &str) -> Vec<Vec<Item>> {
        let mut paragraphs = Vec::new();
        let mut items = Vec::new();
        let mut start = 0;
        for (end, opportunity) in linebreaks(text) {
            let word = &text[start..end];
            start = end;
            items.extend(word.chars().filter_map(|character| self.item(character)));
            let ends_in_line_end = word.ends_with(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
            if opportunity == BreakOpportunity::Mandatory && ends_in_line_end {
                paragraphs.push(std::mem::take(&mut items));
            } else if let Some(last) = items.last_mut() {
                last.ending = if word.ends_with(SOFT_HYPHEN) { Ending::IfFullAtSoftHyphen } else { Ending::IfFull };
            }
        }
        paragraphs.push(items);
        paragraphs
    }

    /// Where `next` would start, if it were added to `line`.
    fn pen_after(&self, line: &[Item], next: &Item, spacing: f32) -> f32 {
        let Some(last) = line.last() else { return 0.0 };
        let kerning = self.kerning.get(&[last.code, next.code]).unwrap_or(&0.0);
        last.pen + last.glyph.advance + spacing + kerning
    }

    /// As many of `items` as fit in `room`, up to a place where a line may end. A word that is too long is cut.
    fn first_line(&self, items: &[Item], room: f32, spacing: f32) -> Vec<Item> {
        let hyphen = self.item('-').map_or(0.0, |hyphen| hyphen.glyph.advance);
        let fits = |item: &Item, more: f32| item.pen + item.glyph.advance + more <= room + 1e-3;
        let may_end = |item: &Item| match item.ending {
            Ending::Never => false,
            Ending::IfFull => true,
            Ending::IfFullAtSoftHyphen => fits(item, hyphen),
        };
        let mut line = Vec::<Item>::new();
        for item in items {
            let item = Item { pen: self.pen_after(&line, item, spacing), ..*item };
            if !fits(&item, 0.0) && !is_gap(item.character) && !line.is_empty() {
                if let Some(last) = line.iter().rposition(may_end) {
                    line.truncate(last + 1);
                }
                break;
            }
            line.push(item);
        }
        line
    }

    /// The lines of a text, of which there is at least one. `room` and `spacing` are in the font's pixels.
    pub(super) fn lines(&self, text: &str, room: f32, spacing: f32) -> Vec<Vec<Item>> {
        let mut lines = Vec::new();
        for paragraph in self.paragraphs(&composed(text, &|character| self.has(character))) {
            let mut rest = &paragraph[..];
            loop {
                let mut line = self.first_line(rest, room, spacing);
                rest = &rest[line.len()..];
                if rest.is_empty() {
                    lines.push(line);
                    break;
                }
                self.end_wrapped_line(&mut line, spacing);
                lines.push(line);
            }
        }
        lines
    }

    /// Shows a soft hyphen that the line ends at, and drops the spaces at its end.
    fn end_wrapped_line(&self, line: &mut Vec<Item>, spacing: f32) {
        if line.last().is_some_and(|last| last.ending == Ending::IfFullAtSoftHyphen)
            && let Some(hyphen) = self.item('-')
        {
            line.push(Item { pen: self.pen_after(line, &hyphen, spacing), ..hyphen });
        }
        while line.last().is_some_and(|last| is_gap(last.character)) {
            line.pop();
        }
    }
}
