//! Picking a parameter. Only those of a fitting kind are offered, and a typed name can become a new one.

use authoring::search::Query;
use authoring::{EditError, Transaction};
use egui::{Response, Ui};
use engine_core::animation::Graph;
use engine_core::animation::components::ParameterKind;
use engine_core::document::RecordId;
use shell::inspector::Form;
use shell::widgets::{self, Choice};
use shell::{icons, theme};

use crate::actions::{NEW_PARAMETERS, parameter_icon};
use crate::ops::{self, Input, Port};
use crate::rig;

/// What a parameter is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Condition,
    Input(Port),
}

impl Purpose {
    fn suits(self, kind: ParameterKind) -> bool {
        match self {
            Self::Condition => Port::of(kind) != Some(Port::Vector),
            Self::Input(port) => Port::of(kind) == Some(port),
        }
    }
}

pub enum Picked {
    /// It is unset for none.
    Known(RecordId),
    New(String, ParameterKind),
}

impl Picked {
    /// Adds the parameter if it is new.
    pub fn id(&self, tx: &mut Transaction) -> Result<RecordId, EditError> {
        match self {
            Self::Known(id) => Ok(*id),
            Self::New(name, kind) => ops::add_parameter(tx, name, *kind),
        }
    }
}

/// The list that drops down from `button`.
pub fn pick(button: &Response, graph: &Graph, purpose: Purpose) -> Option<Picked> {
    widgets::picker(button, "Find a parameter, or name a new one", |query| choices(graph, purpose, query))
}

fn choices(graph: &Graph, purpose: Purpose, query: &Query) -> Vec<Choice<Picked>> {
    let choice = |value, icon, label: String| Choice { value, icon, label, detail: String::new() };
    let mut known = Vec::new();
    if purpose != Purpose::Condition {
        known.push(choice(Picked::Known(RecordId::default()), icons::PROHIBIT, "None".to_owned()));
    }
    for (id, name, kind) in graph.parameters().filter(|(.., kind)| purpose.suits(*kind)) {
        known.push(choice(Picked::Known(id), parameter_icon(kind), name.to_owned()));
    }
    let mut choices = Query::best(known, |choice| query.rank(&choice.label));
    let typed = query.typed.trim();
    if graph.parameter_number(typed).is_none() {
        for (_, noun, kind) in NEW_PARAMETERS.into_iter().filter(|(.., kind)| purpose.suits(*kind)) {
            let name = if typed.is_empty() { noun } else { typed };
            let label = if typed.is_empty() { format!("New {noun}") } else { format!("New {noun} \"{typed}\"") };
            choices.push(choice(Picked::New(name.to_owned(), kind), icons::PLUS, label));
        }
    }
    choices
}

/// A field that names a parameter. `shown` are the records that the inspector shows.
pub fn field(ui: &mut Ui, form: &mut Form, current: RecordId, graph: &Graph, shown: &[RecordId]) {
    let document = &form.workspace.tab.document;
    let colors = theme::palette(ui);
    let kind = rig::parameter_kind(document, current);
    let (text, color) = match kind {
        _ if form.is_mixed() => ("—".to_owned(), None),
        Some(_) => (rig::name(document, current), None),
        None if current.some().is_some() => ("Deleted".to_owned(), Some(colors.error)),
        None => ("None".to_owned(), Some(colors.weak)),
    };
    let button = widgets::field_button(ui, kind.map_or(icons::LINK, parameter_icon), &text, color);
    let Some(input) = Input::at(form.path()) else { return };
    widgets::name_widget(&button, egui::WidgetType::ComboBox, &format!("{} parameter", input.label));
    let Some(picked) = pick(&button, graph, Purpose::Input(input.port)) else { return };
    form.workspace.edit("Choose a parameter", |tx| {
        let parameter = picked.id(tx)?;
        for id in shown {
            if tx.document().record(*id).is_some_and(|record| input.is_of(record)) {
                ops::set_input(tx, *id, input, parameter)?;
            }
        }
        Ok(())
    });
}
