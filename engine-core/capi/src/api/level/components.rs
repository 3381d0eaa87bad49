//! Components
//!
//! A path names a component, built in or declared, or something in one: "Door", "Door.swing", "Light.kind.range",
//! "Patrol.stops.0". It passes through a choice to the fields of the present one, and through an optional value to its
//! content. Fields that the level leaves out have their defaults.
//!
//! JSON is as in the JSON export: an asset is its path, an entity its id, and a choice its name or {"Name": {fields}}.
//! The readers that `quintet codegen` writes take it. Setting anything in a component that the entity lacks adds it.

use std::ffi::c_char;

use engine_core::reflect::Value;
use serde_json::Value as Json;

use crate::api::basics::{quintet_entity, quintet_game};
use crate::boundary::calls::{act, answer, list, text};
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::names::interned;
use crate::boundary::pointers::{In, Out, Text};
use crate::objects::fields::{self, Found};
use crate::objects::session::{GAMES, Session};
use crate::status::quintet_status;

/// Reads what is at a path.
fn read<T>(
    game: quintet_game,
    entity: quintet_entity,
    path: &Text,
    convert: impl FnOnce(&Session, Found) -> Outcome<T>,
) -> Outcome<T> {
    let session = GAMES.take(game)?;
    let found = fields::find(session.game(), session.entity(entity)?, path.read("path")?)?;
    convert(&session, found)
}

fn write(game: quintet_game, entity: quintet_entity, path: &Text, json: &Json) -> Outcome<()> {
    let path = path.read("path")?;
    let mut session = GAMES.take(game)?;
    let entity = session.entity(entity)?;
    session.change(|game| fields::set(game, entity, path, json))
}

fn number_as_json(number: f64, name: &str) -> Outcome<Json> {
    if !number.is_finite() {
        return Err(Failure::bad_argument(format!("`{name}` is not finite")));
    }
    // A whole number suits a field of integers too.
    let whole = number as i64;
    Ok(if whole as f64 == number { whole.into() } else { number.into() })
}

/// Lists the names of its components.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_components(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<*const c_char>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let session = GAMES.take(game)?;
        out.extend(session.game().component_names(session.entity(entity)?).map(interned));
        Ok(())
    })
}

/// Tells whether it has a component.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_has(
    game: quintet_game,
    entity: quintet_entity,
    component: Text,
    out: Out<bool>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        Ok(fields::has(session.game(), session.entity(entity)?, component.read("component")?))
    })
}

/// Gives the nearest entity at or above it that has a component, or QUINTET_NONE. A trigger of several brushes has its
/// components on their parent.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_find_above(
    game: quintet_game,
    entity: quintet_entity,
    component: Text,
    out: Out<quintet_entity>,
) -> quintet_status {
    answer(out, || {
        let component = component.read("component")?;
        let session = GAMES.take(game)?;
        let mut lineage = std::iter::successors(Some(session.entity(entity)?), |below| session.game().parent(*below));
        let holder = lineage.find(|above| fields::has(session.game(), *above, component));
        Ok(holder.map_or(0, |holder| session.handle_of(holder)))
    })
}

/// Takes a component away. It is no failure if the entity lacks it.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_remove(game: quintet_game, entity: quintet_entity, component: Text) -> quintet_status {
    act(|| {
        let component = component.read("component")?;
        let mut session = GAMES.take(game)?;
        let entity = session.entity(entity)?;
        session.change(|game| game.remove_named(entity, component));
        Ok(())
    })
}

/// Gives a component, or anything in one, as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_json(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        write(&read(game, entity, &path, |session, found| Ok(found.to_json(session.game().catalog()).to_string()))?);
        Ok(())
    })
}

/// Sets a component, or anything in one, from JSON. The fields that an object leaves out keep their values, so "{}" adds
/// a component with its defaults. On a failure nothing is changed.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_json(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    json: Text,
) -> quintet_status {
    act(|| write(game, entity, &path, &fields::parse(json.read("json")?)?))
}

/// Gives a number of any kind; the number of a choice; or the bits of a set of flags.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_number(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<f64>,
) -> quintet_status {
    answer(out, || read(game, entity, &path, |_, found| found.number().ok_or_else(|| found.is_not("a number"))))
}

/// Sets a number. A field of integers takes only whole ones.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_number(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    value: f64,
) -> quintet_status {
    act(|| write(game, entity, &path, &number_as_json(value, "value")?))
}

/// Gives a switch.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_bool(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<bool>,
) -> quintet_status {
    answer(out, || {
        read(game, entity, &path, |_, found| match found.content() {
            Value::Bool(is_on) => Ok(*is_on),
            _ => Err(found.is_not("true or false")),
        })
    })
}

/// Sets a switch.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_bool(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    value: bool,
) -> quintet_status {
    act(|| write(game, entity, &path, &value.into()))
}

/// Lists the two to four numbers of a vector or a colour.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_vector(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        read(game, entity, &path, |_, found| {
            match found.content() {
                Value::Vector(floats) => out.extend(floats.iter().copied()),
                Value::Doubles(doubles) => out.extend(doubles.iter().map(|double| *double as f32)),
                _ => return Err(found.is_not("a vector")),
            }
            Ok(())
        })
    })
}

/// Sets a vector or a colour, from as many numbers as it has.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_vector(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    values: In<f32>,
    count: usize,
) -> quintet_status {
    act(|| {
        let values = values.read_array(count, 4, "values")?;
        let json: Outcome<Json> = values.into_iter().map(|value| number_as_json(value.into(), "values[]")).collect();
        write(game, entity, &path, &json?)
    })
}

/// Gives a text; the name of a choice; or the path of an asset, which is empty for none.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_text(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> quintet_status {
    text(out, capacity, length, |write| {
        read(game, entity, &path, |session, found| {
            match found.content() {
                Value::Text(text) | Value::Variant(text, _) => write(text),
                Value::Asset(asset) => write(&session.game().catalog().path_of(asset).unwrap_or_default()),
                _ => return Err(found.is_not("a text, a choice or an asset")),
            }
            Ok(())
        })
    })
}

/// Sets a text, a choice by its name, or an asset by its path. NULL clears an asset or an optional value.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_text(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    value: Text,
) -> quintet_status {
    act(|| write(game, entity, &path, &value.read_optional("value")?.into()))
}

/// Gives the entity that a field refers to, or QUINTET_NONE. References within a prefab lead to the same instance.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_entity(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<quintet_entity>,
) -> quintet_status {
    answer(out, || {
        read(game, entity, &path, |session, found| match found.content() {
            Value::Record(id) => Ok(session.handle_of_id(*id)),
            _ => Err(found.is_not("an entity")),
        })
    })
}

/// Has a field refer to an entity, or to none with QUINTET_NONE.
///
/// Changes the game.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_set_entity(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    value: quintet_entity,
) -> quintet_status {
    act(|| {
        let id = GAMES.take(game)?.optional_entity(value)?.map(|other| other.id().to_string());
        write(game, entity, &path, &id.into())
    })
}

/// Gives how many items a list has. An optional value has 1 or 0.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_length(
    game: quintet_game,
    entity: quintet_entity,
    path: Text,
    out: Out<usize>,
) -> quintet_status {
    answer(out, || {
        read(game, entity, &path, |_, found| match &found.value {
            Value::List(items) => Ok(items.len()),
            Value::Option(content) => Ok(content.is_some().into()),
            _ => Err(found.is_not("a list")),
        })
    })
}
