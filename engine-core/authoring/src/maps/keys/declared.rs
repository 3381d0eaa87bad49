//! Between keys and the fields of a component that a project declares.

use std::collections::BTreeMap;

use engine_core::document::{Format, Record, RecordId, value_from_ron, value_to_ron};
use engine_core::image::srgb;
use engine_core::level;
use engine_core::reflect::{About, Field, Fields, Flag, Kind, Name, Schema, Value, Variant, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CLASS, Keys, numbers_in, spaced};

/// Starts the last line of a tooltip that tells how a map spells a variant or a colour.
pub const SPELLING: &str = "In a map: ";
/// That line's end, for a colour in bytes.
pub const BYTES: &str = "0 to 255";

/// The components that a project declares, each by the class that it stands for.
pub struct Classes<'a> {
    by_name: FxHashMap<String, Class<'a>>,
    /// The `targetname`s that a reference may give.
    targets: FxHashSet<String>,
}

#[derive(Clone, Copy)]
struct Class<'a> {
    /// Its place among the declarations.
    rank: usize,
    name: &'a str,
    component: &'a Field,
}

/// What a reference to the entity with this `targetname` holds, until that has its id.
pub fn stand_in(targetname: &str) -> RecordId {
    RecordId::derived(format!("targetname {targetname}").as_bytes())
}

fn declared_in(format: &Format) -> impl Iterator<Item = &Field> {
    format.components().skip(level::format().components().count())
}

/// `func_door` and `FuncDoor` are one class.
fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn spelling(about: &About) -> Option<&str> {
    about.doc.lines().last()?.strip_prefix(SPELLING)
}

impl<'a> Classes<'a> {
    pub fn of(format: &'a Format, targets: FxHashSet<String>) -> Self {
        let class = |(rank, component): (usize, &'a Field)| Class {
            rank,
            name: format.name_in_files(&component.about.name),
            component,
        };
        let classes: Vec<_> = declared_in(format).enumerate().map(class).collect();
        let loosely = classes.iter().map(|class| (plain(class.name), *class));
        Self { by_name: loosely.chain(classes.iter().map(|class| (class.name.to_owned(), *class))).collect(), targets }
    }

    /// Moves keys into the component of their class, and into those that they name. Returns those that do not fit their fields.
    pub fn take_fields(&self, keys: &mut Keys, record: &mut Record) -> Vec<String> {
        let own = self.by_name.get(keys.class()).or(self.by_name.get(&plain(keys.class())));
        let mut misfits = own.map_or_else(Vec::new, |own| self.take_component(own.component, "", keys, record));
        let mut further: BTreeMap<_, _> =
            keys.0.iter().filter_map(|(key, value)| self.named_by(key, value)).map(|it| (it.rank, it)).collect();
        if let Some(own) = own {
            further.remove(&own.rank);
            // An export takes the first component for the class.
            if keys.class() == own.component.about.name && further.keys().all(|rank| *rank > own.rank) {
                keys.remove(CLASS);
            }
        }
        for Class { name, component, .. } in further.into_values() {
            if keys.get(name) == Some("1") {
                keys.remove(name);
            }
            misfits.extend(self.take_component(component, &format!("{name}."), keys, record));
        }
        misfits
    }

    /// The further component that a key belongs to. One in lower case, such as `light`, needs a field to be told from a plain key.
    fn named_by(&self, key: &str, value: &str) -> Option<Class<'a>> {
        let name = key.split_once('.').map_or(key, |(name, _)| name);
        let is_telling = name != key || (value == "1" && name.contains(char::is_uppercase));
        self.by_name.get(name).copied().filter(|class| is_telling && class.name == name)
    }

    fn take_component(&self, component: &Field, prefix: &str, keys: &mut Keys, record: &mut Record) -> Vec<String> {
        let mut misfits = Vec::new();
        let mut fields = Vec::new();
        for field in component.schema.fields().iter().filter(|field| field.about.name != CLASS) {
            let name = &field.about.name;
            let key = format!("{prefix}{name}");
            let Some(text) = keys.get(&key) else {
                // In a map, flags that are not given are off.
                if has_flags_on(field) {
                    fields.push((name.clone(), Value::Text(Name::default())));
                }
                continue;
            };
            let Some(value) = self.reference(text, &field.schema).or_else(|| value_of(text, field)) else {
                misfits.push(key);
                continue;
            };
            let is_repeated = keys.0.iter().filter(|(other, _)| *other == key).count() > 1;
            if !is_repeated {
                keys.remove(&key);
            }
            fields.push((name.clone(), value));
        }
        *record = record.with(&component.about.name, Some(Value::Struct(fields.into_iter().collect())));
        misfits
    }

    /// `None` unless the field refers to an entity, and the text names one or is empty.
    fn reference(&self, text: &str, schema: &Schema) -> Option<Value> {
        match &schema.kind {
            Kind::Record if text.is_empty() => Some(Value::Record(RecordId::default())),
            Kind::Record if self.targets.contains(text) => Some(Value::Record(stand_in(text))),
            Kind::Option(inner) if !text.is_empty() => Some(Value::Option(Some(self.reference(text, inner)?.into()))),
            _ => None,
        }
    }

    /// Adds the keys of a record's declared components. One of those is its class, and the others' keys begin with their names.
    ///
    /// `name_of` gives what an entity is called in another's key.
    pub fn add_keys(format: &Format, record: &Record, keys: &mut Keys, name_of: &mut dyn FnMut(RecordId) -> String) {
        for component in declared_in(format) {
            let Some(fields) = record.get(&component.about.name).and_then(Value::as_fields) else { continue };
            let name = format.name_in_files(&component.about.name);
            if keys.get(CLASS).is_none() {
                keys.set_class(name);
            }
            let prefix = if plain(keys.class()) == plain(name) { String::new() } else { format!("{name}.") };
            if !prefix.is_empty() {
                keys.set(name, "1");
            }
            for field in component.schema.fields() {
                if let Some(value) = written_value(field, fields) {
                    keys.set(&format!("{prefix}{}", field.about.name), text_of(value, field, name_of));
                }
            }
        }
    }
}

