//! Where each field and item lies in a RON text, so that one can be pointed at or rewritten alone.
//!
//! It goes by brackets, commas, strings and comments only. Whether the text is valid is for the parser to say.

use std::ops::Range;

use crate::reflect::Step;

const MAX_NESTING: usize = 128;

/// A value. Offsets are in bytes.
#[derive(Debug, Default)]
pub struct Node {
    /// Without the spaces and comments around it.
    pub span: Range<usize>,
    /// Of its opening bracket, if it has one. The closing one ends the span.
    pub bracket: Option<usize>,
    /// What its brackets hold.
    pub entries: Vec<Entry>,
}

/// A struct's field, a map's entry or a list's item.
#[derive(Debug)]
pub struct Entry {
    /// Without quotation marks. Empty for an item.
    pub name: String,
    /// Of its name, or else of its value.
    pub start: usize,
    /// What follows the name.
    pub value: Node,
    /// Of the comma after it.
    pub comma: Option<usize>,
}

impl Node {
    /// The outermost value of a text.
    pub fn of(text: &str) -> Self {
        Scanner { text, at: 0 }.value(0)
    }

    /// One of its own entries.
    pub fn entry(&self, step: &Step) -> Option<&Entry> {
        match step {
            Step::Field(name) => self.entries.iter().find(|entry| entry.name == name.as_str()),
            Step::Index(index) => self.entries.get(*index),
        }
    }

    /// The value at the end of a path, if the text has all of it.
    pub fn at(&self, path: &[Step]) -> Option<&Self> {
        path.iter().try_fold(self, |node, step| Some(&node.entry(step)?.value))
    }
}

impl Entry {
    /// Just past its comma, or past its value if it has none.
    pub fn end(&self) -> usize {
        self.comma.map_or(self.value.span.end, |comma| comma + 1)
    }
}

/// The line of a path such as `agents.0.radius`, or of as much of it as the text has. Lines count from 1.
pub fn line_of(text: &str, path: &str) -> Option<usize> {
    let root = Node::of(text);
    let mut node = &root;
    let mut start = None;
    for word in path.split('.') {
        let step = word.parse().map_or_else(|_| Step::Field(word.into()), Step::Index);
        let Some(entry) = node.entry(&step) else { break };
        start = Some(entry.start);
        node = &entry.value;
    }
    start.map(|start| line_at(text, start))
}

/// The line that an offset is on, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl Scanner<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn advance(&mut self) {
        self.at += self.peek().map_or(0, char::len_utf8);
    }

    fn take(&mut self, word: &str) -> bool {
        let is_next = self.rest().starts_with(word);
        if is_next {
            self.at += word.len();
        }
        is_next
    }

    fn value(&mut self, depth: usize) -> Node {
        self.skip_blanks();
        let mut node = Node { span: self.at..self.at, ..Node::default() };
        while let Some(letter) = self.peek() {
            match letter {
                ',' | ':' | ')' | ']' | '}' => break,
                '(' | '[' | '{' if depth < MAX_NESTING => {
                    node.bracket = Some(self.at);
                    self.advance();
                    node.entries = self.entries(depth + 1);
                }
                '"' | '\'' => self.skip_quoted(letter),
                'r' => self.skip_raw_string(),
                _ => self.advance(),
            }
            node.span.end = self.at;
            self.skip_blanks();
        }
        node
    }

    /// Reads up to and including the closing bracket.
    fn entries(&mut self, depth: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        loop {
            self.skip_blanks();
            if matches!(self.peek(), None | Some(')' | ']' | '}')) {
                self.advance();
                return entries;
            }
            let start = self.at;
            let mut value = self.value(depth);
            let mut name = String::new();
            if self.take(":") {
                name = self.text[value.span].trim_start_matches("r#").trim_matches('"').to_owned();
                value = self.value(depth);
            }
            let comma = self.take(",").then(|| self.at - 1);
            entries.push(Entry { name, start, value, comma });
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            if self.peek().is_some_and(char::is_whitespace) {
                self.advance();
            } else if self.take("//") {
                self.at += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
            } else if self.take("/*") {
                self.skip_block_comment();
            } else {
                return;
            }
        }
    }

    /// RON's comments nest.
    fn skip_block_comment(&mut self) {
        let mut depth = 1;
        while depth > 0 && self.peek().is_some() {
            if self.take("/*") {
                depth += 1;
            } else if self.take("*/") {
                depth -= 1;
            } else {
                self.advance();
            }
        }
    }

    fn skip_quoted(&mut self, quote: char) {
        self.advance();
        while let Some(letter) = self.peek() {
            self.advance();
            if letter == quote {
                return;
            }
            if letter == '\\' {
                self.advance();
            }
        }
    }

    /// Passes an `r`, and the raw string if it begins one.
    fn skip_raw_string(&mut self) {
        self.advance();
        let hashes = "#".repeat(self.rest().bytes().take_while(|byte| *byte == b'#').count());
        if self.take(&format!("{hashes}\"")) {
            let end = format!("\"{hashes}");
            self.at += self.rest().find(&end).map_or(self.rest().len(), |at| at + end.len());
        }
    }
}
