//! Components, and what is in them, by dotted paths.

use engine_core::assets::Catalog;
use engine_core::document::{near_name, opened};
use engine_core::reflect::{Field, Kind, Schema, Step, Value};
use engine_core::runtime::{Entity, Game};
use engine_core::{Reflect, json};
use serde_json::Value as Json;

use crate::boundary::failure::{Failure, Outcome};

/// What a path leads to.
pub struct Found<'a> {
    path: &'a str,
    /// `None` for what nothing declares.
    schema: Option<&'a Schema>,
    pub value: Value,
}

/// An optional value's content, if it has that.
fn opened_option<'a, 'b>(schema: Option<&'a Schema>, value: &'b Value) -> Option<(&'a Schema, &'b Value)> {
    match (&schema?.kind, value) {
        (Kind::Option(inner), Value::Option(Some(content))) => Some((inner, content)),
        _ => None,
    }
}

/// What nothing declares is kept as text. A plain value in it can still be told.
fn understood(value: Value, catalog: &Catalog) -> Value {
    let Value::Raw(_) = value else { return value };
    match json::write_unknown(&value, catalog) {
        Json::Bool(is_on) => Value::Bool(is_on),
        Json::Number(number) => number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Double)).unwrap_or(value),
        Json::String(text) => Value::Text(text.into()),
        _ => value,
    }
}

impl<'a> Found<'a> {
    /// The value, or its content if it is optional and has that.
    pub fn content(&self) -> &Value {
        opened_option(self.schema, &self.value).map_or(&self.value, |(_, content)| content)
    }

    pub fn is_not(&self, wanted: &str) -> Failure {
        match self.value {
            Value::Option(None) => Failure::not_found(format!("`{}` is not set", self.path)),
            _ => Failure::bad_argument(format!("`{}` is not {wanted}", self.path)),
        }
    }

    pub fn to_json(&self, catalog: &Catalog) -> Json {
        match self.schema {
            Some(schema) => json::write(schema, &self.value, catalog),
            None => json::write_unknown(&self.value, catalog),
        }
    }

    pub fn number(&self) -> Option<f64> {
        let schema = opened_option(self.schema, &self.value).map(|(inner, _)| inner).or(self.schema);
        match (self.content(), schema.map(|schema| &schema.kind)) {
            (Value::Int(int), _) => Some(*int as f64),
            (Value::Float(float), _) => Some((*float).into()),
            (Value::Double(double), _) => Some(*double),
            (Value::Variant(name, _), _) => Some(schema?.variant(name)?.number as f64),
            (set, Some(Kind::Flags(flags))) => {
                let on = set.flag_names()?.filter_map(|name| flags.iter().find(|flag| flag.about.name == name));
                Some(on.fold(0, |bits, flag| bits | flag.bits) as f64)
            }
            _ => None,
        }
    }

    /// The field or the item of this name. `note` is told of each step to it.
    fn part(&self, name: &str, note: &mut impl FnMut(Step)) -> Option<Self> {
        if let Some((inner, content)) = opened_option(self.schema, &self.value) {
            note(Step::Index(0));
            return Self { path: self.path, schema: Some(inner), value: content.clone() }.part(name, note);
        }
        let (schema, value) = match (self.schema.map(|schema| &schema.kind), &opened(&self.value)) {
            (Some(Kind::List(item)), Value::List(items)) => {
                let index = name.parse().ok()?;
                note(Step::Index(index));
                (Some(&**item), items.get::<usize>(index)?.clone())
            }
            (_, holder @ (Value::Struct(fields) | Value::Variant(_, fields))) => {
                match self.schema.and_then(|schema| Field::find(schema.fields_of(holder), name)) {
                    Some(field) => {
                        note(Step::Field(field.about.name.clone()));
                        (Some(&field.schema), field.value_in(fields).clone())
                    }
                    None => (None, fields.get(name)?.clone()),
                }
            }
            _ => return None,
        };
        Some(Self { path: self.path, schema, value })
    }

    /// Follows the rest of its path, after the component's name.
    fn follow(mut self, mut note: impl FnMut(Step)) -> Outcome<Self> {
        let path = self.path;
        let mut followed = component_of(path).len();
        for name in path.split('.').skip(1) {
            let missing = || Failure::not_found(format!("`{}` {}", &path[..followed], self.lack_of(name)));
            self = self.part(name, &mut note).ok_or_else(missing)?;
            followed += name.len() + 1;
        }
        Ok(self)
    }