fn has_flags_on(field: &Field) -> bool {
    matches!(field.schema.kind, Kind::Flags(_)) && field.default.as_text().is_some_and(|names| !names.is_empty())
}

/// The game knows its own defaults, but for those of flags.
fn written_value<'a>(field: &'a Field, fields: &'a Fields) -> Option<&'a Value> {
    if has_flags_on(field) {
        return Some(field.value_in(fields)).filter(|value| value.as_text() != Some(""));
    }
    fields.get(&field.about.name)
}

/// `None` if the field cannot hold all that the text says.
pub fn value_of(text: &str, field: &Field) -> Option<Value> {
    let numbers = numbers_in(text);
    let is_all_numbers = numbers.len() == text.split_whitespace().count();
    let single = |number: f64| Some(number as f32).filter(|single| single.is_finite());
    let whole = || text.trim().parse::<i64>().ok();
    match &field.schema.kind {
        Kind::Text => Some(Value::Text(text.into())),
        Kind::Int { .. } => whole().map(Value::Int),
        Kind::Bool => match text.trim() {
            "0" | "false" => Some(Value::Bool(false)),
            "1" | "true" => Some(Value::Bool(true)),
            _ => None,
        },
        Kind::Float if is_all_numbers && numbers.len() == 1 => single(numbers[0]).map(Value::Float),
        Kind::Vector(length) if is_all_numbers && numbers.len() == *length => {
            let parts = numbers.iter().map(|it| if field.hints.color { color_part(*it, field) } else { single(*it) });
            Some(Value::Vector(Vector::new(&parts.collect::<Option<Vec<_>>>()?)))
        }
        Kind::Enum(variants) => variant_of(text, variants, &field.schema),
        Kind::Flags(flags) => flags_of(u64::try_from(whole()?).ok()?, flags),
        Kind::Option(_) if text.is_empty() => Some(Value::Option(None)),
        Kind::Option(schema) => {
            let inner = value_of(text, &Field { schema: Schema::clone(schema), ..field.clone() })?;
            Some(Value::Option(Some(inner.into())))
        }
        Kind::Float | Kind::Vector(_) => None,
        _ => value_from_ron(text, &field.schema),
    }
}

fn greatest_color(field: &Field) -> f64 {
    if spelling(&field.about) == Some(BYTES) { 255.0 } else { 1.0 }
}

fn color_part(number: f64, field: &Field) -> Option<f32> {
    let share = number / greatest_color(field);
    (0.0..=1.0).contains(&share).then(|| srgb::decoded(share as f32))
}

fn variant_of(text: &str, variants: &[Variant], schema: &Schema) -> Option<Value> {
    let is_meant = |variant: &&Variant| match spelling(&variant.about) {
        Some(spelt) => spelt == text,
        None => text.trim().parse() == Ok(variant.number),
    };
    let variant = variants.iter().find(is_meant);
    variant.map(|variant| variant.value(&Fields::default())).or_else(|| value_from_ron(text, schema))
}

fn flags_of(bits: u64, flags: &[Flag]) -> Option<Value> {
    let on: Vec<_> = flags.iter().filter(|flag| flag.bits != 0 && bits & flag.bits == flag.bits).collect();
    let known = on.iter().fold(0, |all, flag| all | flag.bits);
    let names: Vec<_> = on.iter().map(|flag| flag.about.name.as_str()).collect();
    (known == bits).then(|| Value::Text(names.join(" | ").into()))
}

fn text_of(value: &Value, field: &Field, name_of: &mut dyn FnMut(RecordId) -> String) -> String {
    let as_ron = || value_to_ron(value, Some(&field.schema));
    match (value, &field.schema.kind) {
        (Value::Text(_), Kind::Flags(flags)) => {
            let names: Vec<_> = value.flag_names().into_iter().flatten().collect();
            let on = flags.iter().filter(|flag| names.contains(&flag.about.name.as_str()));
            on.fold(0, |all, flag| all | flag.bits).to_string()
        }
        (Value::Text(text), _) => text.to_string(),
        (Value::Bool(is_on), _) => u8::from(*is_on).to_string(),
        (Value::Float(number), _) => number.to_string(),
        (Value::Vector(parts), _) if field.hints.color => {
            let greatest = greatest_color(field);
            let decimals = if greatest > 1.0 { 0 } else { 5 };
            spaced(parts.iter().map(|part| f64::from(srgb::encoded(*part)) * greatest), decimals)
        }
        (Value::Vector(parts), _) => parts.iter().map(f32::to_string).collect::<Vec<_>>().join(" "),
        (Value::Variant(name, own), _) if own.is_empty() => match field.schema.variant(name) {
            Some(variant) => spelling(&variant.about).map_or(variant.number.to_string(), str::to_owned),
            None => as_ron(),
        },
        (Value::Record(id), _) => name_of(*id),
        (Value::Option(None), _) => String::new(),
        (Value::Option(Some(inner)), Kind::Option(schema)) => {
            text_of(inner, &Field { schema: Schema::clone(schema), ..field.clone() }, name_of)
        }
        _ => as_ron(),
    }
}
