//! Reads JSON into values, led by a schema.

use serde_json::{Map, Value as Json};

use super::misfit::Misfit;
use super::undeclared::patch_undeclared;
use crate::assets::{AssetRef, Catalog};
use crate::document::value_from_ron;
use crate::reflect::{Field, Fields, Flag, Kind, Schema, Value, Variant, Vector};
use crate::text::listed;

/// A value of a known type. A field that is left out has its default.
pub fn read(schema: &Schema, json: &Json, catalog: &Catalog) -> Result<Value, Misfit> {
    patch(schema, &schema.default, json, catalog)
}

/// As [`read`], but a field that is left out stays as it is in `old`. A list is replaced whole.
pub fn patch(schema: &Schema, old: &Value, json: &Json, catalog: &Catalog) -> Result<Value, Misfit> {
    let read = match (&schema.kind, json) {
        (Kind::Bool, _) => json.as_bool().map(Value::Bool),
        (Kind::Int { min, max }, _) => whole_number(json).filter(|int| (min..=max).contains(&int)).map(Value::Int),
        (Kind::Float, _) => float(json).map(Value::Float),
        (Kind::Double, _) => json.as_f64().map(Value::Double),
        (Kind::Text, Json::String(text)) => Some(Value::Text(text.into())),
        (Kind::Vector(len), _) => axes(json, *len, float).map(|axes| Value::Vector(Vector::new(&axes))),
        (Kind::Doubles(len), _) => axes(json, *len, Json::as_f64).map(|axes| Value::Doubles(axes.into())),
        (Kind::Record, Json::Null) => Some(Value::Record(Default::default())),
        (Kind::Record, Json::String(id)) => id.parse().ok().map(Value::Record),
        (Kind::Asset, Json::Null) => Some(Value::Asset(AssetRef::default())),
        (Kind::Asset, Json::String(path)) => Some(Value::Asset(asset(path, catalog)?)),
        (Kind::Option(_), Json::Null) => Some(Value::Option(None)),
        (Kind::Option(inner), _) => {
            let old = if let Value::Option(Some(content)) = old { content } else { &inner.default };
            Some(Value::Option(Some(patch(inner, old, json, catalog)?.into())))
        }
        (Kind::List(item), Json::Array(items)) => Some(list(item, items, catalog)?),
        (Kind::Struct(known), Json::Object(given)) => Some(structure(known, old, given, catalog)?),
        (Kind::Enum(_), Json::String(name)) => schema.variant_by_any_name(name).map(|it| chosen(it, old)),
        (Kind::Enum(_), Json::Object(given)) => variant_with_fields(schema, old, given, catalog)?,
        (Kind::Flags(known), Json::Array(names)) => Some(flags(known, names)?),
        (Kind::Raw, _) => Some(patch_undeclared(Some(old), json, catalog)?),
        _ => None,
    };
    read.ok_or_else(|| Misfit::new(format!("should be {}", expectation(schema))))
}

/// What a value of this type is in JSON, to complete "should be …".
fn expectation(schema: &Schema) -> String {
    match &schema.kind {
        Kind::Vector(len) | Kind::Doubles(len) => format!("an array of {len} finite numbers"),
        Kind::Record => "an entity's id, or null".to_owned(),
        Kind::Asset => "an asset's path, or null".to_owned(),
        Kind::List(_) => "an array".to_owned(),
        Kind::Struct(_) => "an object".to_owned(),
        Kind::Flags(_) => "an array of names".to_owned(),
        _ => schema.expectation(),
    }
}

/// Many writers of JSON have only doubles, and so may write 3 as `3.0`.
fn whole_number(json: &Json) -> Option<i64> {
    const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let is_whole = |double: &f64| double.fract() == 0.0 && double.abs() <= MAX_EXACT;
    json.as_i64().or_else(|| json.as_f64().filter(is_whole).map(|double| double as i64))
}

fn float(json: &Json) -> Option<f32> {
    Some(json.as_f64()? as f32).filter(|float| float.is_finite())
}

fn axes<T>(json: &Json, len: usize, number: fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    json.as_array().filter(|axes| axes.len() == len)?.iter().map(number).collect()
}

