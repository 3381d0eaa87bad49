//! Prints Rust. The types derive `Reflect`, so `Game::get` is their reader.

use std::collections::BTreeSet;
use std::rc::Rc;

use engine_core::Diagnostic;

use super::code::{Code, doc_lines, listed};
use super::model::{Choice, Constant, Definition, Graph, Literal, Member, Shape, Type};
use super::modelling;
use super::names::{Role, is_among};
use super::survey::Survey;

const KEYWORDS: &str =
    "abstract as async await become box break const continue crate do dyn else enum extern false final
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super
    trait true try type typeof unsafe unsized use virtual where while yield";
/// What the generated code and the derive refer to, and what would confuse a reader if it were another type.
const TYPES: &str = "bool char f16 f32 f64 f128 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize
    Box Clone Copy Debug Default Eq Err Hash Ok Option PartialEq Result String Vec
    AssetRef RecordId Reflect Vec2 Vec3 Vec4 clippy core engine_core generated graphs r reflect rustfmt std";
const FUNCTIONS: &str = "bits contains default from_value schema to_value";

/// An inner module takes the attributes, so that the file can be a module or be included.
const PREAMBLE: &str = "\
#[allow(unused_imports)]
pub use self::generated::*;

#[rustfmt::skip]
#[allow(dead_code, missing_docs, nonstandard_style, unused_imports, clippy::all, clippy::pedantic, rustdoc::all)]";

const IMPORTS: &str = "\
use ::engine_core::assets::AssetRef;
use ::engine_core::document::RecordId;
use ::engine_core::glam::{Vec2, Vec3, Vec4};
use ::engine_core::reflect::{self, Reflect};";

/// All that a set of flags needs besides its constants. It is stored as a `bitflags!` type is.
const FLAGS_MACRO: &str = r#"macro_rules! flags {
    ($type:ident $(, $name:literal => $flag:ident)*) => {
        impl $type {
            pub const fn contains(self, other: Self) -> bool {
                self.bits & other.bits == other.bits
            }
        }

        impl ::core::ops::BitOr for $type {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self { bits: self.bits | other.bits }
            }
        }

        const _: () = {
            const ALL: &[(&str, $type)] = &[$(($name, $type::$flag)),*];

            impl Reflect for $type {
                fn schema() -> reflect::Schema {
                    let about = |name| reflect::About::new(name, "", "");
                    let flags = ALL.iter().map(|(name, flag)| reflect::Flag { about: about(name), bits: flag.bits });
                    reflect::Schema::of::<Self>(reflect::Kind::Flags(flags.collect()))
                }

                fn to_value(&self) -> reflect::Value {
                    let on = ALL.iter().filter(|(_, flag)| flag.bits != 0 && self.contains(*flag));
                    let names: Vec<&str> = on.map(|(name, _)| *name).collect();
                    reflect::Value::Text(names.join(" | ").into())
                }

                fn from_value(value: &reflect::Value) -> Option<Self> {
                    let names: Vec<&str> = value.flag_names()?.collect();
                    let on = ALL.iter().filter(|(name, _)| names.contains(name));
                    Some(on.fold(Self { bits: 0 }, |all, (_, flag)| all | *flag))
                }
            }
        };
    };
}"#;

fn is_reserved(role: Role, identifier: &str) -> bool {
    let others = match role {
        Role::Type => TYPES,
        Role::Choice => FUNCTIONS,
        Role::Field { .. } | Role::Graph | Role::Constant => "",
    };
    is_among(KEYWORDS, identifier) || is_among(others, identifier)
}

pub fn print(survey: &Survey, banner: &str) -> Result<String, Diagnostic> {
    let model = modelling::model(survey, &is_reserved)?;
    let mut code = Code::default();
    for line in banner.lines() {
        code.line(format_args!("// {line}"));
    }
    code.gap();
    code.lines(PREAMBLE);
    code.open("mod generated {");
    code.lines(IMPORTS);
    if model.definitions.iter().any(|definition| matches!(definition.shape, Shape::Flags(_))) {
        code.gap();
        code.lines(FLAGS_MACRO);
    }
    for definition in &model.definitions {
        code.gap();
        match &definition.shape {
            Shape::Struct(members) => print_struct(&mut code, definition, members),
            Shape::Enum(variants) => print_enum(&mut code, definition, variants),
            Shape::Flags(flags) => print_flags(&mut code, &definition.identifier, flags),
        }
    }
    code.gap();
    code.open("pub mod graphs {");
    for graph in &model.graphs {
        print_graph(&mut code, graph);
    }
    code.close("}");
    code.close("}");
    Ok(code.finish())
}

