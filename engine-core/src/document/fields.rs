//! A record's fields by their dotted names, such as `Light.kind.range`, with values as RON.
//!
//! Overrides, conflicts and differences all name fields this way. It reaches into data that no schema explains too.

use std::collections::BTreeSet;

use super::{Format, Record, value_from_ron, value_to_ron};
use crate::reflect::{Field, Fields, Kind, Name, Ron, Schema, Value};

/// Raw text that is a struct, as a struct of raw fields. Anything else as it is.
pub fn opened(value: &Value) -> Value {
    match value {
        Value::Raw(text) if text.starts_with('(') => {
            let any_struct = Schema::unnamed(Kind::Struct(Vec::new()), Value::Struct(Fields::default()));
            value_from_ron(text, &any_struct).unwrap_or_else(|| value.clone())
        }
        _ => value.clone(),
    }
}

/// The fields of a struct or of a variant.
fn parts(value: &Value) -> Option<&Fields> {
    if let Value::Struct(fields) | Value::Variant(_, fields) = value { Some(fields) } else { None }
}

/// One field of a value: its description if the schema has one, and its value or else its default.
fn part<'a>(schema: Option<&'a Schema>, value: &Value, name: &str) -> (Option<&'a Field>, Option<Value>) {
    let field = schema.and_then(|schema| Field::find(schema.fields_of(value), name));
    let stored = parts(value).and_then(|fields| fields.get(name));
    let default = field.filter(|field| !field.optional).map(|field| &field.default);
    (field, stored.or(default).cloned())
}

/// `value` with the field at `path` set, or taken away if `new` is empty. `None` if what would hold it is not there.
fn with_part(schema: Option<&Schema>, value: &Value, path: &str, new: &Ron) -> Option<Value> {
    let value = opened(value);
    let fields = parts(&value)?;
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let (field, old) = part(schema, &value, name);
    let field_schema = field.map(|field| &field.schema);
    let new = if !rest.is_empty() {
        Some(with_part(field_schema, &old?, rest, new)?)
    } else if new.0.is_empty() {
        None
    } else {
        let typed = field_schema.and_then(|schema| value_from_ron(&new.0, schema));
        Some(typed.unwrap_or_else(|| Value::Raw(new.0.clone())))
    };
    // A variant holds all its fields, while a struct leaves out those at their default.
    if let Value::Variant(variant, _) = &value {
        let new = new.or_else(|| field.map(|field| field.default.clone()));
        return Some(Value::Variant(variant.clone(), fields.with(name, new)));
    }
    let new = new.filter(|new| !field.is_some_and(|field| field.omits(new)));
    Some(Value::Struct(fields.with(name, new)))
}

/// Adds to `found` the path of each smallest field in which two values at `path` differ.
fn differing(schema: Option<&Schema>, a: &Value, b: &Value, path: &str, found: &mut Vec<String>) {
    if a.is_like(b) {
        return;
    }
    let a = opened(a);
    let b = opened(b);
    let (left, right) = match (&a, &b) {
        (Value::Struct(left), Value::Struct(right)) => (left, right),
        (Value::Variant(name, left), Value::Variant(other_name, right)) if name == other_name => (left, right),
        _ => {
            found.push(path.to_owned());
            return;
        }
    };
    let only_right = right.iter().filter(|(name, _)| left.get(name).is_none());
    for (name, _) in left.iter().chain(only_right) {
        let inner_path = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        let (field, in_a) = part(schema, &a, name);
        let (_, in_b) = part(schema, &b, name);
        match (in_a, in_b) {
            (Some(in_a), Some(in_b)) => differing(field.map(|field| &field.schema), &in_a, &in_b, &inner_path, found),
            _ => found.push(inner_path),
        }
    }
}

/// RON cut at its quotation marks, with no spaces or trailing commas outside strings.
fn without_layout(text: &str) -> Vec<String> {
    // An escaped quote does not end a string.
    let text = text.replace(r"\\", r"\u{5c}").replace("\\\"", r"\u{22}");
    let mut pieces = Vec::new();
    for (index, piece) in text.split('"').enumerate() {
        let is_in_string = index % 2 == 1;
        if is_in_string {
            pieces.push(piece.to_owned());
        } else {
            pieces.push(piece.split_whitespace().collect::<String>().replace(",)", ")").replace(",]", "]"));
        }
    }
    pieces
}

