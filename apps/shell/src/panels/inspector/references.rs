//! Fields that refer to an asset or to another record. They show names, never ids.

use authoring::project::Index;
use authoring::search::Query;
use egui::{DragAndDrop, Ui, WidgetType};
use engine_core::animation::components::Joint;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::model::Model;
use engine_core::reflect::{About, Value};

use super::Form;
use crate::asset_kinds::{self, FieldPreview};
use crate::document::Eyedropper;
use crate::widgets::{self, Choice};
use crate::{DraggedAssets, Workspace, icons, theme};

/// The assets of a kind, and after them the parts of models that are of that kind.
fn candidates(index: &Index, kind: Option<AssetKind>) -> Vec<AssetRef> {
    let whole = index.catalog.entries().filter(|entry| kind.is_none_or(|kind| entry.kind == kind));
    let mut all: Vec<AssetRef> = whole.map(|entry| entry.id.into()).collect();
    let (part, least) = match kind {
        Some(AssetKind::Model) => ("mesh", 2),
        Some(AssetKind::Material) => ("material", 1),
        Some(AssetKind::Clip) => ("clip", 1),
        _ => return all,
    };
    for entry in index.catalog.entries().filter(|entry| index.parts(&entry.path, part).count() >= least) {
        all.extend(index.parts(&entry.path, part).map(|name| AssetRef::part_of(entry.id, part, name)));
    }
    all
}

/// The assets pasted while a field's list is open.
fn pasted_into(field: &egui::Response, workspace: &Workspace) -> Vec<AssetRef> {
    let text = |event: &egui::Event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None };
    let pasted = field.ctx.input(|input| input.events.iter().find_map(text));
    let is_open = egui::Popup::is_id_open(&field.ctx, egui::Popup::default_response_id(field));
    pasted.filter(|_| is_open).map(|text| workspace.project.assets_named_in(&text)).unwrap_or_default()
}

