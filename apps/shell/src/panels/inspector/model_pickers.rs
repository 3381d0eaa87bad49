//! Fields that name a joint or a clip of one model.

use authoring::search::Query;
use egui::{Ui, WidgetType};
use engine_core::model::{ClipName, Model};
use engine_core::reflect::About;

use super::{Form, Widgets};
use crate::widgets::{self, Choice};
use crate::{icons, theme};

impl<'a> Widgets<'a> {
    /// Each field that names a joint or a clip picks it from those of `model`.
    #[must_use]
    pub fn with_pickers_for(self, model: &'a Model) -> Self {
        self.with(move |ui, form, about, joint| form.joint_row(ui, about, &joint, model))
            .with(move |ui, form, about, clip| clip_row(ui, form, about, &clip, model))
    }
}

fn clip_choices(model: &Model, query: &Query) -> Vec<Choice<String>> {
    let choices = model.clips.iter().map(|clip| Choice {
        value: clip.name.clone(),
        icon: icons::FILM_STRIP,
        label: clip.name.clone(),
        detail: format!("{:.2} s", clip.duration),
    });
    Query::best(choices, |choice| query.rank(&choice.label))
}

fn clip_row(ui: &mut Ui, form: &mut Form, about: &About, ClipName(name): &ClipName, model: &Model) {
    form.row(ui, about, None, |ui, form| {
        let colors = theme::palette(ui);
        let (text, color) = if name.is_empty() {
            ("Choose a clip", Some(colors.weak))
        } else if model.clips.iter().all(|clip| clip.name != *name) {
            (name.as_str(), Some(colors.error))
        } else {
            (name.as_str(), None)
        };
        let button = widgets::field_button(ui, icons::FILM_STRIP, text, color);
        widgets::name_widget(&button, WidgetType::ComboBox, &about.label);
        if let Some(picked) = widgets::picker(&button, "Search clips", |query| clip_choices(model, query)) {
            form.change(button.id, move |clip: &mut ClipName| clip.0.clone_from(&picked));
        }
    });
}
