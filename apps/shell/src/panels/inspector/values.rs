//! A widget for each kind of value.

use egui::{Checkbox, Color32, Popup, RichText, Ui, WidgetType};
use engine_core::document::value_to_ron;
use engine_core::reflect::{About, Field, Fields, Flag, Hints, Kind, Schema, Step, Value, Variant};
use viewport::gizmo::AXIS_COLORS;

use super::{Form, color};
use crate::widgets::{self, Item, Number, name_widget};
use crate::{icons, theme};

/// A value and all that describes it.
#[derive(Clone, Copy)]
struct Shown<'a> {
    about: &'a About,
    schema: &'a Schema,
    hints: &'a Hints,
    default: &'a Value,
    value: &'a Value,
    /// Its place in a list, and the list's length.
    item: Option<(usize, usize)>,
}

impl<'a> Shown<'a> {
    fn field(Field { about, schema, default, hints, .. }: &'a Field, value: &'a Value) -> Self {
        Self { about, schema, hints, default, value, item: None }
    }
}

/// A component's fields, with no row for the component itself.
pub fn contents(ui: &mut Ui, form: &mut Form, field: &Field, value: &Value) {
    match value.as_fields() {
        Some(values) if form.widgets.find(&field.schema.about.name).is_none() => {
            fields(ui, form, field.schema.fields(), values)
        }
        _ => show(ui, form, Shown::field(field, value)),
    }
}

pub fn raw(ui: &mut Ui, value: &Value) {
    ui.add(egui::Label::new(RichText::new(value_to_ron(value, None)).monospace().weak()).wrap().selectable(true));
}

pub fn fields(ui: &mut Ui, form: &mut Form, known: &[Field], values: &Fields) {
    for field in known {
        let is_overruled =
            Field::find(known, &field.hints.unless).is_some_and(|other| *other.value_in(values) != other.default);
        if !is_overruled && !field.hints.hidden {
            form.inside(Step::Field(field.about.name.clone()), |form| {
                show(ui, form, Shown::field(field, field.value_in(values)))
            });
        }
    }
    for (name, value) in values.iter().filter(|(name, _)| Field::find(known, name).is_none()) {
        let about = About::new(name, "", "No schema describes this field, so it is kept as it was written.");
        form.row(ui, &about, None, |ui, _| raw(ui, value));
    }
}

fn show(ui: &mut Ui, form: &mut Form, shown: Shown) {
    if let Some(widget) = form.own_widget(&shown.schema.about.name)
        && !matches!(shown.value, Value::Raw(_))
    {
        return widget(ui, form, shown.about, shown.value);
    }
    form.row(ui, shown.about, Some(shown.default), |ui, form| {
        let reserved = if shown.item.is_some() { 27.0 } else { 0.0 };
        let width = (ui.available_width() - reserved).max(20.0);
        ui.allocate_ui([width, theme::ROW_HEIGHT].into(), |ui| {
            ui.set_width(width);
            head(ui, form, shown);
        });
        if let Some((index, count)) = shown.item {
            item_menu(ui, form, index, count);
        }
    });
    if !form.differs_in_shape() {
        body(ui, form, shown);
    }
}

/// The part of a value that fits beside its label.
fn head(ui: &mut Ui, form: &mut Form, shown: Shown) {
    let Shown { schema, hints, value, .. } = shown;
    match (&schema.kind, value) {
        (_, Value::Bool(on)) => check_box(ui, form, *on, form.is_mixed(), Value::Bool),
        (Kind::Int { min, max }, Value::Int(int)) => {
            number(ui, form, hints, *int as f64, None, ui.available_width(), Some((*min, *max)));
        }
        (_, Value::Float(float)) => number(ui, form, hints, (*float).into(), None, ui.available_width(), None),
        (_, Value::Vector(vector)) if hints.color && vector.len() >= 3 => color::show(ui, form, *vector),
        (_, Value::Vector(vector)) => axes(ui, form, hints, vector),
        (_, Value::Double(double)) => number(ui, form, hints, *double, None, ui.available_width(), None),
        (_, Value::Doubles(doubles)) => axes(ui, form, hints, doubles),
        (Kind::Flags(flags), Value::Text(_)) => flag_set(ui, form, flags, value),
        (_, Value::Text(text)) => text_box(ui, form, text, hints),
        (_, Value::Asset(asset)) => {
            if let Some(asset) = form.asset_picker(ui, asset, hints.asset, "None") {
                form.set(ui.id(), Value::Asset(asset));
            }
        }
        (_, Value::Record(id)) => form.record_picker(ui, *id, &hints.record),
        (Kind::Enum(variants), Value::Variant(name, _)) => variant_choice(ui, form, variants, name),
        (Kind::Option(inner), Value::Option(content)) => option_head(ui, form, shown, inner, content.as_deref()),
        (Kind::List(item), Value::List(items)) => list_head(ui, form, &item.default, items.len()),
        (_, Value::Raw(text)) => unreadable(ui, form, shown, text),
        _ => {}
    }
}