/// A fence in a doc comment would make what follows it a test, which `cargo test` runs.
fn print_doc(code: &mut Code, doc: &str) {
    for line in doc_lines(doc) {
        code.line(format_args!("/// {}", line.replace("```", r"\`\`\`").replace("~~~", r"\~\~\~")));
    }
}

fn print_name_in_files(code: &mut Code, name: &str, identifier: &str) {
    if name != identifier {
        code.line(format_args!("#[reflect(name = {name:?})]"));
    }
}

fn print_struct(code: &mut Code, definition: &Definition, members: &[Member]) {
    let identifier = &definition.identifier;
    print_doc(code, &definition.doc);
    code.line("#[derive(Clone, Debug, PartialEq, Reflect)]");
    if let Some(name) = &definition.component {
        print_name_in_files(code, name, identifier);
    }
    code.open(format_args!("pub struct {identifier} {{"));
    for member in members {
        print_doc(code, &member.doc);
        print_name_in_files(code, &member.name, &member.identifier);
        code.line(format_args!("pub {}: {},", member.identifier, type_name(&member.value_type)));
    }
    code.close("}");
    print_default(code, identifier, |code| {
        code.open("Self {");
        for member in members {
            code.line(format_args!("{}: {},", member.identifier, literal(&member.default)));
        }
        code.close("}");
    });
}

fn print_default(code: &mut Code, identifier: &str, print_value: impl FnOnce(&mut Code)) {
    code.gap();
    code.open(format_args!("impl Default for {identifier} {{"));
    code.open("fn default() -> Self {");
    print_value(code);
    code.close("}");
    code.close("}");
}

/// Whether all its fields are named by their positions.
fn is_tuple(members: &[Member]) -> bool {
    members.iter().enumerate().all(|(position, member)| member.name == position.to_string())
}

fn print_enum(code: &mut Code, definition: &Rc<Definition>, variants: &[Choice]) {
    if definition.has_payloads() {
        code.line("#[derive(Clone, Debug, PartialEq, Reflect)]");
    } else {
        code.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]");
    }
    let numbers: BTreeSet<_> = variants.iter().map(|variant| variant.number).collect();
    let has_discriminants = numbers.len() == variants.len();
    if has_discriminants {
        code.line("#[repr(i64)]");
    }
    code.open(format_args!("pub enum {} {{", definition.identifier));
    for variant in variants {
        let ending = if has_discriminants { format!(" = {},", variant.number) } else { ",".to_owned() };
        print_variant(code, variant, &ending);
    }
    code.close("}");
    print_default(code, &definition.identifier, |code| code.line(literal(&definition.initial())));
}

fn print_variant(code: &mut Code, variant: &Choice, ending: &str) {
    let identifier = &variant.identifier;
    print_doc(code, &variant.doc);
    print_name_in_files(code, &variant.name, identifier);
    if variant.members.is_empty() {
        return code.line(format_args!("{identifier}{ending}"));
    }
    let is_tuple = is_tuple(&variant.members);
    let (opening, closing) = if is_tuple { ("(", ")") } else { (" {", "}") };
    code.open(format_args!("{identifier}{opening}"));
    for member in &variant.members {
        print_doc(code, &member.doc);
        code.line(format_args!("#[reflect(default = {})]", literal(&member.default)));
        if is_tuple {
            code.line(format_args!("{},", type_name(&member.value_type)));
        } else {
            print_name_in_files(code, &member.name, &member.identifier);
            code.line(format_args!("{}: {},", member.identifier, type_name(&member.value_type)));
        }
    }
    code.close(format_args!("{closing}{ending}"));
}

