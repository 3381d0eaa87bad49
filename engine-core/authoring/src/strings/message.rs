//! A string taken apart into lines of text to show, with the placeholders and tags that go with each stretch.

use std::ops::Range;

use unicode_bidi::{BidiClass, bidi_class};

pub use super::placeholders::Argument;
use super::placeholders::{Token, token};

/// What a placeholder is laid out as. With digits, `{0}/{1}` and `%d:%d` keep their order in Arabic, as numbers do.
const STAND_IN: &str = "0000";
const DIGITS: &str = "0123456789";
const NUMBER_SIGNS: &str = "- . ,";
/// These face the other way in right-to-left text.
const MIRRORED: &str = "()[]{}<>«»‹›";
/// How deep tags and choices may nest. Deeper ones are kept as they are.
pub const MAX_DEPTH: usize = 16;

#[derive(Debug, Default)]
pub struct Message<'a> {
    pub lines: Vec<Line<'a>>,
    /// Each pair of tags, as its opening and its closing one.
    pub styles: Vec<[&'a str; 2]>,
}

#[derive(Debug, Default)]
pub struct Line<'a> {
    /// Without tags, and with digits for placeholders.
    pub text: String,
    /// They cover the text, in order.
    pub spans: Vec<Span<'a>>,
    /// What ends it, as the string spells that.
    pub end: &'a str,
}

#[derive(Debug)]
pub struct Span<'a> {
    pub range: Range<usize>,
    /// The pairs of tags around it, outermost first, by their place in [`Message::styles`].
    pub styles: Vec<usize>,
    pub placeholder: Option<Placeholder<'a>>,
}

#[derive(Debug)]
pub struct Placeholder<'a> {
    pub spelling: &'a str,
    /// Where it starts in the string.
    pub offset: usize,
    pub argument: Option<Argument>,
    /// The game may draw its spelling.
    may_show: bool,
}

impl<'a> Line<'a> {
    /// Whether it is one of a plural's forms, with another after it.
    pub fn ends_in_bar(&self) -> bool {
        self.end.contains('|')
    }

    /// The place in [`Self::spans`] of that which holds a byte of the text.
    pub fn span_at(&self, offset: usize) -> usize {
        self.spans.partition_point(|span| span.range.end <= offset).min(self.spans.len().saturating_sub(1))
    }

    fn push(&mut self, text: &str, styles: &[usize], placeholder: Option<Placeholder<'a>>) {
        let start = self.text.len();
        self.text.push_str(text);
        let end = self.text.len();
        match self.spans.last_mut() {
            Some(last) if last.placeholder.is_none() && placeholder.is_none() && last.styles == styles => {
                last.range.end = end;
            }
            _ => self.spans.push(Span { range: start..end, styles: styles.to_vec(), placeholder }),
        }
    }
}

impl<'a> Message<'a> {
    /// `depth` counts the choices that `text` is a branch of.
    pub fn parse(text: &'a str, depth: usize) -> Self {
        let mut tokens = Vec::new();
        let mut at = 0;
        while let Some((token, length)) = token(&text[at..], depth > 0) {
            tokens.push((token, at..at + length));
            at += length;
        }
        let closers = closers(&tokens);
        let mut message = Self::default();
        let mut line = Line::default();
        let mut open = Vec::new();
        let mut ends = Vec::new();
        for (number, (token, range)) in tokens.iter().enumerate() {
            let spelling = &text[range.clone()];
            let placeholder =
                |argument, may_show| Some(Placeholder { spelling, offset: range.start, argument, may_show });
            match (token, closers[number]) {
                (Token::Text(letter), _) => line.push(letter.encode_utf8(&mut [0; 4]), &open, None),
                (Token::Break | Token::Bar, _) => {
                    message.lines.push(Line { end: spelling, ..std::mem::take(&mut line) })
                }
                (Token::Escape(letter), _) => {
                    let kept = if keeps_its_escape(*letter) { placeholder(None, false) } else { None };
                    line.push(letter.encode_utf8(&mut [0; 4]), &open, kept);
                }
                (Token::Quoted, _) => line.push(STAND_IN, &open, placeholder(Some(Argument::default()), true)),
                (Token::Argument(argument), _) => {
                    let branches = if depth < MAX_DEPTH { argument.branches.clone() } else { Vec::new() };
                    line.push(STAND_IN, &open, placeholder(Some(Argument { branches, ..argument.clone() }), false));
                }
                (Token::Open(_), Some(closer)) => {
                    open.push(message.styles.len());
                    ends.push(closer);
                    let closing = tokens.get(closer).map_or("[]", |(_, range)| &text[range.clone()]);
                    message.styles.push([spelling, closing]);
                }
                (Token::Close(_), _) if ends.last() == Some(&number) => {
                    open.pop();
                    ends.pop();
                }
                (Token::Picture, _) => line.push(STAND_IN, &open, placeholder(None, false)),
                _ => line.push(STAND_IN, &open, placeholder(None, !spelling.contains('='))),
            }
        }
        message.lines.push(line);
        message
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Placeholder<'a>> {
        self.lines.iter().flat_map(|line| &line.spans).filter_map(|span| span.placeholder.as_ref())
    }
}

