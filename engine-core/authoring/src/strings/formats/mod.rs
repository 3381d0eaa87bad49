//! The readers of tables. Each notes where a string is spelled, and can spell another for that place.

pub mod csv;
pub mod json;
pub mod plain;
pub mod po;

use std::ops::Range;
use std::path::Path;

use engine_core::Diagnostic;

use super::entry::Entry;

/// A table that is being read.
pub struct Source<'a> {
    text: &'a str,
    file: &'a Path,
    /// The one that the file's name or header gives.
    language: String,
    /// Without their ends, which may be LF, CRLF or CR.
    lines: Vec<Range<usize>>,
    /// For the strings that are added next. See [`Entry::has_fixed_order`].
    has_fixed_order: bool,
    pub entries: Vec<Entry>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file: &'a Path, language: String) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        while let Some(length) = text[start..].find(['\r', '\n']) {
            let end = start + length;
            lines.push(start..end);
            start = end + if text[end..].starts_with("\r\n") { 2 } else { 1 };
        }
        lines.push(start..text.len());
        Self { text, file, language, lines, has_fixed_order: false, entries: Vec::new(), warnings: Vec::new() }
    }

    pub fn refuse_conflict_markers(&self) -> Result<(), Diagnostic> {
        match self.lines.iter().find(|line| self.text[line.start..].starts_with("<<<<<<< ")) {
            Some(line) => Err(self.error(line.start, "the file holds git conflict markers")),
            None => Ok(()),
        }
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset)
    }

    fn error(&self, offset: usize, cause: impl ToString) -> Diagnostic {
        Diagnostic::error(self.file, cause).at_line(self.line_at(offset))
    }

    fn add(&mut self, key: &str, language: &str, text: &str, span: Range<usize>) {
        if !text.trim().is_empty() {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            let line = self.line_at(span.start);
            self.entries.push(Entry {
                key: key.to_owned(),
                language: language.to_owned(),
                text,
                line,
                has_fixed_order: self.has_fixed_order,
                span,
            });
        }
    }
}

/// What a column's heading, or the name of a record's field, says of what is under it.
#[derive(Clone, Debug, PartialEq)]
enum Heading {
    Key,
    Comment,
    /// Text in the file's own language.
    Text,
    Language(String),
    Unknown,
}

const KEYS: &str = "key keys id ids identifier name term msgid stringid textid token code index";
const TEXTS: &str = "text string value translation translated target message msgstr source original default";
const COMMENTS: &str = "comment comments note notes description desc context type category group status state \
    location speaker character tags screenshot maxlength length limit fuzzy section file";

impl Heading {
    fn of(heading: &str) -> Self {
        let lower = heading.trim().to_lowercase();
        let joined: String = lower.chars().filter(|letter| letter.is_alphanumeric()).collect();
        let is_in = |words: &str, word: &str| words.split(' ').any(|known| known == word);
        let mut words = lower.split(|letter: char| !letter.is_alphanumeric());
        // Godot passes over columns that start with an underscore, and its own start with a question mark.
        if lower.starts_with(['_', '#', '?', '@', '$']) || lower.starts_with("//") {
            Self::Comment
        } else if is_in(KEYS, &joined) {
            Self::Key
        } else if is_in(COMMENTS, &joined) || words.any(|word| is_in("comment comments note notes", word)) {
            Self::Comment
        } else if let Some(language) = super::language::of_heading(heading) {
            Self::Language(language)
        } else if is_in(TEXTS, &joined) {
            Self::Text
        } else {
            Self::Unknown
        }
    }
}
