//! Writes canonical RON: a stable order, one field a line, and the shortest float that reads back.

use std::collections::BTreeSet;
use std::fmt::{Result, Write};

use rayon::prelude::*;

use super::Document;
use crate::id::AssetId;
use crate::reflect::{Field, Fields, Kind, Schema, Value};

impl Document {
    /// The ids of the assets that any record refers to.
    pub fn used_assets(&self) -> BTreeSet<AssetId> {
        assets_of(self.records.values().filter(|record| record.instance().is_none()))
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

fn assets_of<'a>(records: impl Iterator<Item = &'a Fields>) -> BTreeSet<AssetId> {
    let mut used = BTreeSet::new();
    records.for_each(|record| record.visit_references(&mut |asset, _| _ = used.insert(asset.id)));
    used
}

pub fn value_to_ron(value: &Value, schema: Option<&Schema>) -> String {
    let mut writer = Writer::default();
    _ = writer.value(value, schema);
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    fn document(&mut self, document: &Document) -> Result {
        const PIECE: usize = 2048;
        let write = |piece: &[(super::RecordId, &Fields)]| {
            let (mut writer, own) =
                (Self { depth: 2, ..Self::default() }, piece.iter().filter(|(_, it)| it.instance().is_none()));
            _ = own.clone().try_for_each(|(id, record)| writer.record(document, *id, record));
            (writer.text, assets_of(own.map(|(_, record)| *record)))
        };
        let (pieces, used): (Vec<_>, Vec<_>) = document.sorted().par_chunks(PIECE).map(write).unzip();
        for comment in &document.comments.header {
            writeln!(self.text, "{comment}")?;
        }
        self.open('(');
        write!(self.line(), "kind: {:?},", document.format.kind)?;
        write!(self.line(), "version: {},", document.format.version)?;
        self.fields(&document.unknown, &[])?;
        self.line().push_str("assets: ");
        self.open('{');
        for (id, path) in BTreeSet::from_iter(used.into_iter().flatten())
            .iter()
            .filter_map(|id| document.asset_paths.get_key_value(id))
        {
            write!(self.line(), "\"{id}\": ")?;
            self.quoted(path)?;
            self.text.push(',');
        }
        self.close("},");
        self.line().push_str("records: ");
        self.open('{');
        self.text.reserve(pieces.iter().map(String::len).sum::<usize>() + 16);
        self.text.extend(pieces);
        self.close("},");
        self.close(")\n");
        Ok(())
    }

    fn record(&mut self, document: &Document, id: super::RecordId, record: &Fields) -> Result {
        for comment in document.comments.records.get(&id).into_iter().flatten() {
            self.line().push_str(comment);
        }
        write!(self.line(), "\"{id}\": ")?;
        self.open('(');
        self.fields(record, document.format.record().fields())?;
        self.close("),");
        Ok(())
    }

    fn line(&mut self) -> &mut String {
        self.text.push('\n');
        (0..self.depth).for_each(|_| self.text.push_str("    "));
        &mut self.text
    }

    fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
    }

    /// Always on a line of its own, so that a first field or item adds one line and changes none.
    fn close(&mut self, bracket: &str) {
        self.depth -= 1;
        self.line().push_str(bracket);
    }

    /// Known fields in the schema's order, then the rest by name.
    fn fields(&mut self, fields: &Fields, known: &[Field]) -> Result {
        for field in known {
            if let Some(value) = fields.get(&field.about.name) {
                self.field(&field.about.name, value, Some(&field.schema))?;
            }
        }
        let mut unknown = fields.iter().filter(|(name, _)| Field::find(known, name).is_none());
        unknown.try_for_each(|(name, value)| self.field(name, value, None))
    }

    fn field(&mut self, name: &str, value: &Value, schema: Option<&Schema>) -> Result {
        let is_plain = !name.starts_with(char::is_numeric) && !name.contains(['.', '+', '-']);
        let line = self.line();
        line.extend([if is_plain { "" } else { "r#" }, name, ": "]);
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
            Value::Struct(fields) => self.block(fields, schema.map_or(&[], Schema::fields))?,
            Value::Variant(name, fields) => {
                self.text.push_str(name);
                match schema.and_then(|schema| schema.variant(name)) {
                    _ if fields.is_empty() => {}
                    Some(variant) if variant.is_tuple() => self.inline(
                        variant.fields.iter().map(|field| (field.value_in(fields).clone(), Some(&field.schema))),
                    )?,
                    variant => self.block(fields, variant.map_or(&[], |variant| &variant.fields))?,
                }
            }
        }
        Ok(())
    }

    fn block(&mut self, fields: &Fields, known: &[Field]) -> Result {
        self.open('(');
        self.fields(fields, known)?;
        self.close(")");
        Ok(())
    }

    fn inline<'a>(&mut self, items: impl Iterator<Item = (Value, Option<&'a Schema>)>) -> Result {
        self.text.push('(');
        for (index, (value, schema)) in items.enumerate() {
            self.text.push_str(if index == 0 { "" } else { ", " });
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
