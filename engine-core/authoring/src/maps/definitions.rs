//! An FGD file's classes as declared components.

use std::collections::BTreeSet;

use engine_core::declared;
use engine_core::document::Document;
use engine_core::reflect::{About, Field, Fields, Flag, Hints, Kind, Reflect, Schema, Value, Variant};
use glam::{Vec2, Vec3};
use quake_formats::fgd::{Choice, Class, ClassKind, Property};

use super::keys::declared::{BYTES, SPELLING, value_of};
use super::keys::{CLASS, numbers_in};

/// A component for each class. Their bases must have been filled in.
pub fn components(classes: &[Class]) -> Result<Document, String> {
    let is_crowded = |class: &&Class| {
        let sizes = class.properties.iter().map(|property| property.choices.len());
        sizes.chain([class.properties.len()]).any(|size| size > declared::MAX_SIBLINGS)
    };
    if classes.len() > declared::MAX_SIBLINGS {
        return Err(format!("it has {} classes, over the limit of {}", classes.len(), declared::MAX_SIBLINGS));
    }
    if let Some(class) = classes.iter().find(is_crowded) {
        return Err(format!("{} is over the limit of {} keys or choices", class.name, declared::MAX_SIBLINGS));
    }
    let mut names = Identifiers::default();
    let schemas: Vec<_> = classes.iter().map(|class| component(class, &names.next(&class.name))).collect();
    Ok(declared::document(&schemas))
}

/// Hands out names that RON can hold, and that all differ.
#[derive(Default)]
struct Identifiers(BTreeSet<String>);

impl Identifiers {
    fn next(&mut self, wanted: &str) -> String {
        let mut stem = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if !declared::is_name(&stem) {
            stem.insert(0, '_');
        }
        let mut name = stem.clone();
        while !self.0.insert(name.clone()) {
            name = format!("{stem}_{}", self.0.len() + name.len());
        }
        name
    }

    /// From a label: "Starts open (rare)" gives `StartsOpenRare`.
    fn next_for(&mut self, choice: &Choice) -> String {
        const MAX_WORDS: usize = 6;
        let words = choice.label.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.take(MAX_WORDS).map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        self.next(if name.is_empty() { &choice.value } else { &name })
    }
}

fn component(class: &Class, name: &str) -> Schema {
    let mut names = Identifiers::default();
    // The entity's transform holds its origin.
    let properties = class.properties.iter().filter(|property| !["origin", CLASS].contains(&property.key.as_str()));
    let fields = properties.map(|property| field(property, &names.next(&property.key))).collect();
    let tint = class.color.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
    Schema {
        about: About::new(name, &class.name, &class.description),
        icon: if class.kind == ClassKind::Solid { "cube-transparent" } else { "map-pin" }.into(),
        tint: tint.unwrap_or_default().into(),
        ..Schema::unnamed(Kind::Struct(fields), Value::Struct(Fields::default()))
    }
}

fn with_spelling(description: &str, spelling: &str) -> String {
    format!("{description}\n{SPELLING}{spelling}").trim_start().to_owned()
}

fn field(property: &Property, name: &str) -> Field {
    let numbers = numbers_in(&property.default);
    let is_color = property.kind.starts_with("color") && numbers.len() < 4;
    let is_in_bytes = is_color && (property.kind == "color255" || numbers.iter().any(|number| *number > 1.0));
    let doc = if is_in_bytes { with_spelling(&property.description, BYTES) } else { property.description.clone() };
    let schema = match property.kind.as_str() {
        "integer" | "int" | "node_id" | "node_dest" if numbers.iter().all(|it| it.fract() == 0.0) => i64::schema(),
        "integer" | "int" | "float" => f32::schema(),
        "boolean" | "bool" => bool::schema(),
        "vector" | "vec3" | "angle" | "origin" | "vecline" if numbers.len() != 1 => Vec3::schema(),
        "vec2" => Vec2::schema(),
        "flags" => flags(property),
        _ if is_color => Vec3::schema(),
        _ if !property.choices.is_empty() => choices(property),
        _ => String::schema(),
    };
    let mut field = Field {
        about: About::new(name, &property.label, &doc),
        default: schema.default.clone(),
        schema,
        hints: Hints { color: is_color, ..Hints::default() },
        optional: false,
        is_declared: true,
    };
    let default = default_of(property);
    match value_of(&default, &field) {
        Some(value) => field.default = value,
        None if !property.default.is_empty() => return self::field(&as_text(property), name),
        None => {}
    }
    field
}

/// For a key whose own default does not fit its type.
fn as_text(property: &Property) -> Property {
    Property { kind: "string".to_owned(), choices: Vec::new(), ..property.clone() }
}

fn default_of(property: &Property) -> String {
    if property.kind == "flags" {
        let on = property.choices.iter().filter(|flag| flag.is_on).filter_map(|flag| flag.value.parse::<u32>().ok());
        return on.fold(0, |all, bits| all | bits).to_string();
    }
    // A game takes a key that is not given for zero.
    let is_zero = property.default.is_empty() && property.choices.iter().any(|choice| choice.value == "0");
    if is_zero { "0".to_owned() } else { property.default.clone() }
}

fn flags(property: &Property) -> Schema {
    let mut names = Identifiers::default();
    let flag = |choice: &Choice| {
        let bits = choice.value.parse::<u32>().ok().filter(|bits| *bits != 0)?.into();
        Some(Flag { about: About::new(&names.next_for(choice), &choice.label, &choice.description), bits })
    };
    Schema::unnamed(Kind::Flags(property.choices.iter().filter_map(flag).collect()), Value::Text("".into()))
}

fn choices(property: &Property) -> Schema {
    let default = default_of(property);
    let is_listed = property.choices.iter().any(|choice| choice.value == default);
    let unlisted = (!is_listed).then(|| Choice { value: default, label: "Default".to_owned(), ..Choice::default() });
    let mut names = Identifiers::default();
    let mut variants = Vec::new();
    for (place, choice) in (0..).zip(unlisted.iter().chain(&property.choices)) {
        let number = choice.value.parse::<i64>().ok();
        let doc = if number.is_some() {
            choice.description.clone()
        } else {
            with_spelling(&choice.description, &choice.value)
        };
        let about = About::new(&names.next_for(choice), &choice.label, &doc);
        // No number of a map's stands for a choice that is text.
        variants.push(Variant { about, number: number.unwrap_or(i64::from(i32::MIN) + place), fields: Vec::new() });
    }
    let first = variants[0].value(&Fields::default());
    Schema::unnamed(Kind::Enum(variants), first)
}
