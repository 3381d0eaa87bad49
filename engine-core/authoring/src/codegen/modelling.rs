//! Makes the model from a survey, for a language's reserved words.

use std::rc::Rc;

use engine_core::assets::Catalog;
use engine_core::reflect::{About, Field, Fields, Kind, Schema, Value};
use engine_core::{Diagnostic, text};

use super::model::{Choice, Constant, Definition, Graph, Literal, Member, Model, Shape, Type};
use super::names::{self, IsReserved, Role, Scope};
use super::survey::{GraphNames, Survey};

/// Of all defaults together. Lists of structs that hold lists multiply, and each value is printed.
const MAX_VALUES: usize = 1_000_000;

const MISFIT: &str = "has a part that does not fit its type";

pub fn model(survey: &Survey, is_reserved: IsReserved) -> Result<Model, Diagnostic> {
    let mut builder =
        Builder { catalog: &survey.catalog, is_reserved, types: Scope::default(), definitions: Vec::new(), values: 0 };
    for component in &survey.components {
        let About { name, doc, .. } = &component.schema.about;
        builder
            .definition(&[name], doc, &component.schema)
            .map_err(|cause| Diagnostic::error(&component.file, cause))?;
    }
    let mut scope = Scope::default();
    let graphs = survey.graphs.iter().map(|names| graph(names, &mut scope, is_reserved)).collect();
    Ok(Model { definitions: builder.definitions, graphs })
}

fn graph(graph: &GraphNames, scope: &mut Scope, is_reserved: IsReserved) -> Graph {
    Graph {
        identifier: scope.claim(names::of_graph(&graph.path, is_reserved)),
        path: graph.path.clone(),
        parameters: constants(graph.parameters.iter().map(|(name, sort)| (name, *sort)), is_reserved),
        states: constants(graph.states.iter().map(|name| (name, "")), is_reserved),
        events: constants(graph.events.iter().map(|name| (name, "")), is_reserved),
        curves: constants(graph.curves.iter().map(|name| (name, "")), is_reserved),
    }
}

fn constants<'a>(named: impl Iterator<Item = (&'a String, &'static str)>, is_reserved: IsReserved) -> Vec<Constant> {
    let mut scope = Scope::default();
    let mut constants = Vec::new();
    for (name, doc) in named {
        let identifier = scope.claim(names::member(name, Role::Constant, is_reserved));
        constants.push(Constant { name: name.clone(), identifier, doc });
    }
    constants
}

/// A field's tooltip, and then what its type does not tell.
fn doc_of(field: &Field) -> String {
    let mut lines = vec![field.about.doc.to_string()];
    if !field.hints.unit.is_empty() {
        lines.push(format!("Unit: {}", field.hints.unit));
    }
    if field.hints.color {
        lines.push("A linear colour.".to_owned());
    }
    lines.join("\n")
}

fn below<'a>(path: &[&'a str], name: &'a str) -> Vec<&'a str> {
    [path, &[name]].concat()
}

struct Builder<'a> {
    catalog: &'a Catalog,
    is_reserved: IsReserved<'a>,
    types: Scope,
    definitions: Vec<Rc<Definition>>,
    /// How many the defaults hold so far.
    values: usize,
}

