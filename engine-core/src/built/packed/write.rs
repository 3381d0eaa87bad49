//! Packs a document. The same records always give the same bytes.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAGIC, VERSION, tag};
use crate::document::{Document, Record};
use crate::reflect::{Fields, Value};

const RECORDS_PER_BLOCK: usize = 1024;

/// The contents of a document's packed file. A level should have its prefabs filled in.
pub fn pack(document: &Document) -> Vec<u8> {
    let records = document.sorted();
    let names = names_in(records.iter().map(|(_, record)| *record));
    let indices = names.iter().copied().zip(0..).collect();
    let mut file = Writer { bytes: MAGIC.to_vec(), names: &indices };
    file.count(VERSION);
    file.count(names.len());
    for name in &names {
        file.text(name);
    }
    file.count(document.asset_paths.len());
    for (id, path) in &document.asset_paths {
        file.bytes.extend(id.0.as_bytes());
        file.text(path);
    }
    let shared = file.shared_values(records.iter().map(|(_, record)| *record));
    let blocks = records.chunks(RECORDS_PER_BLOCK);
    file.count(blocks.len());
    for records in blocks {
        let mut block = Writer { bytes: Vec::new(), names: &indices };
        block.count(records.len());
        for (id, record) in records {
            block.bytes.extend(id.0.as_bytes());
            block.record(record, &shared);
        }
        file.count(block.bytes.len());
        file.bytes.extend(block.bytes);
    }
    file.bytes
}

/// The names of all fields and variants.
fn names_in<'a>(records: impl Iterator<Item = &'a Record>) -> BTreeSet<&'a str> {
    let mut names = FxHashSet::default();
    for record in records {
        add_names_of_fields(record, &mut names);
    }
    names.into_iter().collect()
}

fn add_names_of_fields<'a>(fields: &'a Fields, names: &mut FxHashSet<&'a str>) {
    for (name, value) in fields.iter() {
        names.insert(name);
        add_names(value, names);
    }
}

fn add_names<'a>(value: &'a Value, names: &mut FxHashSet<&'a str>) {
    match value {
        Value::Option(Some(content)) => add_names(content, names),
        Value::List(items) => {
            for item in items.iter() {
                add_names(item, names);
            }
        }
        Value::Struct(fields) => add_names_of_fields(fields, names),
        Value::Variant(name, fields) => {
            names.insert(name);
            add_names_of_fields(fields, names);
        }
        _ => {}
    }
}

/// The index of each shared value, by its bytes.
type SharedValues = FxHashMap<Vec<u8>, usize>;

struct Writer<'a> {
    bytes: Vec<u8>,
    names: &'a FxHashMap<&'a str, usize>,
}

impl Writer<'_> {
    fn count(&mut self, mut count: usize) {
        while count >= 0x80 {
            self.bytes.push(count as u8 | 0x80);
            count >>= 7;
        }
        self.bytes.push(count as u8);
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes.extend(text.as_bytes());
    }

    fn name(&mut self, name: &str) {
        self.count(self.names[name]);
    }

    fn bytes_of(&self, value: &Value) -> Vec<u8> {
        let mut alone = Writer { bytes: Vec::new(), names: self.names };
        alone.value(value);
        alone.bytes
    }

    /// Writes the components that come more than once, in the order of their second use.
    fn shared_values<'a>(&mut self, records: impl Iterator<Item = &'a Record>) -> SharedValues {
        let mut seen = FxHashSet::default();
        let mut shared = SharedValues::default();
        let mut table = Vec::<u8>::new();
        for (_, value) in records.flat_map(Fields::iter).filter(|(_, value)| value.as_fields().is_some()) {
            let Some(again) = seen.replace(self.bytes_of(value)) else { continue };
            if !shared.contains_key(&again) {
                table.extend(&again);
                shared.insert(again, shared.len());
            }
        }
        self.count(shared.len());
        self.bytes.extend(table);
        shared
    }

    fn record(&mut self, record: &Record, shared: &SharedValues) {
        self.count(record.iter().count());
        for (name, value) in record.iter() {
            self.name(name);
            let start = self.bytes.len();
            self.value(value);
            if let Some(index) = shared.get(&self.bytes[start..]) {
                self.bytes.truncate(start);
                self.bytes.push(tag::SHARED);
                self.count(*index);
            }
        }
    }

    fn fields(&mut self, fields: &Fields) {
        self.count(fields.iter().count());
        for (name, value) in fields.iter() {
            self.name(name);
            self.value(value);
        }
    }

    fn value(&mut self, value: &Value) {
        self.bytes.push(tag_of(value));
        match value {
            Value::Bool(_) | Value::Option(None) => {}
            Value::Int(int) => self.bytes.extend(int.to_le_bytes()),
            Value::Float(float) => self.bytes.extend(float.to_le_bytes()),
            Value::Double(double) => self.bytes.extend(double.to_le_bytes()),
            Value::Doubles(doubles) => {
                self.count(doubles.len());
                self.bytes.extend(doubles.iter().flat_map(|double| double.to_le_bytes()));
            }
            Value::Text(text) => self.text(text),
            Value::Vector(vector) => {
                self.count(vector.len());
                self.bytes.extend(vector.iter().flat_map(|float| float.to_le_bytes()));
            }
            Value::Record(id) => self.bytes.extend(id.0.as_bytes()),
            Value::Asset(asset) => {
                self.bytes.extend(asset.id.0.as_bytes());
                if let Some(part) = &asset.part {
                    self.text(part);
                }
            }
            Value::Option(Some(content)) => self.value(content),
            Value::List(items) => {
                self.count(items.len());
                for item in items.iter() {
                    self.value(item);
                }
            }
            Value::Struct(fields) => self.fields(fields),
            Value::Variant(name, fields) => {
                self.name(name);
                self.fields(fields);
            }
            Value::Raw(text) => self.text(text),
        }
    }
}

fn tag_of(value: &Value) -> u8 {
    match value {
        Value::Bool(false) => tag::FALSE,
        Value::Bool(true) => tag::TRUE,
        Value::Int(_) => tag::INT,
        Value::Float(_) => tag::FLOAT,
        Value::Double(_) => tag::DOUBLE,
        Value::Doubles(_) => tag::DOUBLES,
        Value::Text(_) => tag::TEXT,
        Value::Vector(_) => tag::VECTOR,
        Value::Record(_) => tag::RECORD,
        Value::Asset(asset) if asset.part.is_none() => tag::ASSET,
        Value::Asset(_) => tag::PART_OF_ASSET,
        Value::Option(None) => tag::NONE,
        Value::Option(Some(_)) => tag::SOME,
        Value::List(_) => tag::LIST,
        Value::Struct(_) => tag::STRUCT,
        Value::Variant(..) => tag::VARIANT,
        Value::Raw(_) => tag::RAW,
    }
}
