//! A transition's conditions, a line each.

use egui::{Button, Ui};
use engine_core::animation::Graph;
use engine_core::animation::components::{Condition, Conditions, ParameterKind, Test, Transition};
use engine_core::reflect::{About, Hints};
use shell::inspector::Form;
use shell::{icons, theme, widgets};

use super::parameters::{self, Picked, Purpose};
use crate::actions::parameter_icon;
use crate::panels::number;
use crate::rig;

fn tests_for(kind: Option<ParameterKind>) -> &'static [Test] {
    match kind {
        Some(ParameterKind::Float { .. }) => &[Test::Above, Test::Below, Test::AtLeast, Test::AtMost],
        Some(ParameterKind::Int { .. }) => {
            &[Test::Equal, Test::NotEqual, Test::Above, Test::Below, Test::AtLeast, Test::AtMost]
        }
        _ => &[Test::IsSet, Test::IsNotSet],
    }
}

pub fn show(ui: &mut Ui, form: &mut Form, about: &About, conditions: &Conditions, graph: &Graph) {
    if form.is_mixed() {
        return form.row(ui, about, None, |ui, _| _ = ui.weak("They differ"));
    }
    for (index, condition) in conditions.0.iter().enumerate() {
        ui.push_id(index, |ui| ui.horizontal(|ui| line(ui, form, index, condition, graph)));
    }
    let button = widgets::menu_button(ui, icons::PLUS, "Add a condition");
    let Some(picked) = parameters::pick(&button, graph, Purpose::Condition) else { return };
    let ids: Vec<_> = form.workspace.tab.selection.ids().collect();
    form.workspace.edit("Add a condition", |tx| {
        let parameter = picked.id(tx)?;
        let test = tests_for(rig::parameter_kind(tx.document(), parameter))[0];
        for id in ids {
            tx.update(id, |transition: &mut Transition| {
                // A new transition waits for the end only because it had nothing else to wait for.
                transition.exit_time.take_if(|exit| *exit == 1.0 && transition.conditions.0.is_empty());
                transition.conditions.0.push(Condition { parameter, test, ..Condition::default() });
            })?;
        }
        Ok(())
    });
}

fn line(ui: &mut Ui, form: &mut Form, index: usize, condition: &Condition, graph: &Graph) {
    ui.spacing_mut().item_spacing.x = 3.0;
    form.name_step("conditions");
    let kind = rig::parameter_kind(&form.workspace.tab.document, condition.parameter);
    let name = rig::name(&form.workspace.tab.document, condition.parameter);
    let mut change = |owner, edit: Box<dyn Fn(&mut Condition)>| {
        form.change(owner, move |all: &mut Conditions| {
            if let Some(condition) = all.0.get_mut(index) {
                edit(condition);
            }
        })
    };
    if conjunction_button(ui, index, condition) {
        change(ui.id(), Box::new(|it| it.or ^= true));
    }
    let has_value = !matches!(condition.test, Test::IsSet | Test::IsNotSet);
    let field = ui
        .allocate_ui([(ui.available_width() - 126.0).max(50.0), theme::ROW_HEIGHT].into(), |ui| {
            widgets::field_button(ui, kind.map_or(icons::WARNING, parameter_icon), &name, None)
        })
        .inner;
    widgets::name_widget(&field, egui::WidgetType::ComboBox, &format!("Parameter of condition {}", index + 1));
    let sign =
        ui.add_sized([if has_value { 32.0 } else { 95.0 }, theme::ROW_HEIGHT], Button::new(condition.test.sign()));
    if let Some(test) = pick_test(&sign, tests_for(kind), condition.test) {
        change(sign.id, Box::new(move |it| it.test = test));
    }
    let is_whole = matches!(kind, Some(ParameterKind::Int { .. }));
    if has_value
        && let Some(edit) = number(ui, &format!("Value for {name}"), condition.value, &Hints::default(), is_whole, 60.0)
    {
        change(edit.owner, Box::new(move |it| it.value = edit.apply(it.value.into()) as f32));
    }
    if let Some(picked) = parameters::pick(&field, graph, Purpose::Condition) {
        set_parameter(form, index, &picked);
    }
    if widgets::tool(ui, icons::X, "Remove the condition", false).clicked() {
        form.change(ui.id(), move |all: &mut Conditions| {
            if index < all.0.len() {
                all.0.remove(index);
            }
        });
    }
}

/// Shows "if", "and" or "or". Returns whether the user switched between the last two.
fn conjunction_button(ui: &mut Ui, index: usize, condition: &Condition) -> bool {
    let word = match index {
        0 => "if",
        _ if condition.or => "or",
        _ => "and",
    };
    let button = ui.add_sized([38.0, theme::ROW_HEIGHT], Button::new(word).frame(index > 0));
    button.on_hover_text("\"And\" binds more tightly than \"or\"").clicked() && index > 0
}

/// Keeps the condition's test if it suits the new parameter.
fn set_parameter(form: &mut Form, index: usize, picked: &Picked) {
    let ids: Vec<_> = form.workspace.tab.selection.ids().collect();
    form.workspace.edit("Change conditions", |tx| {
        let parameter = picked.id(tx)?;
        let tests = tests_for(rig::parameter_kind(tx.document(), parameter));
        for id in ids {
            tx.update(id, |transition: &mut Transition| {
                if let Some(condition) = transition.conditions.0.get_mut(index) {
                    condition.parameter = parameter;
                    condition.test = if tests.contains(&condition.test) { condition.test } else { tests[0] };
                }
            })?;
        }
        Ok(())
    });
}

fn pick_test(button: &egui::Response, tests: &[Test], current: Test) -> Option<Test> {
    let items: Vec<_> = tests.iter().map(|test| widgets::Item::new(test.sign())).collect();
    let picked = widgets::dropdown(button, &items, tests.iter().position(|test| *test == current))?;
    Some(tests[picked])
}
