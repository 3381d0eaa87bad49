//! C#'s spelling of types, of values, and of reading a value from JSON.

use crate::codegen::code::listed;
use crate::codegen::model::{Definition, Literal, Member, Shape, Type};

/// Null stands for none, so options of options are one.
fn without_options(mut value_type: &Type) -> &Type {
    while let Type::Option(inner) = value_type {
        value_type = inner;
    }
    value_type
}

fn is_class(definition: &Definition) -> bool {
    matches!(definition.shape, Shape::Struct(_)) || definition.has_payloads()
}

/// The type of what may be null.
pub fn nullable_name(value_type: &Type) -> String {
    let inner = without_options(value_type);
    match inner {
        Type::Text | Type::Entity | Type::Asset | Type::List(_) => type_name(inner),
        Type::Defined(definition) if is_class(definition) => type_name(inner),
        _ => format!("{}?", type_name(inner)),
    }
}

pub fn type_name(value_type: &Type) -> String {
    match value_type {
        Type::Bool => "bool".to_owned(),
        Type::Int => "long".to_owned(),
        Type::Float => "float".to_owned(),
        Type::Text | Type::Entity | Type::Asset => "string".to_owned(),
        Type::Vector(length) => format!("Vec{length}"),
        Type::Option(_) => nullable_name(value_type),
        Type::List(item) => format!("List<{}>", type_name(item)),
        Type::Defined(definition) => definition.identifier.clone(),
    }
}

/// In ASCII, so that no compiler's choice of encoding matters.
pub fn string(text: &str) -> String {
    let mut escaped = String::new();
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(b'\n') => escaped += r"\n",
            Ok(byte @ (b'"' | b'\\')) => escaped.extend(['\\', char::from(byte)]),
            Ok(byte @ b' '..=b'~') => escaped.push(char::from(byte)),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    format!("\"{escaped}\"")
}

#[derive(Clone, Copy)]
pub struct Expressions<'a> {
    pub namespace: &'a str,
}

impl Expressions<'_> {
    /// For where a field or a variable could hide a type.
    pub fn qualified(self, identifier: &str) -> String {
        format!("global::{}.{identifier}", self.namespace)
    }

    pub fn choice(self, definition: &Definition, index: usize) -> String {
        format!("{}.{}", self.qualified(&definition.identifier), definition.choices()[index].identifier)
    }

    pub fn literal(self, value: &Literal) -> String {
        match value {
            Literal::Bool(is_on) => is_on.to_string(),
            Literal::Int(int) => format!("{int}L"),
            Literal::Float(float) => format!("{float:?}f"),
            Literal::Vector(floats) => {
                format!("new Vec{}({})", floats.len(), listed(floats.iter().map(|float| format!("{float:?}f"))))
            }
            Literal::Text(text) | Literal::Entity(Some(text)) | Literal::Asset { path: Some(text), .. } => string(text),
            Literal::Entity(None) | Literal::Asset { path: None, .. } | Literal::Option(_, None) => "null".to_owned(),
            Literal::Option(_, Some(content)) => self.literal(content),
            Literal::List(item, items) if items.is_empty() => format!("new List<{}>()", type_name(item)),
            Literal::List(item, items) => {
                format!("new List<{}> {{ {} }}", type_name(item), listed(items.iter().map(|item| self.literal(item))))
            }
            Literal::Struct(definition, values) => self.object(&definition.identifier, definition.members(), values),
            Literal::Variant(definition, index, values) if definition.has_payloads() => {
                let variant = &definition.choices()[*index];
                self.object(&variant.full_identifier, &variant.members, values)
            }
            Literal::Variant(definition, index, _) => self.choice(definition, *index),
            Literal::Flags(definition, on) if on.is_empty() => format!("default({})", definition.identifier),
            Literal::Flags(definition, on) => {
                on.iter().map(|index| self.choice(definition, *index)).collect::<Vec<_>>().join(" | ")
            }
        }
    }

    fn object(self, class: &str, members: &[Member], values: &[Literal]) -> String {
        if members.is_empty() {
            return format!("new {class}()");
        }
        let pairs = members.iter().zip(values);
        let fields = pairs.map(|(member, value)| format!("{} = {}", member.identifier, self.literal(value)));
        format!("new {class} {{ {} }}", listed(fields))
    }

    /// The value of the expression `json`, or `fallback` if that does not fit. `depth` counts the lists around it.
    pub fn read(self, value_type: &Type, json: &str, fallback: &str, depth: usize) -> String {
        let attempt = match without_options(value_type) {
            Type::Bool => format!("{json}.AsBool()"),
            Type::Int => format!("{json}.AsLong()"),
            Type::Float => format!("{json}.AsFloat()"),
            Type::Vector(length) => format!("{json}.AsVec{length}()"),
            Type::List(item) => {
                let variable = format!("item{depth}");
                let read_item = self.read(item, &variable, &self.literal(&item.initial()), depth + 1);
                format!("{json}.AsList<{}>({variable} => {read_item})", type_name(item))
            }
            Type::Defined(definition) => format!("Read_{}({json})", definition.identifier),
            Type::Text | Type::Entity | Type::Asset | Type::Option(_) => format!("{json}.AsText()"),
        };
        match value_type {
            _ if fallback == "null" => attempt,
            Type::Option(_) | Type::Entity | Type::Asset => format!("{json}.IsNull ? null : {attempt} ?? {fallback}"),
            _ => format!("{attempt} ?? {fallback}"),
        }
    }
}
