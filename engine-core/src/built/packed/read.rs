//! Unpacks a document. No count in the file is trusted for allocation.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use uuid::Uuid;

use super::{MAGIC, VERSION, tag};
use crate::Diagnostic;
use crate::document::{Document, Format, Record};
use crate::id::{AssetId, AssetRef, RecordId};
use crate::reflect::{Fields, Name, Value, Vector};

/// Twice what a document's text may have.
const MAX_DEPTH: usize = 128;
/// In a vector.
const MAX_AXES: usize = 4;

/// Reads the bytes of a packed file. `path` only names the source in diagnostics.
pub fn unpack(bytes: &[u8], path: &Path, format: &Arc<Format>) -> Result<Document, Diagnostic> {
    let refusal = |cause: &str| Diagnostic::error(path, format!("{cause}; run `quintet build` again"));
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| refusal("this is not a packed document"))?;
    let mut input = Input(rest);
    if input.count().is_some_and(|version| version != VERSION) {
        return Err(refusal("it was packed by another version of Quintet"));
    }
    read_document(input, format).ok_or_else(|| refusal("the file is damaged or cut off"))
}

fn read_document(mut input: Input, format: &Arc<Format>) -> Option<Document> {
    let names = input.list(|input| input.text().map(Name::new))?;
    if !names.is_sorted_by(|first, second| first < second) {
        return None;
    }
    let asset_paths = input.list(|input| Some((AssetId(input.id()?), input.text()?.to_owned())))?;
    let mut decoder = Decoder::new(&names, &[]);
    let shared = input.list(|input| decoder.value(input, 1))?;
    let blocks = input.list(Input::counted_bytes)?;
    if !input.0.is_empty() {
        return None;
    }
    let read_block = |block: &[u8]| Decoder::new(&names, &shared).block(Input(block));
    let blocks: Vec<_> = blocks.into_par_iter().map(read_block).collect::<Option<_>>()?;
    let count = blocks.iter().map(Vec::len).sum();
    let mut records = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
    records.extend(blocks.into_iter().flatten());
    let has_repeated_ids = records.len() != count;
    if has_repeated_ids {
        return None;
    }
    let mut document = Document::of_records(format.clone(), records);
    document.asset_paths.extend(asset_paths);
    Some(document)
}

/// The bytes that have not been read yet. Each method gives `None` if they do not hold what it reads.
struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn count(&mut self) -> Option<usize> {
        let mut count = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            count |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return count.try_into().ok();
            }
        }
        None
    }

    fn counted_bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.0.split_off(..length)
    }

    fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.counted_bytes()?).ok()
    }

    fn id(&mut self) -> Option<Uuid> {
        self.array().map(Uuid::from_bytes)
    }

    fn float(&mut self) -> Option<f32> {
        Some(f32::from_le_bytes(self.array()?)).filter(|float| float.is_finite())
    }

    fn double(&mut self) -> Option<f64> {
        Some(f64::from_le_bytes(self.array()?)).filter(|double| double.is_finite())
    }

    /// A vector's numbers, and how many of them it has.
    fn axes<T: Copy + Default>(&mut self, number: fn(&mut Self) -> Option<T>) -> Option<([T; MAX_AXES], usize)> {
        let count = self.count()?;
        let mut axes = [T::default(); MAX_AXES];
        for axis in axes.get_mut(..count)? {
            *axis = number(self)?;
        }
        Some((axes, count))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }
}

struct Decoder<'a> {
    names: &'a [Name],
    shared: &'a [Value],
    /// Those of the structs that are being read, so that each struct allocates only once.
    open_fields: Vec<(Name, Value)>,
}

impl<'a> Decoder<'a> {
    fn new(names: &'a [Name], shared: &'a [Value]) -> Self {
        Self { names, shared, open_fields: Vec::new() }
    }

    fn block(&mut self, mut input: Input) -> Option<Vec<(RecordId, Record)>> {
        let records = input.list(|input| Some((RecordId(input.id()?).some()?, self.fields(input, 0)?)))?;
        input.0.is_empty().then_some(records)
    }

    /// `depth` is 0 for a record's own fields.
    fn fields(&mut self, input: &mut Input, depth: usize) -> Option<Fields> {
        let start = self.open_fields.len();
        let mut last_index = None;
        for _ in 0..input.count()? {
            let index = input.count()?;
            if Some(index) <= last_index {
                return None;
            }
            last_index = Some(index);
            let value = self.value(input, depth)?;
            self.open_fields.push((self.names.get(index)?.clone(), value));
        }
        Some(Fields::from_sorted(self.open_fields.drain(start..).collect()))
    }

    fn value(&mut self, input: &mut Input, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        Some(match input.byte()? {
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::INT => Value::Int(i64::from_le_bytes(input.array()?)),
            tag::FLOAT => Value::Float(input.float()?),
            tag::DOUBLE => Value::Double(input.double()?),
            tag::DOUBLES => {
                let (axes, count) = input.axes(Input::double)?;
                Value::Doubles(axes[..count].into())
            }
            tag::TEXT => Value::Text(input.text()?.into()),
            tag::VECTOR => {
                let (axes, count) = input.axes(Input::float)?;
                Value::Vector(Vector::new(&axes[..count]))
            }
            tag::RECORD => Value::Record(RecordId(input.id()?)),
            tag::ASSET => Value::Asset(AssetId(input.id()?).into()),
            tag::PART_OF_ASSET => Value::Asset(AssetRef { id: AssetId(input.id()?), part: Some(input.text()?.into()) }),
            tag::NONE => Value::Option(None),
            tag::SOME => Value::Option(Some(self.value(input, depth + 1)?.into())),
            tag::LIST => Value::List(input.list(|input| self.value(input, depth + 1))?.into()),
            tag::STRUCT => Value::Struct(self.fields(input, depth + 1)?),
            tag::VARIANT => Value::Variant(self.names.get(input.count()?)?.clone(), self.fields(input, depth + 1)?),
            tag::RAW => Value::Raw(input.text()?.into()),
            tag::SHARED if depth == 0 => self.shared.get(input.count()?)?.clone(),
            _ => return None,
        })
    }
}
