//! Seeded edits that suit a document of any kind.

use authoring::{OpenDocument, Transaction};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::reflect::{Schema, Step, Value, Vector};
use fastrand::Rng;

/// The paths of the numbers, switches and texts in a value, whether they are written or left at their default.
fn collect_leaf_paths(schema: &Schema, value: &Value, path: &[Step], found: &mut Vec<Vec<Step>>) {
    match value {
        Value::Float(_) | Value::Bool(_) | Value::Vector(_) | Value::Text(_) => found.push(path.to_vec()),
        Value::Struct(fields) | Value::Variant(_, fields) => {
            for field in
                schema.fields_of(value).iter().filter(|it| !it.optional || fields.get(&it.about.name).is_some())
            {
                let inner = [path, &[Step::Field(field.about.name.clone())]].concat();
                collect_leaf_paths(&field.schema, field.value_in(fields), &inner, found);
            }
        }
        _ => {}
    }
}

fn change_field(tx: &mut Transaction, id: RecordId, record: &Record, random: &mut Rng) {
    let mut paths = Vec::new();
    let number = random.i16(..) as f32 / 7.0;
    collect_leaf_paths(tx.document().format().record(), &Value::Struct(record.clone()), &[], &mut paths);
    let text: String = (0..4).map(|_| random.choice(['a', '"', '\\', '\n', 'é', '/', '*', ')']).unwrap()).collect();
    tx.edit(id, &random.choice(paths).unwrap(), &|old| match old {
        Value::Bool(on) => Value::Bool(!on),
        Value::Vector(vector) => Value::Vector(Vector::new(&vec![number; vector.len()])),
        Value::Text(_) => Value::Text(text.as_str().into()),
        _ => Value::Float(number),
    });
}

/// Adds, deletes, renames, reparents or changes one record, as one undo step.
pub fn edit(document: &mut OpenDocument, random: &mut Rng) {
    let hierarchy = Hierarchy::new(document);
    let all = hierarchy.with_descendants(&hierarchy.children(None).collect::<Vec<_>>());
    let id = random.choice(&all).copied();
    let other = random.choice(&all).copied();
    let record = id.and_then(|id| document.record(id)).cloned().unwrap_or_default();
    let edit = |tx: &mut Transaction| {
        match (random.u8(..10), id) {
            (0, Some(id)) if all.len() > 3 => {
                for id in hierarchy.with_descendants(&[id]) {
                    tx.remove(id);
                }
            }
            (1, Some(id)) => tx.insert(id, record.with_name(&format!("Name {}", random.u32(..)))),
            (2 | 3, Some(id)) => {
                let parent = other.filter(|other| hierarchy.lineage(*other).all(|above| above != id));
                tx.insert(id, record.with_place(parent, "V"));
            }
            (5.., Some(id)) => change_field(tx, id, &record, random),
            _ => tx.insert(RecordId(uuid::Uuid::from_u128(random.u128(1..))), record.with_place(other, "W")),
        }
        Ok(())
    };
    document.transact("Edit", edit).unwrap();
}

pub fn edited(document: &Document, count: usize, random: &mut Rng) -> Document {
    let mut open = OpenDocument::untitled(document.clone());
    for _ in 0..count {
        edit(&mut open, random);
    }
    open.stored()
}