/// A number for each axis of a vector.
fn axes(ui: &mut Ui, form: &mut Form, hints: &Hints, vector: &[impl Copy + Into<f64>]) {
    let width = (ui.available_width() + 3.0) / vector.len() as f32 - 3.0;
    for (axis, float) in vector.iter().enumerate() {
        form.inside(Step::Index(axis), |form| number(ui, form, hints, (*float).into(), Some(axis), width, None));
    }
}

/// A check box for whether there is a value, and the value beside it.
fn option_head(ui: &mut Ui, form: &mut Form, shown: Shown, inner: &Schema, content: Option<&Value>) {
    let is_mixed = form.differs_in_shape();
    check_box(ui, form, content.is_some(), is_mixed, |on| Value::Option(on.then(|| inner.default.clone().into())));
    if let Some(value) = content
        && !is_mixed
    {
        form.inside(Step::Index(0), |form| head(ui, form, Shown { schema: inner, value, ..shown }));
    }
}

/// A value that does not fit its schema, as it was written, with a button to reset it.
fn unreadable(ui: &mut Ui, form: &mut Form, shown: Shown, text: &str) {
    if widgets::tool(ui, icons::ARROW_COUNTER_CLOCKWISE, &format!("Reset {}", form.label), false).clicked() {
        form.set(ui.id(), shown.default.clone());
    }
    let text = RichText::new(text).monospace().color(theme::palette(ui).error);
    ui.add(egui::Label::new(text).truncate().selectable(true))
        .on_hover_text(format!("This should be {}.", shown.schema.expectation()));
}

/// The button that adds an item, and how many there are.
fn list_head(ui: &mut Ui, form: &mut Form, new_item: &Value, length: usize) {
    if widgets::tool(ui, icons::PLUS, &format!("Add to {}", form.label), false).clicked() {
        let new = new_item.clone();
        form.change_value(ui.id(), move |list| edited_list(list, |items| items.push(new.clone())));
    }
    let count = engine_core::text::counted(length, "item");
    let text = if form.differs_in_shape() { "—" } else { &count };
    ui.add_sized([60.0, theme::ROW_HEIGHT], egui::Label::new(RichText::new(text).weak()));
}

/// The rows of a value's parts.
fn body(ui: &mut Ui, form: &mut Form, shown: Shown) {
    match (&shown.schema.kind, shown.value) {
        (Kind::Struct(known), Value::Struct(values)) => form.indented(|form| fields(ui, form, known, values)),
        (_, Value::Variant(name, values)) => {
            let known = shown.schema.variant(name).map_or(&[][..], |variant| &variant.fields);
            form.indented(|form| fields(ui, form, known, values));
        }
        (Kind::Option(schema), Value::Option(Some(value))) => {
            form.inside(Step::Index(0), |form| match form.widgets.find(&schema.about.name) {
                Some(widget) if matches!(**value, Value::Struct(_)) => {
                    form.indented(|form| widget(ui, form, shown.about, value));
                }
                _ => body(ui, form, Shown { schema, value, ..shown }),
            });
        }
        (Kind::List(schema), Value::List(items)) => form.indented(|form| {
            for (index, value) in items.iter().enumerate() {
                let about = &About::new("", &format!("{} {}", shown.about.label, index + 1), "");
                let item =
                    Shown { about, schema, value, default: &schema.default, item: Some((index, items.len())), ..shown };
                form.inside(Step::Index(index), |form| show(ui, form, item));
            }
        }),
        _ => {}
    }
}

fn edited_list(list: &Value, edit: impl FnOnce(&mut Vec<Value>)) -> Value {
    let mut items = if let Value::List(items) = list { items.to_vec() } else { Vec::new() };
    edit(&mut items);
    Value::List(items.into())
}

fn item_menu(ui: &mut Ui, form: &mut Form, index: usize, count: usize) {
    let button = widgets::tool(ui, icons::DOTS_THREE_VERTICAL, &format!("{} menu", form.label), false);
    type Operation = fn(&mut Vec<Value>, usize);
    let choices: [(&str, &str, bool, Operation); 4] = [
        (icons::ARROW_UP, "Move up", index > 0, |items, index| items.swap(index, index - 1)),
        (icons::ARROW_DOWN, "Move down", index + 1 < count, |items, index| items.swap(index, index + 1)),
        (icons::COPY, "Duplicate item", true, |items, index| items.insert(index, items[index].clone())),
        (icons::TRASH, "Remove item", true, |items, index| _ = items.remove(index)),
    ];
    Popup::menu(&button).show(|ui| {
        for (glyph, label, is_possible, operation) in choices {
            if is_possible && widgets::menu_button(ui, glyph, label).clicked() {
                // A selected record whose list has another length is left alone.
                let edit = move |items: &mut Vec<Value>| {
                    if items.len() == count {
                        operation(items, index)
                    }
                };
                form.outside(|form| form.change_value(button.id, move |list| edited_list(list, edit)));
            }
        }
    });
}

