//! C's spelling of types and values.

use crate::codegen::code::{Code, listed};
use crate::codegen::model::{Definition, Literal, Type, defaults_of};

/// In bytes. A C99 compiler need take no longer string.
const MAX_STRING: usize = 4095;

/// What follows the prefix in the names of a type's table, and of the lists and options of it.
pub fn stem(value_type: &Type) -> String {
    match value_type {
        Type::Bool => "bool".to_owned(),
        Type::Int => "int".to_owned(),
        Type::Float => "float".to_owned(),
        Type::Text => "text".to_owned(),
        Type::Vector(length) => format!("vec{length}"),
        Type::Entity | Type::Asset => "reference".to_owned(),
        Type::Option(inner) => format!("option_{}", stem(inner)),
        Type::List(item) => format!("list_{}", stem(item)),
        Type::Defined(definition) => definition.identifier.clone(),
    }
}

/// A type with a name after it, as in `float speed`.
pub fn declaration(prefix: &str, value_type: &Type, name: &str) -> String {
    match value_type {
        Type::Bool => format!("bool {name}"),
        Type::Int => format!("int64_t {name}"),
        Type::Float => format!("float {name}"),
        Type::Text | Type::Entity | Type::Asset => format!("const char *{name}"),
        _ => format!("{prefix}_{} {name}", stem(value_type)),
    }
}

/// As [`declaration`], for what cannot be changed.
pub fn constant_declaration(prefix: &str, value_type: &Type, name: &str) -> String {
    match value_type {
        Type::Text | Type::Entity | Type::Asset => format!("const char *const {name}"),
        _ => format!("const {}", declaration(prefix, value_type, name)),
    }
}

pub fn integer(number: i64) -> String {
    match number {
        i64::MIN => "INT64_MIN".to_owned(),
        _ if i32::try_from(number).is_ok() => number.to_string(),
        _ if number < 0 => format!("-INT64_C({})", -number),
        _ => format!("INT64_C({number})"),
    }
}

fn float(number: f32) -> String {
    format!("{number:?}f")
}

/// In ASCII, so that no compiler's choice of encoding matters. A question mark could start a trigraph.
fn escaped(byte: u8) -> String {
    match byte {
        b'\n' => r"\n".to_owned(),
        b'"' | b'\'' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    }
}

/// Writes initialisers that both C and C++ take. What one points to is printed first, as an array of its own.
pub struct Initializers<'a> {
    prefix: &'a str,
    array_count: usize,
}

impl<'a> Initializers<'a> {
    pub fn new(prefix: &'a str) -> Self {
        Self { prefix, array_count: 0 }
    }

    fn array_name(&mut self) -> String {
        self.array_count += 1;
        format!("{}_json_array_{}", self.prefix, self.array_count)
    }

    pub fn string(&mut self, code: &mut Code, text: &str) -> String {
        if text.len() <= MAX_STRING {
            return format!("\"{}\"", text.bytes().map(escaped).collect::<String>());
        }
        let name = self.array_name();
        code.open(format_args!("{}_CONSTANT char {name}[] = {{", self.prefix.to_ascii_uppercase()));
        for row in text.as_bytes().chunks(16) {
            code.line(format_args!("{},", listed(row.iter().map(|byte| format!("'{}'", escaped(*byte))))));
        }
        code.close("0};");
        name
    }

    pub fn of(&mut self, code: &mut Code, value: &Literal) -> String {
        match value {
            Literal::Bool(is_on) => is_on.to_string(),
            Literal::Int(int) => integer(*int),
            Literal::Float(number) => float(*number),
            Literal::Vector(numbers) => format!("{{{}}}", listed(numbers.iter().copied().map(float))),
            Literal::Text(text) | Literal::Entity(Some(text)) | Literal::Asset { path: Some(text), .. } => {
                self.string(code, text)
            }
            Literal::Entity(None) | Literal::Asset { path: None, .. } => "NULL".to_owned(),
            Literal::Option(inner, None) => format!("{{false, {}}}", self.of(code, &inner.initial())),
            Literal::Option(_, Some(content)) => format!("{{true, {}}}", self.of(code, content)),
            Literal::List(_, items) if items.is_empty() => "{NULL, 0}".to_owned(),
            Literal::List(item, items) => {
                let values = self.each(code, items);
                let name = self.array_name();
                code.line(format_args!("static {}[] = {{{values}}};", constant_declaration(self.prefix, item, &name)));
                format!("{{{name}, {}}}", items.len())
            }
            Literal::Struct(definition, values) => self.of_struct(code, values, definition.component.is_some()),
            Literal::Variant(definition, index, values) => self.of_variant(code, definition, *index, values),
            Literal::Flags(_, on) if on.is_empty() => "0".to_owned(),
            Literal::Flags(definition, on) => {
                let names: Vec<_> = on.iter().map(|index| self.choice(definition, *index)).collect();
                names.join(" | ")
            }
        }
    }

    fn each(&mut self, code: &mut Code, values: &[Literal]) -> String {
        listed(values.iter().map(|value| self.of(code, value)))
    }

    fn choice(&self, definition: &Definition, index: usize) -> String {
        format!("{}_{}", self.prefix, definition.choices()[index].full_identifier)
    }

    /// A component ends in the pointer to its memory, and any other struct with no fields has an unused one.
    pub fn of_struct(&mut self, code: &mut Code, values: &[Literal], is_component: bool) -> String {
        let mut parts: Vec<_> = values.iter().map(|value| self.of(code, value)).collect();
        if is_component {
            parts.push("NULL".to_owned());
        } else if values.is_empty() {
            parts.push("0".to_owned());
        }
        format!("{{{}}}", listed(parts))
    }

    /// The variants that are not chosen have their defaults.
    fn of_variant(&mut self, code: &mut Code, definition: &Definition, chosen: usize, values: &[Literal]) -> String {
        let kind = self.choice(definition, chosen);
        if !definition.has_payloads() {
            return kind;
        }
        let mut parts = vec![kind];
        for (index, variant) in
            definition.choices().iter().enumerate().filter(|(_, variant)| !variant.members.is_empty())
        {
            let values = if index == chosen { values } else { &defaults_of(&variant.members) };
            parts.push(self.of_struct(code, values, false));
        }
        format!("{{{}}}", listed(parts))
    }
}
