//! Fields that refer to an asset or to another record. They show names, never ids.

use authoring::project::Index;
use authoring::search::Query;
use egui::{DragAndDrop, Ui, WidgetType};
use engine_core::animation::components::Joint;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Document, RecordId};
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
    // A model's only mesh is not listed, as it is the same choice as the whole model.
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
    if !egui::Popup::is_id_open(&field.ctx, egui::Popup::default_response_id(field)) {
        return Vec::new();
    }
    let pasted_text = |event: &egui::Event| match event {
        egui::Event::Paste(text) => Some(text.clone()),
        _ => None,
    };
    match field.ctx.input(|input| input.events.iter().find_map(pasted_text)) {
        Some(text) => workspace.project.assets_named_in(&text),
        None => Vec::new(),
    }
}

/// The icon of the asset's kind or, if that is unknown, of the kind that the field takes.
fn asset_icon(workspace: &Workspace, asset: &AssetRef, kind: Option<AssetKind>) -> &'static str {
    workspace.catalog().kind_of(asset).or(kind).map_or(icons::FILE, theme::kind_icon)
}

fn asset_path(workspace: &Workspace, asset: &AssetRef) -> Option<String> {
    workspace.catalog().entry(asset.id).map(|entry| entry.path.clone())
}

/// What matches `query`, among no asset, which is called `unset`, and the assets of `kinds`.
fn asset_choices(workspace: &Workspace, kinds: &[AssetKind], unset: &str, query: &Query) -> Vec<Choice<AssetRef>> {
    let index = workspace.project.index();
    let kind = kinds.first().copied();
    let mut assets = candidates(&index, kind);
    for other in kinds.iter().skip(1) {
        assets.extend(candidates(&index, Some(*other)));
    }
    let none =
        Choice { value: AssetRef::default(), icon: icons::PROHIBIT, label: unset.to_owned(), detail: String::new() };
    let choices = assets.into_iter().map(|value| Choice {
        icon: asset_icon(workspace, &value, kind),
        label: workspace.asset_name(&value),
        detail: asset_path(workspace, &value).unwrap_or_default(),
        value,
    });
    Query::best(std::iter::once(none).chain(choices), |choice| query.rank_in(&choice.label, &choice.detail))
}

fn joint_choices(model: &Model, query: &Query) -> Vec<Choice<String>> {
    let choice = |value: &str, label: &str| Choice {
        value: value.to_owned(),
        icon: icons::BONE,
        label: label.to_owned(),
        detail: String::new(),
    };
    let joints = model.scene_nodes.iter().map(|node| {
        let name = &model.nodes[*node].name;
        choice(name, name)
    });
    Query::best(std::iter::once(choice("", "None")).chain(joints), |choice| query.rank(&choice.label))
}

fn record_choices(document: &Document, component: &str, query: &Query) -> Vec<Choice<RecordId>> {
    let fitting = document.records().filter(|(_, record)| component.is_empty() || record.get(component).is_some());
    let mut named: Vec<_> = fitting.map(|(id, record)| (record.name(), id)).collect();
    named.sort();
    let all = std::iter::once(("None", RecordId::default())).chain(named);
    Query::best(all, |(name, _)| query.rank(name))
        .into_iter()
        .map(|(name, value)| Choice { value, icon: icons::LINK, label: name.into(), detail: String::new() })
        .collect()
}

