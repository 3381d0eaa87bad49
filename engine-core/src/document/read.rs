//! Reads a whole document.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::comments::Comments;
use super::read_value::{Identifier, Misfit, Misfits, ValueSeed, raw_text, tolerantly};
use super::{Document, Format, Record, RecordId};
use crate::files::{Disk, FileReader};
use crate::reflect::{AssetKind, Schema, Value};
use crate::{Diagnostic, text};

/// A document as it came from a file.
#[derive(Debug)]
pub struct Loaded {
    /// What the file holds.
    pub document: Document,
    /// Faults that did not stop it from opening.
    pub problems: Vec<Diagnostic>,
    /// Written in a later format version, so saving it could drop what this one does not understand.
    pub is_newer: bool,
    /// The hash of the file's bytes.
    pub hash: u64,
}

impl Document {
    /// Reads the file at `path` from the disk.
    pub fn read(path: &Path, format: &Arc<Format>) -> Result<Loaded, Diagnostic> {
        Self::read_from(&Disk, path, format)
    }

    /// As [`Self::read`], through any reader.
    pub fn read_from(files: &dyn FileReader, path: &Path, format: &Arc<Format>) -> Result<Loaded, Diagnostic> {
        Self::parse(&text::read_file_from(files, path)?, path, format)
    }

    /// The kind that a file states, whatever its name.
    pub fn kind_of(bytes: &[u8], path: &Path) -> Result<AssetKind, Diagnostic> {
        let text = text::decode(bytes, path)?;
        // Any format will do, as no record is kept.
        let mut reader = Reader::new(&Arc::new(Format::new(AssetKind::Level, 1)), true);
        reader.stops_at_kind = true;
        let read = text::ron_options().from_str_seed(without_struct_name(&text), &mut reader);
        let stated = AssetKind::ALL.iter().copied().find(|kind| reader.kind == Some(&format!("{kind:?}")));
        stated.ok_or_else(|| match read {
            Err(error) if reader.kind.is_none() => text::syntax_error(&text, path, &error),
            _ => Diagnostic::error(path, "this is not a Quintet document"),
        })
    }

    /// Reads a document from a file's bytes. `path` only names the source in diagnostics.
    pub fn parse(bytes: &[u8], path: &Path, format: &Arc<Format>) -> Result<Loaded, Diagnostic> {
        let Some(as_written) = format.written_differently() else { return Self::parse_as_written(bytes, path, format) };
        let mut loaded = Self::parse_as_written(bytes, path, as_written)?;
        loaded.document.map_records(|record| format.with_keys(record));
        loaded.document.assume_format(format.clone());
        Ok(loaded)
    }

    fn parse_as_written(bytes: &[u8], path: &Path, format: &Arc<Format>) -> Result<Loaded, Diagnostic> {
        let text = text::decode(bytes, path)?;
        let (comments, text) = Comments::split(&text);
        let attempt = |tolerant: bool| {
            let mut reader = Reader::new(format, tolerant);
            let body = without_struct_name(&text);
            text::ron_options().from_str_seed(body, &mut reader).map(|()| reader)
        };
        let reader = match in_pieces(&text, format) {
            Some(reader) => reader,
            None => {
                attempt(false).or_else(|_| attempt(true)).map_err(|error| text::syntax_error(&text, path, &error))?
            }
        };
        let expected = format!("{:?}", format.kind);
        match reader.kind {
            Some(kind) if kind == expected => {}
            Some(kind) => return Err(Diagnostic::error(path, format!("this is a {kind} file, not a {expected} file"))),
            None => return Err(Diagnostic::error(path, format!("the field `kind: {expected}` is missing"))),
        }
        let mut problems = locate(&text, path, &reader.misfits);
        let version = reader.version.unwrap_or(format.version);
        let is_newer = version > format.version;
        if is_newer {
            let named = if version == u32::MAX { "unknown".to_owned() } else { version.to_string() };
            let message = format!("saved by a newer Quintet (format version {named}), so it is read-only");
            problems.push(Diagnostic::warning(path, message));
        }
        let mut document = Self { comments: Arc::new(comments), ..reader.document };
        if format.has_former_names() {
            document.map_records(|record| format.with_current_paths(record));
        }
        problems.extend(document.misspellings(path));
        Ok(Loaded { document, problems, is_newer, hash: text::content_hash(bytes) })
    }
}

