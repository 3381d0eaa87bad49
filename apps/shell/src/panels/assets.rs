//! The project's assets as a searchable list.

use std::sync::Arc;

use authoring::search::Query;
use egui::{DragAndDrop, ScrollArea, Sense, Ui};
use engine_core::assets::{AssetKind, AssetRef, Catalog, Entry};

use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::{self, Row};
use crate::{Workspace, icons};

/// The payload of a drag from the asset panel.
pub struct DraggedAssets(pub Vec<AssetRef>);

#[derive(Default)]
pub struct AssetPanel {
    search: String,
    found: Vec<Entry>,
    found_in: Arc<Catalog>,
}

impl AssetPanel {
    /// Returns an asset that was double-clicked and is not this editor's to open.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<AssetRef> {
        let is_retyped = widgets::toolbar(ui, |ui| {
            workspace.tool_button(ui, "Import files…");
            workspace.tool_button(ui, "Import a folder…");
            let width = ui.available_width().min(320.0);
            widgets::search_box(ui, ui.id().with("search"), &mut self.search, "Search assets", width).changed()
        });
        if is_retyped || !Arc::ptr_eq(&self.found_in, workspace.assets.catalog()) {
            self.found_in = workspace.assets.catalog().clone();
            let query = Query::new(&self.search);
            self.found = Query::best(self.found_in.entries().cloned(), |entry| {
                query.rank_in(AssetKind::title(&entry.path), &entry.path)
            });
        }
        if self.found.is_empty() {
            let text = if self.search.is_empty() {
                "Drop models or folders on this window to import them."
            } else {
                "Nothing matches."
            };
            widgets::empty_state(ui, icons::DOWNLOAD_SIMPLE, text);
            return None;
        }
        let mut used = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.found.len(), |ui, rows| {
            for entry in &self.found[rows] {
                let (icon, title, id) =
                    (theme::kind_icon(entry.kind), AssetKind::title(&entry.path), Some(ui.id().with(entry.id)));
                let response =
                    Row { detail: &entry.path, sense: Sense::CLICK | Sense::DRAG, id, ..Row::new(icon, title) }
                        .show(ui);
                if response.drag_started() {
                    DragAndDrop::set_payload(ui.ctx(), DraggedAssets(vec![entry.id.into()]));
                }
                if response.dragged() {
                    widgets::drag_tag(ui, icon, title);
                }
                used = used.or(response.double_clicked().then_some(entry));
            }
        });
        let entry = used?;
        if entry.kind == workspace.kind() {
            workspace.open(self.found_in.root().join(&entry.path));
            return None;
        }
        Some(entry.id.into())
    }
}
