//! The tables that tell the reader in `reader.h` how each type is laid out.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::literals::{Initializers, integer, stem};
use super::types::new_wrappers;
use crate::codegen::code::Code;
use crate::codegen::model::{Definition, Member, Shape, Type, defaults_of};

/// A row of a table of members, but for its name: a type, an offset and a number.
type Row<'a> = (&'a str, String);

pub struct Tables<'a, 'b> {
    pub code: &'a mut Code,
    pub prefix: &'a str,
    pub initializers: &'a mut Initializers<'b>,
}

impl Tables<'_, '_> {
    pub fn print(&mut self, definitions: &[Rc<Definition>]) {
        let mut wrappers = BTreeSet::new();
        for definition in definitions {
            self.code.gap();
            for wrapper in new_wrappers(definition, &mut wrappers) {
                self.wrapper(wrapper);
            }
            match &definition.shape {
                Shape::Struct(members) => self.structure(&definition.identifier, members),
                Shape::Enum(_) => self.enumeration(definition),
                Shape::Flags(flags) => {
                    let rows = flags.iter().map(|flag| (&*flag.name, format!("NULL, 0, {}", integer(flag.number))));
                    self.type_with_members("flags", &definition.identifier, rows.collect(), "0");
                }
            }
        }
    }

    fn constant(&self) -> String {
        format!("{}_CONSTANT", self.prefix.to_ascii_uppercase())
    }

    /// `rest` holds the initial value, the members, the item and the detail.
    fn describe(&mut self, kind: &str, stem: &str, rest: &str) {
        let prefix = self.prefix;
        self.code.open(format_args!("{} {prefix}_json_type {prefix}_json_type_{stem} = {{", self.constant()));
        self.code.line(format_args!("{prefix}_json_is_{kind}, sizeof({prefix}_{stem}), {rest}"));
        self.code.close("};");
    }

    fn wrapper(&mut self, wrapper: &Type) {
        let prefix = self.prefix;
        let own = stem(wrapper);
        let (kind, inner, field) = match wrapper {
            Type::List(item) => ("list", item, "count"),
            Type::Option(inner) => ("option", inner, "value"),
            _ => return,
        };
        let mut initial = "NULL".to_owned();
        // Even the value that an option lacks is a valid one.
        if let Type::Option(_) = wrapper {
            let value = self.initializers.of(self.code, &wrapper.initial());
            self.code.line(format_args!("{} {prefix}_{own} {prefix}_default_{own} = {value};", self.constant()));
            initial = format!("&{prefix}_default_{own}");
        }
        let item = format!("&{prefix}_json_type_{}", stem(inner));
        self.describe(kind, &own, &format!("{initial}, NULL, {item}, offsetof({prefix}_{own}, {field})"));
    }

    fn type_with_members(&mut self, kind: &str, stem: &str, rows: Vec<Row>, detail: &str) {
        let prefix = self.prefix;
        let table = format!("{prefix}_json_members_{stem}");
        let names: Vec<_> = rows.iter().map(|(name, _)| self.initializers.string(self.code, name)).collect();
        self.code.open(format_args!("{} {prefix}_json_member {table}[] = {{", self.constant()));
        for (name, (_, rest)) in names.iter().zip(&rows) {
            self.code.line(format_args!("{{{name}, {rest}}},"));
        }
        self.code.line("{NULL, NULL, 0, 0}");
        self.code.close("};");
        self.describe(kind, stem, &format!("&{prefix}_default_{stem}, {table}, NULL, {detail}"));
    }

    fn structure(&mut self, own: &str, members: &[Member]) {
        let prefix = self.prefix;
        let mut rows = Vec::new();
        for Member { name, identifier, value_type, .. } in members {
            let offset = format!("offsetof({prefix}_{own}, {identifier})");
            rows.push((name.as_str(), format!("&{prefix}_json_type_{}, {offset}, 0", stem(value_type))));
        }
        self.type_with_members("struct", own, rows, "0");
    }

    fn enumeration(&mut self, definition: &Definition) {
        let prefix = self.prefix;
        let own = &definition.identifier;
        let mut rows = Vec::new();
        for variant in definition.choices() {
            let mut payload = "NULL, 0".to_owned();
            if !variant.members.is_empty() {
                let fields = format!("fields_{}", variant.full_identifier);
                let value = self.initializers.of_struct(self.code, &defaults_of(&variant.members), false);
                let constant = self.constant();
                self.code.line(format_args!("{constant} {prefix}_{fields} {prefix}_default_{fields} = {value};"));
                self.structure(&fields, &variant.members);
                payload = format!("&{prefix}_json_type_{fields}, offsetof({prefix}_{own}, as_{})", variant.identifier);
            }
            rows.push((variant.name.as_str(), format!("{payload}, {}", integer(variant.number))));
        }
        let number = if definition.has_payloads() { format!("kind_{own}") } else { own.clone() };
        self.type_with_members("enum", own, rows, &format!("sizeof({prefix}_{number})"));
    }
}
