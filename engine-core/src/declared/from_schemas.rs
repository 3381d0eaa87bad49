use std::path::Path;

use super::{Choice, Declaration, Property, PropertyKind, Wrapper};
use crate::Diagnostic;
use crate::document::{Component, Document, Record, RecordId, value_to_ron};
use crate::reflect::{About, Field, Fields, Kind, Ron, Schema};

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

fn label(about: &About) -> String {
    if About::new(&about.name, "", "").label == about.label { String::new() } else { about.label.to_string() }
}

fn formerly(about: &About) -> Vec<String> {
    about.formerly.iter().map(ToString::to_string).collect()
}

fn add(
    document: &mut Document,
    parent: Option<RecordId>,
    place: usize,
    about: &About,
    own: &impl Component,
) -> RecordId {
    let id = RecordId::derived(format!("{}/{}", parent.unwrap_or_default(), about.name).as_bytes());
    document.replace(
        id,
        Some(Record::default().with_name(&about.name).with_place(parent, &format!("V{place:03}1")).with_component(own)),
    );
    id
}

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
        Kind::Flags(flags) => (0..).zip(flags).for_each(|(place, it)| {
            _ = add(document, Some(parent), place, &it.about, &choice(&it.about, it.bits as i64))
        }),
        Kind::Enum(variants) => {
            for (place, it) in variants.iter().enumerate() {
                let id = add(document, Some(parent), place, &it.about, &choice(&it.about, it.number));
                add_fields(document, id, &it.fields);
            }
        }
        _ => {}
    }
}

fn add_fields(document: &mut Document, parent: RecordId, fields: &[Field]) {
    for (place, Field { about, schema, default, hints, .. }) in fields.iter().enumerate() {
        let [min, max, step] = [hints.min, hints.max, hints.step].map(|it| it.map(|number| number as f32));
        let mut own = Property {
            min,
            max,
            step,
            unit: hints.unit.to_string(),
            draw: hints.draw,
            label: label(about),
            doc: about.doc.to_string(),
            formerly: formerly(about),
            ..Property::default()
        };
        let mut innermost = schema;
        while let Kind::List(inner) | Kind::Option(inner) = &innermost.kind {
            own.inside.push(if let Kind::List(_) = innermost.kind { Wrapper::List } else { Wrapper::Option });
            innermost = inner;
        }
        own.kind = match (&innermost.kind, hints.color) {
            (Kind::Bool, _) => PropertyKind::Bool,
            (Kind::Int { min, max }, _) => {
                let exact = |limit: &i64| (limit.unsigned_abs() < 1 << 24).then_some(*limit as f32);
                (own.min, own.max) = (own.min.or(exact(min)), own.max.or(exact(max)));
                PropertyKind::Int
            }
            (Kind::Float, _) => PropertyKind::Float,
            (Kind::Vector(3), true) => PropertyKind::Color,
            (Kind::Vector(4), true) => PropertyKind::ColorAlpha,
            (Kind::Vector(2), _) => PropertyKind::Vec2,
            (Kind::Vector(3), _) => PropertyKind::Vec3,
            (Kind::Vector(_), _) => PropertyKind::Vec4,
            (Kind::Record, _) => PropertyKind::Entity { with: hints.record.to_string() },
            (Kind::Asset, _) => PropertyKind::Asset { kind: hints.asset },
            (Kind::Struct(_), _) => PropertyKind::Struct,
            (Kind::Enum(_), _) => PropertyKind::Enum,
            (Kind::Flags(_), _) => PropertyKind::Flags,
            _ if hints.multiline => PropertyKind::LongText,
            _ => PropertyKind::Text,
        };
        // A declared enum starts as its first variant, whichever the type's own default is.
        let implied = if let Kind::Enum(variants) = &schema.kind {
            variants.first().map(|it| it.value(&Fields::default()))
        } else {
            Some(schema.default.clone())
        };
        own.default =
            Ron(if implied.as_ref() == Some(default) { "".into() } else { value_to_ron(default, Some(schema)).into() });
        let id = add(document, Some(parent), place, about, &own);
        add_parts(document, id, &schema.kind);
    }
}
