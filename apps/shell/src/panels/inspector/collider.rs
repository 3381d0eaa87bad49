//! The rows of a collider, an entity's or a model's. Only those that count for its shape and its motion are shown.

use std::sync::LazyLock;

use egui::{Checkbox, Id, Ui, WidgetType};
use engine_core::Reflect;
use engine_core::collision::{LayerNames, reshaped};
use engine_core::level::{BoxSize, CapsuleSize, Collider, ColliderMotion, ColliderShape, CollisionLayer, SphereSize};
use engine_core::reflect::{About, Field, Fields, Schema, Step, Value};

use super::{Form, values};
use crate::widgets::{self, Item, Number};
use crate::window::panel_ids;
use crate::{icons, theme};

static SCHEMA: LazyLock<Schema> = LazyLock::new(Collider::schema);

/// In kilograms: what the mass is when it is first taken over.
const FIRST_MASS: f32 = 10.0;

/// Gives the shape being shown the size of its geometry. It is handed the widget that asked.
pub type Fit<'a> = &'a dyn Fn(&mut Form, Id);

pub fn collider_rows(ui: &mut Ui, form: &mut Form, collider: &Collider, fit: Fit) {
    let value = collider.to_value();
    let Some(given) = value.as_fields() else { return };
    let is_mixed = |form: &mut Form, name: &str| form.inside(Step::Field(name.into()), |form| form.is_mixed());
    let has_shape = collider.shape != ColliderShape::None || is_mixed(form, "shape");
    let is_solid = has_shape && (!collider.trigger || is_mixed(form, "trigger"));
    let is_dynamic = collider.motion == ColliderMotion::Dynamic || is_mixed(form, "motion");
    for field in SCHEMA.fields() {
        let name = field.about.name.as_str();
        let applies = match name {
            "shape" => true,
            // Its motion is handed down to those below it.
            "motion" => has_shape || collider.motion != ColliderMotion::Auto,
            "mass" => is_dynamic && !collider.trigger,
            "friction" | "bounce" => is_solid,
            _ => has_shape,
        };
        if !applies {
            continue;
        }
        let step = Step::Field(name.into());
        match name {
            "shape" => form.inside(step, |form| shape_rows(ui, form, field, collider.shape, fit)),
            "mass" => form.inside(step, |form| mass_row(ui, form, field, collider.mass)),
            "layer" => form.inside(step, |form| layer_row(ui, form, field, &collider.layer)),
            "ignores" => form.inside(step, |form| ignores_row(ui, form, field, &collider.ignores)),
            _ => form.field(ui, field, given),
        }
    }
}

fn shape_rows(ui: &mut Ui, form: &mut Form, field: &Field, shape: ColliderShape, fit: Fit) {
    let value = shape.to_value();
    let Some((name, given)) = value.as_variant() else { return };
    form.row(ui, &field.about, Some(&field.default), |ui, form| shape_choice(ui, form, &field.schema, name));
    if form.differs_in_shape() {
        return;
    }
    form.indented(|form| match shape {
        ColliderShape::Box { custom } => size_rows::<BoxSize>(ui, form, custom, fit),
        ColliderShape::Sphere { custom } => size_rows::<SphereSize>(ui, form, custom, fit),
        ColliderShape::Capsule { custom } => size_rows::<CapsuleSize>(ui, form, custom, fit),
        _ => values::fields(ui, form, field.schema.variant(name).map_or(&[][..], |variant| &variant.fields), given),
    });
}

fn shape_choice(ui: &mut Ui, form: &mut Form, schema: &Schema, current: &str) {
    let engine_core::reflect::Kind::Enum(variants) = &schema.kind else { return };
    let abouts = || variants.iter().map(|variant| &variant.about);
    let position = abouts().position(|about| about.name == current).filter(|_| !form.differs_in_shape());
    let items: Vec<_> = abouts().map(|about| Item { tooltip: &about.doc, ..Item::new(&about.label) }).collect();
    let Some(index) = widgets::dropdown_field(ui, &form.label, &items, position) else { return };
    let chosen = ColliderShape::from_value(&variants[index].value(&Fields::default())).unwrap_or_default();
    form.change(ui.id().with("variant"), move |shape: &mut ColliderShape| *shape = reshaped(shape, &chosen));
}

