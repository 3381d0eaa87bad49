//! A transition's conditions, a line each.

use authoring::search::Query;
use egui::{Button, Popup, Ui};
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
        let (ids, condition) = (
            form.workspace.tab.selection.ids().collect::<Vec<_>>(),
            Condition { parameter, test: tests_for(Some(kind))[0], ..Condition::default() },
        );
        let add = |it: &mut Transition| {
            // A new transition waits for the end only because it had nothing else to wait for.
            it.exit_time.take_if(|exit| *exit == 1.0 && it.conditions.0.is_empty());
            it.conditions.0.push(condition);
        };
        form.workspace.edit("Add a condition", |tx| ids.iter().try_for_each(|id| tx.update(*id, add)));
    }
}

fn line(ui: &mut Ui, form: &mut Form, index: usize, condition: &Condition, graph: &Graph) {
    ui.spacing_mut().item_spacing.x = 3.0;
    form.name_step("conditions");
    let (kind, name) = (
        rig::parameter_kind(&form.workspace.tab.document, condition.parameter),
        rig::name(&form.workspace.tab.document, condition.parameter),
    );
    let mut change = |owner, edit: Box<dyn Fn(&mut Condition)>| {
        form.change(owner, move |all: &mut Conditions| all.0.get_mut(index).into_iter().for_each(&edit))
    };
    let word = ["if", "and", "or"][if index == 0 { 0 } else { 1 + usize::from(condition.or) }];
    if ui
        .add_sized([38.0, theme::ROW_HEIGHT], Button::new(word).frame(index > 0))
        .on_hover_text("\"And\" binds more tightly than \"or\"")
        .clicked()
        && index > 0
    {
        change(ui.id(), Box::new(|it| it.or ^= true));
    }
    let (tests, has_value) = (tests_for(kind), !matches!(condition.test, Test::IsSet | Test::IsNotSet));
    let field = ui
        .allocate_ui([(ui.available_width() - 126.0).max(50.0), theme::ROW_HEIGHT].into(), |ui| {
            widgets::field_button(ui, kind.map_or(icons::WARNING, parameter_icon), &name, None)
        })
        .inner;
    if let Some((parameter, kind)) = pick_parameter(&field, graph) {
        change(
            field.id,
            Box::new(move |it| {
                (it.parameter, it.test) = (
                    parameter,
                    Some(it.test)
                        .filter(|test| tests_for(Some(kind)).contains(test))
                        .unwrap_or(tests_for(Some(kind))[0]),
                )
            }),
        );
    }
    let sign =
        ui.add_sized([if has_value { 32.0 } else { 95.0 }, theme::ROW_HEIGHT], Button::new(condition.test.sign()));
    if let Some(test) = Popup::menu(&sign)
        .show(|ui| tests.iter().copied().filter(|test| ui.button(test.sign()).clicked()).last())
        .and_then(|shown| shown.inner)
    {
        change(sign.id, Box::new(move |it| it.test = test));
    }
    let is_whole = matches!(kind, Some(ParameterKind::Int { .. }));
    if let Some(edit) = has_value
        .then(|| super::number(ui, &format!("Value for {name}"), condition.value, &Hints::default(), is_whole, 60.0))
        .flatten()
    {
        change(edit.owner, Box::new(move |it| it.value = edit.apply(it.value.into()) as f32));
    }
    if widgets::tool(ui, icons::X, "Remove the condition", false).clicked() {
        form.change(ui.id(), move |all: &mut Conditions| {
            all.0 = all.0.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, it)| *it).collect()
        });
    }
}
