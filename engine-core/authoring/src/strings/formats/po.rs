//! gettext's PO files. In a template the source strings count, and elsewhere only the translations.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use engine_core::Diagnostic;
use engine_core::text::visible;

use super::Source;
use crate::strings::language;

const HEADER_BYTES: usize = 16 << 10;
/// The flags of the formats that have `%s` and not `%2$s`.
const FIXED_ORDER_FLAGS: [&str; 3] = ["python-format", "lua-format", "object-pascal-format"];

/// A keyword with its string, which may go on over several lines.
struct Field<'a> {
    keyword: &'a str,
    value: Vec<u8>,
    span: Range<usize>,
    /// One of [`FIXED_ORDER_FLAGS`] stands between the last `msgid` and this field.
    has_fixed_order: bool,
}

/// The text of a file whose header states another character set than UTF-8, now stating UTF-8.
pub fn in_stated_charset(bytes: &[u8], file: &Path) -> Result<Option<String>, Diagnostic> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(HEADER_BYTES)]);
    let header = start.lines().find(|line| line.contains("Content-Type:")).unwrap_or_default();
    let Some((_, rest)) = header.split_once("charset=") else { return Ok(None) };
    let label = rest.split(['\\', '"', ' ', ';']).next().unwrap_or_default();
    let is_marked = Encoding::for_bom(bytes).is_some();
    let stated = Encoding::for_label_no_replacement(label.as_bytes());
    let text = match stated.map(Encoding::output_encoding) {
        Some(encoding) if encoding == UTF_8 => return Ok(None),
        // An editor that saves a file as UTF-8 leaves its header as it was.
        _ if is_marked || str::from_utf8(bytes).is_ok() => {
            engine_core::text::decode(bytes, file)?;
            UTF_8.decode(bytes).0
        }
        Some(encoding) => encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or_else(|| {
            Diagnostic::error(file, format!("the text is not valid {label}, as its header says; save it as UTF-8"))
        })?,
        None => {
            let cause = format!("its character set, \"{}\", is not known; save it as UTF-8", visible(label));
            return Err(Diagnostic::error(file, cause));
        }
    };
    Ok(Some(text.replacen(&format!("charset={label}"), "charset=UTF-8", 1)))
}

pub fn read(source: &mut Source, is_template: bool) -> Result<(), Diagnostic> {
    let mut language = source.language.clone();
    let mut context = None;
    let mut key = None;
    let mut is_answered = true;
    for Field { keyword, value, span, has_fixed_order } in fields(source)? {
        let text = String::from_utf8(value).map_err(|_| source.error(span.start, "its escapes are not valid UTF-8"))?;
        let is_source = keyword.starts_with("msgid");
        if keyword == "msgctxt" {
            context = Some(text);
            continue;
        }
        if keyword == "msgid" {
            if !is_answered {
                return Err(source.error(span.start, "the entry before this one has no msgstr"));
            }
            source.has_fixed_order = has_fixed_order;
            key = Some(context.take().map_or(text.clone(), |context| format!("{context}|{text}")));
        }
        is_answered = !is_source;
        let Some(key) = &key else { return Err(source.error(span.start, format!("{keyword} has no msgid before it"))) };
        if key.is_empty() {
            let stated = text.lines().find_map(|line| line.strip_prefix("Language:"));
            language = stated.and_then(language::of_heading).unwrap_or(language);
        } else if !is_source {
            let form = keyword.trim_start_matches("msgstr");
            source.add(&format!("{key}{form}"), &language, &text, span);
        } else if is_template {
            source.add(key, &language, &text, span.start..span.start);
        }
    }
    if is_answered { Ok(()) } else { Err(source.error(source.text.trim_end().len(), "the file is cut off")) }
}

pub fn spelled(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t");
    format!("\"{escaped}\"")
}

/// Obsolete entries are comments, so they are passed over with the rest.
fn fields<'a>(source: &Source<'a>) -> Result<Vec<Field<'a>>, Diagnostic> {
    let text = source.text;
    let mut fields = Vec::<Field>::new();
    let mut has_fixed_order = false;
    for range in &source.lines {
        let line = text[range.clone()].trim_end();
        if let Some(flags) = line.trim_start().strip_prefix("#,") {
            has_fixed_order |= flags.split(',').any(|flag| FIXED_ORDER_FLAGS.contains(&flag.trim()));
        } else if line.trim_start().starts_with("#~") {
            has_fixed_order = false;
        }
        if line.is_empty() || line.trim_start().starts_with('#') {
            continue;
        }
        let quote = line.find('"').unwrap_or(line.len());
        let keyword = line[..quote].trim();
        let is_form = keyword.starts_with("msgstr[") && keyword.ends_with(']');
        if !is_form && !["", "msgctxt", "msgid", "msgid_plural", "msgstr"].contains(&keyword) {
            return Err(source.error(range.start, "a line should start with msgid, msgstr, msgctxt, a quote or #"));
        }
        let (value, length) = unquoted(&line[quote..]).map_err(|cause| source.error(range.start, cause))?;
        let span = range.start + quote..range.start + quote + length;
        match fields.last_mut() {
            _ if !keyword.is_empty() => fields.push(Field { keyword, value, span, has_fixed_order }),
            Some(field) => {
                field.value.extend(value);
                field.span.end = span.end;
            }
            None => return Err(source.error(range.start, "a string has no msgid before it")),
        }
        if keyword == "msgid" {
            has_fixed_order = false;
        }
    }
    Ok(fields)
}

/// The bytes of the C string that `line` starts with, and its length as it is spelled.
fn unquoted(line: &str) -> Result<(Vec<u8>, usize), &'static str> {
    let bytes = line.as_bytes();
    let mut value = Vec::new();
    let mut at = 1;
    loop {
        match bytes.get(at) {
            None => return Err("a string lacks a quote at its start or end"),
            Some(b'"') => break,
            Some(b'\\') => {
                let (byte, length) =
                    escape(&bytes[at + 1..]).ok_or("a backslash starts no escape; write it as \\\\")?;
                value.push(byte);
                at += 1 + length;
            }
            Some(byte) => {
                value.push(*byte);
                at += 1;
            }
        }
    }
    let rest = line[at + 1..].trim_start();
    if rest.is_empty() || rest.starts_with('#') { Ok((value, at + 1)) } else { Err("a quote in a string needs a \\") }
}

/// The byte that what follows a backslash stands for, and how long that is.
fn escape(rest: &[u8]) -> Option<(u8, usize)> {
    let number = |digits: &[u8], radix: u32, most: usize| {
        let length = digits.iter().take(most).take_while(|digit| char::from(**digit).is_digit(radix)).count();
        Some((u8::from_str_radix(str::from_utf8(&digits[..length]).ok()?, radix).ok()?, length))
    };
    let byte = match rest.first()? {
        b'0'..=b'7' => return number(rest, 8, 3),
        b'x' => return number(&rest[1..], 16, 2).map(|(byte, length)| (byte, length + 1)),
        b'n' => b'\n',
        b't' => b'\t',
        b'r' => b'\r',
        b'a' => 0x07,
        b'b' => 0x08,
        b'v' => 0x0b,
        b'f' => 0x0c,
        sign @ (b'\\' | b'"' | b'\'' | b'?') => *sign,
        _ => return None,
    };
    Some((byte, 1))
}