/// About how many bytes of a large document one thread reads at a time.
const PIECE_BYTES: usize = 1 << 19;

/// Reads a large, faultless document in the canonical layout on all cores. `None` for any other.
///
/// A cut inside a string or a record leaves the piece before it unfinished. So if every piece reads, every cut was right.
fn in_pieces<'de>(text: &'de str, format: &Arc<Format>) -> Option<Reader<'de>> {
    if text.len() <= 2 * PIECE_BYTES {
        return None;
    }
    let (head, records) = text.split_once("\n    records: {")?;
    let pieces = cut_between_records(records.strip_suffix("\n    },\n)\n")?);

    let head = format!("{head}\n)");
    let mut top = Reader::new(format, false);
    text::ron_options().from_str_seed(&head, &mut top).ok()?;

    let read: Vec<_> = pieces.par_iter().map(|piece| read_piece(piece, format)).collect::<Option<_>>()?;
    let count = read.iter().map(FxHashMap::len).sum();
    let mut document = top.document;
    document.records.reserve(count);
    document.records.extend(read.into_iter().flatten());
    let has_repeated_ids = document.len() != count;
    if has_repeated_ids || !top.misfits.is_empty() {
        return None;
    }

    // The result must borrow its kind from `text`, where that lies at the same offset as in the copied head.
    let kind_in_head = top.kind?;
    let start = kind_in_head.as_ptr().addr() - head.as_ptr().addr();
    let kind = text.get(start..start + kind_in_head.len());
    Some(Reader { document, kind, version: top.version, ..Reader::new(format, false) })
}

fn cut_between_records(records: &str) -> Vec<&str> {
    const END_OF_RECORD: &str = "\n        ),";
    let mut pieces = Vec::new();
    let mut rest = records;
    while !rest.is_empty() {
        let from = rest.ceil_char_boundary(PIECE_BYTES);
        let end = rest[from..].find(END_OF_RECORD).map_or(rest.len(), |at| from + at + END_OF_RECORD.len());
        let (piece, after) = rest.split_at(end);
        pieces.push(piece);
        rest = after;
    }
    pieces
}

/// `None` if the piece has any fault.
fn read_piece(piece: &str, format: &Arc<Format>) -> Option<FxHashMap<RecordId, Record>> {
    let text = format!("(records: {{{piece}}})");
    let mut reader = Reader::new(format, false);
    text::ron_options().from_str_seed(&text, &mut reader).ok()?;
    if reader.misfits.is_empty() { Some(reader.document.records) } else { None }
}

/// RON allows a name before the opening bracket.
fn without_struct_name(text: &str) -> &str {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    if rest.starts_with('(') { rest } else { text }
}

/// Gives each misfit its line, counting through the text once.
fn locate(text: &str, path: &Path, misfits: &[(RecordId, Misfit)]) -> Vec<Diagnostic> {
    let mut problems = Vec::with_capacity(misfits.len());
    let mut offset = 0;
    let mut line = 1;
    for (record, misfit) in misfits {
        let start = (misfit.text.as_ptr().addr() - text.as_ptr().addr()).max(offset);
        line += text[offset..start].matches('\n').count();
        offset = start;
        problems.push(Diagnostic::error(path, &misfit.message).at_line(line).about(*record));
    }
    problems
}

/// A version that is no number may be from a later release, so it counts as the newest possible.
fn parse_version(text: &str) -> u32 {
    match text.trim_matches('"').parse::<f64>() {
        Ok(number) if number.is_finite() => number.ceil() as u32,
        _ => u32::MAX,
    }
}

