//! Reads a whole document.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::comments::Comments;
use super::read_value::{Identifier, Misfit, Misfits, ValueSeed, raw_text, tolerantly};
use super::{Document, Format, RecordId};
use crate::files::{Disk, FileReader};
use crate::reflect::{AssetKind, Value};
use crate::{Diagnostic, text};

/// A document as it came from a file.
#[derive(Debug)]
pub struct Loaded {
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

    /// `path` only names the source in diagnostics.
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
        let reader = in_pieces(&text, format)
            .map_or_else(|| attempt(false).or_else(|_| attempt(true)), Ok)
            .map_err(|error| text::syntax_error(&text, path, &error))?;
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

/// Reads a large, faultless document in the canonical layout on all cores. `None` for any other.
///
/// A cut inside a string or a record would leave the piece before it unfinished, so pieces that all read were cut rightly.
fn in_pieces<'de>(text: &'de str, format: &Arc<Format>) -> Option<Reader<'de>> {
    const PIECE: usize = 1 << 19;
    const END_OF_RECORD: &str = "\n        ),";
    let (head, records) = Some(text).filter(|text| text.len() > 2 * PIECE)?.split_once("\n    records: {")?;
    let (mut rest, mut pieces) = (records.strip_suffix("\n    },\n)\n")?, Vec::new());
    while !rest.is_empty() {
        let from = rest.ceil_char_boundary(PIECE);
        let (piece, after) =
            rest.split_at(rest[from..].find(END_OF_RECORD).map_or(rest.len(), |at| from + at + END_OF_RECORD.len()));
        pieces.push(piece);
        rest = after;
    }
    let (head, mut top) = (format!("{head}\n)"), Reader::new(format, false));
    text::ron_options().from_str_seed(&head, &mut top).ok()?;
    let read = |piece: &&str| {
        let (text, mut reader) = (format!("(records: {{{piece}}})"), Reader::new(format, false));
        text::ron_options().from_str_seed(&text, &mut reader).ok()?;
        reader.misfits.is_empty().then_some(reader.document.records)
    };
    let all: Vec<_> = pieces.par_iter().map(read).collect::<Option<_>>()?;
    let (count, mut document) = (all.iter().map(|it| it.len()).sum(), top.document);
    document.records.reserve(count);
    document.records.extend(all.into_iter().flatten());
    let start = top.kind?.as_ptr().addr() - head.as_ptr().addr();
    let kind = text.get(start..start + top.kind?.len());
    (document.len() == count && top.misfits.is_empty()).then(|| Reader {
        document,
        kind,
        version: top.version,
        ..Reader::new(format, false)
    })
}

fn without_struct_name(text: &str) -> &str {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
    if rest.starts_with('(') { rest } else { text }
}

/// Gives each misfit its line, counting through the text once.
fn locate(text: &str, path: &Path, misfits: &[(RecordId, Misfit)]) -> Vec<Diagnostic> {
    let (mut offset, mut line) = (0, 1);
    let located = misfits.iter().map(|(record, misfit)| {
        let start = (misfit.text.as_ptr().addr() - text.as_ptr().addr()).max(offset);
        line += text[offset..start].matches('\n').count();
        offset = start;
        Diagnostic::error(path, &misfit.message).at_line(line).about(*record)
    });
    located.collect()
}

struct Reader<'de> {
    document: Document,
    kind: Option<&'de str>,
    version: Option<u32>,
    tolerant: bool,
    stops_at_kind: bool,
    misfits: Vec<(RecordId, Misfit<'de>)>,
}

impl Reader<'_> {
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
                "version" => {
                    // What is no number may be from a later release, so it counts as newer.
                    let number = raw_text(&mut map)?.trim_matches('"').parse::<f64>().ok().filter(|it| it.is_finite());
                    self.version = Some(number.map_or(u32::MAX, |it| it.ceil() as u32));
                }
                "assets" => {
                    // They only name what is missing, so one that is damaged is passed over.
                    let paths = map.next_value::<std::collections::BTreeMap<String, String>>()?.into_iter();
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
            let mut id = key.parse().ok().and_then(RecordId::some).unwrap_or_else(|| {
                let id = RecordId::derived(key.as_bytes());
                let message = format!("the record id \"{key}\" is not a UUID; it is given a new id");
                reader.misfits.push((id, Misfit { text: key, message }));
                id
            });
            while reader.document.records.contains_key(&id) {
                // Derived from the old id, so that everyone who opens the file gets the same new one.
                id = RecordId(uuid::Uuid::from_u128(xxhash_rust::xxh3::xxh3_128(id.0.as_bytes())));
                let message = "an earlier record has the same id; this one is given a new id".to_owned();
                reader.misfits.push((id, Misfit { text: key, message }));
            }
            let value = if reader.tolerant {
                let misfits = Misfits::default();
                let text = raw_text(&mut map)?;
                let value = tolerantly(text, schema, &misfits).or_else(|| {
                    let message = "a record should be fields in round brackets; this is kept in its field `unreadable`"
                        .to_owned();
                    misfits.replace(vec![Misfit { text, message }]);
                    Some(Value::Struct(super::Record::default().with("unreadable", Some(Value::Raw(text.into())))))
                });
                reader.misfits.extend(misfits.into_inner().into_iter().map(|misfit| (id, misfit)));
                value
            } else {
                Some(map.next_value_seed(ValueSeed { schema, misfits: None })?)
            };
            let Some(Value::Struct(record)) = value else {
                return Err(de::Error::custom("a record should be fields in round brackets"));
            };
            reader.document.records.insert(id, record);
        }
        Ok(())
    }
}
