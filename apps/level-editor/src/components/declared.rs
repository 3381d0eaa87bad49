//! The components that a project declares. Their fields may ask to be drawn as a radius, a box, a path or an arrow.

use authoring::{EditError, Transaction};
use egui::Color32;
use engine_core::document::{Format, Record, RecordId};
use engine_core::reflect::{Draw, Field, Kind, Schema, Step, Value};
use engine_core::{Bounds, Reflect};
use glam::Vec3;

use super::editor::{ComponentEditor, Entity};
use super::handle::{Handle, HandleEdit, sides};
use crate::overlay::{Color, Overlay, Shape, box_edges, circle};

/// It has no `overlay`, since [`draw`] is called for unselected entities too.
pub(super) const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |format, record| first_on(format, record).is_some(),
    icon: |format, record| first_on(format, record).map(|schema| shell::theme::named_icon(&schema.icon)),
    icon_color: |format, record| first_on(format, record).map(tint),
    handles,
    ..ComponentEditor::PLAIN
};

pub const PLAIN_TINT: Color32 = Color32::from_rgb(120, 220, 190);

/// In the entity's space.
enum Figure {
    Radius(f32),
    Box(Vec3),
    Point(Vec3),
    Path(Vec<Vec3>),
    Arrow(RecordId),
}

struct DrawnField {
    path: Vec<Step>,
    figure: Figure,
    tint: Color32,
}

/// The components that the project declares.
pub fn all(format: &Format) -> impl Iterator<Item = &Field> {
    format.components().skip(engine_core::level::format().components().count())
}

fn tint(schema: &Schema) -> Color32 {
    Color32::from_hex(&schema.tint).unwrap_or(PLAIN_TINT)
}

fn first_on<'a>(format: &'a Format, record: &Record) -> Option<&'a Schema> {
    all(format).find(|field| record.get(&field.about.name).is_some()).map(|field| &field.schema)
}

fn drawn_fields(format: &Format, record: &Record) -> Vec<DrawnField> {
    let mut found = Vec::new();
    for component in all(format) {
        let Some(value) = record.get(&component.about.name) else { continue };
        let tint = tint(&component.schema);
        let mut path = vec![Step::Field(component.about.name.clone())];
        find_figures(&component.schema, Draw::Nothing, value, &mut path, &mut |path, figure| {
            found.push(DrawnField { path: path.to_vec(), figure, tint });
        });
    }
    found
}

fn figure_of(draw: Draw, value: &Value) -> Option<Figure> {
    match (draw, value) {
        (Draw::Radius, Value::Float(radius)) => Some(Figure::Radius(*radius)),
        (Draw::Box, _) => Vec3::from_value(value).map(Figure::Box),
        (Draw::Path, Value::List(items)) => items.iter().map(Vec3::from_value).collect::<Option<_>>().map(Figure::Path),
        (Draw::Path, _) => Vec3::from_value(value).map(Figure::Point),
        (Draw::Arrow, Value::Record(id)) => id.some().map(Figure::Arrow),
        _ => None,
    }
}

fn find_figures(
    schema: &Schema,
    draw: Draw,
    value: &Value,
    path: &mut Vec<Step>,
    found: &mut dyn FnMut(&[Step], Figure),
) {
    if let Some(figure) = figure_of(draw, value) {
        return found(path, figure);
    }
    let mut descend = |step: Step, schema: &Schema, draw: Draw, value: &Value| {
        path.push(step);
        find_figures(schema, draw, value, path, found);
        path.pop();
    };
    match (&schema.kind, value) {
        (Kind::Option(inner), Value::Option(Some(value))) => descend(Step::Index(0), inner, draw, value),
        (Kind::List(inner), Value::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                descend(Step::Index(index), inner, draw, item);
            }
        }
        (_, Value::Struct(values) | Value::Variant(_, values)) => {
            for field in schema.fields_of(value) {
                descend(Step::Field(field.about.name.clone()), &field.schema, field.hints.draw, field.value_in(values));
            }
        }
        _ => {}
    }
}

