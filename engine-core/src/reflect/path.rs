//! Reaching into a value beside its schema.

use super::{Field, Fields, Kind, Name, Schema, Value};

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A field of a struct or of the current variant.
    Field(Name),
    /// An item of a list, an axis of a vector, or (as 0) the content of an option.
    Index(usize),
}

impl Schema {
    /// The fields that `value` can have: a struct's, or its current variant's.
    pub fn fields_of(&self, value: &Value) -> &[Field] {
        match value {
            Value::Variant(name, _) => self.variant(name).map_or(&[], |variant| &variant.fields),
            _ => self.fields(),
        }
    }

    /// `value` with every field that is left out, at any depth, at its default.
    #[must_use]
    pub fn filled(&self, value: &Value) -> Value {
        let fill = |given: &Fields| {
            let is_present = |field: &&Field| !field.optional || given.get(&field.about.name).is_some();
            let known = self.fields_of(value).iter().filter(is_present);
            let filled = known.map(|field| (field.about.name.clone(), field.schema.filled(field.value_in(given))));
            // A later value replaces an earlier one, so only unknown fields stay as given.
            given.iter().map(|(name, value)| (name.clone(), value.clone())).chain(filled).collect()
        };
        match (&self.kind, value) {
            (Kind::List(item), Value::List(items)) => Value::List(items.iter().map(|it| item.filled(it)).collect()),
            (Kind::Option(inner), Value::Option(Some(content))) => Value::Option(Some(inner.filled(content).into())),
            (_, Value::Struct(given)) => Value::Struct(fill(given)),
            (_, Value::Variant(name, given)) => Value::Variant(name.clone(), fill(given)),
            _ => value.clone(),
        }
    }

    /// A copy of `value` with `change` applied at `path`; `None` if the value has no such part.
    pub fn edited(&self, value: &Value, path: &[Step], change: &dyn Fn(&Value) -> Value) -> Option<Value> {
        let Some((step, rest)) = path.split_first() else { return Some(change(value)) };
        Some(match (step, &self.kind, value) {
            (Step::Field(name), _, Value::Struct(fields) | Value::Variant(_, fields)) => {
                let field = Field::find(self.fields_of(value), name)?;
                let new = field.schema.edited(field.value_in(fields), rest, change)?;
                match value {
                    // An edit that changes nothing does not write a default out.
                    _ if new == *field.value_in(fields) => value.clone(),
                    Value::Variant(variant, _) => Value::Variant(variant.clone(), fields.with(name, Some(new))),
                    _ if field.omits(&new) => Value::Struct(fields.with(name, None)),
                    _ => Value::Struct(fields.with(name, Some(new))),
                }
            }
            (Step::Index(index), Kind::List(item), Value::List(items)) => {
                let mut items = items.to_vec();
                items[*index] = item.edited(items.get(*index)?, rest, change)?;
                Value::List(items.into())
            }
            (Step::Index(_), Kind::Option(inner), Value::Option(Some(content))) => {
                Value::Option(Some(inner.edited(content, rest, change)?.into()))
            }
            (Step::Index(axis), _, Value::Vector(vector)) => {
                let Value::Float(new) = change(&Value::Float(*vector.get(*axis)?)) else { return None };
                let mut vector = *vector;
                vector[*axis] = new;
                Value::Vector(vector)
            }
            (Step::Index(axis), _, Value::Doubles(doubles)) => {
                let Value::Double(new) = change(&Value::Double(*doubles.get(*axis)?)) else { return None };
                let mut doubles = doubles.to_vec();
                doubles[*axis] = new;
                Value::Doubles(doubles.into())
            }
            _ => return None,
        })
    }

    /// Reports the path of each smallest part in which `a` and `b` differ, starting from `path`.
    pub fn differences(&self, a: &Value, b: &Value, path: &mut Vec<Step>, report: &mut dyn FnMut(&[Step])) {
        if a == b {
            return;
        }
        let mut descend = |step: Step, schema: &Schema, a: &Value, b: &Value| {
            path.push(step);
            schema.differences(a, b, path, report);
            path.pop();
        };
        match (&self.kind, a, b) {
            (_, Value::Struct(left), Value::Struct(right)) | (_, Value::Variant(_, left), Value::Variant(_, right))
                if a.as_variant().map(|(name, _)| name) == b.as_variant().map(|(name, _)| name) =>
            {
                for field in self.fields_of(a) {
                    let a = field.value_in(left);
                    let b = field.value_in(right);
                    // Most of a record's components are absent from both, and then these are one default.
                    if !std::ptr::eq(a, b) {
                        descend(Step::Field(field.about.name.clone()), &field.schema, a, b);
                    }
                }
            }
            (Kind::List(item), Value::List(left), Value::List(right)) if left.len() == right.len() => {
                for (index, (a, b)) in left.iter().zip(right.iter()).enumerate() {
                    descend(Step::Index(index), item, a, b);
                }
            }
            (Kind::Option(inner), Value::Option(Some(a)), Value::Option(Some(b))) => {
                descend(Step::Index(0), inner, a, b);
            }
            (_, Value::Vector(left), Value::Vector(right)) => {
                for (axis, (a, b)) in left.iter().zip(right.iter()).enumerate() {
                    descend(Step::Index(axis), self, &Value::Float(*a), &Value::Float(*b));
                }
            }
            (_, Value::Doubles(left), Value::Doubles(right)) => {
                for (axis, (a, b)) in left.iter().zip(right.iter()).enumerate() {
                    descend(Step::Index(axis), self, &Value::Double(*a), &Value::Double(*b));
                }
            }
            _ => report(path),
        }
    }
}
