//! Reads declarations as schemas, and names what is wrong with them.

use std::path::Path;

use super::{Choice, Declaration, Property, PropertyKind, Wrapper};
use crate::assets::{AssetKind, AssetRef, Catalog};
use crate::document::{Component, Document, Format, FormatBuilder, NameHolder, RecordId, value_from_ron};
use crate::hierarchy::{Hierarchy, Transform};
use crate::reflect::{About, Field, Fields, Flag, Hints, Kind, Schema, Value, Variant};
use crate::{Diagnostic, Reflect};

/// Values nest no deeper than RON is read.
const MAX_DEPTH: usize = 16;
/// Of one file's components, one component's fields, or one field's variants. Names are looked up one by one.
pub const MAX_SIBLINGS: usize = 2000;

/// Words that mean something in RON.
const RESERVED: [&str; 6] = ["true", "false", "Some", "None", "inf", "NaN"];

/// Whether RON can hold it as a field's or a variant's name.
pub fn is_name(name: &str) -> bool {
    let is_word = name.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_word && !RESERVED.contains(&name)
}

/// The `f64` with the same decimal digits, so that 0.1 stays 0.1.
fn widened(number: f32) -> Option<f64> {
    number.to_string().parse().ok()
}

fn struct_schema(fields: Vec<Field>) -> Schema {
    Schema::unnamed(Kind::Struct(fields), Value::Struct(Fields::default()))
}

/// `schema` inside lists and options, which are given from the outside in.
fn wrapped(mut schema: Schema, wrappers: &[Wrapper]) -> Schema {
    for wrapper in wrappers.iter().take(MAX_DEPTH).rev() {
        schema = match wrapper {
            Wrapper::List => Schema::unnamed(Kind::List(schema.into()), Value::List([].into())),
            Wrapper::Option => Schema::unnamed(Kind::Option(schema.into()), Value::Option(None)),
        };
    }
    schema
}

fn about(name: &str, label: &str, doc: &str, formerly: &[String]) -> About {
    About { formerly: formerly.iter().map(Into::into).collect(), ..About::new(name, label, doc) }
}

/// Turns one file's records into schemas.
pub struct Declarations<'a> {
    document: &'a Document,
    hierarchy: Hierarchy,
    path: &'a Path,
    /// What was wrong with the declarations read so far.
    pub problems: Vec<Diagnostic>,
}

impl<'a> Declarations<'a> {
    /// `path` only names the file in diagnostics.
    pub fn new(document: &'a Document, path: &'a Path) -> Self {
        Self { document, hierarchy: Hierarchy::new(document), path, problems: Vec::new() }
    }

    /// Adds all that a project declares to `format`. `unsaved` stands in for the file at its path.
    pub(crate) fn extend(
        mut format: Format,
        catalog: &Catalog,
        unsaved: Option<(&Path, &Document)>,
    ) -> (Format, Vec<Diagnostic>) {
        let mut problems = Vec::new();
        for entry in catalog.entries().filter(|entry| entry.kind == AssetKind::Components) {
            let file = catalog.root().join(&entry.path);
            let read = match unsaved {
                Some((path, document)) if path == file => Ok(document.clone()),
                _ => Document::read_or_last_good(&file, &super::format(), catalog).map(|loaded| loaded.document),
            };
            match read {
                Ok(document) => {
                    let mut declarations = Declarations::new(&document, &file);
                    format = declarations.added_to(format);
                    problems.extend(declarations.problems);
                }
                Err(problem) => problems.push(problem),
            }
        }
        (format, problems)
    }

    /// `format` with this file's components. One that has a built-in's name takes that name over.
    pub fn added_to(&mut self, format: Format) -> Format {
        let mut builder = FormatBuilder::new(format);
        for (id, name, own) in self.named::<Declaration>(None) {
            match builder.holder_of(name) {
                NameHolder::Nothing => {}
                // Every hierarchy is built from transforms, so that name cannot be given up.
                NameHolder::BuiltIn if name != Transform::NAME => {
                    builder.shadow(name);
                    self.warn_of_shadowing(id, name);
                }
                NameHolder::BuiltIn | NameHolder::Other => {
                    self.refuse(id, format!("there is already a component named {name}"));
                    continue;
                }
            }
            let plain = struct_schema(self.fields(id));
            builder.declare(Schema {
                about: about(name, &own.label, &own.doc, &own.formerly),
                icon: own.icon.into(),
                tint: own.tint.into(),
                ..plain
            });
        }
        builder.finish()
    }

    fn warn_of_shadowing(&mut self, id: RecordId, name: &str) {
        let cause = format!("there is already a component named {name} in Quintet, and levels use this one instead");
        let remedy = "rename it in the Components panel, which rewrites the levels";
        self.problems.push(Diagnostic::warning(self.path, format!("{cause}; {remedy}")).about(id));
    }

    fn refuse(&mut self, id: RecordId, cause: String) {
        self.problems.push(Diagnostic::error(self.path, cause).about(id));
    }

