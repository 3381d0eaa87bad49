//! Holds the numbers of a file to the ranges that the inspector holds them to.

use crate::reflect::{Field, Fields, Value};

/// The dotted name of the first number that is out of its range, and the cause. Items of lists are not looked at.
pub(super) fn first_misfit(known: &[Field], values: &Fields) -> Option<(String, String)> {
    known.iter().find_map(|field| match field.value_in(values) {
        Value::Float(number) => Some((field.about.name.to_string(), cause(field, *number)?)),
        Value::Struct(inner) => {
            let (name, cause) = first_misfit(field.schema.fields(), inner)?;
            Some((format!("{}.{name}", field.about.name), cause))
        }
        _ => None,
    })
}

fn cause(field: &Field, number: f32) -> Option<String> {
    let [min, max] = [field.hints.min, field.hints.max].map(|limit| limit.map(|limit| limit as f32));
    let rule = match (min, max) {
        _ if !number.is_finite() => "a finite number".to_owned(),
        (Some(min), _) if number < min => format!("at least {min}"),
        (_, Some(max)) if number > max => format!("at most {max}"),
        _ => return None,
    };
    Some(format!("is {number}, but must be {rule}"))
}
