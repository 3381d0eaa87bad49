//! A transition's two states, and its times that are shares of a state.

use authoring::search::Query;
use egui::{Checkbox, Response, Ui};
use engine_core::Reflect;
use engine_core::animation::components::Transition;
use engine_core::document::RecordId;
use engine_core::reflect::{About, Hints};
use shell::inspector::{Form, Widgets};
use shell::theme::{self, ROW_HEIGHT};
use shell::widgets::{self, Choice, Number, NumberEdit};
use shell::{Workspace, icons};

use crate::labels;
use crate::ops::{self, Start};
use crate::rig::{self, Rig};

/// Pickers for the state that it leaves and the one that it leads to, which may be in any machine of its layer.
pub fn ends(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, id: RecordId, transition: &Transition) {
    let document = &workspace.tab.document;
    let machine = rig.hierarchy.parent(id).unwrap_or(id);
    let width = (ui.available_width() - 14.0) / 2.0 - ui.spacing().item_spacing.x;
    let from_name = transition.from.some().map_or("Any state".to_owned(), |from| rig::name(document, from));
    let from = state_button(ui, width, "From", &from_name);
    ui.label(theme::icon(icons::ARROW_RIGHT).size(13.0).weak());
    let to = state_button(ui, ui.available_width(), "To", &rig::name(document, transition.to));
    let states = || labels::state_choices(document, &rig.hierarchy, id);
    let start = widgets::picker(&from, "Search states", |query| {
        let any = Choice {
            value: Start::AnyState(machine),
            icon: icons::ASTERISK,
            label: "Any state".to_owned(),
            detail: labels::path_to(document, &rig.hierarchy, id),
        };
        let others = states().into_iter();
        let others = others.map(|Choice { value, icon, label, detail }| Choice {
            value: Start::State(value),
            icon,
            label,
            detail,
        });
        Query::best([any].into_iter().chain(others), |choice| query.rank_in(&choice.label, &choice.detail))
    });
    let target = widgets::picker(&to, "Search states", |query| {
        Query::best(states(), |choice| query.rank_in(&choice.label, &choice.detail))
    });
    if let Some(start) = start {
        workspace.edit("Move a transition's start", |tx| ops::set_start(tx, id, start));
    }
    if let Some(target) = target {
        workspace.edit("Move a transition's end", |tx| ops::set_target(tx, id, target));
    }
}

fn state_button(ui: &mut Ui, width: f32, name: &str, state: &str) -> Response {
    let size = egui::vec2(width.max(40.0), ROW_HEIGHT);
    let button = ui.allocate_ui(size, |ui| widgets::field_button(ui, icons::RECTANGLE, state, None)).inner;
    widgets::name_widget(&button, egui::WidgetType::ComboBox, name);
    button
}

/// Lets the exit time and the start offset be typed as times, by the seconds of one pass of the old and the new state.
pub fn with_time_fields(widgets: Widgets<'_>, [from, to]: [Option<f32>; 2]) -> Widgets<'_> {
    widgets
        .with_field::<Transition, Option<f32>>("exit_time", move |ui, form, about, exit| {
            exit_time(ui, form, about, exit, from);
        })
        .with_field::<Transition, f32>("offset", move |ui, form, about, offset| {
            form.row(ui, about, Some(&0_f32.to_value()), |ui, form| {
                if let Some(edit) = share(ui, form, &about.label, offset, Some(1.0), to) {
                    form.change(edit.owner, move |offset: &mut f32| *offset = edit.apply((*offset).into()) as f32);
                }
            });
        })
}

fn exit_time(ui: &mut Ui, form: &mut Form, about: &About, exit: Option<f32>, seconds: Option<f32>) {
    form.row(ui, about, Some(&None::<f32>.to_value()), |ui, form| {
        let mut is_on = exit.is_some();
        let check = ui.add(Checkbox::without_text(&mut is_on));
        check.ctx.accesskit_node_builder(check.id, |node| node.set_label("Has an exit time"));
        if check.changed() {
            form.change(check.id, move |exit: &mut Option<f32>| *exit = if is_on { exit.or(Some(1.0)) } else { None });
        }
        if let Some(edit) = exit.and_then(|exit| share(ui, form, &about.label, exit, None, seconds)) {
            let change = move |exit: &mut Option<f32>| *exit = exit.map(|old| edit.apply(old.into()) as f32);
            form.change(edit.owner, change);
        }
    });
}

/// A share of a state that takes `seconds`, with the time that it comes to beside it.
fn share(
    ui: &mut Ui,
    form: &Form,
    name: &str,
    value: f32,
    max: Option<f64>,
    seconds: Option<f32>,
) -> Option<NumberEdit> {
    let hints = Hints { min: Some(0.0), max, step: Some(0.01), ..Hints::default() };
    let field =
        Number { name, value: value.into(), hints: &hints, is_whole: false, is_mixed: form.is_mixed(), tint: None };
    let width = ui.available_width() - if seconds.is_some() { 96.0 } else { 0.0 };
    let edit = field.show_timed(ui, width.max(48.0), seconds.map(f64::from));
    if let Some(seconds) = seconds {
        let (_, rest) = ui.allocate_space(egui::vec2(ui.available_width(), ROW_HEIGHT));
        let text = widgets::time_text(ui.ctx(), value * seconds);
        widgets::paint_text(ui, rest, egui::Align2::RIGHT_CENTER, &text, theme::palette(ui).weak);
    }
    edit
}
