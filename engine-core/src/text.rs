//! Reading files as people save them, with the common accidents named.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

use crate::Diagnostic;
use crate::files::{Disk, FileReader, PathKind};

const MAX_FILE_BYTES: u64 = 1 << 30;
/// The parser allows 128 steps, and takes two for each level where it has no schema to go by.
const MAX_NESTING: usize = 64;

/// The bytes of a regular file of at most 1 GiB that is neither empty nor a Git LFS pointer.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_file_from(&Disk, path)
}

/// As [`read_file`], through any reader.
pub fn read_file_from(files: &dyn FileReader, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let PathKind::File { size } = files.kind(path).map_err(Diagnostic::io(path, "read"))? else {
        return Err(Diagnostic::error(path, "this is not a file"));
    };
    if size > MAX_FILE_BYTES {
        return Err(Diagnostic::error(path, "the file is larger than the limit of 1 GiB"));
    }
    let bytes = files.read(path).map_err(Diagnostic::io(path, "read"))?;
    if bytes.is_empty() {
        return Err(Diagnostic::error(path, "the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Diagnostic::error(path, "this is a Git LFS pointer, not the file; run `git lfs pull`"));
    }
    Ok(bytes)
}

/// Decodes UTF-8, or the encoding that a byte order mark states, and turns line ends into LF.
pub fn decode<'a>(bytes: &'a [u8], path: &Path) -> Result<Cow<'a, str>, Diagnostic> {
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    refuse_binary(&text, path)?;
    if has_errors {
        let (before, after) = text.split_once(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let cause = match after {
            "" => "the file is cut off".to_owned(),
            _ => format!("the text is not valid {}; save it as UTF-8", encoding.name()),
        };
        return Err(Diagnostic::error(path, cause).at_line(before.split('\n').count()));
    }
    Ok(with_plain_line_ends(text))
}

/// Edits a file's text with its line ends as they are, and keeps its byte order mark and its encoding.
#[doc(hidden)]
pub fn edit_in_own_encoding(bytes: &[u8], edit: impl FnOnce(&str) -> Option<String>) -> Option<Vec<u8>> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (mark, body) = bytes.split_at(mark_length);
    let text = edit(&encoding.decode_without_bom_handling_and_without_replacement(body)?)?;
    let mut edited = mark.to_vec();
    if encoding == UTF_8 {
        edited.extend(text.bytes());
    } else {
        let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        edited.extend(text.encode_utf16().flat_map(to_bytes));
    }
    Some(edited)
}

pub(crate) fn refuse_binary(text: &str, path: &Path) -> Result<(), Diagnostic> {
    if text.chars().take(2).any(|letter| letter == '\0') {
        let cause = "this is not text, or is UTF-16 with no byte order mark; save it as UTF-8";
        return Err(Diagnostic::error(path, cause));
    }
    Ok(())
}

pub(crate) fn with_plain_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text }
}

/// Bytes that hold names in an unstated encoding. What is not UTF-8 becomes a percent-escape, so no two names become one.
#[doc(hidden)]
pub fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(percent_encoding::percent_encode_byte));
    }
    text
}

/// A name without the differences that some file systems ignore: letter case, and Unicode's normal form.
#[doc(hidden)]
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// Reads a small RON file into a typed struct.
pub fn read_ron<T: DeserializeOwned>(path: &Path) -> Result<T, Diagnostic> {
    read_ron_from(&Disk, path)
}

/// As [`read_ron`], through any reader.
pub fn read_ron_from<T: DeserializeOwned>(files: &dyn FileReader, path: &Path) -> Result<T, Diagnostic> {
    parse_ron(&read_file_from(files, path)?, path)
}

/// As [`read_ron`], from a file's bytes. `path` only names the source in diagnostics.
pub fn parse_ron<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T, Diagnostic> {
    let text = decode(bytes, path)?;
    ron_options().from_str(&text).map_err(|error| syntax_error(&text, path, &error))
}

pub(crate) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

/// The parser's error, or its likely cause where that is a common accident.
pub(crate) fn syntax_error(text: &str, path: &Path, error: &ron::error::SpannedError) -> Diagnostic {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Diagnostic::error(path, "the file holds git conflict markers").at_line(index + 1);
    }
    let line = error.span.end.line;
    let is_cut_off = line >= text.trim_end().lines().count() && text.matches('(').count() > text.matches(')').count();
    let cause = match error.code {
        ron::Error::ExceededRecursionLimit => format!("brackets are nested deeper than the limit of {MAX_NESTING}"),
        _ if text.trim().is_empty() => "the file is empty".to_owned(),
        _ if is_cut_off => "the file is cut off".to_owned(),
        _ => error.code.to_string(),
    };
    Diagnostic::error(path, cause).at_line(line)
}

/// A hash that tells whether two files hold the same bytes.
pub fn content_hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// The [`content_hash`] of a file, without holding it in memory.
#[doc(hidden)]
pub fn file_hash(path: &Path) -> std::io::Result<u64> {
    use std::io::Read;
    let mut file = std::fs::File::open(path)?;
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let mut buffer = vec![0; 1 << 18];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest()),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// A hash long enough to make an id from.
#[doc(hidden)]
pub fn long_hash(bytes: &[u8]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

/// A number of bytes, rounded: "512 B", "3.7 MB".
#[doc(hidden)]
pub fn size_text(bytes: u64) -> String {
    match bytes as f64 {
        ..1e3 => format!("{bytes} B"),
        size @ ..1e6 => format!("{:.0} kB", size / 1e3),
        size @ ..1e9 => format!("{:.1} MB", size / 1e6),
        size => format!("{:.1} GB", size / 1e9),
    }
}

/// A count with its noun: "1 entity", "2,500 entities".
#[doc(hidden)]
pub fn counted(count: usize, noun: &str) -> String {
    if count == 1 {
        return format!("1 {noun}");
    }
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let number = groups.join(",");
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        None if noun.ends_with("sh") || noun.ends_with("ch") => format!("{number} {noun}es"),
        _ => format!("{number} {noun}s"),
    }
}

/// "A", "A and B", "A, B and C". A long list is cut short.
#[doc(hidden)]
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MAX_LISTED: usize = 12;
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MAX_LISTED {
        let rest = items.split_off(MAX_LISTED - 1);
        items.push(format!("{} more", rest.len()));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `text` on one line, with an escape such as `\u{202e}` for each character that would hide or reorder what is read.
#[doc(hidden)]
pub fn visible(text: &str) -> String {
    const PLAIN: [char; 3] = ['"', '\'', '\\'];
    let mut shown = String::new();
    for piece in text.split_inclusive(PLAIN) {
        let body = piece.trim_end_matches(PLAIN);
        shown.extend(body.escape_debug());
        shown.push_str(&piece[body.len()..]);
    }
    shown
}

/// Hands out names that all differ.
#[doc(hidden)]
#[derive(Default)]
pub struct UniqueNames {
    taken: FxHashSet<String>,
    counts: FxHashMap<String, usize>,
}

impl UniqueNames {
    /// `wanted`, or `noun` if that is empty. A name that is taken gets a number: "Wall", "Wall 2".
    pub fn next(&mut self, wanted: &str, noun: &str) -> String {
        let count = self.counts.entry(wanted.to_owned()).or_default();
        let base = if wanted.is_empty() { noun } else { wanted };
        loop {
            *count += 1;
            let name = if *count == 1 { base.to_owned() } else { format!("{base} {count}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
