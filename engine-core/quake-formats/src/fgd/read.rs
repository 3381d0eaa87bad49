//! Reads the classes of one FGD file. A class that cannot be read is a warning.

use super::tokens::{Token, tokens};
use super::{Choice, Class, ClassKind, Fgd, Include, MAX_BYTES, Property};
use crate::{Problem, text};

/// Reads an FGD file as TrenchBroom, Hammer or J.A.C.K. would.
pub fn read(bytes: &[u8]) -> Result<Fgd, Problem> {
    if bytes.len() > MAX_BYTES {
        return Err(Problem::new(1, format!("the file is larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let (text, _) = text::decode(bytes)?;
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(Problem::new(index + 1, "the file holds git conflict markers"));
    }
    let tokens = tokens(&text)?;
    let mut fgd = Fgd::default();
    for section in tokens.chunk_by(|_, (next, _)| !matches!(next, Token::Word(word) if word.starts_with('@'))) {
        let is_last = section.as_ptr_range().end == tokens.as_ptr_range().end;
        let mut reader = Reader { rest: section, line: section[0].1, is_last };
        match reader.section(&mut fgd) {
            Ok(()) => {}
            Err(problem) if is_last && reader.rest.is_empty() => return Err(problem),
            Err(problem) => {
                let cause = format!("{}, so what begins at line {} is left out", problem.cause, section[0].1);
                fgd.warnings.push(Problem::new(problem.line, cause));
            }
        }
    }
    if fgd.classes.is_empty() && fgd.includes.is_empty() && !fgd.warnings.is_empty() {
        return Err(fgd.warnings.swap_remove(0));
    }
    Ok(fgd)
}

/// Reads from one word that begins with `@` to the next.
struct Reader<'a> {
    rest: &'a [(Token<'a>, usize)],
    /// Of the last token that was taken.
    line: usize,
    is_last: bool,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<Token<'a>> {
        self.rest.first().map(|(token, _)| *token)
    }

    fn advance(&mut self) {
        if let [(_, line), rest @ ..] = self.rest {
            self.line = *line;
            self.rest = rest;
        }
    }

    fn take(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == Some(Token::Sign(sign));
        if is_next {
            self.advance();
        }
        is_next
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        match self.rest.first() {
            Some((Token::Sign(sign), line)) => Problem::expected(*line, wanted, &char::from(*sign).to_string()),
            Some((Token::Word(word), line)) => Problem::expected(*line, wanted, word),
            Some((Token::Text(text), line)) => Problem::expected(*line, wanted, &format!("\"{text}\"")),
            None => Problem::expected(self.line, wanted, if self.is_last { "" } else { "@" }),
        }
    }

    fn expect(&mut self, sign: u8) -> Result<(), Problem> {
        if self.take(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", char::from(sign)))) }
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str, Problem> {
        let Some(Token::Word(word)) = self.peek() else { return Err(self.unexpected(wanted)) };
        self.advance();
        Ok(word)
    }

    /// A word, or texts that are joined by `+`.
    fn value(&mut self, wanted: &str) -> Result<String, Problem> {
        self.take(b'+');
        let mut joined = String::new();
        if !matches!(self.peek(), Some(Token::Text(_))) {
            return self.word(wanted).map(str::to_owned);
        }
        while let Some(Token::Text(text)) = self.peek() {
            joined.push_str(&text.replace("\\\"", "\""));
            self.advance();
            if !self.take(b'+') {
                break;
            }
        }
        Ok(joined)
    }

    /// The first `N` of the values that follow, each after a colon. One that is left out is empty.
    fn values<const N: usize>(&mut self) -> [String; N] {
        let mut values = [const { String::new() }; N];
        let mut place = 0;
        while self.take(b':') {
            let is_next_key = matches!(self.rest, [(Token::Word(_), _), (Token::Sign(b'('), _), ..]);
            let value = if is_next_key { String::new() } else { self.value("").unwrap_or_default() };
            if let Some(slot) = values.get_mut(place) {
                *slot = value;
            }
            place += 1;
        }
        values
    }

    /// The words between `open`, if that comes next, and the `close` that matches it.
    fn words_within(&mut self, open: u8, close: u8) -> Result<Vec<&'a str>, Problem> {
        let mut words = Vec::new();
        let mut depth = usize::from(self.take(open));
        while depth > 0 {
            match self.peek() {
                Some(Token::Sign(sign)) if sign == open => depth += 1,
                Some(Token::Sign(sign)) if sign == close => depth -= 1,
                Some(Token::Word(word)) => words.push(word),
                Some(_) => {}
                None => return Err(self.unexpected(&format!("`{}`", char::from(close)))),
            }
            self.advance();
        }
        Ok(words)
    }

    fn section(&mut self, fgd: &mut Fgd) -> Result<(), Problem> {
        let Some(Token::Word(word)) = self.peek().filter(|it| matches!(it, Token::Word(word) if word.starts_with('@')))
        else {
            return Err(self.unexpected("a class, such as `@PointClass`"));
        };
        self.advance();
        let kind = match word.to_ascii_lowercase().as_str() {
            "@include" => {
                fgd.includes.push(Include { line: self.line, path: self.value("a file's name")? });
                return Ok(());
            }
            "@baseclass" => ClassKind::Base,
            "@solidclass" => ClassKind::Solid,
            other if other.ends_with("class") => ClassKind::Point,
            // Settings of the editor, such as `@mapsize` and `@AutoVisGroup`.
            _ => return Ok(()),
        };
        fgd.classes.push(self.class(kind)?);
        if !self.rest.is_empty() {
            let Problem { line, cause } = self.unexpected("another class");
            fgd.warnings.push(Problem::new(line, format!("{cause}, so all up to the next class is left out")));
        }
        Ok(())
    }

    fn class(&mut self, kind: ClassKind) -> Result<Class, Problem> {
        let mut class = Class { line: self.line, kind, ..Class::default() };
        while !self.take(b'=') {
            let helper = self.word("`=`")?;
            let arguments = self.words_within(b'(', b')')?;
            if helper.eq_ignore_ascii_case("base") {
                class.bases.extend(arguments.into_iter().map(str::to_owned));
            } else if helper.eq_ignore_ascii_case("color") {
                class.color = color(&arguments);
            }
            self.words_within(b'{', b'}')?;
            self.take(b',');
        }
        class.name = self.value("the class's name")?;
        [class.description] = self.values();
        if self.rest.is_empty() && !self.is_last {
            return Ok(class);
        }
        self.expect(b'[')?;
        while !self.take(b']') {
            class.properties.extend(self.property()?.map(Into::into));
        }
        Ok(class)
    }

    /// `None` for Source's inputs and outputs, which are not keys.
    fn property(&mut self) -> Result<Option<Property>, Problem> {
        let key = self.value("a key or `]`")?;
        let is_signal = ["input", "output"].iter().any(|word| key.eq_ignore_ascii_case(word))
            && matches!(self.peek(), Some(Token::Word(_)));
        if is_signal {
            self.advance();
        }
        // Tags, for the games that a key is in.
        self.words_within(b'[', b']')?;
        if self.peek() != Some(Token::Sign(b'(')) {
            return Err(self.unexpected("`(`"));
        }
        let kind = self.words_within(b'(', b')')?.concat().trim_start_matches('*').to_ascii_lowercase();
        while matches!(self.peek(), Some(Token::Word("readonly" | "report"))) {
            self.advance();
        }
        // Source 2's hints to the editor.
        self.words_within(b'[', b']')?;
        self.words_within(b'{', b'}')?;
        let [label, default, description] = self.values();
        let choices = if self.take(b'=') { self.choices(kind == "flags")? } else { Vec::new() };
        Ok((!is_signal).then_some(Property { key, kind, label, default, description, choices }))
    }

    fn choices(&mut self, are_flags: bool) -> Result<Vec<Choice>, Problem> {
        let mut choices = Vec::new();
        self.expect(b'[')?;
        while !self.take(b']') {
            let value = self.value("a choice or `]`")?;
            let [label, second, third] = self.values();
            let is_on = are_flags && !matches!(second.as_str(), "" | "0");
            choices.push(Choice { value, label, is_on, description: if are_flags { third } else { second } });
            self.words_within(b'[', b']')?;
            self.take(b',');
        }
        Ok(choices)
    }
}

/// From 0 to 255, or from 0 to 1 if none is more.
fn color(words: &[&str]) -> Option<[u8; 3]> {
    let numbers: Vec<f32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let parts = *numbers.first_chunk::<3>()?;
    let scale = if parts.iter().all(|part| *part <= 1.0) { 255.0 } else { 1.0 };
    Some(parts.map(|part| (part * scale).round() as u8))
}
