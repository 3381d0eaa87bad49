//! What a game's components ask to have drawn in the viewport.

use egui::Color32;
use engine_core::document::{Format, Record, RecordId};
use engine_core::reflect::{Draw, Field, Kind, Schema, Step, Value};
use glam::Vec3;

const PLAIN_TINT: Color32 = Color32::from_rgb(120, 220, 190);

pub enum Figure {
    Radius(f32),
    Box(Vec3),
    Point(Vec3),
    Path(Vec<Vec3>),
    Arrow(RecordId),
}

pub struct Hint {
    pub path: Vec<Step>,
    pub figure: Figure,
    pub tint: Color32,
}

/// The components that the project declares.
pub fn declared(format: &Format) -> impl Iterator<Item = &Field> {
    format.components().skip(engine_core::level::format().components().count())
}

pub fn tint(schema: &Schema) -> Color32 {
    Color32::from_hex(&schema.tint).unwrap_or(PLAIN_TINT)
}

/// The first declared component of a record.
pub fn first_of<'a>(format: &'a Format, record: &Record) -> Option<&'a Schema> {
    declared(format).find(|field| record.get(&field.about.name).is_some()).map(|field| &field.schema)
}

pub fn of(format: &Format, record: &Record) -> Vec<Hint> {
    let mut found = Vec::new();
    for (field, value) in declared(format).filter_map(|field| Some((field, record.get(&field.about.name)?))) {
        let tint = tint(&field.schema);
        walk(
            &field.schema,
            Draw::Nothing,
            value,
            &mut vec![Step::Field(field.about.name.clone())],
            &mut |path, figure| found.push(Hint { path: path.to_vec(), figure, tint }),
        );
    }
    found
}

fn walk(schema: &Schema, draw: Draw, value: &Value, path: &mut Vec<Step>, found: &mut dyn FnMut(&[Step], Figure)) {
    let point = |value: &Value| engine_core::Reflect::from_value(value);
    let figure = match (draw, value) {
        (Draw::Radius, Value::Float(radius)) => Some(Figure::Radius(*radius)),
        (Draw::Box, _) => point(value).map(Figure::Box),
        (Draw::Path, Value::List(items)) => items.iter().map(point).collect::<Option<_>>().map(Figure::Path),
        (Draw::Path, _) => point(value).map(Figure::Point),
        (Draw::Arrow, Value::Record(id)) => id.some().map(Figure::Arrow),
        _ => None,
    };
    if let Some(figure) = figure {
        return found(path, figure);
    }
    let mut descend = |step: Step, schema: &Schema, draw: Draw, value: &Value| {
        path.push(step);
        walk(schema, draw, value, path, found);
        path.pop();
    };
    match (&schema.kind, value) {
        (Kind::Option(inner), Value::Option(Some(value))) => descend(Step::Index(0), inner, draw, value),
        (Kind::List(inner), Value::List(items)) => {
            items.iter().enumerate().for_each(|(at, item)| descend(Step::Index(at), inner, draw, item))
        }
        (_, Value::Struct(values) | Value::Variant(_, values)) => {
            schema.fields_of(value).iter().for_each(|it| {
                descend(Step::Field(it.about.name.clone()), &it.schema, it.hints.draw, it.value_in(values))
            });
        }
        _ => {}
    }
}
