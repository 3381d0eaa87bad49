//! JSON that is written a piece at a time, laid out as `serde_json` would lay out the whole.

use serde_json::Value;

/// One value as text, which takes a small part of the memory of its tree.
pub fn text_of(value: &Value, is_pretty: bool) -> Box<str> {
    let text = if is_pretty { format!("{value:#}") } else { value.to_string() };
    text.as_str().into()
}

pub struct JsonText {
    pub bytes: Vec<u8>,
    is_pretty: bool,
    depth: usize,
    /// Whether the innermost open object or array has nothing in it yet.
    is_empty: bool,
}

impl JsonText {
    /// It is written after `bytes`.
    pub fn after(bytes: Vec<u8>, is_pretty: bool) -> Self {
        Self { bytes, is_pretty, depth: 0, is_empty: true }
    }

    pub fn open(&mut self, bracket: u8) {
        self.bytes.push(bracket);
        self.depth += 1;
        self.is_empty = true;
    }

    pub fn close(&mut self, bracket: u8) {
        self.depth -= 1;
        self.new_line();
        self.bytes.push(bracket);
        self.is_empty = false;
    }

    /// `name` must need no escapes.
    pub fn key(&mut self, name: &str) {
        self.next();
        let gap = if self.is_pretty { " " } else { "" };
        self.bytes.extend(format!("\"{name}\":{gap}").bytes());
    }

    pub fn field(&mut self, name: &str, value: &Value) {
        self.key(name);
        self.value(&text_of(value, self.is_pretty));
    }

    /// A field that holds an array. Each item is from [`text_of`].
    pub fn list(&mut self, name: &str, items: Vec<Box<str>>) {
        self.key(name);
        self.open(b'[');
        for item in items {
            self.next();
            self.value(&item);
        }
        self.close(b']');
    }

    fn next(&mut self) {
        if !self.is_empty {
            self.bytes.push(b',');
        }
        self.is_empty = false;
        self.new_line();
    }

    fn value(&mut self, text: &str) {
        // A line end within a string is escaped, so each of these is layout.
        for (number, line) in text.split('\n').enumerate() {
            if number > 0 {
                self.new_line();
            }
            self.bytes.extend_from_slice(line.as_bytes());
        }
    }

    fn new_line(&mut self) {
        if self.is_pretty {
            self.bytes.push(b'\n');
            self.bytes.resize(self.bytes.len() + self.depth * 2, b' ');
        }
    }
}
