//! Writes Rust types' schemas as declarations.

use std::path::Path;

use super::{Choice, Declaration, Property, PropertyKind, Wrapper};
use crate::Diagnostic;
use crate::document::{Component, Document, Record, RecordId, value_to_ron};
use crate::reflect::{About, Field, Fields, Hints, Kind, Ron, Schema};

/// The document that declares these structs. Ids come from names, so the same types always give the same file.
pub fn document(schemas: &[Schema]) -> Document {
    let mut document = Document::new(super::format());
    for (place, Schema { about, icon, tint, kind, .. }) in schemas.iter().enumerate() {
        let own = Declaration {
            label: label(about),
            doc: about.doc.to_string(),
            icon: icon.to_string(),
            tint: tint.to_string(),
            formerly: formerly(about),
        };
        let id = add(&mut document, None, place, about, &own);
        add_parts(&mut document, id, kind);
    }
    document
}

/// Writes [`document`] to `path`, unless the file holds that already.
pub fn write(path: &Path, schemas: &[Schema]) -> Result<(), Diagnostic> {
    let text = document(schemas).to_ron();
    if std::fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    crate::safe_write::replace(path, text.as_bytes())
}

/// Empty if the label is the one that the name gives anyway.
fn label(about: &About) -> String {
    if About::new(&about.name, "", "").label == about.label { String::new() } else { about.label.to_string() }
}

fn formerly(about: &About) -> Vec<String> {
    about.formerly.iter().map(ToString::to_string).collect()
}

/// Adds the record of a component, field, variant or flag, at `place` among its siblings.
fn add(
    document: &mut Document,
    parent: Option<RecordId>,
    place: usize,
    about: &About,
    own: &impl Component,
) -> RecordId {
    let id = RecordId::derived(format!("{}/{}", parent.unwrap_or_default(), about.name).as_bytes());
    let order = format!("V{place:03}1");
    let record = Record::default().with_name(&about.name).with_place(parent, &order).with_component(own);
    document.replace(id, Some(record));
    id
}

/// Adds a type's fields, variants or flags under `parent`.
fn add_parts(document: &mut Document, parent: RecordId, kind: &Kind) {
    let choice = |about: &About, number| Choice {
        number: Some(number),
        label: label(about),
        doc: about.doc.to_string(),
        formerly: formerly(about),
    };
    match kind {
        Kind::List(inner) | Kind::Option(inner) => add_parts(document, parent, &inner.kind),
        Kind::Struct(fields) => add_fields(document, parent, fields),
        Kind::Flags(flags) => {
            for (place, flag) in flags.iter().enumerate() {
                add(document, Some(parent), place, &flag.about, &choice(&flag.about, flag.bits as i64));
            }
        }
        Kind::Enum(variants) => {
            for (place, variant) in variants.iter().enumerate() {
                let id = add(document, Some(parent), place, &variant.about, &choice(&variant.about, variant.number));
                add_fields(document, id, &variant.fields);
            }
        }
        _ => {}
    }
}

fn add_fields(document: &mut Document, parent: RecordId, fields: &[Field]) {
    for (place, field) in fields.iter().enumerate() {
        let id = add(document, Some(parent), place, &field.about, &property(field));
        add_parts(document, id, &field.schema.kind);
    }
}

fn property(field: &Field) -> Property {
    let Field { about, schema, hints, .. } = field;
    let (inside, innermost) = unwrapped(schema);
    let mut min = hints.min.map(|min| min as f32);
    let mut max = hints.max.map(|max| max as f32);
    // A declared whole number has 64 bits, so a narrower type's range becomes its limits.
    if let Kind::Int { min: least, max: greatest } = innermost.kind {
        min = min.or(exact_float(least));
        max = max.or(exact_float(greatest));
    }
    Property {
        kind: property_kind(&innermost.kind, hints),
        inside,
        default: stated_default(field),
        min,
        max,
        step: hints.step.map(|step| step as f32),
        unit: hints.unit.to_string(),
        draw: hints.draw,
        label: label(about),
        doc: about.doc.to_string(),
        formerly: formerly(about),
    }
}

/// The lists and options around a type, from the outside in, and the type inside them.
fn unwrapped(mut schema: &Schema) -> (Vec<Wrapper>, &Schema) {
    let mut wrappers = Vec::new();
    while let Kind::List(inner) | Kind::Option(inner) = &schema.kind {
        wrappers.push(if matches!(schema.kind, Kind::List(_)) { Wrapper::List } else { Wrapper::Option });
        schema = inner;
    }
    (wrappers, schema)
}

/// `None` from where an `f32` no longer holds every whole number.
fn exact_float(int: i64) -> Option<f32> {
    if int.unsigned_abs() < 1 << 24 { Some(int as f32) } else { None }
}

fn property_kind(kind: &Kind, hints: &Hints) -> PropertyKind {
    match kind {
        Kind::Bool => PropertyKind::Bool,
        Kind::Int { .. } => PropertyKind::Int,
        Kind::Float | Kind::Double => PropertyKind::Float,
        Kind::Vector(3) if hints.color => PropertyKind::Color,
        Kind::Vector(4) if hints.color => PropertyKind::ColorAlpha,
        Kind::Vector(2) | Kind::Doubles(2) => PropertyKind::Vec2,
        Kind::Vector(3) | Kind::Doubles(3) => PropertyKind::Vec3,
        Kind::Vector(_) | Kind::Doubles(_) => PropertyKind::Vec4,
        Kind::Record => PropertyKind::Entity { with: hints.record.to_string() },
        Kind::Asset => PropertyKind::Asset { kind: hints.asset },
        Kind::Struct(_) => PropertyKind::Struct,
        Kind::Enum(_) => PropertyKind::Enum,
        Kind::Flags(_) => PropertyKind::Flags,
        _ if hints.multiline => PropertyKind::LongText,
        _ => PropertyKind::Text,
    }
}

/// Empty if the field's default is the one that its declaration implies.
fn stated_default(field: &Field) -> Ron {
    let implied = match &field.schema.kind {
        // A declared enum starts as its first variant, whichever the type's own default is.
        Kind::Enum(variants) => variants.first().map(|first| first.value(&Fields::default())),
        _ => Some(field.schema.default.clone()),
    };
    if implied.as_ref() == Some(&field.default) {
        return Ron::default();
    }
    Ron(value_to_ron(&field.default, Some(&field.schema)).into())
}
