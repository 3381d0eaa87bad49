//! Components as scripts see them, led by their schemas.

use glam::Vec3;
use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::assets::AssetRef;
use crate::reflect::{Field, Fields, Kind, Schema, Value, Vector};
use crate::runtime::{Entity, Game};

pub fn number(value: &Dynamic) -> Result<f32, String> {
    let float = value.as_float().or_else(|_| value.as_int().map(|int| int as f64));
    match float {
        Ok(float) if (float as f32).is_finite() => Ok(float as f32),
        _ => Err(format!("expected a finite number, not `{value}`")),
    }
}

fn double(value: &Dynamic) -> Result<f64, String> {
    let float = value.as_float().or_else(|_| value.as_int().map(|int| int as f64));
    float.ok().filter(|float| float.is_finite()).ok_or_else(|| format!("expected a finite number, not `{value}`"))
}

fn map_of(game: &Game, known: &[Field], given: &Fields) -> Dynamic {
    let mut map = Map::new();
    for field in known {
        map.insert(field.about.name.as_str().into(), to_script(game, &field.schema, field.value_in(given)));
    }
    map.into()
}

pub fn to_script(game: &Game, schema: &Schema, value: &Value) -> Dynamic {
    match (&schema.kind, value) {
        (_, Value::Bool(on)) => (*on).into(),
        (_, Value::Int(int)) => (*int).into(),
        (_, Value::Float(float)) => f64::from(*float).into(),
        (_, Value::Double(double)) => (*double).into(),
        // A script's vectors are not doubles, so they would round these.
        (_, Value::Doubles(doubles)) => doubles.iter().map(|it| (*it).into()).collect::<Array>().into(),
        (Kind::Flags(_), _) => value.flag_names().into_iter().flatten().map(Into::into).collect::<Array>().into(),
        (_, Value::Text(text)) => text.as_str().into(),
        (_, Value::Vector(vector)) if vector.len() == 3 => Dynamic::from(Vec3::from_slice(vector)),
        (_, Value::Vector(vector)) => vector.iter().map(|it| f64::from(*it).into()).collect::<Array>().into(),
        (_, Value::Record(id)) => game.entity(*id).map_or(Dynamic::UNIT, Dynamic::from),
        (_, Value::Asset(asset)) => game.catalog().path_of(asset).map_or(Dynamic::UNIT, Into::into),
        (Kind::Option(inner), Value::Option(Some(it))) => to_script(game, inner, it),
        (Kind::List(item), Value::List(items)) => {
            items.iter().map(|it| to_script(game, item, it)).collect::<Array>().into()
        }
        (_, Value::Struct(given)) => map_of(game, schema.fields(), given),
        (_, Value::Variant(name, _)) if schema.fields_of(value).is_empty() => name.as_str().into(),
        (_, Value::Variant(name, given)) => {
            Map::from([(name.as_str().into(), map_of(game, schema.fields_of(value), given))]).into()
        }
        _ => Dynamic::UNIT,
    }
}

fn fields_from(game: &Game, known: &[Field], given: &Dynamic) -> Result<Fields, String> {
    let map = given.read_lock::<Map>().ok_or_else(|| format!("expected a map, not `{given}`"))?;
    let fields = map.iter().map(|(name, value)| {
        let field = Field::find(known, name).ok_or_else(|| format!("there is no field `{name}`"))?;
        Ok((field.about.name.clone(), from_script(game, &field.schema, value)?))
    });
    fields.collect()
}

/// `text` is an asset's path, which may have `#` and the name of a part after it.
fn asset_from(game: &Game, text: &str) -> Result<AssetRef, String> {
    let (path, part) = match text.split_once('#') {
        Some((path, part)) if game.catalog().at(text).is_none() => (path, Some(part.into())),
        _ => (text, None),
    };
    let entry = game.catalog().at(path).ok_or_else(|| format!("there is no asset at {path}"))?;
    Ok(AssetRef { id: entry.id, part })
}

/// From a map of a variant's name to its fields. `None` if `given` is no such map.
fn variant_from(game: &Game, schema: &Schema, given: &Dynamic) -> Result<Option<Value>, String> {
    let Some(map) = given.read_lock::<Map>() else { return Ok(None) };
    for (name, fields) in map.iter() {
        if let Some(variant) = schema.variant(name) {
            return Ok(Some(variant.value(&fields_from(game, &variant.fields, fields)?)));
        }
    }
    Ok(None)
}

pub fn from_script(game: &Game, schema: &Schema, given: &Dynamic) -> Result<Value, String> {
    let text = given.read_lock::<ImmutableString>();
    let items = given.read_lock::<Array>();
    let value = match (&schema.kind, text.as_deref(), items.as_deref()) {
        (Kind::Bool, ..) => given.as_bool().ok().map(Value::Bool),
        (Kind::Int { min, max }, ..) => given.as_int().ok().filter(|int| (min..=max).contains(&int)).map(Value::Int),
        (Kind::Float, ..) => Some(Value::Float(number(given)?)),
        (Kind::Double, ..) => Some(Value::Double(double(given)?)),
        (Kind::Doubles(len), _, Some(items)) if items.len() == *len => {
            Some(Value::Doubles(items.iter().map(double).collect::<Result<_, _>>()?))
        }
        (Kind::Text, Some(text), _) => Some(Value::Text(text.as_str().into())),
        (Kind::Flags(_), _, Some(names)) => {
            Some(Value::Text(names.iter().map(Dynamic::to_string).collect::<Vec<_>>().join(" | ").into()))
        }
        (Kind::Vector(len), _, Some(items)) if items.len() == *len => {
            Some(Value::Vector(Vector::new(&items.iter().map(number).collect::<Result<Vec<_>, _>>()?)))
        }
        (Kind::Vector(3), ..) => {
            given.read_lock::<Vec3>().filter(|it| it.is_finite()).map(|it| Value::Vector(Vector::new(it.as_ref())))
        }
        (Kind::Record | Kind::Asset | Kind::Option(_), ..) if given.is_unit() => Some(schema.default.clone()),
        (Kind::Record, ..) => given.read_lock::<Entity>().map(|it| Value::Record(it.id())),
        (Kind::Asset, Some(text), _) => Some(Value::Asset(asset_from(game, text)?)),
        (Kind::Option(inner), ..) => Some(Value::Option(Some(from_script(game, inner, given)?.into()))),
        (Kind::List(item), _, Some(items)) => {
            Some(Value::List(items.iter().map(|it| from_script(game, item, it)).collect::<Result<_, _>>()?))
        }
        (Kind::Struct(known), ..) => Some(Value::Struct(fields_from(game, known, given)?)),
        (Kind::Enum(_), Some(name), _) => schema.variant(name).map(|it| it.value(&Fields::default())),
        (Kind::Enum(_), ..) => variant_from(game, schema, given)?,
        _ => None,
    };
    value.ok_or_else(|| format!("expected {}, not `{given}`", schema.expectation().replace(" in round brackets", "")))
}
