//! A transition's conditions, a line each.

use authoring::search::Query;
use egui::{Button, Ui};
use engine_core::animation::Graph;
use engine_core::animation::components::{Condition, Conditions, ParameterKind, Test, Transition};
use engine_core::document::RecordId;
use engine_core::reflect::{About, Hints};
use shell::inspector::Form;
use shell::widgets::{self, Choice};
use shell::{icons, theme};

use crate::actions::parameter_icon;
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

fn pick_parameter(button: &egui::Response, graph: &Graph) -> Option<(RecordId, ParameterKind)> {
    widgets::picker(button, "Search parameters", |query| {
        let all = graph.parameters().map(|(id, name, kind)| Choice {
            value: (id, kind),
            icon: parameter_icon(kind),
            label: name.to_owned(),
            detail: String::new(),
        });
        Query::best(all, |choice| query.rank(&choice.label))
    })
}

pub fn show(ui: &mut Ui, form: &mut Form, about: &About, conditions: &Conditions, graph: &Graph) {
    if form.is_mixed() {
        return form.row(ui, about, None, |ui, _| _ = ui.weak("They differ"));
    }
    for (index, condition) in conditions.0.iter().enumerate() {
        ui.push_id(index, |ui| ui.horizontal(|ui| line(ui, form, index, condition, graph)));
    }
    let button = ui
        .add_enabled(graph.parameters().next().is_some(), Button::new((theme::icon(icons::PLUS), "Add a condition")))
        .on_disabled_hover_text("Add a parameter first");
    widgets::name_widget(&button, egui::WidgetType::Button, "Add a condition");
    if let Some((parameter, kind)) = pick_parameter(&button, graph) {
        let ids = form.workspace.tab.selection.ids().collect::<Vec<_>>();
        let condition = Condition { parameter, test: tests_for(Some(kind))[0], ..Condition::default() };
        let add = |transition: &mut Transition| {
            // A new transition waits for the end only because it had nothing else to wait for.
            transition.exit_time.take_if(|exit| *exit == 1.0 && transition.conditions.0.is_empty());
            transition.conditions.0.push(condition);
        };
        form.workspace.edit("Add a condition", |tx| ids.iter().try_for_each(|id| tx.update(*id, add)));
    }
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
    if let Some((parameter, kind)) = pick_parameter(&field, graph) {
        change(field.id, Box::new(move |condition| set_parameter(condition, parameter, kind)));
    }
    let sign =
        ui.add_sized([if has_value { 32.0 } else { 95.0 }, theme::ROW_HEIGHT], Button::new(condition.test.sign()));
    if let Some(test) = pick_test(&sign, tests_for(kind), condition.test) {
        change(sign.id, Box::new(move |it| it.test = test));
    }
    let is_whole = matches!(kind, Some(ParameterKind::Int { .. }));
    if has_value
        && let Some(edit) =
            super::number(ui, &format!("Value for {name}"), condition.value, &Hints::default(), is_whole, 60.0)
    {
        change(edit.owner, Box::new(move |it| it.value = edit.apply(it.value.into()) as f32));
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
fn set_parameter(condition: &mut Condition, parameter: RecordId, kind: ParameterKind) {
    let tests = tests_for(Some(kind));
    condition.parameter = parameter;
    if !tests.contains(&condition.test) {
        condition.test = tests[0];
    }
}

fn pick_test(button: &egui::Response, tests: &[Test], current: Test) -> Option<Test> {
    let items: Vec<_> = tests.iter().map(|test| widgets::Item::new(test.sign())).collect();
    let picked = widgets::dropdown(button, &items, tests.iter().position(|test| *test == current))?;
    Some(tests[picked])
}
