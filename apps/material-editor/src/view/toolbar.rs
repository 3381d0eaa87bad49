//! The preview's buttons: what it shows, and in what light.

use authoring::search::Query;
use egui::{Align, Button, Layout, Popup, PopupCloseBehavior, Slider, Ui};
use engine_core::Reflect;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::level::ToneMapping;
use engine_core::model::Model;
use engine_core::reflect::Kind;
use engine_core::text::counted;
use shell::widgets::{self, Choice, Item};
use shell::{Workspace, icons, theme};

use super::wearer::Wearer;
use crate::stage::{BODIES, Body, Lighting, Stage};
use crate::subject::{Slots, Subject};

const EVERY_SLOT: &str = "Every slot";

/// The `fixed` choices and the assets whose path `fits`, ranked by `query`.
fn choices<T>(
    workspace: &Workspace,
    query: &Query,
    fixed: Vec<Choice<T>>,
    fits: impl Fn(&str) -> bool,
    value: impl Fn(AssetId) -> T,
) -> Vec<Choice<T>> {
    let assets = workspace.catalog().entries().filter(|entry| fits(&entry.path)).map(|entry| Choice {
        value: value(entry.id),
        icon: theme::kind_icon(entry.kind),
        label: AssetKind::title(&entry.path).to_owned(),
        detail: entry.path.clone(),
    });
    Query::best(fixed.into_iter().chain(assets), |choice| query.rank_in(&choice.label, &choice.detail))
}

pub fn bodies(ui: &mut Ui, workspace: &mut Workspace, stage: &mut Stage, subject: &mut Subject) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (_, name, ..) in BODIES {
        workspace.window.tool_button(ui, name.id);
    }
    let model = if let Body::Model(model) = &subject.body(stage) { Some(workspace.asset_name(model)) } else { None };
    let button = ui
        .add(Button::selectable(model.is_some(), model.unwrap_or("Model…".into())))
        .on_hover_text("Preview on any model in the project");
    let is_model = |path: &str| AssetKind::of(path) == Some(AssetKind::Model);
    if let Some(body) = widgets::picker(&button, "Search models", |query| {
        choices(workspace, query, Vec::new(), is_model, |id| Body::Model(id.into()))
    }) {
        subject.choose(stage, body);
    }
}

/// Chooses the slot of `model`, whose id is `id`, and offers to make the material stand for that.
pub fn slots(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subject: &mut Subject,
    wearer: &Wearer,
    id: AssetId,
    model: &Model,
) {
    let all = &model.material_slots;
    let only = match &wearer.slots {
        Some(names) if names.len() == 1 => all.iter().position(|slot| names.contains(&slot.name)),
        _ if all.len() == 1 => Some(0),
        _ => None,
    };
    if all.len() > 1 {
        let (text, current) = match (&wearer.slots, only) {
            (_, Some(only)) => (all[only].name.clone(), Some(only + 1)),
            (Some(names), None) => (counted(names.len(), "slot"), None),
            (None, None) => (EVERY_SLOT.to_owned(), Some(0)),
        };
        let names = std::iter::once(EVERY_SLOT).chain(all.iter().map(|slot| slot.name.as_str()));
        let items: Vec<_> = names.map(Item::new).collect();
        let button = widgets::flat_button(ui, icons::SELECTION_BACKGROUND, &text, "Slot");
        match widgets::dropdown(&button, &items, current) {
            Some(0) => subject.slots = Slots::All,
            Some(item) => subject.slots = Slots::One(all[item - 1].name.clone()),
            None => {}
        }
    }
    if let Some(slot) = only.map(|only| &all[only])
        && let Some(material) = workspace.document_id()
        && slot.file != Some(material)
        && widgets::tool(ui, icons::LINK, &format!("Use for {} wherever the model is placed", slot.name), false)
            .clicked()
    {
        workspace.set_model_material(vec![id], slot.name.clone(), &material.into());
    }
}

pub fn light_and_picture(ui: &mut Ui, workspace: &mut Workspace, stage: &mut Stage) {
    ui.separator();
    let name = if let Lighting::Panorama(id) = stage.lighting {
        workspace.asset_name(&id.into())
    } else {
        format!("{:?}", stage.lighting)
    };
    let button = widgets::flat_button(ui, icons::CLOUD_SUN, &name, "The light");
    widgets::name_widget(&button, egui::WidgetType::ComboBox, "Environment");
    let built_in = |value, icon| Choice { value, icon, label: format!("{value:?}"), detail: "built in".into() };
    let fixed = vec![built_in(Lighting::Daylight, icons::SUN), built_in(Lighting::Studio, icons::LAMP)];
    stage.lighting = widgets::picker(&button, "Search environments", |query| {
        choices(workspace, query, fixed, |path| workspace.project.index().is_panorama(path), Lighting::Panorama)
    })
    .unwrap_or(stage.lighting);
    ui.spacing_mut().slider_width = 90.0;
    let turn = ui
        .add(Slider::new(&mut stage.turn, 0.0..=360.0).show_value(false))
        .on_hover_text("Turn the light  (Ctrl+drag)");
    widgets::name_widget(&turn, egui::WidgetType::Slider, "Turn the light");
    let settings = Popup::menu(&widgets::tool(ui, icons::APERTURE, "Exposure and effects", stage.exposure != 0.0));
    settings.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| picture_settings(ui, stage));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        for id in ["compare_with_saved_version", "frame_preview"] {
            workspace.window.tool_button(ui, id);
        }
        shell::view_mode_button(ui, workspace, &[]);
    });
}

fn picture_settings(ui: &mut Ui, stage: &mut Stage) {
    ui.add(Slider::new(&mut stage.exposure, -4.0..=4.0).step_by(0.1).text("Exposure"));
    ui.add(Slider::new(&mut stage.blur, 0.0..=1.0).step_by(0.05).text("Background blur"));
    ui.separator();
    ui.checkbox(&mut stage.bloom, "Bloom").on_hover_text("A glow around what is brighter than the screen");
    ui.checkbox(&mut stage.occlusion, "Ambient occlusion").on_hover_text("Less of the sky's light in corners");
    ui.checkbox(&mut stage.backdrop, "Checks behind glass").on_hover_text("Shown while the material is see-through");
    ui.separator();
    ui.weak("Tone mapping");
    let Kind::Enum(variants) = ToneMapping::schema().kind else { return };
    for variant in variants.iter() {
        let Some(choice) = ToneMapping::from_value(&variant.value(&Default::default())) else { continue };
        let radio = ui.radio(stage.tone_mapping() == choice, variant.about.label.as_str());
        if radio.on_hover_text(variant.about.doc.as_str()).clicked() {
            stage.tone_mapping = variant.about.name.to_string();
        }
    }
}
