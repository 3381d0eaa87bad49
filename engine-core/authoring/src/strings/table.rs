//! One table: its strings, and the same file with other strings in their places.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use engine_core::{Diagnostic, text};

use super::entry::Entry;
use super::formats::{Source, csv, json, plain, po};
use super::language;

pub const ENDINGS: [&str; 7] = [".csv", ".tsv", ".po", ".pot", ".json", ".arb", ".txt"];
const MAX_STRING_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
enum Format {
    Csv { delimiter: u8 },
    Po,
    Json,
    Plain,
}

pub struct Table {
    /// From the project's root.
    pub path: String,
    /// In the file's order. Blank strings are left out.
    pub entries: Vec<Entry>,
    pub warnings: Vec<Diagnostic>,
    format: Format,
    /// With its line ends as they are.
    text: String,
    byte_order_mark: Vec<u8>,
}

impl Table {
    /// The ending of `path` tells the format, and its names may tell the language.
    pub fn parse(bytes: &[u8], root: &Path, path: &str) -> Result<Self, Diagnostic> {
        let file = root.join(path);
        let ending = format!(".{}", file.extension().unwrap_or_default().to_string_lossy().to_lowercase());
        if !ENDINGS.contains(&ending.as_str()) {
            let cause = format!("this is not a string table; their names end in {}", ENDINGS.join(" "));
            return Err(Diagnostic::error(file, cause));
        }
        let stated = if ending.starts_with(".po") { po::in_stated_charset(bytes, &file)? } else { None };
        let text = match stated {
            Some(text) => text,
            None => decoded(bytes, &file)?,
        };
        let mut source = Source::new(&text, &file, language::of_path(path).unwrap_or_default());
        source.refuse_conflict_markers()?;
        let format = match ending.as_str() {
            _ if text.trim().is_empty() => Format::Plain,
            ".csv" | ".tsv" => Format::Csv { delimiter: csv::read(&mut source)? },
            ".po" | ".pot" => po::read(&mut source, ending == ".pot").map(|()| Format::Po)?,
            ".json" | ".arb" => json::read(&mut source).map(|()| Format::Json)?,
            // Excel saves its "Unicode text" with tabs, under this ending.
            _ if csv::has_languages_between_tabs(&text) => Format::Csv { delimiter: csv::read(&mut source)? },
            _ => {
                plain::read(&mut source);
                Format::Plain
            }
        };
        let Source { entries, mut warnings, .. } = source;
        if let Some(long) = entries.iter().find(|entry| entry.text.len() > MAX_STRING_BYTES) {
            return Err(Diagnostic::error(file, "a string is longer than the limit of 64 KiB").at_line(long.line));
        }
        if entries.is_empty() {
            warnings.push(Diagnostic::warning(&file, "the table holds no strings"));
        }
        let mark_length = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        let byte_order_mark = bytes[..mark_length].to_vec();
        Ok(Self { path: path.to_owned(), entries, warnings, format, text, byte_order_mark })
    }

    /// The file with `texts` for its entries' own. All else, and each string that is the same, stays byte for byte.
    pub fn rewritten(&self, texts: &[String]) -> Vec<u8> {
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut written = String::new();
        let mut copied = 0;
        for (entry, text) in self.entries.iter().zip(texts) {
            if entry.span.is_empty() || entry.text == *text {
                continue;
            }
            written.push_str(&self.text[copied..entry.span.start]);
            written.push_str(&match self.format {
                Format::Csv { delimiter } => csv::spelled(text, delimiter, &self.text[entry.span.clone()]),
                Format::Po => po::spelled(text),
                Format::Json => json::spelled(text),
                Format::Plain => text.replace('\n', line_end),
            });
            copied = entry.span.end;
        }
        written.push_str(&self.text[copied..]);
        // The mark alone is an empty file in the table's encoding.
        text::edit_in_own_encoding(&self.byte_order_mark, |_| Some(written)).unwrap_or_default()
    }
}

fn decoded(bytes: &[u8], file: &Path) -> Result<String, Diagnostic> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(Diagnostic::error(file, "this is a workbook or an archive; save the sheet as CSV UTF-8"));
    }
    if let Err(mut problem) = text::decode(bytes, file) {
        if problem.message.contains("not valid UTF-8") {
            problem.message =
                "the text is in a code page that the file does not name; save it as UTF-8 (in Excel, CSV UTF-8)".into();
        }
        return Err(problem);
    }
    Ok(UTF_8.decode(bytes).0.into_owned())
}
