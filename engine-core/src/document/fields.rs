//! A record's fields by their dotted names, such as `Light.kind.range`, with values as RON.
//!
//! Overrides, conflicts and differences all name fields this way. It reaches into data that no schema explains too.

use super::{Format, Record, value_from_ron, value_to_ron};
use crate::reflect::{Field, Fields, Kind, Name, Ron, Schema, Value};

/// Raw text that is a struct, as a struct of raw fields. Anything else as it is.
pub fn opened(value: &Value) -> Value {
    match value {
        Value::Raw(text) if text.starts_with('(') => {
            value_from_ron(text, &Schema::unnamed(Kind::Struct(Vec::new()), Value::Struct(Fields::default())))
                .unwrap_or_else(|| value.clone())
        }
        _ => value.clone(),
    }
}

fn parts(value: &Value) -> Option<&Fields> {
    if let Value::Struct(fields) | Value::Variant(_, fields) = value { Some(fields) } else { None }
}

/// One field of a value, or its default.
fn part<'a>(schema: Option<&'a Schema>, value: &Value, name: &str) -> (Option<&'a Field>, Option<Value>) {
    let field = schema.and_then(|schema| Field::find(schema.fields_of(value), name));
    (
        field,
        parts(value)
            .and_then(|fields| fields.get(name))
            .or(field.filter(|it| !it.optional).map(|it| &it.default))
            .cloned(),
    )
}

fn with_part(schema: Option<&Schema>, value: &Value, path: &str, new: &Ron) -> Option<Value> {
    let (value, (name, rest)) = (opened(value), path.split_once('.').unwrap_or((path, "")));
    let (fields, (field, old)) = (parts(&value)?, part(schema, &value, name));
    let inner = field.map(|field| &field.schema);
    let new = match rest {
        "" if new.0.is_empty() => None,
        "" => Some(inner.and_then(|schema| value_from_ron(&new.0, schema)).unwrap_or(Value::Raw(new.0.clone()))),
        _ => Some(with_part(inner, &old?, rest, new)?),
    };
    Some(match &value {
        Value::Variant(variant, _) => {
            Value::Variant(variant.clone(), fields.with(name, new.or(field.map(|it| it.default.clone()))))
        }
        _ => Value::Struct(fields.with(name, new.filter(|new| !field.is_some_and(|field| field.omits(new))))),
    })
}

fn differing(schema: Option<&Schema>, [a, b]: [&Value; 2], path: &str, found: &mut Vec<String>) {
    if a.is_like(b) {
        return;
    }
    let [a, b] = [a, b].map(opened);
    let variant = |value: &Value| value.as_variant().map(|(name, _)| name.to_owned());
    let Some((left, right)) = parts(&a).zip(parts(&b)).filter(|_| variant(&a) == variant(&b)) else {
        return found.push(path.to_owned());
    };
    for (name, _) in left.iter().chain(right.iter().filter(|(name, _)| left.get(name).is_none())) {
        let inner = if path.is_empty() { name.to_string() } else { format!("{path}.{name}") };
        match [&a, &b].map(|side| part(schema, side, name)) {
            [(field, Some(a)), (_, Some(b))] => differing(field.map(|it| &it.schema), [&a, &b], &inner, found),
            _ => found.push(inner),
        }
    }
}

impl Value {
    /// Equal, but for the layout of raw text.
    #[doc(hidden)]
    pub fn is_like(&self, other: &Self) -> bool {
        let bare = |text: &str| {
            // An escaped quote does not end a string.
            let text = text.replace(r"\\", r"\u{5c}").replace("\\\"", r"\u{22}");
            let pieces = text.split('"').enumerate().map(|(at, piece)| {
                if at % 2 == 0 {
                    piece.split_whitespace().collect::<String>().replace(",)", ")").replace(",]", "]")
                } else {
                    piece.to_owned()
                }
            });
            pieces.collect::<Vec<_>>()
        };
        self == other || matches!((self, other), (Self::Raw(a), Self::Raw(b)) if bare(a) == bare(b))
    }
}

#[doc(hidden)]
impl Format {
    /// A field's value, its default counted, with its description if it has one.
    pub fn field(&self, record: &Record, path: &str) -> Option<(Option<&Field>, Value)> {
        let mut names = path.split('.');
        let (field, value) = part(Some(&self.record), &Value::Struct(record.clone()), names.next()?);
        names.try_fold((field, value?), |(field, value), name| {
            let (field, value) = part(field.map(|it| &it.schema), &opened(&value), name);
            Some((field, value?))
        })
    }

    pub fn field_ron(&self, record: &Record, path: &str) -> Ron {
        Ron(self
            .field(record, path)
            .map(|(field, value)| value_to_ron(&value, field.map(|it| &it.schema)))
            .unwrap_or_default()
            .into())
    }

    /// `None` if what would hold the field is not there.
    pub fn with_field(&self, record: &Record, path: &str, new: &Ron) -> Option<Record> {
        with_part(Some(&self.record), &Value::Struct(record.clone()), path, new)?.as_fields().cloned()
    }

    /// The smallest fields in which two records differ. A vector or a list counts as one.
    pub fn differing_fields(&self, a: &Record, b: &Record) -> Vec<String> {
        let mut found = Vec::new();
        differing(Some(&self.record), [&Value::Struct(a.clone()), &Value::Struct(b.clone())], "", &mut found);
        found
    }

    /// Turns a record that was read by `old` into one of this format.
    pub fn retyping<'a>(&'a self, old: &'a Self) -> impl Fn(&Record) -> Record + 'a {
        let retype = self.as_written().retyping_as_written(old.as_written());
        move |record| self.with_keys(&retype(&old.with_names(record)))
    }

    fn retyping_as_written<'a>(&'a self, old: &'a Self) -> impl Fn(&Record) -> Record + 'a {
        let find = |format: &'a Self, name: &str| Field::find(format.record.fields(), name).map(|field| &field.schema);
        let abouts = self.components().chain(old.components()).map(|field| &field.about);
        let names = abouts.flat_map(|about| about.formerly.iter().chain([&about.name])).map(Name::as_str);
        let changed: std::collections::BTreeSet<_> = names
            .filter(|name| {
                let now = Field::find_by_any_name(self.record.fields(), name).map(|field| &field.schema);
                now != find(old, name)
            })
            .collect();
        let has_former_names = self.has_former_names();
        move |record| {
            let mut retyped = record.clone();
            let mut values = Vec::new();
            for (name, value) in record.iter().filter(|(name, _)| changed.contains(name.as_str())) {
                retyped = retyped.with(name, None);
                values.push(self.retyped(record, name, value, find(old, name)));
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
            _ => (name.clone(), Value::Raw(text.replace('\n', "\n            ").into())),
        }
    }
}