/// Letters, marks and brackets are shaped with the text around them, however they are spelled.
fn keeps_its_escape(letter: char) -> bool {
    is_plain(letter) && !letter.is_alphanumeric() && letter != ' ' && !MIRRORED.contains(letter)
}

/// For each opening tag that has something inside it, the number of the token that closes it.
fn closers(tokens: &[(Token, Range<usize>)]) -> Vec<Option<usize>> {
    let mut closers = vec![None; tokens.len()];
    let mut open = Vec::<(usize, &str)>::new();
    for (number, (token, _)) in tokens.iter().enumerate() {
        match token {
            Token::Open(name) => {
                if open.len() == MAX_DEPTH {
                    open.remove(0);
                }
                open.push((number, name));
            }
            Token::Close(name) => {
                let closes =
                    |opened: &str| name.is_empty() || opened == name || (name == "color" && opened.starts_with('#'));
                if let Some(place) = open.iter().rposition(|(_, opened)| closes(opened)) {
                    let opening = open[place].0;
                    if tokens[opening + 1..number].iter().any(|(token, _)| *token != Token::Break) {
                        closers[opening] = Some(number);
                    }
                    open.truncate(place);
                }
            }
            _ => {}
        }
    }
    // In libGDX a colour holds to the end of the string.
    for (number, name) in open {
        if name.starts_with('#') && number + 1 < tokens.len() {
            closers[number] = Some(tokens.len());
        }
    }
    closers
}

/// Each line of text that a string can put on the screen.
pub fn shown(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    add_shown(text, 0, &mut lines);
    lines.retain(|line| !line.is_empty());
    lines
}

fn add_shown(text: &str, depth: usize, lines: &mut Vec<String>) {
    let message = Message::parse(text, depth);
    lines.extend(message.lines.iter().map(|line| line.text.replace(char::is_control, "")));
    // A game that has no such plurals draws the bar.
    lines.extend(message.lines.iter().filter(|line| line.ends_in_bar()).map(|line| line.end.to_owned()));
    for placeholder in message.placeholders() {
        if placeholder.may_show {
            lines.push(placeholder.spelling.to_owned());
        }
        let Some(argument) = &placeholder.argument else { continue };
        lines.push(DIGITS.to_owned());
        if argument.is_number {
            lines.extend(NUMBER_SIGNS.split(' ').map(str::to_owned));
        }
        for branch in &argument.branches {
            add_shown(&placeholder.spelling[branch.clone()], depth + 1, lines);
        }
    }
}

/// A string much as the game would show it: without tags, with digits for placeholders, and the last text of each choice.
pub fn preview(text: &str) -> String {
    preview_at(text, 0)
}

fn preview_at(text: &str, depth: usize) -> String {
    let mut shown = String::new();
    for line in Message::parse(text, depth).lines {
        for span in &line.spans {
            match &span.placeholder {
                Some(placeholder) if placeholder.may_show => shown.push_str(placeholder.spelling),
                Some(Placeholder { spelling, argument: Some(Argument { branches, .. }), .. })
                    if !branches.is_empty() =>
                {
                    shown.push_str(&preview_at(&spelling[branches[branches.len() - 1].clone()], depth + 1));
                }
                _ => shown.push_str(&line.text[span.range.clone()]),
            }
        }
        if line.ends_in_bar() {
            shown.push_str(line.end);
        } else if !line.end.is_empty() {
            shown.push('\n');
        }
    }
    shown
}

pub fn has_right_to_left(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(|letter| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL))
}

/// Whether an engine draws a character right by itself: it has one form, stands beside the last, and fits in 16 bits.
pub fn is_plain(letter: char) -> bool {
    const UNSHAPED: [std::ops::RangeInclusive<char>; 8] = [
        // Latin, Greek, Cyrillic and Armenian.
        '\0'..='\u{58f}',
        '\u{10a0}'..='\u{10ff}',
        // Ethiopic, Cherokee and the Canadian syllabics.
        '\u{1200}'..='\u{169f}',
        '\u{1c80}'..='\u{1cbf}',
        // More Latin and Greek, punctuation, symbols, Chinese and Japanese.
        '\u{1d00}'..='\u{a7ff}',
        '\u{ac00}'..='\u{d7a3}',
        '\u{e000}'..='\u{fb1c}',
        '\u{fe10}'..='\u{fffd}',
    ];
    use BidiClass::{AL, BN, FSI, LRE, LRI, LRO, NSM, PDF, PDI, R, RLE, RLI, RLO};
    if letter.is_ascii() {
        return true;
    }
    let is_special =
        matches!(bidi_class(letter), NSM | R | AL | BN | LRE | RLE | LRO | RLO | PDF | LRI | RLI | FSI | PDI);
    !is_special && letter != '\u{200e}' && UNSHAPED.iter().any(|range| range.contains(&letter))
}
