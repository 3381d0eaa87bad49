//! Takes the tags out of a text, and notes what they say of the characters that are left.

use std::borrow::Cow;

use glam::Vec4;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::characters::gains_by_composing;
use super::table::GlyphTable;
use crate::font::pages::color_of;
use crate::font::text::Text;

/// Holds the place of an icon.
pub const OBJECT: char = '\u{fffc}';
const MAX_TAG_BYTES: usize = 256;
const MAX_DEPTH: usize = 32;
/// Each colour is a part of the text's mesh.
const MAX_COLORS: usize = 256;
const MAX_PROBLEMS: usize = 16;

/// A value that changes along a text, with the byte at which each takes over.
pub struct Steps<T>(Vec<(usize, T)>);

impl<T> Default for Steps<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Steps<T> {
    /// The last step at or before a byte.
    #[inline]
    fn step_at(&self, offset: usize) -> Option<(usize, T)> {
        let after = self.0.partition_point(|(start, _)| *start <= offset);
        Some(self.0[after.checked_sub(1)?])
    }

    #[inline]
    pub fn at(&self, offset: usize) -> Option<T> {
        self.step_at(offset).map(|(_, value)| value)
    }
}

/// A text as it is shown.
#[derive(Default)]
pub struct Marked<'a> {
    pub text: Cow<'a, str>,
    pub styles: Steps<u16>,
    pub colors: Steps<Option<Vec4>>,
    pub problems: Vec<String>,
    icons: Steps<u32>,
    /// Where each stretch lay in the text as it was written.
    sources: Steps<usize>,
}

impl<'a> Marked<'a> {
    pub fn new(text: &'a Text, table: &GlyphTable) -> Self {
        let written = text.shown();
        // A shaper composes for itself.
        let has = |character| table.entry(0, character).is_some();
        let composes = !table.is_shaped() && gains_by_composing(written, &has);
        if !composes && !text.markup {
            return Self { text: written.into(), ..Self::default() };
        }
        let mut parser = Parser {
            table,
            composes,
            marked: Marked::default(),
            open_styles: Vec::new(),
            open_colors: Vec::new(),
            used_colors: Vec::new(),
        };
        if text.markup {
            parser.parse(written);
        } else {
            parser.add_text(written, 0);
        }
        parser.marked
    }

    /// The glyph of the icon whose tag was at a byte.
    pub fn icon_at(&self, offset: usize) -> Option<u32> {
        self.icons.step_at(offset).filter(|(start, _)| *start == offset).map(|(_, glyph)| glyph)
    }

    /// Where a byte lay in the text as it was written.
    #[inline]
    pub fn source_of(&self, offset: usize) -> usize {
        self.sources.step_at(offset).map_or(offset, |(start, source)| source + offset - start)
    }
}

struct Parser<'a> {
    table: &'a GlyphTable,
    /// Accents are joined to their letters.
    composes: bool,
    marked: Marked<'static>,
    open_styles: Vec<u16>,
    open_colors: Vec<Vec4>,
    used_colors: Vec<Vec4>,
}

impl Parser<'_> {
    fn parse(&mut self, written: &str) {
        let mut at = 0;
        while let Some(found) = written[at..].find('[') {
            let bracket = at + found;
            self.add_text(&written[at..bracket], at);
            at = bracket + self.read_bracket(&written[bracket + 1..], bracket);
        }
        self.add_text(&written[at..], at);
    }

    /// Reads a bracket and what belongs to it of the text `after` it. Returns how many bytes that was.
    fn read_bracket(&mut self, after: &str, source: usize) -> usize {
        if after.starts_with('[') {
            self.add_text("[", source);
            return "[[".len();
        }
        let end = after.bytes().take(MAX_TAG_BYTES).position(|byte| matches!(byte, b'[' | b']' | b'\n'));
        let problem = match end {
            Some(end) if after[end..].starts_with(']') => match self.obey(&after[..end], source) {
                Ok(()) => return end + "[]".len(),
                Err(cause) => format!("[{}] {cause}", after[..end].escape_debug()),
            },
            _ => "a [ starts no tag; write [[ for a bracket".to_owned(),
        };
        if self.marked.problems.len() < MAX_PROBLEMS && !self.marked.problems.contains(&problem) {
            self.marked.problems.push(problem);
        }
        self.add_text("[", source);
        "[".len()
    }

    fn add_text(&mut self, text: &str, source: usize) {
        let shown = self.marked.text.to_mut();
        if !self.composes {
            self.marked.sources.0.push((shown.len(), source));
            shown.push_str(text);
            return;
        }
        for (offset, grapheme) in text.grapheme_indices(true) {
            for character in grapheme.nfc() {
                self.marked.sources.0.push((shown.len(), source + offset));
                shown.push(character);
            }
        }
    }

    fn obey(&mut self, tag: &str, source: usize) -> Result<(), String> {
        if let Some(name) = tag.strip_prefix("icon=") {
            return self.add_icon(name, source);
        }
        if let Some(name) = tag.strip_prefix('/') {
            self.close(name).ok_or("closes nothing")?;
        } else if self.open_styles.len() + self.open_colors.len() >= MAX_DEPTH {
            return Err(format!("passes the limit of {MAX_DEPTH} open tags"));
        } else if let Some(code) = tag.strip_prefix("color=") {
            self.open_color(code)?;
        } else {
            let style = self.table.style_named(tag).filter(|style| *style != 0);
            self.open_styles.push(style.ok_or("is not a style of the font; write [[ for a bracket")?);
        }
        let offset = self.marked.text.len();
        self.marked.styles.0.push((offset, self.style()));
        self.marked.colors.0.push((offset, self.open_colors.last().copied()));
        Ok(())
    }

    fn style(&self) -> u16 {
        self.open_styles.last().copied().unwrap_or(0)
    }

    fn close(&mut self, name: &str) -> Option<()> {
        if name == "color" {
            self.open_colors.pop()?;
        } else {
            let style = self.table.style_named(name)?;
            let depth = self.open_styles.iter().rposition(|open| *open == style)?;
            self.open_styles.remove(depth);
        }
        Some(())
    }

    fn open_color(&mut self, code: &str) -> Result<(), String> {
        let color = parse_color(code).ok_or("needs a colour such as #f80 or #ff8800")?;
        if !self.used_colors.contains(&color) {
            if self.used_colors.len() >= MAX_COLORS {
                return Err(format!("passes the limit of {MAX_COLORS} colours"));
            }
            self.used_colors.push(color);
        }
        self.open_colors.push(color);
        Ok(())
    }

    fn add_icon(&mut self, name: &str, source: usize) -> Result<(), String> {
        let found = self.table.style_then_plain(self.style()).find_map(|style| style.icons.get(name));
        let glyph = *found.ok_or("is not an icon of the font")?;
        self.marked.icons.0.push((self.marked.text.len(), glyph));
        self.add_text(OBJECT.encode_utf8(&mut [0; 4]), source);
        Ok(())
    }
}

/// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`, in sRGB, as a linear colour.
fn parse_color(code: &str) -> Option<Vec4> {
    let digits: Vec<u32> = code.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u8> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| (digit * 0x11) as u8).collect(),
        6 | 8 => digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect(),
        _ => return None,
    };
    let opacity = bytes.get(3).map_or(1.0, |byte| f32::from(*byte) / 255.0);
    Some(color_of([bytes[0], bytes[1], bytes[2]]).extend(opacity))
}
