//! The choice of the agents that a volume or a link is for.

use egui::{Ui, WidgetType};
use engine_core::Reflect;
use engine_core::reflect::About;
use shell::inspector::Form;
use shell::{icons, widgets};

pub fn agents_row(ui: &mut Ui, form: &mut Form, about: &About, chosen: Vec<String>) {
    form.row(ui, about, Some(&Vec::<String>::new().to_value()), |ui, form| {
        let shown = match &chosen[..] {
            _ if form.is_mixed() => "—".to_owned(),
            [] => "All".to_owned(),
            names => names.join(", "),
        };
        let button = widgets::field_button(ui, icons::USERS, &shown, None);
        widgets::name_widget(&button, WidgetType::ComboBox, &about.label);
        let names = names_to_offer(form, &chosen);
        let choices: Vec<_> = names.iter().map(|name| (name.as_str(), chosen.contains(name))).collect();
        if let Some(index) = widgets::check_list(&button, &choices) {
            let name = names[index].clone();
            let is_added = !chosen.contains(&name);
            form.change(button.id, move |agents: &mut Vec<String>| {
                agents.retain(|other| *other != name);
                if is_added {
                    agents.push(name.clone());
                }
            });
        }
    });
}

/// The project's agents, and then those chosen that it no longer has, so that they can be taken off.
fn names_to_offer(form: &Form, chosen: &[String]) -> Vec<String> {
    let settings = form.workspace.project.settings();
    let mut names: Vec<_> = settings.all_agents().into_iter().map(|agent| agent.name).collect();
    for name in chosen {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}
