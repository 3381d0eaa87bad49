//! JSON for which there is no schema. It becomes RON text, as it would be in a file.

use serde_json::{Map, Value as Json};

use super::misfit::Misfit;
use super::write::write_unknown;
use crate::assets::Catalog;
use crate::document::{opened, value_to_ron};
use crate::reflect::{Fields, Value};

/// A field that is left out stays as it is in `old`.
///
/// JSON cannot tell an enum or an asset from text, so what is given as it was read keeps its own text too.
pub fn patch_undeclared(old: Option<&Value>, json: &Json, catalog: &Catalog) -> Result<Value, Misfit> {
    if let Some(old) = old
        && write_unknown(old, catalog) == *json
    {
        return Ok(old.clone());
    }
    let text = match json {
        Json::Null => "None".to_owned(),
        Json::Bool(_) | Json::Number(_) => json.to_string(),
        Json::String(text) => value_to_ron(&Value::Text(text.into()), None),
        Json::Array(items) => array(old, items, catalog)?,
        Json::Object(given) => {
            let old = old.and_then(|old| opened(old).as_fields().cloned());
            value_to_ron(&Value::Struct(object(old.unwrap_or_default(), given, catalog)?), None)
        }
    };
    Ok(Value::Raw(text.into()))
}

/// A vector keeps its round brackets.
fn array(old: Option<&Value>, items: &[Json], catalog: &Catalog) -> Result<String, Misfit> {
    let mut texts = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let value = patch_undeclared(None, item, catalog).map_err(|misfit| misfit.within(index))?;
        texts.push(value_to_ron(&value, None));
    }
    let is_tuple = old.is_some_and(|old| value_to_ron(old, None).starts_with('('));
    let texts = texts.join(", ");
    Ok(if is_tuple { format!("({texts})") } else { format!("[{texts}]") })
}

fn object(mut all: Fields, given: &Map<String, Json>, catalog: &Catalog) -> Result<Fields, Misfit> {
    for (name, json) in given {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_.+-".contains(letter);
        let is_name = !name.is_empty() && name.chars().all(is_allowed);
        if !is_name && all.get(name).is_none() {
            return Err(Misfit::new("cannot be a field's name; use letters, digits and _").within(name));
        }
        let value = patch_undeclared(all.get(name), json, catalog).map_err(|misfit| misfit.within(name))?;
        all = all.with(name, Some(value));
    }
    Ok(all)
}
