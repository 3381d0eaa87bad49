//! The selected record's fields, with widgets for transitions, parameters, joints and masks.

mod character;
mod conditions;
mod mask;
mod nodes;
mod parameters;
mod transition;

use authoring::search::Query;
use egui::{Frame, Margin, Ui};
use engine_core::animation::Graph;
use engine_core::animation::components::*;
use engine_core::assets::AssetKind;
use engine_core::document::{Record, RecordId};
use engine_core::reflect::About;
use engine_core::text::listed;
use shell::inspector::{Form, Inspector, Widgets};
use shell::widgets::Choice;
use shell::{Workspace, icons, theme, widgets};

use self::character::Recommendation;
use self::transition::TransitionTimeline;
use crate::ops::NodeKind;
use crate::player::Player;
use crate::rig::{self, Rig};
use crate::root_motion;

const MAX_PROBLEMS: usize = 3;

#[derive(Default)]
pub struct InspectorPanel {
    fields: Inspector,
    timeline: TransitionTimeline,
    recommendation: Recommendation,
}

impl InspectorPanel {
    pub fn sync(&mut self, workspace: &Workspace, player: &mut Player) {
        self.timeline.sync(workspace, player);
    }

    /// With nothing selected it shows the character.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        let active = workspace.tab.selection.active();
        let Some((id, record)) = active.and_then(|id| Some((id, workspace.tab.document.record(id)?.clone()))) else {
            return show_character(ui, workspace, rig, self.recommendation.for_graph(&rig.graph));
        };
        let mut title = title(workspace, rig, id, &record);
        let mut lengths = [None; 2];
        if record.has::<Transition>() && workspace.tab.selection.len() == 1 {
            lengths = self.timeline.show(ui, workspace, rig, player);
            title = Some(String::new());
        }
        notes(ui, workspace, &rig.graph, id);
        let motion: Vec<_> = record.component::<State>().map(|state| state.motion).into_iter().collect();
        let mut shown: Vec<_> = workspace.tab.selection.ids().collect();
        if shown.len() == 1 {
            shown.extend(&motion);
        }
        let mut widgets = transition::with_time_fields(own_widgets(&rig.graph, &shown), lengths);
        widgets = nodes::with_fields(widgets, workspace, &shown);
        if record.has::<Character>() {
            widgets = character::with_fields(widgets, rig, self.recommendation.for_graph(&rig.graph));
        }
        self.fields.show_fixed(ui, workspace, title.as_deref(), &motion, &widgets);
    }
}

/// `shown` are the records whose fields they edit.
fn own_widgets<'a>(graph: &'a Graph, shown: &'a [RecordId]) -> Widgets<'a> {
    let curve =
        move |ui: &mut Ui, form: &mut Form, about: &About, name: String| curve_row(ui, form, about, &name, graph);
    Widgets::default()
        .with(move |ui, form, about, conditions| conditions::show(ui, form, about, &conditions, graph))
        .with(move |ui, form, about, joint| form.joint_row(ui, about, &joint, &graph.model))
        .with(move |ui, form, about, mask| mask::joint_tree(ui, form, about, &mask, &graph.model))
        .with_field::<TwoBoneIk, String>("curve", curve)
        .with_field::<GroundFeet, String>("curve", curve)
        .with_field::<LookAt, String>("curve", curve)
        .with_field::<Springs, String>("curve", curve)
        .with_record_picker(move |ui, form, current| parameters::field(ui, form, current, graph, shown))
}

/// `None` for what has a name of its own.
fn title(workspace: &Workspace, rig: &Rig, id: RecordId, record: &Record) -> Option<String> {
    let document = &workspace.tab.document;
    let is_top_modifier = record.parent().is_none() && NodeKind::of(record).is_some();
    if record.has::<State>() || record.has::<Layer>() || record.has::<Parameter>() || is_top_modifier {
        None
    } else if record.has::<Transition>() {
        Some(format!("{} and others", rig::name(document, id)))
    } else if record.has::<Character>() {
        Some("This graph".to_owned())
    } else if let Some(clip) = rig::clip_of(document, id) {
        Some(workspace.asset_name(&clip))
    } else {
        Some(format!("In {}", rig::name(document, rig.hierarchy.parent(id).unwrap_or(id))))
    }
}

/// What is wrong with a record, and the joints that a modifier moves, which it may have found by itself.
fn notes(ui: &mut Ui, workspace: &mut Workspace, graph: &Graph, id: RecordId) {
    let problems: Vec<_> = graph.problems.iter().filter(|it| it.record == Some(id)).take(MAX_PROBLEMS).collect();
    let joints = graph.moved_joints(id);
    if problems.is_empty() && joints.is_empty() {
        return;
    }
    Frame::new().inner_margin(Margin { left: 8, right: 8, top: 6, bottom: 0 }).show(ui, |ui| {
        for problem in problems {
            ui.colored_label(theme::severity(ui, Some(problem.severity)).1, &problem.message);
            if root_motion::is_about_travel(graph, problem) && ui.button(root_motion::TAKE_OUT.label).clicked() {
                workspace.window.run(root_motion::TAKE_OUT.id);
            }
        }
        if !joints.is_empty() {
            ui.weak(format!("Moves {}", listed(&joints)));
        }
    });
}

/// Picks one of the curves of the clips that the graph plays.
fn curve_row(ui: &mut Ui, form: &mut Form, about: &About, name: &str, graph: &Graph) {
    form.row(ui, about, None, |ui, form| {
        let (text, color) = if name.is_empty() { ("None", Some(theme::palette(ui).weak)) } else { (name, None) };
        let button = widgets::field_button(ui, icons::CHART_LINE, text, color);
        widgets::name_widget(&button, egui::WidgetType::ComboBox, &about.label);
        let picked = widgets::picker(&button, "Search the timelines' curves", |query| {
            let names = std::iter::once(String::new()).chain(graph.curve_names().iter().cloned());
            let all = names.map(|value| Choice {
                icon: if value.is_empty() { icons::PROHIBIT } else { icons::CHART_LINE },
                label: if value.is_empty() { "None".to_owned() } else { value.clone() },
                detail: String::new(),
                value,
            });
            Query::best(all, |choice| query.rank(&choice.label))
        });
        if let Some(picked) = picked {
            form.change(button.id, move |name: &mut String| name.clone_from(&picked));
        }
    });
}

fn show_character(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, recommended_root: &str) {
    let Some(character) = rig.character_record(&workspace.tab.document) else {
        let text = format!("Drop a {} on the graph to animate it.", AssetKind::Model.noun());
        return widgets::empty_state(ui, icons::PERSON, &text);
    };
    notes(ui, workspace, &rig.graph, character);
    let widgets = character::with_fields(own_widgets(&rig.graph, &[]), rig, recommended_root);
    // The inspector shows the selection, so the character stands in for it meanwhile.
    let mut stand_in = authoring::Selection::default();
    stand_in.set([character]);
    let selection = std::mem::replace(&mut workspace.tab.selection, stand_in);
    Inspector::default().show_fixed(ui, workspace, Some("This graph"), &[], &widgets);
    workspace.tab.selection = selection;
}