impl Value {
    /// Equal, but for the layout of raw text.
    #[doc(hidden)]
    pub fn is_like(&self, other: &Self) -> bool {
        self == other || matches!((self, other), (Self::Raw(a), Self::Raw(b)) if without_layout(a) == without_layout(b))
    }
}

#[doc(hidden)]
impl Format {
    /// A field's description if it has one, and its value or else its default.
    pub fn field(&self, record: &Record, path: &str) -> Option<(Option<&Field>, Value)> {
        let mut names = path.split('.');
        let mut found = part(Some(&self.record), &Value::Struct(record.clone()), names.next()?);
        for name in names {
            let (holder, value) = found;
            found = part(holder.map(|field| &field.schema), &opened(&value?), name);
        }
        let (field, value) = found;
        Some((field, value?))
    }

    /// A field's value as text, which is empty if the record has no such field.
    pub fn field_ron(&self, record: &Record, path: &str) -> Ron {
        let Some((field, value)) = self.field(record, path) else { return Ron::default() };
        Ron(value_to_ron(&value, field.map(|field| &field.schema)).into())
    }

    /// `record` with a field set, or taken away if `new` is empty. `None` if what would hold the field is not there.
    pub fn with_field(&self, record: &Record, path: &str, new: &Ron) -> Option<Record> {
        with_part(Some(&self.record), &Value::Struct(record.clone()), path, new)?.as_fields().cloned()
    }

    /// The smallest fields in which two records differ. A vector or a list counts as one.
    pub fn differing_fields(&self, a: &Record, b: &Record) -> Vec<String> {
        let mut found = Vec::new();
        differing(Some(&self.record), &Value::Struct(a.clone()), &Value::Struct(b.clone()), "", &mut found);
        found
    }

    /// Turns a record that was read by `old` into one of this format.
    pub fn retyping<'a>(&'a self, old: &'a Self) -> impl Fn(&Record) -> Record + 'a {
        let retype = self.as_written().retyping_as_written(old.as_written());
        move |record| self.with_keys(&retype(&old.with_names(record)))
    }

    fn schema_of(&self, name: &str) -> Option<&Schema> {
        Field::find(self.record.fields(), name).map(|field| &field.schema)
    }

    /// The names, current or former, of the components that this format reads in another way than `old` does.
    fn changed_since<'a>(&'a self, old: &'a Self) -> BTreeSet<&'a str> {
        let mut changed = BTreeSet::new();
        for component in self.components().chain(old.components()) {
            for name in component.about.formerly.iter().chain([&component.about.name]) {
                let now = Field::find_by_any_name(self.record.fields(), name).map(|field| &field.schema);
                if now != old.schema_of(name) {
                    changed.insert(name.as_str());
                }
            }
        }
        changed
    }

    pub(super) fn retyping_as_written<'a>(&'a self, old: &'a Self) -> impl Fn(&Record) -> Record + 'a {
        let changed = self.changed_since(old);
        let has_former_names = self.has_former_names();
        move |record| {
            let mut retyped = record.clone();
            let mut values = Vec::new();
            for (name, value) in record.iter().filter(|(name, _)| changed.contains(name.as_str())) {
                retyped = retyped.with(name, None);
                values.push(self.retyped(record, name, value, old.schema_of(name)));
            }
            for (name, value) in values {
                retyped = retyped.with(&name, Some(value));
            }
            if has_former_names { self.with_current_paths(&retyped) } else { retyped }
        }
    }

    /// One component of `record` as this format has it, under its current name.
    fn retyped(&self, record: &Record, name: &Name, value: &Value, old: Option<&Schema>) -> (Name, Value) {
        let text = value_to_ron(value, old);
        let is_free = |field: &&Field| field.about.name == *name || record.get(&field.about.name).is_none();
        let field = Field::find_by_any_name(self.record.fields(), name).filter(is_free);
        if let Some(field) = field
            && let Some(typed) = value_from_ron(&text, &field.schema)
        {
            return (field.about.name.clone(), typed);
        }
        match value {
            Value::Raw(_) => (name.clone(), value.clone()),
            // Raw text is written as it is, so it needs the indentation of a component.
            _ => (name.clone(), Value::Raw(text.replace('\n', "\n            ").into())),
        }
    }
}