    /// Why it has no part of this name, to follow its own name.
    fn lack_of(&self, name: &str) -> String {
        let schema = opened_option(self.schema, &self.value).map(|(inner, _)| inner).or(self.schema);
        match self.content() {
            Value::Option(None) => format!("is not set, so it has no `{name}`"),
            Value::List(items) => format!("has no item `{name}`; its length is {}", items.len()),
            holder => {
                let known = schema.map_or(&[][..], |schema| schema.fields_of(holder));
                format!("has no field `{name}`{}", hint(name, known.iter().map(|field| field.about.name.as_str())))
            }
        }
    }
}

/// What to add to a message about an unknown name, if that is nearly a known one.
fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    near_name(name, known).map_or_else(String::new, |meant| format!("; is `{meant}` meant?"))
}

fn component_of(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

/// The key under which records hold a component, what describes that, and the entity's own.
fn stored<'a>(game: &'a Game, entity: Entity, component: &'a str) -> (&'a str, Option<&'a Field>, Option<&'a Value>) {
    let format = game.document().format();
    let key = format.key_of(component);
    let field = Field::find(format.record().fields(), key);
    if key.starts_with('@') || field.is_some_and(|field| !field.optional) {
        return (key, None, None);
    }
    (key, field, game.document().record(entity.id()).and_then(|record| record.get(key)))
}

pub fn has(game: &Game, entity: Entity, component: &str) -> bool {
    stored(game, entity, component).2.is_some()
}

pub fn find<'a>(game: &'a Game, entity: Entity, path: &'a str) -> Outcome<Found<'a>> {
    let component = component_of(path);
    let (_, field, value) = stored(game, entity, component);
    let value = value.ok_or_else(|| {
        let hint = hint(component, game.component_names(entity));
        Failure::not_found(format!("the entity has no component \"{component}\"{hint}"))
    })?;
    let found = Found { path, schema: field.map(|field| &field.schema), value: value.clone() }.follow(drop)?;
    Ok(Found { value: understood(found.value, game.catalog()), ..found })
}

pub fn set(game: &mut Game, entity: Entity, path: &str, json: &Json) -> Outcome<()> {
    let component = component_of(path);
    let (key, field, old) = stored(game, entity, component);
    let Some(field) = field.filter(|_| path != component) else {
        if field.is_none() && old.is_none() {
            let format = game.document().format();
            let hint = hint(component, format.components().map(|known| format.name_in_files(&known.about.name)));
            return Err(Failure::not_found(format!("no component \"{component}\" is built in or declared{hint}")));
        }
        let nested = path.rsplit('.').take(path.matches('.').count());
        let fields = nested.fold(json.clone(), |inner, name| Json::from_iter([(name, inner)]));
        let outcome = game.set_json(entity, component, &fields);
        return outcome.map(drop).map_err(|misfit| Failure::bad_argument(misfit.to_string()));
    };
    let old = old.unwrap_or(&field.default);
    let mut steps = Vec::new();
    let found = Found { path, schema: Some(&field.schema), value: old.clone() }.follow(|step| steps.push(step))?;
    let cannot = || Failure::bad_argument(format!("`{path}` is not declared; set the whole component as JSON"));
    let new = json::patch(found.schema.ok_or_else(cannot)?, &found.value, json, game.catalog())
        .map_err(|misfit| Failure::bad_argument(misfit.within(path).to_string()))?;
    let whole = field.schema.edited(old, &steps, &|_| new.clone()).ok_or_else(cannot)?;
    let key = key.to_owned();
    game.change(entity, |record| record.with(&key, Some(whole)));
    Ok(())
}

pub fn parse(text: &str) -> Outcome<Json> {
    serde_json::from_str(text).map_err(|error| Failure::bad_argument(format!("`json` cannot be read: {error}")))
}

pub fn typed<T: Reflect>(json: &Json, catalog: &Catalog) -> Outcome<T> {
    let value = json::read(&T::schema(), json, catalog).map_err(|misfit| Failure::bad_argument(misfit.to_string()))?;
    Ok(T::from_value(&value).unwrap_or_default())
}
