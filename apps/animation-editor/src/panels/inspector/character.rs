//! The character's model and its root joint.

use std::sync::Arc;

use authoring::search::Query;
use egui::Ui;
use engine_core::animation::Graph;
use engine_core::animation::components::{Character, Joint};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::model::Model;
use engine_core::reflect::About;
use shell::inspector::{Form, Widgets};
use shell::widgets::{self, Choice};
use shell::{icons, theme};

use crate::rig::Rig;
use crate::{reuse, root_motion};

/// The best root joint of a model, which takes too long to find in each frame.
#[derive(Default)]
pub struct Recommendation {
    model: Arc<Model>,
    joint: String,
}

impl Recommendation {
    /// Empty if there is none.
    pub fn for_graph<'a>(&'a mut self, graph: &'a Graph) -> &'a str {
        if !Arc::ptr_eq(&self.model, &graph.model) {
            self.model = graph.model.clone();
            let carriers = root_motion::carriers_of(&self.model);
            self.joint = carriers.map(|it| self.model.nodes[it.best()].name.clone()).unwrap_or_default();
        }
        graph.travel_fault().map_or(&self.joint, |(_, joint)| joint)
    }
}

pub fn with_fields<'a>(widgets: Widgets<'a>, rig: &'a Rig, recommended: &'a str) -> Widgets<'a> {
    widgets
        .with_field::<Character, AssetRef>("model", move |ui, form, about, model| {
            model_row(ui, form, about, &model, rig);
        })
        .with_field::<Character, Joint>("root_joint", move |ui, form, about, joint| {
            root_row(ui, form, about, &joint, &rig.graph.model, recommended);
        })
}

/// Picking a model does what dropping it on the viewport does.
fn model_row(ui: &mut Ui, form: &mut Form, about: &About, model: &AssetRef, rig: &Rig) {
    form.row(ui, about, None, |ui, form| match form.asset_picker(ui, model, Some(AssetKind::Model), "None") {
        Some(picked) if picked.is_set() => reuse::set_character(form.workspace, rig, &picked),
        Some(_) => form.change(ui.id(), |model: &mut AssetRef| *model = AssetRef::default()),
        None => {}
    });
}

fn root_row(ui: &mut Ui, form: &mut Form, about: &About, Joint(name): &Joint, model: &Model, recommended: &str) {
    form.row(ui, about, None, |ui, form| {
        let is_lost = !name.is_empty() && model.nodes.iter().all(|node| node.name != *name);
        let color = if is_lost { Some(theme::palette(ui).error) } else { None };
        let button = widgets::field_button(ui, icons::BONE, if name.is_empty() { "None" } else { name }, color);
        widgets::name_widget(&button, egui::WidgetType::ComboBox, &about.label);
        if let Some(picked) = widgets::picker(&button, "Search joints", |query| choices(model, recommended, query)) {
            form.change(button.id, move |joint: &mut Joint| joint.0.clone_from(&picked));
        }
    });
}

/// None, the recommended joint, and then the others. In a model with no skin, every node counts as a joint.
fn choices(model: &Model, recommended: &str, query: &Query) -> Vec<Choice<String>> {
    let choice = |value: &str, icon, label: &str, detail: &str| Choice {
        value: value.to_owned(),
        icon,
        label: label.to_owned(),
        detail: detail.to_owned(),
    };
    let mut all = vec![choice("", icons::PROHIBIT, "None", "")];
    if !recommended.is_empty() {
        all.push(choice(recommended, icons::STAR, recommended, "Recommended"));
    }
    let joints: Vec<_> = model.joint_nodes().collect();
    for node in &model.scene_nodes {
        let name = &model.nodes[*node].name;
        if (joints.is_empty() || joints.contains(node)) && name != recommended {
            all.push(choice(name, icons::BONE, name, ""));
        }
    }
    Query::best(all, |choice| query.rank(&choice.label))
}
