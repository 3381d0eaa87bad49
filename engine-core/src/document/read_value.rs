//! Reads RON into values, led by a schema.
//!
//! The quick way fails at the first value that does not fit. The tolerant way takes each field as raw
//! text first, so it can keep a bad one and carry on; it costs more, so it is the second try.

use std::cell::RefCell;
use std::fmt;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::reflect::{About, Field, Fields, Flag, Kind, Name, Schema, Value, Variant, Vector};
use crate::text::ron_options;

/// A value that did not fit its schema.
pub struct Misfit<'de> {
    /// A slice of the text being read, which tells the line.
    pub text: &'de str,
    pub message: String,
}

/// Where the tolerant way collects what did not fit.
pub type Misfits<'de> = RefCell<Vec<Misfit<'de>>>;

/// Reads one value. Fields that the schema does not know, or that do not fit it, are kept raw.
pub fn value_from_ron(text: &str, schema: &Schema) -> Option<Value> {
    tolerantly(text, schema, &Misfits::default())
}

/// Tries the quick way, then the tolerant one. `None` if the value as a whole does not fit.
pub fn tolerantly<'de>(text: &'de str, schema: &Schema, misfits: &Misfits<'de>) -> Option<Value> {
    let read = |text: &'de str, misfits| ron_options().from_str_seed(text, ValueSeed { schema, misfits }).ok();
    if let Some(value) = read(text, None) {
        return Some(value);
    }
    if let Some(variant) = schema.variant_by_any_name(text) {
        return Some(variant.value(&Fields::default()));
    }
    if matches!(schema.kind, Kind::Struct(_)) {
        // RON allows a struct's name before its bracket.
        let body = text.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        return read(body, Some(misfits));
    }
    read(text, Some(misfits))
}

/// Reads one value of a schema: the tolerant way if it has `misfits`, and else the quick way.
#[derive(Clone, Copy)]
pub struct ValueSeed<'a, 'de> {
    pub schema: &'a Schema,
    pub misfits: Option<&'a Misfits<'de>>,
}

fn finite<T: Copy + Into<f64>, E: de::Error>(float: T) -> Result<T, E> {
    if float.into().is_finite() { Ok(float) } else { Err(E::custom("expected a finite number")) }
}

fn read_numbers<'de, T, A>(numbers: &mut [T], mut items: A) -> Result<(), A::Error>
where
    T: Copy + Into<f64> + Deserialize<'de>,
    A: SeqAccess<'de>,
{
    for number in numbers {
        *number = finite(items.next_element()?.ok_or_else(|| de::Error::custom("too few numbers"))?)?;
    }
    Ok(())
}

impl<'de> DeserializeSeed<'de> for ValueSeed<'_, 'de> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        match &self.schema.kind {
            Kind::Bool => bool::deserialize(input).map(Value::Bool),
            Kind::Int { min, max } => match i64::deserialize(input)? {
                int if (*min..=*max).contains(&int) => Ok(Value::Int(int)),
                _ => Err(de::Error::custom("out of range")),
            },
            Kind::Float => finite(f32::deserialize(input)?).map(Value::Float),
            Kind::Double => finite(f64::deserialize(input)?).map(Value::Double),
            Kind::Text | Kind::Flags(_) | Kind::Record | Kind::Asset => input.deserialize_str(self),
            Kind::Raw => <&RawValue>::deserialize(input).map(|raw| Value::Raw(raw.trim().get_ron().into())),
            Kind::Vector(len) | Kind::Doubles(len) => input.deserialize_tuple(*len, self),
            Kind::Option(_) => input.deserialize_option(self),
            Kind::List(_) => input.deserialize_seq(self),
            Kind::Struct(fields) => {
                let visitor = FieldsVisitor { fields, sparse: true, misfits: self.misfits };
                input.deserialize_struct("", &[], visitor).map(Value::Struct)
            }
            Kind::Enum(_) => input.deserialize_enum("", &[], self),
        }
    }
}

