//! The settings of the bake, and how far the font has followed them.

mod choices;
mod descriptions;

use egui::Ui;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::Component;
use engine_core::font::{Axis, Bake, Shaping};
use engine_core::reflect::About;
use shell::inspector::{self, Form, Widgets};
use shell::{BakeState, Workspace, icons, theme, widgets};

use self::choices::Choices;
use self::descriptions::Descriptions;
use crate::commands;
use crate::model::Model;

#[derive(Default)]
pub struct BakeForm {
    descriptions: Descriptions,
}

impl BakeForm {
    pub fn show(&self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let Some(settings) = model.bake(workspace) else { return offer_typefaces(ui, workspace, model) };
        widgets::toolbar(ui, |ui| toolbar(ui, workspace));
        let choices = Choices { font: model.data.id, settings: &settings, descriptions: &self.descriptions };
        let mut widgets = form_widgets(choices);
        if is_shaped_anyway(&settings) {
            widgets = widgets.with_field::<Bake, Shaping>("shaping", |ui, form, about, _| {
                let reason = egui::RichText::new("On, for its features, language or styles").weak();
                form.row(ui, about, None, |ui, _| _ = ui.add(egui::Label::new(reason).truncate()));
            });
        }
        widgets::page(ui, |ui| inspector::show_component_with(ui, workspace, model.data.id, Bake::NAME, &widgets, &[]));
    }
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace) {
    for action in ["bake_font", "use_installed_font", "add_fallback"] {
        workspace.window.tool_button(ui, action);
    }
    let colors = theme::palette(ui);
    match workspace.bake_state() {
        BakeState::Current => ui.weak("Up to date"),
        BakeState::Following => ui.colored_label(colors.accent, "Following the change…"),
        BakeState::Behind => ui
            .colored_label(colors.warning, "Settings changed")
            .on_hover_text("Saving or exporting bakes the font first"),
        BakeState::Failed(cause) => ui.colored_label(colors.error, format!("Not baked: {cause}")).on_hover_text(cause),
    };
}

fn is_shaped_anyway(settings: &Bake) -> bool {
    let has_styles = settings.styles.iter().any(|style| !style.name.is_empty());
    has_styles || !settings.features.trim().is_empty() || !settings.language.trim().is_empty()
}

/// The font and each of its styles choose a face with the same rows.
fn form_widgets(choices: Choices<'_>) -> Widgets<'_> {
    let typeface =
        move |ui: &mut Ui, form: &mut Form, about: &About, it: AssetRef| choices.typeface(ui, form, about, &it);
    let member = move |ui: &mut Ui, form: &mut Form, about: &About, it: String| choices.member(ui, form, about, &it);
    let instance =
        move |ui: &mut Ui, form: &mut Form, about: &About, it: String| choices.instance(ui, form, about, &it);
    let axes = move |ui: &mut Ui, form: &mut Form, _: &About, it: Vec<Axis>| choices.axes(ui, form, &it);
    let features =
        move |ui: &mut Ui, form: &mut Form, about: &About, it: String| choices.features(ui, form, about, &it);
    let language =
        move |ui: &mut Ui, form: &mut Form, about: &About, it: String| choices.language(ui, form, about, &it);
    Widgets::default()
        .with_field::<Bake, _>("typeface", typeface)
        .with_field::<Bake, _>("member", member)
        .with_field::<Bake, _>("instance", instance)
        .with_field::<Bake, _>("axes", axes)
        .with_field::<Bake, _>("features", features)
        .with_field::<Bake, _>("language", language)
        .with_item_field("styles", "typeface", typeface)
        .with_item_field("styles", "member", member)
        .with_item_field("styles", "instance", instance)
        .with_item_field("styles", "axes", axes)
        .with_item_field("styles", "features", features)
}

/// For a font that has no typeface yet.
fn offer_typefaces(ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
    widgets::page(ui, |ui| {
        ui.label(theme::bold("Make glyphs from a typeface"));
        ui.weak("Pick one from the project, or drop a TTF, OTF, collection or WOFF on the window.");
        let about = About::new("typeface", "", "");
        let mut picked = None;
        Form::detached(workspace, |form| {
            form.row(ui, &about, None, |ui, form| {
                picked = form.asset_picker(ui, &Default::default(), Some(AssetKind::Typeface), "None")
            })
        });
        if widgets::main_button(ui, icons::DESKTOP, "Installed fonts…").clicked() {
            workspace.window.run("use_installed_font");
        }
        if let Some(typeface) = picked
            && typeface.is_set()
        {
            commands::use_typeface(workspace, model.data.id, &typeface, "");
        }
    });
}