impl Form<'_> {
    /// An asset's picture. A click opens it in its editor, or shows the texture in the asset panel.
    fn asset_thumbnail(&mut self, ui: &mut Ui, asset: &AssetRef) {
        if asset.part.is_some() || self.is_mixed() {
            return;
        }
        let Some(entry) = self.workspace.catalog().entry(asset.id).cloned() else { return };
        let preview = asset_kinds::of(entry.kind).preview;
        if preview == FieldPreview::Hidden {
            return;
        }
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(36.0), egui::Sense::CLICK);
        ui.painter().rect_filled(rect, 4.0, theme::palette(ui).field);
        if let Some(texture) = self.workspace.thumbnail(asset.id) {
            widgets::paint_texture(ui, rect, texture);
        }
        let verb = if preview == FieldPreview::Reveals { "Show" } else { "Edit" };
        let name = format!("{verb} {}", AssetKind::title(&entry.path));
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

    /// The field that names an asset.
    fn asset_button(&self, ui: &mut Ui, asset: &AssetRef, kind: Option<AssetKind>, unset: &str) -> egui::Response {
        let workspace = &*self.workspace;
        let colors = theme::palette(ui);
        let icon = asset_icon(workspace, asset, kind);
        let (icon, text, color) = if self.is_mixed() {
            (icon, "—".to_owned(), None)
        } else if workspace.catalog().kind_of(asset).is_some() {
            (icon, workspace.full_asset_name(asset), None)
        } else if asset.is_set() {
            (icons::WARNING, format!("{} (missing)", workspace.asset_name(asset)), Some(colors.error))
        } else {
            (icon, unset.to_owned(), Some(colors.weak))
        };
        let button = widgets::field_button(ui, icon, &text, color);
        let button = button.on_hover_text(asset_path(workspace, asset).unwrap_or(text));
        widgets::name_widget(&button, WidgetType::ComboBox, &self.label);
        button
    }

    /// Returns what was picked or dropped on it. `unset` is shown for no asset.
    pub fn asset_picker(
        &mut self,
        ui: &mut Ui,
        asset: &AssetRef,
        kind: Option<AssetKind>,
        unset: &str,
    ) -> Option<AssetRef> {
        self.asset_picker_of(ui, asset, kind.as_slice(), unset)
    }

    /// As [`Self::asset_picker`], for a field that takes any of `kinds`. With none it takes every kind.
    pub fn asset_picker_of(
        &mut self,
        ui: &mut Ui,
        asset: &AssetRef,
        kinds: &[AssetKind],
        unset: &str,
    ) -> Option<AssetRef> {
        self.asset_thumbnail(ui, asset);
        let button = self.asset_button(ui, asset, kinds.first().copied(), unset);
        let workspace = &*self.workspace;

        let fits = |asset: &&AssetRef| {
            kinds.is_empty() || workspace.catalog().kind_of(asset).is_some_and(|kind| kinds.contains(&kind))
        };
        let dragged = DragAndDrop::payload::<DraggedAssets>(ui.ctx());
        if let Some(offered) = dragged.as_ref().and_then(|dragged| dragged.assets.iter().find(fits)) {
            widgets::drop_highlight(ui, button.rect, button.contains_pointer());
            return button.dnd_release_payload::<DraggedAssets>().map(|_| offered.clone());
        }
        if let Some(pasted) = pasted_into(&button, workspace).iter().find(fits) {
            egui::Popup::close_all(ui.ctx());
            return Some(pasted.clone());
        }
        let picked =
            widgets::picker(&button, "Search assets to pick", |query| asset_choices(workspace, kinds, unset, query));
        if let Some(path) = asset_path(workspace, asset) {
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
            let text = if joint.0.is_empty() { "None" } else { &joint.0 };
            let color = if is_lost { Some(theme::palette(ui).error) } else { None };
            let button = widgets::field_button(ui, icons::BONE, text, color);
            widgets::name_widget(&button, WidgetType::ComboBox, &about.label);
            let picked = widgets::picker(&button, "Search joints", |query| joint_choices(model, query));
            if let Some(name) = picked {
                form.change(button.id, move |joint: &mut Joint| joint.0.clone_from(&name));
            }
        });
    }

    fn eyedropper(&mut self, ui: &mut Ui, component: &str) {
        let field = ui.id();
        let state = &mut self.workspace.tab.eyedropper;
        let is_on = state.as_ref().is_some_and(|eyedropper| eyedropper.field == field);
        let name = format!("Pick {} in the level", self.label.to_lowercase());
        if widgets::tool(ui, icons::EYEDROPPER, &name, is_on).clicked() {
            *state =
                if is_on { None } else { Some(Eyedropper { field, component: component.to_owned(), picked: None }) };
        } else if is_on && let Some(picked) = state.as_ref().and_then(|eyedropper| eyedropper.picked) {
            *state = None;
            self.set(field, Value::Record(picked));
        }
    }

    /// Offers the records that have `component`, or all if that is empty.
    pub(super) fn record_picker(&mut self, ui: &mut Ui, id: RecordId, component: &str) {
        if let Some(picker) = &self.widgets.record_picker {
            return picker(ui, self, id);
        }
        if self.workspace.window.program.kind() == Some(AssetKind::Level) {
            self.eyedropper(ui, component);
        }
        let document = &self.workspace.tab.document;
        let colors = theme::palette(ui);
        let (text, color) = match document.record(id) {
            _ if self.is_mixed() => ("—", None),
            Some(record) => (record.name(), None),
            None if id.some().is_some() => ("Deleted", Some(colors.error)),
            None => ("None", Some(colors.weak)),
        };
        let button = widgets::field_button(ui, icons::LINK, text, color);
        widgets::name_widget(&button, WidgetType::ComboBox, &self.label);
        let picked = widgets::picker(&button, "Search by name", |query| record_choices(document, component, query));
        if let Some(id) = picked {
            self.set(button.id, Value::Record(id));
        }
    }
}