impl Form<'_> {
    /// An asset's picture. A click opens it in its editor, or shows the texture in the asset panel.
    fn asset_thumbnail(&mut self, ui: &mut Ui, asset: &AssetRef) {
        let entry =
            self.workspace.catalog().entry(asset.id).filter(|_| asset.part.is_none() && !self.is_mixed()).cloned();
        let Some(entry) = entry else { return };
        let preview = asset_kinds::of(entry.kind).preview;
        if preview == FieldPreview::Hidden {
            return;
        }
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(36.0), egui::Sense::CLICK);
        ui.painter().rect_filled(rect, 4.0, theme::palette(ui).field);
        self.workspace.thumbnail(asset.id).into_iter().for_each(|texture| widgets::paint_texture(ui, rect, texture));
        let name = format!(
            "{} {}",
            if preview == FieldPreview::Reveals { "Show" } else { "Edit" },
            AssetKind::title(&entry.path)
        );
        widgets::name_widget(&response, WidgetType::Button, &name);
        if response.hovered() {
            widgets::drop_highlight(ui, rect, true);
        }
        if !response.on_hover_text(name).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            return;
        }
        if preview == FieldPreview::Reveals {
            self.workspace.reveal(&entry.path);
        } else {
            self.workspace.open_file(&entry.path);
        }
    }

    /// Returns what was picked or dropped on it. `unset` is shown for no asset.
    pub fn asset_picker(
        &mut self,
        ui: &mut Ui,
        asset: &AssetRef,
        kind: Option<AssetKind>,
        unset: &str,
    ) -> Option<AssetRef> {
        self.asset_thumbnail(ui, asset);
        let (workspace, colors) = (&*self.workspace, theme::palette(ui));
        let glyph =
            |asset: &AssetRef| workspace.catalog().kind_of(asset).or(kind).map_or(icons::FILE, theme::kind_icon);
        let (icon, text, color) = match workspace.catalog().kind_of(asset) {
            _ if self.is_mixed() => (glyph(asset), "—".to_owned(), None),
            Some(_) => (glyph(asset), workspace.asset_name(asset), None),
            None if asset.is_set() => {
                (icons::WARNING, format!("{} (missing)", workspace.asset_name(asset)), Some(colors.error))
            }
            None => (glyph(asset), unset.to_owned(), Some(colors.weak)),
        };
        let path = |asset: &AssetRef| workspace.catalog().entry(asset.id).map(|entry| entry.path.clone());
        let button = widgets::field_button(ui, icon, &text, color).on_hover_text(path(asset).unwrap_or(text));
        widgets::name_widget(&button, WidgetType::ComboBox, &self.label);

        let fits = |asset: &&AssetRef| kind.is_none() || workspace.catalog().kind_of(asset) == kind;
        let dragged = DragAndDrop::payload::<DraggedAssets>(ui.ctx());
        if let Some(offered) = dragged.as_ref().and_then(|dragged| dragged.assets.iter().find(fits)) {
            widgets::drop_highlight(ui, button.rect, button.contains_pointer());
            return button.dnd_release_payload::<DraggedAssets>().map(|_| offered.clone());
        }
        if let Some(pasted) = pasted_into(&button, workspace).iter().find(fits) {
            egui::Popup::close_all(ui.ctx());
            return Some(pasted.clone());
        }
        let picked = widgets::picker(&button, "Search assets to pick", |query| {
            let none = Choice {
                value: AssetRef::default(),
                icon: icons::PROHIBIT,
                label: unset.to_owned(),
                detail: String::new(),
            };
            let choices = candidates(&workspace.project.index(), kind).into_iter().map(|value| Choice {
                icon: glyph(&value),
                label: workspace.asset_name(&value),
                detail: path(&value).unwrap_or_default(),
                value,
            });
            Query::best(std::iter::once(none).chain(choices), |choice| query.rank_in(&choice.label, &choice.detail))
        });
        if let Some(path) = path(asset) {
            egui::Popup::context_menu(&button).id(button.id.with("menu")).show(|ui| {
                if widgets::menu_button(ui, icons::FOLDER_OPEN, "Show in Assets").clicked() {
                    self.workspace.reveal(&path);
                }
            });
        }
        picked
    }

    /// A row that picks one of a model's nodes.
    pub fn joint_row(&mut self, ui: &mut Ui, about: &About, joint: &Joint, model: &Model) {
        self.row(ui, about, None, |ui, form| {
            let is_lost = !joint.0.is_empty() && model.nodes.iter().all(|node| node.name != joint.0);
            let button = widgets::field_button(
                ui,
                icons::BONE,
                if joint.0.is_empty() { "None" } else { &joint.0 },
                is_lost.then(|| theme::palette(ui).error),
            );
            widgets::name_widget(&button, WidgetType::ComboBox, &about.label);
            let picked = widgets::picker(&button, "Search joints", |query| {
                let choice = |value: &str, label: &str| Choice {
                    value: value.to_owned(),
                    icon: icons::BONE,
                    label: label.to_owned(),
                    detail: String::new(),
                };
                let all = [choice("", "None")].into_iter().chain(
                    model.scene_nodes.iter().map(|node| choice(&model.nodes[*node].name, &model.nodes[*node].name)),
                );
                Query::best(all, |choice| query.rank(&choice.label))
            });
            if let Some(name) = picked {
                form.change(button.id, move |joint: &mut Joint| joint.0.clone_from(&name));
            }
        });
    }

    fn eyedropper(&mut self, ui: &mut Ui, component: &str) {
        let (field, state) = (ui.id(), &mut self.workspace.tab.eyedropper);
        let is_on = state.as_ref().is_some_and(|it| it.field == field);
        if widgets::tool(ui, icons::EYEDROPPER, &format!("Pick {} in the level", self.label.to_lowercase()), is_on)
            .clicked()
        {
            *state = (!is_on).then(|| Eyedropper { field, component: component.to_owned(), picked: None });
        } else if let Some(picked) = state.take_if(|it| is_on && it.picked.is_some()).and_then(|it| it.picked) {
            self.set(field, Value::Record(picked));
        }
    }

    /// Offers the records that have `component`, or all if that is empty.
    pub(super) fn record_picker(&mut self, ui: &mut Ui, id: RecordId, component: &str) {
        if self.workspace.window.program.kind() == Some(AssetKind::Level) {
            self.eyedropper(ui, component);
        }
        let (document, colors) = (&self.workspace.tab.document, theme::palette(ui));
        let (text, color) = match document.record(id) {
            _ if self.is_mixed() => ("—", None),
            Some(record) => (record.name(), None),
            None if id.some().is_some() => ("Deleted", Some(colors.error)),
            None => ("None", Some(colors.weak)),
        };
        let button = widgets::field_button(ui, icons::LINK, text, color);
        widgets::name_widget(&button, WidgetType::ComboBox, &self.label);
        let picked = widgets::picker(&button, "Search by name", |query| {
            let mut named: Vec<_> = document
                .records()
                .filter(|(_, record)| component.is_empty() || record.get(component).is_some())
                .map(|(id, record)| (record.name(), id))
                .collect();
            named.sort();
            let found =
                Query::best([("None", RecordId::default())].into_iter().chain(named), |(name, _)| query.rank(name));
            found
                .into_iter()
                .map(|(name, value)| Choice { value, icon: icons::LINK, label: name.into(), detail: String::new() })
                .collect()
        });
        if let Some(id) = picked {
            self.set(button.id, Value::Record(id));
        }
    }
}
