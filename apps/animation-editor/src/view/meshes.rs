//! Chooses which of the character's meshes the preview shows.

use authoring::search::Query;
use egui::{Popup, PopupCloseBehavior, RectAlign, Ui};
use engine_core::animation::Appearance;
use shell::widgets::{self, Choice};
use shell::{Workspace, icons};

use crate::rig::Rig;

/// A button whose list stays open, since several meshes are usually hidden in one go.
pub fn button(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig) {
    let hidden = &rig.graph.appearance.hidden_meshes;
    let button = widgets::tool(ui, icons::EYE, "Meshes", !hidden.0.is_empty());
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    // Beside the panel, so that it does not cover the character.
    let shown = popup.anchor(ui.max_rect()).align(RectAlign::LEFT_START).gap(10.0).show(|ui| {
        ui.set_width(280.0);
        widgets::search_list(ui, "Search meshes", |query| choices(rig, query))
    });
    if let Some(name) = shown.and_then(|shown| shown.inner)
        && let Some(character) = rig.character_record(&workspace.tab.document)
    {
        let hides = !hidden.contains(name);
        let label = format!("{} {name}", if hides { "Hide" } else { "Show" });
        workspace.edit(&label, |tx| tx.update(character, |it: &mut Appearance| it.hidden_meshes.set(&[name], hides)));
    }
}

fn choices<'a>(rig: &'a Rig, query: &Query) -> Vec<Choice<&'a str>> {
    let hidden = &rig.graph.appearance.hidden_meshes;
    let own = rig.graph.model.drawn_nodes().map(|node| (node.name.as_str(), ""));
    let lacking = hidden.lacking_in(&rig.graph.model).into_iter().map(|name| (name, "not in the model"));
    let matching = Query::best(own.chain(lacking), |(name, _)| query.rank(name));
    let choice = |(name, detail): (&'a str, &str)| Choice {
        value: name,
        icon: if hidden.contains(name) { icons::SQUARE } else { icons::CHECK_SQUARE },
        label: name.to_owned(),
        detail: detail.to_owned(),
    };
    matching.into_iter().map(choice).collect()
}