pub fn draw(entity: &Entity, is_selected: bool, overlay: &mut Overlay) {
    let world_from_local = entity.hierarchy.world_from_local(entity.id);
    let to_world = |point| world_from_local.transform_point3(point);
    let origin = entity.hierarchy.point_to_world(entity.id, Vec3::ZERO);
    let [x, y, z] = Vec3::AXES.map(|axis| world_from_local.transform_vector3(axis));
    for DrawnField { figure, tint, .. } in drawn_fields(entity.document.format(), entity.record) {
        let color = Color::Rgba(tint.gamma_multiply(if is_selected { 1.0 } else { 0.55 }).to_array());
        let segments = match figure {
            Figure::Radius(radius) => {
                let planes = [(x, z), (x, y), (y, z)].into_iter().take(if is_selected { 3 } else { 1 });
                planes.flat_map(|(right, up)| circle(origin, right * radius, up * radius, 48)).collect()
            }
            Figure::Box(size) => box_edges(Bounds::around(Vec3::ZERO, size * 0.5), world_from_local).collect(),
            Figure::Point(point) => vec![[origin, to_world(point)]],
            Figure::Path(points) => points.array_windows().map(|pair: &[Vec3; 2]| pair.map(to_world)).collect(),
            Figure::Arrow(target) => {
                if entity.document.record(target).is_some() {
                    let ends = [origin, entity.hierarchy.point_to_world(target, Vec3::ZERO)];
                    overlay.push(Shape::Arrow { ends, color });
                }
                continue;
            }
        };
        overlay.push(Shape::Lines { segments, width: 1.5, color });
    }
}

fn handles(format: &Format, record: &Record) -> Vec<Handle> {
    let mut handles = Vec::new();
    for DrawnField { path, figure, .. } in drawn_fields(format, record) {
        match figure {
            Figure::Radius(radius) => {
                for side in sides().filter(|side| side.y == 0.0) {
                    handles.push(Handle::new(side * radius, Some(side), FieldEdit::Radius(path.clone())));
                }
            }
            Figure::Box(size) => {
                for side in sides() {
                    let length = item_path(&path, side.abs().max_position());
                    handles.push(Handle::new(side * size * 0.5, Some(side), FieldEdit::Length(length)));
                }
            }
            Figure::Point(point) => handles.push(Handle::new(point, None, FieldEdit::Point(path))),
            Figure::Path(points) => add_path_handles(&mut handles, &path, &points),
            Figure::Arrow(_) => {}
        }
    }
    handles
}

/// One on each point, and ones that add a point between each two and beyond the last.
fn add_path_handles(handles: &mut Vec<Handle>, path: &[Step], points: &[Vec3]) {
    for (index, point) in points.iter().enumerate() {
        handles.push(Handle::new(*point, None, FieldEdit::Point(item_path(path, index))));
    }
    for (index, pair) in points.windows(2).enumerate() {
        handles.push(Handle::new(pair[0].midpoint(pair[1]), None, FieldEdit::Insert(path.to_vec(), index + 1)));
    }
    let onward = match points {
        [.., before, last] => (*last - *before).normalize_or(Vec3::X),
        _ => Vec3::new(-0.7, 0.0, 0.7),
    };
    let beyond = points.last().copied().unwrap_or_default() + onward;
    handles.push(Handle::new(beyond, None, FieldEdit::Insert(path.to_vec(), points.len())));
}

fn item_path(list: &[Step], index: usize) -> Vec<Step> {
    [list, &[Step::Index(index)]].concat()
}

/// Each holds the path of the value that it sets.
enum FieldEdit {
    Radius(Vec<Step>),
    /// Of a box, along one axis.
    Length(Vec<Step>),
    Point(Vec<Step>),
    /// Adds a point to a list, at this index.
    Insert(Vec<Step>, usize),
}

impl FieldEdit {
    /// For a point in a list: the list's path, and the index.
    fn list_item(&self) -> Option<(&[Step], usize)> {
        let Self::Point(path) = self else { return None };
        let (Step::Index(index), list) = path.split_last()? else { return None };
        Some((list, *index))
    }
}

impl HandleEdit for FieldEdit {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let reach = to.dot(handle.axis.unwrap_or_default()).max(0.0);
        match self {
            Self::Radius(path) => tx.edit(handle.id, path, &|_| Value::Float(reach)),
            Self::Length(path) => tx.edit(handle.id, path, &|_| Value::Float(reach * 2.0)),
            Self::Point(path) => tx.edit(handle.id, path, &|_| to.to_value()),
            Self::Insert(path, index) => {
                edit_points(tx, handle.id, path, |points| points.insert(points.len().min(*index), to));
            }
        }
        Ok(())
    }

    fn lands_on_grid(&self) -> bool {
        matches!(self, Self::Point(_))
    }

    fn adds(&self) -> bool {
        matches!(self, Self::Insert(..))
    }

    fn can_remove(&self) -> bool {
        self.list_item().is_some()
    }

    fn remove(&self, tx: &mut Transaction, id: RecordId) -> Result<(), EditError> {
        if let Some((list, index)) = self.list_item() {
            edit_points(tx, id, list, |points| {
                if index < points.len() {
                    points.remove(index);
                }
            });
        }
        Ok(())
    }
}

fn edit_points(tx: &mut Transaction, id: RecordId, list: &[Step], edit: impl Fn(&mut Vec<Vec3>)) {
    tx.edit(id, list, &|old| {
        let Some(mut points) = Vec::from_value(old) else { return old.clone() };
        edit(&mut points);
        points.to_value()
    });
}
