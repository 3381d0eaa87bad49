//! The part of the header that is for reading: types, defaults and constants.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::literals::{Initializers, constant_declaration, declaration, integer, stem};
use crate::codegen::code::{Code, doc_lines};
use crate::codegen::model::{Choice, Definition, Graph, Member, Shape, Type};
use crate::codegen::names::after_prefix;

/// Each line is a comment of its own, so no backslash comes before a line end.
pub fn print_comment(code: &mut Code, doc: &str) {
    for line in doc_lines(doc) {
        let mut guarded = String::new();
        for letter in line.chars() {
            let previous = guarded.chars().last();
            if matches!((previous, letter), (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
                guarded.push(' ');
            }
            guarded.push(letter);
        }
        code.line(format_args!("/* {guarded} */"));
    }
}

/// The lists and options that a definition's fields need and that are not yet `known`, each after what it holds.
pub fn new_wrappers<'a>(definition: &'a Definition, known: &mut BTreeSet<String>) -> Vec<&'a Type> {
    let of_variants = definition.choices().iter().flat_map(|choice| &choice.members);
    let mut all = Vec::new();
    for member in definition.members().iter().chain(of_variants) {
        let start = all.len();
        let mut wrapper = &member.value_type;
        while let Type::List(inner) | Type::Option(inner) = wrapper {
            if known.insert(stem(wrapper)) {
                all.insert(start, wrapper);
            }
            wrapper = inner;
        }
    }
    all
}

pub struct Types<'a, 'b> {
    pub code: &'a mut Code,
    pub prefix: &'a str,
    pub initializers: &'a mut Initializers<'b>,
}

impl Types<'_, '_> {
    pub fn print(&mut self, definitions: &[Rc<Definition>]) {
        let prefix = self.prefix;
        let mut wrappers = BTreeSet::new();
        for definition in definitions {
            for wrapper in new_wrappers(definition, &mut wrappers) {
                self.wrapper(wrapper);
            }
            let name = format!("{prefix}_{}", definition.identifier);
            self.code.gap();
            print_comment(self.code, &definition.doc);
            match &definition.shape {
                Shape::Struct(members) => self.structure(&name, members, definition.component.is_some()),
                Shape::Enum(_) if definition.has_payloads() => self.enum_with_payloads(&name, definition),
                Shape::Enum(_) => self.plain_enum(&name, definition),
                Shape::Flags(flags) => self.flags(&name, flags),
            }
            self.code.gap();
            let initial = self.initializers.of(self.code, &definition.initial());
            let constant = format!("{}_CONSTANT", prefix.to_ascii_uppercase());
            self.code.line(format_args!("{constant} {name} {prefix}_default_{} = {initial};", definition.identifier));
        }
    }

    fn wrapper(&mut self, wrapper: &Type) {
        let fields = match wrapper {
            Type::List(item) => format!("{}; size_t count;", constant_declaration(self.prefix, item, "*items")),
            Type::Option(inner) => format!("bool has_value; {};", declaration(self.prefix, inner, "value")),
            _ => return,
        };
        let name = format!("{}_{}", self.prefix, stem(wrapper));
        self.code.gap();
        self.code.line(format_args!("typedef struct {name} {{ {fields} }} {name};"));
    }

    fn structure(&mut self, name: &str, members: &[Member], is_component: bool) {
        self.code.open(format_args!("typedef struct {name} {{"));
        for member in members {
            print_comment(self.code, &member.doc);
            let note = match member.value_type {
                Type::Entity => " /* An entity's id, or NULL. */",
                Type::Asset => " /* An asset's path, or NULL. */",
                _ => "",
            };
            self.code.line(format_args!("{};{note}", declaration(self.prefix, &member.value_type, &member.identifier)));
        }
        if is_component {
            self.code.line("void *memory_;");
        } else if members.is_empty() {
            self.code.line("char unused_;");
        }
        self.code.close(format_args!("}} {name};"));
    }

    /// The constants of C's own enums must fit an `int`.
    fn plain_enum(&mut self, name: &str, definition: &Definition) {
        let prefix = self.prefix;
        if !definition.has_small_numbers() {
            self.code.line(format_args!("typedef int64_t {name};"));
            for Choice { doc, full_identifier, number, .. } in definition.choices() {
                print_comment(self.code, doc);
                self.code.line(format_args!("#define {prefix}_{full_identifier} ({})", integer(*number)));
            }
            return;
        }
        self.code.open(format_args!("typedef enum {name} {{"));
        for (index, Choice { doc, full_identifier, number, .. }) in definition.choices().iter().enumerate() {
            let comma = if index + 1 < definition.choices().len() { "," } else { "" };
            print_comment(self.code, doc);
            self.code.line(format_args!("{prefix}_{full_identifier} = {number}{comma}"));
        }
        self.code.close(format_args!("}} {name};"));
    }

    /// It is no union, since C++ could then give a default to the first variant only.
    fn enum_with_payloads(&mut self, name: &str, definition: &Definition) {
        let prefix = self.prefix;
        let kind = format!("{prefix}_kind_{}", definition.identifier);
        self.plain_enum(&kind, definition);
        let with_fields = || definition.choices().iter().filter(|variant| !variant.members.is_empty());
        for variant in with_fields() {
            self.code.gap();
            self.structure(&format!("{prefix}_fields_{}", variant.full_identifier), &variant.members, false);
        }
        self.code.gap();
        self.code.open(format_args!("typedef struct {name} {{"));
        self.code.line(format_args!("{kind} kind;"));
        for Choice { identifier, full_identifier, .. } in with_fields() {
            self.code.line(format_args!("{prefix}_fields_{full_identifier} as_{identifier};"));
        }
        self.code.close(format_args!("}} {name};"));
    }

    fn flags(&mut self, name: &str, flags: &[Choice]) {
        self.code.line(format_args!("typedef uint64_t {name};"));
        for Choice { doc, full_identifier, number, .. } in flags {
            print_comment(self.code, doc);
            self.code.line(format_args!("#define {}_{full_identifier} UINT64_C({number:#x})", self.prefix));
        }
    }

    pub fn graph(&mut self, graph: &Graph) {
        let start = format!("#define {}_{}", self.prefix.to_ascii_uppercase(), after_prefix(&graph.identifier));
        self.code.gap();
        let path = self.initializers.string(self.code, &graph.path);
        self.code.line(format_args!("{start}_PATH {path}"));
        let lists = [
            ("PARAMETER", &graph.parameters),
            ("STATE", &graph.states),
            ("EVENT", &graph.events),
            ("CURVE", &graph.curves),
        ];
        for (word, constants) in lists {
            for constant in constants {
                let name = self.initializers.string(self.code, &constant.name);
                let note = if constant.doc.is_empty() { String::new() } else { format!(" /* {} */", constant.doc) };
                self.code.line(format_args!("{start}_{word}_{} {name}{note}", after_prefix(&constant.identifier)));
            }
        }
    }
}
