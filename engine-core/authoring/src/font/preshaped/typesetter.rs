//! Turns one string into what an engine has to draw, from left to right, for it to look right.

use std::collections::BTreeSet;

use engine_core::document::RecordId;
use engine_core::font::{Direction, FontData, Justify, Layout, LoadedFont, Text};
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::form::{Form, Placed};
use super::pieces::{Piece, close_links};
use crate::strings::language;
use crate::strings::message::{self, Line, Message, Placeholder};

/// Once text has been reordered, these could make up a placeholder or a tag by chance.
const SYNTAX: &str = "%${}[]<>\\&#|";
/// So could these, which stay as they are where the order does. An apostrophe before a brace starts a quote in ICU.
const SYNTAX_IF_REORDERED: &str = "'@^";

/// A glyph, or a character that the font lacks.
struct Item<'a> {
    line: usize,
    /// Where its cluster starts in the text that was laid out.
    cluster: usize,
    character: char,
    placed: Option<Placed<'a>>,
}

/// A font with its metrics loaded.
pub struct Metrics<'a> {
    data: &'a FontData,
    font: LoadedFont,
    /// Each glyph's place in the data.
    numbers: FxHashMap<RecordId, usize>,
}

impl<'a> Metrics<'a> {
    pub fn of(data: &'a FontData) -> Self {
        let numbers = data.glyphs.iter().enumerate().map(|(number, (id, _))| (*id, number)).collect();
        Self { data, font: LoadedFont::without_pages(data), numbers }
    }
}

pub struct Typesetter<'a> {
    pub metrics: &'a Metrics<'a>,
    pub language: &'a str,
    /// In pixels.
    pub width: Option<f32>,
    /// The formatter takes a value for each `%` that has no name, in order.
    pub has_fixed_order: bool,
}

impl Typesetter<'_> {
    /// `None` for a string that is right as it is.
    pub fn typeset(&self, string: &str) -> Result<Option<Vec<Piece>>, String> {
        let lines = message::shown(string);
        if !lines.iter().any(|line| self.needs_shaping(line)) {
            return Ok(None);
        }
        let all = lines.concat();
        let has_rtl = message::has_right_to_left(&all);
        if has_rtl && !self.metrics.font.is_shaped() {
            return Err("this string runs from right to left, and the font's Shaping is off".to_owned());
        }
        let starts_rtl = unicode_bidi::get_base_direction(all.as_str()) == unicode_bidi::Direction::Rtl;
        let is_rtl = has_rtl && (language::is_right_to_left(self.language) || starts_rtl);
        let width = if has_rtl { self.width } else { None };
        let mut writer =
            Writer { typesetter: self, is_rtl, is_reordered: has_rtl, width, pieces: Vec::new(), follows_name: false };
        writer.write_message(string, 0)?;
        if has_rtl {
            close_links(&mut writer.pieces);
        }
        Ok(Some(writer.pieces))
    }

    /// Ligatures and kerning alone are no reason, but a letter in another form than its own is.
    fn needs_shaping(&self, line: &str) -> bool {
        if !line.chars().all(message::is_plain) {
            return true;
        }
        if line.chars().all(|letter| !letter.is_alphabetic()) {
            return false;
        }
        let layout = self.layout(line, false, None);
        let items = self.items(&layout);
        let starts: BTreeSet<_> = items.iter().map(|item| item.cluster).chain([line.len()]).collect();
        items.iter().any(|item| {
            let is_alone = starts.contains(&(item.cluster + item.character.len_utf8()));
            let own = self.metrics.data.glyph(&item.character.into()).map(|(_, glyph)| (glyph.face, glyph.index));
            let is_other = |placed: Placed| own != Some((placed.glyph.face, placed.glyph.index));
            is_alone && item.character.is_alphabetic() && item.placed.is_some_and(is_other)
        })
    }

    fn layout(&self, text: &str, is_rtl: bool, wrap: Option<f32>) -> Layout {
        let direction = if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
        // At the font's own size, a metre is a pixel.
        let size = self.metrics.data.font.size.max(1.0);
        let language = self.language.to_owned();
        self.metrics.font.layout(&Text {
            text: text.to_owned(),
            language,
            size,
            wrap,
            direction,
            justify: Justify::Left,
            ..Text::default()
        })
    }

    /// Line by line, from left to right.
    fn items<'b>(&'b self, layout: &'b Layout) -> Vec<Item<'b>> {
        let mut absent: Vec<_> = layout.absent.iter().collect();
        absent.sort_by(|a, b| a.line.cmp(&b.line).then(a.pen.x.total_cmp(&b.pen.x)));
        let mut absent = absent.into_iter().peekable();
        let lacked = |it: &engine_core::font::Absent| Item {
            line: it.line,
            cluster: it.cluster,
            character: it.character,
            placed: None,
        };
        let mut items = Vec::new();
        for (at, quad) in layout.quads.iter().enumerate().filter(|(_, quad)| !quad.is_absent) {
            while let Some(before) = absent.next_if(|it| (it.line, it.pen.x) <= (quad.line, quad.pen.x)) {
                items.push(lacked(before));
            }
            let next = layout.quads.get(at + 1).filter(|next| next.line == quad.line);
            let step = next.map_or(quad.advance, |next| next.pen.x - quad.pen.x);
            let number = self.metrics.numbers.get(&quad.record);
            let placed =
                number.map(|&number| Placed { quad, number, glyph: &self.metrics.data.glyphs[number].1, step });
            items.push(Item { line: quad.line, cluster: quad.cluster, character: quad.character, placed });
        }
        items.extend(absent.map(lacked));
        items
    }
}

