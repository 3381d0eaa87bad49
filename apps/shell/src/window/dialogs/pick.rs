use authoring::search::Query;
use egui::Ui;

use super::{Outcome, Then, footer};
use crate::theme::bold;
use crate::widgets::{Choice, search_list};

/// A question with too many answers for buttons.
pub struct Pick<W> {
    title: String,
    choices: Vec<Choice<Then<W>>>,
}

impl<W: 'static> Pick<W> {
    pub fn new<T: 'static>(
        title: impl ToString,
        choices: Vec<Choice<T>>,
        then: impl FnOnce(&mut W, T) + Clone + 'static,
    ) -> Self {
        let bound = |Choice { value, icon, label, detail }| {
            let then = then.clone();
            Choice { value: Box::new(|this: &mut W| then(this, value)) as Then<W>, icon, label, detail }
        };
        Self { title: title.to_string(), choices: choices.into_iter().map(bound).collect() }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut W) -> Outcome {
        ui.set_width(480.0);
        ui.label(bold(&self.title).size(15.0));
        ui.add_space(4.0);
        let chosen = search_list(ui, "Search the choices", |query| {
            let found = Query::best(self.choices.iter().enumerate(), |(_, choice)| {
                query.rank_in(&choice.label, &choice.detail)
            });
            let numbered = |(value, choice): (usize, &Choice<Then<W>>)| Choice {
                value,
                icon: choice.icon,
                label: choice.label.clone(),
                detail: choice.detail.clone(),
            };
            found.into_iter().map(numbered).collect()
        });
        if let Some(index) = chosen {
            (self.choices.remove(index).value)(workspace);
        }
        let is_cancelled = footer(ui, |ui| ui.button("Cancel").clicked());
        if is_cancelled || chosen.is_some() { Outcome::Closed } else { Outcome::Open }
    }
}