fn print_flags(code: &mut Code, identifier: &str, flags: &[Choice]) {
    code.line("#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]");
    code.open(format_args!("pub struct {identifier} {{"));
    code.line("pub bits: u64,");
    code.close("}");
    code.gap();
    code.open(format_args!("impl {identifier} {{"));
    let mut arguments = vec![identifier.to_owned()];
    for flag in flags {
        print_doc(code, &flag.doc);
        code.line(format_args!("pub const {}: Self = Self {{ bits: {:#x} }};", flag.identifier, flag.number));
        arguments.push(format!("{:?} => {}", flag.name, flag.identifier));
    }
    code.close("}");
    code.gap();
    code.line(format_args!("flags!({});", listed(arguments)));
}

fn print_graph(code: &mut Code, graph: &Graph) {
    code.gap();
    code.open(format_args!("pub mod {} {{", graph.identifier));
    code.line(format_args!("pub const PATH: &str = {:?};", graph.path));
    let lists = [
        ("parameters", &graph.parameters),
        ("states", &graph.states),
        ("events", &graph.events),
        ("curves", &graph.curves),
    ];
    for (module, constants) in lists {
        code.gap();
        code.open(format_args!("pub mod {module} {{"));
        for Constant { name, identifier, doc } in constants {
            print_doc(code, doc);
            code.line(format_args!("pub const {identifier}: &str = {name:?};"));
        }
        code.close("}");
    }
    code.close("}");
}

fn type_name(value_type: &Type) -> String {
    match value_type {
        Type::Bool => "bool".to_owned(),
        Type::Int => "i64".to_owned(),
        Type::Float => "f32".to_owned(),
        Type::Text => "String".to_owned(),
        Type::Vector(length) => format!("Vec{length}"),
        Type::Entity => "RecordId".to_owned(),
        Type::Asset => "AssetRef".to_owned(),
        Type::Option(inner) => format!("Option<{}>", type_name(inner)),
        Type::List(item) => format!("Vec<{}>", type_name(item)),
        Type::Defined(definition) => definition.identifier.clone(),
    }
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Bool(is_on) => is_on.to_string(),
        Literal::Int(int) => int.to_string(),
        Literal::Float(float) => format!("{float:?}"),
        Literal::Text(text) => format!("String::from({text:?})"),
        Literal::Vector(floats) => {
            format!("Vec{}::new({})", floats.len(), listed(floats.iter().map(|float| format!("{float:?}"))))
        }
        Literal::Entity(None) => "RecordId::default()".to_owned(),
        Literal::Asset { id: None, .. } => "AssetRef::default()".to_owned(),
        Literal::Entity(Some(id)) | Literal::Asset { id: Some(id), .. } => {
            format!("{id:?}.parse().unwrap_or_default()")
        }
        Literal::Option(_, None) => "None".to_owned(),
        Literal::Option(_, Some(content)) => format!("Some({})", literal(content)),
        Literal::List(_, items) => format!("vec![{}]", listed(items.iter().map(literal))),
        Literal::Struct(definition, values) => {
            format!("{} {}", definition.identifier, named_values(definition.members(), values))
        }
        Literal::Variant(definition, index, values) => {
            let variant = &definition.choices()[*index];
            let path = format!("{}::{}", definition.identifier, variant.identifier);
            match &variant.members[..] {
                [] => path,
                members if is_tuple(members) => format!("{path}({})", listed(values.iter().map(literal))),
                members => format!("{path} {}", named_values(members, values)),
            }
        }
        Literal::Flags(definition, on) if on.is_empty() => format!("{}::default()", definition.identifier),
        Literal::Flags(definition, on) => {
            let path =
                |index: &usize| format!("{}::{}", definition.identifier, definition.choices()[*index].identifier);
            on.iter().map(path).collect::<Vec<_>>().join(" | ")
        }
    }
}

fn named_values(members: &[Member], values: &[Literal]) -> String {
    let pairs = members.iter().zip(values).map(|(member, value)| format!("{}: {}", member.identifier, literal(value)));
    format!("{{ {} }}", listed(pairs))
}