struct Writer<'a> {
    typesetter: &'a Typesetter<'a>,
    is_rtl: bool,
    is_reordered: bool,
    width: Option<f32>,
    pieces: Vec<Piece>,
    /// The last thing written is a placeholder such as `$NAME`, which a letter would make longer.
    follows_name: bool,
}

/// The tags that have been written and not yet closed.
struct OpenTags<'a> {
    styles: &'a [[&'a str; 2]],
    open: Vec<usize>,
}

impl OpenTags<'_> {
    /// The tags that lead from those that are open to `wanted`.
    fn change_to(&mut self, wanted: &[usize]) -> String {
        let kept = self.open.iter().zip(wanted).take_while(|(open, wanted)| open == wanted).count();
        let closing = self.open[kept..].iter().rev().map(|style| self.styles[*style][1]);
        let tags = closing.chain(wanted[kept..].iter().map(|style| self.styles[*style][0])).collect();
        self.open = wanted.to_vec();
        tags
    }
}

impl Writer<'_> {
    fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.follows_name = false;
        match self.pieces.last_mut() {
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.pieces.push(Piece::Text(text.to_owned())),
        }
    }

    fn write_message(&mut self, string: &str, depth: usize) -> Result<(), String> {
        let message = Message::parse(string, depth);
        let mut tags = OpenTags { styles: &message.styles, open: Vec::new() };
        let mut ends = message.lines.iter().filter(|line| !line.ends_in_bar()).map(|line| line.end);
        let line_end = ends.find(|end| !["", "\t", "\\t", "\\r", "\\u0009", "\\u000d"].contains(end)).unwrap_or("\n");
        for line in &message.lines {
            self.write_line(line, &mut tags, line_end, depth)?;
            if line.ends_in_bar() {
                self.write(&tags.change_to(&[]));
            }
            self.write(line.end);
        }
        self.write(&tags.change_to(&[]));
        Ok(())
    }

    fn write_line(&mut self, line: &Line, tags: &mut OpenTags, line_end: &str, depth: usize) -> Result<(), String> {
        // Layout may drop the spaces at a line's ends, and a game that joins strings counts on them.
        let past_spaces = line.text.trim_start_matches(' ');
        let start = line.text.len() - past_spaces.len();
        let body = past_spaces.trim_end_matches(' ');
        let mut spaces = [&line.text[..start], &past_spaces[body.len()..]];
        if self.is_rtl {
            spaces.reverse();
        }
        let typesetter = self.typesetter;
        let layout = typesetter.layout(body, self.is_rtl, self.width);
        let items = typesetter.items(&layout);
        let mut seen = vec![0; line.spans.len()];
        let mut row = 0;
        self.write(spaces[0]);
        for mut cluster in items.chunk_by(|a, b| (a.line, a.cluster) == (b.line, b.cluster)) {
            if cluster[0].line != row {
                row = cluster[0].line;
                self.write(line_end);
            }
            let number = line.span_at(start + cluster[0].cluster);
            let span = &line.spans[number];
            self.write(&tags.change_to(&span.styles));
            if let Some(placeholder) = &span.placeholder {
                if seen[number] == 0 {
                    self.write_placeholder(placeholder, depth)?;
                }
                // What is left over are marks that follow it.
                let stand_ins = cluster.len().min(line.text[span.range.clone()].chars().count() - seen[number]);
                seen[number] += stand_ins;
                cluster = &cluster[stand_ins..];
            }
            self.write_cluster(cluster);
        }
        self.write(spaces[1]);
        // An escaped space goes where the line is broken at it.
        let is_space = |span: &message::Span| line.text[span.range.clone()].trim().is_empty();
        let mut lost = line.spans.iter().zip(seen).filter(|(span, seen)| *seen == 0 && !is_space(span));
        match lost.find_map(|(span, _)| span.placeholder.as_ref()) {
            Some(it) => Err(format!("the typeface joins {} to what is beside it; put a space between", it.spelling)),
            None => Ok(()),
        }
    }

    fn write_placeholder(&mut self, placeholder: &Placeholder, depth: usize) -> Result<(), String> {
        let spelling = placeholder.spelling;
        let mut copied = 0;
        let has_no_name = spelling.strip_prefix('%').is_some_and(|rest| !rest.starts_with(['%', '(']));
        let is_unnumbered = placeholder.argument.as_ref().is_some_and(|argument| argument.is_unnumbered);
        if depth == 0 && (is_unnumbered || (has_no_name && self.typesetter.has_fixed_order)) {
            self.pieces.push(Piece::Unnumbered(spelling.to_owned(), placeholder.offset));
            return Ok(());
        }
        if let Some(argument) = &placeholder.argument {
            if argument.is_open_link {
                self.pieces.push(Piece::Link(spelling.to_owned()));
                return Ok(());
            }
            for branch in &argument.branches {
                self.write(&spelling[copied..branch.start]);
                self.write_message(&spelling[branch.clone()], depth + 1)?;
                copied = branch.end;
            }
        }
        self.write(&spelling[copied..]);
        self.follows_name = spelling.starts_with(['$', '%']) && spelling.ends_with(char::is_alphanumeric);
        Ok(())
    }

    fn write_cluster(&mut self, cluster: &[Item]) {
        let placed: Vec<_> = cluster.iter().filter_map(|item| item.placed).collect();
        let forms = Form::of_cluster(&placed);
        if let ([only], [form]) = (&placed[..], &forms[..])
            && let Some(letter) = self.as_itself(only, form)
        {
            self.write(letter.encode_utf8(&mut [0; 4]));
        } else if !forms.is_empty() {
            self.follows_name = false;
            self.pieces.extend(forms.into_iter().map(Piece::Form));
        }
        // The engine shows what it shows for any character that a font lacks.
        for item in cluster.iter().filter(|item| item.placed.is_none()) {
            let is_unsafe = self.is_reordered && self.could_be_syntax(item.character);
            let letter = if is_unsafe { char::REPLACEMENT_CHARACTER } else { item.character };
            self.write(letter.encode_utf8(&mut [0; 4]));
        }
    }

    /// Whether a formatter might not take a character for text, if it were written next.
    fn could_be_syntax(&self, letter: char) -> bool {
        let lengthens_name = self.follows_name && (letter.is_ascii_alphanumeric() || letter == '_');
        SYNTAX.contains(letter) || (self.is_reordered && (lengthens_name || SYNTAX_IF_REORDERED.contains(letter)))
    }

    /// The ordinary character that draws a form, if there is one.
    fn as_itself(&self, placed: &Placed, form: &Form) -> Option<char> {
        // An engine wraps at a true space, whichever typeface it came from.
        if placed.quad.character == ' ' && !self.is_rtl {
            return Some(' ');
        }
        let own = match placed.quad.character {
            ' ' => &self.typesetter.metrics.data.glyph(&' '.into())?.1,
            _ => placed.glyph,
        };
        let letter = char::from_u32(u32::try_from(own.character.code()?).ok()?)?;
        // The font's pairs kern letters and digits.
        let is_spaced_right = letter.is_alphanumeric() || form.advance == own.advance.round() as i32;
        let is_safe = message::is_plain(letter) && !self.could_be_syntax(letter);
        if is_safe && is_spaced_right && form.shift == IVec2::ZERO { Some(letter) } else { None }
    }
}
