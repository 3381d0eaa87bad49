use authoring::search::Query;
use egui::Ui;

use super::{Outcome, Then, footer};
use crate::icons;
use crate::theme::bold;
use crate::widgets::{Choice, search_list};

/// A question with too many answers for buttons.
pub struct Pick<W> {
    title: String,
    choices: Vec<Choice<Then<W>>>,
    /// What a typed name that is none of the choices would be, and what to do with it.
    new_name: Option<(&'static str, Named<W>)>,
}

type Named<W> = Box<dyn FnOnce(&mut W, &str)>;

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
        Self { title: title.to_string(), choices: choices.into_iter().map(bound).collect(), new_name: None }
    }

    /// Also offers what is typed.
    #[must_use]
    pub fn or_new_name(self, detail: &'static str, then: impl FnOnce(&mut W, &str) + 'static) -> Self {
        Self { new_name: Some((detail, Box::new(then))), ..self }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &mut W) -> Outcome {
        ui.set_width(480.0);
        ui.label(bold(&self.title).size(15.0));
        ui.add_space(4.0);
        let mut typed = String::new();
        let chosen = search_list(ui, "Search the choices", |query| {
            query.typed.trim().clone_into(&mut typed);
            let found = Query::best(self.choices.iter().enumerate(), |(_, choice)| {
                query.rank_in(&choice.label, &choice.detail)
            });
            let numbered = |(value, choice): (usize, &Choice<Then<W>>)| Choice {
                value,
                icon: choice.icon,
                label: choice.label.clone(),
                detail: choice.detail.clone(),
            };
            let mut listed: Vec<_> = found.into_iter().map(numbered).collect();
            if let Some((detail, _)) = &self.new_name
                && !typed.is_empty()
                && self.choices.iter().all(|choice| choice.label != typed)
            {
                let value = self.choices.len();
                listed.insert(0, Choice { value, icon: icons::PLUS, label: typed.clone(), detail: (*detail).into() });
                // A choice that begins so is more likely meant.
                if listed.get(1).is_some_and(|best| best.label.to_lowercase().starts_with(&typed.to_lowercase())) {
                    listed.rotate_left(1);
                }
            }
            listed
        });
        if let Some(index) = chosen {
            if index < self.choices.len() {
                (self.choices.remove(index).value)(workspace);
            } else if let Some((_, then)) = self.new_name.take() {
                then(workspace, &typed);
            }
        }
        let is_cancelled = footer(ui, |ui| ui.button("Cancel").clicked());
        if is_cancelled || chosen.is_some() { Outcome::Closed } else { Outcome::Open }
    }
}
