//! A map's words, numbers and signs.

use super::KEPT;
use crate::Problem;

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    pub line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1 }
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// `ends` must stop only at ASCII.
    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(ends).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// The next byte that is neither blank nor in a comment.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.byte()? {
                b'\n' => {
                    self.line += 1;
                    self.at += 1;
                }
                ..=b' ' => self.at += 1,
                b'/' if self.rest().starts_with(KEPT) => self.at += KEPT.len(),
                b'/' if self.rest().starts_with("//") => _ = self.rest_of_line(),
                b'/' if self.rest().starts_with("/*") => self.skip_block_comment(),
                // QuArK writes such comments for Heretic 2.
                b';' => _ = self.rest_of_line(),
                byte => return Some(byte),
            }
        }
    }

    /// The next byte of this line that is not blank. It may begin a comment.
    pub fn peek_in_line(&mut self) -> Option<u8> {
        while let Some(byte @ ..=b' ') = self.byte() {
            if byte == b'\n' {
                return None;
            }
            self.at += 1;
        }
        self.byte()
    }

    /// Takes the mark that hides the rest of this line from compilers, if it comes next.
    pub fn take_kept(&mut self) {
        if self.peek_in_line().is_some() && self.is_at(KEPT) {
            self.at += KEPT.len();
        }
    }

    pub fn is_at_comment(&self) -> bool {
        ["//", "/*", ";"].iter().any(|start| self.rest().starts_with(start))
    }

    pub fn is_at(&self, start: &str) -> bool {
        self.rest().starts_with(start)
    }

    pub fn rest_of_line(&mut self) -> &'a str {
        self.take_until(|byte| byte == b'\n')
    }

    fn skip_block_comment(&mut self) {
        let rest = self.rest();
        let length = rest.find("*/").map_or(rest.len(), |end| end + 2);
        self.line += rest[..length].matches('\n').count();
        self.at += length;
    }

    /// Takes `sign`, which is ASCII, if it comes next.
    pub fn take(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == Some(sign);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, sign: u8) -> Result<(), Problem> {
        if self.take(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", char::from(sign)))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Problem {
        let mut ahead = *self;
        ahead.peek();
        Problem::expected(ahead.line, wanted, ahead.word())
    }

    /// All up to the next blank.
    pub fn word(&mut self) -> &'a str {
        self.take_until(|byte| byte <= b' ')
    }

    pub fn keyword(&mut self) -> &'a str {
        self.take_until(|byte| byte <= b' ' || byte == b'{' || byte == b'}')
    }

    /// What stands between the quotation marks that come next, with its escapes.
    pub fn quoted(&mut self) -> Result<&'a str, Problem> {
        self.expect(b'"')?;
        let first_line = self.line;
        let start = self.at;
        loop {
            let part = self.take_until(|byte| byte == b'"');
            self.line += part.matches('\n').count();
            if self.byte().is_none() {
                return Err(Problem::new(first_line, "the file is cut off, or a quotation mark is missing"));
            }
            let raw = &self.text[start..self.at];
            self.at += 1;
            let is_escaped = part.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
            // Some editors end a path in one backslash.
            let mut ahead = *self;
            if !is_escaped || ahead.peek_in_line().is_none() {
                return Ok(raw);
            }
        }
    }

    /// It may be infinite, or not a number.
    pub fn number(&mut self) -> Result<f64, Problem> {
        self.peek();
        let before = *self;
        let word = self.take_until(|byte| byte <= b' ' || matches!(byte, b')' | b']' | b'}' | b'/' | b';'));
        number_in(word).ok_or_else(|| before.unexpected("a number"))
    }

    /// Numbers between two signs.
    pub fn numbers<const N: usize>(&mut self, open: u8, close: u8) -> Result<[f64; N], Problem> {
        self.expect(open)?;
        let numbers = self.bare_numbers()?;
        self.expect(close)?;
        Ok(numbers)
    }

    pub fn bare_numbers<const N: usize>(&mut self) -> Result<[f64; N], Problem> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    /// Goes past the `}` that closes the block which this is in.
    pub fn skip_block(&mut self) -> Result<(), Problem> {
        let mut depth = 1_usize;
        while depth > 0 {
            if self.peek().is_none() || self.is_at("<<<<<<<") {
                return Err(self.unexpected("`}`"));
            }
            // A texture's name may begin with a brace, so only one that stands alone counts.
            match self.word() {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}

fn number_in(word: &str) -> Option<f64> {
    word.parse().ok().or_else(|| {
        // Windows programs print `-1.#IND` and `-nan(ind)`, and some print the decimal comma of their locale.
        if word.contains(".#") || word.contains("nan(") { Some(f64::NAN) } else { word.replace(',', ".").parse().ok() }
    })
}
