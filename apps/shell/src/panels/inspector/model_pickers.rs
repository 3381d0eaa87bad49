//! Fields that name a joint or a clip of one model.

use authoring::project::clip_uses::is_made_clip;
use authoring::search::Query;
use egui::{Id, Ui, WidgetType};
use engine_core::assets::{AssetId, AssetRef};
use engine_core::model::{Clip, ClipName, Model, ModelSettings};
use engine_core::reflect::About;

use super::{Form, Widgets};
use crate::widgets::{self, Choice};
use crate::{Workspace, icons, theme};

impl<'a> Widgets<'a> {
    /// Each field that names a joint or a clip picks it from those of `model`, which is the asset `id`.
    #[must_use]
    pub fn with_pickers_for(self, id: AssetId, model: &'a Model) -> Self {
        self.with(move |ui, form, about, joint| form.joint_row(ui, about, &joint, model))
            .with(move |ui, form, about, clip: ClipName| edited_clip_row(ui, form, about, &clip.0, id, model))
            .with_item_field("cuts", "clip", move |ui, form, about, clip: String| {
                cut_clip_row(ui, form, about, &clip, id, model);
            })
    }
}

fn edited_clip_row(ui: &mut Ui, form: &mut Form, about: &About, name: &str, id: AssetId, model: &Model) {
    let clips: Vec<_> = model.clips.iter().collect();
    form.row(ui, about, None, |ui, form| {
        if let Some((owner, picked)) = clip_picker(ui, form.workspace, about, name, id, &clips) {
            form.change(owner, move |clip: &mut ClipName| clip.0.clone_from(&picked));
        }
    });
}

/// Only the file's own clips can be cut.
fn cut_clip_row(ui: &mut Ui, form: &mut Form, about: &About, name: &str, id: AssetId, model: &Model) {
    let settings: ModelSettings = form.workspace.project.import_settings(id).unwrap_or_default();
    let clips: Vec<_> = model.clips.iter().filter(|clip| !is_made_clip(&settings, &clip.name)).collect();
    form.row(ui, about, None, |ui, form| {
        if let Some((owner, picked)) = clip_picker(ui, form.workspace, about, name, id, &clips) {
            form.change(owner, move |clip: &mut String| clip.clone_from(&picked));
        }
    });
}

/// Calls clips what the other lists do. Returns the button's id, and the name of the clip that was picked.
fn clip_picker(
    ui: &mut Ui,
    workspace: &Workspace,
    about: &About,
    name: &str,
    model: AssetId,
    clips: &[&Clip],
) -> Option<(Id, String)> {
    let label_of = |name: &str| workspace.asset_name(&AssetRef::part_of(model, "clip", name));
    let colors = theme::palette(ui);
    let (text, color) = if name.is_empty() {
        ("Choose a clip".to_owned(), Some(colors.weak))
    } else if clips.iter().all(|clip| clip.name != name) {
        (name.to_owned(), Some(colors.error))
    } else {
        (label_of(name), None)
    };
    let button = widgets::field_button(ui, icons::FILM_STRIP, &text, color);
    widgets::name_widget(&button, WidgetType::ComboBox, &about.label);
    let picked = widgets::picker(&button, "Search clips", |query| {
        let choices = clips.iter().map(|clip| Choice {
            value: clip.name.clone(),
            icon: icons::FILM_STRIP,
            label: label_of(&clip.name),
            detail: format!("{:.2} s", clip.duration),
        });
        Query::best(choices, |choice| query.rank_in(&choice.label, &choice.value))
    });
    Some((button.id, picked?))
}
