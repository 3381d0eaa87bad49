//! The Preview panel: the file selected in the asset panel, and all that is known of it.

mod details;
mod model_collider;
mod model_materials;
mod stage;
mod texture;

use std::sync::Arc;

use authoring::project::name_of;
use egui::{Frame, Margin, ScrollArea, Ui, vec2};
use engine_core::Reflect;
use engine_core::assets::Asset;
use engine_core::model::ModelSettings;
use viewport::{AssetPreview, Subject};

pub use self::details::asset_rows;
use self::model_collider::ModelCollider;
use self::stage::Stage;
use self::texture::TextureView;
use crate::inspector::Draft;
use crate::{Workspace, icons, theme, widgets};

#[derive(Default)]
pub struct Preview {
    asset: Option<Asset<AssetPreview>>,
    stage: Stage,
    collider: ModelCollider,
    texture: TextureView,
    /// The import settings as saved, and as edited.
    settings: Option<(engine_core::reflect::Value, Draft)>,
}

impl Preview {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let index = workspace.project.index();
        let focused = workspace.project.browser.focus();
        let Some((path, file)) = focused.and_then(|path| index.files.get_key_value(path)) else {
            *self = Self::default();
            return widgets::empty_state(ui, icons::EYE, "Select a file in Assets to see it here.");
        };
        let id = index.catalog.at(path).map(|entry| entry.id);
        if id != self.asset.as_ref().map(Asset::id) {
            *self = Self { asset: id.map(|id| workspace.project.assets.load(id)), ..Self::default() };
        }
        widgets::toolbar(ui, |ui| ui.add(egui::Label::new(theme::bold(name_of(path))).truncate()));
        let portrait = self.asset.as_ref().and_then(Asset::get);
        if self.asset.is_some() {
            let width = ui.available_width();
            let height = (ui.available_height() * 0.45).min(width).max(80.0);
            let (_, rect) = ui.allocate_space(vec2(width, height));
            self.picture(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), workspace, portrait.as_ref());
        }
        ScrollArea::vertical().id_salt(path).auto_shrink(false).show(ui, |ui| {
            Frame::new()
                .inner_margin(Margin::symmetric(8, 4))
                .show(ui, |ui| self.details(ui, workspace, path, file, portrait.as_deref()));
        });
    }

    fn picture(&mut self, ui: &mut Ui, workspace: &mut Workspace, portrait: Option<&Arc<AssetPreview>>) {
        match portrait.map(|portrait| (portrait, &portrait.subject)) {
            Some((_, Subject::Image(image))) => self.texture.show(ui, image),
            Some((portrait, subject)) => {
                let title = self.asset.as_ref().map(|asset| workspace.asset_name(&asset.id().into()));
                let at = self.stage.show(ui, workspace, portrait, &title.unwrap_or_default());
                if let (Some(asset), Subject::Model(model)) = (&self.asset, subject) {
                    let edited = self.settings.as_ref().and_then(|(_, draft)| ModelSettings::from_value(draft.value()));
                    self.collider.follow(workspace, asset.id(), model);
                    self.collider.paint(ui, &at, edited.and_then(|settings| Some(settings.collider?.shape)));
                }
            }
            None if self.asset.as_ref().and_then(Asset::problem).is_some() => {
                widgets::empty_state(ui, icons::WARNING, "It cannot be shown.")
            }
            None => widgets::empty_state(ui, icons::HOURGLASS_MEDIUM, "Loading…"),
        }
    }
}
