//! Reading files as people save them, with the common accidents named.

use std::borrow::Cow;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::Diagnostic;

const MAX_FILE_BYTES: u64 = 1 << 30;
/// The parser allows 128 steps, and takes two for each level where it has no schema to go by.
const MAX_NESTING: usize = 64;

/// The bytes of a regular file of at most 1 GiB that is neither empty nor a Git LFS pointer.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let metadata = path.metadata().map_err(Diagnostic::io(path, "read"))?;
    if !metadata.is_file() {
        return Err(Diagnostic::error(path, "this is not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Diagnostic::error(path, "the file is larger than the limit of 1 GiB"));
    }
    let bytes = std::fs::read(path).map_err(Diagnostic::io(path, "read"))?;
    if bytes.is_empty() {
        return Err(Diagnostic::error(path, "the file is empty"));
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Diagnostic::error(path, "this is a Git LFS pointer, not the file; run `git lfs pull`"));
    }
    Ok(bytes)
}

/// Decodes UTF-8 or UTF-16, drops a byte order mark and turns line ends into LF.
pub fn decode<'a>(bytes: &'a [u8], path: &Path) -> Result<Cow<'a, str>, Diagnostic> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).map(Cow::Owned).map_err(|_| Diagnostic::error(path, "the text is not valid UTF-16"))
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes)?,
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => Cow::Borrowed(str::from_utf8(rest).map_err(|error| {
            let line = rest[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            let cause = error.error_len().map_or("the file is cut off", |_| "the text is not UTF-8 or UTF-16");
            Diagnostic::error(path, cause).at_line(line)
        })?),
    };
    Ok(if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")) } else { text })
}

/// Reads a small RON file into a typed struct.
pub fn read_ron<T: DeserializeOwned>(path: &Path) -> Result<T, Diagnostic> {
    parse_ron(&read_file(path)?, path)
}

/// `path` only names the source in diagnostics.
pub fn parse_ron<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T, Diagnostic> {
    let text = decode(bytes, path)?;
    ron_options().from_str(&text).map_err(|error| syntax_error(&text, path, &error))
}

pub(crate) fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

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
    let (mut file, mut hasher, mut buffer) =
        (std::fs::File::open(path)?, xxhash_rust::xxh3::Xxh3::new(), vec![0; 1 << 18]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest()),
            count => hasher.update(&buffer[..count]),
        }
    }
}

/// A hash long enough to make an id from.
pub fn long_hash(bytes: &[u8]) -> u128 {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

/// "1 entity", "2,500 entities".
pub fn counted(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let number = groups.join(",");
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        None if noun.ends_with("sh") => format!("{number} {noun}es"),
        _ => format!("{number} {noun}s"),
    }
}