/// Reads a file's top-level fields into a document.
struct Reader<'de> {
    document: Document,
    kind: Option<&'de str>,
    version: Option<u32>,
    /// Keeps a value that does not fit its schema as raw text, where the quick reader fails.
    tolerant: bool,
    stops_at_kind: bool,
    misfits: Vec<(RecordId, Misfit<'de>)>,
}

impl<'de> Reader<'de> {
    fn new(format: &Arc<Format>, tolerant: bool) -> Self {
        Self {
            document: Document::new(format.clone()),
            kind: None,
            version: None,
            tolerant,
            stops_at_kind: false,
            misfits: Vec::new(),
        }
    }

    /// The id for the record under `key`. A bad or repeated one is replaced, and reported.
    ///
    /// The new id is derived from the old, so that everyone who opens the file gets the same one.
    fn unused_id(&mut self, key: &'de str) -> RecordId {
        let mut id = match key.parse().ok().and_then(RecordId::some) {
            Some(id) => id,
            None => {
                let id = RecordId::derived(key.as_bytes());
                let message = format!("the record id \"{key}\" is not a UUID; it is given a new id");
                self.misfits.push((id, Misfit { text: key, message }));
                id
            }
        };
        while self.document.records.contains_key(&id) {
            id = RecordId(uuid::Uuid::from_u128(text::long_hash(id.0.as_bytes())));
            let message = "an earlier record has the same id; this one is given a new id".to_owned();
            self.misfits.push((id, Misfit { text: key, message }));
        }
        id
    }

    /// Reads one record whatever it holds, and notes what did not fit.
    fn read_tolerantly(&mut self, id: RecordId, text: &'de str, schema: &Schema) -> Value {
        let misfits = Misfits::default();
        let Some(value) = tolerantly(text, schema, &misfits) else {
            let message = "a record should be fields in round brackets; this is kept in its field `unreadable`";
            self.misfits.push((id, Misfit { text, message: message.to_owned() }));
            return Value::Struct(Record::default().with("unreadable", Some(Value::Raw(text.into()))));
        };
        self.misfits.extend(misfits.into_inner().into_iter().map(|misfit| (id, misfit)));
        value
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_struct("", &[], self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a document in round brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while !(self.stops_at_kind && self.kind.is_some())
            && let Some(Identifier(name)) = map.next_key()?
        {
            match name.as_str() {
                "kind" => self.kind = Some(raw_text(&mut map)?),
                "version" => self.version = Some(parse_version(raw_text(&mut map)?)),
                "assets" => {
                    // They only name what is missing, so one that is damaged is passed over.
                    let paths = map.next_value::<BTreeMap<String, String>>()?.into_iter();
                    self.document.asset_paths = paths.filter_map(|(id, path)| Some((id.parse().ok()?, path))).collect();
                }
                "records" => map.next_value_seed(Records(self))?,
                _ => {
                    let value = Value::Raw(raw_text(&mut map)?.into());
                    self.document.unknown = self.document.unknown.with(&name, Some(value));
                }
            }
        }
        Ok(())
    }
}

/// Reads the map of records into the reader's document.
struct Records<'a, 'de>(&'a mut Reader<'de>);

impl<'de> DeserializeSeed<'de> for Records<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Records<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("records in curly brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(reader) = self;
        let format = reader.document.format.clone();
        let schema = format.record();
        while let Some(key) = map.next_key::<&str>()? {
            let id = reader.unused_id(key);
            let value = if reader.tolerant {
                reader.read_tolerantly(id, raw_text(&mut map)?, schema)
            } else {
                map.next_value_seed(ValueSeed { schema, misfits: None })?
            };
            let Value::Struct(record) = value else {
                return Err(de::Error::custom("a record should be fields in round brackets"));
            };
            reader.document.records.insert(id, record);
        }
        Ok(())
    }
}