impl<'de> Visitor<'de> for ValueSeed<'_, 'de> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.schema.expectation())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        match &self.schema.kind {
            Kind::Flags(flags) => Ok(Value::Text(current_flags(flags, text))),
            Kind::Record => text.parse().map(Value::Record).map_err(E::custom),
            Kind::Asset => text.parse().map(Value::Asset).map_err(E::custom),
            _ => Ok(Value::Text(text.into())),
        }
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Option(None))
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Value, D::Error> {
        let Kind::Option(schema) = &self.schema.kind else { return Err(de::Error::custom("unexpected option")) };
        Ok(Value::Option(Some(ValueSeed { schema, ..self }.deserialize(input)?.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        match &self.schema.kind {
            Kind::List(schema) => {
                let seed = ValueSeed { schema, ..self };
                let items = std::iter::from_fn(|| items.next_element_seed(seed).transpose());
                items.collect::<Result<_, _>>().map(Value::List)
            }
            Kind::Vector(len) => {
                let mut vector = Vector::new(&[0.0; 4][..(*len).min(4)]);
                read_numbers(&mut vector, items)?;
                Ok(Value::Vector(vector))
            }
            Kind::Doubles(len) => {
                let doubles = &mut [0.0; 4][..(*len).min(4)];
                read_numbers(doubles, items)?;
                Ok(Value::Doubles(doubles.into()))
            }
            _ => Err(de::Error::custom("unexpected list")),
        }
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        let (Identifier(name), content) = access.variant()?;
        let variant: &Variant =
            self.schema.variant_by_any_name(&name).ok_or_else(|| de::Error::custom("unknown variant"))?;
        let visitor = FieldsVisitor { fields: &variant.fields, sparse: false, misfits: self.misfits };
        let fields = match variant.fields.len() {
            0 => content.unit_variant().map(|()| Fields::default())?,
            len if variant.is_tuple() => content.tuple_variant(len, visitor)?,
            _ => content.struct_variant(&[], visitor)?,
        };
        Ok(variant.value(&fields))
    }
}

/// Reads the fields of a struct or of a variant.
struct FieldsVisitor<'a, 'de> {
    fields: &'a [Field],
    /// Leaves out the fields that have their default, as a struct does.
    sparse: bool,
    misfits: Option<&'a Misfits<'de>>,
}

impl<'de> FieldsVisitor<'_, 'de> {
    /// Reads a known field's value. The tolerant way keeps one that does not fit as raw text.
    fn known_value<A: MapAccess<'de>>(&self, map: &mut A, field: &Field) -> Result<Value, A::Error> {
        let schema = &field.schema;
        let Some(misfits) = self.misfits else { return map.next_value_seed(ValueSeed { schema, misfits: None }) };
        let text = raw_text(map)?;
        if let Some(value) = tolerantly(text, schema, misfits) {
            return Ok(value);
        }
        let message = format!("`{}` should be {}; it is kept as written", field.about.name, schema.expectation());
        misfits.borrow_mut().push(Misfit { text, message });
        Ok(Value::Raw(text.into()))
    }

    /// Reads a field that was given before. The tolerant way keeps it under a spare name, which ends in its `place`.
    fn repeated<A: MapAccess<'de>>(&self, map: &mut A, name: &str, place: usize) -> Result<(Name, Value), A::Error> {
        let Some(misfits) = self.misfits else { return Err(de::Error::custom("a field is given twice")) };
        let text = raw_text(map)?;
        let spare = format!("{name}_again_{place}");
        let message = format!("`{name}` is given twice; this one is kept as `{spare}`");
        misfits.borrow_mut().push(Misfit { text, message });
        Ok((spare.into(), Value::Raw(text.into())))
    }
}

impl<'de> Visitor<'de> for FieldsVisitor<'_, 'de> {
    type Value = Fields;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("fields in round brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields, A::Error> {
        let mut pairs: Vec<(Name, Value)> = Vec::with_capacity(self.fields.len());
        while let Some(Identifier(name)) = map.next_key()? {
            let Some(field) = Field::find_by_any_name(self.fields, &name) else {
                pairs.push((name, Value::Raw(raw_text(&mut map)?.into())));
                continue;
            };
            let name = &field.about.name;
            let pair = if pairs.iter().any(|(known, _)| known == name) {
                self.repeated(&mut map, name, pairs.len())?
            } else {
                (name.clone(), self.known_value(&mut map, field)?)
            };
            pairs.push(pair);
        }
        if self.sparse {
            pairs.retain(|(name, value)| !Field::find(self.fields, name).is_some_and(|field| field.omits(value)));
        }
        Ok(pairs.into_iter().collect())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Fields, A::Error> {
        let read = |field: &Field| {
            let value = items.next_element_seed(ValueSeed { schema: &field.schema, misfits: self.misfits })?;
            Ok((field.about.name.clone(), value.ok_or_else(|| de::Error::custom("too few values"))?))
        };
        self.fields.iter().map(read).collect()
    }
}

/// The next value as it is written, without the space and comments around it.
pub fn raw_text<'de, A: MapAccess<'de>>(map: &mut A) -> Result<&'de str, A::Error> {
    let raw = map.next_value::<&RawValue>()?;
    let text = raw.get_ron().trim();
    // Only a comment at either end needs the parser's slower trim.
    Ok(if text.contains('/') { raw.trim().get_ron() } else { text })
}

/// A field's or variant's name.
pub struct Identifier(pub Name);

impl<'de> Deserialize<'de> for Identifier {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct NameVisitor;

        impl Visitor<'_> for NameVisitor {
            type Value = Identifier;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a name")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Identifier, E> {
                Ok(Identifier(name.into()))
            }
        }

        input.deserialize_identifier(NameVisitor)
    }
}

/// A set of flags, written as `"A | B"`, with each former name replaced.
fn current_flags(flags: &[Flag], text: &str) -> Name {
    if flags.iter().all(|flag| flag.about.formerly.is_empty()) {
        return text.into();
    }
    let mut names = Vec::new();
    for name in text.split('|').map(str::trim).filter(|name| !name.is_empty()) {
        let flag = About::find_by_any_name(flags, |flag| &flag.about, name);
        names.push(flag.map_or(name, |flag| flag.about.name.as_str()));
    }
    names.join(" | ").into()
}
