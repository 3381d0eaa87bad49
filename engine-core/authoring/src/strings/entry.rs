//! One string of a table.

use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub key: String,
    /// A BCP 47 tag, or empty if neither the table nor its name says.
    pub language: String,
    /// Without the format's quotes and escapes. Its line ends are LF.
    pub text: String,
    /// In its file, counted from 1.
    pub line: usize,
    /// Its table says that a formatter reads it which cannot number `%s`, such as Python's or Lua's.
    pub has_fixed_order: bool,
    /// Where the file spells it, with its quotes. Empty for a string that is also a key, and so must stay as it is.
    pub(super) span: Range<usize>,
}
