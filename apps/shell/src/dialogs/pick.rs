use authoring::search::Query;
use egui::Ui;
use engine_core::assets::{AssetKind, AssetRef};

use super::{Dialog, Outcome, footer};
use crate::Workspace;
use crate::jobs::Then;
use crate::theme::bold;
use crate::widgets::{Choice, search_list};

/// A question with too many answers for buttons.
pub struct Pick {
    title: String,
    choices: Vec<Choice<Then>>,
}

impl Pick {
    pub fn new<T: 'static>(
        title: impl ToString,
        choices: Vec<Choice<T>>,
        then: impl FnOnce(&mut Workspace, T) + Clone + 'static,
    ) -> Self {
        let bound = |Choice { value, icon, label, detail }| {
            let then = then.clone();
            Choice { value: Box::new(|this: &mut Workspace| then(this, value)) as Then, icon, label, detail }
        };
        Self { title: title.to_string(), choices: choices.into_iter().map(bound).collect() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Outcome {
        ui.set_width(480.0);
        ui.label(bold(&self.title).size(15.0));
        ui.add_space(4.0);
        let chosen = search_list(ui, "Search the choices", |query| {
            let found = Query::best(self.choices.iter().enumerate(), |(_, it)| query.rank_in(&it.label, &it.detail));
            let numbered = |(value, it): (usize, &Choice<Then>)| Choice {
                value,
                icon: it.icon,
                label: it.label.clone(),
                detail: it.detail.clone(),
            };
            found.into_iter().map(numbered).collect()
        });
        chosen.into_iter().for_each(|index| (self.choices.remove(index).value)(workspace));
        if footer(ui, |ui| ui.button("Cancel").clicked()) || chosen.is_some() { Outcome::Closed } else { Outcome::Open }
    }
}

impl Workspace {
    /// Asks for one of the project's assets of these kinds.
    pub fn choose_asset(
        &mut self,
        title: &str,
        kinds: &[AssetKind],
        then: impl FnOnce(&mut Self, AssetRef) + Clone + 'static,
    ) {
        let entries = self.catalog().entries().filter(|entry| kinds.contains(&entry.kind));
        let choices = entries.map(|it| Choice {
            value: it.id.into(),
            icon: crate::theme::kind_icon(it.kind),
            label: AssetKind::title(&it.path).into(),
            detail: it.path.clone(),
        });
        self.choose(Pick::new(title, choices.collect(), then));
    }

    pub fn choose(&mut self, pick: Pick) {
        self.dialogs.push(Dialog::Pick(pick));
        self.ctx.request_repaint();
    }
}
