//! Lines of source code, indented by their blocks.

use std::fmt::Display;

use engine_core::text;

const INDENT: &str = "    ";

#[derive(Default)]
pub struct Code {
    text: String,
    depth: usize,
}

impl Code {
    pub fn line(&mut self, line: impl Display) {
        self.text += &format!("{}{line}\n", INDENT.repeat(self.depth));
    }

    /// Several lines of our own.
    pub fn lines(&mut self, lines: &str) {
        for line in lines.lines() {
            if line.is_empty() {
                self.text.push('\n');
            } else {
                self.line(line);
            }
        }
    }

    /// An empty line, unless a block has just begun.
    pub fn gap(&mut self) {
        if !self.text.ends_with("{\n") && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A line after which all is indented.
    pub fn open(&mut self, line: impl Display) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: impl Display) {
        self.depth -= 1;
        self.line(line);
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// A tooltip's lines, with single spaces and nothing unseen. Each language must still guard its own comment marks.
pub fn doc_lines(doc: &str) -> Vec<String> {
    let spaced = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    doc.lines().map(spaced).filter(|line| !line.is_empty()).map(|line| text::visible(&line)).collect()
}

/// With a comma between each two.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
