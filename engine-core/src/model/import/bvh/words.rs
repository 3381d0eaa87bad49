//! The words of a BVH file, and the lines that they are on.

use std::path::Path;

use crate::{Diagnostic, text};

/// No length or angle is larger, and sums of such numbers stay finite.
const MAX_MAGNITUDE: f32 = 1e9;
const MAX_QUOTED_LETTERS: usize = 40;

/// Reads a text from start to end.
#[derive(Clone)]
pub struct Words<'a> {
    rest: &'a str,
    path: &'a Path,
    /// The line of the last word, counting from 1.
    pub line: usize,
}

/// Whether a character parts words. Some old writers end a file with zeros or with Ctrl+Z.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || letter.is_control()
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

/// A word as a message shows it.
pub fn quoted(word: &str) -> String {
    let start: String = word.chars().take(MAX_QUOTED_LETTERS).collect();
    format!("\"{}\"", text::visible(&start))
}

/// A number, with a decimal point or a decimal comma.
pub fn number(word: &str) -> Result<f32, String> {
    let parsed = word.parse::<f32>().or_else(|_| word.replacen(',', ".", 1).parse());
    match parsed {
        Ok(value) if value.abs() <= MAX_MAGNITUDE => Ok(value),
        Ok(value) if !value.is_nan() => Err(format!("{} is beyond the limit of a billion", quoted(word))),
        _ => Err(format!("{} is not a number", quoted(word))),
    }
}

impl<'a> Words<'a> {
    /// Lines must end in LF.
    pub fn new(text: &'a str, path: &'a Path) -> Self {
        Self { rest: text, path, line: 1 }
    }

    pub fn error(&self, cause: impl ToString) -> Diagnostic {
        Diagnostic::error(self.path, cause).at_line(self.line)
    }

    pub fn warning(&self, cause: impl ToString) -> Diagnostic {
        Diagnostic::warning(self.path, cause).at_line(self.line)
    }

    /// The next word. A brace or a colon is a word by itself.
    pub fn take(&mut self) -> Option<&'a str> {
        const MARKS: [char; 3] = ['{', '}', ':'];
        let mut line = self.line;
        loop {
            let start = self.rest.find(|letter| !is_blank(letter))?;
            line += self.rest[..start].matches('\n').count();
            self.rest = &self.rest[start..];
            if !is_comment(self.rest) {
                break;
            }
            self.take_until(|letter| letter == '\n');
        }
        self.line = line;
        if self.rest.starts_with(MARKS) {
            let (mark, rest) = self.rest.split_at(1);
            self.rest = rest;
            return Some(mark);
        }
        Some(self.take_until(|letter| is_blank(letter) || MARKS.contains(&letter)))
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// As [`Self::take`], where the file must go on.
    pub fn take_needed(&mut self) -> Result<&'a str, Diagnostic> {
        self.take().ok_or_else(|| self.error("the file is cut off"))
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().take()
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let is_next = self.peek().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<(), Diagnostic> {
        let word = self.take_needed()?;
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(self.unexpected(word, keyword)) }
    }

    /// The error for the word that was just taken. If it is the file's last, it may be half of the right one.
    pub fn unexpected(&self, word: &str, wanted: &str) -> Diagnostic {
        if self.rest.is_empty() {
            return self.error("the file is cut off");
        }
        self.error(format!("{wanted} should come here, not {}", quoted(word)))
    }

    pub fn number(&mut self) -> Result<f32, Diagnostic> {
        let word = self.take_needed()?;
        number(word).map_err(|cause| self.error(cause))
    }

    /// What is left of the line, up to any opening brace. So a name may hold spaces.
    pub fn name(&mut self) -> &'a str {
        self.take_until(|letter| letter == '\n' || letter == '{').trim_matches(is_blank)
    }

    /// All that has not been read. It starts on [`Self::line`].
    pub fn rest(&self) -> &'a str {
        self.rest
    }
}