fn size_rows<Size: Reflect>(ui: &mut Ui, form: &mut Form, size: Option<Size>, fit: Fit) {
    let custom = || Step::Field("custom".into());
    let is_mixed = form.inside(custom(), |form| form.differs_in_shape());
    let doc = "Kept fitted, it follows the geometry. Fit gives it a size of its own to go on from, as a handle does.";
    form.row(ui, &About::new("fit", "Fitting", doc), None, |ui, form| {
        let mut is_kept_fitted = size.is_none();
        let checkbox = ui.add(Checkbox::new(&mut is_kept_fitted, "Keep fitted").indeterminate(is_mixed));
        ui.add_space(8.0);
        let button = widgets::menu_button(ui, icons::CORNERS_IN, "Fit");
        if checkbox.changed() && (is_kept_fitted || is_mixed) {
            form.change(checkbox.id, |shape: &mut ColliderShape| *shape = shape.without_size());
        } else if checkbox.changed() || button.clicked() {
            fit(form, button.id);
        }
    });
    let Some(Value::Struct(given)) = size.filter(|_| !is_mixed).map(|size| size.to_value()) else { return };
    form.inside(custom(), |form| {
        form.inside(Step::Index(0), |form| values::fields(ui, form, Size::schema().fields(), &given));
    });
}

fn mass_row(ui: &mut Ui, form: &mut Form, field: &Field, mass: Option<f32>) {
    form.row(ui, &field.about, Some(&field.default), |ui, form| {
        let mut is_by_volume = mass.is_none();
        let checkbox = ui.add(Checkbox::new(&mut is_by_volume, "By volume").indeterminate(form.differs_in_shape()));
        if checkbox.changed() {
            form.change(checkbox.id, move |mass: &mut Option<f32>| *mass = (!is_by_volume).then_some(FIRST_MASS));
        }
        let Some(kilograms) = mass else { return };
        let is_mixed = form.is_mixed();
        let hints = &field.hints;
        let number = Number { name: "Mass", value: kilograms.into(), hints, is_whole: false, is_mixed, tint: None };
        if let Some(edit) = number.show(ui, ui.available_width()) {
            form.change(edit.owner, move |mass: &mut Option<f32>| {
                *mass = Some(edit.apply(mass.unwrap_or(kilograms).into()) as f32);
            });
        }
    });
}

fn project_layers(form: &Form) -> Vec<String> {
    LayerNames::new(&form.workspace.project.settings().collision_layers).names().to_vec()
}

fn layer_row(ui: &mut Ui, form: &mut Form, field: &Field, layer: &CollisionLayer) {
    form.row(ui, &field.about, Some(&field.default), |ui, form| {
        let names = project_layers(form);
        let current = names.iter().position(|name| name == layer.name());
        let (shown, color) = match current {
            _ if form.is_mixed() => ("—".to_owned(), None),
            Some(_) => (layer.name().to_owned(), None),
            None => (format!("{} (not in the project)", layer.name()), Some(theme::palette(ui).warning)),
        };
        let button = widgets::field_button(ui, "", &shown, color);
        widgets::name_widget(&button, WidgetType::ComboBox, &field.about.label);
        ui.ctx().accesskit_node_builder(button.id, |node| node.set_value(shown));
        let mut items: Vec<_> = names.iter().map(|name| Item::new(name)).collect();
        items.push(Item { icon: icons::GEAR, ..Item::new("Edit the layers…") });
        let Some(index) = widgets::dropdown(&button, &items, current) else { return };
        let Some(name) = names.get(index) else { return form.workspace.window.show_panel(panel_ids::SETTINGS) };
        let chosen = if index == 0 { CollisionLayer::default() } else { CollisionLayer(name.clone()) };
        form.change(button.id, move |layer: &mut CollisionLayer| *layer = chosen.clone());
    });
}

fn ignores_row(ui: &mut Ui, form: &mut Form, field: &Field, ignored: &[CollisionLayer]) {
    form.row(ui, &field.about, Some(&field.default), |ui, form| {
        let ignored: Vec<_> = ignored.iter().map(CollisionLayer::name).collect();
        let shown = match ignored[..] {
            _ if form.is_mixed() => "—".to_owned(),
            [] => "Nothing".to_owned(),
            _ => ignored.join(", "),
        };
        let button = widgets::field_button(ui, "", &shown, None);
        widgets::name_widget(&button, WidgetType::ComboBox, &field.about.label);
        // Those that the project no longer has are listed too, so that they can be taken off.
        let mut names = project_layers(form);
        for name in &ignored {
            if !names.iter().any(|known| known == name) {
                names.push((*name).to_owned());
            }
        }
        let choices: Vec<_> = names.iter().map(|name| (name.as_str(), ignored.contains(&name.as_str()))).collect();
        let Some(index) = widgets::check_list(&button, &choices) else { return };
        let layer = CollisionLayer(names[index].clone());
        let is_added = !choices[index].1;
        form.change(button.id, move |ignored: &mut Vec<CollisionLayer>| {
            ignored.retain(|other| other.name() != layer.name());
            if is_added {
                ignored.push(layer.clone());
            }
        });
    });
}