impl Builder<'_> {
    /// `path` holds the names from the component down to the field.
    fn value_type(&mut self, path: &[&str], schema: &Schema) -> Result<Type, String> {
        Ok(match &schema.kind {
            Kind::Bool => Type::Bool,
            Kind::Int { .. } => Type::Int,
            Kind::Float => Type::Float,
            Kind::Text => Type::Text,
            Kind::Vector(length) => Type::Vector(*length),
            Kind::Record => Type::Entity,
            Kind::Asset => Type::Asset,
            Kind::Option(inner) => Type::Option(self.value_type(path, inner)?.into()),
            Kind::List(item) => Type::List(self.value_type(path, item)?.into()),
            Kind::Struct(_) | Kind::Enum(_) | Kind::Flags(_) => Type::Defined(self.definition(path, "", schema)?),
            Kind::Double | Kind::Doubles(_) | Kind::Raw => {
                return Err(format!("no code is generated for the type of {}", path.join(".")));
            }
        })
    }

    fn definition(&mut self, path: &[&str], doc: &str, schema: &Schema) -> Result<Rc<Definition>, String> {
        let identifier = self.types.claim(names::of_path(path, self.is_reserved));
        let mut weight = 0;
        let mut scope = Scope::default();
        let mut choices = Vec::new();
        let shape = match &schema.kind {
            Kind::Enum(variants) => {
                for variant in variants {
                    let mut choice = self.choice(path, &variant.about, variant.number, &mut scope);
                    let path = below(path, &variant.about.name);
                    choice.members = self.members(&path, &choice.full_identifier, &variant.fields, &mut weight)?;
                    choices.push(choice);
                }
                Shape::Enum(choices)
            }
            Kind::Flags(flags) => {
                for flag in flags {
                    choices.push(self.choice(path, &flag.about, flag.bits.cast_signed(), &mut scope));
                }
                Shape::Flags(choices)
            }
            _ => Shape::Struct(self.members(path, &identifier, schema.fields(), &mut weight)?),
        };
        let component = if let [name] = path { Some(name.to_string()) } else { None };
        let definition = Rc::new(Definition { identifier, component, doc: doc.to_owned(), shape, weight });
        self.definitions.push(definition.clone());
        Ok(definition)
    }

    fn choice(&mut self, path: &[&str], about: &About, number: i64, scope: &mut Scope) -> Choice {
        Choice {
            name: about.name.to_string(),
            identifier: scope.claim(names::member(&about.name, Role::Choice, self.is_reserved)),
            full_identifier: self.types.claim(names::of_path(&below(path, &about.name), self.is_reserved)),
            doc: about.doc.to_string(),
            number,
            members: Vec::new(),
        }
    }

    /// Adds to `weight` how many values their defaults hold.
    fn members(
        &mut self,
        path: &[&str],
        owner: &str,
        fields: &[Field],
        weight: &mut usize,
    ) -> Result<Vec<Member>, String> {
        let mut scope = Scope::default();
        let mut members = Vec::new();
        for field in fields {
            let name = &field.about.name;
            let path = below(path, name);
            let value_type = self.value_type(&path, &field.schema)?;
            let values_before = self.values;
            let default = self.literal(&value_type, &field.default);
            let default = default.map_err(|fault| format!("the default of {} {fault}", path.join(".")))?;
            *weight += self.values - values_before;
            let identifier = scope.claim(names::member(name, Role::Field { owner }, self.is_reserved));
            members.push(Member { name: name.to_string(), identifier, doc: doc_of(field), value_type, default });
        }
        Ok(members)
    }

    /// Counts a value of this type, with the defaults that it may bring along.
    fn count(&mut self, value_type: &Type) -> Result<(), String> {
        match value_type {
            Type::Option(inner) => return self.count(inner),
            Type::Defined(definition) => self.values += 1 + definition.weight,
            _ => self.values += 1,
        }
        if self.values > MAX_VALUES {
            return Err(format!("passes the limit of {} in all defaults", text::counted(MAX_VALUES, "value")));
        }
        Ok(())
    }

    fn literal(&mut self, value_type: &Type, value: &Value) -> Result<Literal, String> {
        self.count(value_type)?;
        Ok(match (value_type, value) {
            (Type::Bool, Value::Bool(is_on)) => Literal::Bool(*is_on),
            (Type::Int, Value::Int(int)) => Literal::Int(*int),
            (Type::Float, Value::Float(float)) => Literal::Float(*float),
            (Type::Text, Value::Text(text)) => Literal::Text(text.to_string()),
            (Type::Vector(_), Value::Vector(vector)) => Literal::Vector(vector.to_vec()),
            (Type::Entity, Value::Record(id)) => Literal::Entity(id.some().map(|id| id.to_string())),
            (Type::Asset, Value::Asset(asset)) => {
                Literal::Asset { id: asset.is_set().then(|| asset.to_string()), path: self.catalog.path_of(asset) }
            }
            (Type::Option(inner), Value::Option(None)) => Literal::Option(inner.clone(), None),
            (Type::Option(inner), Value::Option(Some(content))) => {
                Literal::Option(inner.clone(), Some(self.literal(inner, content)?.into()))
            }
            (Type::List(item), Value::List(items)) => {
                let items = items.iter().map(|value| self.literal(item, value)).collect::<Result<_, _>>()?;
                Literal::List(item.clone(), items)
            }
            (Type::Defined(definition), _) => self.defined_literal(definition, value)?,
            _ => return Err(MISFIT.to_owned()),
        })
    }

    fn defined_literal(&mut self, definition: &Rc<Definition>, value: &Value) -> Result<Literal, String> {
        let index_of = |name: &str| definition.choices().iter().position(|choice| choice.name == name);
        Ok(match (&definition.shape, value) {
            (Shape::Struct(members), Value::Struct(given)) => {
                Literal::Struct(definition.clone(), self.member_literals(members, given)?)
            }
            (Shape::Enum(variants), Value::Variant(name, given)) => {
                let index = index_of(name).ok_or(MISFIT)?;
                Literal::Variant(definition.clone(), index, self.member_literals(&variants[index].members, given)?)
            }
            (Shape::Flags(_), Value::Text(_)) => {
                let names = value.flag_names().into_iter().flatten();
                Literal::Flags(definition.clone(), names.filter_map(index_of).collect())
            }
            _ => return Err(MISFIT.to_owned()),
        })
    }

    fn member_literals(&mut self, members: &[Member], given: &Fields) -> Result<Vec<Literal>, String> {
        let mut literals = Vec::new();
        for member in members {
            literals.push(match given.get(&member.name) {
                Some(value) => self.literal(&member.value_type, value)?,
                None => member.default.clone(),
            });
        }
        Ok(literals)
    }
}