    /// The children of `parent` that have a `T`, in order, each with its name. Those that cannot be used are reported.
    fn named<T: Component>(&mut self, parent: Option<RecordId>) -> Vec<(RecordId, &'a str, T)> {
        let document = self.document;
        let read = |id| Some((id, document.record(id)?.name(), document.component::<T>(id)?));
        let mut children: Vec<_> = self.hierarchy.children(parent).filter_map(read).collect();
        if let Some((id, name, _)) = children.get(MAX_SIBLINGS) {
            self.refuse(*id, format!("{name} is past the limit of {MAX_SIBLINGS} declarations in one place"));
            children.truncate(MAX_SIBLINGS);
        }
        let mut accepted: Vec<(RecordId, &str, T)> = Vec::new();
        for (id, name, own) in children {
            // A tuple variant's fields are named by their positions.
            let is_position = T::NAME == Property::NAME
                && name == accepted.len().to_string()
                && parent.and_then(|parent| document.component::<Choice>(parent)).is_some();
            let is_plain_none = name == "None" && T::NAME == Choice::NAME && !self.hierarchy.has_children(id);
            if RESERVED.contains(&name) && !is_plain_none {
                self.refuse(id, format!("\"{name}\" is a reserved word in RON, so it cannot be this name"));
            } else if !is_name(name) && !is_position && !is_plain_none {
                self.refuse(id, format!("\"{name}\" cannot be a name; use letters, digits and underscores"));
            } else if accepted.iter().any(|(_, known, _)| *known == name) {
                self.refuse(id, format!("the name {name} is used twice"));
            } else if self.hierarchy.lineage(id).nth(MAX_DEPTH).is_some() {
                self.refuse(id, format!("{name} is nested deeper than the limit of {MAX_DEPTH}"));
            } else {
                accepted.push((id, name, own));
            }
        }
        accepted
    }

    fn fields(&mut self, parent: RecordId) -> Vec<Field> {
        self.named::<Property>(Some(parent)).into_iter().map(|(id, ..)| self.field(id)).collect()
    }

    /// The field that a record with a [`Property`] declares.
    pub fn field(&mut self, id: RecordId) -> Field {
        let property = self.document.component::<Property>(id).unwrap_or_default();
        let name = self.document.record(id).map_or("", |record| record.name());
        let schema = wrapped(self.innermost_schema(id, &property.kind), &property.inside);
        let mut default = schema.default.clone();
        if !property.default.0.is_empty() {
            match value_from_ron(&property.default.0, &schema) {
                Some(given) => default = given,
                None => self.refuse(id, format!("the default of {name} should be {}", schema.expectation())),
            }
        }
        Field {
            about: about(name, &property.label, &property.doc, &property.formerly),
            schema,
            default,
            hints: self.hints(property),
            optional: false,
            is_declared: true,
        }
    }

    /// The type of the field `id`, without the lists and options around it.
    fn innermost_schema(&mut self, id: RecordId, kind: &PropertyKind) -> Schema {
        match kind {
            PropertyKind::Float => f32::schema(),
            PropertyKind::Int => i64::schema(),
            PropertyKind::Bool => bool::schema(),
            PropertyKind::Text | PropertyKind::LongText => String::schema(),
            PropertyKind::Vec2 => glam::Vec2::schema(),
            PropertyKind::Vec3 | PropertyKind::Color => glam::Vec3::schema(),
            PropertyKind::Vec4 | PropertyKind::ColorAlpha => glam::Vec4::schema(),
            PropertyKind::Struct => struct_schema(self.fields(id)),
            PropertyKind::Enum => self.variants(id),
            PropertyKind::Flags => self.flags(id),
            PropertyKind::Asset { .. } => AssetRef::schema(),
            PropertyKind::Entity { .. } => RecordId::schema(),
        }
    }

    fn hints(&self, property: Property) -> Hints {
        let mut hints = Hints {
            min: property.min.and_then(widened),
            max: property.max.and_then(widened),
            step: property.step.and_then(widened),
            unit: property.unit.into(),
            draw: property.draw,
            ..Hints::default()
        };
        match property.kind {
            PropertyKind::Color | PropertyKind::ColorAlpha => hints.color = true,
            PropertyKind::LongText => hints.multiline = true,
            PropertyKind::Asset { kind } => hints.asset = kind,
            PropertyKind::Entity { with } => hints.record = self.current_name(with).into(),
            _ => {}
        }
        hints
    }

    /// Another branch may have renamed the component that a field asks for.
    fn current_name(&self, component: String) -> String {
        let components = || self.hierarchy.children(None).filter_map(|id| self.document.record(id));
        if components().any(|record| record.name() == component) {
            return component;
        }
        let renamed = components().find(|record| super::former_names(record).contains(&component));
        renamed.map_or(component.clone(), |record| record.name().to_owned())
    }

    fn flags(&mut self, id: RecordId) -> Schema {
        let mut flags = Vec::new();
        for (place, (_, name, own)) in (0..).zip(self.named::<Choice>(Some(id))) {
            let bits = own.number.map_or(1_u64.unbounded_shl(place), |bits| bits as u64);
            flags.push(Flag { about: about(name, &own.label, &own.doc, &own.formerly), bits });
        }
        Schema::unnamed(Kind::Flags(flags), Value::Text("".into()))
    }

    fn variants(&mut self, id: RecordId) -> Schema {
        let mut variants = Vec::<Variant>::new();
        for (id, name, own) in self.named::<Choice>(Some(id)) {
            let number = own.number.unwrap_or(variants.last().map_or(0, |last| last.number.wrapping_add(1)));
            variants.push(Variant {
                about: about(name, &own.label, &own.doc, &own.formerly),
                number,
                fields: self.fields(id),
            });
        }
        match variants.first().map(|first| first.value(&Fields::default())) {
            Some(default) => Schema::unnamed(Kind::Enum(variants), default),
            None => {
                self.refuse(id, "an enum needs a variant".into());
                struct_schema(Vec::new())
            }
        }
    }
}