fn asset(path: &str, catalog: &Catalog) -> Result<AssetRef, Misfit> {
    if path.is_empty() {
        return Ok(AssetRef::default());
    }
    if let Some(entry) = catalog.at(path) {
        return Ok(entry.id.into());
    }
    // Both a file's name and a part's can hold the sign.
    let split_at = |(at, _)| Some(AssetRef { id: catalog.at(&path[..at])?.id, part: Some(path[at + 1..].into()) });
    let found = path.match_indices('#').find_map(split_at);
    found.ok_or_else(|| Misfit::new(format!("names \"{path}\", and there is no such asset")))
}

fn list(item: &Schema, items: &[Json], catalog: &Catalog) -> Result<Value, Misfit> {
    let read_item = |(index, json)| read(item, json, catalog).map_err(|misfit| misfit.within(index));
    items.iter().enumerate().map(read_item).collect::<Result<_, _>>().map(Value::List)
}

fn flags(known: &[Flag], names: &[Json]) -> Result<Value, Misfit> {
    let mut set = Value::Text("".into());
    for name in names {
        let Some(flag) = known.iter().find(|flag| *name == flag.about.name.as_str()) else {
            let known = listed(known.iter().map(|flag| &flag.about.name));
            return Err(Misfit::new(format!("has no flag {name}; its flags are {known}")));
        };
        set = set.with_flag(known, &flag.about.name, true);
    }
    Ok(set)
}

fn structure(known: &[Field], old: &Value, given: &Map<String, Json>, catalog: &Catalog) -> Result<Value, Misfit> {
    let all = fields(known, old.as_fields().cloned().unwrap_or_default(), given, catalog)?;
    let kept = all.iter().filter(|(name, value)| !Field::find(known, name).is_some_and(|field| field.omits(value)));
    Ok(Value::Struct(kept.map(|(name, value)| (name.clone(), value.clone())).collect()))
}

/// `all` with the `given` fields. One that the schema lacks is taken only if `all` has it, as else it is likely a slip.
fn fields(known: &[Field], mut all: Fields, given: &Map<String, Json>, catalog: &Catalog) -> Result<Fields, Misfit> {
    for (name, json) in given {
        let field = Field::find_by_any_name(known, name);
        let value = match (field, all.get(name)) {
            (Some(field), _) => known_field(field, field.value_in(&all), json, catalog),
            (None, Some(old)) => patch_undeclared(Some(old), json, catalog),
            (None, None) => {
                let known = listed(known.iter().map(|field| &field.about.name));
                Err(Misfit::new(format!("is not known; the fields here are {known}")))
            }
        };
        let value = value.map_err(|misfit| misfit.within(name))?;
        all = all.with(field.map_or(name.as_str(), |field| &field.about.name), Some(value));
    }
    Ok(all)
}

fn known_field(field: &Field, old: &Value, json: &Json, catalog: &Catalog) -> Result<Value, Misfit> {
    // A file's value that did not fit is kept as text, of which some parts may still be read.
    let Value::Raw(text) = old else { return patch(&field.schema, old, json, catalog) };
    let old = value_from_ron(text, &field.schema).unwrap_or_else(|| field.default.clone());
    patch(&field.schema, &old, json, catalog)
}

/// `variant` with the fields that it has in `old`, or with its defaults if `old` is another.
fn chosen(variant: &Variant, old: &Value) -> Value {
    match old.as_variant() {
        Some((name, _)) if variant.about.name == name => old.clone(),
        _ => variant.value(&Fields::default()),
    }
}

/// `None` unless `given` is one variant's name with an object.
fn variant_with_fields(
    schema: &Schema,
    old: &Value,
    given: &Map<String, Json>,
    catalog: &Catalog,
) -> Result<Option<Value>, Misfit> {
    let Some((name, Json::Object(content))) = given.iter().next().filter(|_| given.len() == 1) else { return Ok(None) };
    let Some(variant) = schema.variant_by_any_name(name) else { return Ok(None) };
    let start = chosen(variant, old).as_variant().map(|(_, fields)| fields.clone()).unwrap_or_default();
    let all = fields(&variant.fields, start, content, catalog).map_err(|misfit| misfit.within(name))?;
    Ok(Some(variant.value(&all)))
}
