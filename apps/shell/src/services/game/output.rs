//! The latest lines that a game has printed, as plain text.

use std::collections::VecDeque;

use engine_core::text;

const MAX_LINES: usize = 5000;
/// In bytes. A longer line goes on in the next.
const MAX_LINE_LENGTH: usize = 1000;
/// How many more bytes a line may take so that it ends with a whole character.
const MAX_CONTINUATION: usize = 3;

#[derive(Default)]
pub struct Output {
    lines: VecDeque<String>,
    /// The line that has not ended yet.
    unfinished: Vec<u8>,
    /// A carriage return has come, so what follows replaces that line, as a progress bar expects.
    has_returned: bool,
    /// How many lines have made room for later ones.
    pub dropped_count: usize,
}

/// Without colour codes, and with what is not UTF-8 or would not show replaced.
fn plain(line: &[u8]) -> String {
    let decoded = String::from_utf8_lossy(line);
    let stripped = anstream::adapter::strip_str(&decoded).to_string();
    text::visible(&stripped.replace('\t', "    "))
}

impl Output {
    /// The bytes may end anywhere, even within a character or a colour code.
    pub fn append(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            match byte {
                b'\n' => self.end_line(),
                b'\r' => self.has_returned = true,
                _ => self.add_to_line(byte),
            }
        }
    }

    fn add_to_line(&mut self, byte: u8) {
        if std::mem::take(&mut self.has_returned) {
            self.unfinished.clear();
        }
        let continues_character = byte & 0xC0 == 0x80;
        let limit = if continues_character { MAX_LINE_LENGTH + MAX_CONTINUATION } else { MAX_LINE_LENGTH };
        if self.unfinished.len() >= limit {
            self.end_line();
        }
        self.unfinished.push(byte);
    }

    fn end_line(&mut self) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
            self.dropped_count += 1;
        }
        self.lines.push_back(plain(&self.unfinished));
        self.unfinished.clear();
        self.has_returned = false;
    }

    pub fn line_count(&self) -> usize {
        self.lines.len() + usize::from(!self.unfinished.is_empty())
    }

    pub fn line(&self, index: usize) -> String {
        self.lines.get(index).cloned().unwrap_or_else(|| plain(&self.unfinished))
    }

    pub fn text(&self) -> String {
        (0..self.line_count()).map(|index| self.line(index) + "\n").collect()
    }
}
