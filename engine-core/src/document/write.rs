//! Writes canonical RON: a stable order, one field a line, and the shortest float that reads back.

use std::collections::BTreeSet;
use std::fmt::{Result, Write};

use rayon::prelude::*;

use super::{Document, Record, RecordId};
use crate::id::AssetId;
use crate::reflect::{Field, Fields, Kind, Schema, Value};

/// How many records one thread writes at a time.
const RECORDS_PER_PIECE: usize = 2048;

impl Document {
    /// The ids of the assets that any record refers to.
    pub fn used_assets(&self) -> BTreeSet<AssetId> {
        let mut used = BTreeSet::new();
        for record in self.records.values().filter(|record| record.instance().is_none()) {
            collect_assets(record, &mut used);
        }
        used
    }

    /// The text of its file.
    pub fn to_ron(&self) -> String {
        if let Some(renamed) = self.written_differently() {
            return renamed.to_ron();
        }
        let mut writer = Writer::default();
        // Writing to a `String` cannot fail.
        _ = writer.document(self);
        writer.text
    }
}

fn collect_assets(record: &Record, used: &mut BTreeSet<AssetId>) {
    record.visit_references(&mut |asset, _| {
        used.insert(asset.id);
    });
}

/// The text of those `records` that no prefab supplies, and the assets that they refer to.
fn write_piece(document: &Document, records: &[(RecordId, &Record)]) -> (String, BTreeSet<AssetId>) {
    let mut writer = Writer { depth: 2, ..Writer::default() };
    let mut used = BTreeSet::new();
    for &(id, record) in records {
        if record.instance().is_none() {
            _ = writer.record(document, id, record);
            collect_assets(record, &mut used);
        }
    }
    (writer.text, used)
}

/// A value as a document would hold it. The schema gives the order of fields, and tells which variants are tuples.
pub fn value_to_ron(value: &Value, schema: Option<&Schema>) -> String {
    let mut writer = Writer::default();
    _ = writer.value(value, schema);
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
    /// It is inside a value that is written on one line.
    is_in_line: bool,
}

impl Writer {
    fn document(&mut self, document: &Document) -> Result {
        let (pieces, used): (Vec<_>, Vec<_>) =
            document.sorted().par_chunks(RECORDS_PER_PIECE).map(|records| write_piece(document, records)).unzip();
        for comment in &document.comments.header {
            writeln!(self.text, "{comment}")?;
        }
        self.open('(');
        write!(self.line(), "kind: {:?},", document.format.kind)?;
        write!(self.line(), "version: {},", document.format.version)?;
        self.fields(&document.unknown, &[])?;
        self.asset_paths(document, &used.into_iter().flatten().collect())?;
        self.line().push_str("records: ");
        self.open('{');
        self.text.reserve(pieces.iter().map(String::len).sum::<usize>() + 16);
        self.text.extend(pieces);
        self.close("},");
        self.close(")\n");
        Ok(())
    }

    fn asset_paths(&mut self, document: &Document, used: &BTreeSet<AssetId>) -> Result {
        self.line().push_str("assets: ");
        self.open('{');
        for id in used {
            let Some(path) = document.asset_paths.get(id) else { continue };
            write!(self.line(), "\"{id}\": ")?;
            self.quoted(path)?;
            self.text.push(',');
        }
        self.close("},");
        Ok(())
    }

    fn record(&mut self, document: &Document, id: RecordId, record: &Record) -> Result {
        for comment in document.comments.records.get(&id).into_iter().flatten() {
            self.line().push_str(comment);
        }
        write!(self.line(), "\"{id}\": ")?;
        self.open('(');
        self.fields(record, document.format.record().fields())?;
        self.close("),");
        Ok(())
    }

    /// Starts an indented line. Within a value that takes one line, it only leaves a space after a comma.
    fn line(&mut self) -> &mut String {
        if self.is_in_line {
            if self.text.ends_with(',') {
                self.text.push(' ');
            }
            return &mut self.text;
        }
        self.text.push('\n');
        for _ in 0..self.depth {
            self.text.push_str("    ");
        }
        &mut self.text
    }

    fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
    }

    /// Always on a line of its own, so that a first field or item adds one line and changes none.
    fn close(&mut self, bracket: &str) {
        self.depth -= 1;
        if self.is_in_line && self.text.ends_with(',') {
            self.text.pop();
        }
        self.line().push_str(bracket);
    }

    /// Known fields in the schema's order, then the rest by name.
    fn fields(&mut self, fields: &Fields, known: &[Field]) -> Result {
        for field in known {
            if let Some(value) = fields.get(&field.about.name) {
                self.field(&field.about.name, value, Some(&field.schema))?;
            }
        }
        for (name, value) in fields.iter() {
            if Field::find(known, name).is_none() {
                self.field(name, value, None)?;
            }
        }
        Ok(())
    }

    fn field(&mut self, name: &str, value: &Value, schema: Option<&Schema>) -> Result {
        let needs_raw_identifier = name.starts_with(char::is_numeric) || name.contains(['.', '+', '-']);
        let line = self.line();
        if needs_raw_identifier {
            line.push_str("r#");
        }
        line.push_str(name);
        line.push_str(": ");
        self.value(value, schema)?;
        self.text.write_char(',')
    }

    fn value(&mut self, value: &Value, schema: Option<&Schema>) -> Result {
        let inner = match schema.map(|schema| &schema.kind) {
            Some(Kind::Option(inner) | Kind::List(inner)) => Some(&**inner),
            _ => None,
        };
        match value {
            Value::Bool(on) => write!(self.text, "{on}")?,
            Value::Int(int) => write!(self.text, "{int}")?,
            Value::Float(float) => write!(self.text, "{float:?}")?,
            Value::Double(double) => write!(self.text, "{double:?}")?,
            Value::Doubles(doubles) => self.inline(doubles.iter().map(|double| (Value::Double(*double), None)))?,
            Value::Text(text) => self.quoted(text)?,
            Value::Record(id) => write!(self.text, "\"{id}\"")?,
            Value::Asset(asset) => self.quoted(&asset.to_string())?,
            Value::Raw(text) => self.text.push_str(text),
            Value::Vector(vector) => self.inline(vector.iter().map(|float| (Value::Float(*float), None)))?,
            Value::Option(None) => self.text.push_str("None"),
            Value::Option(Some(content)) => {
                self.text.push_str("Some");
                self.inline([(Value::clone(content), inner)].into_iter())?;
            }
            Value::List(items) => {
                self.open('[');
                for item in items.iter() {
                    self.line();
                    self.value(item, inner)?;
                    self.text.push(',');
                }
                self.close("]");
            }
            Value::Struct(fields) => {
                let was_in_line = self.is_in_line;
                self.is_in_line |= schema.is_some_and(|schema| schema.is_one_line);
                self.block(fields, schema.map_or(&[], Schema::fields))?;
                self.is_in_line = was_in_line;
            }
            Value::Variant(name, fields) => self.variant(name, fields, schema)?,
        }
        Ok(())
    }

    fn variant(&mut self, name: &str, fields: &Fields, schema: Option<&Schema>) -> Result {
        self.text.push_str(name);
        if fields.is_empty() {
            return Ok(());
        }
        match schema.and_then(|schema| schema.variant(name)) {
            Some(variant) if variant.is_tuple() => {
                self.inline(variant.fields.iter().map(|field| (field.value_in(fields).clone(), Some(&field.schema))))
            }
            Some(variant) => self.block(fields, &variant.fields),
            None => self.block(fields, &[]),
        }
    }

    /// Fields in round brackets, one a line.
    fn block(&mut self, fields: &Fields, known: &[Field]) -> Result {
        self.open('(');
        self.fields(fields, known)?;
        self.close(")");
        Ok(())
    }

    /// Values in round brackets, on one line.
    fn inline<'a>(&mut self, items: impl Iterator<Item = (Value, Option<&'a Schema>)>) -> Result {
        self.text.push('(');
        for (index, (value, schema)) in items.enumerate() {
            if index > 0 {
                self.text.push_str(", ");
            }
            self.value(&value, schema)?;
        }
        self.text.write_char(')')
    }

    fn quoted(&mut self, text: &str) -> Result {
        self.text.push('"');
        for letter in text.chars() {
            if matches!(letter, '"' | '\\') || letter.is_control() {
                write!(self.text, "{}", letter.escape_default())?;
            } else {
                self.text.push(letter);
            }
        }
        self.text.write_char('"')
    }
}