fn check_box(ui: &mut Ui, form: &mut Form, mut on: bool, is_mixed: bool, value: impl FnOnce(bool) -> Value) {
    let response = ui.add(Checkbox::without_text(&mut on).indeterminate(is_mixed));
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(form.label.as_str()));
    if response.changed() {
        form.set(response.id, value(on || is_mixed));
    }
}

/// `whole` is the range of an integer, and `None` for a float.
fn number(
    ui: &mut Ui,
    form: &mut Form,
    hints: &Hints,
    value: f64,
    axis: Option<usize>,
    width: f32,
    whole: Option<(i64, i64)>,
) {
    let name = match axis {
        Some(axis) => format!("{} {}", form.label, ["X", "Y", "Z", "W"][axis]),
        None => form.label.to_string(),
    };
    let tint = axis.and_then(|axis| AXIS_COLORS.get(axis)).map(|[r, g, b]| Color32::from_rgb(*r, *g, *b));
    let field = Number { name: &name, value, hints, is_whole: whole.is_some(), is_mixed: form.is_mixed(), tint };
    if let Some(edit) = field.show(ui, width) {
        form.change_value(edit.owner, move |old| match (old, whole) {
            (Value::Int(old), Some((min, max))) => Value::Int((edit.apply(*old as f64).round() as i64).clamp(min, max)),
            (Value::Float(old), _) => Value::Float(edit.apply((*old).into()) as f32),
            (Value::Double(old), _) => Value::Double(edit.apply(*old)),
            _ => old.clone(),
        });
    }
}

fn text_box(ui: &mut Ui, form: &mut Form, text: &str, hints: &Hints) {
    let (mut text, hint) =
        if form.is_mixed() { (String::new(), "—") } else { (text.to_owned(), hints.placeholder.as_str()) };
    let response = widgets::text_field(ui, &mut text, hints.multiline, |edit| {
        let rows = if hints.multiline { 3 } else { 1 };
        edit.desired_rows(rows).hint_text(hint.to_owned()).desired_width(f32::INFINITY).margin(egui::vec2(6.0, 3.5))
    });
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(form.label.as_str()));
    if response.changed() {
        form.set(response.id, Value::Text(text.into()));
    }
}

fn variant_choice(ui: &mut Ui, form: &mut Form, variants: &[Variant], current: &str) {
    let position = variants.iter().position(|variant| variant.about.name == current);
    let current = if form.differs_in_shape() { None } else { position };
    let abouts = variants.iter().map(|variant| &variant.about);
    let items: Vec<_> = abouts.map(|about| Item { tooltip: &about.doc, ..Item::new(&about.label) }).collect();
    if let Some(index) = widgets::dropdown_field(ui, &form.label, &items, current) {
        let variant = variants[index].clone();
        form.change_value(ui.id().with("variant"), move |old| switched(old, &variant));
    }
}

/// Keeps the fields that both variants have, as a light keeps its range from point to spot.
fn switched(old: &Value, variant: &Variant) -> Value {
    let Some((name, values)) = old.as_variant() else { return variant.value(&Fields::default()) };
    let is_plain = |value: &Value| matches!(value, Value::Bool(_) | Value::Float(_) | Value::Text(_) | Value::Asset(_));
    let fits = |name: &str, value: &Value| {
        let same_kind = |field: &Field| std::mem::discriminant(&field.default) == std::mem::discriminant(value);
        !variant.is_tuple() && is_plain(value) && Field::find(&variant.fields, name).is_some_and(same_kind)
    };
    let kept = values.iter().filter(|(field, value)| name == variant.about.name || fits(field, value));
    variant.value(&kept.map(|(name, value)| (name.clone(), value.clone())).collect())
}

fn flag_set(ui: &mut Ui, form: &mut Form, flags: &[Flag], value: &Value) {
    let is_on = |flag: &Flag| value.flag_names().is_some_and(|mut names| names.any(|name| name == flag.about.name));
    let labels: Vec<&str> = flags.iter().filter(|flag| is_on(flag)).map(|flag| flag.about.label.as_str()).collect();
    let text = if labels.is_empty() { "None".to_owned() } else { labels.join(", ") };
    let button = widgets::field_button(ui, "", if form.is_mixed() { "—" } else { &text }, None);
    name_widget(&button, WidgetType::ComboBox, &form.label);
    let choices: Vec<_> = flags.iter().map(|flag| (flag.about.label.as_str(), is_on(flag))).collect();
    if let Some(index) = widgets::check_list(&button, &choices) {
        let on = !is_on(&flags[index]);
        let declared = flags.to_vec();
        form.change_value(button.id, move |old| old.with_flag(&declared, &declared[index].about.name, on));
    }
}
